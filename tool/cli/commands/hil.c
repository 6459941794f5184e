#include "workflow/board/hil.h"
#include "base/terminal.h"
#include "cli/board_options.h"
#include "cli/run_option.h"
#include "project/stages/pipeline.h"
#include "workflow/board/speed.h"

#define MAX_FRAMES 1000000000
#define GESTURE_WAIT_MS 20000

static bool read_options(jk_hil_options *options, const jk_cli *cli, jk_error *error)
{
    int64_t frames = JK_HIL_USUAL_FRAMES;
    bool inject = jk_cli_flag(cli, "inject"), prompt = jk_cli_flag(cli, "prompt");
    if (inject && prompt) {
        return jk_fail_usage(error, "Choose one of --inject and --prompt.");
    }
    bool ok = jk_cli_int(cli, "frames", 1, MAX_FRAMES, &frames, error);
    *options = (jk_hil_options){
        .frames = (uint64_t)frames,
        .mode = inject   ? JK_HIL_INJECT
                : prompt ? JK_HIL_PROMPT
                         : JK_HIL_AUTOMATIC,
        .stall = jk_cli_flag(cli, "stall"),
        .gesture_wait_ms = jk_terminal_is_present() ? GESTURE_WAIT_MS : 0,
    };
    return ok;
}

static void say_passed(const jk_cli *cli, const jk_hil_report *report)
{
    if (report->tolerance_steps == 0) {
        jk_say(cli, "Board equals host on %s frames", jk_commas(report->frames).text);
    } else {
        jk_say(cli, "Board is within %d steps of host (%d allowed) on %s frames",
               report->largest_gap_steps, report->tolerance_steps, jk_commas(report->frames).text);
    }
    char *classes = jk_string_list_join(&report->classes_seen, ", ");
    char *fired = jk_string_list_join(&report->events_seen, ", ");
    jk_say(cli, ".\n  board    %s, %s\n  model    %.12s%s\n", report->board.text,
           report->backend.text, report->model_sha256.hex,
           report->identity_verified ? "" : " here; on the board, unverified");
    if (*classes) {
        jk_say(cli, "  classes  %s\n", classes);
    }
    if (report->timed_frames > 0) {
        jk_say(cli, "  events   %s, and the hand's place, in %s timed frames%s%s\n",
               jk_commas(report->events).text, jk_commas(report->timed_frames).text,
               *fired ? ": " : "", fired);
    }
    free(fired);
    free(classes);
    if (report->period_ms > 0) {
        jk_say(cli, "  speed    %.1f of the %.0f ms between frames%s\n", report->frame_ms,
               report->period_ms, report->frame_instructions ? ", at one instruction a cycle" : "");
    }
    if (report->board_dropped + report->board_skipped > 0) {
        jk_say(cli, "  stalls   %u more frames dropped and %u skipped, all counted\n",
               report->board_dropped, report->board_skipped);
    }
}

static bool check_board(jk_cli *cli, const jk_project *project, const jk_model_file *model,
                        jk_hil_options options, jk_error *error)
{
    jk_link *link =
        jk_board_connect(project, jk_cli_text(cli, "port", NULL), JK_NEED_BUILT_MODEL, error);
    if (!link) {
        return false;
    }
    jk_hil_report report;
    bool passed = jk_hil(&report, project, model, link, options, error);
    jk_link_close(link);
    jk_json_set_bool(cli->result, "passed", passed);
    jk_hil_report_json(cli->result, &report);
    if (passed) {
        say_passed(cli, &report);
    }
    jk_hil_report_free(&report);
    return passed;
}

static bool profile_stages(jk_cli *cli, const jk_project *project, const jk_model *model,
                           jk_error *error)
{
    jk_stage_cost costs[JK_PIPELINE_STAGES];
    if (!jk_profile_stages(costs, project, model, error)) {
        return false;
    }
    json_t *stages = json_object();
    jk_say(cli, "\nThe worst frame for each stage, on the emulated %s:\n  %-10s %12s %7s\n",
           project->cpu->name, "stage", "instructions", "stack");
    for (size_t i = 0; i < JK_PIPELINE_STAGES; i++) {
        const jk_stage_cost *cost = &costs[i];
        json_t *stage = json_object();
        jk_json_set_int(stage, "instructions", cost->instructions);
        jk_json_set_int(stage, "stack_bytes", cost->stack_bytes);
        json_object_set_new(stages, cost->name, stage);
        jk_say(cli, "  %-10s %12s %7s\n", cost->name, jk_commas(cost->instructions).text,
               jk_commas(cost->stack_bytes).text);
    }
    json_object_set_new(cli->result, "stages", stages);
    return true;
}

static bool run(jk_cli *cli, jk_error *error)
{
    jk_hil_options options;
    if (!read_options(&options, cli, error) || !jk_cli_open_project(cli, JK_PROJECT_READ, error) ||
        !jk_cli_select_run(cli, error)) {
        return false;
    }
    jk_built_model built;
    bool ok = jk_pipeline_open_model(&built, cli->project, JK_DEMAND_FRESH, error) &&
              check_board(cli, cli->project, &built.file, options, error) &&
              (!jk_cli_flag(cli, "profile") ||
               profile_stages(cli, cli->project, &built.file.model, error));
    jk_built_model_close(&built);
    return ok;
}

static const jk_option options[] = {
    JK_PORT_OPTION,
    JK_RUN_OPTION,
    {.name = "frames", .value = "N", .help = "how many test frames to compare (100)"},
    {.name = "inject", .help = "send test frames past the sensor, as on a real board"},
    {.name = "prompt", .help = "use live frames, and ask for each gesture"},
    {.name = "stall", .help = "stop reading now and then, and check the board's counts"},
    {.name = "profile", .help = "also count each stage's instructions, on the emulator"},
    {0},
};

const jk_command jk_command_hil = {
    .name = "hil",
    .group = JK_GROUP_BOARD,
    .rank = 40,
    .summary = "Check that the board computes what the host does",
    .usage = "[--port PORT] [--frames N] [--inject | --prompt] [--stall] [--profile]",
    .description =
        "Hardware in the loop. The board must run the project's model and give the host's\n"
        "scores exactly (an NPU, within 16 steps), predict every posture at least once, and\n"
        "keep up with its sensor. In a timed sequence of every posture and motion, its track\n"
        "and events must equal the host's too. The frames go through an emulated board's\n"
        "sensor, or straight to a real board's preprocessing; with the original firmware you\n"
        "show each gesture yourself. A mismatch is traced to its stage or layer.\n\n"
        "  janken hil --port emu\n"
        "  janken load && janken hil --prompt\n",
    .options = options,
    .run = run,
};
