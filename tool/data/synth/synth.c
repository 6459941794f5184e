#include "data/synth/synth.h"

#include <string.h>

#include "base/section.h"
#include "data/synth/camera.h"
#include "data/synth/scene_sampling.h"
#include "janken/preprocess.h"

/* Close to the sensor, people often reach past the edge of its view. */
#define OVERREACH_WITHIN_MM 450
#define OVERREACH_SHARE 0.25f

/* Of training's hands, this share is more varied than test frames are: in anatomy, place, room and
 * sensor. With more, a small network grows unsure of ordinary hands. */
#define VARIED_SHARE 0.55f
#define COARSE_VARIED_SHARE 0.7f

/* Shares of what only training sees. */
#define CLOSE_SURROUNDINGS_SHARE 0.12f /* of varied hands */
#define DARK_SLEEVE_SHARE 0.18f        /* likewise */
#define USUAL_SHARE 0.2f               /* of gestures, beyond the first variant's even share */
#define COARSE_USUAL_SHARE 0.65f       /* since a closed, flat hand is then much like a fist */
#define LYING_SHARE 0.45f              /* of coarse sensors */
#define NEAR_MISS_SHARE 0.3f    /* of other postures, unless the sensor is too coarse to tell */
#define DECOY_SHARE 0.75f       /* of scenes without a hand */
#define WEAK_RETURN_SHARE 0.35f /* likewise: dark or glossy things, which read erratically */

bool jk_synth_read(jk_synth *synth, const jk_sensor *sensor, const jk_string_list *classes,
                   const json_t *synth_section, const json_t *postures_section, jk_error *error)
{
    jk_section section = jk_section_open(synth_section, "synth", error);
    synth->sensor = *sensor;
    synth->frames = (uint32_t)jk_section_int(&section, "frames", 0, 0, JK_SYNTH_MAX_FRAMES);
    synth->share = (float)jk_section_real(&section, "share", 0.5, 0, 1);
    synth->reuse = (uint32_t)jk_section_int(&section, "reuse", 5, 1, 1000);
    int near_mm = jk_section_int(&section, "near_mm", 150, JK_SYNTH_MIN_MM, JK_SYNTH_MAX_MM);
    int far_mm = jk_section_int(&section, "far_mm", 700, JK_SYNTH_MIN_MM, JK_SYNTH_MAX_MM);
    if (far_mm < near_mm) {
        jk_section_reject(&section, "far_mm", "must be at least near_mm, which is %d.", near_mm);
    }
    synth->distance_mm = (jk_range){(float)near_mm, (float)far_mm};
    synth->wide_share = (float)jk_section_real(&section, "wide_share", 0.15, 0, 1);
    synth->clutter_share = (float)jk_section_real(&section, "clutter_share", 0.3, 0, 1);
    synth->other_posture_share = (float)jk_section_real(&section, "other_posture_share", 0.7, 0, 1);
    return jk_section_close(&section) &&
           jk_posture_set_read(&synth->posture_set, classes, postures_section, error);
}

bool jk_synth_covers(const jk_synth *synth, size_t label)
{
    const jk_posture_set *posture_set = &synth->posture_set;
    return (int)label == posture_set->none_class || posture_set->variant_count[label] > 0;
}

static void draw_attitude(const jk_synth *synth, bool is_none, jk_view view, jk_random *random,
                          jk_pose *pose)
{
    if (view != JK_VIEW_MIXED) {
        jk_pose_draw_attitude(pose, view == JK_VIEW_WIDE, random);
        return;
    }
    /* Seen edge on, another posture often looks like a gesture, so "none" has fewer such views. */
    bool wide = jk_random_chance(random, synth->wide_share * (is_none ? 0.5f : 1));
    jk_pose_draw_attitude(pose, wide, random);
    if (jk_sensor_is_coarse(&synth->sensor) && !wide && jk_random_chance(random, LYING_SHARE)) {
        /* The sensor lies flat, and the arm comes over it from any side. */
        pose->roll_deg = jk_random_within(random, 180);
        pose->arm_pitch_deg = jk_random_uniform(random, -20, 25) - pose->pitch_deg;
    }
}

/* False for a frame with no hand. */
static bool draw_pose(const jk_synth *synth, size_t label, jk_view view, jk_random *random,
                      jk_pose *pose)
{
    const jk_posture_set *posture_set = &synth->posture_set;
    bool is_none = (int)label == posture_set->none_class || label == posture_set->class_count;
    draw_attitude(synth, is_none, view, random, pose);
    if (is_none) {
        bool has_near_misses = view == JK_VIEW_MIXED && !jk_sensor_is_coarse(&synth->sensor);
        return jk_random_chance(random, synth->other_posture_share) &&
               ((has_near_misses && jk_random_chance(random, NEAR_MISS_SHARE) &&
                 jk_posture_set_draw_near_miss(posture_set, random, pose)) ||
                jk_posture_set_draw_other(posture_set, random, pose));
    }
    float usual_share = jk_sensor_is_coarse(&synth->sensor) ? COARSE_USUAL_SHARE : USUAL_SHARE;
    if (view == JK_VIEW_MIXED && jk_random_chance(random, usual_share)) {
        jk_posture_set_draw_usual(posture_set, label, random, pose);
    } else {
        jk_posture_set_draw(posture_set, label, random, pose);
    }
    return true;
}

