#include "data/synth/performer.h"

#include <assert.h>

#include "base/memory.h"

#define FOREARM_MM 255.0f
#define STROKE_PEAK 2.2f /* a move's top speed is about this many times its average */
#define FASTEST_DRIFT_MM_S 155.0f
#define MOST_ACTS_AT_ONCE 2
#define MOST_STROKES_IN_ACT 64
#define GRACE_MS 600.0f /* after a motion's last stroke, in which to see that nothing follows */

jk_performer jk_performer_start(jk_script *script, const jk_sensor *sensor, const jk_pose *pose,
                                jk_random *random)
{
    jk_pose wrist = jk_pose_moved_along_palm(*pose, -1);
    jk_performer performer = {script, random, *sensor, wrist, wrist, 0, true};
    jk_pose arm = {.pitch_deg = pose->pitch_deg + pose->arm_pitch_deg,
                   .roll_deg = pose->roll_deg - pose->arm_side_deg};

    /* The elbow moves with the hand, so the point that the forearm aims at lies beyond it. */
    float reach_mm = FOREARM_MM * jk_performer_draw(&performer, 1.3f, 3.5f);
    *script = (jk_script){
        .start = wrist,
        .elbow = jk_point_along((jk_point){wrist.x_mm, wrist.y_mm, wrist.distance_mm},
                                jk_pose_direction(&arm), -reach_mm),
        .stiffness = random ? jk_random_uniform(random, 0, 0.75f) : 0,
    };
    return performer;
}

float jk_performer_draw(jk_performer *performer, float low, float high)
{
    return performer->random ? jk_random_uniform(performer->random, low, high) : (low + high) / 2;
}

bool jk_performer_chooses(jk_performer *performer, float probability)
{
    return jk_performer_draw(performer, 0, 1) < probability;
}

float jk_performer_sign(jk_performer *performer)
{
    return jk_performer_chooses(performer, 0.5f) ? -1 : 1;
}

jk_pose jk_performer_vary(jk_performer *performer, jk_pose pose, float most_mm, float most_deg)
{
    pose.x_mm += jk_performer_draw(performer, -most_mm, most_mm);
    pose.y_mm += jk_performer_draw(performer, -most_mm, most_mm);
    pose.distance_mm += jk_performer_draw(performer, -most_mm, most_mm);
    pose.yaw_deg += jk_performer_draw(performer, -most_deg, most_deg);
    pose.pitch_deg += jk_performer_draw(performer, -most_deg, most_deg);
    pose.roll_deg += jk_performer_draw(performer, -most_deg, most_deg);
    return pose;
}

void jk_performer_draw_fingers(jk_performer *performer, jk_pose *pose)
{
    float kind = jk_performer_draw(performer, 0, 1);
    float slack = jk_performer_draw(performer, 0, kind < 0.6f ? 0.1f : 0.5f);
    for (int i = 0; i < JK_FINGER_COUNT; i++) {
        bool folded = kind > 0.88f ? jk_performer_chooses(performer, 0.6f)
                                   : kind > 0.76f && i != JK_INDEX; /* pointing */
        pose->bend[i] = folded ? jk_performer_draw(performer, 0.65f, 1) : slack;
    }
    pose->spread = jk_performer_draw(performer, 0, 1);
}

void jk_pose_curl(jk_pose *pose, float more)
{
    for (int i = 0; i < JK_FINGER_COUNT; i++) {
        pose->bend[i] = jk_clamp(pose->bend[i] + more, 0, 1);
    }
}

void jk_performer_add(jk_performer *performer, const jk_pose *change, float delay_ms,
                      float duration_ms)
{
    jk_script *script = performer->script;
    assert(script->stroke_count < JK_SCRIPT_MAX_STROKES);
    script->strokes[script->stroke_count++] =
        (jk_stroke){performer->time_ms + delay_ms, JK_MAX(duration_ms, 100), *change};
    performer->now = jk_pose_changed(performer->now, change, 1);
}

/* Of the point that lies this many palm lengths from the wrist. */
static float distance_to(const jk_performer *performer, const jk_pose *target, float palms)
{
    jk_pose from = jk_pose_moved_along_palm(performer->now, palms);
    jk_pose change = jk_pose_changed(jk_pose_moved_along_palm(*target, palms), &from, -1);
    return hypotf(hypotf(change.x_mm, change.y_mm), change.distance_mm);
}

