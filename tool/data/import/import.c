#include "data/import/import.h"

#include <string.h>

#include "base/names.h"
#include "base/progress.h"
#include "data/dataset/person.h"
#include "data/dataset/rows.h"
#include "data/dataset/session.h"
#include "data/import/replace.h"

enum {
    BATCH_FRAMES = 1024, /* what a kill can cost, in work to do again */
    CONFLICTS_SHOWN = 5,
};

typedef struct {
    const jk_store *store;
    const jk_source_options *options;
    jk_import_result *result;
    jk_rows stored;
    json_t *row_of;         /* from the hash of each stored frame to its row */
    json_t *first_found;    /* from the hash of each frame that was read to its first sample */
    bool *is_disputed;      /* for each such sample: it came again with another label or person */
    jk_string_list targets; /* for each session that was found, the one to write to */
} importer;

static bool index_project(importer *import, jk_error *error)
{
    jk_rows_free(&import->stored);
    bool ok = jk_rows_read_project(&import->stored, import->store->folder, error);
    jk_rows_classify(&import->stored, import->store->classes);
    for (size_t i = 0; i < import->stored.count; i++) {
        jk_json_set_int(import->row_of, import->stored.items[i].sample.sha256.hex, (int64_t)i);
    }
    return ok;
}

static const jk_row *find_stored(const importer *import, const jk_sample *sample)
{
    const json_t *place = json_object_get(import->row_of, sample->sha256.hex);
    return place ? &import->stored.items[json_integer_value(place)] : NULL;
}

static const jk_sample *find_first_read(const importer *import, const jk_sample *sample)
{
    const json_t *place = json_object_get(import->first_found, sample->sha256.hex);
    return place ? &import->result->found.samples[json_integer_value(place)] : NULL;
}

/* Unrelated recordings can both hold a frame without returns, so having one proves nothing. */
static bool is_blank(const jk_dataset *found, const jk_sample *sample)
{
    return jk_frame_measure(sample->depth_mm, jk_sample_values(sample, &found->sensor)).valid == 0;
}

/* Two unnamed people count as the same. */
static bool has_same_person(const jk_dataset *found, const jk_sample *sample, const jk_row *row)
{
    if (!sample->person_is_named || !row->person || row->person_is_guess) {
        return !sample->person_is_named && (!row->person || row->person_is_guess);
    }
    return jk_dataset_find_person(found, row->person) == (int)sample->person;
}

static bool is_new(importer *import, size_t index)
{
    jk_import_result *result = import->result;
    const jk_sample *sample = &result->found.samples[index];
    if (!find_first_read(import, sample)) {
        jk_json_set_int(import->first_found, sample->sha256.hex, (int64_t)index);
    }
    const jk_sample *first = find_first_read(import, sample);
    size_t earliest = (size_t)(first - result->found.samples);
    const jk_row *row = find_stored(import, sample);
    bool repeats = row || earliest != index, disputes = first->label != sample->label;
    import->is_disputed[earliest] |= disputes || first->person != sample->person;
    result->duplicates += repeats;
    result->conflicting += row ? row->sample.label != sample->label : disputes;
    if (disputes && !row && result->conflicting <= CONFLICTS_SHOWN) {
        char *const *classes = result->found.classes.items;
        jk_warn("%s: is labelled \"%s\", but the same %s came earlier as \"%s\", and stays so.",
                sample->origin, classes[sample->label], jk_sample_noun(result->found.kind),
                classes[first->label]);
    }
    return !repeats;
}

/* Whether the session's name is one that we make: for loose files, and for a session whose own
 * name could give away the person behind --person. */
static bool needs_name(const importer *import, const jk_sample *sample)
{
    const char *name = import->result->found.sessions.items[sample->session];
    return !sample->id || (import->options->person && !jk_folder_names_recording(name));
}

/* For each session that was found, the name of the stored one that it continues, or NULL. A name
 * that we made depends on the first frame, so it can change when the source gains files. */
static const char **find_continued(const importer *import)
{
    const jk_dataset *found = &import->result->found;
    const char **continued = jk_alloc(found->sessions.count, sizeof *continued);
    for (size_t i = 0; i < found->count; i++) {
        const jk_sample *sample = &found->samples[i];
        const jk_row *row = find_stored(import, sample);
        const char *stored = row ? import->stored.sessions.items[row->session] : "";
        if (strcmp(found->sessions.items[sample->session], stored) == 0 ||
            (row && !continued[sample->session] && needs_name(import, sample) &&
             has_same_person(found, sample, row) && !is_blank(found, sample))) {
            continued[sample->session] = stored;
        }
    }
    return continued;
}

/* A new session keeps its name, unless the project has a namesake with none of its frames: merging
 * the two would mix up their people and bursts. */