static void diversify_for_coarse_sensor(jk_anatomy *anatomy, jk_pose *pose, jk_random *random)
{
    /* Few zones cannot tell a large fist from a small flat hand, so extreme sizes are rarer. */
    pose->size = jk_mix(pose->size, 1.05f, 0.6f);
    if (jk_random_chance(random, 0.3f)) {
        /* So near a sensor, people often reach out to it, with hand and forearm in line. */
        pose->pitch_deg = jk_random_uniform(random, 5, 35);
        pose->arm_pitch_deg = jk_random_uniform(random, 0, 25);
    }
    if (jk_pose_finger_pattern(pose) != 0) {
        return;
    }
    /* Only its arm tells a fist from a pot or a ball, so the arm must show. */
    anatomy->has_dark_sleeve = false;
    pose->arm_pitch_deg = JK_MIN(pose->arm_pitch_deg, 40 - pose->pitch_deg);
    /* People show a fist from any side. Some are long and flat: the fingers curl tightly, but their
     * knuckles bend less. */
    if (jk_random_chance(random, 0.4f)) {
        pose->yaw_deg = jk_random_within(random, 180);
    }
    if (jk_random_chance(random, 0.4f)) {
        anatomy->clench = jk_random_uniform(random, 0.4f, 0.7f);
        anatomy->slack = jk_random_uniform(random, -0.35f, -0.15f);
    }
}

static void diversify_hand(jk_anatomy *anatomy, jk_pose *pose, const jk_sensor *upright,
                           jk_random *random)
{
    jk_anatomy_diversify(anatomy, random);
    jk_pose_diversify_attitude(pose, random);
    /* People keep a pinch's ring facing the sensor as they turn their hand. */
    anatomy->pinch_turn_deg = 45 * fabsf(sinf(jk_radians(pose->yaw_deg)));
    bool is_fist = jk_pose_finger_pattern(pose) == 0;
    /* A fist without its arm is hardly different from a ball, so it is rarer. */
    if (jk_random_chance(random, DARK_SLEEVE_SHARE * (is_fist ? 0.3f : 1))) {
        anatomy->has_dark_sleeve = true;
        anatomy->cuff_mm = jk_random_uniform(random, is_fist ? 0 : -40, 40);
    }
    if (jk_sensor_is_coarse(upright)) {
        diversify_for_coarse_sensor(anatomy, pose, random);
    }
}

static void place_carelessly(jk_pose *pose, const jk_anatomy *anatomy, const jk_sensor *upright,
                             jk_random *random)
{
    float kind = jk_random_uniform(random, 0, 1);
    if (kind > 0.7f) {
        /* People aim an open hand at the sensor, and keep it there while they fold fingers. */
        jk_pose open = *pose;
        memset(open.bend, 0, sizeof open.bend);
        jk_pose_place_in_view(&open, anatomy, upright, -20, random);
        memcpy(open.bend, pose->bend, sizeof open.bend);
        *pose = open;
        return;
    }
    jk_pose_place_in_view(pose, anatomy, upright, 0, random);
    jk_point extent = jk_view_extent(upright, pose->distance_mm);
    if (!jk_sensor_is_coarse(upright)) {
        if (pose->distance_mm < OVERREACH_WITHIN_MM && kind < OVERREACH_SHARE) {
            float most_mm = jk_random_chance(random, 0.3f) ? 75 : 45;
            jk_pose_move_past_edge(pose, anatomy, upright, jk_random_uniform(random, -10, most_mm));
        }
    } else if (kind < 0.25f) {
        /* A hand hardly fits a coarse sensor's view, so people show it their fingers. */
        jk_pose_move_past_edge(pose, anatomy, upright, jk_random_uniform(random, -extent.y, 0));
    } else if (kind < 0.42f) {
        pose->x_mm += jk_random_within(random, 0.6f * extent.x);
        pose->y_mm += jk_random_within(random, 0.6f * extent.y);
    } else {
        /* Others centre their palm, so that the fingertips leave the view. */
        jk_pose_move_past_edge(pose, anatomy, upright, jk_random_uniform(random, -25, 45));
    }
}

/* Places the hand, and adds it with its arm and its room. */
static void fill_with_hand(jk_scene *scene, const jk_synth *synth, bool is_varied, jk_pose *pose,
                           jk_random *random)
{
    jk_sensor upright = jk_sensor_upright(&synth->sensor);
    jk_anatomy anatomy = jk_anatomy_draw(random);
    if (is_varied) {
        diversify_hand(&anatomy, pose, &upright, random);
    }
    pose->distance_mm = jk_draw_distance_mm(synth->distance_mm, random);
    if (is_varied) {
        place_carelessly(pose, &anatomy, &upright, random);
    } else {
        jk_pose_place_in_view(pose, &anatomy, &upright, 0, random);
    }
    jk_hand_bounds hand = jk_scene_add_hand(scene, &anatomy, pose);
    bool needs_arm = jk_sensor_is_coarse(&upright) && jk_pose_finger_pattern(pose) == 0;
    jk_point shoulder =
        is_varied && !needs_arm && jk_random_chance(random, CLOSE_SURROUNDINGS_SHARE)
            ? jk_scene_add_close_surroundings(scene, &hand, random)
            : jk_scene_add_surroundings(scene, &upright, &hand, synth->clutter_share, random);
    jk_scene_add_upper_arm(scene, &hand, shoulder);
}

