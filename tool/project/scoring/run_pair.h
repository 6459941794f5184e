/* Two runs that are being compared. Private to the files of compare.h. */
#ifndef JK_PROJECT_SCORING_RUN_PAIR_H
#define JK_PROJECT_SCORING_RUN_PAIR_H

#include "learn/eval/comparison.h"
#include "project/built_model.h"
#include "project/scoring/compare.h"

typedef struct {
    jk_project project; /* stands for the run */
    jk_built_model built;
    jk_string_list names; /* of the model's postures and motions, as the recordings have them now */
    jk_class_set unshared; /* those of them that the other run lacks */
} jk_compared_run;

typedef struct {
    jk_compared_run runs[2];
    /* The later run, whose classes the recordings are loaded with and whose simulator is used. So
     * it makes no difference which run is A. */
    const jk_compared_run *later;
    const jk_compare_request *request;
    json_t *comparison;
} jk_run_pair;

bool jk_run_pair_shares(const jk_run_pair *pair, const char *name);

/* Whether the runs share any posture but "none"; any motion. */
bool jk_run_pair_shares_postures(const jk_run_pair *pair);
bool jk_run_pair_shares_motions(const jk_run_pair *pair);

/* Adds a sentence to the comparison's notes, unless it is there. */
void jk_run_pair_note(const jk_run_pair *pair, const char *format, ...) JK_PRINTF(2, 3);

/* Fills in the measure's names, and adds it. */
void jk_run_pair_add(const jk_run_pair *pair, jk_measure measure);

/* Each adds its measures. A NULL `paths` stands for the project's recordings, and the simulator.
 * `place` ends the measures' "source": "" or " in FOLDER". */
bool jk_compare_frames(const jk_run_pair *pair, const jk_string_list *paths, const char *place,
                       jk_error *error);
bool jk_compare_clips(const jk_run_pair *pair, const jk_string_list *paths, const char *place,
                      jk_error *error);
bool jk_compare_streams(const jk_run_pair *pair, const jk_string_list *paths, const char *place,
                        jk_error *error);

#endif
