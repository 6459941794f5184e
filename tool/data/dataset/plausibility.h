/* Judges whether frames look like depth from their sensor, or like numbers that were read in the
 * wrong unit or order. docs/data.md has the rules. */
#ifndef JK_DATA_DATASET_PLAUSIBILITY_H
#define JK_DATA_DATASET_PLAUSIBILITY_H

#include "data/dataset/dataset.h"

/* Beyond any sensor that sees hands. */
#define JK_LONGEST_RANGE_MM 13000

/* ST's target statuses go up to the first of these, and otherwise are the second. */
#define JK_LAST_STATUS 15
#define JK_STATUS_NO_TARGET 255

/* How the frames were read, so that the advice can say what to change. */
typedef struct {
    double mm_per_unit;
    uint16_t marker_mm; /* one more value that means no return */
    bool transposed;
    bool range_is_vouched; /* the user said millimetres, so only a hand's size can say otherwise */
} jk_read_as;

typedef struct {
    char cause[160];  /* "the hand would be 23 mm away..." */
    char remedy[200]; /* "If the numbers are centimetres, add --unit cm"; "" to read them again */
    bool is_by_hand;  /* only a hand's size shows it */
} jk_implausibility;

/* False for "none" and the like, and for JK_NO_LABEL. */
bool jk_class_shows_hand(const jk_dataset *dataset, int label);

/* For qsort(). */
int jk_compare_doubles(const void *a, const void *b);

/* Judges the frames of one recording together. Those of a class other than "none" and the like must
 * mostly show something of a hand's size. Of `dataset`, only the sensor and the classes are used.
 */
bool jk_frames_are_plausible(jk_implausibility *why, const jk_sample *const *samples, size_t count,
                             const jk_dataset *dataset, jk_read_as read_as);

#endif