static jk_camera draw_camera(const jk_synth *synth, bool is_varied, jk_random *random)
{
    jk_sensor upright = jk_sensor_upright(&synth->sensor);
    jk_camera camera = jk_camera_draw(&upright, random);
    if (is_varied) {
        jk_camera_diversify(&camera, &upright, random);
    }
    return camera;
}

static void frame_without_hand(const jk_synth *synth, jk_view view, jk_random *random,
                               uint16_t *frame_mm)
{
    jk_sensor upright = jk_sensor_upright(&synth->sensor);
    jk_scene scene = {0};
    if (view == JK_VIEW_MIXED && jk_random_chance(random, DECOY_SHARE)) {
        jk_scene_fill_with_decoy(&scene, &upright, synth->distance_mm, random);
    } else {
        jk_scene_fill_without_hand(&scene, &upright, synth->distance_mm, random);
    }
    jk_camera camera = draw_camera(synth, view == JK_VIEW_MIXED, random);
    if (view == JK_VIEW_MIXED && jk_random_chance(random, WEAK_RETURN_SHARE)) {
        jk_camera_weaken_returns(&camera, random);
    }
    jk_camera_render(&camera, &synth->sensor, &scene, random, frame_mm);
}

jk_pose jk_synth_frame(const jk_synth *synth, size_t label, jk_view view, jk_random *random,
                       uint16_t *frame_mm)
{
    jk_pose pose = {0};
    if (!draw_pose(synth, label, view, random, &pose)) {
        frame_without_hand(synth, view, random, frame_mm);
        return (jk_pose){0};
    }
    jk_scene scene = {0};
    float varied_share = jk_sensor_is_coarse(&synth->sensor) ? COARSE_VARIED_SHARE : VARIED_SHARE;
    bool is_varied = view == JK_VIEW_MIXED && jk_random_chance(random, varied_share);
    fill_with_hand(&scene, synth, is_varied, &pose, random);
    jk_camera camera = draw_camera(synth, is_varied, random);
    jk_camera_render(&camera, &synth->sensor, &scene, random, frame_mm);
    return pose;
}

jk_pose jk_synth_typical_pose(const jk_synth *synth, size_t label)
{
    jk_pose pose = {
        .spread = 0.5f,
        .size = 1,
        .distance_mm = jk_mix(synth->distance_mm.low, synth->distance_mm.high, 0.4f),
        .arm_pitch_deg = 35,
    };
    if (synth->posture_set.variant_count[label] > 0) {
        jk_posture_set_typical(&synth->posture_set, label, &pose);
    }
    return pose;
}

static jk_pose clamped(jk_pose pose)
{
    for (int i = 0; i < JK_FINGER_COUNT; i++) {
        pose.bend[i] = jk_clamp(pose.bend[i], 0, 1);
    }
    pose.spread = jk_clamp(pose.spread, 0, 1);
    pose.pinch = jk_clamp(pose.pinch, 0, 1);
    pose.size = jk_clamp(pose.size, 0.5f, 1.5f);
    pose.x_mm = jk_clamp(pose.x_mm, -JK_SYNTH_MAX_MM, JK_SYNTH_MAX_MM);
    pose.y_mm = jk_clamp(pose.y_mm, -JK_SYNTH_MAX_MM, JK_SYNTH_MAX_MM);
    pose.distance_mm = jk_clamp(pose.distance_mm, JK_SYNTH_MIN_MM, JK_SYNTH_MAX_MM);
    pose.yaw_deg = jk_clamp(pose.yaw_deg, -360, 360);
    pose.pitch_deg = jk_clamp(pose.pitch_deg, -360, 360);
    pose.roll_deg = jk_clamp(pose.roll_deg, -360, 360);
    pose.arm_pitch_deg = jk_clamp(pose.arm_pitch_deg, -90, 90);
    pose.arm_side_deg = jk_clamp(pose.arm_side_deg, -90, 90);
    return pose;
}

void jk_synth_pose_frame(const jk_sensor *sensor, const jk_pose *pose, jk_random *random,
                         uint16_t *frame_mm)
{
    jk_pose safe = clamped(*pose);
    jk_anatomy anatomy = jk_anatomy_typical();
    jk_camera camera = jk_camera_typical();
    jk_scene scene = {0};
    jk_scene_add_hand(&scene, &anatomy, &safe);
    jk_scene_add_plane(&scene, (jk_point){0, 0, safe.distance_mm + 900}, (jk_point){0, 0, 1});
    jk_camera_render(&camera, sensor, &scene, random, frame_mm);
}
