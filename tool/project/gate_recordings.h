/* The fixed folders that gates.recordings names. A model must meet the gates on each of them, as
 * well as on the test set. A folder is read as `janken eval FOLDER` reads it, with --clips if it
 * holds clips, and its labels follow the project's renames. */
#ifndef JK_PROJECT_GATE_RECORDINGS_H
#define JK_PROJECT_GATE_RECORDINGS_H

#include "compiler/model/model_file.h"
#include "data/import/source.h"
#include "project/project.h"

/* Fails if one is missing. */
bool jk_gate_recordings_check(const jk_project *project, jk_error *error);

/* Of the names and contents of all their files. */
bool jk_gate_recordings_fingerprint(jk_digest *fingerprint, const jk_project *project,
                                    jk_error *error);

typedef enum {
    JK_GATE_FRAMES,
    JK_GATE_CLIPS,
    JK_GATE_STREAMS,
} jk_gate_kind;

/* One kind of recording in one folder. Sessions may hold both frames and clips. */
typedef struct {
    const char *folder; /* as the setting has it */
    jk_gate_kind kind;
    const jk_string_list *paths;
    jk_source_options source;
    double rate_hz; /* as in jk_stream_job */
} jk_gate_source;

/* Calls `visit` for each, until it fails. A source holds only during the call. */
typedef bool jk_gate_visitor(void *context, const jk_gate_source *source, jk_error *error);
bool jk_gate_recordings_visit(const jk_project *project, jk_gate_visitor *visit, void *context,
                              jk_error *error);

/* Sets the contract's "gate_recordings" to the model's scores on them, or removes it if there are
 * none. Appends lines for people to `text`. */
bool jk_gate_recordings_score(json_t *contract, jk_bytes *text, const jk_project *project,
                              const jk_model_file *model, jk_error *error);

#endif
