/* The streams that the gates and a plain `janken eval` judge a model's events on.
 *
 *  1. Simulated play of postures, if training simulates any.
 *  2. The test set's frames, each as if it were held still: the recorded ones, or all without 1.
 *  3. Simulated play of the built-in motions, if there are any.
 *  4. The test part's clips, or else the validation part's, less any that were trained on.
 *     Those of "none" are a row apart. */
#ifndef JK_PROJECT_EVENT_TEST_H
#define JK_PROJECT_EVENT_TEST_H

#include "learn/eval/event_trials.h"
#include "project/project.h"

/* The `source` of a row. */
#define JK_EVENTS_SIMULATED "simulated play"
#define JK_EVENTS_HELD_FRAMES "held frames"
#define JK_EVENTS_CLIPS "clips"
#define JK_EVENTS_NONE_CLIPS "clips of none"

/* Returns new rows, as jk_event_score_report writes them, or NULL. `frames` is the model's
 * evaluation on project/test_set.h, and is empty without postures. */
json_t *jk_event_test(const jk_project *project, const jk_model_file *model,
                      const jk_evaluation *frames, jk_error *error);

/* Append the rows of 1 and 2; of 3, for any length; and of 4, for any clips. Those that were
 * trained on are removed from `clips`. */
void jk_event_test_postures(json_t *rows, const jk_project *project, const jk_model_file *model,
                            const jk_evaluation *frames);
void jk_event_test_motions(json_t *rows, const jk_project *project, const jk_model_file *model,
                           uint32_t minutes);
void jk_event_test_clips(json_t *rows, const jk_project *project, const jk_model_file *model,
                         jk_clips *clips);

#endif
