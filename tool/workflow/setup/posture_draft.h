/* A hand that someone has posed, as a posture that the simulator can vary. */
#ifndef JK_WORKFLOW_SETUP_POSTURE_DRAFT_H
#define JK_WORKFLOW_SETUP_POSTURE_DRAFT_H

#include "project/project.h"

typedef struct {
    json_t *description; /* a value for "postures" in janken.json */
    uint16_t *frame_mm;  /* the hand at its usual distance, as the project's sensor delivers it */

    /* The same hand in enough zones to see each finger, however coarse that sensor is. */
    jk_sensor close_up;
    uint16_t *close_up_mm;
} jk_posture_draft;

/* Takes the fingers and the roll of `posed`. With `keeps_direction`, the posture must point up,
 * down, left or right, whichever is nearest. */
jk_posture_draft jk_posture_draft_make(const jk_project *project, const jk_pose *posed,
                                       bool keeps_direction);
void jk_posture_draft_free(jk_posture_draft *draft);

#endif
