#include "boards/window/window.h"

#include <stdatomic.h>
#include <string.h>

#include "janken/vl53l9.h"

static jk_shared_memory *window;
static atomic_bool is_ranging;

void jk_window_start(jk_board *board, jk_shared_memory *this_window)
{
    window = this_window;
    window->starts++;
    window->consumed = window->produced;
    board->exchange = (jk_region){window->exchange, sizeof window->exchange};

    /* Started by hand, without the tool, the board has the usual sensor and nobody to feed it. */
    bool is_set_up = window->magic == JK_SHARED_MAGIC;
    board->raw_format = !is_set_up || window->sensor_is_vl53l9 ? JK_RAW_VL53L9 : JK_RAW_U16_MM;
    board->sensor_width = is_set_up ? window->sensor_width : JK_VL53L9_WIDTH;
    board->sensor_height = is_set_up ? window->sensor_height : JK_VL53L9_HEIGHT;
}

void jk_board_sensor_enable(bool enabled)
{
    is_ranging = enabled;
}

/* The copy stands for a real sensor's DMA transfer. */
static void transfer(const jk_shared_frame *frame, uint32_t frame_id)
{
    size_t capacity, size = frame->size;
    uint8_t *buffer = jk_app_frame_begin(&capacity);
    size = size <= capacity && size <= sizeof frame->bytes ? size : 0;
    memcpy(buffer, frame->bytes, size);
    jk_app_frame_end(size, frame_id);
}

void jk_window_acquire(void)
{
    for (uint32_t next = window->consumed; next != window->produced; window->consumed = ++next) {
        if (is_ranging) {
            transfer(&window->frames[next % JK_SHARED_FRAMES], next + 1);
        }
    }
}

bool jk_board_display_write(uint32_t first_row, const uint16_t *pixels)
{
    uint16_t *screen = window->screens[window->pictures % 2];
    memcpy(screen + (size_t)first_row * JK_SCREEN_SIDE, pixels,
           sizeof *pixels * JK_DISPLAY_STRIP_ROWS * JK_SCREEN_SIDE);
    if (first_row + JK_DISPLAY_STRIP_ROWS == JK_SCREEN_SIDE) {
        window->pictures++;
    }
    return true;
}
