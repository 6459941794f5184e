#include "cli/cli.h"
#include "project/learn.h"
#include "project/run_summary.h"
#include "project/stages/pipeline.h"
#include "workflow/stm32n6/generate.h"

static void report_stages(jk_cli *cli, const jk_build_status *status)
{
    json_t *stale = json_array(), *why = json_object();
    for (jk_stage_id id = 0; id < JK_STAGE_COUNT; id++) {
        if (!jk_stage_applies(id, cli->project)) {
            continue;
        }
        const char *name = jk_stage_name(id), *reason = status->reasons[id].text;
        jk_say(cli, "%-10s%s%s\n", name, reason[0] ? "stale: " : "up to date", reason);
        if (reason[0]) {
            json_array_append_new(stale, json_string(name));
            jk_json_set_text(why, name, reason);
        }
    }
    /* Like a dry run, it answers under the key that `build` uses. */
    json_object_set(cli->result, "ran", stale);
    json_object_set_new(cli->result, "stale", stale);
    json_object_set_new(cli->result, "reasons", why);
    if (status->missed_gate || status->first_stale == JK_STAGE_COUNT) {
        jk_json_set_bool(cli->result, "gates_passed", !status->missed_gate);
        jk_say(cli, "\n%s\n",
               status->missed_gate ? status->why_missed.message : "The model is built.");
    } else {
        jk_say(cli, "\n`janken build` runs the stale stages.\n");
    }
}

static bool report_run(jk_cli *cli, jk_error *error)
{
    jk_kept_runs runs;
    bool ok = jk_kept_runs_read(&runs, cli->project, error);
    const jk_kept_run *run = jk_kept_runs_built(&runs, cli->project);
    if (run) {
        jk_json_set_text(cli->result, "run", run->id.text);
        jk_say(cli, "build/ holds run %s: %s.\n", run->id.text,
               jk_contract_score_text(run->contract).text);
    }
    jk_kept_runs_free(&runs);
    return ok;
}

static void report_npu(jk_cli *cli, const jk_project *project)
{
    static const char *const names[] = {
        [JK_NPU_ABSENT] = "absent",
        [JK_NPU_STALE] = "stale",
        [JK_NPU_CURRENT] = "current",
    };
    jk_npu_state state = jk_npu_project_state(project);
    jk_json_set_text(cli->result, "npu", names[state]);
    if (state != JK_NPU_ABSENT) {
        jk_say(cli, "%s\n", jk_npu_state_text(state));
    }
}

static bool run(jk_cli *cli, jk_error *error)
{
    jk_build_status status;
    bool ok = jk_cli_open_project(cli, JK_PROJECT_READ, error) &&
              jk_learn_check_settings(cli->project, error) &&
              jk_pipeline_status(&status, cli->project, error);
    if (ok) {
        report_stages(cli, &status);
        report_npu(cli, cli->project);
    }
    return ok && report_run(cli, error);
}

const jk_command jk_command_status = {
    .name = "status",
    .group = JK_GROUP_MODEL,
    .rank = 20,
    .summary = "List the stale stages, and why",
    .usage = "",
    .description =
        "Changes nothing, so it is safe beside a running build. With --json, \"stale\" and\n"
        "\"ran\" both list the stages that `janken build` would run.\n",
    .run = run,
};
