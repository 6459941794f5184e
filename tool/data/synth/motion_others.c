/* What hands do that is no built-in motion. */
#include "data/synth/motion_acts.h"

#include "base/memory.h"

/* Back along the arm, give or take, and away from the sensor. */
static jk_pose withdrawn(jk_performer *p, jk_pose pose)
{
    jk_point arm = jk_performer_arm_side(p);
    float stray = jk_performer_draw(p, -0.6f, 0.6f);
    pose.distance_mm += jk_performer_draw(p, 10, 250);
    pose.pitch_deg += jk_performer_draw(p, -10, 45);
    return jk_performer_outside(p, pose,
                                (jk_point){arm.x - stray * arm.y, arm.y + stray * arm.x, 0});
}

void jk_perform_withdrawal(jk_performer *performer)
{
    jk_pose away = withdrawn(performer, performer->now);
    jk_performer_move(performer, &away, jk_performer_draw(performer, 400, 1600));
    jk_performer_wait(performer, 1200, 2000);
    performer->in_view = false;
}

void jk_perform_arrival(jk_performer *performer)
{
    if (!performer->in_view) {
        jk_pose rest = jk_performer_vary(performer, performer->home, 25, 10);
        jk_performer_move(performer, &rest, jk_performer_draw(performer, 450, 1600));
        jk_performer_wait(performer, 100, 900);
        performer->in_view = true;
    } else if (jk_performer_duration_ms(performer, &performer->home, 200) > 1400) {
        jk_pose rest = jk_performer_vary(performer, performer->home, 30, 10); /* it has strayed */
        jk_performer_drift(performer, &rest);
        jk_performer_wait(performer, 0, 600);
    }
}

/* Sets a slider, or finds a better place. Short moves may be quick, and long ones are slow. */
static void drift(jk_performer *p)
{
    float range_mm = jk_performer_draw(p, 20, 0.36f * p->home.distance_mm);
    jk_pose target = jk_performer_vary(p, p->home, range_mm, 20);
    target.distance_mm = jk_mix(target.distance_mm, p->now.distance_mm, 0.3f);
    if (jk_performer_chooses(p, 0.5f)) {
        jk_performer_draw_fingers(p, &target);
    }
    jk_performer_drift(p, &target);
}

static void fidget(jk_performer *p)
{
    for (int moves = (int)jk_performer_draw(p, 1, 4); moves > 0; moves--) {
        jk_pose target = jk_performer_vary(p, p->home, 0, 15);
        target.x_mm = p->now.x_mm;
        target.y_mm = p->now.y_mm;
        target.distance_mm = p->now.distance_mm;
        target = jk_performer_vary(p, target, 25, 0);
        jk_performer_move(p, &target, jk_performer_draw(p, 250, 700));
    }
}

static void change_posture(jk_performer *p)
{
    jk_pose target = jk_performer_vary(p, p->now, 22, 18);
    bool is_open = target.bend[JK_MIDDLE] < 0.4f;
    if (jk_performer_chooses(p, 0.5f)) {
        jk_performer_draw_fingers(p, &target);
    } else { /* closes or opens the whole hand, which tips it too */
        jk_pose_curl(&target, is_open ? jk_performer_draw(p, 0.4f, 1) : -1);
        target.pitch_deg = p->home.pitch_deg + (is_open ? jk_performer_draw(p, 0, 35) : -10);
        target.y_mm += is_open ? jk_performer_draw(p, -10, 30) : jk_performer_draw(p, -50, 5);
    }
    jk_performer_move(p, &target, jk_performer_draw(p, 200, 1000));
}

/* Lets the hand sink and curl, and raises it again. Its tips then move as far as in a swipe. */
static void relax(jk_performer *p)
{
    jk_pose ready = jk_performer_vary(p, p->now, 25, 10),
            slack = jk_performer_vary(p, p->now, 25, 20);
    slack.pitch_deg = jk_performer_draw(p, 10, 65);
    slack.y_mm += jk_performer_draw(p, -15, 25);
    slack.distance_mm *= jk_performer_draw(p, 0.75f, 1.03f);
    jk_pose_curl(&slack, jk_performer_draw(p, 0.3f, 1));
    jk_performer_move(p, &slack, jk_performer_draw(p, 600, 1600));
    jk_performer_wait(p, 200, 2500);
    ready.pitch_deg = jk_performer_draw(p, -15, 15);
    ready.y_mm -= jk_performer_draw(p, -10, 15);
    jk_pose_curl(&ready, -1);
    jk_performer_move(p, &ready, jk_performer_draw(p, 600, 1700));
}

/* Reaches towards the sensor, closes the hand on something, and brings it back. */
static void grasp(jk_performer *p)
{
    jk_pose rest = jk_performer_vary(p, p->now, 30, 10);
    jk_pose target = jk_performer_vary(p, p->now, 45, 20);
    target.distance_mm *= jk_performer_draw(p, 0.5f, 0.88f);
    target.pitch_deg = jk_performer_draw(p, 5, 50);
    jk_pose_curl(&target, jk_performer_draw(p, -0.2f, 0.4f));
    jk_performer_move(p, &target, jk_performer_draw(p, 450, 1400));
    jk_pose_curl(&target, jk_performer_draw(p, 0.3f, 1));
    target.y_mm += jk_performer_draw(p, -15, 55);
    target.pitch_deg += jk_performer_draw(p, -10, 20);
    jk_performer_move(p, &target, jk_performer_draw(p, 200, 700));
    jk_pose_curl(&rest, jk_performer_draw(p, 0, 1));
    jk_performer_move(p, &rest, jk_performer_draw(p, 600, 1600));
}

