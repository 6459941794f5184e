#include "workflow/release/regression.h"

#include <string.h>

#include "base/progress.h"
#include "project/release_history.h"
#include "project/scoring/compare.h"

#define WAY_ON "To ship it all the same, give --allow-worse."

/* With no package on record, the model in the field may be one that release 0.1 built. */
static const char *model_of_first_release(const jk_kept_runs *runs)
{
    const char *sha256 = NULL;
    for (const jk_kept_run *run = runs->items; run < runs->items + runs->count; run++) {
        if (jk_kept_run_is_of_first_release(run) && jk_kept_run_note(run, JK_NOTE_PASSED)) {
            sha256 = jk_kept_run_model_sha256(run);
        }
    }
    return sha256;
}

bool jk_regression_check(json_t *facts, const jk_project *project, const jk_kept_runs *runs,
                         const jk_kept_run *run, jk_error *error)
{
    const char *recorded = jk_releases_last_model(runs->packages);
    const char *last = recorded ? recorded : model_of_first_release(runs);
    const char *other = recorded ? "the last one packaged" : "the one that janken 0.1 built";
    if (!last || strcmp(last, jk_kept_run_model_sha256(run)) == 0) {
        return true;
    }
    const jk_kept_run *packaged = jk_kept_runs_of_hash(runs, last);
    if (!packaged) {
        jk_warn(
            "The last model packaged, %.12s, has no run here, so this one was not compared with "
            "it. Commit " JK_RUNS_FOLDER "/ along with " JK_RELEASES_FOLDER "/.",
            last);
        return true;
    }
    const jk_compare_request request = {.a = packaged->id.text, .b = run->id.text};
    json_t *comparison = jk_compare_runs(project, &request, error);
    if (!comparison) {
        return jk_fail(error, "%s\nSo this model cannot be compared with %s. " WAY_ON,
                       error->message, other);
    }
    json_object_set_new(facts, "comparison", comparison);
    if (json_array_size(json_object_get(comparison, "measures")) == 0) {
        jk_warn("No recording suits both this model and %s, %.12s, so they were not compared.",
                other, last);
    }
    return !json_is_true(json_object_get(comparison, "clearly_worse")) ||
           jk_fail(
               error,
               "This model is clearly worse than %s. `janken compare %s %s` shows where. " WAY_ON,
               other, packaged->id.text, run->id.text);
}