static void choose_targets(importer *import)
{
    const jk_dataset *found = &import->result->found;
    char *const *stored_names = import->stored.sessions.items;
    json_t *taken = json_object();
    for (size_t i = 0; i < import->stored.count; i++) {
        json_object_set(taken, stored_names[import->stored.items[i].session], json_true());
    }
    const char **continued = find_continued(import);
    /* Sessions are numbered in the order of their first frames. */
    for (size_t i = 0; i < found->count; i++) {
        const jk_sample *sample = &found->samples[i];
        const char *name = found->sessions.items[sample->session];
        if (sample->session == import->targets.count) {
            bool hides_name = sample->id && needs_name(import, sample);
            jk_short_text tagged = jk_name_tagged(
                hides_name ? found->people.items[sample->person] : name, sample->sha256.hex);
            const char *fresh = hides_name || json_object_get(taken, name) ? tagged.text : name;
            const char *earlier = continued[sample->session];
            jk_string_list_add(&import->targets, earlier ? earlier : fresh);
        }
    }
    free(continued);
    json_decref(taken);
}

static int compare_by_session(const void *left, const void *right)
{
    const jk_sample *a = *(const jk_sample *const *)left, *b = *(const jk_sample *const *)right;
    return a->session != b->session ? (a->session > b->session ? 1 : -1) : (a > b) - (a < b);
}

/* Another program's burst id is free text, which could also give away the person. It is then
 * replaced by one that is written to `burst_id`. */
static jk_recording as_recording(const importer *import, const jk_sample *sample,
                                 jk_short_text *burst_id)
{
    const jk_dataset *found = &import->result->found;
    const char *id = jk_sample_burst_id(found, sample);
    if (import->options->person && !(strlen(id) == 12 && strspn(id, "0123456789abcdef") == 12)) {
        *burst_id = jk_burst_id(id, 0);
        id = burst_id->text;
    }
    return (jk_recording){
        .depth_mm = sample->depth_mm,
        .label = found->classes.items[sample->label],
        .person = jk_sample_person(found, sample),
        .burst_id = id,
        .simulated = sample->simulated,
        .facts = sample->facts,
        .time_ms = sample->time_ms,
        .clip_frames = sample->clip_frames,
    };
}

/* `fresh` is sorted by session. */
static bool write_frames(const importer *import, const jk_sample *const *fresh, size_t count,
                         jk_error *error)
{
    const jk_store *store = import->store;
    jk_import_result *result = import->result;
    jk_recording *batch = jk_alloc(BATCH_FRAMES, sizeof *batch);
    jk_short_text *burst_ids = jk_alloc(BATCH_FRAMES, sizeof *burst_ids);
    jk_progress progress = jk_progress_start("Importing", count);
    jk_session session;
    bool ok = true;
    while (ok && result->added < count) {
        const jk_sample *const *next = fresh + result->added;
        if (result->added == 0 || next[-1]->session != next[0]->session) {
            ok = jk_session_open(&session, store->folder, import->targets.items[next[0]->session],
                                 store->sensor, error);
        }
        size_t size = 0, most = JK_MIN(count - result->added, BATCH_FRAMES);
        for (; size < most && next[size]->session == next[0]->session; size++) {
            batch[size] = as_recording(import, next[size], &burst_ids[size]);
        }
        ok = ok && jk_session_append(&session, batch, size, error);
        result->added += ok ? size : 0;
        jk_progress_update(&progress, result->added);
    }
    jk_progress_end(&progress);
    free(batch);
    free(burst_ids);
    return ok;
}

static bool add_new_frames(importer *import, jk_error *error)
{
    const jk_dataset *found = &import->result->found;
    const jk_sample **fresh = jk_alloc(found->count, sizeof(jk_sample *));
    import->is_disputed = jk_alloc(found->count, sizeof(bool));
    size_t count = 0;
    for (size_t i = 0; i < found->count; i++) {
        if (is_new(import, i)) {
            fresh[count++] = &found->samples[i];
        }
    }
    qsort(fresh, count, sizeof(jk_sample *), compare_by_session);
    choose_targets(import);
    bool ok = jk_frame_count_check(import->stored.count + count, import->store->folder, error) &&
              write_frames(import, fresh, count, error);
    free(fresh);
    return ok;
}

/* The value that an edit should give a stored frame that was read again; NULL to leave it. A label
 * that the user set by hand outranks the files. A name that is only a folder's does not replace a
 * known one, which may be a pseudonym. */
static const char *correction(const importer *import, const jk_row *row, jk_edit_action action)
{
    const jk_dataset *found = &import->result->found;
    const jk_sample *sample = find_first_read(import, &row->sample);
    if (!sample || import->is_disputed[sample - found->samples] || is_blank(found, sample)) {
        return NULL;
    }
    if (action == JK_EDIT_RELABEL) {
        bool corrects = sample->label != row->sample.label &&
                        (!row->label_is_manual || row->sample.label == JK_NO_LABEL);
        return corrects ? found->classes.items[sample->label] : NULL;
    }
    bool may_replace = import->options->person || import->options->person_level > 0 ||
                       !row->person || row->person_is_guess;
    return may_replace && !has_same_person(found, sample, row) ? jk_sample_person(found, sample)
                                                               : NULL;
}

