/* The packages that a project has signed. Each has a small record in keys/signed/, which is meant
 * to be committed; docs/formats/n6fw.md describes it. Every kind of board has its own history. */
#ifndef JK_PROJECT_RELEASE_HISTORY_H
#define JK_PROJECT_RELEASE_HISTORY_H

#include "package/package.h"
#include "project/project.h"

#define JK_RELEASES_FOLDER "keys/signed"

/* In all of these, a NULL `project` has no history and keeps none. */

/* The "product" setting, or NULL; and its jk_product_id. */
const char *jk_releases_product(const jk_project *project);
uint32_t jk_releases_product_id(const jk_project *project);

/* The highest version of that kind that was signed, or 0. */
uint32_t jk_releases_highest(const jk_project *project, const jk_target *target, jk_kind kind);

/* The floor for the model in a new application: above every model that was signed before. A history
 * without models may simply be incomplete, so the floor is then the application's own version. */
uint32_t jk_releases_model_floor(const jk_project *project, const jk_target *target,
                                 uint32_t app_version);

/* Fails if this version was signed before, with another image. */
bool jk_releases_check_reuse(const jk_project *project, const jk_package *package, jk_error *error);

/* Fails if the version is so far above the last that it is probably mistyped. */
bool jk_releases_check_jump(const jk_project *project, const jk_package *package, jk_error *error);

/* Warns of a model that is below the floor of the latest application. */
void jk_releases_warn_below_floor(const jk_project *project, const jk_package *package);

/* Warns of a model whose classes are not those of the latest application, or else of the model
 * before. `facts` are from jk_package_describe. Call it before the package is added. */
void jk_releases_warn_of_classes(const jk_project *project, const jk_package *package,
                                 const json_t *facts);

/* Whether this very package is on record, with a model that had passed the gates and `hil`. */
bool jk_releases_was_judged(const jk_project *project, const jk_package *package);

/* A new array of the records of the packages that hold a model, in the order of their signing. */
json_t *jk_releases_with_models(const jk_project *project);

/* From that array, the hash of the last model that was packaged, or NULL. An unchecked package is
 * an experiment, so it counts only while there is no other. */
const char *jk_releases_last_model(const json_t *records);

/* Records the package. One that was not judged never displaces the record of one that was. */
bool jk_releases_add(const jk_project *project, const jk_package *package, bool is_judged,
                     jk_error *error);

#endif
