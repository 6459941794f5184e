#include "data/synth/motion_play.h"

#include "base/memory.h"
#include "data/synth/motion_acts.h"
#include "data/synth/scene_sampling.h"
#include "janken/preprocess.h"

#define PASSER_SHARE 0.17f
#define HARSH_SHARE 0.4f
#define CLUTTER_SHARE 0.25f
#define OTHER_SHARE 0.42f /* of a visit's acts */

/* How often each motion is performed, if it is one of the project's and if it is not. A rising hand
 * soon leaves the view and has the most look-alikes, so that swipe needs the most examples. */
static const struct {
    float wanted, unwanted;
} weights[JK_MOTION_KINDS] = {
    [JK_MOTION_SWIPE_LEFT] = {0.55f, 0.25f},
    [JK_MOTION_SWIPE_RIGHT] = {0.55f, 0.25f},
    [JK_MOTION_SWIPE_UP] = {1, 0.25f},
    [JK_MOTION_SWIPE_DOWN] = {0.7f, 0.25f},
    [JK_MOTION_TAP] = {0.6f, 0.5f},
    [JK_MOTION_WAVE] = {0.55f, 0.25f},
    [JK_MOTION_CIRCLE_CLOCKWISE] = {0.55f, 0.08f},
    [JK_MOTION_CIRCLE_ANTICLOCKWISE] = {0.55f, 0.08f},
};

static jk_pose draw_rest(const jk_sensor *upright, jk_range distance_mm, jk_random *random)
{
    jk_pose pose = {0};
    pose.size = 1.02f + jk_draw_around_zero(random, 0.25f);
    pose.left = jk_random_chance(random, 0.5f);
    pose.roll_deg = jk_draw_around_zero(random, jk_random_chance(random, 0.85f) ? 35 : 130);
    pose.yaw_deg = jk_draw_around_zero(random, jk_random_chance(random, 0.85f) ? 35 : 120);
    pose.pitch_deg = 5 + jk_draw_around_zero(random, 30);
    pose.arm_pitch_deg = jk_random_uniform(random, 0, 60);
    pose.arm_side_deg = jk_draw_around_zero(random, 30);
    pose.distance_mm = jk_random_uniform(random, distance_mm.low, distance_mm.high);
    jk_point extent = jk_view_extent(upright, pose.distance_mm);
    pose.x_mm = jk_draw_around_zero(random, 0.85f * extent.x);
    pose.y_mm = jk_draw_around_zero(random, 0.7f * extent.y) - 0.05f * extent.y;
    return pose;
}

static jk_motion_kind draw_kind(const jk_motion_scenario *scenario, jk_random *random)
{
    for (;;) {
        uint32_t kind = jk_random_below(random, JK_MOTION_KINDS);
        float weight = scenario->wanted[kind] ? weights[kind].wanted : weights[kind].unwanted;
        if (jk_random_chance(random, weight)) {
            return (jk_motion_kind)kind;
        }
    }
}

static void draw_room(jk_visit *visit, const jk_sensor *upright, const jk_pose *rest,
                      jk_random *random)
{
    jk_scene trial = {0};
    jk_hand_bounds hand = jk_scene_add_hand(&trial, &visit->anatomy, rest);
    hand.high.z += 80; /* room to move */
    hand.high.y += 60;
    visit->shoulder =
        jk_scene_add_surroundings(&visit->room, upright, &hand, CLUTTER_SHARE, random);
}

