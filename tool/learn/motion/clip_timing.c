#include "learn/motion/clip_timing.h"

/* Shares of all of a clip's movement. */
#define CLIP_CLEAR_SHARE 0.15f
#define CLIP_DONE_SHARE 0.7f
#define CLIP_OVER_SHARE 0.95f

#define LONGEST_ACT_MS 5500
#define CLIP_GRACE_MS 600

/* Shares of a stroke's length. */
#define STRAY_SHARE 0.4f
#define RETURNED_SHARE 0.5f
#define ARRIVED_SHARE 0.15f

/* It is squared, so that the noise of a resting hand counts for little, and bounded, so that a hand
 * which leaves the view counts as no more than a fast one. */
static float movement_at(const jk_take *take, size_t step)
{
    const int16_t *before = take->subjects[step < 2 ? 0 : step - 2].mm,
                  *now = take->subjects[step].mm;
    float sum_mm = 0;
    for (int i = 0; i <= JK_SUBJECT_FRONT_SIZE; i++) {
        sum_mm += (float)abs(now[i] - before[i]);
    }
    return JK_MIN(sum_mm * sum_mm, 300 * 300);
}

static uint32_t time_of_share(const jk_take *take, float share)
{
    float left = 0;
    for (size_t step = 0; step < take->step_count; step++) {
        left += share * movement_at(take, step);
    }
    size_t step = 0;
    while (step + 1 < take->step_count && (left -= movement_at(take, step)) > 0) {
        step++;
    }
    return take->time_ms[step];
}

jk_act jk_clip_find_act(const jk_take *take)
{
    jk_act act = {.latest_ms = time_of_share(take, CLIP_OVER_SHARE) + CLIP_GRACE_MS};
    act.begin_ms = act.latest_ms - JK_MIN(act.latest_ms, LONGEST_ACT_MS);
    act.end_ms = JK_MIN(jk_take_duration_ms(take), act.latest_ms + CLIP_GRACE_MS);
    act.clear_ms = JK_MAX(time_of_share(take, CLIP_CLEAR_SHARE), act.begin_ms);
    act.done_ms = JK_MAX(time_of_share(take, CLIP_DONE_SHARE), act.begin_ms);
    return act;
}

/* How unlike two steps are, in place and in shape. */
static float gap_mm(const jk_take *take, size_t a, size_t b)
{
    float sum = 0;
    for (int i = 0; i < JK_SUBJECT_HAND_OUTLINE; i++) {
        float change = (float)(take->subjects[a].mm[i] - take->subjects[b].mm[i]);
        sum += change * change;
    }
    return sqrtf(sum);
}

/* Of the steps up to `last`, the one that is least like both `a` and `b`. */
static size_t furthest_step(const jk_take *take, size_t last, size_t a, size_t b)
{
    size_t furthest = 0;
    float most_mm = 0;
    for (size_t step = 0; step <= last; step++) {
        float mm = gap_mm(take, step, a) + gap_mm(take, step, b);
        if (mm > most_mm) {
            most_mm = mm;
            furthest = step;
        }
    }
    return furthest;
}

/* A wave comes to its turning point more than once, and a circle comes back another way. */
static bool is_retraced_once(const jk_take *take, size_t start, size_t turn)
{
    float length_mm = gap_mm(take, start, turn), stray_mm = STRAY_SHARE * length_mm, back_mm = 0;
    for (size_t step = 0; step < start; step++) {
        if (gap_mm(take, step, turn) < stray_mm) {
            return false;
        }
    }
    float left_mm = length_mm;
    for (size_t step = start; step < turn; step++) {
        left_mm = JK_MIN(left_mm, gap_mm(take, step, turn));
        if (gap_mm(take, step, turn) > left_mm + stray_mm) {
            return false;
        }
    }
    for (size_t step = turn; step < take->step_count; step++) {
        float off_mm = length_mm;
        for (size_t out = 0; out <= turn; out++) {
            off_mm = JK_MIN(off_mm, gap_mm(take, step, out));
        }
        back_mm = JK_MAX(back_mm, gap_mm(take, step, turn));
        if (off_mm > stray_mm || gap_mm(take, step, turn) < back_mm - stray_mm) {
            return false;
        }
    }
    return back_mm > RETURNED_SHARE * length_mm;
}

bool jk_clip_find_stroke(jk_act *stroke, const jk_take *take)
{
    size_t last = take->step_count - 1;
    if (take->time_ms[last] > 2 * LONGEST_ACT_MS) {
        return false;
    }
    size_t turn = furthest_step(take, last, 0, last);
    size_t start = furthest_step(take, turn, turn, turn), half = start, arrival = start;
    if (start == turn || !is_retraced_once(take, start, turn)) {
        return false;
    }
    float length_mm = gap_mm(take, start, turn);
    while (gap_mm(take, arrival, turn) > ARRIVED_SHARE * length_mm) {
        half += gap_mm(take, arrival++, turn) > length_mm / 2;
    }
    stroke->begin_ms = take->time_ms[start];
    stroke->clear_ms = take->time_ms[half];
    stroke->done_ms = take->time_ms[arrival];
    stroke->end_ms = take->time_ms[turn];
    stroke->latest_ms = stroke->done_ms + CLIP_GRACE_MS;
    return stroke->latest_ms - stroke->begin_ms <= LONGEST_ACT_MS;
}
