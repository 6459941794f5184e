#include <string.h>

#include "cli/board_options.h"
#include "package/package.h"
#include "workflow/release/deploy.h"

static void say_bank(const jk_cli *cli, jk_kind kind, const json_t *bank)
{
    const char *slot = jk_json_get_text(bank, "slot", NULL);
    const char *model = jk_json_get_text(bank, "model_sha256", NULL);
    const json_t *rejected = json_object_get(bank, "rejected");
    jk_say(cli, "  %-6s%s", jk_kind_name(kind), slot ? "" : "none");
    if (slot) {
        jk_say(cli, "version %lld in slot %s, %s", jk_json_get_int(bank, "version"), slot,
               jk_json_get_text(bank, "state", ""));
    }
    if (slot && kind != JK_KIND_MODEL) {
        jk_say(cli, ", image %.12s", jk_json_get_text(bank, "sha256", ""));
    }
    if (model) {
        jk_say(cli, ", model %.12s", model);
    }
    if (json_is_true(json_object_get(bank, "superseded"))) {
        jk_say(cli, "; unused, since a later app took over");
    }
    if (rejected) {
        jk_say(cli, "; version %lld was given up (%s)", jk_json_get_int(rejected, "version"),
               jk_json_get_text(rejected, "reason", ""));
    }
    jk_say(cli, "\n");
}

static void say_key(const jk_cli *cli, const json_t *key)
{
    if (key) {
        jk_say(cli, "  key   version %lld, %.12s, with %s recovery key\n",
               jk_json_get_int(key, "version"), jk_json_get_text(key, "sha256", ""),
               json_is_true(json_object_get(key, "has_recovery_key")) ? "a" : "no");
    }
}

static void say_slots(const jk_cli *cli, const json_t *slots)
{
    for (jk_kind kind = JK_KIND_APP; kind <= JK_KIND_DATA; kind++) {
        say_bank(cli, kind, json_object_get(slots, jk_kind_name(kind)));
    }
    say_key(cli, json_object_get(slots, jk_kind_name(JK_KIND_KEY)));
    const json_t *running = json_object_get(slots, "running");
    const char *origin = jk_json_get_text(running, "origin", NULL);
    if (!origin) {
        jk_say(cli, "It runs no model.\n");
        return;
    }
    jk_say(cli, "It runs model %.12s, from %s%s.\n", jk_json_get_text(running, "model_sha256", ""),
           strcmp(origin, "ram") == 0   ? "RAM, until it resets"
           : strcmp(origin, "app") == 0 ? "its app"
                                        : "its model slot",
           json_array_size(json_object_get(running, "classes")) ? "" : "; it recognises nothing");
}

static void say_results(const jk_cli *cli, const json_t *results)
{
    size_t number;
    const json_t *result;
    json_array_foreach (results, number, result) {
        char *output = json_dumps(json_object_get(result, "output"), JSON_REAL_PRECISION(6));
        const char *class = jk_json_get_text(result, "class", NULL);
        jk_say(cli, "Case %zu: best %lld%s%s, output %s\n", number, jk_json_get_int(result, "best"),
               class ? " " : "", class ? class : "", output);
        free(output);
    }
}

static bool run(jk_cli *cli, jk_error *error)
{
    const char *path = cli->operands.count > 0 ? cli->operands.items[0] : NULL;
    if (!jk_cli_open_any_project(cli, error) ||
        !jk_deploy(cli->result, cli->project, jk_cli_text(cli, "port", NULL), path, error)) {
        return false;
    }
    const json_t *slots = json_object_get(cli->result, "slots");
    if (path) {
        bool had_it = json_is_true(json_object_get(cli->result, "already_installed"));
        jk_say(cli, "%s %s: %s.\n", had_it ? "The board already has" : "Installed", path,
               jk_package_text(cli->result).text);
    } else {
        jk_say(cli, "The %s board trusts %s key.\n", jk_json_get_text(slots, "target", "unknown"),
               json_is_true(json_object_get(slots, "has_key")) ? "a" : "no");
    }
    const char *id = jk_json_get_text(cli->result, "board_id", NULL);
    if (id) {
        jk_say(cli, "  id    %s\n", id);
    }
    if (slots) {
        say_slots(cli, slots);
    } else {
        jk_say(cli, "This firmware reports no hash, so only its version was checked.\n");
    }
    say_results(cli, json_object_get(cli->result, "results"));
    return true;
}

static const jk_option options[] = {JK_PORT_OPTION, {0}};

const jk_command jk_command_update = {
    .name = "update",
    .group = JK_GROUP_SHIP,
    .rank = 40,
    .summary = "Send a signed update to a board, and see it confirmed",
    .usage = "[FILE.n6fw] --port P",
    .description =
        "The new image gets one trial boot, and the board rolls back unless it passes. This\n"
        "succeeds only when the board reports the new hash. A data package is then run, and each\n"
        "result is shown. Without a file, it shows the slots, and the model that runs.\n"
        "A package that is already installed is not sent again, and counts as a success.\n\n"
        "  janken update model-2.n6fw --port emu\n",
    .options = options,
    .max_operands = 1,
    .operand_path = JK_PATH_IN,
    .run = run,
};
