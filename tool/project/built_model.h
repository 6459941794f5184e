/* A project's built model: the .jkm that ships, the .tflite files that it was compiled from, and
 * the contract, which holds its scores and the settings that made it.
 *
 * These files are written and read only here, and are checked against each other by hash. So
 * the scores in an open model's contract are those of its .jkm. To ship the model, open it through
 * project/stages/pipeline.h, which brings it up to date and applies the gates. */
#ifndef JK_PROJECT_BUILT_MODEL_H
#define JK_PROJECT_BUILT_MODEL_H

#include "compiler/model/model_file.h"
#include "project/project.h"

#define JK_MODEL_FILE "build/model.jkm"
#define JK_TFLITE_FILE "build/model.tflite"
#define JK_MOTION_TFLITE_FILE "build/motion.tflite"
#define JK_CONTRACT_FILE "build/model_contract.json"

typedef struct {
    jk_path path; /* of the .jkm, for messages */
    jk_model_file file;
    jk_bytes tflite;        /* the first network: the postures', or else the motions' */
    jk_bytes motion_tflite; /* empty if there are no motions */
    json_t *contract;       /* docs/formats/project.md lists its keys */
} jk_built_model;

/* Whether the project has been built, though perhaps from older recordings or settings. */
bool jk_built_model_exists(const jk_project *project);

/* For a message about a project that is not built: a sentence on its runs, after a space; or "". */
const char *jk_built_model_alternative(const jk_project *project);

/* Opens the model as it was last built, or the run that the project stands for. Close it in any
 * case; closing {0} is harmless. */
bool jk_built_model_open(jk_built_model *built, const jk_project *project, jk_error *error);

/* The same, but it also fails unless the model is for the project's present classes, motions and
 * sensor. */
bool jk_built_model_open_matching(jk_built_model *built, const jk_project *project,
                                  jk_error *error);

/* Adds the date and the files' hashes to the contract, and writes all the files. */
bool jk_built_model_save(jk_built_model *built, const jk_project *project, jk_error *error);

void jk_built_model_close(jk_built_model *built);

#endif
