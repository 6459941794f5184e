/* A run: a built model that was kept, in runs/ID/. docs/formats/run.md has the format.
 *
 * Its files never change, and its id depends on their contents, so two clones' runs cannot
 * conflict. What is learnt later, such as its name, goes into a log of notes that git can merge. */
#ifndef JK_PROJECT_RUN_RECORD_H
#define JK_PROJECT_RUN_RECORD_H

#include "project/built_model.h"

#define JK_RUN_FORMAT 1
#define JK_RUN_ID_HASH_DIGITS 12 /* an id starts with so many of its model's hash */
#define JK_RUN_RECORD_FILE "run.json"
#define JK_RUN_NOTES_FILE "notes.jsonl"

/* The topics of notes. */
#define JK_NOTE_NAME "name"
#define JK_NOTE_HIL "hil "          /* and then a kind of board */
#define JK_NOTE_PASSED "passed"     /* true once it has met the gates and the budgets */
#define JK_NOTE_PACKAGED "packaged" /* true once `package` or `bootstrap` has shipped it */

typedef struct {
    jk_short_text id;
    jk_path folder;
    char *fault; /* why it cannot be used, or NULL. The rest may then be NULL */
    json_t *record, *contract;
    json_t *notes; /* the latest line on each topic */
} jk_kept_run;

/* Reads all but the model, and checks it against the id. What goes wrong is put in `fault`. */
jk_kept_run jk_kept_run_read(const jk_project *project, const char *id);
void jk_kept_run_free(jk_kept_run *run);

/* The parts of that. Messages call the input `name`. The second returns new `notes`, or NULL. */
bool jk_run_record_check(const json_t *record, const char *name, jk_error *error);
json_t *jk_run_notes_parse(const void *text, size_t size, const char *name, jk_error *error);

/* Copies the project's built model, which is open as `built`, into a new run. `record` has the keys
 * that do not come from those files, and gets the others. Git ignores the run until it is shared.
 * Needs the lock. Free `run` in any case. */
bool jk_kept_run_write(jk_kept_run *run, const jk_project *project, const jk_built_model *built,
                       json_t *record, jk_error *error);

/* The hash of its .jkm, or "". */
const char *jk_kept_run_model_sha256(const jk_kept_run *run);

/* A damaged run goes by its id, since its record cannot be trusted. */
bool jk_kept_run_is_of_model(const jk_kept_run *run, const char *sha256);

/* Whether it has that model, with the same scores and settings. */
bool jk_kept_run_holds(const jk_kept_run *run, const jk_built_model *built);

/* Fails unless its lists of what `built`, its model, was trained on are as they were kept. Only
 * they keep those recordings out of a score. */
bool jk_kept_run_check_lists(const jk_kept_run *run, const jk_built_model *built, jk_error *error);

/* Release 0.1 recorded no packages, so a model that it built may have shipped. */
bool jk_kept_run_is_of_first_release(const jk_kept_run *run);

/* Borrowed, or NULL if nothing was noted. */
const json_t *jk_kept_run_note(const jk_kept_run *run, const char *topic);

/* Takes over `value`. Writes nothing if that is the note already. */
bool jk_kept_run_set_note(jk_kept_run *run, const char *topic, json_t *value, jk_error *error);

/* Lets git see the run. The second also notes that it has shipped, so that it is never pruned. */
bool jk_kept_run_share(const jk_kept_run *run, jk_error *error);
bool jk_kept_run_note_shipped(jk_kept_run *run, jk_error *error);

#endif
