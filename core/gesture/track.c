/* Three things are made of the finder's object: how long it has been still, whether it is a hand,
 * and the hand's filtered place. */
#include "janken/track.h"

enum {
    AXES = 3,
    Z = 2,
    MAX_MM = 16000, /* along an axis, so that squares and their sums fit 32 bits */

    NOISE_TIME_MS = 15,  /* averages a fast sensor's frames, and hardly delays a slow one's */
    MAX_FRAME_MS = 100,  /* the most that a single frame stands for */
    MEAN_TIME_MS = 1000, /* a stay's mean place follows a drift at this pace */
    MAX_EXCURSION_MS = 150,

    MAX_HAND_CM2 = 500, /* with its forearm. A body or a wall is larger */
    DROPOUT_MS = 250,   /* a hand that is lost for less than this has not gone */
    LEAP_MM = 80,       /* what is this much further than a hand could go is something behind it */
    HAND_RADIUS_MM = 40,
    FIXTURE_RADIUS_MM = 70,
    FIXTURE_MS = 500,     /* what is no hand becomes a fixture after staying so long, */
    ABANDONED_MS = 30000, /* and what seemed to be one, after this */
    MISSING_MS = 3000,    /* a fixture that is missing for this long has been taken away */

    RESTING_TIME_MS = 1000,
    LAG_TIME_MS = 150,
    FINE_LAG_Q4 = 32, /* a lag that halves the time constant: about the finder's noise */
    COARSE_LAG_Q4 = 44,
    VELOCITY_TIME_MS = 60,
};

/* Arithmetic ----------------------------------------------------------------------------------- */

static int32_t clamp_to(int64_t value, int32_t limit)
{
    return value < -limit ? -limit : value > limit ? limit : (int32_t)value;
}

static uint16_t at_most_ms(uint32_t time_ms, uint16_t limit_ms)
{
    return time_ms < limit_ms ? (uint16_t)time_ms : limit_ms;
}

/* Of a vector whose parts are at most 2 * MAX_MM. */
static uint16_t length_of(const int32_t vector[AXES])
{
    uint32_t square = 0, root = 0;
    for (int i = 0; i < AXES; i++) {
        square += (uint32_t)(vector[i] * vector[i]);
    }
    for (uint32_t bit = 1u << 15; bit > 0; bit >>= 1) {
        root |= (root | bit) * (root | bit) <= square ? bit : 0;
    }
    return (uint16_t)root;
}

static bool is_near(const jk_place *a, const jk_place *b, uint32_t within_mm)
{
    int64_t square_q8 = 0;
    for (int i = 0; i < AXES; i++) {
        square_q8 += (int64_t)(a->q4[i] - b->q4[i]) * (a->q4[i] - b->q4[i]);
    }
    return square_q8 < 256 * (int64_t)within_mm * within_mm;
}

/* One step of a first-order low-pass filter with this time constant. */
static void low_pass(int32_t values[AXES], const int32_t targets[AXES], uint32_t time_ms,
                     uint32_t elapsed_ms)
{
    int32_t share_q10 = (int32_t)(1024 * elapsed_ms / (time_ms + elapsed_ms));
    for (int i = 0; i < AXES; i++) {
        int32_t step = (targets[i] - values[i]) * share_q10;
        values[i] += (step + (step < 0 ? -512 : 512)) / 1024;
    }
}

/* How far a place in the frame is from the middle of the view, towards the frame's top left. */
static int32_t offset_q4(int32_t place_q8, uint16_t zones, uint16_t fov_cdeg, uint16_t distance_mm)
{
    int64_t slope_q24 = (int64_t)(128 * zones - place_q8) * jk_zone_slope_q16(fov_cdeg, zones);
    return clamp_to(slope_q24 * distance_mm / (1 << 20), 16 * MAX_MM);
}

static jk_place place_of(const jk_hand *hand, const jk_sensor *sensor)
{
    jk_sensor upright = jk_sensor_upright(sensor);
    return (jk_place){{offset_q4(hand->x_q8, upright.width, upright.fov_x_cdeg, hand->distance_mm),
                       offset_q4(hand->y_q8, upright.height, upright.fov_y_cdeg, hand->distance_mm),
                       clamp_to(16 * (int64_t)hand->distance_mm, 16 * MAX_MM)}};
}

/* Stillness ------------------------------------------------------------------------------------ */

