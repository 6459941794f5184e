/* The result of an import, for programs and for people. */
#include <string.h>

#include "data/import/import.h"

json_t *jk_import_json(const jk_import_result *result)
{
    json_t *json = json_pack("{so so}", "found", jk_dataset_json(&result->found), "understood",
                             jk_read_report_json(&result->understood, &result->found));
    if (!result->is_preview) {
        json_object_update_new(
            json, json_pack("{so sI sI sI sI sI sO}", "stored", jk_dataset_json(&result->stored),
                            "duplicates", (json_int_t)result->duplicates, "conflicting",
                            (json_int_t)result->conflicting, "excluded",
                            (json_int_t)result->excluded, "kept", (json_int_t)result->kept,
                            "replaced", (json_int_t)result->replaced, "edits", result->edits));
    }
    return json;
}

static void print_edit(jk_bytes *text, const json_t *edit, const char *noun)
{
    jk_short_text frames =
        jk_counted((size_t)json_integer_value(json_object_get(edit, "frames")), noun);
    const char *changes = jk_json_get_text(edit, "changes", ""),
               *value = jk_json_get_text(edit, "value", "");
    if (strcmp(changes, "use") != 0) {
        jk_bytes_printf(text, "Changed the %s of %s to \"%s\".", changes, frames.text, value);
    } else if (strcmp(value, "replaced") == 0) {
        jk_bytes_printf(text,
                        "Excluded %s that an earlier import read differently from the same files.",
                        frames.text);
    } else {
        jk_bytes_printf(text, "Brought back %s that an earlier import had replaced.", frames.text);
    }
    jk_bytes_printf(text, " " JK_EDIT_UNDO_ADVICE "\n", jk_json_get_text(edit, "id", ""));
}

char *jk_import_text(const jk_import_result *result)
{
    jk_bytes text = {0};
    const char *noun = jk_sample_noun(result->found.kind);
    jk_read_report_print(&text, &result->understood, &result->found);
    if (result->is_preview) {
        char *table = jk_dataset_text(&result->found);
        jk_bytes_printf(&text, "Nothing was stored. The files hold %s", table);
        free(table);
        return (char *)text.data;
    }
    jk_bytes_printf(&text, "Added %s.", jk_commas(result->added).text);
    if (result->duplicates > 0) {
        jk_bytes_printf(&text, " Skipped %s.", jk_counted(result->duplicates, "duplicate").text);
    }
    char *table = jk_dataset_text(&result->stored);
    jk_bytes_printf(&text, "\nThe project has them as %s", table);
    free(table);
    size_t i;
    json_t *edit;
    json_array_foreach (result->edits, i, edit) {
        print_edit(&text, edit, noun);
    }
    if (result->kept > 0) {
        jk_bytes_printf(&text,
                        "Kept the earlier label or person of %s. `janken edit` changes it.\n",
                        jk_counted(result->kept, noun).text);
    }
    if (result->excluded > 0) {
        jk_bytes_printf(&text, "Still excluded: %s. See `janken edit list` to take that back.\n",
                        jk_counted(result->excluded, noun).text);
    }
    if (!jk_dataset_names_everyone(&result->stored)) {
        jk_bytes_printf(&text,
                        "Not every %s names a person. To say who was recorded, import "
                        "again with --person NAME or --person-level N.\n",
                        noun);
    }
    return (char *)text.data;
}
