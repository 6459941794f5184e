/* Keeps a model that is clearly worse than the last one packaged from being signed. */
#ifndef JK_WORKFLOW_RELEASE_REGRESSION_H
#define JK_WORKFLOW_RELEASE_REGRESSION_H

#include "project/runs.h"

/* Compares `run` with the run of the last package, or else with one of release 0.1, unless they
 * have one model. Puts the result in `facts` as "comparison". Fails if it is clearly worse. Warns
 * if there is nothing to tell by. */
bool jk_regression_check(json_t *facts, const jk_project *project, const jk_kept_runs *runs,
                         const jk_kept_run *run, jk_error *error);

#endif