static jk_stay new_stay(const jk_place *place, uint32_t elapsed_ms)
{
    return (jk_stay){*place, at_most_ms(elapsed_ms, MAX_FRAME_MS)};
}

/* False, and no change, if `place` is outside the radius. */
static bool extend_stay(jk_stay *stay, const jk_place *place, uint32_t radius_mm,
                        uint32_t elapsed_ms)
{
    if (stay->duration_ms == 0 || !is_near(place, &stay->place, radius_mm)) {
        return false;
    }
    low_pass(stay->place.q4, place->q4, at_most_ms(stay->duration_ms, MEAN_TIME_MS), elapsed_ms);
    stay->duration_ms = at_most_ms(stay->duration_ms + elapsed_ms, UINT16_MAX);
    return true;
}

/* The finder's centre sometimes jumps away and back, which does not end a stay. */
static void follow_stay(jk_tracker *tracker, const jk_place *found, uint16_t still_mm,
                        uint32_t elapsed_ms)
{
    low_pass(tracker->object.q4, found->q4, tracker->stay.duration_ms ? NOISE_TIME_MS : 0,
             elapsed_ms);
    if (extend_stay(&tracker->stay, &tracker->object, still_mm, elapsed_ms)) {
        return;
    }
    jk_stay left = tracker->stay;
    bool has_returned = left.duration_ms <= MAX_EXCURSION_MS &&
                        extend_stay(&tracker->before, &tracker->object, still_mm, elapsed_ms);
    tracker->stay = has_returned ? tracker->before : new_stay(&tracker->object, elapsed_ms);
    tracker->before = left;
}

/* Presence ------------------------------------------------------------------------------------- */

static bool is_fixture(const jk_tracker *tracker, const jk_place *place)
{
    for (int i = 0; i < JK_TRACKER_FIXTURES; i++) {
        if (tracker->fixtures[i].q4[Z] > 0 &&
            is_near(place, &tracker->fixtures[i], FIXTURE_RADIUS_MM)) {
            return true;
        }
    }
    return false;
}

static void remember_fixture(jk_tracker *tracker, const jk_place *place)
{
    if (!is_fixture(tracker, place)) {
        for (int i = JK_TRACKER_FIXTURES - 1; i > 0; i--) {
            tracker->fixtures[i] = tracker->fixtures[i - 1];
        }
        tracker->fixtures[0] = *place;
    }
}

/* The finder reports the nearest thing, so a fixture well in front of that is there no longer. */
static void forget_missing_fixtures(jk_tracker *tracker, bool is_view_empty)
{
    uint16_t clear_ms = is_view_empty ? tracker->unseen_ms : tracker->settled.duration_ms;
    if (clear_ms < MISSING_MS) {
        return;
    }
    int32_t clear_to_q4 =
        is_view_empty ? INT32_MAX : tracker->settled.place.q4[Z] - 16 * FIXTURE_RADIUS_MM;
    for (int i = 0, kept = 0; i < JK_TRACKER_FIXTURES; i++) {
        jk_place fixture = tracker->fixtures[i];
        tracker->fixtures[i] = (jk_place){0};
        if (fixture.q4[Z] >= clear_to_q4) {
            tracker->fixtures[kept++] = fixture;
        }
    }
}

/* A hand is whatever is small enough and new. What it uncovers by leaving is not new. */
static bool is_hand(const jk_tracker *tracker, const jk_hand *hand, const jk_place *found)
{
    if (hand->area_cm2 > MAX_HAND_CM2) {
        return false;
    }
    if (!tracker->track.present) {
        bool has_stayed = tracker->settled.duration_ms > 0 &&
                          is_near(found, &tracker->settled.place, FIXTURE_RADIUS_MM);
        return !has_stayed && !is_fixture(tracker, found);
    }
    int32_t receded_mm = (found->q4[Z] - tracker->last.q4[Z]) / 16;
    int32_t reach_mm = at_most_ms(tracker->unseen_ms, MAX_FRAME_MS) * 2 / 3;
    return receded_mm < reach_mm + LEAP_MM &&
           (is_near(found, &tracker->last, HAND_RADIUS_MM) || !is_fixture(tracker, found));
}