/* Turns an imagined knob. The wrist rises as the fingers go round. */
static void twist(jk_performer *p)
{
    jk_pose rest = jk_performer_vary(p, p->now, 20, 10);
    jk_pose target = jk_performer_vary(p, p->now, 25, 15);
    float sense = jk_performer_sign(p);
    target.pitch_deg += jk_performer_draw(p, 15, 55);
    target.distance_mm *= jk_performer_draw(p, 0.75f, 1.03f);
    jk_pose_curl(&target, jk_performer_draw(p, 0.1f, 0.6f));
    if (jk_performer_chooses(p, 0.6f)) {
        target.roll_deg -= sense * jk_performer_draw(p, 0, 35);
        target.x_mm -= sense * jk_performer_draw(p, 0, 25);
        jk_performer_move(p, &target, jk_performer_draw(p, 400, 1300));
        jk_performer_wait(p, 0, jk_performer_chooses(p, 0.4f) ? 1800 : 0);
    }
    target.roll_deg = rest.roll_deg + sense * jk_performer_draw(p, 35, 130);
    target.yaw_deg += jk_performer_draw(p, -50, 50);
    target.x_mm += sense * jk_performer_draw(p, -45, 65);
    target.y_mm -= jk_performer_draw(p, -10, 85);
    jk_performer_move(p, &target, jk_performer_draw(p, 600, 1700));
    bool holds = jk_performer_chooses(p, 0.4f);
    jk_performer_wait(p, holds ? 700 : 0, holds ? 1400 : 700);
    jk_performer_move(p, &rest, jk_performer_draw(p, 500, 1300) + (holds ? 600.0f : 0));
}

/* Reaches for something beside the sensor, so that the arm passes through the view. */
static void reach_past(jk_performer *p)
{
    float angle = jk_performer_draw(p, 0, 2 * (float)M_PI);
    float beside_mm = jk_performer_draw(p, 90, 260);
    jk_pose target = jk_performer_vary(p, p->home, 0, 20), away = withdrawn(p, p->home);
    target.x_mm = beside_mm * cosf(angle);
    target.y_mm = beside_mm * sinf(angle);
    target.distance_mm = jk_performer_draw(p, -60, 0.3f * p->home.distance_mm);
    target.pitch_deg = jk_performer_draw(p, 35, 85);
    jk_performer_move(p, &target, jk_performer_draw(p, 700, 1500));
    jk_performer_wait(p, 200, 1500);
    jk_performer_move(p, &away, jk_performer_draw(p, 700, 1500));
    jk_performer_wait(p, 300, 900);
    p->in_view = false;
}

/* Wipes the sensor's window. */
static void wipe(jk_performer *p)
{
    jk_pose on_glass = p->home;
    on_glass.x_mm = on_glass.y_mm = on_glass.pitch_deg = 0;
    on_glass.distance_mm = jk_performer_draw(p, 25, 65);
    on_glass = jk_pose_moved_along_palm(on_glass, -1);
    jk_performer_move(p, &on_glass, jk_performer_draw(p, 700, 1400));
    float angle = jk_performer_draw(p, 0, (float)M_PI);
    for (int strokes = (int)jk_performer_draw(p, 2, 8); strokes > 0; strokes--) {
        float length_mm = (strokes % 2 ? 1.0f : -1.0f) * jk_performer_draw(p, 20, 120);
        jk_pose target = jk_performer_vary(p, on_glass, 10, 6);
        target.x_mm += length_mm * cosf(angle);
        target.y_mm += length_mm * sinf(angle);
        jk_performer_move(p, &target, jk_performer_draw(p, 250, 600));
    }
    jk_pose away = withdrawn(p, p->home);
    jk_performer_move(p, &away, jk_performer_draw(p, 700, 1400));
    jk_performer_wait(p, 300, 900);
    p->in_view = false;
}

static const struct {
    void (*perform)(jk_performer *performer);
    float share;
    bool needs_view, like_a_gesture;
} others[] = {
    {drift, 0.23f, true, false},         {relax, 0.14f, true, false},
    {fidget, 0.04f, true, false},        {jk_perform_withdrawal, 0.14f, true, false},
    {reach_past, 0.05f, false, false},   {wipe, 0.03f, false, false},
    {change_posture, 0.13f, true, true}, {grasp, 0.1f, true, true},
    {twist, 0.14f, true, true},
};

void jk_perform_other(jk_performer *performer)
{
    size_t choice = 0;
    float left = jk_performer_draw(performer, 0, 1);
    while (choice + 1 < JK_COUNT(others) && left >= others[choice].share) {
        left -= others[choice++].share;
    }
    if (others[choice].needs_view) {
        jk_perform_arrival(performer);
    }
    float begin_ms = performer->time_ms;
    others[choice].perform(performer);
    if (others[choice].like_a_gesture) {
        jk_performer_record(performer, JK_MOTION_OTHER, begin_ms, begin_ms + 200,
                            performer->time_ms);
    }
}
