/* Hardware in the loop: does the board make of each frame what the host makes of it?
 * docs/device.md lists what is demanded. */
#ifndef JK_BOARD_HIL_H
#define JK_BOARD_HIL_H

#include "dataset/dataset.h"
#include "link/probe.h"
#include "workspace/project.h"

#define JK_HIL_FILE "build/hil.json"
#define JK_HIL_USUAL_FRAMES 100
#define JK_HIL_NPU_TOLERANCE_STEPS 16

typedef enum {
    JK_HIL_AUTOMATIC, /* the first of the others that the board can do */
    JK_HIL_PLAY,      /* test frames go through an emulated sensor and the whole pipeline */
    JK_HIL_INJECT,    /* test frames go straight to preprocessing; a few live ones test the rest */
    JK_HIL_PROMPT,    /* live frames, of a person who is asked for each gesture */
} jk_hil_mode;

/* {0} is the usual run. */
typedef struct {
    uint64_t frames;
    jk_hil_mode mode;
    bool stall;               /* when playing, stop reading now and then while frames keep coming */
    uint32_t gesture_wait_ms; /* when prompting, how much longer to wait for a class not yet seen */
} jk_hil_options;

typedef struct {
    jk_phrase board, backend; /* "an547", "helium" */
    jk_hil_mode mode;
    jk_digest model_sha256;
    bool identity_verified; /* the board reported that hash */

    uint64_t frames, mismatches;
    int largest_gap_steps, tolerance_steps;
    char first_mismatch[512]; /* the stage or layer at which the two parted; "" if they did not */
    jk_names classes_seen, classes_unseen;

    uint64_t damaged_records;
    uint64_t missed_frames; /* of those played, the board dropped or skipped these */
    uint32_t board_dropped, board_skipped, lost_buffers, stack_peak_bytes;
} jk_hil_report;

/* Checks the board against the project's current model, on the project's test frames, and fails
 * unless every demand is met. The outcome is remembered for jk_hil_has_passed. Either way `report`
 * says how far it got, and is to be freed. */
bool jk_hil(jk_hil_report *report, const jk_project *project, jk_link *link,
            const jk_hil_options *options, jk_error *error);

/* The latest pass on each kind of board, as docs/device.md has it. The caller releases it. */
json_t *jk_hil_passes(const jk_project *project);

/* Whether the latest run on that kind of board passed, and with this model. */
bool jk_hil_has_passed(const jk_project *project, const char *board_kind, const char *sha256_hex);

/* Adds the report's keys to `object`. */
void jk_hil_report_json(json_t *object, const jk_hil_report *report);

void jk_hil_report_free(jk_hil_report *report);

typedef struct {
    jk_stage_cost stages[JK_PIPELINE_STAGES]; /* the worst of the frames, stage by stage */
} jk_hil_profile;

/* Counts instructions and stack for the project's model on up to `frames` of its test frames, on an
 * emulator of its own. */
bool jk_hil_measure(jk_hil_profile *profile, const jk_project *project, size_t frames,
                    jk_error *error);

#endif
