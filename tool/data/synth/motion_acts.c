/* The other built-in motions. Each random draw is a separate statement, because C does not define
 * their order in an expression. */
#include "data/synth/motion_acts.h"

#include "base/memory.h"

/* A poke of the whole arm, or a nod of the wrist. */
static void tap(jk_performer *p)
{
    float begin_ms = p->time_ms;
    jk_pose rest = p->now, target = jk_performer_vary(p, rest, 15, 15);
    if (jk_performer_chooses(p, 0.2f)) {
        jk_pose wound = rest;
        wound.pitch_deg -= jk_performer_draw(p, 0, 20);
        wound.distance_mm += jk_performer_draw(p, 0, 40);
        jk_performer_move(p, &wound, jk_performer_draw(p, 200, 450));
    }
    if (jk_performer_chooses(p, 0.62f)) {
        target.pitch_deg = JK_MIN(rest.pitch_deg + jk_performer_draw(p, 30, 75), 72);
        float push_mm = jk_performer_draw(p, -0.1f, 0.15f) * rest.distance_mm;
        push_mm += jk_performer_chooses(p, 0.25f) ? 0.2f * rest.distance_mm : 0;
        target.distance_mm -= push_mm;
        target = jk_pose_shifted(target, jk_performer_arm_side(p),
                                 jk_performer_draw(p, -20, 55 + 0.3f * push_mm));
        jk_pose_curl(&target, jk_performer_draw(p, 0.05f, 0.5f));
    } else {
        target.pitch_deg += jk_performer_draw(p, -10, 25);
        target.distance_mm -= jk_performer_draw(p, 50, jk_clamp(0.4f * rest.distance_mm, 60, 190));
    }
    float duration_ms = jk_performer_draw(p, 220, 720), clear_ms = p->time_ms + 0.6f * duration_ms;
    jk_performer_move(p, &target, duration_ms);
    jk_performer_wait(p, 0, jk_performer_chooses(p, 0.75f) ? 250 : 700);
    rest = jk_performer_vary(p, rest, 15, 10);

    /* Some come only part of the way back at once. */
    float back = jk_performer_chooses(p, 0.7f) ? 1 : jk_performer_draw(p, 0.2f, 0.7f);
    jk_pose way_back = jk_pose_changed(rest, &target, -1);
    target = jk_pose_changed(target, &way_back, back);
    jk_performer_move(p, &target, jk_performer_draw(p, 250, 350 + 500 * back));
    jk_performer_record(p, JK_MOTION_TAP, begin_ms, clear_ms, p->time_ms - 200);
    if (back < 1) {
        jk_performer_wait(p, 400, 900);
        jk_performer_drift(p, &rest);
    }
}

static void wave(jk_performer *p)
{
    float begin_ms = p->time_ms, clear_ms = 0, side = jk_performer_sign(p);
    float from_arm = jk_performer_draw(p, 0, 1);
    float swing_mm = jk_performer_reach(p) * jk_mix(5, 115, from_arm * from_arm * from_arm);
    float swing_deg = jk_performer_draw(p, jk_mix(15, 0, from_arm), 42);
    float half_ms = jk_performer_draw(p, 170, 400) + 1.5f * swing_mm;
    float bias = jk_performer_draw(p, 0, 0.7f); /* many waves are mostly to one side */
    int swings = (int)jk_performer_draw(p, 4, 7);
    jk_pose rest = p->now;
    jk_point arm = jk_performer_arm_side(p), across = {arm.y, -arm.x, 0};
    for (int i = 0; i < swings; i++) {
        float share = side * (bias + (i % 2 ? -1.0f : 1.0f) * jk_performer_draw(p, 0.7f, 1.2f));
        share *= i == 0 ? 0.8f : 1;
        jk_pose target =
            jk_performer_vary(p, jk_pose_shifted(rest, across, share * swing_mm), 8, 6);
        target.roll_deg += share * swing_deg;
        jk_performer_move(p, &target, half_ms / 0.85f * jk_performer_draw(p, 0.85f, 1.15f));
        clear_ms = i == 1 ? p->time_ms : clear_ms;
    }
    jk_performer_move(p, &rest, half_ms * jk_performer_draw(p, 1, 1.8f));
    jk_performer_record(p, JK_MOTION_WAVE, begin_ms, clear_ms, p->time_ms - 300);
}

/* Short strokes that overlap add up to a smooth turn. `sense` is 1 for clockwise in the frame. */
static void circle(jk_performer *p, jk_motion_kind kind, float sense)
{
    const float step = (float)M_PI / 4;
    float begin_ms = p->time_ms, radius_mm = jk_performer_reach(p) * jk_performer_draw(p, 40, 120);
    float squash = jk_performer_draw(p, 0.75f, 1.3f);
    float step_ms = (jk_performer_draw(p, 450, 1200) + 5 * radius_mm) / 8;
    float angle = jk_performer_draw(p, 0, 2 * (float)M_PI);
    float deg_per_mm = jk_performer_draw(p, 0, 0.25f);
    jk_pose rest = p->now;
    if (jk_performer_chooses(p, 0.6f)) { /* round the place of rest, rather than through it */
        jk_pose rim = jk_pose_shifted(rest, (jk_point){cosf(angle), sinf(angle), 0}, radius_mm);
        jk_performer_move(p, &rim, jk_performer_draw(p, 350, 800));
    }
    float clear_ms = p->time_ms + 6 * step_ms;
    for (int steps = (int)jk_performer_draw(p, 7.5f, 11); steps > 0; steps--) {
        float next = angle + sense * step;
        jk_pose change = {.x_mm = radius_mm * squash * (cosf(next) - cosf(angle)),
                          .y_mm = radius_mm / squash * (sinf(next) - sinf(angle))};
        change.roll_deg = deg_per_mm * change.x_mm;
        change.pitch_deg = deg_per_mm * change.y_mm;
        change = jk_performer_vary(p, change, 0.12f * radius_mm, 3);
        jk_performer_add(p, &change, 0, 2.6f * step_ms);
        p->time_ms += step_ms;
        angle = next;
    }
    p->time_ms += step_ms;
    float done_ms = p->time_ms;
    jk_performer_wait(p, 0, 300);
    jk_performer_move(p, &rest, jk_performer_draw(p, 500, 1000));
    jk_performer_record(p, kind, begin_ms, clear_ms, done_ms);
}

void jk_perform_motion(jk_performer *performer, jk_motion_kind kind)
{
    if (kind <= JK_MOTION_SWIPE_DOWN) {
        jk_perform_swipe(performer, kind);
        return;
    }
    jk_perform_arrival(performer);
    if (kind == JK_MOTION_TAP) {
        tap(performer);
    } else if (kind == JK_MOTION_WAVE) {
        wave(performer);
    } else {
        circle(performer, kind, kind == JK_MOTION_CIRCLE_CLOCKWISE ? -1 : 1);
    }
}

void jk_script_example(jk_script *script, const jk_sensor *upright, const jk_pose *pose,
                       jk_motion_kind kind)
{
    jk_performer performer = jk_performer_start(script, upright, pose, NULL);
    jk_perform_motion(&performer, kind);
    jk_performer_move(&performer, &performer.home, 300);
    script->duration_ms = (uint32_t)performer.time_ms + 100;
}
