/* Makes a project stand for one of its runs. */
#include "project/later_names.h"
#include "project/runs.h"
#include "project/settings.h"

static void follow_renames(jk_string_list *names, const json_t *then, const json_t *now)
{
    jk_string_list renamed = {0};
    for (size_t i = 0; i < names->count; i++) {
        jk_string_list_add(&renamed, jk_later_name(names->items[i], then, now));
    }
    jk_string_list_free(names);
    *names = renamed;
}

/* Today's floors for single classes, under the names that the run has for them. */
static void adapt_recall_floors(json_t *settings, const json_t *then, const json_t *now)
{
    json_t *gates = json_object_get(settings, "gates");
    const json_t *floors = json_object_get(gates, "min_recall"), *name;
    if (!json_is_object(floors)) {
        return;
    }
    json_t *adapted = json_object();
    size_t i;
    json_array_foreach (json_object_get(settings, "classes"), i, name) {
        const char *own = json_is_string(name) ? json_string_value(name) : "";
        json_object_set(adapted, own, json_object_get(floors, jk_later_name(own, then, now)));
    }
    json_object_set_new(gates, "min_recall", adapted);
}

static bool take_settings(jk_project *project, const jk_kept_run *run, const json_t *now,
                          jk_error *error)
{
    const json_t *then = json_object_get(run->record, "renames");
    json_t *own = json_object_get(run->contract, "settings");
    json_t *settings = json_deep_copy(project->settings), *value;
    json_t *replaced = jk_settings_of_stage(project, JK_STAGE_QUANTIZE);
    const char *key;
    json_object_foreach (replaced, key, value) {
        json_object_del(settings, key);
    }
    json_object_update(settings, own ? own : json_object_get(run->record, "assumed_settings"));
    adapt_recall_floors(settings, then, now);
    bool ok = jk_settings_read(project, settings, error) ||
              jk_fail(error, "%s: this janken cannot read the run's settings: %s", run->folder.text,
                      error->message);
    follow_renames(&project->recorded_classes, then, now);
    follow_renames(&project->recorded_clip_labels, then, now);
    json_decref(replaced);
    json_decref(settings);
    return ok;
}

static bool check_files(const jk_project *project, const jk_kept_run *run, jk_error *error)
{
    jk_built_model built;
    bool ok =
        jk_built_model_open_matching(&built, project, error) &&
        (jk_kept_run_holds(run, &built) ||
         jk_fail(error, "%s: is not this run's model. Restore it from git.", built.path.text)) &&
        jk_kept_run_check_lists(run, &built, error);
    jk_built_model_close(&built);
    return ok;
}

bool jk_project_select_run(jk_project *project, const char *which, jk_error *error)
{
    jk_kept_runs runs;
    const jk_kept_run *run = jk_kept_runs_read(&runs, project, error)
                                 ? jk_kept_runs_find(&runs, project, which, error)
                                 : NULL;
    json_t *renames = run ? jk_renames_read(project, JK_EDIT_RENAME, error) : NULL;
    if (renames) {
        project->run = run->id;
    }
    bool ok =
        renames && take_settings(project, run, renames, error) && check_files(project, run, error);
    json_decref(renames);
    jk_kept_runs_free(&runs);
    return ok;
}
