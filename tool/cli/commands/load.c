#include "base/progress.h"
#include "cli/board_options.h"

static bool load(jk_cli *cli, const jk_project *project, jk_error *error)
{
    const char *path = cli->operands.count > 0 ? cli->operands.items[0] : NULL;
    jk_digest sha256;
    jk_link *link = jk_board_connect(project, jk_cli_text(cli, "port", NULL), false, error);
    bool ok = link && jk_board_load(link, &sha256, project, path, error);
    if (ok) {
        const jk_board_info *board = jk_link_board(link);
        jk_json_set_text(cli->result, "board", board->kind.text);
        jk_json_set_text(cli->result, "model_sha256", sha256.hex);
        jk_say(cli, "Loaded model %.12s into the RAM of %s, until it resets.\n", sha256.hex,
               jk_link_name(link));
        if (board->started_here) {
            jk_note("This board stops now. To keep one running, use `janken emu`.");
        }
    }
    jk_link_close(link);
    return ok;
}

static bool run(jk_cli *cli, jk_error *error)
{
    return jk_cli_with_any_project(cli, load, error);
}

static const jk_option options[] = {JK_PORT_OPTION, {0}};

const jk_command jk_command_load = {
    .name = "load",
    .group = JK_GROUP_BOARD,
    .rank = 20,
    .summary = "Put a model in the board's RAM, until it resets",
    .usage = "[MODEL.jkm] [--port PORT]",
    .description =
        "Sends the project's model, or the one named, and checks the hash that the board\n"
        "works out for it. Flash is not touched; `janken update` is for that.\n\n"
        "  janken load --port /dev/ttyACM0\n",
    .options = options,
    .max_operands = 1,
    .operand_path = JK_PATH_IN,
    .run = run,
};
