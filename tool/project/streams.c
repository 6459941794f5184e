#include "project/streams.h"

#include <fnmatch.h>
#include <string.h>
#include <strings.h>

#include "base/names.h"
#include "base/progress.h"
#include "data/dataset/rows.h"
#include "data/import/stream_labels.h"
#include "project/event_test.h"

#define SLOWEST_MOTION_HZ 5

/* A column of times that only counts the frames reads as seconds, and is caught here. */
static bool is_too_slow_for_motions(const jk_sequence *sequence)
{
    size_t slow_steps = 0;
    for (size_t i = 1; i < sequence->count; i++) {
        slow_steps += sequence->time_ms[i] - sequence->time_ms[i - 1] > 1000 / SLOWEST_MOTION_HZ;
    }
    return 2 * slow_steps > sequence->count;
}

bool jk_stream_read(jk_sequence *sequence, const jk_stream_job *job, const char *path,
                    jk_error *error)
{
    const jk_project *project = job->project;
    jk_string_list labels = {0}; /* --map may name a posture or a motion */
    for (size_t i = 0; i < project->recorded_classes.count; i++) {
        jk_string_list_add(&labels, project->recorded_classes.items[i]);
    }
    for (size_t i = 0; i < project->recorded_clip_labels.count; i++) {
        jk_string_list_intern(&labels, project->recorded_clip_labels.items[i]);
    }
    const bool ok = jk_sequence_read(sequence, path, &project->sensor, &labels, &job->source,
                                     job->rate_hz, job->model->task.decision.period_ms, error);
    jk_string_list_free(&labels);
    if (ok && job->model->task.decision.motion_count > 0 && is_too_slow_for_motions(sequence)) {
        jk_warn("%s: plays at under %d frames a second, which is too few to show a motion. If the "
                "sensor gave more, say how many with --rate HZ.",
                path, SLOWEST_MOTION_HZ);
    }
    return ok;
}

static void note_assumed_rate(const jk_stream_job *job, const char *path)
{
    jk_note("%s has no times that keep rising, so it plays at %.3g frames a second. Give --rate if "
            "that is wrong.",
            path, 1000.0 / job->model->task.decision.period_ms);
}

static void play_sequence(jk_replay *replay, const jk_sequence *sequence)
{
    jk_progress progress = jk_progress_start("Playing", sequence->count);
    for (size_t i = 0; i < sequence->count; i++) {
        jk_replay_frame(replay, sequence->samples[i].depth_mm, sequence->time_ms[i]);
        jk_progress_update(&progress, i + 1);
    }
    jk_progress_end(&progress);
}

bool jk_stream_play(jk_replay *replay, const jk_stream_job *job, const char *path, jk_error *error)
{
    jk_sequence sequence;
    bool ok = jk_stream_read(&sequence, job, path, error);
    if (ok) {
        if (sequence.is_rate_assumed) {
            note_assumed_rate(job, path);
        }
        jk_replay_open(replay, &job->model->model);
        replay->keeps_places = true;
        play_sequence(replay, &sequence);
    }
    jk_sequence_free(&sequence);
    return ok;
}

/* Scoring -------------------------------------------------------------------------------------- */

static bool means_no_gesture(const char *label)
{
    return label && strcasecmp(label, "none") == 0;
}

static const char *renamed(const jk_string_list *renames, const char *label)
{
    size_t length = strlen(label);
    for (size_t i = 0; renames && i < renames->count; i++) {
        if (strncasecmp(renames->items[i], label, length) == 0 &&
            renames->items[i][length] == '=') {
            return renames->items[i] + length + 1;
        }
    }
    return label;
}

static int class_of(jk_stream_scores *it, const char *label)
{
    const jk_string_list *ignored = it->job->ignored;
    for (size_t i = 0; ignored && i < ignored->count; i++) {
        if (fnmatch(ignored->items[i], label, FNM_CASEFOLD) == 0) {
            return JK_SPAN_IGNORED;
        }
    }
    label = renamed(it->job->source.renames, label);
    int index = jk_name_match(&it->names, label);
    if (index < 0 && !means_no_gesture(label) && it->unknown.count < JK_DECISION_MAX_CLASSES) {
        jk_string_list_intern(&it->unknown, label);
    }
    return index < 0 ? JK_NO_CLASS : index;
}

