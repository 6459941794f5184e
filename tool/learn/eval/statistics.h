/* How far a score can be trusted. Frames of one burst are near copies, and one person's bursts are
 * alike, so everything here counts people and bursts, and never frames. */
#ifndef JK_LEARN_EVAL_STATISTICS_H
#define JK_LEARN_EVAL_STATISTICS_H

#include "base/json.h"

/* The person of whatever is simulated. Its bursts are independent of each other. */
#define JK_NO_PERSON UINT32_MAX

/* A set of classes, with bit i for class i. */
typedef uint64_t jk_class_set;

#define JK_ALL_CLASSES UINT64_MAX

static inline jk_class_set jk_class_set_of(int label)
{
    return (jk_class_set)1 << label;
}

static inline bool jk_class_set_has(jk_class_set classes, int label)
{
    return label >= 0 && classes >> label & 1;
}

/* How a model did on one frame, one gesture or one stretch of a stream. */
typedef struct {
    uint32_t person, burst; /* small numbers, since arrays are indexed by them */
    uint32_t source;        /* the caller's number for the frame, clip or stream */
    uint64_t time_ms;       /* within a stream */
    int label, answer;      /* the model's classes, or JK_NO_CLASS */
    uint32_t value;         /* 1 if it was right and 0 if not; for a stretch, its false events */
} jk_observation;

/* {0} is empty. Free the items. */
typedef struct {
    jk_observation *items;
    size_t count, capacity;
} jk_observations;

void jk_observations_add(jk_observations *observations, jk_observation observation);

typedef enum {
    JK_FIGURE_BALANCED_ACCURACY, /* the mean of each label's mean value */
    JK_FIGURE_HIT_RATE,          /* the mean value */
    JK_FIGURE_FALSE_EVENTS,      /* the sum of the values */
} jk_figure;

/* What each observation's value is multiplied by in the figure. The caller frees the result. */
JK_NEVER_NULL double *jk_observations_weights(const jk_observations *observations,
                                              jk_figure figure);

typedef struct {
    double value, low, high; /* NaN without observations */
    size_t people, bursts;
} jk_interval;

/* A balanced accuracy or a hit rate, with its 95% interval. With one person, the interval holds for
 * that person alone. */
jk_interval jk_observations_interval(const jk_observations *observations, jk_figure figure);

/* The same over only the observations of those classes. */
jk_interval jk_classes_interval(const jk_observations *observations, jk_figure figure,
                                jk_class_set classes);

/* The same for trials that are independent, as simulated ones are; and as jk_interval_text. */
jk_interval jk_share_interval(size_t successes, size_t trials);
jk_short_text jk_share_text(size_t successes, size_t trials);

/* [low, high], or null. */
json_t *jk_interval_json(jk_interval interval);

/* From that JSON: "88.1 to 97.2%"; and " (95% interval 88.1 to 97.2%)". Both are "" for null. The
 * third puts a fraction before that, as "94.0%". */
jk_short_text jk_interval_range(const json_t *interval);
jk_short_text jk_interval_suffix(const json_t *interval);
jk_short_text jk_interval_text(const json_t *fraction, const json_t *interval);

/* With fewer differences than this, jk_sign_flip_p cannot come under JK_SIGNIFICANCE. */
#define JK_FEWEST_TO_TELL 6
#define JK_SIGNIFICANCE 0.05

/* The two-sided p-value of a paired permutation test: how often the sum of the differences would be
 * as far from 0 if each had a random sign. It is exact if up to 16 are not 0. */
double jk_sign_flip_p(const double *differences, size_t count);

#endif
