#include <string.h>

#include "base/progress.h"
#include "cli/run_option.h"
#include "package/key.h"
#include "workflow/stm32n6/bootstrap.h"

/* Prints one word of a command, quoted for a shell. */
static void say_word(const jk_cli *cli, const char *word, const char *after)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
                                "_-+=./";
    const char *quote = word[strspn(word, plain)] ? "'" : "";
    jk_say(cli, "%s", quote);
    for (; *word; word++) {
        jk_say(cli, "%c%s", *word, *word == '\'' ? "\\''" : "");
    }
    jk_say(cli, "%s%s", quote, after);
}

static void say_dry_run(const jk_cli *cli)
{
    size_t i, j;
    const json_t *command, *word;
    json_array_foreach (json_object_get(cli->result, "commands"), i, command) {
        json_array_foreach (command, j, word) {
            say_word(cli, json_string_value(word), j + 1 < json_array_size(command) ? " " : "\n");
        }
    }
    json_array_foreach (json_object_get(cli->result, "missing"), i, word) {
        jk_warn("A real run also needs %s; see docs/stm32n6.md.", json_string_value(word));
    }
    jk_note("Nothing was written to the board.");
}

static bool parse_request(jk_bootstrap_request *request, const jk_cli *cli, jk_error *error)
{
    bool to_ram = jk_cli_flag(cli, "ram"), weights_only = jk_cli_flag(cli, "weights-only");
    int64_t floor = 0;
    bool ok = jk_cli_int(cli, "model-floor", 1, UINT32_MAX, &floor, error);
    *request = (jk_bootstrap_request){
        .mode = to_ram         ? JK_BOOTSTRAP_RAM
                : weights_only ? JK_BOOTSTRAP_WEIGHTS
                               : JK_BOOTSTRAP_FACTORY,
        .fsbl = jk_cli_text(cli, "fsbl", NULL),
        .secure = jk_cli_text(cli, "secure", NULL),
        .app = jk_cli_text(cli, "image", NULL),
        .key = jk_cli_text(cli, "key", NULL),
        .programmer = jk_cli_text(cli, "programmer", NULL),
        .loader = jk_cli_text(cli, "loader", NULL),
        .probe = jk_cli_text(cli, "probe", NULL),
        .gdb_server = jk_cli_text(cli, "gdb-server", NULL),
        .gdb = jk_cli_text(cli, "gdb", NULL),
        .model_floor = (uint32_t)floor,
        .omits_model = jk_cli_flag(cli, "no-model"),
        .is_unchecked = jk_cli_flag(cli, "unchecked"),
        .is_dry_run = jk_cli_flag(cli, "dry-run"),
    };
    return ok && (!weights_only || !(to_ram || request->omits_model) ||
                  jk_fail_usage(error, "--%s and --weights-only exclude each other.",
                                to_ram ? "ram" : "no-model"));
}

static bool run(jk_cli *cli, jk_error *error)
{
    jk_bootstrap_request request;
    if (!parse_request(&request, cli, error) ||
        !jk_cli_open_project(cli, request.is_dry_run ? JK_PROJECT_READ : JK_PROJECT_WRITE, error) ||
        !jk_cli_select_run(cli, error)) {
        return false;
    }
    jk_json_set_bool(cli->result, "dry_run", request.is_dry_run);
    bool ok = jk_bootstrap(cli->result, cli->project, &request, error);
    if (ok && request.is_dry_run) {
        say_dry_run(cli);
    } else if (ok) {
        jk_say(cli, "%s`janken doctor --port PORT` shows whether it runs.\n",
               request.mode == JK_BOOTSTRAP_RAM
                   ? "Started. "
                   : "Written and read back. Set the BOOT1 jumper to 1-2 and press reset; then ");
    }
    return ok;
}

static const jk_option options[] = {
    {.name = "dry-run", .help = "print the programmer's commands, and leave the board alone"},
    JK_INPUT_OPTION("fsbl", "FILE", "the boot loader (firmware/fsbl.bin)"),
    JK_INPUT_OPTION("secure", "FILE", "the Secure image (firmware/secure.bin)"),
    JK_INPUT_OPTION("image", "FILE", "the application (firmware/app.bin)"),
    JK_INPUT_OPTION("key", "PEM", "the key to trust (" JK_PUBLIC_KEY_FILE ")"),
    JK_RUN_OPTION,
    {.name = "no-model", .help = "the application without the project's model"},
    {.name = "model-floor", .value = "N", .help = "the lowest model version that may follow"},
    {.name = "unchecked", .help = "even if the model has not passed the gates"},
    {.name = "ram", .help = "only run the application from RAM, until the next reset"},
    {.name = "weights-only", .help = "only write the weights of `npu generate --weights flash`"},
    {.name = "programmer", .value = "PATH", .help = "STM32_Programmer_CLI, if it is not found"},
    JK_INPUT_OPTION("loader", "FILE", "its .stldr for the flash (the Nucleo's)"),
    {.name = "probe", .value = "SERIAL", .help = "which ST-LINK, if there are several"},
    {.name = "gdb-server",
     .value = "PATH",
     .help = "for --ram: ST-LINK_gdbserver, if it is not found"},
    {.name = "gdb", .value = "PATH", .help = "for --ram: arm-none-eabi-gdb, if it is not found"},
    {0},
};

const jk_command jk_command_bootstrap = {
    .name = "bootstrap",
    .group = JK_GROUP_SHIP,
    .rank = 15,
    .summary = "Program a new STM32N6 board, and install your key",
    .usage = "[--dry-run] [--ram] [--fsbl FILE] [--secure FILE] [--image FILE]",
    .description =
        "Writes the boot loader, Secure, the application with the project's model, and\n"
        "your public key, through the ST-LINK. From then on `janken update` is enough.\n"
        "The board forgets any earlier key and updates. No fuse is changed, and an image\n"
        "that was not linked as the manual says is refused.\n"
        "Set the BOOT1 jumper to 2-3 first. docs/stm32n6.md builds the three images.\n\n"
        "  janken bootstrap --dry-run\n"
        "  janken bootstrap\n",
    .options = options,
    .run = run,
};
