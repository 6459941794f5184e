#include "cli/run_option.h"
#include "cli/source_options.h"
#include "project/scoring/assess.h"
#include "project/streams.h"

static void print(jk_cli *cli, const jk_replay *replay)
{
    if (cli->json) {
        json_object_update_new(cli->result, jk_replay_json(replay));
        return;
    }
    jk_bytes text = {0};
    jk_replay_print(&text, replay);
    jk_say(cli, "%s", jk_bytes_text(&text));
    jk_bytes_free(&text);
}

static bool run(jk_cli *cli, jk_error *error)
{
    jk_built_model built = {0};
    jk_stream_job job = {.model = &built.file};
    bool ok = jk_cli_source_options(&job.source, cli, error) &&
              jk_cli_real(cli, "rate", JK_STREAM_MIN_RATE_HZ, JK_STREAM_MAX_RATE_HZ, &job.rate_hz,
                          error) &&
              jk_cli_open_project(cli, JK_PROJECT_READ, error) && jk_cli_select_run(cli, error) &&
              jk_assess_open_model(&built, cli->project, jk_cli_text(cli, "model", NULL), error);
    job.project = cli->project;
    jk_replay replay;
    ok = ok && jk_stream_play(&replay, &job, cli->operands.items[0], error);
    if (ok) {
        print(cli, &replay);
        jk_replay_close(&replay);
    }
    jk_built_model_close(&built);
    return ok;
}

static const jk_option options[] = {
    {.name = "rate", .value = "HZ", .help = "frames a second, in place of the file's own times"},
    JK_INPUT_OPTION("model", "FILE", "play through this .jkm, not the project's"),
    JK_RUN_OPTION,
    JK_SOURCE_OPTIONS,
    {0},
};

const jk_command jk_command_replay = {
    .name = "replay",
    .group = JK_GROUP_MODEL,
    .rank = 62,
    .summary = "Play a recording through the model, and list its events",
    .usage = "FILE [--rate HZ]",
    .description =
        "Plays anything that `janken import` reads, labelled or not, from a fresh start and\n"
        "with the code that a board runs. A folder's files play in the order of their names.\n"
        "Frames without times come at decision.rate_hz. --json adds the hand's place in each\n"
        "frame.\n\n"
        "  janken replay kitchen.n6df\n"
        "  janken replay serial.log --rate 15\n",
    .options = options,
    .min_operands = 1,
    .max_operands = 1,
    .operand_path = JK_PATH_IN,
    .run = run,
};
