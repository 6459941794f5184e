/* The fixed folders that gates.recordings names. A model must meet the gates on each of them, as
 * well as on the test set. A folder is read as `janken eval FOLDER` reads it. */
#ifndef JK_PROJECT_GATE_RECORDINGS_H
#define JK_PROJECT_GATE_RECORDINGS_H

#include "compiler/model/model_file.h"
#include "project/project.h"

/* Fails if one is missing. */
bool jk_gate_recordings_check(const jk_project *project, jk_error *error);

/* Of the names and contents of all their files. */
bool jk_gate_recordings_fingerprint(jk_digest *fingerprint, const jk_project *project,
                                    jk_error *error);

/* Sets the contract's "gate_recordings" to the model's scores on them, or removes it if there are
 * none. Appends lines for people to `text`. */
bool jk_gate_recordings_score(json_t *contract, jk_bytes *text, const jk_project *project,
                              const jk_model_file *model, jk_error *error);

#endif
