/* The display task. It draws the newest snapshot, a strip at a time, so there is no frame buffer
 * and a slow panel costs pictures, not frames. */
#ifndef JK_APP_DISPLAY_H
#define JK_APP_DISPLAY_H

#include "app/pool.h"
#include "app/snapshot.h"

#define JK_SNAPSHOT_BUFFERS 2

typedef struct {
    bool enabled;
    jk_pool_counts buffers;
    uint32_t drawn, last_frame_id;
} jk_display_report;

void jk_display_start(void);
bool jk_display_step(void);

/* For the inference task: a snapshot to fill, and the same once it is whole. */
jk_snapshot *jk_display_take(void);
void jk_display_submit(jk_snapshot *snapshot);

/* For any task. A display that is turned off goes black with the next frame. */
void jk_display_enable(bool enabled);
jk_display_report jk_display_get_report(void);

#endif
