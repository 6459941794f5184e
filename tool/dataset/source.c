#include "dataset/source.h"

#include <string.h>

#include "base/progress.h"
#include "dataset/decode.h"
#include "dataset/labels.h"
#include "dataset/names.h"
#include "dataset/parallel.h"
#include "dataset/rows.h"
#include "dataset/runs.h"
#include "dataset/session.h"
#include "dataset/store.h"

enum {
    FAULT_TEXT_BYTES = 3000, /* what an error has room for */
    WARNINGS_SHOWN = 20,
    MAX_FOUND_CLASSES = 64,
};

typedef struct {
    jk_frames frames;
    char *fault;
    int label;
    char *home;
    bool home_is_person;
} loose_result;

typedef struct {
    jk_dataset *dataset;
    const jk_source_options *options;
    bool finds_classes; /* there is no list to go by */
    jk_vocabulary vocabulary;
    jk_finds finds;
    loose_result *results; /* for each loose file */
    size_t first_parallel;
    json_t *sessions; /* from a home to its session's name, and how many frames it has */
    json_t *unknown;  /* the labels that were reported */
    jk_names faults, strays;
} source_reader;

/* With no list to go by, every label is a class. */
static int found_class(source_reader *reader, const char *label)
{
    jk_names *classes = &reader->dataset->classes;
    int index = jk_name_match(classes, label);
    if (index < 0 && classes->count < MAX_FOUND_CLASSES && jk_text_is_plain(label)) {
        index = (int)jk_names_intern(classes, label);
    }
    return index;
}

/* Whether a frame is to be kept, given its class. Each unknown label is reported once. */
static bool accept_label(source_reader *reader, int class_index, const char *label,
                         const char *path)
{
    if (class_index != JK_NO_LABEL || reader->options->labels_optional || reader->finds_classes) {
        return true;
    }
    if (!json_object_get(reader->unknown, label)) {
        json_object_set_new_nocheck(reader->unknown, label, json_true());
        const jk_names *classes = &reader->dataset->classes;
        char *list = jk_names_join(classes, ", ");
        char *message = jk_text_format(
            "%s: \"%s\" does not name one of the classes (%s).%s Say which it is with --label "
            "CLASS "
            "or --map THEIRS=OURS, or add it to janken.json.",
            path, label, list,
            jk_did_you_mean(label, (const char *const *)classes->items, classes->count).text);
        jk_names_add(&reader->faults, message);
        free(message);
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

static void take_row(source_reader *reader, const jk_rows *rows, jk_row *row)
{
    jk_sample *sample = &row->sample;
    if (sample->excluded) {
        return;
    }
    sample->label = reader->finds_classes ? found_class(reader, row->label)
                                          : jk_vocabulary_class(&reader->vocabulary, row->label);
    if (row->fault.message) {
        jk_names_add(&reader->faults, row->fault.message);
    } else if (accept_label(reader, sample->label, row->label, sample->origin)) {
        if (reader->options->person) {
            free(row->person);
            row->person = jk_text_copy(reader->options->person);
        }
        /* The hash becomes that of the frame as a project would store it. */
        size_t zones = jk_sensor_zones(&reader->dataset->sensor);
        jk_frame_mark_no_return(sample->depth_mm, zones, jk_source_marker_mm(reader->options));
        sample->sha256 = jk_frame_sha256(sample->depth_mm, zones);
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
            (size_t)jk_names_find(&rows->sessions, *name) < row->session) {
            jk_phrase tagged = jk_name_tagged(*name, row->sample.sha256.hex);
            free(*name);
            *name = jk_text_copy(tagged.text);
        }
    }
}

static bool read_sessions(source_reader *reader, jk_error *error)
{
    jk_rows rows = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < reader->finds.sessions.count; i++) {
        ok = read_session_rows(&rows, reader->finds.sessions.items[i], error);
    }
    if (ok) {
        for (size_t i = 0; i < rows.torn_lines.count; i++) {
            jk_warn("%s", rows.torn_lines.items[i]);
        }
        for (size_t i = 0; i < rows.bad_lines.count; i++) {
            jk_names_add(&reader->faults, rows.bad_lines.items[i]);
        }
        jk_rows_load(&rows, &reader->dataset->sensor, true);
        tell_namesakes_apart(&rows);
        for (size_t i = 0; i < rows.count; i++) {
            take_row(reader, &rows, &rows.items[i]);
        }
    }
    jk_rows_free(&rows);
    return ok;
}

