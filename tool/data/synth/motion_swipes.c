/* The four swipes. Each random draw is a separate statement, because C does not define their order
 * in an expression. */
#include "data/synth/motion_acts.h"

#include "base/memory.h"

/* Top speeds. A stroke that is followed by its return is plainly a swipe. One that is not must be
 * faster than a hand that sets a slider, or that comes back in its own time. */
#define SLOWEST_SWIPE_MM_S 240.0f
#define SLOWEST_ONE_WAY_MM_S 280.0f

#define RETURN_SHARE 0.51f
#define HELD_WIND_UP_SHARE 0.33f

static const jk_point swipe_directions[] = {
    [JK_MOTION_SWIPE_LEFT] = {1, 0, 0},
    [JK_MOTION_SWIPE_RIGHT] = {-1, 0, 0},
    [JK_MOTION_SWIPE_UP] = {0, -1, 0},
    [JK_MOTION_SWIPE_DOWN] = {0, 1, 0},
};

static const jk_motion_kind opposite_swipes[] = {
    [JK_MOTION_SWIPE_LEFT] = JK_MOTION_SWIPE_RIGHT,
    [JK_MOTION_SWIPE_RIGHT] = JK_MOTION_SWIPE_LEFT,
    [JK_MOTION_SWIPE_UP] = JK_MOTION_SWIPE_DOWN,
    [JK_MOTION_SWIPE_DOWN] = JK_MOTION_SWIPE_UP,
};

/* How the hand turns and curls in a swipe. Across the arm it sweeps like a brush, towards the elbow
 * it tips forwards like a paw, and away from the elbow it stays flat. */
static jk_pose follow_through(jk_performer *p, jk_pose pose, jk_point direction)
{
    jk_point arm = jk_performer_arm_side(p);
    float along = jk_point_dot(direction, arm), across = direction.x * arm.y - direction.y * arm.x;
    float effort = jk_performer_draw(p, 0, 1);
    if (along < -0.7f) {
        pose.pitch_deg += jk_performer_draw(p, -25, 8);
        pose.distance_mm += jk_performer_draw(p, -70, 100);
        return pose;
    }
    if (along > 0.7f) {
        pose.pitch_deg += jk_mix(0, 78, effort);
        pose = jk_pose_shifted(pose, direction, -45 * effort); /* the wrist does the rest */
        pose.roll_deg += jk_performer_draw(p, -25, 25);
        pose.distance_mm -= jk_performer_draw(p, -0.04f, 0.2f + 0.25f * effort) * pose.distance_mm;
    } else {
        float sweep_deg = jk_performer_draw(p, -25, 70);
        pose.roll_deg += across * sweep_deg;
        pose = jk_pose_shifted(pose, direction, -jk_performer_draw(p, 0, 1) * JK_MAX(sweep_deg, 0));
        pose.yaw_deg += effort * jk_performer_draw(p, -90, 90);
        pose.pitch_deg += effort * jk_performer_draw(p, -10, 65);
        pose.distance_mm += jk_performer_draw(p, -0.18f, 0.15f) * pose.distance_mm;
    }
    jk_pose_curl(&pose, jk_performer_draw(p, -0.1f, 0.8f * effort));
    return pose;
}

static float swipe_duration_ms(jk_performer *p, const jk_pose *target, bool returns)
{
    bool brisk = jk_performer_chooses(p, returns ? 0.35f : 0.45f);
    float duration_ms = brisk ? jk_performer_draw(p, 250, 650) : jk_performer_draw(p, 600, 1500);
    return JK_MIN(duration_ms, jk_performer_duration_ms(
                                   p, target, returns ? SLOWEST_SWIPE_MM_S : SLOWEST_ONE_WAY_MM_S));
}

/* A stroke across the arm often dips towards the sensor half way, as if to touch a page. */
static void add_arc(jk_performer *p, jk_point direction, float duration_ms)
{
    jk_point arm = jk_performer_arm_side(p);
    float share = jk_performer_draw(p, -0.3f, 1) * (1 - fabsf(jk_point_dot(direction, arm)));
    jk_pose dip = jk_pose_shifted((jk_pose){0}, arm, share * jk_performer_draw(p, -20, 50));
    dip.distance_mm = -share * jk_performer_draw(p, 0, 0.22f) * p->now.distance_mm;
    dip.pitch_deg = share * jk_performer_draw(p, 0, 75);
    jk_pose_curl(&dip, share * jk_performer_draw(p, 0, 0.4f));
    dip = jk_performer_vary(p, dip, 15, 18);
    jk_pose back = jk_pose_changed((jk_pose){0}, &dip, -1);
    float turn_ms = duration_ms * jk_performer_draw(p, 0.3f, 0.6f);
    jk_performer_add(p, &dip, 0, turn_ms + 0.1f * duration_ms);
    jk_performer_add(p, &back, turn_ms, duration_ms - turn_ms);
}

