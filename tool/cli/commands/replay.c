#include "cli/run_option.h"
#include "cli/source_options.h"
#include "project/scoring/assess.h"
#include "project/streams.h"

/* Closes the replay. */
static void report(const jk_cli *cli, json_t *result, jk_replay *replay)
{
    jk_bytes text = {0};
    jk_replay_print(&text, replay);
    jk_say(cli, "%s", jk_bytes_text(&text));
    jk_bytes_free(&text);
    if (cli->json) {
        json_object_update_new(result, jk_replay_json(replay));
    }
    jk_replay_close(replay);
}

static bool play_stream(jk_cli *cli, const jk_stream_job *job, jk_error *error)
{
    jk_replay replay;
    const bool ok = jk_stream_play(&replay, job, cli->operands.items[0], error);
    if (ok) {
        report(cli, cli->result, &replay);
    }
    return ok;
}

static bool play_clips(jk_cli *cli, jk_stream_job job, jk_error *error)
{
    job.source.labels_optional = true;
    jk_clips clips = {0};
    const bool ok = jk_streams_read_clips(&clips, &job, &cli->operands, error);
    json_t *results = json_array();
    for (size_t i = 0; i < clips.count; i++) {
        const jk_clip *clip = &clips.items[i];
        const char *file = clips.dataset.samples[i].origin;
        const char *label =
            clip->label == JK_NO_LABEL ? NULL : clips.dataset.classes.items[clip->label];
        json_t *result = json_object();
        jk_json_set_text(result, "file", file);
        jk_json_set_text(result, "label", label);
        json_array_append_new(results, result);
        jk_say(cli, "%s%s%s%s\n", i > 0 ? "\n" : "", file, label ? ", labelled " : "",
               label ? label : "");
        jk_replay replay;
        jk_stream_play_clip(&replay, &job, clip);
        report(cli, result, &replay);
    }
    json_object_set_new(cli->result, "clips", results);
    jk_clips_free(&clips);
    return ok;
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
    const bool are_clips =
        jk_cli_flag(cli, "clips") || jk_streams_are_stored_clips(cli->operands.items[0]);
    ok = ok && (are_clips ? play_clips(cli, job, error) : play_stream(cli, &job, error));
    jk_built_model_close(&built);
    return ok;
}

static const jk_option options[] = {
    {.name = "rate", .value = "HZ", .help = "frames a second, in place of the file's own times"},
    {.name = "clips", .help = "play each file, or each session's clips, from a fresh start"},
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
    .usage = "PATH [--clips] [--rate HZ]",
    .description =
        "Plays anything that `janken import` reads, labelled or not, from a fresh start and\n"
        "with the code that a board runs. A folder's files play in the order of their names,\n"
        "and a session's clips play one by one. Frames without times come at decision.rate_hz.\n"
        "--json adds the hand's place in each frame.\n\n"
        "  janken replay kitchen.n6df\n"
        "  janken replay serial.log --rate 15\n",
    .options = options,
    .min_operands = 1,
    .max_operands = 1,
    .operand_path = JK_PATH_IN,
    .run = run,
};
