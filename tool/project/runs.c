#include "project/runs.h"

#include <string.h>
#include <strings.h>

#include "data/dataset/person.h"
#include "project/release_history.h"

#define HEX_DIGITS "0123456789abcdefABCDEF"

enum {
    SHORTEST_PREFIX = 4,
    MAX_NAME_BYTES = 60,
};

static int compare_ages(const void *first, const void *second)
{
    const jk_kept_run *a = first, *b = second;
    const json_int_t sequence_a = jk_json_get_int(a->record, "sequence");
    const json_int_t sequence_b = jk_json_get_int(b->record, "sequence");
    /* The number comes first, since a clock may be wrong. */
    int order = (sequence_a > sequence_b) - (sequence_a < sequence_b);
    order = order ? order
                  : strcmp(jk_json_get_text(a->record, "created_utc", ""),
                           jk_json_get_text(b->record, "created_utc", ""));
    return order ? order : strcmp(a->id.text, b->id.text);
}

bool jk_kept_runs_read(jk_kept_runs *runs, const jk_project *project, jk_error *error)
{
    const jk_path folder = jk_project_path(project, JK_RUNS_FOLDER);
    jk_string_list names = {0};
    bool ok = !jk_path_exists(folder.text) || jk_folder_list(&names, folder.text, error);
    *runs = (jk_kept_runs){jk_alloc(names.count, sizeof(jk_kept_run)), 0,
                           jk_releases_with_models(project)};
    for (size_t i = 0; i < names.count; i++) {
        const jk_path own = jk_path_join(folder.text, names.items[i]);
        if (names.items[i][0] != '.' &&
            jk_path_exists(jk_path_join(own.text, JK_RUN_RECORD_FILE).text)) {
            runs->items[runs->count++] = jk_kept_run_read(project, names.items[i]);
        }
    }
    qsort(runs->items, runs->count, sizeof(jk_kept_run), compare_ages);
    jk_string_list_free(&names);
    return ok;
}

void jk_kept_runs_free(jk_kept_runs *runs)
{
    for (size_t i = 0; i < runs->count; i++) {
        jk_kept_run_free(&runs->items[i]);
    }
    free(runs->items);
    json_decref(runs->packages);
    *runs = (jk_kept_runs){0};
}

/* Finding -------------------------------------------------------------------------------------- */

static const char *name_of(const jk_kept_run *run)
{
    return json_string_value(jk_kept_run_note(run, JK_NOTE_NAME));
}

static bool has_name(const jk_kept_run *run, const char *name)
{
    return name_of(run) && jk_names_match(name_of(run), name);
}

static int preference_for(const jk_kept_run *run)
{
    return run->fault ? 0 : jk_kept_run_note(run, JK_NOTE_PACKAGED) ? 2 : 1;
}

jk_kept_run *jk_kept_runs_of_hash(const jk_kept_runs *runs, const char *model_sha256)
{
    jk_kept_run *found = NULL;
    for (jk_kept_run *run = runs->items; run < runs->items + runs->count; run++) {
        if (jk_kept_run_is_of_model(run, model_sha256) &&
            (!found || preference_for(run) >= preference_for(found))) {
            found = run;
        }
    }
    return found;
}

jk_kept_run *jk_kept_runs_holding(const jk_kept_runs *runs, const jk_project *project,
                                  const jk_built_model *built)
{
    for (size_t i = runs->count; i-- > 0;) {
        /* Two clones may have built the same model, so a selected run goes by its id. */
        if (project->run.text[0] ? strcmp(runs->items[i].id.text, project->run.text) == 0
                                 : jk_kept_run_holds(&runs->items[i], built)) {
            return &runs->items[i];
        }
    }
    return NULL;
}

jk_kept_run *jk_kept_runs_built(const jk_kept_runs *runs, const jk_project *project)
{
    const jk_project plain = {.folder = project->folder}; /* `project` may stand for a run */
    jk_built_model built;
    jk_error absent;
    jk_kept_run *run = jk_built_model_open(&built, &plain, &absent)
                           ? jk_kept_runs_holding(runs, &plain, &built)
                           : NULL;
    jk_built_model_close(&built);
    return run;
}

