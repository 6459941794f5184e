#include <string.h>

#include "cli/cli.h"
#include "learn/eval/event_score.h"
#include "project/run_summary.h"

#define CHANGES_IN_LIST 4

static bool list(jk_cli *cli, const jk_kept_runs *runs, jk_error *error)
{
    (void)error;
    json_t *rows = jk_run_rows(runs, cli->project), *row;
    json_object_set_new(cli->result, "runs", rows);
    jk_bytes text = {0};
    size_t i;
    json_array_foreach (rows, i, row) {
        jk_run_row_print(&text, row, CHANGES_IN_LIST);
    }
    jk_say(cli, "%s%s", jk_bytes_text(&text),
           i == 0 ? "There are no runs yet. `janken build` keeps each model that it makes, and any "
                    "that is in build/ already.\n"
           : i > 1 ? "\nEach score is on that day's test set. `janken compare A B` scores two runs "
                     "on the same frames.\n"
                   : "");
    jk_bytes_free(&text);
    return true;
}

/* The run that the second operand means. */
static jk_kept_run *find(jk_cli *cli, const jk_kept_runs *runs, jk_error *error)
{
    return jk_kept_runs_find(runs, cli->project, cli->operands.items[1], error);
}

static const json_t *report(jk_cli *cli, const jk_kept_runs *runs, const jk_kept_run *run)
{
    json_t *rows = jk_run_rows(runs, cli->project);
    json_t *row = json_array_get(rows, (size_t)(run - runs->items));
    json_object_set_new(cli->result, "runs", json_pack("[O]", row));
    json_decref(rows);
    return row;
}

static bool show(jk_cli *cli, const jk_kept_runs *runs, jk_error *error)
{
    const jk_kept_run *run = find(cli, runs, error);
    if (!run) {
        return false;
    }
    jk_bytes text = {0};
    jk_run_row_print(&text, report(cli, runs, run), SIZE_MAX);
    jk_built_model built = {0};
    bool ok = jk_project_select_run(cli->project, run->id.text, error) &&
              jk_built_model_open(&built, cli->project, error);
    if (ok) {
        jk_bytes_printf(&text, "\n%s\n", built.path.text);
        jk_model_print_totals(&text, &built.file);
        jk_event_rows_print(&text, json_object_get(built.contract, "events"), false);
        json_object_set_new(cli->result, "model", jk_model_totals_json(&built.file));
        json_object_set(cli->result, "contract", built.contract);
    }
    jk_say(cli, "%s", jk_bytes_text(&text));
    jk_built_model_close(&built);
    jk_bytes_free(&text);
    return ok;
}

static bool set_name(jk_cli *cli, const jk_kept_runs *runs, jk_error *error)
{
    const char *name = cli->operands.items[2]; /* NULL for unname */
    jk_kept_run *run = find(cli, runs, error);
    if (!run || !jk_kept_runs_name(runs, run, name, error)) {
        return false;
    }
    report(cli, runs, run);
    if (name) {
        jk_say(cli, "Run %s is called \"%s\", and is never pruned. To share it, commit %s.\n",
               run->id.text, name, run->folder.text);
    } else {
        jk_say(cli, "Run %s has no name.\n", run->id.text);
    }
    return true;
}

static bool prune(jk_cli *cli, const jk_kept_runs *runs, jk_error *error)
{
    int64_t keep = JK_RUNS_USUALLY_KEPT;
    jk_string_list removed = {0};
    bool ok = jk_cli_int(cli, "keep", 0, INT32_MAX, &keep, error) &&
              jk_kept_runs_prune(&removed, runs, cli->project, (size_t)keep, error);
    json_object_set_new(cli->result, "removed", jk_json_string_list(&removed));
    for (size_t i = 0; i < removed.count; i++) {
        jk_say(cli, "Removed %s.\n", removed.items[i]);
    }
    jk_kept_runs left = {0};
    ok = ok && jk_kept_runs_read(&left, cli->project, error);
    if (ok) {
        json_object_set_new(cli->result, "runs", jk_run_rows(&left, cli->project));
        jk_say(
            cli,
            "Kept %s: the latest %lld, and any that is named, may have shipped or is in build/.\n",
            jk_counted(left.count, "run").text, (long long)keep);
    }
    jk_kept_runs_free(&left);
    jk_string_list_free(&removed);
    return ok;
}

static const struct {
    const char *word, *usage;
    size_t operands; /* with the word */
    jk_project_access access;
    bool (*run)(jk_cli *cli, const jk_kept_runs *runs, jk_error *error);
} actions[] = {
    {"list", "", 1, JK_PROJECT_READ, list},
    {"show", " RUN", 2, JK_PROJECT_READ, show},
    {"name", " RUN NAME", 3, JK_PROJECT_WRITE, set_name},
    {"unname", " RUN", 2, JK_PROJECT_WRITE, set_name},
    {"prune", " [--keep N]", 1, JK_PROJECT_WRITE, prune},
};

static bool run(jk_cli *cli, jk_error *error)
{
    const char *word = cli->operands.count > 0 ? cli->operands.items[0] : "list";
    size_t i = 0;
    while (i < JK_COUNT(actions) && strcmp(actions[i].word, word) != 0) {
        i++;
    }
    if (i == JK_COUNT(actions)) {
        return jk_fail_usage(error,
                             "\"%s\" is not list, show, name, unname or prune. To see a run, use "
                             "`janken runs show RUN`.",
                             word);
    }
    if (JK_MAX(cli->operands.count, 1) != actions[i].operands ||
        (jk_cli_flag(cli, "keep") && actions[i].run != prune)) {
        return jk_fail_usage(error, "write it as `janken runs %s%s`.", word, actions[i].usage);
    }
    jk_kept_runs runs = {0};
    bool ok = jk_cli_open_project(cli, actions[i].access, error) &&
              jk_kept_runs_read(&runs, cli->project, error) && actions[i].run(cli, &runs, error);
    jk_kept_runs_free(&runs);
    return ok;
}

static const jk_option options[] = {
    {.name = "keep", .value = "N", .help = "for prune: how many of the latest to keep (10)"},
    {0},
};

const jk_command jk_command_runs = {
    .name = "runs",
    .group = JK_GROUP_MODEL,
    .rank = 63,
    .summary = "List, name and prune the models that were built",
    .usage = "[list | show RUN | name RUN NAME | unname RUN | prune [--keep N]]",
    .description =
        "Every model that is built is kept in runs/, with its scores, cost and settings. Git\n"
        "sees a run once it is named or packaged, and such a run is never pruned.\n\n"
        "A RUN is a name; the start of an id, or of the hash that a board reports; a package; or\n"
        "latest, previous or packaged. `eval`, `replay`, `load`, `hil`, `package` and `bootstrap`\n"
        "take one with --run.\n\n"
        "  janken runs name latest field-trial\n"
        "  janken runs show model-2.n6fw\n",
    .options = options,
    .max_operands = 3,
    .run = run,
};
