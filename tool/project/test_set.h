/* The frames that the gates and a plain `janken eval` judge a model on.
 *
 *  1. They are the test part, less anything that the model was trained on. A project without a
 *     test part uses its validation part.
 *  2. A class that has no frames there gets simulated ones, if the simulator covers it.
 *  3. In the hand recipe, recordings of "none" count as no frames if they are only empty scenes.
 *     Those cannot show whether the model rejects other postures. */
#ifndef JK_PROJECT_TEST_SET_H
#define JK_PROJECT_TEST_SET_H

#include "data/import/source.h"
#include "learn/eval/evaluation.h"
#include "project/frames.h"

/* Scores `model` on the test set, and on simulated postures that belong to no class. Appends the
 * test set's simulated frames to `dataset`. Free `evaluation` in any case. */
bool jk_test_set_score(jk_evaluation *evaluation, const jk_model_file *model, jk_dataset *dataset,
                       const jk_split *split, const jk_project *project, jk_error *error);

/* Applies rules 2 and 3 to any `frames` of `dataset`, and sets the evaluation's counts of other
 * postures. `examples` are the frames that show what a class without a posture looks like. */
void jk_test_set_complete(jk_selection *frames, jk_evaluation *evaluation,
                          const jk_model_file *model, jk_dataset *dataset,
                          const jk_selection *examples, const jk_project *project);

/* Reads `paths` into `dataset`, which is the evaluation's, and scores them in place of the test
 * set. Frames that were trained on are left out, and so are simulated ones if any is real. */
bool jk_test_files_score(jk_evaluation *evaluation, const jk_model_file *model, jk_dataset *dataset,
                         const jk_project *project, const jk_string_list *paths,
                         const jk_source_options *options, jk_error *error);

/* Frames to play to a board: the test part, topped up from the other parts or the simulator so that
 * every class is there. Needs a stored split. On failure there is nothing to free. */
bool jk_project_test_frames(jk_dataset *frames, const jk_project *project, jk_error *error);

#endif