static bool find_model(jk_kept_run **found, const jk_kept_runs *runs, const char *sha256,
                       const char *holder, jk_error *error)
{
    *found = jk_kept_runs_of_hash(runs, sha256);
    return *found || jk_fail(error,
                             "%s: holds model %.12s, which no run here has. If it was built in "
                             "another clone, commit " JK_RUNS_FOLDER "/ there.",
                             holder, sha256);
}

static bool find_by_file(jk_kept_run **found, const jk_kept_runs *runs, const char *path,
                         jk_error *error)
{
    jk_bytes file;
    jk_package package;
    bool ok = jk_file_read(&file, path, JK_IMAGE_MAX_BYTES, error);
    if (ok && jk_jkm_recognize(file.data, file.size)) {
        ok = find_model(found, runs, jk_sha256(file.data, file.size).hex, path, error);
    } else if (ok) {
        ok = jk_package_parse(&package, file.data, file.size, path, error) &&
             (package.model || jk_fail(error, "%s: holds no model, so it has no run.", path)) &&
             find_model(found, runs, package.model_sha256.hex, path, error);
    }
    jk_bytes_free(&file);
    return ok;
}

static bool is_word(const char *which)
{
    return strcasecmp(which, "latest") == 0 || strcasecmp(which, "previous") == 0 ||
           strcasecmp(which, "packaged") == 0;
}

static bool find_by_word(jk_kept_run **found, const jk_kept_runs *runs, const char *word,
                         jk_error *error)
{
    if (strcasecmp(word, "packaged") == 0) {
        const char *sha256 = jk_releases_last_model(runs->packages);
        return sha256 ? find_model(found, runs, sha256, "The last package", error)
                      : jk_fail(error, "No model has been packaged yet. `janken runs` lists runs.");
    }
    const size_t back = strcasecmp(word, "latest") == 0 ? 1 : 2;
    *found = runs->count >= back ? &runs->items[runs->count - back] : NULL;
    return *found || jk_fail(error,
                             "There is no %s run: the project has %s. Each `janken build` that "
                             "changes the model keeps one.",
                             word, jk_counted(runs->count, "run").text);
}

static bool find_by_name(jk_kept_run **found, const jk_kept_runs *runs, const char *name,
                         jk_error *error)
{
    for (jk_kept_run *run = runs->items; run < runs->items + runs->count; run++) {
        if (has_name(run, name) && *found) {
            return jk_fail(error,
                           "Two clones each named a run \"%s\": %s and %s. Give the id, or rename "
                           "one with `janken runs name %s NAME`.",
                           name, (*found)->id.text, run->id.text, run->id.text);
        }
        *found = has_name(run, name) ? run : *found;
    }
    return true;
}

static bool is_hash(const char *text)
{
    return strlen(text) >= SHORTEST_PREFIX && text[strspn(text, HEX_DIGITS)] == '\0';
}

static bool looks_like_id(const char *text)
{
    return is_hash(text) || (strspn(text, HEX_DIGITS) == JK_RUN_ID_HASH_DIGITS &&
                             text[JK_RUN_ID_HASH_DIGITS] == '-');
}

static bool find_by_prefix(jk_kept_run **found, const jk_kept_runs *runs, const char *prefix,
                           jk_error *error)
{
    const bool is_of_model = is_hash(prefix);
    for (jk_kept_run *run = runs->items; run < runs->items + runs->count; run++) {
        const char *whole = is_of_model ? jk_kept_run_model_sha256(run) : run->id.text;
        if (strncasecmp(whole, prefix, strlen(prefix)) != 0) {
            continue;
        }
        jk_kept_run *meant = is_of_model ? jk_kept_runs_of_hash(runs, whole) : run;
        meant = meant ? meant : run; /* its record names another model than its id */
        if (*found && *found != meant) {
            return jk_fail(error, "\"%s\" could be run %s or %s. Give more of it.", prefix,
                           (*found)->id.text, meant->id.text);
        }
        *found = meant;
    }
    return true;
}

static bool find_by_path(jk_kept_run **found, const jk_kept_runs *runs, const char *which,
                         const char *path, jk_error *error)
{
    for (jk_kept_run *run = runs->items; run < runs->items + runs->count; run++) {
        if (strcmp(run->id.text, which) == 0 || jk_path_is_same(run->folder.text, path)) {
            *found = run;
            return true;
        }
    }
    return jk_path_is_folder(path) || !jk_path_exists(path) ||
           find_by_file(found, runs, path, error);
}

