/* A project: a folder with janken.json, recordings under data/ and results under build/. */
#ifndef JK_PROJECT_PROJECT_H
#define JK_PROJECT_PROJECT_H

#include "base/file.h"
#include "compiler/lower/cpu.h"
#include "compiler/model/summary.h"
#include "data/dataset/check.h"
#include "data/split/split.h"
#include "learn/motion/motion.h"
#include "learn/recipe/recipe.h"
#include "learn/train/settings.h"

#define JK_SETTINGS_FILE "janken.json"
#define JK_RUNS_FOLDER "runs"

#define JK_MAX_CLASSES JK_DECISION_MAX_CLASSES
#define JK_MAX_CLASS_NAME_BYTES JK_TASK_MAX_NAME_BYTES

/* What `"epochs": "auto"` means with recordings to train on, and with none. Recordings are soon
 * learnt, but the simulator never runs out of new hands. */
#define JK_USUAL_EPOCHS 50
#define JK_SIMULATED_EPOCHS 120

/* The stages of a build, in order. */
typedef enum {
    JK_STAGE_CHECK,
    JK_STAGE_SPLIT,
    JK_STAGE_MOTION, /* only with motions */
    JK_STAGE_TRAIN,  /* only with postures */
    JK_STAGE_QUANTIZE,
    JK_STAGE_COMPILE,
    JK_STAGE_COUNT,
} jk_stage_id;

typedef enum {
    JK_PROJECT_READ,  /* takes no lock: every file is replaced whole, so readers see old or new */
    JK_PROJECT_WRITE, /* holds the project's lock until closed; fails at once if it is taken */
} jk_project_access;

/* The "gates" section of the settings. Scores are fractions, of the int8 model. */
typedef struct {
    double accuracy;                   /* the least balanced accuracy */
    double min_recall[JK_MAX_CLASSES]; /* NaN for "auto": a share of `accuracy` */
    double simulated_allowance;        /* `accuracy` is this much lower for simulated frames */
    double quantization_loss;          /* the most that int8 may lose against float */
    double event_hits;   /* the least share of gestures that are hit; NaN for "auto" */
    double false_events; /* the most in 10 minutes; NaN for "auto" */
    bool warn_on_accuracy;
} jk_gates;

/* Must not be moved, since the recipe points at the classes. */
typedef struct {
    jk_path folder;
    int lock;         /* a descriptor, or -1 */
    json_t *settings; /* janken.json over the recipe's defaults */

    /* The settings, as they were read and checked when the project was opened. */
    jk_string_list classes;     /* the postures; only "none" in a project that has no postures */
    jk_string_list motions;     /* may be empty. No name is also a class's */
    jk_string_list clip_labels; /* "none", then the motions: the motion network's outputs */
    jk_sensor sensor;
    const jk_cpu *cpu;
    uint64_t seed;
    jk_recipe recipe;
    const char *own_model; /* a .tflite, relative to the folder, that stands in for ours; or NULL */
    jk_check_settings check;
    jk_split_settings split;
    jk_train_settings train;
    bool has_auto_epochs; /* train.epochs is then JK_USUAL_EPOCHS */
    jk_motion_settings motion;
    uint32_t calibration_frames;
    jk_budgets budgets;
    jk_gates gates;
    jk_string_list gate_folders; /* gates.recordings, relative to the folder */

    /* The id of the run that the project stands for, or "": see jk_project_select_run. */
    jk_short_text run;
    /* What the recordings call `classes` and `clip_labels`. They differ only for a run whose
     * classes were renamed since. */
    jk_string_list recorded_classes, recorded_clip_labels;
} jk_project;

bool jk_project_exists(const char *folder);

/* On failure there is nothing to close. */
bool jk_project_open(jk_project *project, const char *folder, jk_project_access access,
                     jk_error *error);
void jk_project_close(jk_project *project);

static inline bool jk_project_has_postures(const jk_project *project)
{
    return project->classes.count > 1;
}

static inline bool jk_project_has_motions(const jk_project *project)
{
    return project->motions.count > 0;
}

/* For work on postures: fails if the project has none. `work` names it, as "`export`" does. */
bool jk_project_need_postures(const jk_project *project, const char *work, jk_error *error);

/* The path of a file within the project. */
jk_path jk_project_path(const jk_project *project, const char *name);

/* The path of one of the built model's files, which is named as it is in build/. For a project that
 * stands for a run, that is the run's copy. */
jk_path jk_project_model_path(const jk_project *project, const char *name);

/* A new list of a model's postures and motions, as the recordings call them. */
jk_string_list jk_project_recorded_names(const jk_project *project, const jk_task *task);

/* One top-level value of the settings, borrowed; NULL if there is none. */
json_t *jk_project_section(const jk_project *project, const char *name);

/* Puts the settings file's name before a section reader's message. Returns false. */
bool jk_project_blame_settings(const jk_project *project, jk_error *error);

/* Changes one key of one section in janken.json, and in `project`, which holds the lock. A NULL
 * `section` is the top level. Takes over `value`; NULL removes the key. Pointers into the old
 * settings no longer hold. */
bool jk_project_set(jk_project *project, const char *section, const char *key, json_t *value,
                    jk_error *error);

/* What `init` chooses. */
typedef struct {
    jk_string_list classes, motions;
    json_t *sensor; /* the section */
    const char *recipe;
    const jk_cpu *cpu; /* or NULL */
} jk_project_choices;

/* Writes a new project's files. Never replaces existing settings. */
bool jk_project_create(const char *folder, const jk_project_choices *choices, jk_error *error);

#endif
