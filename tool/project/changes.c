#include "project/changes.h"

#include <string.h>

#include "data/dataset/person.h"
#include "learn/recipe/conflicts.h"
#include "project/settings.h"

static void set_or_remove(json_t *object, const char *key, const json_t *value)
{
    if (json_is_null(value)) {
        json_object_del(object, key);
    } else {
        json_object_set_new(object, key, json_deep_copy(value));
    }
}

static void apply(json_t *settings, const json_t *changes)
{
    const char *name, *key;
    json_t *change, *value;
    json_object_foreach ((json_t *)changes, name, change) {
        if (!json_is_object(change)) {
            set_or_remove(settings, name, change);
            continue;
        }
        if (!json_is_object(json_object_get(settings, name))) {
            json_object_set_new(settings, name, json_object());
        }
        json_object_foreach (change, key, value) {
            set_or_remove(json_object_get(settings, name), key, value);
        }
    }
}

static void remove_key(json_t *object, const char *name)
{
    const char *key;
    json_t *value;
    void *next;
    json_object_foreach_safe(object, next, key, value)
    {
        if (jk_names_match(key, name)) {
            json_object_del(object, key);
        }
    }
}

/* In "decision" and "gates", any object gives a value for each of some gestures. */
static void forget_removed(json_t *settings, const char *list, const jk_string_list *before)
{
    json_t *sections[] = {json_object_get(settings, "decision"),
                          json_object_get(settings, "gates")};
    for (size_t i = 0; i < before->count; i++) {
        if (jk_json_lists_text(json_object_get(settings, list), before->items[i])) {
            continue;
        }
        remove_key(json_object_get(settings, "postures"), before->items[i]);
        for (size_t section = 0; section < JK_COUNT(sections); section++) {
            const char *key;
            json_t *value;
            json_object_foreach (sections[section], key, value) {
                remove_key(value, before->items[i]);
            }
        }
    }
}

/* Returns the file's new contents, or NULL. */
static json_t *read_changed(jk_project *project, const json_t *changes, jk_error *error)
{
    json_t *written = jk_json_read(jk_project_path(project, JK_SETTINGS_FILE).text, JK_MIB, error);
    if (!written) {
        return NULL;
    }
    jk_error earlier;
    const bool had_conflict = !jk_recipe_check_conflicts(&project->recipe, &earlier);
    apply(written, changes);
    forget_removed(written, "classes", &project->classes);
    forget_removed(written, "motions", &project->motions);
    if (jk_settings_read(project, written, error) &&
        (jk_recipe_check_conflicts(&project->recipe, error) ||
         (had_conflict && strcmp(earlier.message, error->message) == 0))) {
        return written;
    }
    error->usage = true;
    json_decref(written);
    return NULL;
}

bool jk_project_try_changes(jk_project *project, const json_t *changes, jk_error *error)
{
    json_t *changed = read_changed(project, changes, error);
    const bool ok = changed != NULL;
    json_decref(changed);
    return ok;
}

bool jk_project_save_changes(jk_project *project, const json_t *changes, jk_error *error)
{
    json_t *changed = read_changed(project, changes, error);
    const bool ok =
        changed && jk_json_write(jk_project_path(project, JK_SETTINGS_FILE).text, changed, error);
    json_decref(changed);
    return ok;
}
