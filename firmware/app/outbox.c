#include "app/outbox.h"

#include <inttypes.h>

#include "app/board.h"
#include "app/printer.h"
#include "janken/preprocess.h"

#define MESSAGE_BYTES JK_WIRE_RECORD_BYTES(JK_APP_MAX_ZONES)

typedef struct {
    size_t size;
    jk_outbox_mode mode;
    uint32_t frame_id;
    uint8_t bytes[MESSAGE_BYTES];
} message;

static message messages[JK_OUTBOX_BUFFERS];
static jk_pool pool;
static _Atomic jk_outbox_mode current_mode;
static _Atomic uint32_t sent_count, discarded_count, last_frame_id;

static message *sending;
static size_t sent_bytes;

void jk_outbox_start(void)
{
    jk_pool_init(&pool, messages, JK_OUTBOX_BUFFERS, sizeof messages[0]);
}

static char shade(uint16_t depth_mm)
{
    static const char shades[] = "@#%*+=-:. ";
    size_t step = depth_mm / 125u;
    return shades[depth_mm == JK_NO_RETURN ? 9 : step < 8 ? step : 8];
}

/* Characters are twice as tall as wide, so every second row is left out. */
static size_t encode_map(uint8_t *out, const jk_snapshot *snapshot)
{
    jk_sensor upright = jk_sensor_upright(&snapshot->sensor);
    jk_frame_walk walk = jk_upright_walk(&snapshot->sensor);
    jk_printer printer = {.text = (char *)out, .capacity = MESSAGE_BYTES};
    jk_print(&printer, "\033[H");
    for (int32_t y = 0; y < upright.height; y += 2) {
        for (int32_t x = 0; x < upright.width; x++) {
            uint16_t mm = snapshot->depth_mm[walk.first + y * walk.down + x * walk.right];
            jk_print_char(&printer, shade(mm == snapshot->sensor.no_return_mm ? JK_NO_RETURN : mm));
        }
        jk_print(&printer, "\033[K\n");
    }
    jk_print(&printer, "frame %" PRIu32 " %s (Enter stops)\033[J\n", snapshot->record.frame_id,
             snapshot->class_name);
    return printer.size;
}

size_t jk_outbox_encode(uint8_t *out, const jk_snapshot *snapshot, jk_outbox_mode mode)
{
    if (mode == JK_OUTBOX_MAP) {
        return encode_map(out, snapshot);
    }
    jk_wire_record record = snapshot->record;
    bool fits_n6df = !record.result.valid || record.result.class_count == JK_N6DF_CLASSES;
    record.format = mode == JK_OUTBOX_N6DF && fits_n6df ? JK_WIRE_N6DF_V2 : JK_WIRE_JKDF_V1;
    return jk_wire_encode(out, &record, snapshot->depth_mm);
}

void jk_outbox_submit(const jk_snapshot *snapshot)
{
    jk_outbox_mode mode = current_mode;
    if (mode == JK_OUTBOX_OFF) {
        return;
    }
    message *next = jk_pool_take(&pool);
    next->mode = mode;
    next->frame_id = snapshot->record.frame_id;
    next->size = jk_outbox_encode(next->bytes, snapshot, mode);
    jk_pool_publish(&pool, next);
    jk_board_wake(JK_TASK_LINK);
}

void jk_outbox_set_mode(jk_outbox_mode mode)
{
    current_mode = mode;
}

void jk_outbox_leave_map(void)
{
    if (current_mode == JK_OUTBOX_MAP) {
        current_mode = JK_OUTBOX_OFF;
    }
}

static void finish_message(_Atomic uint32_t *count)
{
    jk_pool_release(&pool, sending);
    sending = NULL;
    sent_bytes = 0;
    ++*count;
}

bool jk_outbox_step(void)
{
    if (!sending) {
        sending = jk_pool_claim(&pool);
        if (sending && sending->mode != current_mode) {
            finish_message(&discarded_count);
            return true;
        }
    }
    if (!sending) {
        return false;
    }
    size_t taken = jk_board_link_write(sending->bytes + sent_bytes, sending->size - sent_bytes);
    sent_bytes += taken;
    if (sent_bytes == sending->size) {
        last_frame_id = sending->frame_id;
        finish_message(&sent_count);
    }
    return taken > 0;
}

bool jk_outbox_holds_link(void)
{
    return sending != NULL;
}

jk_outbox_report jk_outbox_get_report(void)
{
    jk_pool_counts buffers = jk_pool_count(&pool);
    return (jk_outbox_report){
        .mode = current_mode,
        .buffers = buffers,
        .sent = sent_count,
        .skipped = buffers.dropped + discarded_count,
        .last_frame_id = last_frame_id,
    };
}
