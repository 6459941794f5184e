#include "project/scoring/compare.h"
#include "cli/source_options.h"
#include "cli/stream_options.h"

static bool read_request(jk_compare_request *request, const jk_cli *cli, jk_error *error)
{
    const jk_string_list *operands = &cli->operands;
    *request = (jk_compare_request){
        .a = operands->count > 0 ? operands->items[0] : "previous",
        .b = operands->count > 1 ? operands->items[1] : "latest",
        .paths = jk_cli_list(cli, "on"),
        .are_clips = jk_cli_flag(cli, "clips"),
        .are_streams = jk_cli_flag(cli, "events"),
        .ignored = jk_cli_list(cli, "ignore"),
    };
    if (request->are_clips && request->are_streams) {
        return jk_fail_usage(error, "Choose one of --events and --clips.");
    }
    if (request->paths->count == 0) {
        return ((!request->are_clips && !request->are_streams && !jk_cli_flag(cli, "rate") &&
                 request->ignored->count == 0) ||
                jk_fail_usage(error, "--events, --clips, --rate and --ignore are for files. Name "
                                     "them with --on PATH.")) &&
               jk_cli_refuse_source_options(cli, error);
    }
    return jk_cli_source_options(&request->source, cli, error) &&
           jk_cli_real(cli, "rate", JK_STREAM_MIN_RATE_HZ, JK_STREAM_MAX_RATE_HZ, &request->rate_hz,
                       error);
}

static bool run(jk_cli *cli, jk_error *error)
{
    jk_compare_request request;
    int64_t examples = 3;
    bool ok =
        read_request(&request, cli, error) &&
        jk_cli_int(cli, "examples", 0, JK_DATASET_MAX_FRAMES, &examples, error) &&
        jk_cli_open_project(cli, JK_PROJECT_READ, error) &&
        json_object_update_new(cli->result, jk_compare_runs(cli->project, &request, error)) == 0;
    if (ok) {
        jk_bytes text = {0};
        jk_compare_print(&text, cli->result, (size_t)examples);
        jk_say(cli, "%s", jk_bytes_text(&text));
        jk_bytes_free(&text);
    }
    return ok;
}

static const jk_option options[] = {
    {.name = "on",
     .value = "PATH",
     .help = "score these files, as `eval` reads them, and not the project's",
     .repeats = true,
     .path = JK_PATH_IN},
    {.name = "examples", .value = "N", .help = "list so many of what was fixed and broken (3)"},
    JK_STREAM_OPTIONS,
    JK_SOURCE_OPTIONS,
    {0},
};

const jk_command jk_command_compare = {
    .name = "compare",
    .group = JK_GROUP_MODEL,
    .rank = 64,
    .summary = "Score two runs on the same recordings, and test the difference",
    .usage = "[A [B]] [--on PATH]...",
    .description =
        "A and B are runs, as `janken runs` takes them: by default, previous and latest. It uses\n"
        "the frames, clips and streams that neither trained on, and shows what B fixed and broke.\n"
        "Whether that is more than chance is counted in people and bursts, never in frames.\n\n"
        "  janken compare\n"
        "  janken compare packaged latest --on visitors/\n",
    .options = options,
    .max_operands = 2,
    .run = run,
};
