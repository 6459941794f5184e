#include "app/startup.h"

#include <stdatomic.h>

#include "app/engine.h"
#include "janken/bundle.h"
#include "secure/services.h"

static const jk_board *board;
static atomic_bool is_on_trial;
static atomic_uint stepped_tasks; /* a bit for each */

static bool suits_sensor(const jk_gesture *gesture)
{
    return !gesture || (gesture->task.sensor.width == board->sensor_width &&
                        gesture->task.sensor.height == board->sensor_height);
}

static jk_status test_model(const jk_bundle *bundle)
{
    const jk_engine *engine = jk_engine_get();
    if (!suits_sensor(engine->gesture)) {
        return JK_ERR_SENSOR;
    }
    return jk_known_answer(engine->runner, bundle->seed) == bundle->answer ? JK_OK
                                                                           : JK_ERR_SELF_TEST;
}

static jk_status activate(const jk_bundle *bundle, jk_kind kind, uint32_t offset)
{
    jk_region memory = jk_engine_unload();
    if (bundle->model_bytes > memory.size) {
        return JK_ERR_TOO_LARGE;
    }
    jk_status status = jk_secure_read(kind, offset, memory.start, bundle->model_bytes);
    const char *origin = kind == JK_KIND_APP ? "app" : "update";
    return status == JK_OK ? jk_engine_activate(bundle->model_bytes, origin) : status;
}

/* Starts the bundle at `offset` within the image of that kind. */
static jk_status start_bundle(jk_kind kind, uint32_t offset)
{
    uint8_t header[JK_BUNDLE_HEADER_BYTES];
    jk_bundle bundle;
    jk_status status = jk_secure_read(kind, offset, header, sizeof header);
    if (status == JK_OK) {
        status = jk_bundle_decode(&bundle, header);
    }
    if (status == JK_OK) {
        status = activate(&bundle, kind, offset + JK_BUNDLE_HEADER_BYTES);
    }
    if (status == JK_OK) {
        status = test_model(&bundle);
    }
    if (status != JK_OK) {
        jk_engine_unload();
    }
    return status;
}

/* An application that carries no model has nothing to prove but that it got this far. */
static jk_status start_own_model(const jk_bank_report *app)
{
    uint8_t trailer[JK_BUNDLE_TRAILER_BYTES];
    uint32_t offset;
    jk_status status = jk_secure_read(JK_KIND_APP, app->image_bytes - JK_BUNDLE_TRAILER_BYTES,
                                      trailer, sizeof trailer);
    if (status != JK_OK || jk_bundle_trailer_decode(&offset, trailer) != JK_OK) {
        return status;
    }
    return start_bundle(JK_KIND_APP, offset);
}

static void conclude(jk_status verdict)
{
    if (jk_secure_conclude(verdict) != JK_OK || verdict != JK_OK) {
        jk_board_reset();
    }
}

static void judge(const jk_bank_report *bank, jk_status status)
{
    if (bank->state == JK_STATE_TRIAL && status != JK_OK) {
        conclude(status);
    }
    is_on_trial |= bank->state == JK_STATE_TRIAL;
}

void jk_startup_load_model(const jk_board *this_board)
{
    board = this_board;
    is_on_trial = false;
    stepped_tasks = 0;
    jk_bank_report app, model;
    if (jk_secure_report(JK_KIND_APP, &app) != JK_OK ||
        jk_secure_report(JK_KIND_MODEL, &model) != JK_OK) {
        return;
    }
    bool has_update = model.slot != JK_NO_SLOT && !model.superseded;
    jk_status status = has_update ? start_bundle(JK_KIND_MODEL, 0) : JK_ERR_NOT_FOUND;
    judge(&model, status);
    judge(&app, status == JK_OK ? JK_OK : start_own_model(&app));
    /* The accelerator's network is part of the application, so its faults are never a model's. */
    judge(&app, jk_engine_test_accelerator());
}

/* The link task confirms, so that no `update` can be calling Secure at the same time. */
void jk_startup_note_step(jk_app_task task)
{
    if (!is_on_trial) {
        return;
    }
    stepped_tasks |= 1u << task;
    if (task == JK_TASK_LINK && stepped_tasks == (1u << JK_TASK_COUNT) - 1) {
        conclude(JK_OK);
        is_on_trial = false;
    }
}
