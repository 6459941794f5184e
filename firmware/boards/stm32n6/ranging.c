#include "boards/stm32n6/ranging.h"

#include "app/board.h"
#include "boards/stm32n6/port.h"
#include <stdalign.h>

#define RETRY_MS 1000

typedef enum {
    SENSOR_DOWN,
    SENSOR_STANDBY,
    SENSOR_RANGING,
} sensor_state;

typedef struct {
    alignas(JK_N6_CACHE_LINE_BYTES) uint8_t bytes[JK_VL53L9_CALIBRATION_BYTES];
} calibration_block;

static _Atomic bool is_wanted;
static sensor_state state;
static unsigned bad_frames;

void jk_board_sensor_enable(bool enabled)
{
    is_wanted = enabled;
    jk_os_signal(JK_EVENT_SENSOR);
}

static bool boot(calibration_block *calibration)
{
    state = jk_n6_sensor_boot(calibration->bytes) ? SENSOR_STANDBY : SENSOR_DOWN;
    bad_frames = 0;
    return state == SENSOR_STANDBY;
}

const uint8_t *jk_n6_ranging_start(void)
{
    static calibration_block calibration;
    return boot(&calibration) ? calibration.bytes : NULL;
}

/* The application may be reading the first block, so this one is thrown away. */
static void boot_again(void)
{
    static calibration_block spare;
    jk_os_sleep_ms(RETRY_MS);
    boot(&spare);
}

static void set_ranging(bool ranging)
{
    sensor_state wanted = ranging ? SENSOR_RANGING : SENSOR_STANDBY;
    state = jk_n6_sensor_set_ranging(ranging) ? wanted : SENSOR_DOWN;
    /* The signal that asked for this is not a frame's. */
    jk_os_wait(JK_EVENT_SENSOR, 0);
}

static void take_frame(void)
{
    size_t capacity;
    uint8_t *raw = jk_app_frame_begin(&capacity);
    bool is_whole = capacity >= JK_VL53L9_RAW_BYTES && jk_n6_sensor_read(raw);
    jk_app_frame_end(is_whole ? JK_VL53L9_RAW_BYTES : 0, 0);

    bad_frames = is_whole ? 0 : bad_frames + 1;
    if (bad_frames == JK_N6_MAX_BAD_FRAMES) {
        state = SENSOR_DOWN;
    }
}

void jk_n6_ranging_step(void)
{
    bool wanted = is_wanted;
    if (state == SENSOR_DOWN) {
        boot_again();
    } else if (wanted != (state == SENSOR_RANGING)) {
        set_ranging(wanted);
    } else if (!wanted) {
        jk_os_wait(JK_EVENT_SENSOR, JK_APP_TICK_MS);
    } else {
        /* The sensor holds its line low until the frame is read, so after a missed edge there is
         * never another. Hence the read on a timeout too. */
        jk_os_wait(JK_EVENT_SENSOR, 3 * JK_N6_FRAME_PERIOD_MS);
        if (is_wanted) {
            take_frame();
        }
    }
}