static void write_hand_script(jk_performer *performer, const jk_motion_scenario *scenario,
                              float duration_ms)
{
    jk_performer_draw_fingers(performer, &performer->home);
    performer->now = performer->home;
    if (jk_performer_chooses(performer, 0.4f)) {
        performer->home.distance_mm += 100;
        performer->now =
            jk_performer_outside(performer, performer->home, jk_performer_arm_side(performer));
        performer->home.distance_mm -= 100;
        performer->in_view = false;
    }
    performer->script->start = performer->now;
    jk_performer_wait(performer, 100, 700);
    jk_motion_kind kind = draw_kind(scenario, performer->random);
    while (performer->time_ms < duration_ms && jk_performer_has_room(performer)) {
        if (jk_performer_chooses(performer, OTHER_SHARE)) {
            jk_perform_other(performer);
        } else {
            /* People repeat a swipe to scroll, with hardly a pause. */
            bool repeats = kind <= JK_MOTION_SWIPE_DOWN && jk_performer_chooses(performer, 0.2f);
            kind = repeats ? kind : draw_kind(scenario, performer->random);
            jk_performer_wait(performer, repeats ? 0 : 250, repeats ? 200 : 600);
            jk_perform_motion(performer, kind);
        }
        jk_performer_wait(performer, 0, jk_performer_chooses(performer, 0.85f) ? 400 : 1800);
    }
}

/* A person or an object, at the origin. */
static void draw_passer(jk_scene *passer, const jk_sensor *upright, jk_random *random)
{
    if (jk_random_chance(random, 0.55f)) {
        jk_scene_add_body(passer, (jk_point){0, jk_random_uniform(random, -450, 150), 0}, random);
        return;
    }
    jk_point extent = jk_view_extent(upright, 1200);
    float largest_mm = jk_random_uniform(random, 60, 350);
    bool standing = jk_random_chance(random, 0.5f);
    for (uint32_t count = 1 + jk_random_below(random, 5); count > 0; count--) {
        float radius_mm = jk_random_uniform(random, 55, largest_mm);
        jk_point from = {.z = radius_mm};
        from.x = jk_random_within(random, 2 * radius_mm);
        from.y = jk_random_within(random, 0.6f * extent.y);
        jk_point to = {from.x + jk_random_within(random, 300), standing ? extent.y : from.y,
                       radius_mm};
        jk_scene_add(passer, from, to, radius_mm, radius_mm);
    }
}

/* It stays near the middle for a while, and then moves as a swiping hand would. Only its shape
 * tells the two apart. A sensor that is carried about sees much of this. */
static void shift_passer(jk_performer *performer)
{
    jk_pose middle = {.y_mm = jk_performer_draw(performer, -80, 200)};
    middle.distance_mm = jk_performer_draw(performer, 220, 600);
    middle = jk_performer_vary(performer, middle, 60, 0);
    jk_performer_move(performer, &middle, jk_performer_duration_ms(performer, &middle, 1200));
    jk_performer_wait(performer, 300, 1200);
    jk_point direction = {0};
    *(jk_performer_chooses(performer, 0.6f) ? &direction.y : &direction.x) =
        jk_performer_sign(performer);
    jk_pose aside = jk_pose_shifted(middle, direction, jk_performer_draw(performer, 120, 380));
    jk_performer_move(performer, &aside, jk_performer_draw(performer, 400, 1100));
    jk_performer_wait(performer, 0, 700);
    jk_performer_move(performer, &middle, jk_performer_draw(performer, 400, 1100));
}

/* It crosses the view, comes up to the sensor, ducks, or stands and sways. */
static void write_passer_script(jk_performer *performer, float duration_ms)
{
    float side = jk_performer_sign(performer);
    performer->now = (jk_pose){.x_mm = 900 * side, .distance_mm = 700};
    performer->script->start = performer->now;
    while (performer->time_ms < duration_ms && jk_performer_has_room(performer)) {
        if (jk_performer_chooses(performer, 0.25f)) {
            shift_passer(performer);
            continue;
        }
        jk_pose target = {.distance_mm = jk_performer_draw(performer, 200, 1200)};
        if (jk_performer_chooses(performer, 0.45f)) {
            side = -side;
            target.x_mm = side * (600 + 0.6f * target.distance_mm);
        } else if (jk_performer_chooses(performer, 0.55f)) {
            target = performer->now;
            target.x_mm = 0;
            target.y_mm = target.y_mm > 120 ? 0 : jk_performer_draw(performer, 150, 600);
            target.distance_mm = JK_MIN(target.distance_mm, 750);
        }
        target = jk_performer_vary(performer, target, 100, 0);
        float speed = jk_performer_draw(performer, 500, 3000);
        jk_performer_move(performer, &target, jk_performer_duration_ms(performer, &target, speed));
        target = jk_performer_vary(performer, target, 70, 0);
        jk_performer_move(performer, &target, jk_performer_draw(performer, 300, 1200));
    }
}

