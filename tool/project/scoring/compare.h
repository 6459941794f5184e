/* Scores two runs on the same recordings, using only those that neither was trained on or chose its
 * epoch on. Only the postures and motions that both know are scored. The simulator stands in for
 * any of them that has no such recordings, if it trained both. */
#ifndef JK_PROJECT_SCORING_COMPARE_H
#define JK_PROJECT_SCORING_COMPARE_H

#include "project/streams.h"

/* Everything is borrowed, and all but the runs may be left 0. */
typedef struct {
    const char *a, *b; /* as for jk_kept_runs_find */

    /* Files to score in place of the project's recordings and those of gates.recordings. They are
     * frames, unless they have labels beside them or one of the two flags is set. */
    const jk_string_list *paths;
    bool are_clips, are_streams;
    jk_source_options source;
    double rate_hz;                /* as in jk_stream_job */
    const jk_string_list *ignored; /* the same */

    /* Gets each frame that the comparison lists as fixed or broken, with its id there. That is the
     * only way to see a simulated one. Both hold only during the call. */
    void (*show_frame)(void *listener, const char *id, const jk_sample *frame);
    void *listener;
} jk_compare_request;

/* Returns a new comparison, or NULL. docs/formats/json-output.md lists its keys, and
 * learn/eval/comparison.h prints it. Needs no lock and no build/, and writes nothing. */
json_t *jk_compare_runs(const jk_project *project, const jk_compare_request *request,
                        jk_error *error);

/* Appends both runs' rows, what changed, and jk_comparison_print's text. */
void jk_compare_print(jk_bytes *text, const json_t *comparison, size_t examples);

#endif
