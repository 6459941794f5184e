/* Reads janken.json into a project. docs/settings.md explains every key. Private to project/. */
#ifndef JK_PROJECT_SETTINGS_H
#define JK_PROJECT_SETTINGS_H

#include "project/project.h"

#define JK_SETTINGS_FORMAT 1
#define JK_DEFAULT_SEED 657

/* Replaces the project's settings by a copy of `written`, over its recipe's defaults. A message
 * starts at the key, without the file's name. */
bool jk_settings_read(jk_project *project, const json_t *written, jk_error *error);

/* A new object with the top-level settings that the stage depends on. */
json_t *jk_settings_of_stage(const jk_project *project, jk_stage_id stage);

/* Frees what jk_settings_read made, and leaves it empty. */
void jk_settings_free(jk_project *project);

#endif
