#include "data/import/notes.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "data/dataset/person.h"
#include "data/import/roles.h"

#define MAY_HOLD_NOTES "*.@(csv|tsv|txt|json|jsonl|yaml|yml|labels)"
#define LISTS_FILES "?(*[_.])@(labels|annotations|manifest|metadata|index|subjects|people)?([_.]*)"
#define DESCRIBES_FOLDER "@(meta|metadata|info|label).@(json|txt|yaml|yml)"

enum {
    HEAD_BYTES = 4096,
    MAX_BYTES = 32 << 20,
    LONGEST_RECORD = 8, /* of a sidecar with many numbers; a longer one may be a frame */
    INDEXED_LEVELS = 3, /* of a path, by which a list may name a file */
};

typedef struct {
    jk_found_files *found;
    const jk_vocabulary *vocabulary;
    json_t *index; /* from index_files() */
} notes_reader;

typedef enum {
    HAS_FRAMES,   /* or may have */
    MAY_BE_LIST,  /* its start has no row of numbers */
    HAS_NO_FRAME, /* it has too few numbers in all */
} file_kind;

/* Goes by the file's start. A frame's numbers stand in a row, or beside the word "zone". */
static file_kind classify(const char *path, size_t zones)
{
    char head[HEAD_BYTES + 1];
    FILE *file = jk_name_fits(path, MAY_HOLD_NOTES) ? fopen(path, "rb") : NULL;
    size_t size = file ? fread(head, 1, HEAD_BYTES, file) : 0, numbers = 0, in_row = 0;
    head[size] = '\0';
    for (size_t i = 0; i < size && in_row < JK_FEWEST_ZONES; i++) {
        bool starts_number = isdigit((uint8_t)head[i]) &&
                             (i == 0 || (!isdigit((uint8_t)head[i - 1]) && head[i - 1] != '.'));
        numbers += starts_number;
        in_row = isalpha((uint8_t)head[i]) ? 0 : in_row + starts_number;
    }
    if (file) {
        fclose(file);
    }
    bool has_few = size < HEAD_BYTES && numbers < JK_MAX(zones / 2, JK_FEWEST_ZONES);
    if (size == 0 || in_row == JK_FEWEST_ZONES || (!has_few && strcasestr(head, "zone"))) {
        return HAS_FRAMES;
    }
    return has_few ? HAS_NO_FRAME : MAY_BE_LIST;
}

/* From each way to name a file, with and without its extension, to its place among the files; or to
 * null if it fits several. */
static json_t *index_files(const jk_found_files *found_files, const file_kind *kinds)
{
    json_t *index = json_object();
    for (size_t i = 0; i < 2 * found_files->count; i++) {
        jk_path path = jk_loose_file_path(&found_files->files[i / 2]);
        if (i % 2) {
            jk_path_drop_extension(path.text);
        }
        bool is_indexed = kinds[i / 2] == HAS_FRAMES || (kinds[i / 2] == MAY_BE_LIST && i % 2 == 0);
        for (size_t levels = 0; is_indexed && levels <= INDEXED_LEVELS; levels++) {
            const char *name = levels ? jk_path_ending(path.text, levels) : path.text;
            json_object_set_new_nocheck(
                index, name,
                json_object_get(index, name) ? json_null() : json_integer((json_int_t)i / 2));
        }
    }
    return index;
}

/* The place of the file that `list` means by `name`, or NULL. */
static const json_t *find_named(const json_t *index, const jk_loose_file *list, const char *name)
{
    jk_path path = jk_path_join(list->folder, name + (jk_text_starts(name, "./") ? 2 : 0));
    for (char *at = path.text; (at = strchr(at, '\\'));) {
        *at = '/';
    }
    const json_t *place = json_object_get(index, path.text);
    for (size_t levels = INDEXED_LEVELS; !place && levels > 0; levels--) {
        place = json_object_get(index, jk_path_ending(path.text, levels));
    }
    return json_is_integer(place) ? place : NULL;
}

/* Gives the fields without a name of their own one, going by all the records. One that mostly holds
 * classes is the label, and so is a lone one in labels.csv. Another beside it names people. */
static void name_fields(json_t *records, const char *path, const jk_vocabulary *vocabulary)
{
    json_t *last = json_array_get(records, json_array_size(records) - 1), *names = json_object(),
           *record, *note;
    const char *key, *list_name = jk_path_list_name(path);
    size_t i;
    json_object_foreach (last, key, note) {
        size_t all = 0, classes = 0, gestures = 0, people = 0;
        json_array_foreach (records, i, record) {
            const char *text = jk_json_get_text(record, key, "");
            bool is_class = jk_vocabulary_find(vocabulary, text) != JK_NO_LABEL;
            all += text[0] != '\0';
            classes += is_class && !isdigit((uint8_t)*text);
            gestures += is_class && strcasecmp(text, "none") != 0;
            people += !is_class && strlen(text) > 1 && jk_folder_may_name_person(text);
        }
        bool is_given = jk_name_is_given(key), is_lone = is_given && json_object_size(last) == 1;
        if (is_lone && (list_name || classes > 0 || gestures > 0)) {
            jk_json_set_text(names, key, list_name ? list_name : "label");
        } else if ((is_given || jk_role_of(key) == JK_ROLE_NONE) && gestures > 0 &&
                   2 * classes > all) {
            jk_json_set_text(names, key, is_given ? "label" : "class");
        } else if (is_given && list_name && json_object_size(last) == 2 && people == all) {
            jk_json_set_text(names, key, "person");
        }
    }
    json_array_foreach (records, i, record) {
        json_object_foreach (names, key, note) {
            if (!json_object_get(record, json_string_value(note))) {
                json_object_set(record, json_string_value(note), json_object_get(record, key));
                json_object_del(record, key);
            }
        }
    }
    json_decref(names);
}

