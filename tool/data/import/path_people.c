/* Works out from the paths of loose files who was recorded. */
#include "base/names.h"
#include "data/dataset/person.h"
#include "data/import/report.h"
#include "data/import/roles.h"
#include "data/import/source_reader.h"

/* The name of the folder `level` levels below the path that was given, on the way to the file. */
static jk_short_text folder_at_level(const jk_loose_result *result, int level)
{
    jk_path folder = jk_path_join(".", result->file->folder);
    for (int depth = result->file->depth; depth > level; depth--) {
        folder = jk_path_parent(folder.text);
    }
    return jk_person_name_trim(jk_name_for_folder(jk_path_name(folder.text)).text);
}

/* Those are the folders above its class's, and those within it. */
static bool may_be_person_level(const jk_loose_result *result, int level)
{
    return level <= result->home_depth ||
           (level <= result->file->depth && level > result->file->depth - result->nesting);
}

static bool fail_which_level(const jk_loose_result *result, jk_error *error)
{
    jk_bytes choices = {0};
    for (int level = 1; level <= result->file->depth; level++) {
        if (may_be_person_level(result, level)) {
            jk_bytes_printf(&choices, "%d for \"%s\", ", level,
                            folder_at_level(result, level).text);
        }
    }
    jk_error_set(
        error, false,
        "%s: its path does not show who was recorded. Say which folder names the person with "
        "--person-level N: %sor 0 for none. If all is one person's, give --person NAME.",
        result->file->path, jk_bytes_text(&choices));
    jk_bytes_free(&choices);
    return false;
}

/* Works out who a file's frames show, unless the file says so itself. */
static bool find_person(const jk_source_reader *reader, jk_loose_result *result, jk_error *error)
{
    const jk_source_options *options = reader->options;
    int level = options->person_level;
    if (options->person) {
        result->person = jk_text_copy(jk_person_name_trim(options->person).text);
    }
    if (result->person || result->frames.count == 0 || result->frames.people.count > 0) {
        return true;
    }
    bool is_in_doubt = level > 0 && !may_be_person_level(result, level);
    for (int at = 1; options->person_level == JK_PERSON_LEVEL_UNSTATED && at <= result->file->depth;
         at++) {
        jk_short_text folder = folder_at_level(result, at);
        if (may_be_person_level(result, at) && jk_folder_may_name_person(folder.text) &&
            !jk_vocabulary_search(&reader->vocabulary, folder.text) &&
            (at <= result->home_depth || !jk_path_quantity(folder.text).text[0])) {
            is_in_doubt = level > 0 || result->home_depth > 1;
            level = at;
        }
    }
    /* Without a list of classes, the frames are only looked at or played. */
    if (is_in_doubt && !reader->finds_classes) {
        return fail_which_level(result, error);
    }
    level = is_in_doubt ? JK_PERSON_LEVEL_NONE : level;
    jk_short_text name = level > 0 ? folder_at_level(result, level)
                         : options->person_level == JK_PERSON_LEVEL_UNSTATED
                             ? jk_path_person(result->file->path)
                             : (jk_short_text){""};
    result->person = name.text[0] ? jk_text_copy(name.text) : NULL;
    return true;
}

/* In "ana_rock_0.png", the word beside the class may be anything. It is taken for the person once
 * two such words each come with several classes, as people's folders would. */
static void find_people_in_names(const jk_source_reader *reader, jk_loose_result *results,
                                 size_t count)
{
    json_t *labels = json_object(); /* of each word: its one class, or null */
    size_t with_several = 0;
    for (size_t i = 0; i < 2 * count; i++) {
        jk_loose_result *result = &results[i % count];
        if (result->person || result->frames.count == 0 || result->frames.people.count > 0) {
            continue;
        }
        jk_short_text name = jk_name_beside_class(&reader->vocabulary, result->file->path);
        const json_t *label = json_object_get(labels, name.text);
        if (!jk_person_name_check(name.text, &(jk_error){0})) {
            continue;
        }
        if (i >= count) {
            result->person = with_several > 1 ? jk_text_copy(name.text) : NULL;
        } else if (!label) {
            jk_json_set_int(labels, name.text, result->label);
        } else if (json_is_integer(label) && json_integer_value(label) != result->label) {
            json_object_set(labels, name.text, json_null());
            with_several++;
        }
    }
    if (reader->options->report) {
        reader->options->report->has_people_in_names = with_several > 1;
    }
    json_decref(labels);
}

bool jk_source_find_people(const jk_source_reader *reader, jk_loose_result *results, size_t count,
                           jk_error *error)
{
    for (size_t i = 0; i < count; i++) {
        if (!find_person(reader, &results[i], error)) {
            return false;
        }
    }
    if (reader->options->person_level == JK_PERSON_LEVEL_UNSTATED) {
        find_people_in_names(reader, results, count);
    }
    return true;
}
