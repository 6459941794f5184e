/* What the checks of plausibility.c and scale_checks.c go by. Private to those two. */
#ifndef JK_DATA_DATASET_EVIDENCE_H
#define JK_DATA_DATASET_EVIDENCE_H

#include <math.h>
#include <stdio.h>

#include "data/dataset/plausibility.h"

#define SAMPLED_FRAMES 48
#define FEWEST_VALUES 24 /* that differ, for a common factor to be no accident */

#define EXPLAIN(field, ...) snprintf(field, sizeof(field), __VA_ARGS__)

typedef struct {
    const jk_sample *const *samples;
    size_t count;
    const jk_dataset *dataset;
    jk_read_as read_as;
    size_t zones;

    /* Of the zones with a return. */
    size_t valid, many; /* all of them; enough to be no accident */
    size_t beyond_range, with_bit_15, distinct;
    size_t in_range_if_swapped;
    size_t at_marker, near_marker, at_one, near_one;
    uint16_t marker_mm; /* the commonest value that is far enough to mean no return */
    uint16_t farthest_mm, common_factor;
} jk_evidence;

/* 0 for no return. */
static inline uint16_t distance_at(const jk_evidence *frames, const jk_sample *sample, size_t zone)
{
    uint16_t mm = sample->depth_mm[zone];
    return mm == JK_NO_RETURN || mm == frames->read_as.marker_mm ? 0 : mm;
}

static inline bool shows_hand(const jk_evidence *frames, const jk_sample *sample)
{
    return jk_class_shows_hand(frames->dataset, sample->label);
}

static inline double relative_step(double a, double b)
{
    return fabs(a - b) / fmax(a + b, 1);
}

/* Each returns whether the frames pass, and may fill `why` even if they do. */
bool jk_check_one_unit(jk_implausibility *why, const jk_evidence *frames);
bool jk_check_scale(jk_implausibility *why, const jk_evidence *frames);

#endif
