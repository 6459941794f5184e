/* The whole chain, as the very commands that a user would type. */
#include <string.h>

#include "cli/dispatch.h"
#include "learn/eval/statistics.h"
#include "package/key.h"

/* Only a folder with this file is ever used again, so that nobody's real project gets an update. */
#define MARK_FILE ".demo"
#define PACKAGE_FILE "build/model.n6fw"
#define MOTIONS "swipe_left,swipe_right"

enum {
    MOST_BOARD_FRAMES = 200,
    MOTION_MINUTES = 200,
    MOTION_EPOCHS = 16,
};

typedef struct {
    const jk_cli *cli;
    jk_path folder;
    jk_path recordings; /* absolute; "" for none */
    json_t *results;    /* each command's, by its name */
    jk_error *error;
} demo_run;

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Paths among the `words` are absolute: under -C, a relative one could be either of two files. */
static bool step(const demo_run *demo, const char *const *words)
{
    jk_string_list line = {0};
    for (const char *const *word = words; *word; word++) {
        jk_string_list_add(&line, *word);
    }
    char *typed = jk_string_list_join(&line, " ");
    jk_say(demo->cli, "\n$ janken -C %s %s\n", demo->folder.text, typed);
    free(typed);

    jk_cli cli = {
        .project_folder = demo->folder.text, .json = demo->cli->json, .result = json_object()};
    bool ok = jk_cli_dispatch(&cli, line.items, demo->error);
    json_object_set(demo->results, words[0], cli.result);
    jk_cli_free(&cli);
    jk_string_list_free(&line);
    return ok;
}

static json_t *result_of(const demo_run *demo, const char *command, const char *key)
{
    return json_object_get(json_object_get(demo->results, command), key);
}

static uint64_t count_of(const json_t *value)
{
    return (uint64_t)json_integer_value(value);
}

static bool has_recipe(const demo_run *demo, const char *wanted)
{
    jk_project project;
    if (!jk_project_open(&project, demo->folder.text, JK_PROJECT_READ, demo->error)) {
        return false;
    }
    const char *recipe = jk_json_get_text(project.settings, "recipe", "");
    bool ok = strcmp(recipe, wanted) == 0 ||
              jk_fail(demo->error, "%s: is a demo of the %s recipe. Name a new folder.",
                      demo->folder.text, recipe);
    jk_project_close(&project);
    return ok;
}

/* The defaults would keep a newcomer waiting for several minutes. */
static bool shorten_training(const demo_run *demo)
{
    jk_project project;
    if (!jk_project_open(&project, demo->folder.text, JK_PROJECT_WRITE, demo->error)) {
        return false;
    }
    bool ok = true;
    if (!demo->recordings.text[0] && project.has_auto_epochs) {
        jk_say(demo->cli, "The demo sets train.epochs to %d. \"auto\" is slower, and better.\n",
               JK_USUAL_EPOCHS);
        ok =
            jk_project_set(&project, "train", "epochs", json_integer(JK_USUAL_EPOCHS), demo->error);
    }
    if (ok && jk_project_has_motions(&project)) {
        jk_say(demo->cli,
               "The demo sets motion.minutes to %d and motion.epochs to %d. The defaults are "
               "slower, and better.\n",
               MOTION_MINUTES, MOTION_EPOCHS);
        ok = jk_project_set(&project, "motion", "minutes", json_integer(MOTION_MINUTES),
                            demo->error) &&
             jk_project_set(&project, "motion", "epochs", json_integer(MOTION_EPOCHS), demo->error);
    }
    jk_project_close(&project);
    return ok;
}

