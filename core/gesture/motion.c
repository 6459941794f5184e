/* Paces the motion network's steps, and turns the subject's measures into its input. */
#include "janken/motion.h"

#include <string.h>

enum {
    EARLY_MS = 20,       /* a frame that comes this much before a step is due still takes it */
    USUAL_FRAME_MS = 60, /* so that a sensor a little over 15 Hz never has a frame left out */
    LONGEST_STEP_MS = 400,
    REST_MS = 1200,      /* the time constant of the subject's place of rest, */
    REST_KEPT_MS = 2000, /* which outlasts a swipe that leaves the view and returns */
    RECENT_MS = 250,     /* the same for its recent measures */
    BEHIND_MM = 170,
    REST_MEASURES = 4,
    PLACE_FEATURES = 2 + REST_MEASURES,
    NOTHING = JK_SUBJECT_MEASURES,
    MOVING_MEASURES = JK_SUBJECT_BOTTOM + 1,
    RECENT_MEASURES = JK_SUBJECT_SIZE + 1,
    HALF_SPEED_MM_S = 450,
    HALF_OFFSET_MM = 130,
    HALF_TRAVEL_MM = 70,
};

/* A feature that is one measure, less another, less its usual value. */
typedef struct {
    uint8_t measure, less;
    int16_t usual_mm, half_mm;
} shape_feature;

static const shape_feature shape_features[] = {
    {JK_SUBJECT_NEAR, NOTHING, 400, 400},         {JK_SUBJECT_Z, JK_SUBJECT_NEAR, 45, 50},
    {JK_SUBJECT_HAND_Z, JK_SUBJECT_NEAR, 30, 40}, {JK_SUBJECT_FRONT_X, JK_SUBJECT_X, 0, 40},
    {JK_SUBJECT_FRONT_Y, JK_SUBJECT_Y, 0, 50},    {JK_SUBJECT_HAND_X, JK_SUBJECT_X, 0, 40},
    {JK_SUBJECT_HAND_Y, JK_SUBJECT_Y, 0, 50},     {JK_SUBJECT_LEFT, JK_SUBJECT_X, -55, 70},
    {JK_SUBJECT_RIGHT, JK_SUBJECT_X, 55, 70},     {JK_SUBJECT_TOP, JK_SUBJECT_Y, -100, 90},
    {JK_SUBJECT_BOTTOM, JK_SUBJECT_Y, 100, 90},   {JK_SUBJECT_FRONT_SIZE, NOTHING, 80, 70},
    {JK_SUBJECT_SIZE, NOTHING, 125, 80},          {JK_SUBJECT_SPREAD_X, NOTHING, 30, 30},
    {JK_SUBJECT_SPREAD_Y, NOTHING, 55, 45},       {JK_SUBJECT_SLANT, NOTHING, 0, 30},
    {JK_SUBJECT_TILT_X, NOTHING, 0, 30},          {JK_SUBJECT_TILT_Y, NOTHING, 10, 40},
    {JK_SUBJECT_HAND_SIZE, NOTHING, 100, 50},     {JK_SUBJECT_HAND_SPREAD_X, NOTHING, 28, 20},
    {JK_SUBJECT_HAND_SPREAD_Y, NOTHING, 40, 25},  {JK_SUBJECT_HAND_SLANT, NOTHING, 0, 20},
    {JK_SUBJECT_HAND_TILT_X, NOTHING, 0, 20},     {JK_SUBJECT_HAND_TILT_Y, NOTHING, 5, 25},
    {JK_SUBJECT_HAND_OUTLINE, NOTHING, 800, 700}, {JK_SUBJECT_AT_LEFT, NOTHING, 0, 90},
    {JK_SUBJECT_AT_RIGHT, NOTHING, 0, 90},        {JK_SUBJECT_AT_TOP, NOTHING, 0, 90},
    {JK_SUBJECT_AT_BOTTOM, NOTHING, 0, 90},
};

#define SHAPE_FEATURES (sizeof shape_features / sizeof *shape_features)
_Static_assert(2 + PLACE_FEATURES + SHAPE_FEATURES + MOVING_MEASURES + RECENT_MEASURES ==
                   JK_MOTION_FEATURES,
               "all are written");

/* Reaches half of int8's range at `half`, so that small values stay distinct and none is cut. */
static int8_t compress(int32_t value, int32_t half)
{
    int32_t size = value < 0 ? -value : value;
    return (int8_t)((value < 0 ? -1 : 1) * (127 - 127 * half / (size + half)));
}

/* The top shows a hand's rise better than the middle does, as the forearm comes into view too. */
static const uint8_t rest_measures[REST_MEASURES] = {JK_SUBJECT_NEAR, JK_SUBJECT_X, JK_SUBJECT_Y,
                                                     JK_SUBJECT_TOP};

/* When a hand leaves the view, the nearest thing is whatever stood behind it. */
static bool is_present(const jk_motion_history *history, const jk_subject *subject)
{
    int32_t near_mm = subject->mm[JK_SUBJECT_NEAR];
    bool was_behind = history->rest_left_ms > 0 &&
                      near_mm > history->last.mm[JK_SUBJECT_NEAR] + BEHIND_MM &&
                      near_mm > history->rest_mm_q4[0] / 16 + BEHIND_MM;
    return near_mm > 0 && !was_behind;
}