void jk_visit_draw(jk_visit *visit, const jk_motion_scenario *scenario, uint32_t duration_ms,
                   jk_random *random)
{
    jk_sensor upright = jk_sensor_upright(&scenario->sensor);
    *visit = (jk_visit){.sensor = scenario->sensor};
    visit->anatomy = jk_anatomy_draw(random);
    visit->camera = jk_camera_draw(&upright, random);
    jk_anatomy_diversify(&visit->anatomy, random);
    if (!jk_random_chance(random, HARSH_SHARE)) {
        jk_camera_diversify(&visit->camera, &upright, random);
    } else { /* a moving hand blurs, and returns less */
        visit->camera.cover = jk_random_uniform(random, 0.2f, 0.7f);
        visit->camera.edge_loss = jk_random_uniform(random, 0.05f, 0.35f);
    }
    visit->shows_upper_arm = jk_random_chance(random, 0.6f);
    visit->tremor_mm = jk_random_uniform(random, 0.3f, 3);
    jk_pose rest = draw_rest(&upright, scenario->distance_mm, random);
    draw_room(visit, &upright, &rest, random);
    jk_performer performer = jk_performer_start(&visit->script, &upright, &rest, random);
    if (jk_random_chance(random, PASSER_SHARE)) {
        visit->room.planes[0].point.z += 1000; /* the wall */
        visit->dimness = JK_MAX(jk_random_uniform(random, -1, 1.2f), 0);
        draw_passer(&visit->passer, &upright, random);
        write_passer_script(&performer, (float)duration_ms);
    } else {
        write_hand_script(&performer, scenario, (float)duration_ms);
    }
    visit->script.duration_ms = (uint32_t)performer.time_ms + 500;
}

void jk_visit_render(const jk_visit *visit, uint32_t time_ms, jk_random *random, uint16_t *frame_mm)
{
    jk_scene scene = visit->room;
    jk_camera camera = visit->camera;
    if (visit->passer.capsule_count > 0) {
        jk_pose pose = jk_script_wrist_at(&visit->script, (float)time_ms);
        jk_point place = {pose.x_mm, pose.y_mm, pose.distance_mm};
        float fading = visit->dimness * sinf((place.x + place.z) / 90 + (float)time_ms / 700);
        camera.loss = JK_MAX(camera.loss, fading);
        for (int i = 0; i < visit->passer.capsule_count; i++) {
            const jk_capsule *part = &visit->passer.capsules[i];
            if (jk_random_chance(random, visit->dimness / 3)) {
                continue;
            }
            jk_scene_add(&scene, jk_point_along(part->from, place, 1),
                         jk_point_along(part->to, place, 1), part->from_radius, part->to_radius);
        }
    } else {
        jk_pose pose = jk_script_pose_at(&visit->script, (float)time_ms);
        pose = jk_performer_vary(&(jk_performer){.random = random}, pose, visit->tremor_mm,
                                 visit->tremor_mm);
        jk_hand_bounds hand = jk_scene_add_hand(&scene, &visit->anatomy, &pose);
        if (visit->shows_upper_arm) {
            jk_scene_add_upper_arm(&scene, &hand, visit->shoulder);
        }
    }
    jk_camera_render(&camera, &visit->sensor, &scene, random, frame_mm);
}
