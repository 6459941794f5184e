/* Makes a signed package from a project, after checking that what it holds is fit to ship. */
#ifndef JK_WORKFLOW_RELEASE_RELEASE_H
#define JK_WORKFLOW_RELEASE_RELEASE_H

#include "janken/package.h"
#include "project/project.h"

typedef struct {
    jk_kind kind;
    uint32_t version;
    const char *key_path; /* NULL leaves the signature zero */
    const char *output_path;

    /* If NULL: the board that an application was linked for, or else the first of jk_targets on
     * which the model has passed `hil`, or else the emulator. */
    const jk_target *target;

    /* An application's binary, a .jkm, a pack, a public key, or an earlier package; NULL for the
     * project's. */
    const char *image_path;
    uint32_t model_floor; /* for an application; 0 takes it from project/release_history.h */

    /* Each of these waives a check. None lets the project's model be out of date. */
    bool omits_model;        /* an application goes without the project's model */
    bool omits_product;      /* for firmware that refuses a package which names one */
    bool is_unchecked;       /* the model need not pass the gates, `hil` or that comparison */
    bool allows_worse;       /* the model may be clearly worse than the last one packaged */
    bool allows_no_task;     /* the model need not recognise gestures */
    bool allows_any_version; /* the version may be very high, or one that was signed before */
} jk_release;

/* Writes the package, and adds to `facts` what jk_package_describe does. `project` may be NULL, or
 * stand for the run that is to ship. "run" is the id of the model's run, if it has one. After a
 * refusal too, "comparison" is that with the last model packaged, if one was made. */
bool jk_release_write(json_t *facts, const jk_release *release, const jk_project *project,
                      jk_error *error);

/* Writes a copy of a package with a signature that was made elsewhere, if the key verifies it. Adds
 * the same facts. */
typedef struct {
    const char *package_path, *signature_path, *output_path;
    const char *public_key_path; /* NULL for the one that the folder has for this type */
    const char *project_folder;
} jk_signing;

bool jk_release_attach_signature(json_t *facts, const jk_signing *signing, jk_error *error);

#endif
