#include <unistd.h>

#include "base/terminal.h"
#include "cli/board_options.h"
#include "workflow/board/live.h"

static jk_short_text count_at(const jk_cli *cli, const char *key)
{
    return jk_commas((uint64_t)jk_json_get_int(cli->result, key));
}

static bool run(jk_cli *cli, jk_error *error)
{
    static const char *const for_boards[] = {"port", "baud", "save", "screen",
                                             "n6df", "play", "rate", NULL};
    bool has_screen = jk_terminal_is_present() && isatty(STDOUT_FILENO);
    jk_live_request request = {
        .replay_path = jk_cli_text(cli, "replay", NULL),
        .port = jk_cli_text(cli, "port", NULL),
        .stream = {.save_path = jk_cli_text(cli, "save", NULL),
                   .decisions = !jk_cli_flag(cli, "n6df")},
        .screen_path = jk_cli_text(cli, "screen", NULL),
        .prints_track = jk_cli_flag(cli, "track"),
        .view = cli->json    ? JK_LIVE_QUIET
                : has_screen ? JK_LIVE_PICTURE
                             : JK_LIVE_LINES,
    };
    int64_t frames = 0;
    if (!jk_cli_int(cli, "frames", 1, INT64_MAX, &frames, error) ||
        !jk_cli_baud(cli, &request.baud, error) || !jk_cli_scene(cli, &request.scene, error) ||
        !jk_cli_check_replay(cli, for_boards, error) || !jk_cli_open_any_project(cli, error)) {
        return false;
    }
    request.most_frames = (uint64_t)frames;
    bool ok = jk_live(cli->result, cli->project, &request, error);
    if (json_object_get(cli->result, "frames")) {
        jk_say(cli, "%s frames, %s missed, %s damaged.\n", count_at(cli, "frames").text,
               count_at(cli, "missed").text, count_at(cli, "damaged").text);
    }
    return ok;
}

static const jk_option options[] = {
    JK_PORT_OPTION,
    JK_BAUD_OPTION,
    {.name = "frames", .value = "N", .help = "stop after this many (at Q or Ctrl-C)"},
    {.name = "track", .help = "add the hand's place to each line"},
    JK_SAVE_OPTION,
    JK_INPUT_OPTION("replay", "FILE", "watch a saved stream instead of a board"),
    {.name = "n6df", .help = "ask for the original's records, which have no decisions"},
    {.name = "screen",
     .value = "PNG",
     .path = JK_PATH_OUT,
     .help = "at the end, save an emulated board's display"},
    JK_SCENE_OPTIONS,
    {0},
};

const jk_command jk_command_live = {
    .name = "live",
    .group = JK_GROUP_BOARD,
    .rank = 30,
    .summary = "Watch the sensor and the board's results",
    .usage = "[--port PORT | --replay FILE] [--frames N] [--save FILE] [--screen PNG]",
    .description =
        "On a terminal, shows depth in colour with the scores, the hand's place and each event.\n"
        "Otherwise prints a line a frame: its id, class, confidence, and `event` when a\n"
        "posture or a motion fires.\n\n"
        "  janken live --port emu\n"
        "  janken live --port emu --frames 30 --screen display.png\n",
    .options = options,
    .run = run,
};
