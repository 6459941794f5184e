#include "data/dataset/summary_rows.h"

#include <math.h>
#include <string.h>

#define FEWEST_FRAMES 3
#define COMPARED_FRAMES 1000
#define MEDIAN_ROWS 8 /* at the end of a file; each needs all the frames sorted */

/* So many zones must vary by so much, or a frame of a still scene would be its mean. */
#define FEWEST_VARYING_ZONES 12
#define SMALLEST_DEVIATION_MM 4

enum {
    MEAN,
    SUM,
    LOWEST,
    HIGHEST,
    DEVIATION,
    SAMPLE_DEVIATION,
    STATISTICS,
};

/* Of one zone's returns. */
typedef struct {
    double count, sum, squares, lowest, highest;
} zone_totals;

/* Of `count` values, of which those without a return are 0. */
static double statistic(int kind, const zone_totals *zone, double count)
{
    double mean = zone->sum / count, spread = fmax(zone->squares - mean * zone->sum, 0);
    return kind == MEAN      ? mean
           : kind == SUM     ? (zone->sum < JK_NO_RETURN ? zone->sum : 0)
           : kind == LOWEST  ? zone->lowest
           : kind == HIGHEST ? zone->highest
                             : sqrt(spread / fmax(count - (kind == SAMPLE_DEVIATION), 1));
}

/* A program either counts a missing return as 0, or passes over it. */
static bool agrees(double mm, int kind, const zone_totals *zone, double frames)
{
    return fabs(mm - statistic(kind, zone, frames)) < 1 ||
           (zone->count < frames && ((kind == LOWEST && mm == 0) ||
                                     fabs(mm - statistic(kind, zone, fmax(zone->count, 1))) < 1));
}

static uint16_t or_zero(uint16_t mm)
{
    return mm == JK_NO_RETURN ? 0 : mm;
}

static bool varies_enough(const uint16_t *frame, const zone_totals *totals, size_t zones)
{
    size_t varying = 0;
    for (size_t i = 0; i < zones; i++) {
        varying +=
            frame[i] != JK_NO_RETURN &&
            statistic(DEVIATION, &totals[i], fmax(totals[i].count, 1)) >= SMALLEST_DEVIATION_MM;
    }
    return varying >= FEWEST_VARYING_ZONES;
}

static bool sums_up(const uint16_t *frame, const zone_totals *totals, size_t zones, double frames)
{
    for (int kind = 0; kind < STATISTICS; kind++) {
        size_t i = 0;
        while (i < zones && agrees(or_zero(frame[i]), kind, &totals[i], frames)) {
            i++;
        }
        if (i == zones) {
            return true;
        }
    }
    return false;
}

static int compare_mm(const void *a, const void *b)
{
    return *(const uint16_t *)a - *(const uint16_t *)b;
}

static bool is_middle(int mm, const uint16_t *sorted, size_t count)
{
    return count > 0 && abs(2 * mm - sorted[(count - 1) / 2] - sorted[count / 2]) < 2;
}

static bool is_median(const jk_sample *const *samples, size_t index, const bool *is_summary,
                      size_t zones)
{
    uint16_t *sorted = jk_alloc(index, sizeof *sorted);
    bool fits = true;
    for (size_t zone = 0; fits && zone < zones; zone++) {
        size_t count = 0, missing = 0;
        for (size_t i = 0; i < index; i++) {
            if (samples[i]->depth_mm && !is_summary[i]) {
                sorted[count] = or_zero(samples[i]->depth_mm[zone]);
                missing += sorted[count++] == 0;
            }
        }
        qsort(sorted, count, sizeof *sorted, compare_mm);
        int mm = or_zero(samples[index]->depth_mm[zone]);
        fits = is_middle(mm, sorted, count) || is_middle(mm, sorted + missing, count - missing);
    }
    free(sorted);
    return fits;
}

/* A drawn scene may come back to its middle or its end. */
static bool is_repeat(const jk_sample *const *samples, size_t index, size_t zones)
{
    bool found = false;
    for (size_t i = index; !found && i > index - JK_MIN(index, COMPARED_FRAMES); i--) {
        const uint16_t *earlier = samples[i - 1]->depth_mm;
        found = earlier && memcmp(earlier, samples[index]->depth_mm, zones * sizeof *earlier) == 0;
    }
    return found;
}

bool *jk_find_summary_rows(const jk_sample *const *samples, size_t count, size_t zones)
{
    bool *is_summary = jk_alloc(count, sizeof *is_summary);
    zone_totals *totals = jk_alloc(zones, sizeof *totals);
    for (size_t i = 0, frames = 0; i < count; i++) {
        const uint16_t *frame = samples[i]->depth_mm;
        is_summary[i] = frame && frames >= FEWEST_FRAMES &&
                        (sums_up(frame, totals, zones, (double)frames) ||
                         (i + MEDIAN_ROWS >= count && is_median(samples, i, is_summary, zones))) &&
                        varies_enough(frame, totals, zones) && !is_repeat(samples, i, zones);
        if (!frame || is_summary[i]) {
            continue;
        }
        for (size_t zone = 0; zone < zones; zone++) {
            zone_totals *own = &totals[zone];
            double mm = frame[zone];
            if (mm != JK_NO_RETURN) {
                *own = (zone_totals){own->count + 1, own->sum + mm, own->squares + mm * mm,
                                     own->count > 0 ? fmin(own->lowest, mm) : mm,
                                     fmax(own->highest, mm)};
            }
        }
        frames++;
    }
    free(totals);
    return is_summary;
}
