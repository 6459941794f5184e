/* The inference task's work on live frames: decode, preprocess, run, decide, publish. */
#ifndef JK_APP_PIPELINE_H
#define JK_APP_PIPELINE_H

#include "app/snapshot.h"

typedef struct {
    bool enabled; /* if not, frames pass through without a result */
    uint32_t processed, errors, inference_ms;
    jk_status last_error;
    jk_wire_result result; /* the latest */
} jk_pipeline_report;

void jk_pipeline_start(void);

/* Takes one frame through, if one is waiting. */
bool jk_pipeline_step(void);

void jk_pipeline_enable(bool enabled);

const jk_pipeline_report *jk_pipeline_get_report(void);

#endif
