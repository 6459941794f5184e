#include "app/app.h"

#include "app/commands.h"
#include "app/console.h"
#include "app/display.h"
#include "app/engine.h"
#include "app/outbox.h"
#include "app/pipeline.h"
#include "app/probe.h"
#include "app/sensor.h"
#include "app/startup.h"
#include "app/update.h"

void jk_app_start(const jk_board *board)
{
    jk_engine_start(board);
    jk_commands_start(board);
    jk_probe_start(board);
    jk_update_start(board);
    jk_startup_load_model(board);
    jk_outbox_start();
    jk_display_start();
    jk_pipeline_start();
    jk_sensor_start(board);
}

/* Text and records share the link, and neither is ever cut in two by the other. They take turns,
 * so that a fast stream cannot lock the console out. */
static bool step_link(void)
{
    bool worked = !jk_outbox_holds_link() && jk_console_step();
    if (jk_outbox_holds_link() || !jk_console_holds_link()) {
        worked |= jk_outbox_step();
    }
    return worked;
}

static bool step_inference(void)
{
    jk_board_feed_watchdog();
    bool served = jk_console_serve(JK_TASK_INFERENCE);
    return jk_pipeline_step() || served;
}

static bool step(jk_app_task task)
{
    switch (task) {
    case JK_TASK_LINK:
        return step_link();
    case JK_TASK_INFERENCE:
        return step_inference();
    default:
        return jk_display_step();
    }
}

bool jk_app_step(jk_app_task task)
{
    bool worked = step(task);
    jk_startup_note_step(task);
    return worked;
}