/* A damaged run's name may be unreadable, so it could be the one that was meant. */
static bool fail_to_find(const jk_kept_runs *runs, const char *which, jk_error *error)
{
    const char *fault = NULL;
    for (const jk_kept_run *run = runs->items; run < runs->items + runs->count; run++) {
        fault = run->fault ? run->fault : fault;
    }
    return jk_fail(error,
                   "\"%s\" is not the name, id or model hash of a run here, nor a package. `janken "
                   "runs` lists them.%s%s",
                   which, fault ? " One cannot be read: " : "", fault ? fault : "");
}

jk_kept_run *jk_kept_runs_find(const jk_kept_runs *runs, const jk_project *project,
                               const char *which, jk_error *error)
{
    jk_kept_run *found = NULL;
    bool ok = is_word(which)         ? find_by_word(&found, runs, which, error)
              : looks_like_id(which) ? find_by_prefix(&found, runs, which, error)
                                     : find_by_name(&found, runs, which, error);
    if (ok && !found) {
        ok = find_by_path(&found, runs, which, jk_project_path(project, which).text, error) &&
             (found || fail_to_find(runs, which, error));
    }
    if (ok && found && found->fault) {
        ok = jk_fail(error, "%s", found->fault);
    }
    return ok ? found : NULL;
}

/* Naming and pruning --------------------------------------------------------------------------- */

static bool check_name(const jk_kept_runs *runs, const jk_kept_run *run, const char *name,
                       jk_error *error)
{
    const size_t length = strlen(name);
    if (length == 0 || length > MAX_NAME_BYTES || !jk_text_is_plain(name) || strchr(name, '/') ||
        strchr("- ", name[0]) || name[length - 1] == ' ') {
        return jk_fail_usage(error,
                             "a run's name is 1 to %d bytes of plain text, with no slash, no "
                             "leading dash and no space at either end.",
                             MAX_NAME_BYTES);
    }
    if (is_word(name) || looks_like_id(name)) {
        return jk_fail_usage(error, "\"%s\" could mean another run. Try \"v-%s\".", name, name);
    }
    for (const jk_kept_run *other = runs->items; other < runs->items + runs->count; other++) {
        if (other != run && has_name(other, name)) {
            return jk_fail(error,
                           "Run %s is called \"%s\" already. Choose another name, or first run "
                           "`janken runs unname %s`.",
                           other->id.text, name_of(other), other->id.text);
        }
    }
    return true;
}

bool jk_kept_runs_name(const jk_kept_runs *runs, jk_kept_run *run, const char *name,
                       jk_error *error)
{
    if (!name) {
        return !name_of(run) || jk_kept_run_set_note(run, JK_NOTE_NAME, json_null(), error);
    }
    return check_name(runs, run, name, error) &&
           jk_kept_run_set_note(run, JK_NOTE_NAME, jk_json_string(name), error) &&
           jk_kept_run_share(run, error);
}

static bool was_packaged(const jk_kept_runs *runs, const jk_kept_run *run)
{
    size_t i;
    const json_t *package;
    json_array_foreach (runs->packages, i, package) {
        if (jk_json_has_text(package, "model_sha256", jk_kept_run_model_sha256(run))) {
            return true;
        }
    }
    return jk_kept_run_note(run, JK_NOTE_PACKAGED) != NULL;
}

bool jk_kept_runs_prune(jk_string_list *removed, const jk_kept_runs *runs,
                        const jk_project *project, size_t keep, jk_error *error)
{
    const jk_kept_run *built = jk_kept_runs_built(runs, project);
    for (size_t i = 0; i + keep < runs->count; i++) {
        const jk_kept_run *run = &runs->items[i];
        if (run->fault || run == built || name_of(run) || was_packaged(runs, run) ||
            jk_kept_run_is_of_first_release(run)) {
            continue;
        }
        /* Without its record, a folder that is left half deleted is no run. */
        if (!jk_path_remove(jk_path_join(run->folder.text, JK_RUN_RECORD_FILE).text, error) ||
            !jk_path_remove(run->folder.text, error)) {
            return false;
        }
        jk_string_list_add(removed, run->id.text);
    }
    return true;
}
