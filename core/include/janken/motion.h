/* Turns frames into the motion network's input: a few dozen numbers that say where the nearest
 * moving thing is, what shape it has and how fast it goes. It uses integers alone, so the trainer,
 * the host and the board get the same bytes. docs/motions.md explains the method. */
#ifndef JANKEN_MOTION_H
#define JANKEN_MOTION_H

#include "janken/preprocess.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Models store this number. Features whose arithmetic changes get a new one. */
#define JK_MOTION_FEATURE_KIND 1
#define JK_MOTION_FEATURES 64

/* The network takes a step this often on average, or at every frame of a slower sensor. */
#define JK_MOTION_STEP_MS 67

#define JK_MOTION_BACKGROUND_SIDE 12

/* What is measured of the subject, which is the nearest thing that is not background. Its front is
 * its nearest 70 mm, and its hand is the part around what the finder found. Lengths are in
 * millimetres, and places are as in an upright frame: x to the right, y down, z away. */
typedef enum {
    JK_SUBJECT_NEAR, /* 0 if there is no subject, and then so is the rest */
    JK_SUBJECT_X,
    JK_SUBJECT_Y,
    JK_SUBJECT_Z,
    JK_SUBJECT_FRONT_X,
    JK_SUBJECT_FRONT_Y,
    JK_SUBJECT_HAND_X,
    JK_SUBJECT_HAND_Y,
    JK_SUBJECT_LEFT,
    JK_SUBJECT_RIGHT,
    JK_SUBJECT_TOP,
    JK_SUBJECT_BOTTOM,
    JK_SUBJECT_HAND_Z,
    JK_SUBJECT_FRONT_SIZE, /* a size is the square root of an area */
    JK_SUBJECT_SIZE,
    JK_SUBJECT_SPREAD_X, /* standard deviations */
    JK_SUBJECT_SPREAD_Y,
    JK_SUBJECT_SLANT,  /* how far x moves over one standard deviation of y */
    JK_SUBJECT_TILT_X, /* how far z moves over one of x, */
    JK_SUBJECT_TILT_Y, /* and of y */
    JK_SUBJECT_HAND_SIZE,
    JK_SUBJECT_HAND_SPREAD_X,
    JK_SUBJECT_HAND_SPREAD_Y,
    JK_SUBJECT_HAND_SLANT,
    JK_SUBJECT_HAND_TILT_X,
    JK_SUBJECT_HAND_TILT_Y,
    JK_SUBJECT_HAND_OUTLINE,
    JK_SUBJECT_AT_LEFT, /* how much of each edge of the view it covers */
    JK_SUBJECT_AT_RIGHT,
    JK_SUBJECT_AT_TOP,
    JK_SUBJECT_AT_BOTTOM,
    JK_SUBJECT_MEASURES,
} jk_subject_measure;

typedef struct {
    int16_t mm[JK_SUBJECT_MEASURES];
} jk_subject;

/* The distance of what stays in view and is no hand, such as a table, in each cell of a grid. */
typedef struct {
    uint16_t cell_mm[JK_MOTION_BACKGROUND_SIDE * JK_MOTION_BACKGROUND_SIDE];
    bool started;
} jk_motion_background;

typedef struct {
    jk_subject last;  /* that was present */
    bool was_present; /* at the last step */
    /* Moving averages: of the subject's place over a second or so, and of its place and size over a
     * quarter of that. */
    int32_t rest_mm_q4[4], recent_mm_q4[JK_SUBJECT_SIZE + 1];
    int32_t rest_left_ms; /* for how much longer they hold without a subject */
} jk_motion_history;

/* {0} is a fresh start. */
typedef struct {
    jk_motion_background background;
    jk_subject subject; /* of the last step */
    jk_motion_history history;
    uint32_t stepped_ms;
    int32_t late_ms; /* of that step; negative if it was early */
} jk_motion;

/* Takes every frame, as `sensor` delivers it, with what jk_preprocess_run found in it. Returns
 * whether the network must take a step, and only then writes `features`. Time may wrap around. */
bool jk_motion_step(jk_motion *motion, const jk_preprocess *settings, const jk_sensor *sensor,
                    const uint16_t *frame_mm, const jk_hand *hand, uint32_t time_ms,
                    int8_t features[JK_MOTION_FEATURES]);

/* The first half of a step. It replaces `subject`, which is the last step's, by this frame's. */
void jk_subject_find(jk_subject *subject, jk_motion_background *background,
                     const jk_preprocess *settings, const jk_sensor *sensor,
                     const uint16_t *frame_mm, const jk_hand *hand);

/* The second half. Training calls it on subjects that it has varied. */
void jk_motion_encode(int8_t features[JK_MOTION_FEATURES], jk_motion_history *history,
                      const jk_subject *subject, uint32_t elapsed_ms);

#ifdef __cplusplus
}
#endif

#endif
