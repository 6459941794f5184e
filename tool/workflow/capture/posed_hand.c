#include "workflow/capture/posed_hand.h"

#include "base/section.h"

enum {
    OUT_OF_VIEW_MM = 2000
};

static const struct {
    const char *name;
    size_t offset;
} joints[] = {
    {"thumb", offsetof(jk_pose, bend[JK_THUMB])},
    {"index", offsetof(jk_pose, bend[JK_INDEX])},
    {"middle", offsetof(jk_pose, bend[JK_MIDDLE])},
    {"ring", offsetof(jk_pose, bend[JK_RING])},
    {"little", offsetof(jk_pose, bend[JK_LITTLE])},
    {"spread", offsetof(jk_pose, spread)},
    {"pinch", offsetof(jk_pose, pinch)},
    {"size", offsetof(jk_pose, size)},
    {"x_mm", offsetof(jk_pose, x_mm)},
    {"y_mm", offsetof(jk_pose, y_mm)},
    {"distance_mm", offsetof(jk_pose, distance_mm)},
    {"yaw_deg", offsetof(jk_pose, yaw_deg)},
    {"pitch_deg", offsetof(jk_pose, pitch_deg)},
    {"roll_deg", offsetof(jk_pose, roll_deg)},
    {"arm_pitch_deg", offsetof(jk_pose, arm_pitch_deg)},
};

static float *joint_of(jk_pose *pose, size_t index)
{
    return (void *)((char *)pose + joints[index].offset);
}

static bool render(void *context, uint16_t *depth_mm, uint64_t index)
{
    jk_posed_hand *hand = context;
    if (hand->is_recording || !hand->is_posed) {
        return hand->moving.render(hand->moving.context, depth_mm, index);
    }
    pthread_mutex_lock(&hand->lock);
    jk_pose pose = hand->pose;
    pthread_mutex_unlock(&hand->lock);
    jk_simulated_user_render_from(&hand->user, &pose, index, depth_mm);
    return true;
}

jk_frame_source jk_posed_hand_scene(jk_posed_hand *hand, const jk_recorder *recorder,
                                    uint32_t rate_hz)
{
    hand->moving = jk_simulated_user_scene(&hand->user, recorder, rate_hz);
    return (jk_frame_source){hand, render};
}

void jk_posed_hand_follow(jk_posed_hand *hand, const jk_recorder *recorder)
{
    jk_simulated_user_follow(&hand->user, recorder);
    hand->is_recording = recorder->phase != JK_RECORDER_IDLE;
}

bool jk_pose_read(jk_pose *pose, const json_t *json, jk_error *error)
{
    *pose = (jk_pose){0};
    jk_section section = jk_section_open(json, "pose", error);
    for (size_t i = 0; i < JK_COUNT(joints); i++) {
        *joint_of(pose, i) =
            (float)jk_section_real(&section, joints[i].name, 0, -OUT_OF_VIEW_MM, OUT_OF_VIEW_MM);
    }
    if (!jk_section_bool(&section, "in_view", true)) {
        pose->y_mm = OUT_OF_VIEW_MM;
    }
    return jk_section_close(&section) || jk_fail_usage(error, "%s", error->message);
}

bool jk_posed_hand_set(jk_posed_hand *hand, const json_t *json, jk_error *error)
{
    jk_pose pose;
    if (!jk_pose_read(&pose, json, error)) {
        return false;
    }
    pthread_mutex_lock(&hand->lock);
    hand->pose = pose;
    pthread_mutex_unlock(&hand->lock);
    hand->is_posed = json != NULL;
    return true;
}

bool jk_posed_hand_perform(jk_posed_hand *hand, const char *motion, jk_error *error)
{
    const jk_motion_kind kind = jk_motion_kind_named(motion);
    if (kind == JK_MOTION_OTHER) {
        return jk_fail_usage(error, "\"%s\" is not a built-in motion.", motion);
    }
    pthread_mutex_lock(&hand->lock);
    if (!hand->is_posed || hand->pose.y_mm >= (float)OUT_OF_VIEW_MM) {
        hand->pose = jk_simulated_user_rest_pose(hand->user.project);
    }
    pthread_mutex_unlock(&hand->lock);
    hand->is_posed = true;
    hand->user.cue = kind;
    return true;
}

json_t *jk_pose_json(jk_pose pose, bool in_view)
{
    json_t *json = json_object();
    for (size_t i = 0; i < JK_COUNT(joints); i++) {
        jk_json_set_real(json, joints[i].name, *joint_of(&pose, i));
    }
    jk_json_set_bool(json, "in_view", in_view);
    return json;
}
