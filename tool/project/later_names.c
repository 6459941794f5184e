#include "project/later_names.h"

#include "base/names.h"
#include "data/dataset/person.h"

json_t *jk_renames_read(const jk_project *project, jk_edit_action action, jk_error *error)
{
    jk_edits edits;
    if (!jk_edits_read(&edits, project->folder.text, error)) {
        return NULL;
    }
    json_t *renames = json_array();
    size_t i;
    const json_t *edit;
    json_array_foreach (edits.active, i, edit) {
        if (jk_edit_action_named(jk_json_get_text(edit, "action", "")) == action) {
            json_array_append_new(
                renames, json_pack("{ss ss ss}", "id", jk_json_get_text(edit, "id", ""), "old_name",
                                   jk_json_get_text(edit, "old_name", ""), "label",
                                   jk_json_get_text(edit, jk_edit_value_key(action), "")));
        }
    }
    jk_edits_free(&edits);
    return renames;
}

static bool contains(const json_t *list, const json_t *wanted)
{
    size_t i;
    const json_t *item;
    json_array_foreach (list, i, item) {
        if (json_equal(item, wanted)) {
            return true;
        }
    }
    return false;
}

/* Takes back the renames that were undone since the run, and applies those that were made. */
const char *jk_later_name(const char *name, const json_t *then, const json_t *now)
{
    for (size_t i = json_array_size(then); i-- > 0;) {
        const json_t *rename = json_array_get(then, i);
        if (!contains(now, rename) && jk_names_match(name, jk_json_get_text(rename, "label", ""))) {
            name = jk_json_get_text(rename, "old_name", name);
        }
    }
    for (size_t i = 0; i < json_array_size(now); i++) {
        const json_t *rename = json_array_get(now, i);
        if (!contains(then, rename) &&
            jk_names_match(name, jk_json_get_text(rename, "old_name", ""))) {
            name = jk_json_get_text(rename, "label", name);
        }
    }
    return name;
}

void jk_renames_map(jk_string_list *map, const json_t *renames, const jk_string_list *names)
{
    size_t i;
    const json_t *rename;
    json_array_foreach (renames, i, rename) {
        const char *former = jk_json_get_text(rename, "old_name", "");
        const char *present = jk_later_name(former, NULL, renames);
        if (jk_name_match(names, former) < 0 && jk_name_match(names, present) >= 0) {
            char *pair = jk_text_format("%s=%s", former, present);
            jk_string_list_intern(map, pair);
            free(pair);
        }
    }
}
