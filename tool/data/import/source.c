#include "data/import/source.h"

#include <string.h>

#include "base/names.h"
#include "base/progress.h"
#include "data/dataset/person.h"
#include "data/dataset/rows.h"
#include "data/dataset/session.h"
#include "data/dataset/store.h"
#include "data/import/decode.h"
#include "data/import/source_reader.h"

enum {
    FAULT_TEXT_BYTES = 3000, /* what an error has room for */
    WARNINGS_SHOWN = 20,
    MAX_FOUND_CLASSES = 64,
};

int jk_source_class(jk_source_reader *reader, const char *label)
{
    if (!reader->finds_classes) {
        int forced = reader->vocabulary.forced;
        return forced != JK_NO_LABEL ? forced : jk_vocabulary_find(&reader->vocabulary, label);
    }
    jk_string_list *classes = &reader->dataset->classes;
    int index = jk_name_match(classes, label);
    if (index < 0 && classes->count < MAX_FOUND_CLASSES && jk_text_is_plain(label)) {
        index = (int)jk_string_list_intern(classes, label);
    }
    return index;
}

bool jk_source_accepts(jk_source_reader *reader, int class_index, const char *label,
                       const char *path)
{
    if (class_index != JK_NO_LABEL || reader->options->labels_optional || reader->finds_classes) {
        return true;
    }
    if (!json_object_get(reader->unknown, label)) {
        json_object_set_new_nocheck(reader->unknown, label, json_true());
        const jk_string_list *classes = &reader->dataset->classes;
        char *list = jk_string_list_join(classes, ", ");
        jk_error fault;
        jk_error_set(
            &fault, false,
            "%s: \"%s\" does not name one of the classes (%s).%s Say which it is with --label "
            "CLASS or --map THEIRS=OURS, or add it to janken.json.",
            path, label, list,
            jk_did_you_mean(label, (const char *const *)classes->items, classes->count).text);
        const jk_string_list *motions = reader->options->motions;
        if (motions && jk_name_match(motions, label) >= 0) {
            jk_error_set(&fault, false,
                         "%s: \"%s\" is a motion. If each file is one performance, add --clips.",
                         path, label);
        } else if (reader->options->kind == JK_SAMPLE_CLIP && label[0]) {
            jk_error_set(
                &fault, false,
                "%s: \"%s\" does not name one of the motions (%s). Add it to \"motions\" in "
                "janken.json, or say which it is with --label NAME or --map THEIRS=OURS.",
                path, label, list);
        } else if (!label[0]) {
            jk_error_set(&fault, false,
                         "%s: gives some frames no class. Fill in each frame's, or give all one "
                         "--label CLASS.",
                         path);
        }
        jk_string_list_add(&reader->faults, fault.message);
        free(list);
    }
    return false;
}

/* A session inside another project comes with that project's edits. */
static bool read_session_rows(jk_rows *rows, const char *folder, jk_error *error)
{
    jk_edits edits = {0};
    char *above = realpath(jk_path_join(folder, "..").text, NULL);
    bool in_project = above && jk_text_ends(above, "/" JK_SESSIONS_FOLDER);
    free(above);
    bool ok =
        (!in_project || jk_edits_read(&edits, jk_path_join(folder, "../../..").text, error)) &&
        jk_rows_read_session(rows, folder, &edits, error);
    jk_edits_free(&edits);
    return ok;
}

static void take_row(jk_source_reader *reader, const jk_rows *rows, jk_row *row)
{
    jk_sample *sample = &row->sample;
    if (sample->excluded) {
        return;
    }
    sample->label = jk_source_class(reader, row->label);
    if (row->fault.message) {
        jk_string_list_add(&reader->faults, row->fault.message);
    } else if (jk_source_accepts(reader, sample->label, row->label, sample->origin)) {
        if (reader->options->person) {
            free(row->person);
            row->person = jk_text_copy(jk_person_name_trim(reader->options->person).text);
            row->person_is_guess = false;
        }
        /* The hash becomes that of the frame as a project would store it. */
        const jk_sensor *sensor = &reader->dataset->sensor;
        jk_frame_mark_no_return(sample->depth_mm, jk_sample_values(sample, sensor),
                                jk_source_marker_mm(reader->options));
        sample->sha256 = jk_sample_sha256(sample, sensor);
        jk_row_move(reader->dataset, rows, row);
    }
}

