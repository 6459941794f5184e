/* The model packages that a project keeps as packages/model-VERSION.n6fw. A front end that takes no
 * file names from its user refers to them by version. */
#ifndef JK_WORKFLOW_RELEASE_MODEL_PACKAGES_H
#define JK_WORKFLOW_RELEASE_MODEL_PACKAGES_H

#include "project/project.h"

/* Within the project. */
jk_short_text jk_model_package_name(uint32_t version);

/* Sets `contents` to the file, if it is a package. On failure there is nothing to free. */
bool jk_model_package_read(jk_bytes *contents, const char *project_folder, uint32_t version,
                           jk_error *error);

/* The packages, the boards that take any, the version after any that is on record or
 * lies in the project, and which keys
 * exist: `Releases` in studio/page/types.d.ts. No key is read. */
json_t *jk_model_packages_json(const jk_project *project);

#endif
