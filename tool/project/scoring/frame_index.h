/* Every recorded frame of a project, excluded ones too, with the model's prediction for it. */
#ifndef JK_PROJECT_SCORING_FRAME_INDEX_H
#define JK_PROJECT_SCORING_FRAME_INDEX_H

#include "learn/eval/evaluation.h"
#include "project/project.h"

typedef struct {
    jk_dataset dataset;
    jk_evaluation evaluation;   /* a prediction for each sample, in the same order */
    uint32_t *likely_mislabels; /* as in learn/eval/mislabels.h */
    const char **parts;         /* for each sample, as in data/split/stored_parts.h */
    jk_preprocess preprocess;   /* the model's, or else the project's */

    jk_digest basis;     /* private: of the model and the settings behind the predictions */
    jk_digest rows;      /* private: the recordings' fingerprint from before they were read */
    bool borrows_pixels; /* private: another index owns them */
} jk_frame_index;

/* `model` is the project's, or NULL: predictions then only locate the hand, and predict
 * JK_NO_CLASS. Whatever still holds of `earlier`, which may be NULL, is not read or scored again.
 * Other threads may go on reading `earlier` meanwhile; free it before the result. */
jk_frame_index *jk_frame_index_make(const jk_project *project, const jk_model_file *model,
                                    jk_frame_index *earlier, jk_error *error);

/* Accepts NULL. */
void jk_frame_index_free(jk_frame_index *index);

#endif
