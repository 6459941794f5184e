/* How a hand is held, and where. Each random draw is a separate statement, because C does not
 * define their order in an expression. */
#include "data/synth/scene_sampling.h"

float jk_draw_around_zero(jk_random *random, float most)
{
    float first = jk_random_within(random, most / 2);
    return first + jk_random_within(random, most / 2);
}

static float random_sign(jk_random *random)
{
    return jk_random_chance(random, 0.5f) ? -1 : 1;
}

float jk_draw_distance_mm(jk_range range_mm, jk_random *random)
{
    float share = jk_random_chance(random, 0.5f) ? jk_random_uniform(random, 0, 1)
                                                 : 0.45f + jk_draw_around_zero(random, 0.45f);
    return jk_mix(range_mm.low, range_mm.high, share);
}

void jk_pose_draw_attitude(jk_pose *pose, bool wide, jk_random *random)
{
    pose->size = 1.03f + jk_draw_around_zero(random, 0.3f);
    pose->left = jk_random_chance(random, 0.5f);
    pose->roll_deg = jk_random_chance(random, 0.5f) ? jk_draw_around_zero(random, 110)
                                                    : jk_random_within(random, 180);
    pose->yaw_deg = jk_draw_around_zero(random, 40);
    pose->pitch_deg = jk_draw_around_zero(random, 40);
    if (wide && jk_random_chance(random, 0.6f)) {
        pose->yaw_deg = jk_random_uniform(random, 40, 90);
        pose->yaw_deg *= random_sign(random);
    } else if (wide) {
        pose->yaw_deg = jk_random_within(random, 90);
        pose->pitch_deg = jk_random_uniform(random, 40, 75);
    }
    pose->yaw_deg += jk_random_chance(random, 0.35f) ? 180 : 0;

    /* People reach towards the sensor, or pass their arm across it. A wrist bends far to the front
     * and back, but little to the side. */
    float recede_deg = jk_random_chance(random, 0.6f) ? jk_random_uniform(random, 15, 70)
                                                      : jk_random_uniform(random, -12, 20);
    float freedom = 0.45f + 0.55f * fabsf(cosf(jk_radians(pose->yaw_deg)));
    pose->arm_pitch_deg = freedom * jk_clamp(recede_deg - pose->pitch_deg, -30, 70);
    pose->arm_side_deg = jk_draw_around_zero(random, 35);
}

void jk_pose_diversify_attitude(jk_pose *pose, jk_random *random)
{
    float heading_deg = jk_pose_heading_deg(pose), kind = jk_random_uniform(random, 0, 1);
    bool is_ok_sign = pose->pinch > 0 || jk_pose_finger_pattern(pose) ==
                                             (1 << JK_MIDDLE | 1 << JK_RING | 1 << JK_LITTLE);
    if (is_ok_sign && kind < (pose->pinch > 0 ? 0.6f : 0.35f)) {
        /* The ring shows from the side, and a raised hand most easily turns its little finger to
         * the sensor. */
        pose->yaw_deg = jk_random_uniform(random, 30, 95);
        pose->yaw_deg *= jk_random_chance(random, 0.25f) ? -1 : 1;
        pose->pitch_deg = jk_draw_around_zero(random, 40);
        pose->arm_pitch_deg = jk_draw_around_zero(random, 50);
    } else if (jk_pose_points_with_thumb(pose) && kind < 0.3f) {
        pose->pitch_deg = jk_random_uniform(random, 25, 85); /* with the arm held out */
        pose->arm_pitch_deg = jk_draw_around_zero(random, 30);
    } else if (kind > 0.92f) {
        pose->pitch_deg = jk_random_uniform(random, -45, 0);
        pose->arm_pitch_deg = jk_random_uniform(random, -10, 50);
    } else if (kind > 0.8f) {
        pose->arm_pitch_deg =
            jk_draw_around_zero(random, 20) - pose->pitch_deg; /* the forearm upright */
    }
    pose->size *= jk_random_uniform(random, 0.98f, 1.08f);
    pose->arm_side_deg += jk_draw_around_zero(random, 20);
    pose->roll_deg += remainderf(heading_deg - jk_pose_heading_deg(pose), 360);
}

void jk_pose_place_in_view(jk_pose *pose, const jk_anatomy *anatomy, const jk_sensor *sensor,
                           float overhang_mm, jk_random *random)
{
    jk_scene trial = {0};
    pose->x_mm = pose->y_mm = 0;
    jk_hand_bounds bounds = jk_scene_add_hand(&trial, anatomy, pose);
    jk_point middle = jk_point_mix(bounds.low, bounds.high, 0.5f);
    jk_point extent = jk_view_extent(sensor, pose->distance_mm);
    float slack_x = JK_MAX(extent.x - (bounds.high.x - middle.x) + overhang_mm, 10);
    float slack_y = JK_MAX(extent.y - (bounds.high.y - middle.y) + overhang_mm, 10);
    pose->x_mm = jk_random_within(random, JK_MIN(slack_x, 0.65f * extent.x)) - middle.x;
    pose->y_mm = jk_random_within(random, JK_MIN(slack_y, 0.65f * extent.y)) - middle.y;
    pose->distance_mm += pose->distance_mm - middle.z;
}

void jk_pose_move_past_edge(jk_pose *pose, const jk_anatomy *anatomy, const jk_sensor *sensor,
                            float overhang_mm)
{
    jk_scene trial = {0};
    jk_hand_bounds bounds = jk_scene_add_hand(&trial, anatomy, pose);
    jk_point extent = jk_view_extent(sensor, pose->distance_mm);
    float right = sinf(jk_radians(pose->roll_deg)), down = -cosf(jk_radians(pose->roll_deg));
    if (fabsf(right) > fabsf(down)) {
        pose->x_mm +=
            copysignf(extent.x + overhang_mm, right) - (right > 0 ? bounds.high : bounds.low).x;
    } else {
        pose->y_mm +=
            copysignf(extent.y + overhang_mm, down) - (down > 0 ? bounds.high : bounds.low).y;
    }
}
