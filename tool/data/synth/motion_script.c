#include "data/synth/motion_script.h"

#define PALM_MM 90.0f

jk_pose jk_pose_changed(jk_pose pose, const jk_pose *change, float share)
{
    for (int i = 0; i < JK_FINGER_COUNT; i++) {
        pose.bend[i] += share * change->bend[i];
    }
    pose.spread += share * change->spread;
    pose.x_mm += share * change->x_mm;
    pose.y_mm += share * change->y_mm;
    pose.distance_mm += share * change->distance_mm;
    pose.yaw_deg += share * change->yaw_deg;
    pose.pitch_deg += share * change->pitch_deg;
    pose.roll_deg += share * change->roll_deg;
    return pose;
}

jk_pose jk_pose_shifted(jk_pose pose, jk_point direction, float length_mm)
{
    pose.x_mm += length_mm * direction.x;
    pose.y_mm += length_mm * direction.y;
    return pose;
}

jk_point jk_pose_direction(const jk_pose *pose)
{
    float pitch = jk_radians(pose->pitch_deg), roll = jk_radians(pose->roll_deg);
    return (jk_point){cosf(pitch) * sinf(roll), -cosf(pitch) * cosf(roll), -sinf(pitch)};
}

jk_pose jk_pose_moved_along_palm(jk_pose pose, float palms)
{
    jk_point step = jk_pose_direction(&pose);
    return jk_pose_changed(pose, &(jk_pose){.x_mm = step.x, .y_mm = step.y, .distance_mm = step.z},
                           palms * PALM_MM * pose.size);
}

jk_pose jk_script_wrist_at(const jk_script *script, float time_ms)
{
    jk_pose pose = script->start;
    for (const jk_stroke *s = script->strokes; s < script->strokes + script->stroke_count; s++) {
        /* The profile of least jerk (Flash and Hogan, 1985). */
        float t = jk_clamp((time_ms - s->begin_ms) / s->duration_ms, 0, 1);
        pose = jk_pose_changed(pose, &s->change, t * t * t * (10 + t * (6 * t - 15)));
    }
    return pose;
}

jk_pose jk_script_pose_at(const jk_script *script, float time_ms)
{
    jk_pose pose = jk_script_wrist_at(script, time_ms);
    for (int i = 0; i < JK_FINGER_COUNT; i++) {
        pose.bend[i] = jk_clamp(pose.bend[i], 0, 1);
    }
    pose.spread = jk_clamp(pose.spread, 0, 1);

    jk_point wrist = {pose.x_mm, pose.y_mm, pose.distance_mm};
    jk_point arm = jk_point_unit(jk_point_along(script->elbow, wrist, -1));
    arm = jk_point_along(jk_point_along((jk_point){0}, arm, 1.01f - script->stiffness),
                         jk_pose_direction(&pose), -script->stiffness);
    float sine = sinf(jk_radians(pose.roll_deg)), cosine = cosf(jk_radians(pose.roll_deg));
    float side = arm.x * cosine + arm.y * sine, back = arm.y * cosine - arm.x * sine;
    pose.arm_side_deg = atan2f(side, hypotf(back, arm.z)) / jk_radians(1);
    pose.arm_pitch_deg = atan2f(arm.z, back) / jk_radians(1) - pose.pitch_deg;
    return jk_pose_moved_along_palm(pose, 1);
}
