/* Changes several settings at once. `changes` has the shape of janken.json. An object among its
 * values changes only those keys of that section, and null removes a key. The rest of the file is
 * kept, in its order, but a gesture that is removed takes its own settings along.
 *
 * Both functions refuse changes that the project could not be opened with, or that bring a new
 * conflict between settings. `project` is then fit only to be closed. */
#ifndef JK_PROJECT_CHANGES_H
#define JK_PROJECT_CHANGES_H

#include "project/project.h"

/* Changes `project` alone, to see what would happen. */
bool jk_project_try_changes(jk_project *project, const json_t *changes, jk_error *error);

/* Changes the file too. `project` holds the lock. */
bool jk_project_save_changes(jk_project *project, const json_t *changes, jk_error *error);

#endif
