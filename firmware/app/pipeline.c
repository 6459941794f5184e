#include "app/pipeline.h"

#include <string.h>

#include "app/display.h"
#include "app/engine.h"
#include "app/outbox.h"
#include "app/sensor.h"

_Static_assert(JK_DECISION_MAX_CLASSES <= JK_WIRE_MAX_CLASSES, "every score must fit a record");

/* After a gap this long, the frames before it say nothing about the hand. */
#define FORGET_AFTER_MS 2000

static jk_pipeline_report report;
static uint32_t idle_since_ms;

/* Taken from the display's pool, and kept across frames that fail to decode. */
static jk_snapshot *snapshot;

void jk_pipeline_start(void)
{
    report = (jk_pipeline_report){.enabled = true, .result = jk_wire_no_result()};
}

void jk_pipeline_enable(bool enabled)
{
    report.enabled = enabled;
}

const jk_pipeline_report *jk_pipeline_get_report(void)
{
    return &report;
}

static uint8_t wire_class(int index)
{
    return index == JK_NO_CLASS ? JK_WIRE_NO_CLASS : (uint8_t)index;
}

static void record_result(const jk_engine *engine, const jk_gesture_result *decided)
{
    const jk_task *task = &engine->gesture->task;
    report.result = (jk_wire_result){
        .frame_id = snapshot->record.frame_id,
        .runs = report.result.runs + 1,
        .valid = true,
        .class_count = task->decision.class_count,
        .shown_class = wire_class(decided->shown),
        .held_class = wire_class(decided->held),
        .fired = decided->event != JK_NO_CLASS,
        .model_crc32 = engine->model.crc32,
    };
    for (size_t i = 0; i < task->decision.class_count; i++) {
        report.result.scores[i] = (int8_t)(decided->scores[i] - 128);
    }
    jk_wire_rank(&report.result);

    const char *name = jk_task_class_name(task, decided->shown);
    memcpy(snapshot->class_name, name, strlen(name) + 1);
    snapshot->shown_permille = (uint16_t)(decided->scores[decided->shown] * 1000 / 256);
}

static bool fits_frame(const jk_sensor *sensor)
{
    return sensor->width == snapshot->record.width && sensor->height == snapshot->record.height;
}

static jk_status infer(const jk_engine *engine)
{
    jk_gesture *gesture = engine->gesture;
    if (!fits_frame(&gesture->task.sensor)) {
        return JK_ERR_MISMATCH;
    }
    uint32_t started_ms = jk_board_uptime_ms();
    if (started_ms - idle_since_ms > FORGET_AFTER_MS) {
        jk_gesture_reset(gesture);
    }
    uint8_t output[JK_DECISION_MAX_CLASSES];
    jk_gesture_preprocess(gesture, snapshot->depth_mm);
    jk_status status = jk_engine_score(output);
    if (status == JK_OK) {
        record_result(engine, jk_gesture_decide(gesture, output));
    }
    idle_since_ms = jk_board_uptime_ms();
    report.inference_ms = idle_since_ms - started_ms;
    return status;
}

static void add_result(void)
{
    report.result.valid = report.result.fired = false;
    snapshot->class_name[0] = '\0';
    const jk_engine *engine = jk_engine_get();
    if (engine->gesture && fits_frame(&engine->gesture->task.sensor)) {
        snapshot->sensor = engine->gesture->task.sensor;
    }
    jk_status status = report.enabled && engine->gesture ? infer(engine) : JK_OK;
    if (status != JK_OK) {
        report.errors++;
        report.last_error = status;
    }
    snapshot->record.result = report.result;
}

bool jk_pipeline_step(void)
{
    jk_raw_frame *raw = jk_sensor_claim();
    if (!raw) {
        return false;
    }
    snapshot = snapshot ? snapshot : jk_display_take();
    if (jk_sensor_consume(snapshot, raw)) {
        add_result();
        report.processed++;
        jk_outbox_submit(snapshot);
        jk_display_submit(snapshot);
        snapshot = NULL;
    }
    return true;
}
