/* The stages from recordings to build/model.jkm, in order. */
#ifndef JK_PROJECT_STAGES_PIPELINE_H
#define JK_PROJECT_STAGES_PIPELINE_H

#include "project/built_model.h"
#include "project/frames.h"
#include "project/stages/stage_record.h"

#define JK_WEIGHTS_FILE "build/weights.jkw"
#define JK_CHECKPOINT_FILE "build/checkpoint.jkc"
#define JK_HISTORY_FILE "build/history.json" /* rewritten after each epoch */
#define JK_MODEL_C_FILE "build/model.c"

const char *jk_stage_name(jk_stage_id id);

/* Whether the project has this stage. One that it lacks is never stale, and never runs. */
bool jk_stage_applies(jk_stage_id id, const jk_project *project);

typedef struct {
    jk_short_text reasons[JK_STAGE_COUNT]; /* why each stage is stale, or "" if it is fresh */
    jk_stage_id first_stale;               /* JK_STAGE_COUNT if none is */
    bool missed_gate;                      /* the model is up to date, but fails for `why_missed` */
    jk_error why_missed;
} jk_build_status;

/* Changes nothing, and needs no lock. */
bool jk_pipeline_status(jk_build_status *status, const jk_project *project, jk_error *error);

/* Warns if build/ is behind the recordings or the settings. */
void jk_pipeline_warn_if_stale(const jk_project *project);

typedef struct {
    jk_stage_id last;
    bool force;      /* run `last` even if fresh, from its beginning; for train, motion as well */
    bool emit_c;     /* write JK_MODEL_C_FILE even if there is none yet */
    bool skip_gates; /* only with a `last` before JK_STAGE_COMPILE */
    bool may_warn;   /* gates.warn_on_accuracy applies, because the caller ships nothing */

    /* Optional. Gets the text that each stage wrote for people, whether or not it failed. */
    void (*tell)(void *listener, jk_stage_id stage, const char *text);
    void *listener;
} jk_build_request;

/* Runs the stale stages up to `last`; after quantize, the gates must pass. The caller holds the
 * project's lock. Unless it is NULL, `report` gets "ran", the names of the stages that ran, and
 * "stages", with what each found now or when it last ran. After quantize, the model is kept
 * as a run, whose id is "run". */
bool jk_pipeline_run(json_t *report, const jk_project *project, const jk_build_request *request,
                     jk_error *error);

typedef enum {
    JK_DEMAND_FRESH,  /* it was built from today's recordings and settings */
    JK_DEMAND_PASSED, /* and it passed the gates and the budgets: every way out demands this */
} jk_model_demand;

/* Opens the built model after running any stale stage, for which it takes the project's lock if the
 * caller has not. A project that was never built is refused. One that stands for a run opens that
 * run as it is, and runs no stage. Close `built` in any case. */
bool jk_pipeline_open_model(jk_built_model *built, const jk_project *project,
                            jk_model_demand demand, jk_error *error);

/* The same for a command that has --unchecked, which waives the gates and the budgets. */
bool jk_pipeline_open_to_ship(jk_built_model *built, const jk_project *project, bool is_unchecked,
                              jk_error *error);

#endif