static bool make_project(const demo_run *demo)
{
    const char *recipe = jk_cli_text(demo->cli, "recipe", NULL);
    jk_path mark = jk_path_join(demo->folder.text, MARK_FILE);
    if (!jk_project_exists(demo->folder.text)) {
        /* The classic recipe is there to compare with, so it stays as it was published. */
        bool has_motions = !recipe || strcmp(recipe, "hand") == 0;
        return step(demo, has_motions ? WORDS("init", "--motions", MOTIONS)
                                      : WORDS("init", "--recipe", recipe)) &&
               jk_file_replace(mark.text, "", 0, demo->error) && shorten_training(demo);
    }
    if (!jk_path_exists(mark.text)) {
        return jk_fail(demo->error,
                       "%s: is a project that the demo did not make. Name a new folder.",
                       demo->folder.text);
    }
    return !recipe || has_recipe(demo, recipe);
}

static bool find_recordings(demo_run *demo)
{
    const char *data = jk_cli_text(demo->cli, "data", NULL);
    return !data || realpath(data, demo->recordings.text) ||
           jk_fail_errno(demo->error, "read", data);
}

static bool make_model(const demo_run *demo)
{
    const char *data = demo->recordings.text;
    return (!data[0] || step(demo, WORDS("import", data))) && step(demo, WORDS("build")) &&
           step(demo, WORDS("eval"));
}

static bool check_on_board(const demo_run *demo)
{
    char *frames = jk_text_format(
        "%d", (int)JK_MIN(count_of(result_of(demo, "eval", "frames")), MOST_BOARD_FRAMES));
    bool ok = step(demo, WORDS("hil", "--port", "emu", "--frames", frames, "--profile"));
    free(frames);
    return ok;
}

static bool ship(const demo_run *demo)
{
    /* A demo that runs again finds its last update on the board, and versions must rise. */
    if (!step(demo, WORDS("update", "--port", "emu"))) {
        return false;
    }
    jk_path folder;
    if (!realpath(demo->folder.text, folder.text)) {
        return jk_fail_errno(demo->error, "open", demo->folder.text);
    }
    jk_path package = jk_path_join(folder.text, PACKAGE_FILE);
    const json_t *installed = json_object_get(result_of(demo, "update", "slots"), "model");
    char *version =
        jk_text_format("%d", (int)count_of(json_object_get(installed, "highest_version")) + 1);
    bool ok = jk_path_remove(package.text, demo->error) && /* the last run's */
              step(demo, WORDS("package", "model", "--version", version, "-o", package.text)) &&
              step(demo, WORDS("update", package.text, "--port", "emu"));
    free(version);
    return ok;
}

static uint64_t instructions_of(const demo_run *demo, const char *stage)
{
    return count_of(
        json_object_get(json_object_get(result_of(demo, "hil", "stages"), stage), "instructions"));
}

static void summarise_swipes(const demo_run *demo)
{
    size_t i;
    const json_t *row;
    json_array_foreach (result_of(demo, "eval", "events"), i, row) {
        if (jk_json_has_text(row, "kind", "motions")) {
            jk_say(demo->cli,
                   "  swipes        %.1f%% hit%s, and %.1f false events in 10 minutes of %s\n",
                   100 * json_number_value(json_object_get(row, "hit_rate")),
                   jk_interval_suffix(json_object_get(row, "interval")).text,
                   json_number_value(json_object_get(row, "false_events_per_10_minutes")),
                   jk_json_get_text(row, "source", ""));
        }
    }
}

