/* Compares two runs' events, in clips, streams and simulated play. */
#include "project/event_test.h"
#include "project/frames.h"
#include "project/scoring/run_pair.h"
#include "project/trained_clips.h"
#include "project/trained_frames.h"

#define SIMULATED_MINUTES 10

static void start_scores(jk_event_score scores[2], const jk_run_pair *pair)
{
    for (int side = 0; side < 2; side++) {
        scores[side] = (jk_event_score){.left_out = pair->runs[side].unshared};
    }
}

static void add_hits(const jk_run_pair *pair, jk_measure measure, const jk_event_score scores[2])
{
    measure.figure = JK_FIGURE_HIT_RATE;
    measure.observations[0] = &scores[0].gestures;
    measure.observations[1] = &scores[1].gestures;
    jk_run_pair_add(pair, measure);
}

static void add_false_events(const jk_run_pair *pair, jk_measure measure,
                             const jk_event_score scores[2])
{
    measure.figure = JK_FIGURE_FALSE_EVENTS;
    measure.observations[0] = &scores[0].stretches;
    measure.observations[1] = &scores[1].stretches;
    jk_run_pair_add(pair, measure);
}

static void free_scores(jk_event_score scores[2])
{
    jk_event_score_free(&scores[0]);
    jk_event_score_free(&scores[1]);
}

/* Simulated play ------------------------------------------------------------------------------- */

static void compare_simulated_motions(const jk_run_pair *pair)
{
    const jk_project *later = &pair->later->project;
    jk_event_score scores[2];
    start_scores(scores, pair);
    /* The simulator knows a motion by its name, so a renamed one cannot be played to both. */
    jk_string_list motions = {0};
    for (int side = 0; side < 2; side++) {
        const jk_compared_run *run = &pair->runs[side];
        const jk_project *other = &pair->runs[!side].project;
        for (int label = 0; label < (int)run->names.count; label++) {
            const char *name = jk_task_class_name(&run->built.file.task, label);
            if (jk_string_list_find(&other->motions, name) < 0 ||
                jk_string_list_find(&run->project.motions, name) < 0) {
                scores[side].left_out |= jk_class_set_of(label);
            } else if (run == pair->later) {
                jk_string_list_add(&motions, name);
            }
        }
    }
    const jk_motion_scenario scenario =
        jk_motion_scenario_for(&later->motion, &later->sensor, &motions);
    for (int side = 0; side < 2; side++) {
        jk_trial_motions(&scores[side], &pair->runs[side].built.file.model, &scenario, later->seed,
                         SIMULATED_MINUTES);
    }
    const jk_measure measure = {JK_EVENTS_SIMULATED, .kind = "motions"};
    add_hits(pair, measure, scores);
    add_false_events(pair, measure, scores);
    free_scores(scores);
    jk_string_list_free(&motions);
}

/* Clips ---------------------------------------------------------------------------------------- */

static bool load_clips(jk_clips *clips, const jk_project *run, unsigned flags, jk_error *error)
{
    const jk_store frames = jk_project_store(run), store = jk_store_of_clips(&frames);
    return jk_store_load(&clips->dataset, &store, flags, error);
}

static void keep_fair_clips(jk_clips *clips, const jk_run_pair *pair)
{
    size_t kept = 0;
    for (const jk_clip *clip = clips->items; clip < clips->items + clips->count; clip++) {
        if (!clip->simulated &&
            (clip->label == JK_CLIP_NONE ||
             jk_run_pair_shares(pair, clips->dataset.classes.items[clip->label]))) {
            clips->items[kept++] = *clip;
        }
    }
    clips->count = kept;
    bool are_unseen = true;
    for (int side = 0; side < 2; side++) {
        jk_trained_clips_leave_out(clips, &pair->runs[side].project);
        are_unseen &= clips->are_of_unseen_people;
    }
    if (clips->count < kept) {
        jk_run_pair_note(pair, "Left out %s that A or B trained on.",
                         jk_counted(kept - clips->count, "clip").text);
    }
    if (clips->count > 0 && !are_unseen) {
        jk_run_pair_note(pair, "A or B may know the people of these clips from others.");
    }
}

/* The clips are labelled as the later run numbers its motions. */
static void score_clips(jk_event_score *of_motions, jk_event_score *of_none,
                        const jk_compared_run *run, const jk_clips *clips)
{
    jk_clips own = {jk_copy(clips->items, clips->count * sizeof *clips->items),
                    .count = clips->count};
    for (jk_clip *clip = own.items; clip < own.items + own.count; clip++) {
        clip->label = jk_string_list_find(&run->project.recorded_clip_labels,
                                          clips->dataset.classes.items[clip->label]);
    }
    jk_trial_clips(of_motions, of_none, &run->built.file.model, &own);
    free(own.items);
}