/* A record's "name" is the file's or the take's, and no person's. */
static void give_notes(jk_loose_file *file, json_t *record, bool appends)
{
    const char *name;
    json_t *note;
    file->notes = file->notes ? file->notes : json_object();
    json_object_foreach (record, name, note) {
        if (strcmp(name, "name") != 0 && !jk_name_is_given(name) &&
            (!appends || !json_object_get(file->notes, name))) {
            json_object_set_new_nocheck(file->notes, name, json_array());
        }
        json_array_append(json_object_get(file->notes, name), note);
    }
}

/* Takes the note that names a file out of the record, and returns that file's place; else NULL. */
static const json_t *take_file(json_t *record, const json_t *index, const jk_loose_file *list,
                               bool by_stem)
{
    const char *key;
    json_t *note;
    json_object_foreach (record, key, note) {
        const char *text = json_string_value(note);
        bool may_be = by_stem ? jk_role_of(key) > JK_ROLE_TIME : jk_notes_name_file(text);
        const json_t *place = may_be ? find_named(index, list, text) : NULL;
        if (place) {
            json_object_del(record, key);
            return place;
        }
    }
    return NULL;
}

/* A list names a different file in most of its records. Returns whether `list` is one. */
static bool apply_list(const notes_reader *reader, const jk_loose_file *list, const json_t *all,
                       bool by_stem)
{
    json_t *records = json_array(), *places = json_array(), *seen = json_object(), *record;
    size_t i, filled = 0;
    json_array_foreach (all, i, record) {
        json_t *rest = json_copy(record);
        const json_t *place = take_file(rest, reader->index, list, by_stem);
        filled += json_object_size(record) > 0;
        if (place && &reader->found->files[json_integer_value(place)] != list) {
            json_array_append(records, rest);
            json_array_append(places, (json_t *)place);
            json_object_set(seen, jk_commas((uint64_t)json_integer_value(place)).text, json_true());
        }
        json_decref(rest);
    }
    size_t named = json_array_size(records);
    bool may_list_more = !by_stem && jk_name_fits(jk_path_name(list->path), LISTS_FILES);
    bool is_list = named > by_stem && named == json_object_size(seen) &&
                   (may_list_more || 2 * named >= filled);
    name_fields(records, list->path, reader->vocabulary);
    for (i = 0; is_list && i < named; i++) {
        give_notes(&reader->found->files[json_integer_value(json_array_get(places, i))],
                   json_array_get(records, i), false);
    }
    json_decref(records);
    json_decref(places);
    json_decref(seen);
    return is_list;
}

/* Returns whether the file shares its name with one of frames, or describes those in its folder. In
 * the first case, it may have a record for each frame. */
static bool apply_sidecar(const notes_reader *reader, const jk_loose_file *sidecar, json_t *records)
{
    jk_path stem = jk_loose_file_path(sidecar);
    jk_path_drop_extension(stem.text);
    const json_t *place = json_object_get(reader->index, stem.text);
    jk_loose_file *files = reader->found->files;
    size_t given = 0;
    name_fields(records, sidecar->path, reader->vocabulary);
    for (size_t i = 0; json_is_integer(place) && i < json_array_size(records); i++) {
        give_notes(&files[json_integer_value(place)], json_array_get(records, i), given > 0);
        given += json_object_size(json_array_get(records, i)) > 0;
    }
    json_t *record = json_array_get(records, json_object_size(json_array_get(records, 0)) == 0);
    bool is_for_folder = !given && json_object_size(record) > 0 &&
                         jk_name_fits(jk_path_name(sidecar->path), DESCRIBES_FOLDER);
    for (size_t i = 0; is_for_folder && i < reader->found->count; i++) {
        if (&files[i] != sidecar && strcmp(files[i].folder, sidecar->folder) == 0) {
            give_notes(&files[i], record, false);
            given++;
        }
    }
    return given > 0;
}

static bool apply_file(const notes_reader *reader, const jk_loose_file *file, file_kind kind)
{
    jk_bytes contents;
    /* What a classifier predicted is no label. */
    if (jk_role_of(jk_path_name(file->path)) == JK_ROLE_OTHER ||
        !jk_file_read(&contents, file->path, MAX_BYTES, &(jk_error){0})) {
        return false;
    }
    json_t *records = jk_notes_parse(contents.data, contents.size);
    const json_t *last = json_array_get(records, json_array_size(records) - 1);
    bool is_notes = apply_list(reader, file, records, false) ||
                    (jk_name_fits(jk_path_name(file->path), LISTS_FILES) &&
                     apply_list(reader, file, records, true)) ||
                    ((kind == HAS_NO_FRAME || json_object_size(last) <= LONGEST_RECORD) &&
                     apply_sidecar(reader, file, records));
    json_decref(records);
    jk_bytes_free(&contents);
    return is_notes;
}

void jk_notes_attach(jk_found_files *found_files, const jk_vocabulary *vocabulary, size_t zones)
{
    size_t count = found_files->count, candidates = 0;
    file_kind *kinds = jk_alloc(count, sizeof *kinds);
    for (size_t i = 0; count > 1 && i < count; i++) {
        kinds[i] = classify(found_files->files[i].path, zones);
        candidates += kinds[i] != HAS_FRAMES;
    }
    if (candidates > 0) {
        notes_reader reader = {found_files, vocabulary, index_files(found_files, kinds)};
        for (size_t i = 0; i < count; i++) {
            jk_loose_file *file = &found_files->files[i];
            file->is_dropped = kinds[i] != HAS_FRAMES && apply_file(&reader, file, kinds[i]);
        }
        jk_found_files_sweep(found_files);
        json_decref(reader.index);
    }
    free(kinds);
}
