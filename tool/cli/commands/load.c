#include "base/progress.h"
#include "cli/board_options.h"
#include "cli/run_option.h"
#include "device/link/probe.h"
#include "package/key.h"
#include "project/stages/pipeline.h"

static bool open_model(jk_built_model *built, const jk_cli *cli, const jk_project *project,
                       jk_error *error)
{
    if (cli->operands.count > 0) {
        return jk_cli_flag(cli, "run")
                   ? jk_fail_usage(error, "Give a model's file or --run, not both.")
                   : jk_model_file_read(&built->file, cli->operands.items[0], error);
    }
    return project
               ? jk_pipeline_open_model(built, project, JK_DEMAND_FRESH, error)
               : jk_fail(error,
                         "There is no project here. Name one with -C DIR, or give a .jkm file.");
}

static bool run(jk_cli *cli, jk_error *error)
{
    jk_path usual_key = jk_path_join(cli->project_folder, JK_PRIVATE_KEY_FILE);
    jk_built_model built = {0};
    jk_link *link = NULL;
    bool ok =
        jk_cli_open_any_project(cli, error) && jk_cli_select_run(cli, error) &&
        open_model(&built, cli, cli->project, error) &&
        (link = jk_board_connect(cli->project, jk_cli_text(cli, "port", NULL), JK_NEED_NO_MODEL,
                                 error)) &&
        jk_probe_load(link, &built.file.model, jk_cli_text(cli, "key", usual_key.text), error);
    if (ok) {
        const jk_board_info *board = jk_link_board(link);
        jk_json_set_text(cli->result, "board", board->kind.text);
        jk_json_set_text(cli->result, "model_sha256", built.file.sha256.hex);
        jk_say(cli, "Loaded model %.12s into the RAM of %s, until it resets.\n",
               built.file.sha256.hex, jk_link_name(link));
        if (board->started_here) {
            jk_note("This board stops now. To keep one running, use `janken emu`.");
        }
    }
    jk_built_model_close(&built);
    jk_link_close(link);
    return ok;
}

static const jk_option options[] = {
    JK_PORT_OPTION,
    JK_RUN_OPTION,
    JK_INPUT_OPTION("key", "PEM",
                    "the private key that the board trusts (" JK_PRIVATE_KEY_FILE ")"),
    {0},
};

const jk_command jk_command_load = {
    .name = "load",
    .group = JK_GROUP_BOARD,
    .rank = 20,
    .summary = "Put a model in the board's RAM, until it resets",
    .usage = "[MODEL.jkm] [--port PORT] [--key PEM]",
    .description =
        "Sends the project's model, or the one named, and checks the hash that the board\n"
        "computes for it. A board that trusts a key takes only a load that is signed with it.\n"
        "Flash is not touched; `janken update` is for that.\n\n"
        "  janken load --port /dev/ttyACM0\n",
    .options = options,
    .max_operands = 1,
    .operand_path = JK_PATH_IN,
    .run = run,
};
