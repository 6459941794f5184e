#include "data/dataset/plausibility.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "data/dataset/evidence.h"
#include "janken/vl53l5.h"

#define NEAREST_MARKER_MM 4000 /* a nearer limit, such as 400, stands in for a wall */
#define COARSE_ZONES 200       /* with fewer, the wrong order is only a little rougher */
#define FEWEST_NEIGHBOURS 200  /* pairs of zones, for their roughness to mean something */
#define FEWEST_NOISY_PAIRS 500
#define HAND_DEPTH 1.3 /* from its nearest distance to its farthest */

bool jk_class_shows_hand(const jk_dataset *dataset, int label)
{
    static const char *const names[] = {"none",  "empty",   "background", "nothing", "idle",
                                        "other", "unknown", "no_hand",    "nohand",  "negative"};
    for (size_t i = 0; label != JK_NO_LABEL && i < JK_COUNT(names); i++) {
        if (strcasecmp(dataset->classes.items[label], names[i]) == 0) {
            return false;
        }
    }
    return label != JK_NO_LABEL;
}

int jk_compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void measure_range(jk_evidence *frames)
{
    size_t *counts = jk_alloc(JK_NO_RETURN, sizeof *counts);
    for (size_t i = 0; i < frames->count; i++) {
        for (size_t zone = 0; zone < frames->zones; zone++) {
            counts[distance_at(frames, frames->samples[i], zone)]++;
        }
    }
    for (uint16_t mm = JK_NO_RETURN - 1; mm > 0; mm--) {
        if (counts[mm] == 0) {
            continue;
        }
        frames->valid += counts[mm];
        frames->beyond_range += mm > JK_LONGEST_RANGE_MM ? counts[mm] : 0;
        frames->with_bit_15 +=
            mm > INT16_MAX && mm - INT16_MAX < JK_LONGEST_RANGE_MM ? counts[mm] : 0;
        frames->farthest_mm = JK_MAX(frames->farthest_mm, mm);
        frames->distinct++;
        frames->in_range_if_swapped +=
            __builtin_bswap16(mm) <= JK_LONGEST_RANGE_MM ? counts[mm] : 0;
        if (mm >= NEAREST_MARKER_MM &&
            (!frames->marker_mm || counts[mm] > counts[frames->marker_mm])) {
            frames->marker_mm = mm;
        }
        for (uint16_t rest = mm, previous; rest > 0; frames->common_factor = previous) {
            previous = rest;
            rest = frames->common_factor % rest;
        }
    }
    /* Drivers have pairs of markers, such as 8190 and 8191. */
    for (int mm = 1, marker = frames->marker_mm; marker > 0 && mm < UINT16_MAX; mm++) {
        frames->at_marker += abs(mm - marker) <= 1 ? counts[mm] : 0;
        frames->near_marker +=
            abs(mm - marker) > 1 && abs(mm - marker) < marker / 25 ? counts[mm] : 0;
    }
    frames->at_one = counts[1];
    frames->near_one = counts[2] + counts[3] + counts[4];
    frames->many = JK_MAX(frames->valid / 200, 3);
    free(counts);
}

/* The mean relative step from a zone to the one below it, if the frames were `width` zones wide,
 * and had each zone at its place in `places`, or at its own if that is NULL. An edge counts as a
 * step of a fifth. */
static double roughness(const jk_evidence *frames, size_t width, const size_t *places)
{
    size_t sampled = JK_MIN(frames->count, SAMPLED_FRAMES);
    double sum = 0;
    for (size_t i = 0; i < sampled; i++) {
        const jk_sample *sample = frames->samples[i * frames->count / sampled];
        for (size_t upper = 0, lower = width; lower < frames->zones; upper++, lower++) {
            double a = distance_at(frames, sample, places ? places[upper] : upper);
            double b = distance_at(frames, sample, places ? places[lower] : lower);
            sum += fmin(relative_step(a, b), 0.1);
        }
    }
    return sum / (double)(frames->zones - width);
}

/* A square frame is as smooth either way, so its order cannot be told. A bare floor is smoother in
 * the wrong order, by the frame's aspect ratio, so a scene without a hand must do better than that.
 */
