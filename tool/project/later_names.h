/* What a class or a person is called later on. A run and a gate's folder keep the names of their
 * day, while the project's recordings follow each rename. */
#ifndef JK_PROJECT_LATER_NAMES_H
#define JK_PROJECT_LATER_NAMES_H

#include "project/project.h"

/* The renames of that action which are in force, oldest first, as a run's record lists them.
 * Returns a new array, or NULL. */
json_t *jk_renames_read(const jk_project *project, jk_edit_action action, jk_error *error);

/* What was called `name` under the renames `then` is called this under those of `now`. The result
 * is borrowed from the arguments. A NULL list is empty. */
const char *jk_later_name(const char *name, const json_t *then, const json_t *now);

/* Appends "OLD=NEW", as --map takes it, for each former name of one of `names`. A former name that
 * is in use again is left out. */
void jk_renames_map(jk_string_list *map, const json_t *renames, const jk_string_list *names);

#endif