static bool read_spans(jk_gesture_spans *spans, jk_stream_scores *it, const char *recording,
                       const jk_sequence *sequence, jk_error *error)
{
    jk_stream_labels labels;
    bool ok = jk_stream_labels_read(&labels, jk_stream_labels_path(recording).text, sequence->count,
                                    error);
    for (size_t i = 0; ok && i < labels.count; i++) {
        const jk_stream_label *row = &labels.items[i];
        jk_gesture_span span = {.label = class_of(it, row->label),
                                .first_ms = sequence->time_ms[row->first],
                                .last_ms = sequence->time_ms[row->last]};
        span.done_ms =
            jk_class_set_has(it->motions.classes, span.label) ? span.last_ms : span.first_ms;
        jk_gesture_spans_add(spans, span);
    }
    jk_stream_labels_free(&labels);
    return ok;
}

jk_stream_scores jk_stream_scores_start(const jk_stream_job *job, jk_class_set left_out)
{
    const jk_task *task = &job->model->task;
    return (jk_stream_scores){
        .job = job,
        .names = jk_project_recorded_names(job->project, task),
        .postures = {jk_postures_of(task), JK_EVENT_GRACE_MS, .left_out = left_out},
        .motions = {jk_motions_of(task), JK_EVENT_GRACE_MS, .left_out = left_out},
    };
}

static bool share_folder(const char *a, const char *b)
{
    return strcmp(jk_path_parent(a).text, jk_path_parent(b).text) == 0;
}

bool jk_streams_are_grouped(const jk_string_list *recordings)
{
    for (size_t i = 1; i < recordings->count; i++) {
        if (!share_folder(recordings->items[0], recordings->items[i])) {
            return true;
        }
    }
    return false;
}

static uint32_t person_of(const jk_string_list *recordings, uint32_t place)
{
    uint32_t first = jk_streams_are_grouped(recordings) ? 0 : place;
    while (!share_folder(recordings->items[first], recordings->items[place])) {
        first++;
    }
    return first;
}

bool jk_stream_scores_add(jk_stream_scores *it, const jk_sequence *sequence,
                          const jk_string_list *recordings, uint32_t place, jk_error *error)
{
    jk_gesture_spans spans = {0};
    bool ok =
        it->job->source.label || read_spans(&spans, it, recordings->items[place], sequence, error);
    if (ok) {
        jk_replay replay;
        jk_replay_open(&replay, &it->job->model->model);
        play_sequence(&replay, sequence);
        it->postures.next.source = it->motions.next.source = place;
        it->postures.next.person = it->motions.next.person = person_of(recordings, place);
        jk_event_score_add_replay(&it->postures, &replay, &spans);
        jk_event_score_add_replay(&it->motions, &replay, &spans);
        jk_replay_close(&replay);
    }
    free(spans.items);
    return ok;
}

void jk_stream_scores_free(jk_stream_scores *it)
{
    jk_string_list_free(&it->names);
    jk_string_list_free(&it->unknown);
    jk_event_score_free(&it->postures);
    jk_event_score_free(&it->motions);
}

static bool add_recordings(jk_string_list *recordings, const char *path, const char *label,
                           jk_error *error)
{
    size_t before = recordings->count;
    if (!jk_find_labelled_streams(recordings, path, error)) {
        return false;
    }
    if (recordings->count > before) {
        return !label || jk_fail(error, "%s: has its own labels, in %s. Leave out --label.",
                                 recordings->items[before],
                                 jk_stream_labels_path(recordings->items[before]).text);
    }
    jk_string_list_add(recordings, path);
    return means_no_gesture(label) || !jk_path_exists(path) ||
           jk_fail(error,
                   "%s: has no labelled gestures. List them in %s, under the line "
                   "label,first,last. If it shows no gesture at all, give --events --label none.",
                   path, jk_stream_labels_path(path).text);
}

bool jk_streams_find(jk_string_list *recordings, const jk_string_list *paths, const char *label,
                     jk_error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < paths->count; i++) {
        ok = add_recordings(recordings, paths->items[i], label, error);
    }
    return ok;
}

