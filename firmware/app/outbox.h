/* Snapshots on their way out of the link, through two static buffers: one being sent and one
 * waiting. A host that reads too slowly gets the newest frames, always whole, and the others are
 * counted as skipped. */
#ifndef JK_APP_OUTBOX_H
#define JK_APP_OUTBOX_H

#include "app/pool.h"
#include "app/snapshot.h"

#define JK_OUTBOX_BUFFERS 2

typedef enum {
    JK_OUTBOX_OFF,
    JK_OUTBOX_N6DF, /* version 2, or JKDF for a model that it cannot carry */
    JK_OUTBOX_JKDF,
    JK_OUTBOX_MAP, /* a picture in text, for a person at a terminal */
} jk_outbox_mode;

typedef struct {
    jk_outbox_mode mode;
    jk_pool_counts buffers;
    uint32_t sent, skipped, last_frame_id;
} jk_outbox_report;

void jk_outbox_start(void);

/* For the inference task. */
void jk_outbox_submit(const jk_snapshot *snapshot);

/* Writes what `mode` sends for a snapshot, at most JK_WIRE_RECORD_BYTES(JK_APP_MAX_ZONES), and
 * returns its size. */
size_t jk_outbox_encode(uint8_t *out, const jk_snapshot *snapshot, jk_outbox_mode mode);

/* For the link task. */
void jk_outbox_set_mode(jk_outbox_mode mode);
void jk_outbox_leave_map(void);

/* Starts a record if one is waiting, or sends more of it. Returns whether anything happened. */
bool jk_outbox_step(void);

/* Whether a record is part-way out, so that nothing else may be sent. */
bool jk_outbox_holds_link(void);

/* For any task. */
jk_outbox_report jk_outbox_get_report(void);

#endif
