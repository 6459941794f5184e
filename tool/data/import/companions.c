/* Pairs the files that hold different quantities of the same frames. */
#include <string.h>

#include "base/names.h"
#include "data/import/file_search.h"
#include "data/import/roles.h"

/* The path without its extension, and without the words for a quantity: equal for the files that
 * hold different quantities of the same frames. */
static char *pairing_key(const jk_loose_file *file)
{
    jk_bytes key = {0};
    jk_path rest = jk_loose_file_path(file);
    jk_path_drop_extension(rest.text);
    for (size_t kept = 0; kept < JK_QUANTITY_LEVELS && strlen(rest.text) > 1;
         rest = jk_path_parent(rest.text)) {
        jk_short_text name = jk_name_qualifier(jk_path_name(rest.text));
        kept += name.text[0] != '\0';
        jk_bytes_printf(&key, "%s%s", name.text, name.text[0] ? "/" : "");
    }
    jk_bytes_printf(&key, "%s", rest.text);
    return (char *)key.data;
}

size_t jk_found_files_pair(jk_found_files *found_files, const jk_string_list *classes)
{
    json_t *distances = json_object(), *only_files = json_object();
    size_t count = found_files->count, unused = 0;
    for (size_t i = 0; i < 2 * count; i++) {
        jk_loose_file *file = &found_files->files[i % count];
        jk_short_text quantity = jk_path_quantity(
            jk_path_ending(jk_loose_file_path(file).text, (size_t)file->depth + 1));
        jk_role role =
            jk_name_match(classes, quantity.text) < 0 ? jk_role_of(quantity.text) : JK_ROLE_NONE;
        bool is_of_use = jk_role_marks_zones(role) || jk_path_list_name(file->path);
        bool may_be_distances = role > JK_ROLE_OTHER && !is_of_use;
        char *key = pairing_key(file);
        const json_t *partner = json_object_get(distances, key);
        /* A list also belongs to the only file of frames in its folder, whatever that is called. */
        const json_t *alone = json_object_get(only_files, file->folder);
        partner =
            !partner && json_is_integer(alone) && jk_path_list_name(file->path) ? alone : partner;
        if (i < count && may_be_distances) {
            json_object_set_new_nocheck(only_files, file->folder,
                                        alone ? json_null() : json_integer((json_int_t)i));
            json_object_set_new_nocheck(distances, key, json_integer((json_int_t)i));
        }
        file->is_dropped = i >= count && !may_be_distances && partner;
        unused += file->is_dropped && !is_of_use;
        if (file->is_dropped && is_of_use) {
            jk_string_list_add(&found_files->files[json_integer_value(partner)].companions,
                               file->path);
        }
        free(key);
    }
    jk_found_files_sweep(found_files);
    json_decref(distances);
    json_decref(only_files);
    return unused;
}