/* Sessions in different places may have one name. Rows follow the order of their sessions. */
static void tell_namesakes_apart(jk_rows *rows)
{
    for (size_t i = 1; i < rows->count; i++) {
        const jk_row *row = &rows->items[i];
        char **name = &rows->sessions.items[row->session];
        if (row->session != row[-1].session &&
            (size_t)jk_string_list_find(&rows->sessions, *name) < row->session) {
            jk_short_text tagged = jk_name_tagged(*name, row->sample.sha256.hex);
            free(*name);
            *name = jk_text_copy(tagged.text);
        }
    }
}

/* The session that a file lies in, which is at most one folder above its own; else "". */
static jk_path enclosing_session(const jk_loose_file *file)
{
    jk_path folders[] = {jk_path_join(".", file->folder), jk_path_parent(file->folder)};
    for (size_t i = 0; i < JK_COUNT(folders); i++) {
        if (jk_path_exists(jk_path_join(folders[i].text, JK_METADATA_FILE).text)) {
            return folders[i];
        }
    }
    return (jk_path){""};
}

static bool claim_file(jk_found_files *found, const json_t *places, const char *path)
{
    const json_t *place = json_object_get(places, path);
    if (place) {
        found->files[json_integer_value(place)].is_dropped = true;
    }
    return place != NULL;
}

/* A path may lead into a session, such as to one class's folder. The files there are read through
 * their rows, which say whose they are and whether they are simulated. */
static bool read_rows_of_loose_files(jk_source_reader *reader, jk_rows *rows, jk_error *error)
{
    jk_found_files *found = &reader->found_files;
    jk_string_list sessions = {0};
    json_t *places = json_object();
    for (size_t i = 0; i < found->count; i++) {
        const jk_loose_file *file = &found->files[i];
        json_object_set_new_nocheck(places, jk_loose_file_path(file).text,
                                    json_integer((json_int_t)i));
        if (i == 0 || strcmp(file->folder, file[-1].folder) != 0) {
            jk_string_list_intern(&sessions, enclosing_session(file).text);
        }
    }
    bool ok = true;
    for (size_t i = 0; ok && i < sessions.count; i++) {
        size_t first = rows->count, bad_lines = rows->bad_lines.count;
        ok = !sessions.items[i][0] || read_session_rows(rows, sessions.items[i], error);
        for (size_t at = first; at < rows->count; at++) {
            jk_row *row = &rows->items[at];
            bool has_npz = claim_file(found, places, row->sample.origin);
            row->sample.excluded |= !claim_file(found, places, row->png) && !has_npz;
        }
        /* A metadata.jsonl without one good row is some other program's. */
        while (rows->count == first && rows->bad_lines.count > bad_lines) {
            free(rows->bad_lines.items[--rows->bad_lines.count]);
        }
    }
    jk_found_files_sweep(found);
    json_decref(places);
    jk_string_list_free(&sessions);
    return ok;
}

static void note_clips_left_out(jk_source_reader *reader, const char *session)
{
    jk_path path = jk_path_join(session, JK_CLIP_ROWS_FILE);
    if (reader->options->kind == JK_SAMPLE_FRAME && jk_path_exists(path.text)) {
        jk_error note;
        jk_error_set(&note, false, "%s: lists clips, which `import --clips` takes.", path.text);
        jk_string_list_add(&reader->skipped_files, note.message);
    }
}

static bool read_sessions(jk_source_reader *reader, jk_error *error)
{
    jk_rows rows = {.kind = reader->options->kind};
    bool ok = true;
    for (size_t i = 0; ok && i < reader->found_files.sessions.count; i++) {
        ok = read_session_rows(&rows, reader->found_files.sessions.items[i], error);
        note_clips_left_out(reader, reader->found_files.sessions.items[i]);
    }
    ok = ok && read_rows_of_loose_files(reader, &rows, error);
    if (ok) {
        for (size_t i = 0; i < rows.torn_lines.count; i++) {
            jk_warn("%s", rows.torn_lines.items[i]);
        }
        for (size_t i = 0; i < rows.bad_lines.count; i++) {
            jk_string_list_add(&reader->faults, rows.bad_lines.items[i]);
        }
        reader->frames_read = rows.count;
        for (size_t i = 0; i < rows.count; i++) {
            rows.items[i].sample.label = 0; /* any class, so that the row is loaded */
        }
        jk_rows_load(&rows, &reader->dataset->sensor, false);
        tell_namesakes_apart(&rows);
        for (size_t i = 0; i < rows.count; i++) {
            take_row(reader, &rows, &rows.items[i]);
        }
    }
    jk_rows_free(&rows);
    return ok;
}

