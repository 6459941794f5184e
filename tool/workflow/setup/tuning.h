/* Scores the built model's events under other `decision` settings, without building it again. The
 * figures are those that `eval` would give after such a build. */
#ifndef JK_WORKFLOW_SETUP_TUNING_H
#define JK_WORKFLOW_SETUP_TUNING_H

#include "project/scoring/assess.h"
#include "project/streams.h"

/* The settings that are in force, whether they were written, defaults or derived: `Decision` in
 * studio/page/types.d.ts. */
json_t *jk_tuning_decision_json(const jk_project *project);

/* The scores of the test frames, which no decision setting changes. Start it as NULL, pass it to
 * each call, and free it with jk_assessment_free. Replace it when the project changes. */
typedef jk_assessment *jk_tuning_cache;

/* In these, `project` has the settings to try, as from jk_project_try_changes. Each returns new
 * rows, as jk_event_score_report writes them, or NULL. The first two are project/event_test.h's. */
json_t *jk_tuning_score_postures(const jk_project *project, jk_tuning_cache *cache,
                                 jk_error *error);
json_t *jk_tuning_score_motions(const jk_project *project, jk_error *error);

/* The same for the recordings at `paths`, as jk_streams_score does. The job's model is ignored. */
json_t *jk_tuning_score_streams(jk_stream_job job, const jk_string_list *paths, jk_error *error);

/* The same for the labelled streams in gates.recordings. There may be none. */
json_t *jk_tuning_score_gate_streams(const jk_project *project, jk_error *error);

#endif