/* For the hand; or, without one, for whatever was found. */
static void follow_object(jk_tracker *tracker, const jk_place *found)
{
    uint32_t radius_mm = tracker->track.present ? HAND_RADIUS_MM : FIXTURE_RADIUS_MM;
    uint32_t elapsed_ms = at_most_ms(tracker->unseen_ms, DROPOUT_MS);
    if (!extend_stay(&tracker->settled, found, radius_mm, elapsed_ms)) {
        tracker->settled = new_stay(found, elapsed_ms);
    }
    if (tracker->settled.duration_ms >= (tracker->track.present ? ABANDONED_MS : FIXTURE_MS)) {
        remember_fixture(tracker, &tracker->settled.place);
        tracker->track.present = false;
    }
    tracker->last = *found;
    tracker->unseen_ms = 0;
}

/* The place ------------------------------------------------------------------------------------ */

static int16_t whole_mm(int32_t q4)
{
    return (int16_t)((q4 + (q4 < 0 ? -8 : 8)) / 16);
}

/* Noise falls on both sides of the filtered place, whereas a moving hand stays ahead of it. So the
 * filter quickens with the recent mean of that lag. */
static void filter_place(jk_tracker *tracker, const jk_place *found, uint32_t halving_q4)
{
    const uint32_t elapsed_ms = at_most_ms(tracker->unseen_ms, DROPOUT_MS);
    const jk_place before = tracker->hand;
    int32_t ahead_q4[AXES], velocity_mm_s[AXES];
    for (int i = 0; i < AXES; i++) {
        ahead_q4[i] = clamp_to(found->q4[i] - before.q4[i], 2 * MAX_MM);
    }
    low_pass(tracker->lag.q4, ahead_q4, LAG_TIME_MS, elapsed_ms);
    uint32_t lag_q4 = length_of(tracker->lag.q4);
    uint32_t time_ms =
        RESTING_TIME_MS * halving_q4 * halving_q4 / (halving_q4 * halving_q4 + lag_q4 * lag_q4);
    low_pass(tracker->hand.q4, found->q4, time_ms, elapsed_ms);
    for (int i = 0; i < AXES; i++) {
        int32_t step_q4 = tracker->hand.q4[i] - before.q4[i];
        velocity_mm_s[i] = clamp_to(step_q4 * 125 / (2 * (int32_t)elapsed_ms), MAX_MM);
    }
    low_pass(tracker->velocity_mm_s, velocity_mm_s, VELOCITY_TIME_MS, elapsed_ms);
}

static void follow_hand(jk_tracker *tracker, const jk_place *found, const jk_sensor *sensor)
{
    jk_track *track = &tracker->track;
    if (track->present) {
        filter_place(tracker, found, jk_sensor_is_coarse(sensor) ? COARSE_LAG_Q4 : FINE_LAG_Q4);
    } else {
        tracker->hand = *found;
        for (int i = 0; i < AXES; i++) {
            tracker->lag.q4[i] = tracker->velocity_mm_s[i] = 0;
        }
    }
    *track = (jk_track){.present = true,
                        .x_mm = whole_mm(tracker->hand.q4[0]),
                        .y_mm = whole_mm(tracker->hand.q4[1]),
                        .z_mm = whole_mm(tracker->hand.q4[Z]),
                        .speed_mm_s = length_of(tracker->velocity_mm_s)};
}

uint16_t jk_tracker_update(jk_tracker *tracker, const jk_sensor *sensor, const jk_hand *hand,
                           bool holds_posture, uint32_t elapsed_ms, uint16_t still_mm)
{
    jk_track *track = &tracker->track;
    const bool was_present = track->present;
    const jk_place found = place_of(hand, sensor);
    tracker->unseen_ms = at_most_ms(tracker->unseen_ms + elapsed_ms, MISSING_MS);
    if (hand->found) {
        follow_stay(tracker, &found, still_mm, elapsed_ms);
    } else {
        tracker->stay = tracker->before = (jk_stay){0};
    }
    if (hand->found && (holds_posture || is_hand(tracker, hand, &found))) {
        if (holds_posture || !track->present) {
            tracker->settled.duration_ms = 0;
        }
        follow_hand(tracker, &found, sensor);
        follow_object(tracker, &found);
    } else if (!track->present || tracker->unseen_ms >= DROPOUT_MS) {
        track->present = false;
        if (hand->found) {
            follow_object(tracker, &found);
        } else if (tracker->unseen_ms >= DROPOUT_MS) {
            tracker->settled.duration_ms = 0;
        }
        forget_missing_fixtures(tracker, !hand->found);
    }
    track->speed_mm_s = track->present ? track->speed_mm_s : 0;
    track->came = track->present && !was_present;
    track->went = was_present && !track->present;
    return tracker->stay.duration_ms;
}