void jk_performer_move(jk_performer *performer, const jk_pose *target, float duration_ms)
{
    /* Two strokes that share the way unevenly bend the path and skew the speed, and the hand turns
     * a little before or after the arm. */
    jk_pose change = jk_pose_changed(*target, &performer->now, -1);
    jk_pose part = {.x_mm = change.x_mm, .y_mm = change.y_mm, .distance_mm = change.distance_mm};
    part = jk_pose_changed((jk_pose){0}, &part, jk_performer_draw(performer, 0.1f, 0.7f));
    part = jk_performer_vary(performer, part, 0.12f * distance_to(performer, target, 0), 0);
    jk_pose rest = jk_pose_changed(change, &part, -1);
    float shorter_ms = duration_ms * jk_performer_draw(performer, 0.65f, 1);
    bool turns_last = jk_performer_chooses(performer, 0.5f);
    jk_performer_add(performer, turns_last ? &part : &rest, 0, shorter_ms);
    jk_performer_add(performer, turns_last ? &rest : &part, 0.1f * duration_ms, 0.9f * duration_ms);
    performer->time_ms += 0.85f * duration_ms;
}

void jk_performer_drift(jk_performer *performer, const jk_pose *target)
{
    /* Equal strokes that overlap by half add up to an even speed. */
    const int strokes = 3;
    float length_mm =
        JK_MAX(distance_to(performer, target, 0), distance_to(performer, target, 1.5f));
    float speed = FASTEST_DRIFT_MM_S * jk_performer_draw(performer, 0.5f, 1);
    float step_ms = JK_MAX(1000 * length_mm / speed, 400) / (float)strokes;
    jk_pose change = jk_pose_changed(*target, &performer->now, -1);
    change = jk_pose_changed((jk_pose){0}, &change, 1 / (float)strokes);
    for (int i = 0; i < strokes; i++) {
        jk_pose part = jk_performer_vary(performer, change, 0.04f * length_mm, 2);
        jk_performer_add(performer, &part, 0, 2 * step_ms);
        performer->time_ms += step_ms;
    }
    performer->time_ms += 0.7f * step_ms;
}

float jk_performer_duration_ms(const jk_performer *performer, const jk_pose *target,
                               float peak_mm_s)
{
    return 1000 * STROKE_PEAK * distance_to(performer, target, 1) / peak_mm_s;
}

void jk_performer_wait(jk_performer *performer, float shortest_ms, float longest_ms)
{
    float duration_ms = jk_performer_draw(performer, shortest_ms, longest_ms);
    float seconds = JK_MIN(duration_ms / 1000, 1);
    jk_pose sway = jk_performer_vary(performer, (jk_pose){0}, 14 * seconds, 7 * seconds);
    jk_performer_add(performer, &sway, 0, duration_ms + 200);
    performer->time_ms += duration_ms;
}

jk_point jk_performer_arm_side(const jk_performer *performer)
{
    float roll = jk_radians(performer->home.roll_deg);
    return (jk_point){-sinf(roll), cosf(roll), 0};
}

float jk_performer_reach(const jk_performer *performer)
{
    return jk_clamp(0.55f + performer->home.distance_mm / 1000, 0.7f, 1);
}

bool jk_performer_is_outside(const jk_performer *performer, jk_pose pose)
{
    jk_pose middle = jk_pose_moved_along_palm(pose, 1);
    jk_point extent = jk_view_extent(&performer->sensor, middle.distance_mm);
    float radius_mm = 105 * pose.size;
    return fabsf(middle.x_mm) > extent.x + radius_mm || fabsf(middle.y_mm) > extent.y + radius_mm;
}

jk_pose jk_performer_outside(const jk_performer *performer, jk_pose pose, jk_point direction)
{
    while (!jk_performer_is_outside(performer, pose)) {
        pose = jk_pose_shifted(pose, direction, 10);
    }
    return pose;
}

void jk_performer_record(jk_performer *performer, jk_motion_kind kind, float begin_ms,
                         float clear_ms, float done_ms)
{
    jk_script *script = performer->script;
    assert(script->act_count < JK_SCRIPT_MAX_ACTS);
    jk_act *act = &script->acts[script->act_count++];
    *act = (jk_act){
        .kind = kind,
        .begin_ms = (uint32_t)begin_ms,
        .end_ms = (uint32_t)performer->time_ms,
        .clear_ms = (uint32_t)clear_ms,
        .done_ms = (uint32_t)done_ms,
        .latest_ms = (uint32_t)JK_MAX(done_ms + GRACE_MS, performer->time_ms + 100),
    };
    if (act > script->acts) {
        act[-1].latest_ms = JK_MIN(act[-1].latest_ms, act->begin_ms + 100);
    }
}

bool jk_performer_has_room(const jk_performer *performer)
{
    return performer->script->act_count + MOST_ACTS_AT_ONCE <= JK_SCRIPT_MAX_ACTS &&
           performer->script->stroke_count + MOST_STROKES_IN_ACT <= JK_SCRIPT_MAX_STROKES;
}