static bool check_order(jk_implausibility *why, const jk_evidence *frames)
{
    const jk_sensor *sensor = &frames->dataset->sensor;
    bool transposed = frames->read_as.transposed;
    if (sensor->width == sensor->height || frames->zones * frames->count < FEWEST_NEIGHBOURS) {
        return true;
    }
    size_t *turned = jk_alloc(frames->zones, sizeof *turned);
    for (size_t zone = 0; zone < frames->zones; zone++) {
        turned[zone] = zone % sensor->height * sensor->width + zone / sensor->height;
    }
    double as_read = roughness(frames, sensor->width, NULL);
    double other = transposed ? roughness(frames, sensor->width, turned)
                              : roughness(frames, sensor->height, NULL);
    free(turned);
    double aspect = (double)sensor->width / sensor->height;
    EXPLAIN(why->cause, "its frames are much smoother when read %s",
            transposed ? "row by row" : "column by column");
    EXPLAIN(why->remedy, "%s --transpose", transposed ? "Leave out" : "Add");
    return as_read <= 1.12 * other *
                          (shows_hand(frames, frames->samples[0]) && frames->zones < COARSE_ZONES
                               ? 1
                               : fmax(aspect, 1));
}

/* Gives the zones whose numbers start with the digits of `number` the places from `place` on, and
 * returns the next. Zones are numbered from `first`. */
static size_t place_as_text(size_t *places, size_t place, size_t number, size_t first, size_t zones)
{
    if (number - first < zones) {
        places[number - first] = place++;
        for (size_t digit = 0; digit <= 9; digit++) {
            place = place_as_text(places, place, 10 * number + digit, first, zones);
        }
    }
    return place;
}

/* Columns that are sorted by their names have z10 after z1. With few returns, any order is smooth.
 */
static bool check_text_order(jk_implausibility *why, const jk_evidence *frames)
{
    size_t zones = frames->zones, width = frames->dataset->sensor.width;
    if (zones < 64 || frames->valid < JK_MAX(FEWEST_NEIGHBOURS, zones * frames->count / 2) ||
        !shows_hand(frames, frames->samples[0])) {
        return true;
    }
    size_t *places = jk_alloc(zones, sizeof *places);
    double sorted = INFINITY;
    for (size_t first = 0; first <= 1; first++) {
        size_t place = !first; /* zone 0 stays in front */
        for (size_t digit = 1; digit <= 9; digit++) {
            place = place_as_text(places, place, digit, first, zones);
        }
        sorted = fmin(sorted, roughness(frames, width, places));
    }
    free(places);
    EXPLAIN(why->cause, "its zones seem to be sorted as text, with the tenth before the second");
    EXPLAIN(why->remedy, "Give the columns their numbered names, or put them in order");
    return roughness(frames, width, NULL) <= 1.15 * sorted;
}

/* Scaled distances would also fill the gap between the longest range and 32768. */
static bool check_bit_15(jk_implausibility *why, const jk_evidence *frames)
{
    EXPLAIN(why->cause, "many of its distances have bit 15 set, as a VL53L9CX's raw ones do");
    why->remedy[0] = '\0';
    return frames->with_bit_15 < frames->many || frames->with_bit_15 < frames->beyond_range ||
           frames->at_marker == frames->with_bit_15 || frames->common_factor > 1;
}

/* Values that were scaled by 256 also fit, but their low bytes are all 0. */
static bool check_byte_order(jk_implausibility *why, const jk_evidence *frames)
{
    EXPLAIN(why->cause, "its numbers would be distances if their two bytes were swapped");
    EXPLAIN(why->remedy,
            "Read the sensor's bytes in the other order, or save it after NumPy's .byteswap()");
    return frames->beyond_range <= frames->valid / 10 || frames->common_factor % 16 == 0 ||
           frames->in_range_if_swapped < frames->valid - frames->valid / 50 ||
           frames->distinct < FEWEST_VALUES || frames->read_as.mm_per_unit != 1;
}

static bool check_marker(jk_implausibility *why, const jk_evidence *frames)
{
    double marker = frames->marker_mm / frames->read_as.mm_per_unit;
    EXPLAIN(why->cause, "many zones read exactly %g, and few read anything near it", marker);
    EXPLAIN(why->remedy, "If that means no return, add --no-return %g", marker);
    return frames->at_marker < frames->many || frames->at_marker < 10 * frames->near_marker;
}

/* A cover glass may read 1 mm too, but then also 2 and 3. */
static bool check_ones(jk_implausibility *why, const jk_evidence *frames)
{
    EXPLAIN(why->cause, "many zones read exactly 1, and few read anything near it");
    EXPLAIN(why->remedy, "If that means no return, add --no-return 1");
    return frames->at_one < frames->many || frames->at_one < 10 * frames->near_one ||
           frames->farthest_mm <= UINT8_MAX || frames->read_as.mm_per_unit != 1;
}

/* A marker beyond any sensor's range must not be taken for a sign of another unit. */
static bool check_far_marker(jk_implausibility *why, const jk_evidence *frames)
{
    return frames->marker_mm <= JK_LONGEST_RANGE_MM || frames->at_marker < frames->beyond_range ||
           check_marker(why, frames);
}

