#include "studio/studio.h"

#include <stdio.h>

#include "base/progress.h"
#include "base/terminal.h"
#include "cli/board_options.h"

static bool run(jk_cli *cli, jk_error *error)
{
    int64_t port = -1;
    jk_studio_options options = {.folder = cli->project_folder,
                                 .board_port = jk_cli_text(cli, "port", NULL)};
    if (!jk_cli_int(cli, "listen", 0, UINT16_MAX, &port, error) ||
        !jk_cli_baud(cli, &options.baud, error) || !jk_cli_scene(cli, &options.scene, error) ||
        (jk_project_exists(options.folder) && !jk_cli_open_project(cli, JK_PROJECT_READ, error))) {
        return false;
    }
    options.listen_port = (int)port;

    jk_stop_signals_catch();
    jk_studio *studio = jk_studio_start(&options, error);
    if (!studio) {
        return false;
    }
    jk_short_text url = jk_studio_url(studio);
    jk_json_set_text(cli->result, "url", url.text);
    jk_say(cli, "%s\n", url.text);
    fflush(stdout);
    jk_note("Open %s in a browser. Ctrl-C stops the studio.", cli->json ? url.text : "that");
    if (!cli->project) {
        jk_note("This folder has no project yet. The page offers to make one here.");
    }
    jk_studio_serve(studio);
    return true;
}

static const jk_option options[] = {
    {.name = "listen", .value = "PORT", .help = "the TCP port on 127.0.0.1; 0 for any (8642)"},
    JK_PORT_OPTION,
    JK_BAUD_OPTION,
    JK_SCENE_OPTIONS,
    {0},
};

const jk_command jk_command_studio = {
    .name = "studio",
    .group = JK_GROUP_START,
    .rank = 35,
    .summary = "Make, record, build, tune and ship a project in a browser",
    .usage = "[--listen PORT] [--port PORT]",
    .description =
        "Serves a page that takes a project from an empty folder to a signed update: gestures,\n"
        "recordings, builds, decision settings, comparisons and downloads. It needs no network,\n"
        "and other commands can run beside it. The first line that it prints is the address. Keep\n"
        "that private: it contains the secret that gives access.\n\n"
        "  janken studio\n"
        "  janken studio --port emu\n",
    .options = options,
    .run = run,
};
