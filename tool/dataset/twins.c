/* Comparing every pair would take hours at 100,000 frames. So frames are sorted by coarse readings
 * of some of their zones, which brings twins together, and each is compared with its neighbours
 * alone. A reading on the edge of a step parts a pair, so this is repeated with other zones and
 * other edges. */
#include "dataset/twins.h"

#include <math.h>
#include <string.h>

#include "base/hash.h"
#include "base/memory.h"
#include "base/random.h"
#include "janken/sensor.h"

enum {
    ORDERINGS = 12,
    NEIGHBOURS = 8, /* on each side */
    KEY_ZONES = 60,
    STEP_MM = 96,
    CHANGED_TIMES_LIMIT =
        6, /* a zone this far over the mean that is allowed shows something else */
    ZONES_PER_CHANGE = 100,
    STRETCH_ZONES = 64, /* compared between looks at the running totals */
};

typedef struct {
    uint32_t shared, changed; /* zones with a return in both; zones that show something else */
    uint32_t sum_mm;          /* holds the largest sensor's worst case */
} comparison;

/* Free of branches, so that it is vectorised. */
static void compare(comparison *total, const uint16_t *a, const uint16_t *b, size_t zones,
                    uint16_t changed_mm)
{
    uint32_t shared = 0, changed = 0, sum_mm = 0;
#pragma omp simd reduction(+ : shared, changed, sum_mm)
    for (size_t i = 0; i < zones; i++) {
        uint16_t far = JK_MAX(a[i], b[i]), apart = (uint16_t)(far - JK_MIN(a[i], b[i]));
        uint16_t in_both = far != JK_NO_RETURN;
        shared += in_both;
        changed += apart > changed_mm;
        sum_mm += (uint16_t)(apart * in_both);
    }
    total->shared += shared;
    total->changed += changed;
    total->sum_mm += sum_mm;
}

double jk_frames_difference_mm(const uint16_t *a, const uint16_t *b, size_t zones)
{
    comparison total = {0};
    compare(&total, a, b, zones, 0);
    if (total.shared == 0) {
        return total.changed ? INFINITY : 0;
    }
    return (double)total.sum_mm / total.shared;
}

bool jk_frames_are_twins(const uint16_t *a, const uint16_t *b, size_t zones, double within_mm)
{
    uint16_t changed_mm = (uint16_t)JK_MIN((double)CHANGED_TIMES_LIMIT * within_mm, UINT16_MAX);
    comparison total = {0};
    for (size_t start = 0; start < zones; start += STRETCH_ZONES) {
        compare(&total, a + start, b + start, JK_MIN(STRETCH_ZONES, zones - start), changed_mm);
        if (total.changed > zones / ZONES_PER_CHANGE || total.sum_mm > within_mm * (double)zones) {
            return false;
        }
    }
    /* Counted against the zones with a return, or two small hands on blank frames would pass. */
    return total.changed <= total.shared / ZONES_PER_CHANGE &&
           (total.sum_mm == 0 || total.sum_mm < within_mm * total.shared);
}

typedef struct {
    uint8_t key[KEY_ZONES];
    uint32_t index;
} entry;

typedef struct {
    size_t zones;
    bool by_hash; /* this ordering brings equal frames together without fail */
    uint32_t zone[KEY_ZONES], offset_mm[KEY_ZONES];
} ordering;

static ordering make_ordering(size_t number, size_t zones)
{
    ordering order = {.zones = zones, .by_hash = number == 0};
    jk_random random = jk_random_keyed(0, "twins", number, 0);
    for (size_t i = 0; i < KEY_ZONES; i++) {
        order.zone[i] = jk_random_below(&random, (uint32_t)zones);
        order.offset_mm[i] = jk_random_below(&random, STEP_MM);
    }
    return order;
}

static entry make_entry(const ordering *order, jk_frame_list list, size_t index)
{
    const uint16_t *frame = list.frames[index];
    entry made = {.index = (uint32_t)index};
    if (order->by_hash) {
        jk_digest digest = jk_sha256(frame, order->zones * sizeof *frame);
        memcpy(made.key, digest.bytes, sizeof digest.bytes);
        return made;
    }
    for (size_t i = 0; i < KEY_ZONES; i++) {
        uint32_t step = (frame[order->zone[i]] + order->offset_mm[i]) / STEP_MM;
        made.key[i] = (uint8_t)JK_MIN(step, UINT8_MAX);
    }
    return made;
}

static int compare_entries(const void *left, const void *right)
{
    const entry *a = left, *b = right;
    int order = memcmp(a->key, b->key, KEY_ZONES);
    return order ? order : (a->index > b->index) - (a->index < b->index);
}

static size_t lower_bound(const entry *sorted, size_t count, const entry *wanted)
{
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (memcmp(sorted[middle].key, wanted->key, KEY_ZONES) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static void search(uint32_t *twins, jk_frame_list queries, jk_frame_list among, const entry *sorted,
                   const ordering *order, double within_mm)
{
    size_t reach = order->by_hash ? 2 : NEIGHBOURS;
#pragma omp parallel for schedule(dynamic, 256)
    for (size_t query = 0; query < queries.count; query++) {
        if (twins[query] != JK_NO_TWIN) {
            continue;
        }
        entry wanted = make_entry(order, queries, query);
        size_t place = lower_bound(sorted, among.count, &wanted);
        size_t end = JK_MIN(place + reach, among.count);
        for (size_t i = place - JK_MIN(place, reach); i < end; i++) {
            const uint16_t *frame = queries.frames[query], *other = among.frames[sorted[i].index];
            if (frame != other && jk_frames_are_twins(frame, other, order->zones, within_mm)) {
                twins[query] = sorted[i].index;
                break;
            }
        }
    }
}

void jk_twins_find(uint32_t *twins, jk_frame_list queries, jk_frame_list among, size_t zones,
                   double within_mm)
{
    for (size_t i = 0; i < queries.count; i++) {
        twins[i] = JK_NO_TWIN;
    }
    entry *sorted = jk_alloc(among.count, sizeof *sorted);
    for (size_t number = 0; number <= ORDERINGS && queries.count > 0; number++) {
        ordering order = make_ordering(number, zones);
#pragma omp parallel for
        for (size_t i = 0; i < among.count; i++) {
            sorted[i] = make_entry(&order, among, i);
        }
        qsort(sorted, among.count, sizeof *sorted, compare_entries);
        search(twins, queries, among, sorted, &order, within_mm);
    }
    free(sorted);
}