/* ST's drivers start at 4x4, and then fill only the first 16 of their 64 values. */
static bool check_resolution(jk_implausibility *why, const jk_evidence *frames)
{
    size_t in_first_rows = 0;
    for (size_t i = 0; frames->zones == 64 && i < frames->count; i++) {
        for (size_t zone = 0; zone < 16 && shows_hand(frames, frames->samples[i]); zone++) {
            in_first_rows += distance_at(frames, frames->samples[i], zone) > 0;
        }
    }
    EXPLAIN(why->cause, "only its first 16 zones ever have a return, as at a resolution of 4x4");
    EXPLAIN(why->remedy, "Set the sensor to 8x8, and record again");
    return in_first_rows < frames->valid || frames->valid < FEWEST_VALUES;
}

static bool check_statuses(jk_implausibility *why, const jk_evidence *frames)
{
    size_t of_statuses = 0;
    for (size_t i = 0; i < frames->count; i++) {
        size_t good = 0, others = 0;
        for (size_t zone = 0; zone < frames->zones && others == 0; zone++) {
            uint16_t mm = distance_at(frames, frames->samples[i], zone);
            good += jk_vl53l5_status_is_valid(mm);
            others += mm > JK_LAST_STATUS && mm != JK_STATUS_NO_TARGET;
        }
        of_statuses += others == 0 && 2 * good > frames->zones;
    }
    EXPLAIN(why->cause, "many of its frames hold ST's statuses, not distances");
    EXPLAIN(why->remedy, "Check that these are the distances alone");
    return 4 * of_statuses < frames->count || of_statuses == frames->count;
}

/* On any surface, a zone is more like its neighbours than like a zone half a frame away. An empty
 * scene need show no surface: without their statuses, its zones may hold anything. */
static bool check_surfaces(jk_implausibility *why, const jk_evidence *frames)
{
    size_t width = frames->dataset->sensor.width, sampled = JK_MIN(frames->count, SAMPLED_FRAMES);
    size_t offsets[] = {1, width, frames->zones / 2 + width / 2, frames->zones / 2 - width / 2};
    double steps[2] = {0}, pairs[2] = {0}; /* of neighbours, and of the others */
    for (size_t i = 0; i < sampled; i++) {
        const jk_sample *sample = frames->samples[i * frames->count / sampled];
        for (size_t k = 0; k < JK_COUNT(offsets) && shows_hand(frames, sample); k++) {
            for (size_t zone = 0; zone < frames->zones; zone++) {
                double a = distance_at(frames, sample, zone);
                double b = distance_at(frames, sample, (zone + offsets[k]) % frames->zones);
                steps[k / 2] += a > 0 && b > 0 ? fmin(relative_step(a, b), 0.25) : 0;
                pairs[k / 2] += a > 0 && b > 0;
            }
        }
    }
    EXPLAIN(why->cause, "neighbouring zones are as unlike as any others, so it shows no surface");
    EXPLAIN(why->remedy, "Check that these are the distances, and in the zones' order");
    return fmin(pairs[0], pairs[1]) < FEWEST_NOISY_PAIRS || steps[0] / pairs[0] < 0.08 ||
           steps[0] / pairs[0] < 0.9 * steps[1] / pairs[1];
}

/* Whether the nearest thing touches the top and the bottom in the same columns, but not a row
 * between them. A housing may show in the corners, or along whole rows. */
static bool is_cut_in_two(const jk_evidence *frames, const jk_sample *sample)
{
    size_t width = frames->dataset->sensor.width, height = frames->zones / width;
    double row_nearest[JK_SENSOR_MAX_SIDE] = {0}, reach = INFINITY;
    for (size_t zone = 0; zone < frames->zones; zone++) {
        double mm = distance_at(frames, sample, zone), *own = &row_nearest[zone / width];
        *own = fmin(zone % width ? *own : INFINITY, mm > 0 ? mm : INFINITY);
        reach = fmin(reach, HAND_DEPTH * *own);
    }
    size_t joined = 0, gaps = 0, margin = width / 8;
    for (size_t x = margin; x < width - margin; x++) {
        double top = distance_at(frames, sample, x);
        double bottom = distance_at(frames, sample, frames->zones - width + x);
        joined += fmin(top, bottom) > 0 && fmax(top, bottom) <= reach;
    }
    for (size_t y = 0; y < height; y++) {
        gaps += row_nearest[y] > HAND_DEPTH * reach;
    }
    return gaps > 0 && joined > margin && joined < width - 2 * margin;
}