static void read_file(void *context, size_t index)
{
    source_reader *reader = context;
    const jk_loose_file *file = &reader->finds.files[reader->first_parallel + index];
    loose_result *result = &reader->results[reader->first_parallel + index];
    jk_bytes contents;
    jk_error error;
    jk_sensor sensor = reader->dataset->sensor;
    if (!jk_file_read(&contents, file->path, JK_ARRAY_MAX_BYTES, &error) ||
        !jk_frames_decode(&result->frames, contents.data, contents.size, file->path, &sensor,
                          reader->options, &error)) {
        jk_frames_free(&result->frames);
        result->fault = jk_text_copy(error.message);
    } else if (reader->dataset->sensor.width == 0) {
        reader->dataset->sensor = sensor;
    }
    jk_bytes_free(&contents);

    jk_placement place = jk_place_file(&reader->vocabulary, file, result->frames.count > 1);
    result->label = place.label;
    result->home = jk_text_copy(place.home.text);
    result->home_is_person = place.home_is_person;
    if (place.ambiguous && place.label == JK_NO_LABEL && !reader->options->labels_optional &&
        !result->fault) {
        jk_frames_free(&result->frames);
        result->fault = jk_text_format(
            "%s: its path names two classes. Say which it is with --label CLASS.", file->path);
    }
}

/* Leaves the file's frames in its result only if they are to be kept. */
static void judge_file(source_reader *reader, const jk_loose_file *file, loose_result *result)
{
    const char *label = jk_path_name(file->depth > 0 ? file->folder : file->path);
    if (reader->finds_classes && file->depth > 0) {
        result->label = found_class(reader, label);
        free(result->home);
        result->home = jk_text_copy(jk_path_parent(file->folder).text);
        result->home_is_person = file->depth > 1;
    }
    if (result->fault) {
        bool is_stray = file->may_be_stray || (result->label == JK_NO_LABEL && file->depth == 0);
        jk_names_add(is_stray ? &reader->strays : &reader->faults, result->fault);
    } else if (!accept_label(reader, result->label, label, file->path)) {
        jk_frames_free(&result->frames);
    } else if (result->frames.warning) {
        jk_warn("%s", result->frames.warning);
    }
}

/* Files of one frame each, in one folder and of one class, are a sequence, as a stack is. */
static size_t sequence_files(const source_reader *reader, size_t first)
{
    const loose_result *results = reader->results;
    const jk_loose_file *files = reader->finds.files;
    size_t end = first + 1;
    while (results[first].frames.count == 1 && end < reader->finds.count &&
           results[end].frames.count <= 1 && strcmp(files[end].folder, files[first].folder) == 0 &&
           (results[end].label == results[first].label || results[end].frames.count == 0)) {
        end++;
    }
    return end - first;
}

/* The first frame's hash tells sessions of one name apart, yet is the same on every import. */
static json_t *find_session(source_reader *reader, const loose_result *first)
{
    json_t *session = json_object_get(reader->sessions, first->home);
    if (!session) {
        const char *title =
            reader->options->person ? reader->options->person : jk_path_name(first->home);
        jk_phrase name = jk_name_tagged(title, first->frames.samples[0].sha256.hex);
        session = json_pack("{ss si}", "name", name.text, "frames", 0);
        json_object_set_new_nocheck(reader->sessions, first->home, session);
    }
    return session;
}

