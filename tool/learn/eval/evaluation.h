/* A model's predictions for labelled frames. Every score is computed from one of these: tally.h
 * counts it, and summary.h reports it. */
#ifndef JK_LEARN_EVAL_EVALUATION_H
#define JK_LEARN_EVAL_EVALUATION_H

#include "compiler/model/model_file.h"
#include "data/split/split.h"
#include "learn/eval/statistics.h"
#include "learn/recipe/recipe.h"

/* How independent the scored frames are of the training data. Printed under each score. */
typedef enum {
    JK_INDEPENDENCE_UNNAMED_PEOPLE, /* other sessions, but not everyone is named */
    JK_INDEPENDENCE_NEW_PEOPLE,     /* the only case that counts as "strangers" */
    JK_INDEPENDENCE_KNOWN_PEOPLE,
    JK_INDEPENDENCE_VALIDATION,
    JK_INDEPENDENCE_FOREIGN_MODEL,    /* trained elsewhere, on unknown data */
    JK_INDEPENDENCE_PARTLY_SIMULATED, /* some gestures have no recordings to score */
    JK_INDEPENDENCE_SIMULATED,
} jk_independence;

typedef struct {
    const jk_sample *sample;
    jk_hand hand;
    uint8_t scores[JK_DECISION_MAX_CLASSES]; /* in 256ths */
    int predicted;
} jk_prediction;

/* {.dataset = d} is empty. It borrows the dataset, which must not grow meanwhile. */
typedef struct {
    const jk_dataset *dataset;
    jk_prediction *predictions;
    size_t count, capacity;
    int none_class; /* the model's, as in jk_decision */

    /* Set by whoever chooses the frames. */
    const char *part; /* "test", "validation", "simulated", "files" or "cross-validation" */
    jk_independence independence;
    size_t trained_on, simulated_left_out; /* frames that were left out, for each reason */

    /* Simulated hands that show no class's posture. They are scored apart from `predictions`. */
    size_t other_postures, other_postures_rejected;
} jk_evaluation;

/* Adds a prediction for each of `frames`, from the code that a board runs. `file` passed
 * jk_model_file_check_task for the dataset's classes and sensor. */
void jk_evaluation_score(jk_evaluation *evaluation, const jk_model_file *file,
                         const jk_selection *frames);

/* A copy of `int8` with the float network's scores and answers, under the same preprocessing and
 * `decision`. Whatever differs is due to quantisation. */
jk_evaluation jk_evaluation_as_float(const jk_evaluation *int8, const jk_network *network,
                                     const jk_recipe *recipe, const jk_decision *decision);

/* The share of `other_postures` that the model calls "none"; NaN if there are none. */
double jk_evaluation_rejection(const jk_evaluation *evaluation);

bool jk_evaluation_is_simulated(const jk_evaluation *evaluation);

/* For a model that was trained elsewhere, withdraws any claim that the people are new to it. */
void jk_evaluation_mark_foreign(jk_evaluation *evaluation);

/* The people who have frames that are not simulated. */
jk_string_list jk_real_people(const jk_dataset *dataset);

void jk_evaluation_free(jk_evaluation *evaluation);

jk_observation jk_prediction_observation(const jk_prediction *prediction);

static inline bool jk_prediction_is_right(const jk_prediction *prediction)
{
    return prediction->predicted == prediction->sample->label;
}

#endif