static bool add_edit(importer *import, jk_edit_action action, const jk_string_list *targets,
                     const char *value, jk_error *error)
{
    jk_edit edit = {action, targets, value, .by_import = true};
    jk_short_text id;
    if (targets->count == 0 || !jk_edits_add(&id, import->store->folder, &edit, error)) {
        return targets->count == 0;
    }
    const char *use = action == JK_EDIT_EXCLUDE ? "replaced" : "restored";
    json_array_append_new(import->result->edits,
                          json_pack("{ss ss ss sI}", "id", id.text, "changes",
                                    value ? jk_edit_value_key(action) : "use", "value",
                                    value ? value : use, "frames", (json_int_t)targets->count));
    return true;
}

/* Excludes what an earlier import made of the same files. Frames that an import excluded in that
 * way come back if they are read again. */
static bool replace_misread(importer *import, jk_error *error)
{
    jk_string_list misread = {0}, restored = {0};
    jk_find_misread_frames(&misread, &import->stored, &import->result->found, import->first_found,
                           import->store->sensor->no_return_mm);
    for (size_t i = 0; i < import->stored.count; i++) {
        const jk_row *row = &import->stored.items[i];
        if (row->sample.excluded && !row->use_is_manual && find_first_read(import, &row->sample)) {
            jk_string_list_add(&restored, row->sample.id);
        }
    }
    import->result->replaced = misread.count;
    bool ok = add_edit(import, JK_EDIT_EXCLUDE, &misread, NULL, error) &&
              add_edit(import, JK_EDIT_INCLUDE, &restored, NULL, error);
    jk_string_list_free(&misread);
    jk_string_list_free(&restored);
    return ok;
}

/* Makes one edit for each new value. */
static bool correct_stored(importer *import, jk_edit_action action, jk_error *error)
{
    jk_string_list values = {0}, *targets = jk_alloc(import->stored.count, sizeof *targets);
    for (size_t i = 0; i < import->stored.count; i++) {
        const jk_row *row = &import->stored.items[i];
        const char *value = correction(import, row, action);
        if (value) {
            jk_string_list_add(&targets[jk_string_list_intern(&values, value)], row->sample.id);
        }
    }
    bool ok = true;
    for (size_t i = 0; i < values.count; i++) {
        ok = ok && add_edit(import, action, &targets[i], values.items[i], error);
        jk_string_list_free(&targets[i]);
    }
    jk_string_list_free(&values);
    free(targets);
    return ok;
}

/* Reads the project's rows again, so that the report says what is stored, not what was meant. */
static bool list_stored(importer *import, jk_error *error)
{
    jk_import_result *result = import->result;
    jk_dataset_init(&result->stored, import->store->classes, import->store->sensor);
    result->stored.kind = import->store->kind;
    bool ok = index_project(import, error);
    for (size_t i = 0; ok && i < import->stored.count; i++) {
        jk_row *row = &import->stored.items[i];
        const jk_sample *read = find_first_read(import, &row->sample);
        result->excluded += read && row->sample.excluded;
        if (read && jk_row_is_in_use(row)) {
            result->kept += read->label != row->sample.label ||
                            (read->person_is_named && !has_same_person(&result->found, read, row));
            jk_row_move(&result->stored, &import->stored, row);
        }
    }
    return ok;
}

bool jk_import_preview(jk_import_result *result, const jk_store *store, const jk_string_list *paths,
                       const jk_source_options *options, jk_error *error)
{
    *result = (jk_import_result){.edits = json_array(), .is_preview = true};
    /* The sensor's own marker is a setting that can change, so it is applied on loading. */
    jk_sensor as_delivered = *store->sensor;
    as_delivered.no_return_mm = JK_NO_RETURN;
    jk_source_options labelled = *options;
    labelled.labels_optional = false;
    labelled.leaves_out_blanks = store->kind == JK_SAMPLE_FRAME && !options->unchecked;
    labelled.later_marker_mm = store->sensor->no_return_mm;
    labelled.kind = store->kind;
    labelled.motions = store->clip_labels;
    labelled.report = &result->understood;
    return jk_source_read(&result->found, paths, store->classes, &as_delivered, &labelled, error);
}

bool jk_import(jk_import_result *result, const jk_store *store, const jk_string_list *paths,
               const jk_source_options *options, jk_error *error)
{
    importer import = {store,
                       options,
                       result,
                       .stored.kind = store->kind,
                       .row_of = json_object(),
                       .first_found = json_object()};
    bool ok = jk_import_preview(result, store, paths, options, error) &&
              index_project(&import, error) && add_new_frames(&import, error) &&
              replace_misread(&import, error) && correct_stored(&import, JK_EDIT_RELABEL, error) &&
              correct_stored(&import, JK_EDIT_PERSON, error) && list_stored(&import, error);
    result->is_preview = false;
    jk_rows_free(&import.stored);
    json_decref(import.row_of);
    json_decref(import.first_found);
    free(import.is_disputed);
    jk_string_list_free(&import.targets);
    return ok;
}

void jk_import_result_free(jk_import_result *result)
{
    jk_dataset_free(&result->found);
    jk_dataset_free(&result->stored);
    json_decref(result->edits);
    jk_read_report_free(&result->understood);
}