static void warn_left_out(const jk_string_list *messages)
{
    for (size_t i = 0; i < JK_MIN(messages->count, WARNINGS_SHOWN); i++) {
        jk_warn("Left out %s", messages->items[i]);
    }
    if (messages->count > WARNINGS_SHOWN) {
        jk_warn("Left out %s more.", jk_commas(messages->count - WARNINGS_SHOWN).text);
    }
}

static bool fail_with_list(const jk_string_list *faults, bool others_are_good, jk_error *error)
{
    jk_bytes text = {0};
    size_t shown = 0;
    while (shown < faults->count && text.size < FAULT_TEXT_BYTES) {
        jk_bytes_printf(&text, "%s%s", shown ? "\n" : "", faults->items[shown]);
        shown++;
    }
    if (shown < faults->count) {
        jk_bytes_printf(&text, "\nThere are %s more.", jk_commas(faults->count - shown).text);
    }
    jk_error_set(error, false, "%s%s", jk_bytes_text(&text),
                 others_are_good ? "\nTo go on with the other frames, add --skip-bad." : "");
    jk_bytes_free(&text);
    return false;
}

static bool fail_without_frames(const jk_found_files *found_files, jk_sample_kind kind,
                                const char *name, jk_error *error)
{
    jk_error_set(error, false,
                 "%s: holds no %ss. Give sessions, [PERSON/]LABEL/ folders of pictures or arrays, "
                 "or tables, logs or streams named after their class.",
                 name, jk_sample_noun(kind));
    return found_files->other_kind &&
           jk_fail(error,
                   "%s Files such as %s were passed over: save tables as CSV, and arrays as NPY.",
                   error->message, found_files->other_kind);
}

static bool conclude(const jk_source_reader *reader, const jk_string_list *paths, jk_error *error)
{
    const char *name = paths->count ? paths->items[0] : ".";
    bool has_frames = reader->dataset->count > 0;
    if (!jk_frame_count_check(reader->frames_read, name, error)) {
        return false;
    }
    if (reader->faults.count > 0 && !(has_frames && reader->options->skip_bad)) {
        /* One of these may be the list that would have given the others their classes. */
        warn_left_out(&reader->skipped_files);
        return fail_with_list(&reader->faults, has_frames, error);
    }
    if (!has_frames) {
        return reader->skipped_files.count > 0
                   ? fail_with_list(&reader->skipped_files, false, error)
                   : fail_without_frames(&reader->found_files, reader->options->kind, name, error);
    }
    warn_left_out(&reader->skipped_files);
    warn_left_out(&reader->faults);
    return true;
}

bool jk_source_read(jk_dataset *dataset, const jk_string_list *paths, const jk_string_list *classes,
                    const jk_sensor *sensor, const jk_source_options *options, jk_error *error)
{
    jk_dataset_init(dataset, classes ? classes : &(jk_string_list){0},
                    sensor ? sensor : &(jk_sensor){.no_return_mm = JK_NO_RETURN});
    dataset->kind = options->kind;
    jk_source_reader reader = {dataset, options, .finds_classes = !classes,
                               .unknown = json_object(), .overruled = json_object()};
    bool ok = (!options->person || jk_person_name_check(options->person, error)) &&
              jk_vocabulary_make(&reader.vocabulary, &dataset->classes, options, error) &&
              jk_find_files(&reader.found_files, paths, error) && read_sessions(&reader, error) &&
              jk_source_read_loose_files(&reader, error);
    if (ok && options->kind == JK_SAMPLE_CLIP) {
        jk_source_make_clips(&reader);
    }
    ok = ok && conclude(&reader, paths, error);
    jk_vocabulary_free(&reader.vocabulary);
    jk_found_files_free(&reader.found_files);
    jk_string_list_free(&reader.faults);
    jk_string_list_free(&reader.skipped_files);
    json_decref(reader.unknown);
    json_decref(reader.overruled);
    if (!ok) {
        jk_dataset_free(dataset);
    }
    return ok;
}