bool jk_streams_are_labelled(bool *found, const jk_string_list *paths, jk_error *error)
{
    jk_string_list recordings = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < paths->count; i++) {
        ok = jk_find_labelled_streams(&recordings, paths->items[i], error);
    }
    *found = recordings.count > 0;
    jk_string_list_free(&recordings);
    return ok;
}

static json_t *report(const jk_stream_scores *it)
{
    if (it->unknown.count > 0) {
        char *labels = jk_string_list_join(&it->unknown, ", ");
        jk_note("The model does not know %s, so events there are false. --map renames a label, and "
                "--ignore leaves it out.",
                labels);
        free(labels);
    }
    json_t *rows = json_array();
    jk_event_score_report(rows, &it->postures, "recorded streams", &it->job->model->task);
    jk_event_score_report(rows, &it->motions, "recorded streams", &it->job->model->task);
    return rows;
}

json_t *jk_streams_score(const jk_stream_job *job, const jk_string_list *paths, jk_error *error)
{
    jk_stream_scores it = jk_stream_scores_start(job, 0);
    jk_string_list recordings = {0};
    bool ok = jk_streams_find(&recordings, paths, job->source.label, error), has_noted_rate = false;
    for (uint32_t i = 0; ok && i < recordings.count; i++) {
        jk_sequence sequence;
        ok = jk_stream_read(&sequence, job, recordings.items[i], error) &&
             jk_stream_scores_add(&it, &sequence, &recordings, i, error);
        if (ok && sequence.is_rate_assumed && !has_noted_rate) {
            note_assumed_rate(job, recordings.items[i]);
            has_noted_rate = true;
        }
        jk_sequence_free(&sequence);
    }
    json_t *rows = ok ? report(&it) : NULL;
    jk_string_list_free(&recordings);
    jk_stream_scores_free(&it);
    return rows;
}

/* Clips ---------------------------------------------------------------------------------------- */

bool jk_streams_are_stored_clips(const char *path)
{
    const jk_path above = jk_path_join(path, "..");
    const bool is_within = jk_path_is_same(path, jk_path_join(above.text, JK_CLIP_FOLDER).text);
    return jk_path_exists(jk_path_join(is_within ? above.text : path, JK_CLIP_ROWS_FILE).text);
}

void jk_stream_play_clip(jk_replay *replay, const jk_stream_job *job, const jk_clip *clip)
{
    const size_t zones = jk_sensor_zones(&job->project->sensor);
    jk_replay_open(replay, &job->model->model);
    replay->keeps_places = true;
    for (size_t i = 0; i < clip->frame_count; i++) {
        jk_replay_frame(replay, clip->depth_mm + i * zones, clip->time_ms[i]);
    }
}

bool jk_streams_read_clips(jk_clips *clips, const jk_stream_job *job, const jk_string_list *paths,
                           jk_error *error)
{
    jk_source_options source = job->source;
    source.kind = JK_SAMPLE_CLIP;
    source.rate_hz = job->rate_hz;
    const jk_project *project = job->project;
    if (!jk_source_read(&clips->dataset, paths, &project->recorded_clip_labels, &project->sensor,
                        &source, error)) {
        return false;
    }
    jk_clips_select_all(clips);
    return true;
}

json_t *jk_streams_score_clips(const jk_stream_job *job, const jk_string_list *paths,
                               jk_error *error)
{
    if (job->model->task.decision.motion_count == 0) {
        jk_error_set(error, false,
                     "%s: clips show motions, and the model has none. Leave out --clips, or list "
                     "\"motions\" in %s and build again.",
                     paths->items[0], JK_SETTINGS_FILE);
        return NULL;
    }
    jk_clips clips = {0};
    json_t *rows = json_array();
    bool ok = jk_streams_read_clips(&clips, job, paths, error);
    if (ok) {
        jk_event_test_clips(rows, job->project, job->model, &clips);
        ok = clips.count > 0 ||
             jk_fail(error, "%s: the model was trained on all of these clips. Score it on others.",
                     paths->items[0]);
    }
    jk_clips_free(&clips);
    if (!ok) {
        json_decref(rows);
    }
    return ok ? rows : NULL;
}
