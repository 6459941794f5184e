/* Counts of right and wrong answers, and the figures that follow from them. A figure is NaN when no
 * frame bears on it. */
#ifndef JK_LEARN_EVAL_TALLY_H
#define JK_LEARN_EVAL_TALLY_H

#include "learn/eval/evaluation.h"

/* {0} is empty. */
typedef struct {
    size_t total;
    size_t frames[JK_DECISION_MAX_CLASSES], right[JK_DECISION_MAX_CLASSES]; /* by true class */
    bool is_simulated[JK_DECISION_MAX_CLASSES]; /* the class has simulated frames */
} jk_tally;

void jk_tally_add(jk_tally *tally, const jk_prediction *prediction);
jk_tally jk_tally_of(const jk_evaluation *evaluation);

/* How many classes have frames. */
size_t jk_tally_classes(const jk_tally *tally);

double jk_tally_accuracy(const jk_tally *tally);
double jk_tally_recall(const jk_tally *tally, size_t label);

/* The mean recall of the classes that have frames. */
double jk_tally_balanced_accuracy(const jk_tally *tally);

/* {NAME: recall} for the classes that have frames. */
json_t *jk_tally_recalls(const jk_tally *tally, const jk_string_list *classes);

/* [NAME] of the classes that have simulated frames. */
json_t *jk_tally_simulated_classes(const jk_tally *tally, const jk_string_list *classes);

/* The mean recall of some classes, with its interval; that of all; and {NAME: [low, high]} for each
 * class's recall. */
jk_interval jk_mean_recall_interval(const jk_evaluation *evaluation, jk_class_set classes);
jk_interval jk_balanced_interval(const jk_evaluation *evaluation);
json_t *jk_recall_intervals_json(const jk_evaluation *evaluation);

/* Bands of distance, from near to far. The last has no end. */
#define JK_DISTANCE_BANDS 6
extern const uint16_t jk_band_starts_mm[JK_DISTANCE_BANDS];

/* A frame in which no hand was found is in no band, and gets JK_DISTANCE_BANDS. */
size_t jk_band_of(const jk_prediction *prediction);
void jk_tally_by_distance(jk_tally bands[JK_DISTANCE_BANDS], const jk_evaluation *evaluation);

/* "300-400 mm" */
jk_short_text jk_band_name(size_t band);

#endif
