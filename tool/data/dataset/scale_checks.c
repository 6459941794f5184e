/* Judges whether frames are in the right unit, by their range and by the size of the hand. */
#include "data/dataset/evidence.h"

/* Recordings of real hands have a median area of 4,600 to 50,000 mm², with the forearm. */
#define SMALLEST_HAND_MM2 1000
#define USUAL_HAND_MM2 11000
#define LARGEST_HAND_MM2 65000
#define NEAREST_HAND_MM 100 /* nearer, it may fill the view, or be mostly outside it */
#define FAR_HAND_MM 600     /* nearer, a table or a wall may be as near as it is */
#define FEWEST_HAND_ZONES 6
#define LARGEST_IN_METRES 13
#define SHORTEST_SCENE_MM 66
#define SMALLEST_UNIT_STEP 3.3 /* quarter millimetres, less a hand's own movement */

typedef struct {
    double valid, nearest, middle, farthest;
} frame_outline;

static frame_outline outline_frame(const jk_evidence *frames, size_t index)
{
    double sum = 0;
    frame_outline outline = {.nearest = INFINITY};
    for (size_t zone = 0; zone < frames->zones; zone++) {
        double mm = distance_at(frames, frames->samples[index], zone);
        outline.valid += mm > 0;
        outline.nearest = mm > 0 ? fmin(outline.nearest, mm) : outline.nearest;
        outline.farthest = fmax(outline.farthest, mm);
        sum += mm;
    }
    outline.middle = sum / fmax(outline.valid, 1);
    return outline;
}

/* Whether `large` is `small` at another scale. Metres have been rounded to a few values, which a
 * sensor in sunlight gives too, but not with a hand before it. A flat
 * frame proves nothing, since a hand that covers the sensor is as flat as a wall. */
static bool is_rescaled(frame_outline small, frame_outline large, size_t zones, bool has_hand)
{
    double scale = large.middle / small.middle;
    bool has_shape = large.farthest > 1.5 * large.nearest || large.valid < 0.7 * (double)zones;
    bool has_same_shape = relative_step(small.nearest * scale, large.nearest) < 0.12 &&
                          relative_step(small.farthest * scale, large.farthest) < 0.12;
    return small.valid >= FEWEST_HAND_ZONES && relative_step(small.valid, large.valid) < 0.15 &&
           scale > SMALLEST_UNIT_STEP &&
           ((has_shape && has_same_shape) || (has_hand && small.farthest <= 4 && scale > 100));
}

/* Among frames that do not follow each other, some are as alike by chance. Such frames often jump
 * in other ways too. */
bool jk_check_one_unit(jk_implausibility *why, const jk_evidence *frames)
{
    frame_outline before = outline_frame(frames, 0);
    size_t rescalings = 0, other_jumps = 0;
    for (size_t i = 1; i < frames->count; i++) {
        frame_outline after = outline_frame(frames, i);
        bool has_hand = shows_hand(frames, frames->samples[i]);
        if (!is_rescaled(before, after, frames->zones, has_hand) &&
            !is_rescaled(after, before, frames->zones, has_hand)) {
            other_jumps += relative_step(before.middle, after.middle) > 0.15;
        } else if (rescalings++ == 0) {
            EXPLAIN(why->cause, "at frame %zu, every distance becomes about %.2g times what it was",
                    i + 1, after.middle / before.middle);
        }
        before = after;
    }
    EXPLAIN(why->remedy,
            "If the unit changes there, divide the file, and import each part with its own --unit");
    return rescalings == 0 || 5 * other_jumps > frames->count;
}

typedef struct {
    double distance_mm, area_mm2;
    double small_area_mm2; /* a quarter of the frames have less */
} hand_size;

/* The hand is what lies within a fifth of the nearest distance. That leaves out a few stray zones,
 * and the few millimetres that a cover glass reads. It is all 0 if no frame should show one. */
static hand_size measure_hand(const jk_evidence *frames)
{
    const jk_sensor *sensor = &frames->dataset->sensor;
    double view =
        4 * tan(sensor->fov_x_cdeg * M_PI / 36000) * tan(sensor->fov_y_cdeg * M_PI / 36000);
    double distances[SAMPLED_FRAMES], areas[SAMPLED_FRAMES],
        *mm = jk_alloc(frames->zones, sizeof *mm);
    size_t found = 0, sampled = JK_MIN(frames->count, SAMPLED_FRAMES),
           strays = (frames->zones + 60) / 100;
    for (size_t i = 0; view > 0 && i < sampled; i++) {
        const jk_sample *sample = frames->samples[i * frames->count / sampled];
        size_t valid = 0, near = 0, glass = 0;
        for (size_t zone = 0; zone < frames->zones; zone++) {
            mm[valid] = distance_at(frames, sample, zone);
            valid += mm[valid] > 0;
        }
        qsort(mm, valid, sizeof *mm, jk_compare_doubles);
        while (glass < valid && mm[glass] < mm[valid * 3 / 4] / 40) {
            glass++;
        }
        if (valid > glass + strays && shows_hand(frames, sample)) {
            double distance = distances[found] = mm[glass + strays];
            while (glass + near < valid && mm[glass + near] <= 1.2 * distance) {
                near++;
            }
            areas[found++] = view * distance * distance * (double)near / (double)frames->zones;
        }
    }
    free(mm);
    qsort(distances, found, sizeof *distances, jk_compare_doubles);
    qsort(areas, found, sizeof *areas, jk_compare_doubles);
    /* A hand may cross the view in a few frames of a clip. */
    size_t small = frames->dataset->kind == JK_SAMPLE_CLIP ? 0 : found / 4;
    return found ? (hand_size){distances[found / 2], areas[found / 2], areas[small]}
                 : (hand_size){0};
}

