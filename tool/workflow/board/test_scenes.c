#include "workflow/board/test_scenes.h"

#include "device/hil/modes.h"
#include "janken/motion.h"
#include "project/frames.h"
#include "project/test_set.h"

#define CANDIDATE_FRAMES 16 /* of each posture */
#define CANDIDATE_TAKES 8   /* of each motion */
#define MOST_VISITS 100
#define VISIT_MS 10000
#define LEAD_IN_MS 400          /* before a simulated motion */
#define SHORTEST_INTERVAL_MS 50 /* frames of a faster clip are left out, to spare a slow link */
#define PATIENCE_MS 1000        /* after a posture could first have fired */
#define FRAMES_IN_A_WAIT 12     /* about so many, however long it is */

typedef struct {
    jk_timed_frames *sequence;
    const jk_model *model;
    jk_gesture gesture; /* has had the sequence so far */
    uint32_t time_ms;
} scene_builder;

static const jk_gesture_result *add_frame(scene_builder *builder, const uint16_t *depth_mm,
                                          uint32_t interval_ms)
{
    jk_timed_frames *sequence = builder->sequence;
    jk_timed_frames_add(sequence, depth_mm, interval_ms);
    builder->time_ms += interval_ms;
    return jk_gesture_process_at(
        &builder->gesture, jk_timed_frames_depth(sequence, sequence->count - 1), builder->time_ms);
}

/* Postures ---------------------------------------------------------------------------------- */

/* From three to five quarters of the usual, so that a board that ignores time is found out. */
static uint32_t next_interval_ms(const scene_builder *builder, uint32_t wait_ms)
{
    uint32_t usual_ms =
        JK_MAX(builder->gesture.task.decision.period_ms, wait_ms / FRAMES_IN_A_WAIT);
    uint32_t quarters = 3 + (uint32_t)(builder->sequence->count % 3);
    return JK_MIN(usual_ms * quarters / 4 + 1, (uint32_t)JK_GESTURE_MAX_GAP_MS);
}

/* The test frame of that posture of which the model is surest; NULL if there is none. */
static const uint16_t *clearest_frame(const jk_test_scenes *scenes, const jk_model *model,
                                      int label)
{
    jk_gesture gesture;
    jk_gesture_open(&gesture, model);
    const uint16_t *clearest = NULL;
    int best_score = -1;
    for (size_t i = 0, tried = 0; i < scenes->frames.count && tried < CANDIDATE_FRAMES; i++) {
        const jk_sample *sample = &scenes->frames.samples[scenes->order[i]];
        if (sample->label == label) {
            tried++;
            int score = jk_gesture_process(&gesture, sample->depth_mm)->scores[label];
            clearest = score > best_score ? sample->depth_mm : clearest;
            best_score = JK_MAX(best_score, score);
        }
    }
    jk_gesture_close(&gesture);
    return clearest;
}

/* Leaves the view empty until the next event could come. */
static void add_rest(scene_builder *builder)
{
    const jk_decision *decision = &builder->gesture.task.decision;
    const jk_gesture_result *result = &builder->gesture.result;
    uint32_t began_ms = builder->time_ms,
             rest_ms = JK_MAX(decision->release_ms, decision->pause_ms);
    while (builder->time_ms - began_ms <= rest_ms || result->held != JK_NO_CLASS ||
           result->track.present) {
        add_frame(builder, NULL, next_interval_ms(builder, rest_ms));
    }
}

/* Holds it until it fires. */
static void add_posture(scene_builder *builder, const jk_test_scenes *scenes, int label)
{
    const jk_decision *decision = &builder->gesture.task.decision;
    const jk_gesture_result *result = &builder->gesture.result;
    const uint16_t *depth_mm = clearest_frame(scenes, builder->model, label);
    uint32_t hold_ms = (uint32_t)decision->hold_ms[label] + decision->still_ms + PATIENCE_MS;
    for (uint32_t began_ms = builder->time_ms;
         depth_mm && result->event != label && builder->time_ms - began_ms < hold_ms;) {
        add_frame(builder, depth_mm, next_interval_ms(builder, hold_ms));
    }
    add_rest(builder);
}

static void arm_for(scene_builder *builder, const jk_test_scenes *scenes, int label)
{
    const jk_decision *decision = &builder->gesture.task.decision;
    if (!builder->gesture.result.armed && label != decision->arm_class &&
        decision->arm_class < decision->class_count) {
        add_posture(builder, scenes, decision->arm_class);
    }
}

/* Motions ----------------------------------------------------------------------------------- */

/* Of the performances of one motion that have been tried, that of which the model is surest. */
typedef struct {
    const jk_model *model;
    int label;
    size_t tried;
    bool fires;
    int score;
    jk_timed_frames best;
} take_search;

static bool wants_take(const take_search *search)
{
    return !search->fires && search->tried < CANDIDATE_TAKES;
}

/* Takes `take` over. */
static void try_take(take_search *search, jk_timed_frames take)
{
    jk_gesture gesture;
    jk_gesture_open(&gesture, search->model);
    int score = 0;
    for (uint32_t i = 0, time_ms = 0; i < take.count; i++) {
        time_ms += jk_timed_frames_interval_ms(&take, i);
        jk_gesture_process_at(&gesture, jk_timed_frames_depth(&take, i), time_ms);
        score = JK_MAX(score, (int)gesture.result.scores[search->label]);
    }
    search->fires = score >= gesture.task.decision.enter[search->label];
    jk_gesture_close(&gesture);
    bool is_better = search->tried++ == 0 || score > search->score;
    jk_timed_frames_free(is_better ? &search->best : &take);
    if (is_better) {
        search->best = take;
        search->score = score;
    }
}