static void summarise(const demo_run *demo)
{
    const jk_cli *cli = demo->cli;
    uint64_t preprocess = instructions_of(demo, "preprocess");
    uint64_t network = instructions_of(demo, "network");
    jk_json_set_int(cli->result, "instructions", (int64_t)(preprocess + network));
    static const char *const headlines[][2] = {
        {"eval", "balanced_accuracy"}, {"eval", "simulated"},    {"build", "arena_bytes"},
        {"build", "ram_bytes"},        {"build", "flash_bytes"}, {"hil", "frames"},
        {"hil", "mismatches"},
    };
    for (size_t i = 0; i < JK_COUNT(headlines); i++) {
        json_object_set(cli->result, headlines[i][1],
                        result_of(demo, headlines[i][0], headlines[i][1]));
    }

    const char *meaning = json_string_value(result_of(demo, "eval", "meaning"));
    jk_say(
        cli,
        "\nSummary\n  accuracy      %.1f%% balanced%s, on %s frames of %s hands\n                "
        "%.*s\n",
        100 * json_number_value(result_of(demo, "eval", "balanced_accuracy")),
        jk_interval_suffix(result_of(demo, "eval", "interval")).text,
        jk_commas(count_of(result_of(demo, "eval", "frames"))).text,
        json_is_true(result_of(demo, "eval", "simulated")) ? "simulated" : "recorded",
        (int)strcspn(meaning, "\n"), meaning);
    summarise_swipes(demo);
    jk_say(cli,
           "  instructions  %s a frame on the emulated Cortex-M55 (preprocessing %s, network %s)\n",
           jk_commas(preprocess + network).text, jk_commas(preprocess).text,
           jk_commas(network).text);
    jk_say(cli, "  RAM           %s bytes, of which the network's arena is %s\n",
           jk_commas(count_of(result_of(demo, "build", "ram_bytes"))).text,
           jk_commas(count_of(result_of(demo, "build", "arena_bytes"))).text);
    jk_say(cli, "  flash         %s bytes, of which the model is %s\n",
           jk_commas(count_of(result_of(demo, "build", "total_flash_bytes"))).text,
           jk_commas(count_of(result_of(demo, "build", "flash_bytes"))).text);
    jk_say(cli, "  check         board equals host on %s frames, byte for byte\n",
           jk_commas(count_of(result_of(demo, "hil", "frames"))).text);
    jk_say(cli, "  update        signed model, version %s, installed and confirmed\n",
           jk_commas(count_of(result_of(demo, "package", "version"))).text);
    jk_say(cli,
           "\nThe project is in %s. There, `janken studio --port emu` shows it in a browser.\n"
           "Under \"Simulated hand\", drag Right, and the board's slider follows the hand.\n",
           demo->folder.text);
    const char *motion = json_string_value(json_array_get(result_of(demo, "build", "motions"), 0));
    if (motion) {
        jk_say(cli, "Press %s there, and the board reports the swipe.\n", motion);
    }
}

static bool run(jk_cli *cli, jk_error *error)
{
    const char *name = cli->operands.count > 0 ? cli->operands.items[0] : "janken-demo";
    demo_run demo = {.cli = cli,
                     .folder = jk_path_join(cli->project_folder, name),
                     .results = json_object(),
                     .error = error};
    jk_json_set_text(cli->result, "project", demo.folder.text);
    json_object_set_new(cli->result, "steps", demo.results);
    jk_path key = jk_path_join(demo.folder.text, JK_PRIVATE_KEY_FILE);

    bool ok = find_recordings(&demo) && make_project(&demo) && make_model(&demo) &&
              (jk_path_exists(key.text) || step(&demo, WORDS("keygen"))) && check_on_board(&demo) &&
              ship(&demo);
    if (ok) {
        summarise(&demo);
    }
    return ok;
}

static const jk_option options[] = {
    JK_INPUT_OPTION("data", "PATH", "recordings to import (default: simulated hands alone)"),
    {.name = "recipe", .value = "NAME", .help = "hand (default), or classic, which needs --data"},
    {0},
};

const jk_command jk_command_demo = {
    .name = "demo",
    .group = JK_GROUP_START,
    .rank = 10,
    .summary = "Run the whole chain, from hands to a signed update on an emulated board",
    .usage = "[DIR] [--data PATH]",
    .description =
        "Makes a project in DIR (janken-demo), trains and compiles a model of three postures and\n"
        "two swipes, checks it on the emulated Cortex-M55, and ships it there as a signed update.\n"
        "It shows each command as it goes, and needs no board and no recordings.\n",
    .options = options,
    .max_operands = 1,
    .run = run,
};