static void take_sequence(source_reader *reader, loose_result *results, size_t files)
{
    size_t count = 0, place = 0;
    for (size_t i = 0; i < files; i++) {
        count += results[i].frames.count;
    }
    json_t *session = find_session(reader, results);
    size_t before = (size_t)json_integer_value(json_object_get(session, "frames"));
    jk_json_set_int(session, "frames", (int64_t)(before + count));

    jk_phrase folder_name = jk_name_for_folder(jk_path_name(results->home)), burst_id = {{0}};
    const char *person = reader->options->person, *name = jk_json_get_text(session, "name", "");
    person = !person && results->home_is_person ? folder_name.text : person;
    jk_dataset *dataset = reader->dataset;
    for (size_t file = 0; file < files; file++) {
        jk_frames *frames = &results[file].frames;
        for (size_t i = 0; i < frames->count; i++, place++) {
            jk_sample *sample = &frames->samples[i];
            if (jk_run_start(place, count) == place) {
                burst_id =
                    jk_burst_id(sample->sha256.hex, (uint64_t)count << 32 | (before + place));
            }
            if (!sample->facts.source[0]) {
                sample->facts.frame_id = (uint32_t)(before + place + 1);
            }
            sample->label = results->label;
            jk_frame_mark_no_return(sample->depth_mm, jk_sensor_zones(&dataset->sensor),
                                    dataset->sensor.no_return_mm);
            jk_dataset_adopt(dataset, sample, &(jk_sample_names){person, name, burst_id.text});
            *sample = (jk_sample){0};
        }
        jk_frames_free(frames);
    }
}

static void read_loose_files(source_reader *reader)
{
    size_t count = reader->finds.count;
    reader->results = jk_alloc(count, sizeof(loose_result));
    for (; reader->first_parallel < count && reader->dataset->sensor.width == 0;
         reader->first_parallel++) {
        read_file(reader, 0);
    }
    jk_for_each_in_parallel("Reading files", count - reader->first_parallel, read_file, reader);
    for (size_t i = 0; i < count; i++) {
        judge_file(reader, &reader->finds.files[i], &reader->results[i]);
    }
    for (size_t first = 0, files; first < count; first += files) {
        files = sequence_files(reader, first);
        if (reader->results[first].frames.count > 0) {
            take_sequence(reader, reader->results + first, files);
        }
    }
    for (size_t i = 0; i < count; i++) {
        jk_frames_free(&reader->results[i].frames);
        free(reader->results[i].fault);
        free(reader->results[i].home);
    }
    free(reader->results);
}

static void warn_left_out(const jk_names *messages)
{
    for (size_t i = 0; i < JK_MIN(messages->count, WARNINGS_SHOWN); i++) {
        jk_warn("Left out %s", messages->items[i]);
    }
    if (messages->count > WARNINGS_SHOWN) {
        jk_warn("Left out %s more.", jk_commas(messages->count - WARNINGS_SHOWN).text);
    }
}

static bool fail_with_list(const jk_names *faults, bool others_are_good, jk_error *error)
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

static bool conclude(const source_reader *reader, const jk_names *paths, jk_error *error)
{
    const char *name = paths->count ? paths->items[0] : ".";
    bool has_frames = reader->dataset->count > 0;
    if (reader->faults.count > 0 && !(has_frames && reader->options->skip_bad)) {
        return fail_with_list(&reader->faults, has_frames, error);
    }
    if (!has_frames) {
        return reader->strays.count > 0
                   ? fail_with_list(&reader->strays, false, error)
                   : jk_fail(
                         error,
                         "%s: holds no frames. Give sessions, [PERSON/]LABEL/ folders of PNG, NPY "
                         "or NPZ files, or CSV or N6DF files named after their class.",
                         name);
    }
    warn_left_out(&reader->strays);
    warn_left_out(&reader->faults);
    return jk_frame_count_check(reader->dataset->count, name, error);
}

bool jk_source_read(jk_dataset *dataset, const jk_names *paths, const jk_names *classes,
                    const jk_sensor *sensor, const jk_source_options *options, jk_error *error)
{
    jk_dataset_init(dataset, classes ? classes : &(jk_names){0},
                    sensor ? sensor : &(jk_sensor){.no_return_mm = JK_NO_RETURN});
    source_reader reader = {dataset, options, .finds_classes = !classes, .sessions = json_object(),
                            .unknown = json_object()};
    bool ok = (!options->person || jk_person_name_check(options->person, error)) &&
              jk_vocabulary_make(&reader.vocabulary, &dataset->classes, options, error) &&
              jk_walk(&reader.finds, paths, error) && read_sessions(&reader, error);
    if (ok) {
        read_loose_files(&reader);
        ok = conclude(&reader, paths, error);
    }
    jk_vocabulary_free(&reader.vocabulary);
    jk_finds_free(&reader.finds);
    jk_names_free(&reader.faults);
    jk_names_free(&reader.strays);
    json_decref(reader.sessions);
    json_decref(reader.unknown);
    if (!ok) {
        jk_dataset_free(dataset);
    }
    return ok;
}