static bool is_hand_sized(hand_size hand, double scale)
{
    double distance = hand.distance_mm * scale, area = hand.area_mm2 * scale * scale;
    return !(distance < NEAREST_HAND_MM && area < SMALLEST_HAND_MM2) &&
           !(distance > FAR_HAND_MM && area > LARGEST_HAND_MM2 &&
             hand.small_area_mm2 * scale * scale > 0.6 * LARGEST_HAND_MM2);
}

/* Names the unit that brings the hand nearest to its usual size, and the next best if that may be
 * right too. Values that are all multiples of 16 were scaled by just that. */
static void advise_unit(jk_implausibility *why, const jk_evidence *frames, hand_size hand)
{
    static const struct {
        double mm;
        const char *name, *option;
    } units[] = {
        {1, "millimetres", "mm"},
        {10, "centimetres", "cm"},
        {25.4, "inches", "in"},
        {1000, "metres", "m"},
        {0.5, "halves of a millimetre", "0.5"},
        {0.25, "quarters of a millimetre", "0.25"},
        {0.2, "fifths of a millimetre", "0.2"},
        {0.125, "eighths of a millimetre", "0.125"},
        {0.1, "tenths of a millimetre", "0.1"},
        {0.0625, "sixteenths of a millimetre", "0.0625"},
    };
    double misfits[JK_COUNT(units)];
    size_t best = 0, second = 0;
    for (size_t i = 0; i < JK_COUNT(units); i++) {
        double scale = units[i].mm / frames->read_as.mm_per_unit;
        bool is_exact = fabs(scale * frames->common_factor - 1) < 1e-6 && scale < 1;
        bool fits = scale != 1 && frames->farthest_mm * scale <= JK_LONGEST_RANGE_MM &&
                    (hand.area_mm2 > 0 ? is_hand_sized(hand, scale) : is_exact);
        misfits[i] = !fits      ? INFINITY
                     : is_exact ? 0
                                : 1 + fabs(log(hand.area_mm2 * scale * scale / USUAL_HAND_MM2));
        /* Of the small units, ST's raw quarters are by far the commonest. */
        misfits[i] -= units[i].mm == 0.25 && !is_exact ? 0.7 : 0;
        misfits[i] += units[i].mm == 0.5 && !is_exact ? 2 : 0;
        /* Metres that were rounded to millimetres have lost the hand. */
        misfits[i] = scale == 1000 && frames->farthest_mm <= LARGEST_IN_METRES ? -1 : misfits[i];
        second = misfits[i] < misfits[best]                       ? best
                 : second == best || misfits[i] < misfits[second] ? i
                                                                  : second;
        best = misfits[i] < misfits[best] ? i : best;
    }
    if (frames->farthest_mm <= frames->read_as.mm_per_unit) {
        EXPLAIN(why->remedy, "%s they were divided by a range, give that to --unit in millimetres",
                frames->read_as.mm_per_unit == 1 ? "If its numbers are metres, add --unit m; if"
                                                 : "No number is over 1. If");
        return;
    }
    EXPLAIN(why->remedy, "If it is no preview, give the millimetres in one of its units to --unit");
    /* A preview is stretched to fill all 16 bits. */
    if (!isinf(misfits[best]) && (frames->farthest_mm < 60000 || frames->common_factor > 1)) {
        bool has_second = misfits[best] > 0 && !isinf(misfits[second]);
        EXPLAIN(why->remedy, "If its numbers are %s, add --unit %s%s%s%s%s", units[best].name,
                units[best].option, has_second ? "; if " : "", has_second ? units[second].name : "",
                has_second ? ", --unit " : "", has_second ? units[second].option : "");
    }
}

bool jk_check_scale(jk_implausibility *why, const jk_evidence *frames)
{
    hand_size hand = measure_hand(frames);
    bool doubts_range = !frames->read_as.range_is_vouched;
    advise_unit(why, frames, hand);
    if (doubts_range && frames->farthest_mm == UINT8_MAX && frames->read_as.mm_per_unit == 1 &&
        hand.distance_mm < NEAREST_HAND_MM) {
        EXPLAIN(why->cause, "its values end at 255, so it is probably an 8-bit preview");
        EXPLAIN(why->remedy,
                "Use the 16-bit original; or, if these are distances, give their --unit");
    } else if (frames->read_as.mm_per_unit == 1000 && frames->farthest_mm == 1000) {
        EXPLAIN(why->cause, "its numbers end at exactly 1, so they may be fractions, not metres");
    } else if (doubts_range && frames->farthest_mm < SHORTEST_SCENE_MM) {
        EXPLAIN(why->cause, "nothing in it would be farther than %d mm", frames->farthest_mm);
    } else if (doubts_range && frames->beyond_range > frames->valid / 10) {
        EXPLAIN(why->cause,
                "many of its distances would be beyond %d metres, as in a stretched preview",
                JK_LONGEST_RANGE_MM / 1000);
    } else if (hand.area_mm2 > 0 && !is_hand_sized(hand, 1)) {
        why->is_by_hand = true;
        EXPLAIN(
            why->cause,
            "the nearest thing in it would be %.0f mm away and %.0f mm across, which is no hand",
            hand.distance_mm, sqrt(hand.area_mm2));
    } else if (doubts_range && frames->read_as.mm_per_unit == 1 &&
               frames->distinct >= FEWEST_VALUES &&
               (frames->common_factor == 2 || frames->common_factor == 4)) {
        EXPLAIN(why->cause, "every one of its distances is a multiple of %d",
                frames->common_factor);
        EXPLAIN(
            why->remedy,
            "If it counts %d to a millimetre, add --unit %g; if it is in millimetres, --unit mm",
            frames->common_factor, 1.0 / frames->common_factor);
    } else {
        return true;
    }
    return false;
}
