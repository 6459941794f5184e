/* A stage's record: its inputs, its outputs and what it found, in
 * build/stages/NAME.json. A stage is fresh while its inputs are the same and its outputs untouched.
 *
 *     jk_stage stage = jk_stage_begin(project, "compile");
 *     jk_stage_input_file(&stage, JK_MODEL_FILE);
 *     if (!jk_stage_is_fresh(&stage, NULL)) {
 *         ...work, then jk_stage_record()...
 *     }
 *     jk_stage_end(&stage);
 *
 * Only contents count, never times, and the record is written last: a stage that was killed is
 * stale, unless all that it wrote is the same as before. */
#ifndef JK_PROJECT_STAGES_STAGE_RECORD_H
#define JK_PROJECT_STAGES_STAGE_RECORD_H

#include "base/hash.h"
#include "project/project.h"

typedef struct {
    const jk_project *project;
    const char *name;
    json_t *inputs; /* what each input is called, and its digest */
} jk_stage;

/* The tool's build id is always an input. */
jk_stage jk_stage_begin(const jk_project *project, const char *name);
void jk_stage_end(jk_stage *stage);

/* `what` is for people, as in "<what> changed". The order of a JSON object's keys does not count.
 * A file is named relative to the project, and may be missing. */
void jk_stage_input_text(jk_stage *stage, const char *what, const char *text);
void jk_stage_input_json(jk_stage *stage, const char *what, const json_t *value);
void jk_stage_input_file(jk_stage *stage, const char *name);

/* All the inputs in one digest. */
jk_digest jk_stage_fingerprint(const jk_stage *stage);

/* If not, says why in `reason`, which may be NULL. */
bool jk_stage_is_fresh(const jk_stage *stage, jk_short_text *reason);

/* Whether the stage of that name recorded another digest for this output than the file has now. */
bool jk_stage_output_was_altered(const jk_project *project, const char *name, const char *output);

/* Marks the stage as done. `outputs` names files relative to the project, and ends with NULL.
 * `findings` is borrowed, and may be NULL. */
bool jk_stage_record(const jk_stage *stage, const char *const *outputs, json_t *findings,
                     jk_error *error);

/* The findings of the stage's last finished run, fresh or not, or NULL. The caller releases them.
 */
json_t *jk_stage_recall(const jk_project *project, const char *name);

#endif
