#include "cli/run_option.h"
#include "cli/source_options.h"
#include "cli/stream_options.h"
#include "learn/eval/event_score.h"
#include "learn/eval/summary.h"
#include "project/scoring/assess.h"
#include "project/streams.h"

static jk_assessment *assess(const jk_cli *cli, const char *model, jk_error *error)
{
    jk_source_options source;
    if (jk_cli_flag(cli, "cross-validate")) {
        return jk_assess_cross_validated(cli->project, error);
    }
    if (cli->operands.count == 0) {
        return jk_assess_test_set(cli->project, model, error);
    }
    return jk_cli_source_options(&source, cli, error)
               ? jk_assess_files(cli->project, model, &cli->operands, &source, error)
               : NULL;
}

/* Takes over `rows`. */
static void print_events(jk_cli *cli, json_t *rows)
{
    jk_bytes text = {0};
    jk_event_rows_print(&text, rows, true);
    jk_say(cli, "%s", jk_bytes_text(&text));
    jk_bytes_free(&text);
    json_object_set_new(cli->result, "events", rows);
}

static bool score_frames(jk_cli *cli, const char *model, size_t worst_count, jk_error *error)
{
    jk_assessment *assessment = assess(cli, model, error);
    if (!assessment) {
        return false;
    }
    if (assessment->int8.count > 0) {
        json_object_update_new(cli->result, jk_summary_json(&assessment->int8, worst_count));
        char *text = jk_summary_text(cli->result);
        jk_say(cli, "%s%s", text, json_array_size(assessment->events) > 0 ? "\n" : "");
        free(text);
    }
    if (assessment->events) {
        print_events(cli, json_incref(assessment->events));
    }
    jk_assessment_free(assessment);
    return true;
}

static bool score_streams(jk_cli *cli, const char *model, jk_error *error)
{
    jk_built_model built = {0};
    jk_stream_job job = {cli->project, &built.file, .ignored = jk_cli_list(cli, "ignore")};
    bool ok = jk_cli_source_options(&job.source, cli, error) &&
              jk_cli_real(cli, "rate", JK_STREAM_MIN_RATE_HZ, JK_STREAM_MAX_RATE_HZ, &job.rate_hz,
                          error) &&
              jk_assess_open_model(&built, cli->project, model, error);
    json_t *rows = !ok                         ? NULL
                   : jk_cli_flag(cli, "clips") ? jk_streams_score_clips(&job, &cli->operands, error)
                                               : jk_streams_score(&job, &cli->operands, error);
    if (rows) {
        print_events(cli, rows);
    }
    jk_built_model_close(&built);
    return rows != NULL;
}

static bool check_usage(const jk_cli *cli, jk_error *error)
{
    bool has_paths = cli->operands.count > 0;
    if (jk_cli_flag(cli, "cross-validate") && (jk_cli_flag(cli, "model") || has_paths)) {
        return jk_fail_usage(error, "--cross-validate trains its own models on the project's "
                                    "recordings, so it takes no PATH and no --model.");
    }
    if (jk_cli_flag(cli, "run") &&
        (jk_cli_flag(cli, "model") || jk_cli_flag(cli, "cross-validate"))) {
        return jk_fail_usage(
            error,
            "--run names the model to score, so it takes no --model and no --cross-validate.");
    }
    bool has_events = jk_cli_flag(cli, "events"), has_clips = jk_cli_flag(cli, "clips");
    if ((has_events || has_clips) && (!has_paths || has_events == has_clips)) {
        return jk_fail_usage(error, "--events and --clips each say what the files at a PATH are. "
                                    "Give a PATH, and one of the two.");
    }
    if (has_clips && jk_cli_flag(cli, "ignore")) {
        return jk_fail_usage(error, "--ignore is for the spans of streams. Name only the folders "
                                    "of clips that should count.");
    }
    return has_paths || jk_cli_refuse_source_options(cli, error);
}

static bool run(jk_cli *cli, jk_error *error)
{
    const char *model = jk_cli_text(cli, "model", NULL);
    int64_t worst_count = 5;
    bool has_streams = false;
    if (!check_usage(cli, error) ||
        !jk_cli_int(cli, "worst", 0, JK_DATASET_MAX_FRAMES, &worst_count, error) ||
        !jk_cli_open_project(cli, JK_PROJECT_READ, error) || !jk_cli_select_run(cli, error) ||
        !jk_streams_are_labelled(&has_streams, &cli->operands, error)) {
        return false;
    }
    if (has_streams || jk_cli_flag(cli, "events") || jk_cli_flag(cli, "clips")) {
        return score_streams(cli, model, error);
    }
    if (jk_cli_flag(cli, "rate") || jk_cli_flag(cli, "ignore")) {
        return jk_fail_usage(
            error,
            "--rate is for streams and clips, and --ignore for streams. Add --events or --clips.");
    }
    if (cli->operands.count > 0 && !jk_project_has_postures(cli->project)) {
        return jk_fail_usage(error, "The project has no postures, so single frames cannot be "
                                    "scored. Add --clips, or --events for a stream.");
    }
    return score_frames(cli, model, (size_t)worst_count, error);
}

static const jk_option options[] = {
    {.name = "cross-validate", .help = "leave out one person at a time, and train without them"},
    JK_INPUT_OPTION("model", "FILE", "score this .tflite or .jkm, not the project's"),
    JK_RUN_OPTION,
    {.name = "worst", .value = "N", .help = "list so many missed frames (5)"},
    JK_STREAM_OPTIONS,
    JK_SOURCE_OPTIONS,
    {0},
};

const jk_command jk_command_eval = {
    .name = "eval",
    .group = JK_GROUP_MODEL,
    .rank = 60,
    .summary = "Score the int8 model",
    .usage = "[PATH... [--events | --clips] [--rate HZ]] [--cross-validate]",
    .description =
        "Scores the test part, or anything that `janken import` reads, with the code that a\n"
        "board runs. Shows the confusion matrix, results by person and distance, the worst\n"
        "frames, and what would help. Frames that the model was trained on are left out.\n\n"
        "It scores events too: hits, delay and false events. A recording that has\n"
        "NAME.events.csv beside it, with the columns label, first and last, is scored as a "
        "stream.\n\n"
        "  janken eval\n"
        "  janken eval visitors/\n"
        "  janken eval kitchen.npz --events --label none --rate 15\n"
        "  janken eval --cross-validate\n",
    .options = options,
    .max_operands = JK_ANY_NUMBER,
    .operand_path = JK_PATH_IN,
    .run = run,
};
