/* Signed packages are evidence of what was released, even where keys/signed/ has been lost, or was
 * never committed by the machine that signed them. */
#ifndef JK_WORKFLOW_RELEASE_NEARBY_PACKAGES_H
#define JK_WORKFLOW_RELEASE_NEARBY_PACKAGES_H

#include "janken/package.h"
#include "project/project.h"

/* One above the highest version among the .n6fw files, in the project's folder and in
 * `output_folder`, that are model packages for this target and the project's product, signed with
 * the project's key. 1 if there is none. */
uint32_t jk_nearby_model_floor(const jk_project *project, const jk_target *target,
                               const char *output_folder);

#endif
