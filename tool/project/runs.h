/* A project's runs: every model that it has built, until that is pruned. docs/runs.md explains
 * them. */
#ifndef JK_PROJECT_RUNS_H
#define JK_PROJECT_RUNS_H

#include "project/run_record.h"

#define JK_RUNS_USUALLY_KEPT 10

/* {0} is empty. */
typedef struct {
    jk_kept_run *items; /* oldest first, damaged ones too */
    size_t count;
    json_t *packages; /* from jk_releases_with_models */
} jk_kept_runs;

/* Needs no lock. Free `runs` in any case. */
bool jk_kept_runs_read(jk_kept_runs *runs, const jk_project *project, jk_error *error);
void jk_kept_runs_free(jk_kept_runs *runs);

/* The run that a user means, or NULL. `which` is a name; the start of an id, or of a model's hash;
 * a package or a .jkm, relative to the project; or "latest", "previous" or "packaged". */
jk_kept_run *jk_kept_runs_find(const jk_kept_runs *runs, const jk_project *project,
                               const char *which, jk_error *error);

/* The run of a hash, of the project's open model, and of the model in build/; or NULL. Of several
 * with one hash, the first gives one that was packaged, or else the latest; and a damaged one only
 * if there is no other. */
jk_kept_run *jk_kept_runs_of_hash(const jk_kept_runs *runs, const char *model_sha256);
jk_kept_run *jk_kept_runs_holding(const jk_kept_runs *runs, const jk_project *project,
                                  const jk_built_model *built);
jk_kept_run *jk_kept_runs_built(const jk_kept_runs *runs, const jk_project *project);

/* Names the run, which also shares it. A NULL `name` takes its name away. */
bool jk_kept_runs_name(const jk_kept_runs *runs, jk_kept_run *run, const char *name,
                       jk_error *error);

/* Deletes all but the latest `keep`, and adds their ids to `removed`. It never takes a run that is
 * named, packaged, in build/ or damaged, nor one of release 0.1, which recorded no packages.
 * Needs the lock. */
bool jk_kept_runs_prune(jk_string_list *removed, const jk_kept_runs *runs,
                        const jk_project *project, size_t keep, jk_error *error);

/* Makes `project` stand for one of its runs, until it is closed. Its built model is then the run's,
 * and so are the settings that made the model; the recordings, gates and keys are today's. So
 * whatever scores, checks or ships a built model does the same for the run. No stage may be run.
 * After a failure, the project can only be closed. */
bool jk_project_select_run(jk_project *project, const char *which, jk_error *error);

#endif