static jk_timed_frames take_of_clip(const jk_clip *clip, size_t zones)
{
    jk_timed_frames take = {.zones = zones};
    jk_timed_frames_add(&take, clip->depth_mm, JK_MOTION_STEP_MS);
    for (size_t i = 1, last = 0; i < clip->frame_count; i++) {
        uint32_t interval_ms = clip->time_ms[i] - clip->time_ms[last];
        if (interval_ms >= SHORTEST_INTERVAL_MS) {
            jk_timed_frames_add(&take, clip->depth_mm + i * zones, interval_ms);
            last = i;
        }
    }
    return take;
}

static jk_timed_frames take_of_act(const jk_visit *visit, const jk_act *act, jk_random *random)
{
    jk_timed_frames take = {.zones = jk_sensor_zones(&visit->sensor)};
    uint16_t *depth_mm = jk_alloc(take.zones, sizeof *depth_mm);
    for (uint32_t time_ms = act->begin_ms - JK_MIN(act->begin_ms, (uint32_t)LEAD_IN_MS);
         time_ms <= act->latest_ms;) {
        uint32_t interval_ms = JK_MOTION_STEP_MS * (3 + (uint32_t)(take.count % 3)) / 4;
        time_ms += interval_ms;
        jk_visit_render(visit, time_ms, random, depth_mm);
        jk_timed_frames_add(&take, depth_mm, interval_ms);
    }
    free(depth_mm);
    return take;
}

static void try_simulated(take_search *search, const jk_project *project, jk_motion_kind kind)
{
    jk_motion_scenario scenario = {.sensor = project->sensor,
                                   .distance_mm = project->motion.distance_mm};
    scenario.wanted[kind] = true;
    jk_visit *visit = jk_alloc(1, sizeof *visit);
    for (uint64_t number = 0; number < MOST_VISITS && wants_take(search); number++) {
        jk_random random = jk_random_keyed(project->seed, "hil visit", (uint64_t)kind, number);
        jk_visit_draw(visit, &scenario, VISIT_MS, &random);
        for (size_t i = 0; i < visit->script.act_count; i++) {
            if (visit->script.acts[i].kind == kind) {
                try_take(search, take_of_act(visit, &visit->script.acts[i], &random));
                break;
            }
        }
    }
    free(visit);
}

static void add_motion(scene_builder *builder, const jk_test_scenes *scenes,
                       const jk_project *project, const jk_clips *clips, int label)
{
    const jk_task *task = &builder->gesture.task;
    take_search search = {.model = builder->model, .label = label};
    int clip_label = jk_string_list_find(&project->clip_labels, jk_task_class_name(task, label));
    for (size_t i = 0; i < clips->count && wants_take(&search); i++) {
        if (clips->items[i].label == clip_label) {
            try_take(&search, take_of_clip(&clips->items[i], builder->sequence->zones));
        }
    }
    jk_motion_kind kind = jk_motion_kind_named(jk_task_class_name(task, label));
    if (kind != JK_MOTION_OTHER && !search.fires) {
        search.tried = JK_MIN(search.tried, (size_t)1);
        try_simulated(&search, project, kind);
    }
    /* After a gap the take has the fresh start with which it was tried, but is not armed. */
    arm_for(builder, scenes, label);
    for (size_t i = 0; i < search.best.count; i++) {
        bool is_gap = i == 0 && task->decision.armed_ms == 0;
        add_frame(builder, jk_timed_frames_depth(&search.best, i),
                  is_gap ? JK_GESTURE_MAX_GAP_MS + 1
                         : jk_timed_frames_interval_ms(&search.best, i));
    }
    jk_timed_frames_free(&search.best);
}

static void add_classes(scene_builder *builder, const jk_test_scenes *scenes,
                        const jk_project *project, const jk_clips *clips)
{
    const jk_task *task = &builder->gesture.task;
    add_frame(builder, NULL, JK_GESTURE_MAX_GAP_MS + 1); /* so that earlier frames are forgotten */
    for (int label = 0; label < jk_task_name_count(task); label++) {
        if (label >= task->decision.class_count) {
            add_motion(builder, scenes, project, clips, label);
        } else if (label != task->decision.none_class) {
            arm_for(builder, scenes, label);
            add_posture(builder, scenes, label);
        }
    }
}

bool jk_test_scenes_make(jk_test_scenes *scenes, const jk_project *project, const jk_model *model,
                         jk_error *error)
{
    *scenes = (jk_test_scenes){.sequence.zones = jk_sensor_zones(&project->sensor)};
    scene_builder builder = {.sequence = &scenes->sequence, .model = model};
    jk_gesture_open(&builder.gesture, model);
    bool ok = builder.gesture.task.decision.class_count == 0 ||
              (jk_project_test_frames(&scenes->frames, project, error) &&
               (scenes->frames.count > 0 ||
                jk_fail(error,
                        "The project has no frames to test with. Add some with `janken import`.")));
    jk_clips clips = {0};
    unsigned parts =
        JK_PARTS(JK_PART_TRAIN) | JK_PARTS(JK_PART_VALIDATION) | JK_PARTS(JK_PART_TEST);
    ok = ok &&
         (!jk_project_has_motions(project) || jk_project_load_clips(&clips, project, parts, error));
    if (ok) {
        scenes->order = jk_hil_run_order(&scenes->frames);
        add_classes(&builder, scenes, project, &clips);
    }
    jk_clips_free(&clips);
    jk_gesture_close(&builder.gesture);
    return ok;
}

void jk_test_scenes_free(jk_test_scenes *scenes)
{
    jk_dataset_free(&scenes->frames);
    free(scenes->order);
    jk_timed_frames_free(&scenes->sequence);
}
