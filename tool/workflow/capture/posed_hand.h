/* The simulated hand in front of an emulated sensor. It holds the pose of the studio's sliders, or
 * moves by itself through poses of the selected class. */
#ifndef JK_WORKFLOW_CAPTURE_POSED_HAND_H
#define JK_WORKFLOW_CAPTURE_POSED_HAND_H

#include <pthread.h>

#include "workflow/capture/simulated_user.h"

/* Initialise it with JK_POSED_HAND_INITIALIZER. At first it moves by itself. */
typedef struct {
    pthread_mutex_t lock; /* for `pose`, which the emulated sensor's thread reads */
    jk_pose pose;
    atomic_bool is_posed, is_recording;
    jk_simulated_user user;
    jk_frame_source moving;
} jk_posed_hand;

#define JK_POSED_HAND_INITIALIZER {.lock = PTHREAD_MUTEX_INITIALIZER}

/* The scene borrows `hand` and the recorder's project. No earlier scene may still be playing. */
jk_frame_source jk_posed_hand_scene(jk_posed_hand *hand, const jk_recorder *recorder,
                                    uint32_t rate_hz);

/* Takes the selected class from the recorder. During a burst the hand always moves, because the
 * recorder skips frames that are alike. */
void jk_posed_hand_follow(jk_posed_hand *hand, const jk_recorder *recorder);

/* Takes a `Pose` of studio/page/types.d.ts, or NULL to let the hand move by itself. */
bool jk_posed_hand_set(jk_posed_hand *hand, const json_t *pose, jk_error *error);

/* Performs the built-in motion of this name once, from the hand's pose and back to it. A hand that
 * is out of view, or moves by itself, comes to rest first. The scene must be playing. */
bool jk_posed_hand_perform(jk_posed_hand *hand, const char *motion, jk_error *error);

/* From and to a `Pose`. */
bool jk_pose_read(jk_pose *pose, const json_t *json, jk_error *error);
json_t *jk_pose_json(jk_pose pose, bool in_view);

#endif