/* A hand that follows through less than fully. */
static jk_pose partly_through(jk_performer *p, jk_pose pose, jk_point direction, float share)
{
    jk_pose change = jk_pose_changed(follow_through(p, pose, direction), &pose, -1);
    return jk_pose_changed(pose, &change, share);
}

/* Records the swipe, and brings the hand back to about `rest`, at once or in its own time. */
static void stroke(jk_performer *p, jk_motion_kind kind, jk_point direction, jk_pose target,
                   jk_pose rest, float begin_ms)
{
    bool returns = jk_performer_chooses(p, RETURN_SHARE);
    if (!returns && jk_point_dot(direction, jk_performer_arm_side(p)) > 0.7f &&
        jk_performer_is_outside(p, jk_pose_shifted(target, direction, 30))) {
        /* Only its push towards the sensor tells this from a hand that is taken away. */
        target.distance_mm = JK_MIN(target.distance_mm, 0.85f * p->now.distance_mm);
    }
    float duration_ms = swipe_duration_ms(p, &target, returns);
    float clear_ms = p->time_ms + duration_ms / 2;
    add_arc(p, direction, duration_ms);
    jk_performer_move(p, &target, duration_ms);
    float done_ms = p->time_ms;
    duration_ms = JK_MAX(duration_ms, 450) * jk_performer_draw(p, 0.7f, 1.6f);
    if (returns) {
        jk_performer_wait(p, 0, 350);
        add_arc(p, direction, duration_ms);
        jk_performer_move(p, &rest, duration_ms);
        jk_performer_record(p, kind, begin_ms, clear_ms, done_ms);
        return;
    }
    /* A later return is no part of the swipe, or the network would name it a second time. */
    jk_performer_wait(p, 400, 500);
    jk_performer_record(p, kind, begin_ms, clear_ms, done_ms);
    jk_performer_wait(p, 0, 1200);
    float next = jk_performer_draw(p, 0, 1);
    if (next < 0.15f) {
        jk_perform_withdrawal(p);
    } else if (next < 0.6f) {
        add_arc(p, direction, duration_ms);
        jk_performer_move(p, &rest, duration_ms);
    } else {
        jk_performer_drift(p, &rest);
    }
}

/* The hand goes slowly to where the opposite swipe would end, and waits there. */
static void swipe_from_held_wind_up(jk_performer *p, jk_motion_kind kind, jk_point direction)
{
    jk_point back = jk_point_along((jk_point){0}, direction, -1);
    float length_mm = jk_performer_reach(p) * jk_performer_draw(p, 110, 320);
    float behind = jk_performer_draw(p, 0.25f, kind == JK_MOTION_SWIPE_DOWN ? 0.6f : 0.95f);
    jk_pose middle = jk_performer_vary(p, p->home, 25, 10);
    jk_pose wound = partly_through(p, jk_pose_shifted(middle, back, behind * length_mm), back,
                                   jk_performer_draw(p, behind - 0.2f, 1));
    while (jk_performer_is_outside(p, jk_pose_shifted(wound, back, 25)) && behind > 0) {
        wound = jk_pose_shifted(wound, direction, 0.1f * length_mm);
        behind -= 0.1f;
    }
    jk_pose target = partly_through(p, jk_pose_shifted(middle, direction, (1 - behind) * length_mm),
                                    direction, jk_performer_draw(p, 0.8f - behind, 1));
    jk_performer_drift(p, &wound);
    jk_performer_wait(p, 700, 1700);
    stroke(p, kind, direction, target, jk_performer_vary(p, middle, 30, 10), p->time_ms);
}

static void swipe_from_rest(jk_performer *p, jk_motion_kind kind, jk_point direction)
{
    float begin_ms = p->time_ms;
    float length_mm = jk_performer_reach(p) * jk_performer_draw(p, 105, 270);
    jk_pose rest = p->now;
    if (jk_performer_chooses(p, direction.x * direction.x > 0.5f ? 0.45f : 0.2f)) {
        float back_mm = length_mm * jk_performer_draw(p, 0.1f, 0.55f);
        jk_pose wound = jk_performer_vary(p, jk_pose_shifted(rest, direction, -back_mm), 15, 15);
        wound.roll_deg -= direction.x * jk_performer_draw(p, 0, 30);
        wound.distance_mm *= jk_performer_draw(p, 0.8f, 1.05f);
        jk_performer_move(p, &wound, jk_performer_draw(p, 300, 900));
        length_mm -= back_mm * jk_performer_draw(p, 0, 0.5f);
    }
    jk_pose target = follow_through(p, jk_pose_shifted(rest, direction, length_mm), direction);
    target.distance_mm = JK_MAX(target.distance_mm, rest.distance_mm - length_mm);
    rest = jk_performer_vary(p, jk_performer_chooses(p, 0.6f) ? rest : p->home, 30, 10);
    rest = jk_pose_shifted(rest, direction, length_mm * jk_performer_draw(p, -0.25f, 0.15f));
    rest.distance_mm *= jk_performer_draw(p, 0.92f, 1.08f);
    stroke(p, kind, direction, target, rest, begin_ms);
}

