/* Runs as JSON and as text, for `janken runs` and the studio. docs/formats/json-output.md lists the
 * keys. */
#ifndef JK_PROJECT_RUN_SUMMARY_H
#define JK_PROJECT_RUN_SUMMARY_H

#include "project/runs.h"

/* A new array with a row for each run, oldest first. Each row's "changes" are since the row before.
 * It opens no run's model and no recording. */
json_t *jk_run_rows(const jk_kept_runs *runs, const jk_project *project);

/* A new array of phrases: what differs in the data and the settings from one run to the other. */
json_t *jk_run_changes(const jk_kept_run *from, const jk_kept_run *to);

/* A line on the scores in a contract, without its ending. */
jk_short_text jk_contract_score_text(const json_t *contract);

/* Appends a row's lines, with at most `most_changes` of its changes. */
void jk_run_row_print(jk_bytes *text, const json_t *row, size_t most_changes);

#endif
