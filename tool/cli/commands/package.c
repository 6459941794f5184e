#include <string.h>

#include "cli/run_option.h"
#include "package/key.h"
#include "package/package.h"
#include "project/scoring/compare.h"
#include "workflow/release/release.h"

static bool parse_kind(jk_kind *kind, const char *word, jk_error *error)
{
    for (*kind = JK_KIND_APP; *kind <= JK_KIND_KEY; ++*kind) {
        if (strcmp(word, jk_kind_name(*kind)) == 0) {
            return true;
        }
    }
    return jk_fail_usage(error, "a package is an app, a model, data or a key, not \"%s\".", word);
}

static bool parse_release(jk_release *release, const jk_cli *cli, const char *usual_key,
                          jk_error *error)
{
    const char *target = jk_cli_text(cli, "target", NULL);
    bool is_unsigned = jk_cli_flag(cli, "unsigned");
    *release = (jk_release){
        .output_path = jk_cli_text(cli, "output", NULL),
        .target = target ? jk_target_named(target, error) : NULL,
        .image_path = jk_cli_text(cli, "image", NULL),
        .key_path = is_unsigned ? NULL : jk_cli_text(cli, "key", usual_key),
        .omits_model = jk_cli_flag(cli, "no-model"),
        .omits_product = jk_cli_flag(cli, "no-product"),
        .is_unchecked = jk_cli_flag(cli, "unchecked"),
        .allows_worse = jk_cli_flag(cli, "allow-worse"),
        .allows_no_task = jk_cli_flag(cli, "no-task"),
        .allows_any_version = jk_cli_flag(cli, "any-version"),
    };
    int64_t version = 0, floor = 0;
    bool ok = (!target || release->target) &&
              parse_kind(&release->kind, cli->operands.items[0], error) &&
              jk_cli_require(cli, "version", error) && jk_cli_require(cli, "output", error) &&
              jk_cli_int(cli, "version", 1, UINT32_MAX, &version, error) &&
              jk_cli_int(cli, "model-floor", 1, UINT32_MAX, &floor, error);
    release->version = (uint32_t)version;
    release->model_floor = (uint32_t)floor;
    bool is_app = release->kind == JK_KIND_APP;
    bool takes_model =
        is_app ? !release->omits_model : release->kind == JK_KIND_MODEL && !release->image_path;
    return ok &&
           (takes_model || !jk_cli_flag(cli, "run") ||
            jk_fail_usage(error, "--run names the model of `package model` or `package app`, so it "
                                 "goes without another model or --no-model.")) &&
           (!is_unsigned || !jk_cli_text(cli, "key", NULL) ||
            jk_fail_usage(error, "--unsigned takes no --key.")) &&
           (release->kind != JK_KIND_KEY || release->key_path != usual_key ||
            jk_fail_usage(
                error, "the recovery key signs a key. Name it with --key, or give --unsigned.")) &&
           (!release->omits_model || is_app ||
            jk_fail_usage(error, "--no-model is for `package app`.")) &&
           (!floor || (is_app && !release->omits_model) ||
            jk_fail_usage(error, "--model-floor is for an app that carries a model."));
}

static void say_comparison(const jk_cli *cli, bool in_full)
{
    const json_t *comparison = json_object_get(cli->result, "comparison");
    jk_bytes text = {0};
    if (comparison && in_full) {
        jk_compare_print(&text, comparison, 3);
    } else if (json_array_size(json_object_get(comparison, "measures")) > 0) {
        jk_bytes_printf(&text, "With the earlier run %s as A, and this one as B: %s\n",
                        jk_json_get_text(json_object_get(comparison, "a"), "id", ""),
                        jk_json_get_text(comparison, "conclusion", ""));
    }
    jk_say(cli, "%s", jk_bytes_text(&text));
    jk_bytes_free(&text);
}

static bool run(jk_cli *cli, jk_error *error)
{
    jk_path usual_key = jk_path_join(cli->project_folder, JK_PRIVATE_KEY_FILE);
    jk_release release;
    if (!parse_release(&release, cli, usual_key.text, error) ||
        !jk_cli_open_any_project(cli, error) || !jk_cli_select_run(cli, error)) {
        return false;
    }
    bool ok = jk_release_write(cli->result, &release, cli->project, error);
    say_comparison(cli, json_is_true(json_object_get(json_object_get(cli->result, "comparison"),
                                                     "clearly_worse")));
    if (!ok) {
        return false;
    }
    jk_json_set_text(cli->result, "output", release.output_path);
    jk_say(cli, "Wrote %s: %s.\n", release.output_path, jk_package_text(cli->result).text);
    if (!release.key_path) {
        jk_say(cli,
               "Have its first %u bytes signed, and attach the signature with `janken sign`.\n",
               JK_MANIFEST_SIGNED_BYTES);
    }
    return true;
}

static const jk_option options[] = {
    {.name = "version", .value = "N", .help = "above any of this type that the board has had"},
    JK_OUTPUT_OPTION("FILE", "the .n6fw to write"),
    JK_INPUT_OPTION("image", "FILE", "a binary, .jkm, pack, key or .n6fw, if not the project's"),
    JK_RUN_OPTION,
    JK_INPUT_OPTION("key", "PEM", "the private key (" JK_PRIVATE_KEY_FILE ")"),
    {.name = "unsigned", .help = "leave the signature zero, for `janken sign`"},
    {.name = "target", .value = "BOARD", .help = "stm32n6, an547 (the emulator) or host"},
    {.name = "no-model", .help = "an app without the project's model"},
    {.name = "no-product", .help = "name no product, for N6_tof's firmware and janken 0.1.0's"},
    {.name = "model-floor",
     .value = "N",
     .help = "the lowest model version that may follow an app"},
    {.name = "allow-worse", .help = "even if the model is clearly worse than the last packaged"},
    {.name = "unchecked", .help = "the same, and even if it has not passed the gates and `hil`"},
    {.name = "no-task", .help = "even if the model recognises no gestures"},
    {.name = "any-version", .help = "even if the version is very high, or was signed before"},
    {0},
};

const jk_command jk_command_package = {
    .name = "package",
    .group = JK_GROUP_SHIP,
    .rank = 30,
    .summary = "Sign an application, a model, test data or a new key as an update",
    .usage = "app|model|data|key --version N -o FILE [--image FILE] [--key PEM]",
    .description =
        "An app carries code and model, which roll back together. A model or data package needs\n"
        "no rebuild. The target is the board that the image was linked for, or else the one on\n"
        "which the model passed `hil`, or else the emulator. The project's model is first\n"
        "brought up to date, unless --run names a kept one. It is compared with the last model\n"
        "packaged. Commit keys/signed/, which records each package, and runs/.\n"
        "To go back to an earlier package, name it with --image, under a higher version.\n"
        "A key package makes boards trust keys/signing.pub.pem; the recovery key signs it.\n\n"
        "  janken package model --version 2 -o model-2.n6fw\n"
        "  janken package app --version 7 -o app-7.n6fw --image Appli.bin\n",
    .options = options,
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
