/* What pipeline.c asks of each stage. Private to this folder. */
#ifndef JK_PROJECT_STAGES_STAGES_H
#define JK_PROJECT_STAGES_STAGES_H

#include "project/stages/pipeline.h"

/* What the stages of one run share, so that the recordings are read once. */
typedef struct {
    const jk_project *project;
    bool emit_c;        /* as in jk_build_request */
    jk_dataset dataset; /* each is {0} until a stage needs it */
    jk_split split;

    /* Of the stage that is running. */
    jk_digest fingerprint;
    json_t *findings;
    jk_bytes text;
} jk_build_state;

/* Load `dataset`, or that and `split`, unless an earlier stage left them. */
bool jk_build_need_dataset(jk_build_state *build, jk_error *error);
bool jk_build_need_split(jk_build_state *build, jk_error *error);

typedef struct {
    const char *name;
    bool (*applies)(
        const jk_project *project);     /* optional: if not, the project has no such stage */
    const char *inputs[8], *outputs[5]; /* files within the project; each list ends with NULL */
    const char *resume_file;            /* optional: what a forced run must not find */
    bool (*add_inputs)(jk_stage *stage, jk_error *error); /* optional: any others */
    bool (*run)(jk_build_state *build, jk_error *error);
} jk_stage_kind;

extern const jk_stage_kind jk_stage_check, jk_stage_split, jk_stage_motion, jk_stage_train,
    jk_stage_quantize, jk_stage_compile;

/* Keeps the model that the quantize stage has made as a run, unless a run holds it already, and
 * sets "run" in `report`, which may be NULL. */
bool jk_build_keep_run(json_t *report, const jk_project *project, const jk_built_model *built,
                       bool passed_gates, jk_error *error);

/* The same for whatever model is in build/ before any stage runs. A build of release 0.1 has no
 * run, and nor has one that was killed. A model whose contract was altered is not kept. */
bool jk_build_keep_earlier_model(const jk_project *project, jk_error *error);

/* The motion network as it was last trained. The built model gets a copy. */
#define JK_TRAINED_MOTION_FILE "build/trained_motion.tflite"

/* Lists the frames in use with their labels. Later stages depend on this, not on files' times. */
#define JK_FRAMES_FILE "build/frames.txt"

#endif
