#include "dataset/import.h"

#include <string.h>

#include "base/progress.h"
#include "dataset/names.h"
#include "dataset/rows.h"
#include "dataset/session.h"

enum {
    BATCH_FRAMES = 1024, /* what a kill can cost, in work to do again */
    CONFLICTS_SHOWN = 5,
};

/* From each hash in the project to its class; to JK_NO_LABEL where an edit has had its say. */
static json_t *index_project(const jk_store *store, jk_error *error)
{
    jk_rows rows = {0};
    json_t *known = jk_rows_read_project(&rows, store->folder, error) ? json_object() : NULL;
    jk_rows_classify(&rows, store->classes);
    for (size_t i = 0; known && i < rows.count; i++) {
        const jk_sample *sample = &rows.items[i].sample;
        jk_json_set_int(known, sample->sha256.hex,
                        sample->relabelled || sample->excluded ? JK_NO_LABEL : sample->label);
    }
    jk_rows_free(&rows);
    return known;
}

static bool is_new(jk_import_result *result, json_t *known, const jk_sample *sample)
{
    const json_t *entry = json_object_get(known, sample->sha256.hex);
    if (!entry) {
        jk_json_set_int(known, sample->sha256.hex, sample->label);
        return true;
    }
    int label = (int)json_integer_value(entry);
    result->duplicates++;
    if (label != JK_NO_LABEL && label != sample->label && result->conflicting++ < CONFLICTS_SHOWN) {
        char *const *classes = result->found.classes.items;
        jk_warn("%s: is labelled \"%s\", but the same frame came earlier as \"%s\", and stays so.",
                sample->origin, classes[sample->label], classes[label]);
    }
    return false;
}

static int compare_by_session(const void *left, const void *right)
{
    const jk_sample *a = *(const jk_sample *const *)left, *b = *(const jk_sample *const *)right;
    return a->session != b->session ? (a->session > b->session ? 1 : -1) : (a > b) - (a < b);
}

static jk_recording as_recording(const jk_dataset *found, const jk_sample *sample)
{
    const char *person = found->people.items[sample->person];
    return (jk_recording){
        .depth_mm = sample->depth_mm,
        .label = found->classes.items[sample->label],
        .person = strcmp(person, found->sessions.items[sample->session]) == 0 ? NULL : person,
        .burst_id = strchr(found->bursts.items[sample->burst], '/') + 1,
        .origin = sample->origin,
        .simulated = sample->simulated,
        .facts = sample->facts,
    };
}

/* `fresh` is sorted by session. */
static bool write_frames(jk_import_result *result, const jk_store *store,
                         const jk_sample *const *fresh, size_t count, jk_error *error)
{
    const jk_dataset *found = &result->found;
    jk_recording *batch = jk_alloc(BATCH_FRAMES, sizeof *batch);
    jk_progress progress = jk_progress_start("Importing", count);
    jk_session session;
    bool ok = true;
    while (ok && result->added < count) {
        const jk_sample *const *next = fresh + result->added;
        if (result->added == 0 || next[-1]->session != next[0]->session) {
            ok = jk_session_open(&session, store->folder, found->sessions.items[next[0]->session],
                                 store->sensor, error);
        }
        size_t size = 0, most = JK_MIN(count - result->added, BATCH_FRAMES);
        for (; size < most && next[size]->session == next[0]->session; size++) {
            batch[size] = as_recording(found, next[size]);
        }
        ok = ok && jk_session_append(&session, batch, size, error);
        result->added += ok ? size : 0;
        jk_progress_update(&progress, result->added);
    }
    jk_progress_end(&progress);
    free(batch);
    return ok;
}

bool jk_import(jk_import_result *result, const jk_store *store, const jk_names *paths,
               const jk_source_options *options, jk_error *error)
{
    *result = (jk_import_result){0};
    /* The sensor's own marker is a setting that can change, so it is applied on loading. */
    jk_sensor as_delivered = *store->sensor;
    as_delivered.no_return_mm = JK_NO_RETURN;
    jk_source_options labelled = *options;
    labelled.labels_optional = false;
    json_t *known = index_project(store, error);
    if (!known ||
        !jk_source_read(&result->found, paths, store->classes, &as_delivered, &labelled, error)) {
        json_decref(known);
        return false;
    }
    const jk_sample **fresh = jk_alloc(result->found.count, sizeof(jk_sample *));
    size_t count = 0;
    for (size_t i = 0; i < result->found.count; i++) {
        if (is_new(result, known, &result->found.samples[i])) {
            fresh[count++] = &result->found.samples[i];
        }
    }
    qsort(fresh, count, sizeof(jk_sample *), compare_by_session);
    bool ok = jk_frame_count_check(json_object_size(known), store->folder, error) &&
              write_frames(result, store, fresh, count, error);
    free(fresh);
    json_decref(known);
    return ok;
}
