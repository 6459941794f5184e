#include "cli/stages.h"

#include <string.h>

static void say_stage(void *listener, jk_stage_id stage, const char *text)
{
    const char *title = jk_stage_name(stage);
    while (*text) {
        int length = (int)strcspn(text, "\n");
        jk_say(listener, "%-*s%.*s\n", length ? 10 : 0, title, length, text);
        text += length + (text[length] == '\n');
        title = "";
    }
}

bool jk_cli_run_stages(jk_cli *cli, jk_build_request request, jk_error *error)
{
    request.tell = say_stage;
    request.listener = cli;
    bool ok = jk_pipeline_run(cli->result, cli->project, &request, error);
    if (ok && json_array_size(json_object_get(cli->result, "ran")) == 0) {
        jk_say(cli, "Up to date; nothing to do.\n");
    }
    const char *run = jk_json_get_text(cli->result, "run", NULL);
    if (run && json_array_size(json_object_get(cli->result, "ran")) > 0) {
        jk_say(cli, "%-10sKept as %s. `janken runs` lists every build.\n", "run", run);
    }
    json_t *stages = json_object_get(cli->result, "stages");
    json_object_update(cli->result, json_object_get(stages, jk_stage_name(request.last)));
    return ok;
}

bool jk_cli_stage_command(jk_cli *cli, jk_stage_id last, jk_error *error)
{
    jk_build_request request = {.last = last, .force = jk_cli_flag(cli, "force"), .may_warn = true};
    return jk_cli_open_project(cli, JK_PROJECT_WRITE, error) &&
           jk_cli_run_stages(cli, request, error);
}