/* From one side of the view to the other. The hand comes back round the view, or more slowly
 * through it. */
static void swipe_across_view(jk_performer *p, jk_motion_kind kind, jk_point direction)
{
    jk_point back = jk_point_along((jk_point){0}, direction, -1), arm = jk_performer_arm_side(p);
    bool along_arm = jk_point_dot(direction, arm) < -0.7f;
    jk_pose middle = jk_performer_vary(p, p->home, 25, 20), away = p->now;
    if (!along_arm && jk_performer_chooses(p, 0.4f)) {
        middle.yaw_deg += jk_performer_draw(p, -90, 90);
    }
    jk_pose from = jk_performer_outside(p, middle, back);
    jk_pose to = jk_performer_outside(p, middle, direction);
    to = jk_pose_shifted(to, direction, jk_performer_draw(p, along_arm ? -90 : -120, 50));
    to = jk_performer_vary(p, to, 20, 25);
    jk_pose corner = jk_pose_shifted(from, arm, along_arm ? 0 : 600);
    jk_performer_move(p, &corner, 200);
    jk_performer_move(p, &from, jk_performer_draw(p, 300, 600));

    /* A hand that crosses in under three frames cannot be followed. */
    float width_mm = 2 * jk_view_extent(&p->sensor, middle.distance_mm).x + 80;
    float speed = jk_performer_draw(p, along_arm ? 800 : 500, JK_MAX(4 * width_mm, 1000));
    float begin_ms = p->time_ms, duration_ms = jk_performer_duration_ms(p, &to, speed);
    jk_performer_move(p, &to, duration_ms);
    float done_ms = p->time_ms - 0.15f * duration_ms;
    jk_performer_wait(p, 0, 400);
    bool returns = along_arm || jk_performer_chooses(p, 0.35f);
    if (returns) {
        from = jk_performer_vary(p, from, 20, 25);
        jk_performer_move(p, &from, duration_ms * jk_performer_draw(p, 1.15f, 2));
    }
    jk_performer_record(p, kind, begin_ms, begin_ms + duration_ms / 2, done_ms);
    if (!returns && jk_performer_chooses(p, 0.6f)) {
        /* After a pause, a stroke back across the view is a swipe of its own. */
        jk_performer_wait(p, 900, 2400);
        begin_ms = p->time_ms;
        duration_ms *= jk_performer_draw(p, 0.8f, 1.2f);
        jk_performer_move(p, &from, duration_ms);
        jk_performer_record(p, opposite_swipes[kind], begin_ms, begin_ms + duration_ms / 2,
                            p->time_ms - 0.15f * duration_ms);
    }
    corner = jk_pose_shifted(p->now, arm, 600);
    jk_performer_move(p, &corner, jk_performer_draw(p, 600, 1000));
    jk_performer_move(p, &away, 200);
}

/* People learn not to start a swipe at the side of the view where it should end. */
static void make_room(jk_performer *p, jk_point direction)
{
    jk_pose middle = jk_pose_moved_along_palm(p->now, 1);
    jk_point extent = jk_view_extent(&p->sensor, middle.distance_mm);
    float ahead = direction.x * middle.x_mm / extent.x + direction.y * middle.y_mm / extent.y;
    if (ahead > jk_performer_draw(p, 0.3f, 0.7f)) {
        jk_pose start = jk_pose_shifted(p->now, direction, -(ahead - 0.1f) * extent.y);
        jk_performer_drift(p, &start);
        jk_performer_wait(p, 100, 500);
    }
}

void jk_perform_swipe(jk_performer *p, jk_motion_kind kind)
{
    jk_point aim = swipe_directions[kind];
    float stray = jk_performer_draw(p, -0.15f, 0.15f);
    stray += jk_performer_draw(p, -0.2f, 0.2f);
    jk_point direction = jk_point_unit((jk_point){aim.x - stray * aim.y, aim.y + stray * aim.x, 0});
    bool can_cross = jk_point_dot(direction, jk_performer_arm_side(p)) < 0.5f;
    if (!p->in_view && can_cross && jk_performer_chooses(p, 0.75f)) {
        swipe_across_view(p, kind, direction);
        return;
    }
    jk_perform_arrival(p);
    if (jk_performer_chooses(p, HELD_WIND_UP_SHARE)) {
        swipe_from_held_wind_up(p, kind, direction);
    } else {
        make_room(p, direction);
        swipe_from_rest(p, kind, direction);
    }
}
