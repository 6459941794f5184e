#include "learn/motion/take.h"

#include <string.h>

#include "learn/motion/clip_timing.h"
#include "learn/recipe/augment.h"

#define SAME_THING_MM 200
#define HAND_TRAVEL_MM 40 /* from a hand's nearest distance in a clip to its usual one */
#define MOST_FURTHER 1.3f

typedef struct {
    const jk_motion_job *job;
    jk_motion motion;
    jk_image image;
    void *scratch;
    jk_take take;
} recorder;

static recorder start_recording(const jk_motion_job *job, size_t frames, int label)
{
    const jk_preprocess *settings = &job->preprocess;
    return (recorder){
        .job = job,
        .image = {jk_alloc(settings->height, settings->width), settings->width, false},
        .scratch = jk_alloc(1, jk_preprocess_scratch_bytes(settings, &job->sensor)),
        .take = {.subjects = jk_alloc(frames, sizeof(jk_subject)),
                 .time_ms = jk_alloc(frames, sizeof(uint32_t)),
                 .label = label},
    };
}

static void record(recorder *r, const uint16_t *frame_mm, uint32_t time_ms)
{
    const jk_motion_job *job = r->job;
    jk_hand hand =
        jk_preprocess_run(&job->preprocess, &job->sensor, frame_mm, &r->image, r->scratch);
    int8_t features[JK_MOTION_FEATURES];
    if (jk_motion_step(&r->motion, &job->preprocess, &job->sensor, frame_mm, &hand, time_ms,
                       features)) {
        r->take.subjects[r->take.step_count] = r->motion.subject;
        r->take.time_ms[r->take.step_count++] = time_ms;
    }
}

static jk_take finish_recording(recorder *r, const jk_act *acts, size_t act_count)
{
    r->take.acts = memcpy(jk_alloc(act_count, sizeof *acts), acts, act_count * sizeof *acts);
    r->take.act_count = act_count;
    free(r->image.pixels);
    free(r->scratch);
    return r->take;
}

jk_take jk_take_of_clip(const jk_motion_job *job, const jk_clip *clip)
{
    recorder r = start_recording(job, clip->frame_count, clip->label);
    for (size_t i = 0; i < clip->frame_count; i++) {
        record(&r, clip->depth_mm + i * jk_sensor_zones(&job->sensor), clip->time_ms[i]);
    }
    bool is_motion = clip->label > 0;
    jk_act act = jk_clip_find_act(&r.take);
    act.kind =
        is_motion ? jk_motion_kind_named(job->motions->items[clip->label - 1]) : JK_MOTION_OTHER;
    r.take.stroke = act;
    r.take.has_stroke = is_motion && jk_clip_find_stroke(&r.take.stroke, &r.take);
    return finish_recording(&r, &act, is_motion);
}

/* The same for every frame of a clip, so that all of them are moved alike. */
static jk_hand usual_hand(const jk_take *take, const jk_sensor *upright, jk_range range_mm)
{
    float nearest_mm = range_mm.high;
    for (size_t step = 0; step < take->step_count; step++) {
        float mm = take->subjects[step].mm[JK_SUBJECT_HAND_Z];
        nearest_mm = mm > 0 ? JK_MIN(nearest_mm, mm) : nearest_mm;
    }
    return (jk_hand){.distance_mm = (uint16_t)(nearest_mm + HAND_TRAVEL_MM),
                     .x_q8 = 128 * upright->width,
                     .y_q8 = 128 * upright->height};
}

jk_take jk_take_of_moved_clip(const jk_motion_job *job, const jk_clip *clip, const jk_take *take,
                              jk_random random)
{
    const jk_augment move = {.distance = 1, .wander = 0.12f, .tilt_deg = 10};
    jk_sensor upright = jk_sensor_upright(&job->sensor);
    jk_range range_mm = job->settings.distance_mm;
    jk_hand hand = usual_hand(take, &upright, range_mm);
    range_mm.high = JK_MIN(range_mm.high, MOST_FURTHER * (float)hand.distance_mm);
    size_t zones = jk_sensor_zones(&upright);
    uint16_t *frame_mm = jk_alloc(2 * zones, sizeof *frame_mm), *moved_mm = frame_mm + zones;
    recorder r = start_recording(job, clip->frame_count, clip->label);
    for (size_t i = 0; i < clip->frame_count; i++) {
        jk_random same = random;
        jk_frame_to_upright(frame_mm, clip->depth_mm + i * zones, &job->sensor);
        jk_augment_frame(&move, &upright, &hand, range_mm, frame_mm, &same, moved_mm);
        jk_frame_from_upright(frame_mm, moved_mm, &job->sensor);
        record(&r, frame_mm, clip->time_ms[i]);
    }
    free(frame_mm);
    r.take.stroke = take->stroke;
    r.take.has_stroke = take->has_stroke;
    return finish_recording(&r, take->acts, take->act_count);
}

jk_take jk_take_of_visit(const jk_motion_job *job, uint32_t duration_ms, size_t index)
{
    jk_motion_scenario scenario =
        jk_motion_scenario_for(&job->settings, &job->sensor, job->motions);
    jk_random random = jk_random_keyed((uint64_t)job->seed, "visit", 0, index);
    jk_visit *visit = jk_alloc(1, sizeof *visit);
    jk_visit_draw(visit, &scenario, duration_ms, &random);
    uint32_t frames = visit->script.duration_ms / JK_MOTION_STEP_MS + 1;
    uint16_t *frame_mm = jk_alloc(jk_sensor_zones(&job->sensor), sizeof *frame_mm);
    recorder r = start_recording(job, frames, JK_NO_LABEL);
    for (uint32_t i = 0; i < frames; i++) {
        jk_visit_render(visit, i * JK_MOTION_STEP_MS, &random, frame_mm);
        record(&r, frame_mm, i * JK_MOTION_STEP_MS);
    }
    jk_take take = finish_recording(&r, visit->script.acts, visit->script.act_count);
    take.is_of_passer = visit->passer.capsule_count > 0;
    free(frame_mm);
    free(visit);
    return take;
}

jk_subject jk_subject_mix(const jk_subject *from, const jk_subject *to, float share)
{
    int from_mm = from->mm[JK_SUBJECT_NEAR], to_mm = to->mm[JK_SUBJECT_NEAR];
    if (from_mm == 0 || to_mm == 0 || abs(from_mm - to_mm) > SAME_THING_MM) {
        return share < 0.5f ? *from : *to;
    }
    jk_subject mixed;
    for (int i = 0; i < JK_SUBJECT_MEASURES; i++) {
        mixed.mm[i] = (int16_t)jk_mix(from->mm[i], to->mm[i], share);
    }
    return mixed;
}

jk_subject jk_take_subject_at(const jk_take *take, float time_ms)
{
    size_t before = 0, after = take->step_count - 1;
    while (after - before > 1) {
        size_t middle = (before + after) / 2;
        *((float)take->time_ms[middle] <= time_ms ? &before : &after) = middle;
    }
    float share = (time_ms - (float)take->time_ms[before]) /
                  (float)JK_MAX(take->time_ms[after] - take->time_ms[before], 1);
    return jk_subject_mix(&take->subjects[before], &take->subjects[after], jk_clamp(share, 0, 1));
}

void jk_take_free(jk_take *take)
{
    free(take->subjects);
    free(take->time_ms);
    free(take->acts);
    *take = (jk_take){0};
}