static bool check_first_row(jk_implausibility *why, const jk_evidence *frames)
{
    size_t sampled = JK_MIN(frames->count, SAMPLED_FRAMES), cut = 0;
    for (size_t i = 0; i < sampled; i++) {
        const jk_sample *sample = frames->samples[i * frames->count / sampled];
        cut += shows_hand(frames, sample) && is_cut_in_two(frames, sample);
    }
    EXPLAIN(why->cause, "its hands leave at the bottom and come back at the top, so its frames "
                        "start at the wrong row");
    EXPLAIN(why->remedy,
            "If nothing parts its grids, delete the rows of the incomplete ones at its ends");
    return cut < 4 || 3 * cut < 2 * sampled || frames->zones < 64;
}

typedef struct {
    double by_zone, by_rank; /* mean steps between the same zones, and between sorted values */
    double nearest_ratio;    /* of the slices' nearest distances, the largest to the smallest */
} slice_change;

/* How a cube of as many frames as rows changes from slice to slice along an axis, of which 0 is
 * that of its frames. */
static slice_change change_along(const jk_evidence *frames, size_t axis)
{
    size_t side = frames->count, zones = frames->zones;
    double *slices = jk_alloc(side * zones, sizeof *slices);
    for (size_t i = 0; i < side * zones; i++) {
        size_t at[] = {i / zones, i / side % side, i % side};
        slices[at[axis] * zones + at[(axis + 1) % 3] * side + at[(axis + 2) % 3]] =
            distance_at(frames, frames->samples[at[0]], i % zones);
    }
    slice_change change = {0};
    for (size_t i = zones; i < side * zones; i++) {
        change.by_zone += fmin(relative_step(slices[i], slices[i - zones]), 0.1);
    }
    double lowest = INFINITY, highest = 0;
    for (double *slice = slices; slice < slices + side * zones; slice += zones) {
        qsort(slice, zones, sizeof *slice, jk_compare_doubles);
        double nearest = JK_NO_RETURN;
        for (size_t i = 0; i < zones; i++) {
            nearest = slice[i] > 0 ? fmin(nearest, slice[i]) : nearest;
        }
        lowest = fmin(lowest, nearest);
        highest = fmax(highest, nearest);
    }
    change.nearest_ratio = highest / lowest;
    for (size_t i = zones; i < side * zones; i++) {
        change.by_rank += relative_step(slices[i], slices[i - zones]);
    }
    free(slices);
    return change;
}

/* The shape of 8 frames of 8x8 does not say which axis counts them. Frames that follow each other
 * differ far less than rows or columns do, and a hand that is held still is in every frame, but not
 * in every row or column. */
static bool check_frame_axis(jk_implausibility *why, const jk_evidence *frames)
{
    const jk_sensor *sensor = &frames->dataset->sensor;
    if (frames->count != sensor->width || frames->count != sensor->height ||
        strcmp(frames->samples[0]->facts.file_hash, frames->samples[1]->facts.file_hash) != 0) {
        return true;
    }
    slice_change changes[] = {change_along(frames, 0), change_along(frames, 1),
                              change_along(frames, 2)};
    for (size_t axis = 1; axis <= 2; axis++) {
        slice_change own = changes[axis], other = changes[3 - axis];
        double by_rank = fmin(changes[0].by_rank, other.by_rank);
        bool is_smooth =
            3 * own.by_rank < by_rank && 2 * own.by_zone < fmin(changes[0].by_zone, other.by_zone);
        bool keeps_hand = shows_hand(frames, frames->samples[0]) && 1.25 * own.by_rank < by_rank &&
                          own.nearest_ratio < 1.15 &&
                          fmin(changes[0].nearest_ratio, other.nearest_ratio) > 2;
        if (is_smooth || keeps_hand) {
            EXPLAIN(why->cause,
                    "its %s are far more alike than its frames, so they may be the frames",
                    axis == 1 ? "rows" : "columns");
            EXPLAIN(why->remedy, "If so, add --frame-axis %zu",
                    frames->read_as.transposed ? 4 - axis : axis + 1);
            return false;
        }
    }
    return true;
}

bool jk_frames_are_plausible(jk_implausibility *why, const jk_sample *const *samples, size_t count,
                             const jk_dataset *dataset, jk_read_as read_as)
{
    jk_evidence frames = {samples, count, dataset, read_as,
                          .zones = jk_sensor_zones(&dataset->sensor)};
    measure_range(&frames);
    why->is_by_hand = false;
    return frames.valid == 0 ||
           (check_byte_order(why, &frames) && check_order(why, &frames) &&
            check_frame_axis(why, &frames) && check_bit_15(why, &frames) &&
            check_statuses(why, &frames) && check_resolution(why, &frames) &&
            check_far_marker(why, &frames) && jk_check_one_unit(why, &frames) &&
            check_ones(why, &frames) && jk_check_scale(why, &frames) &&
            check_marker(why, &frames) && check_surfaces(why, &frames) &&
            check_text_order(why, &frames) && check_first_row(why, &frames));
}