static void compare_clips(const jk_run_pair *pair, const jk_clips *clips, const char *place)
{
    jk_event_score of_motions[2], of_none[2];
    start_scores(of_motions, pair);
    start_scores(of_none, pair);
    jk_string_list ids = {0};
    bool are_named = true;
    for (const jk_clip *clip = clips->items; clip < clips->items + clips->count; clip++) {
        jk_string_list_add(&ids, clip->id);
        are_named &= clip->person != NULL;
    }
    for (int side = 0; side < 2; side++) {
        score_clips(&of_motions[side], &of_none[side], &pair->runs[side], clips);
    }
    char *sources[] = {jk_text_format(JK_EVENTS_CLIPS "%s", place),
                       jk_text_format(JK_EVENTS_NONE_CLIPS "%s", place)};
    jk_measure measure = {sources[0], "motions", .ids = &ids, .people = &clips->dataset.people,
                          .people_noun = are_named ? "people" : "sessions"};
    add_hits(pair, measure, of_motions);
    measure.source = sources[1];
    add_false_events(pair, measure, of_none);
    free(sources[0]);
    free(sources[1]);
    free_scores(of_motions);
    free_scores(of_none);
    jk_string_list_free(&ids);
}

static jk_stream_job job_for(const jk_run_pair *pair, const jk_compared_run *run)
{
    const jk_compare_request *request = pair->request;
    return (jk_stream_job){&run->project, &run->built.file, request->source, request->rate_hz,
                           request->ignored};
}

bool jk_compare_clips(const jk_run_pair *pair, const jk_string_list *paths, const char *place,
                      jk_error *error)
{
    if (!jk_run_pair_shares_motions(pair)) {
        return true;
    }
    const jk_stream_job job = job_for(pair, pair->later);
    jk_clips clips = {0};
    bool ok = paths ? jk_streams_read_clips(&clips, &job, paths, error)
                    : load_clips(&clips, job.project, 0, error);
    if (ok) {
        jk_clips_select_all(&clips);
        keep_fair_clips(&clips, pair);
        compare_clips(pair, &clips, place);
    }
    if (ok && !paths) {
        compare_simulated_motions(pair);
    }
    jk_clips_free(&clips);
    return ok;
}

/* Streams -------------------------------------------------------------------------------------- */

/* Adds the hashes of the frames that a run learnt from, alone or within a clip. */
static bool add_trained_frames(json_t *hashes, const jk_project *run, jk_error *error)
{
    jk_trained_frames_read(hashes, run);
    jk_clips clips = {0};
    if (jk_project_has_motions(run) && !load_clips(&clips, run, JK_LOAD_EXCLUDED, error)) {
        return false;
    }
    jk_clips_select_all(&clips);
    jk_trained_clips_add_frames(hashes, &clips, run);
    jk_clips_free(&clips);
    return true;
}

static bool holds_any(const jk_sequence *sequence, const json_t *hashes, size_t zones)
{
    for (size_t i = 0; i < sequence->count; i++) {
        const uint16_t *frame_mm = sequence->samples[i].depth_mm;
        if (jk_frame_measure(frame_mm, zones).valid > 0 && /* blank frames are all alike */
            json_object_get(hashes, jk_frame_sha256(frame_mm, zones).hex)) {
            return true;
        }
    }
    return false;
}

static bool play_to_both(jk_stream_scores scores[2], const jk_run_pair *pair,
                         const jk_string_list *recordings, const json_t *trained, jk_error *error)
{
    const jk_stream_job job = job_for(pair, pair->later);
    bool ok = true;
    for (uint32_t i = 0; ok && i < recordings->count; i++) {
        const char *path = recordings->items[i];
        jk_sequence sequence;
        ok = jk_stream_read(&sequence, &job, path, error);
        if (ok && holds_any(&sequence, trained, jk_sensor_zones(&job.project->sensor))) {
            jk_run_pair_note(pair, "Left out %s, since A or B trained on some of it.", path);
        } else if (ok) {
            ok = jk_stream_scores_add(&scores[0], &sequence, recordings, i, error) &&
                 jk_stream_scores_add(&scores[1], &sequence, recordings, i, error);
        }
        jk_sequence_free(&sequence);
    }
    return ok;
}

bool jk_compare_streams(const jk_run_pair *pair, const jk_string_list *paths, const char *place,
                        jk_error *error)
{
    const jk_stream_job jobs[] = {job_for(pair, &pair->runs[0]), job_for(pair, &pair->runs[1])};
    jk_stream_scores scores[] = {jk_stream_scores_start(&jobs[0], pair->runs[0].unshared),
                                 jk_stream_scores_start(&jobs[1], pair->runs[1].unshared)};
    jk_string_list recordings = {0};
    json_t *trained = json_object();
    bool ok = jk_streams_find(&recordings, paths, pair->request->source.label, error) &&
              add_trained_frames(trained, jobs[0].project, error) &&
              add_trained_frames(trained, jobs[1].project, error) &&
              play_to_both(scores, pair, &recordings, trained, error);
    char *source = jk_text_format("streams%s", place);
    jk_measure measure = {
        source, .people_noun = jk_streams_are_grouped(&recordings) ? "folders" : "recordings",
        .ids = &recordings, .is_timed = true};
    for (int of_motions = 0; ok && of_motions < 2; of_motions++) {
        const jk_event_score both[] = {of_motions ? scores[0].motions : scores[0].postures,
                                       of_motions ? scores[1].motions : scores[1].postures};
        measure.kind = of_motions ? "motions" : "postures";
        if (of_motions ? jk_run_pair_shares_motions(pair) : jk_run_pair_shares_postures(pair)) {
            add_hits(pair, measure, both);
            add_false_events(pair, measure, both);
        }
    }
    free(source);
    json_decref(trained);
    jk_string_list_free(&recordings);
    jk_stream_scores_free(&scores[0]);
    jk_stream_scores_free(&scores[1]);
    return ok;
}