static void follow_averages(jk_motion_history *history, const int16_t *mm, int32_t elapsed_ms)
{
    bool is_known = history->rest_left_ms > 0;
    int32_t rest_q8 = is_known ? 256 * elapsed_ms / (REST_MS + elapsed_ms) : 256;
    int32_t recent_q8 = is_known ? 256 * elapsed_ms / (RECENT_MS + elapsed_ms) : 256;
    for (int i = 0; i < REST_MEASURES; i++) {
        history->rest_mm_q4[i] +=
            (16 * mm[rest_measures[i]] - history->rest_mm_q4[i]) * rest_q8 / 256;
    }
    for (int i = 0; i < RECENT_MEASURES; i++) {
        history->recent_mm_q4[i] += (16 * mm[i] - history->recent_mm_q4[i]) * recent_q8 / 256;
    }
    /* Something that was seen for a moment is soon forgotten. */
    history->rest_left_ms += REST_KEPT_MS / 6;
    history->rest_left_ms =
        history->rest_left_ms < REST_KEPT_MS ? history->rest_left_ms : REST_KEPT_MS;
}

/* Where the subject is, or was last seen: in the view, and from where it has been of late. A return
 * stroke closes that gap. */
static void write_place(int8_t features[PLACE_FEATURES], const jk_motion_history *history)
{
    const int16_t *mm = history->last.mm;
    *features++ = compress(mm[JK_SUBJECT_X], mm[JK_SUBJECT_NEAR] / 3 + 1);
    *features++ = compress(mm[JK_SUBJECT_Y], mm[JK_SUBJECT_NEAR] / 3 + 1);
    for (int i = 0; i < REST_MEASURES; i++) {
        *features++ = compress(mm[rest_measures[i]] - history->rest_mm_q4[i] / 16, HALF_OFFSET_MM);
    }
}

static void write_shape_and_speed(int8_t *features, const jk_motion_history *history,
                                  const int16_t *mm, int32_t elapsed_ms)
{
    const int16_t *last_mm = history->was_present ? history->last.mm : mm;
    for (const shape_feature *f = shape_features; f < shape_features + SHAPE_FEATURES; f++) {
        int32_t less_mm = f->less == NOTHING ? 0 : mm[f->less];
        *features++ = compress(mm[f->measure] - less_mm - f->usual_mm, f->half_mm);
    }
    for (int i = 0; i < MOVING_MEASURES; i++) {
        *features++ = compress((mm[i] - last_mm[i]) * 1000 / elapsed_ms, HALF_SPEED_MM_S);
    }
    /* On a coarse sensor a step's speed is either nothing or a whole zone. These are steadier. */
    for (int i = 0; i < RECENT_MEASURES; i++) {
        *features++ = compress(mm[i] - history->recent_mm_q4[i] / 16, HALF_TRAVEL_MM);
    }
}

void jk_motion_encode(int8_t features[JK_MOTION_FEATURES], jk_motion_history *history,
                      const jk_subject *subject, uint32_t elapsed_ms)
{
    int32_t step_ms =
        elapsed_ms > LONGEST_STEP_MS ? LONGEST_STEP_MS : (int32_t)elapsed_ms + (elapsed_ms == 0);
    bool present = is_present(history, subject);
    memset(features, 0, JK_MOTION_FEATURES);
    features[0] = compress(step_ms - JK_MOTION_STEP_MS, JK_MOTION_STEP_MS);
    features[1] = present ? 64 : 0;
    if (present) {
        follow_averages(history, subject->mm, step_ms);
        write_shape_and_speed(features + 2 + PLACE_FEATURES, history, subject->mm, step_ms);
        history->last = *subject;
    } else {
        history->rest_left_ms =
            history->rest_left_ms > step_ms ? history->rest_left_ms - step_ms : 0;
    }
    history->was_present = present;
    if (history->rest_left_ms > 0) {
        write_place(features + 2, history);
    }
}

bool jk_motion_step(jk_motion *motion, const jk_preprocess *settings, const jk_sensor *sensor,
                    const uint16_t *frame_mm, const jk_hand *hand, uint32_t time_ms,
                    int8_t features[JK_MOTION_FEATURES])
{
    bool started = motion->background.started;
    uint32_t elapsed_ms = started ? time_ms - motion->stepped_ms : JK_MOTION_STEP_MS;
    int32_t late_ms = motion->late_ms - JK_MOTION_STEP_MS +
                      (int32_t)(elapsed_ms < LONGEST_STEP_MS ? elapsed_ms : LONGEST_STEP_MS);
    if (late_ms < -EARLY_MS && elapsed_ms < USUAL_FRAME_MS) {
        return false;
    }
    /* The next step makes up for this one's lateness, as far as that keeps the steps even. */
    motion->late_ms = late_ms < -EARLY_MS ? -EARLY_MS : late_ms > EARLY_MS ? EARLY_MS : late_ms;
    motion->stepped_ms = time_ms;
    jk_subject_find(&motion->subject, &motion->background, settings, sensor, frame_mm, hand);
    jk_motion_encode(features, &motion->history, &motion->subject, elapsed_ms);
    return true;
}
