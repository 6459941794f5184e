#include "boards/stm32n6/panel.h"

#include "app/board.h"
#include "boards/stm32n6/port.h"
#include "janken/probe.h"

enum {
    SLEEP_OUT = 0x11,
    INVERSION_ON = 0x21,
    DISPLAY_ON = 0x29,
    SET_COLUMNS = 0x2A,
    SET_ROWS = 0x2B,
    WRITE_PIXELS = 0x2C,
    SET_ORIENTATION = 0x36,
    SET_PIXEL_FORMAT = 0x3A,
    UNLOCK_FIRST = 0xFE,
    UNLOCK_SECOND = 0xEF,

    MIRRORED_AND_BGR = 0x48,
    RGB565 = 0x05,
    SETTLE_MS = 120,
};

/* The controller's maker prescribes these values for its voltages, gamma and gate timing, and
 * documents few of them. Each row is a register, a count and the bytes. */
// clang-format off
static const uint8_t analogue_settings[] = {
    0xEB, 1, 0x14,   0x84, 1, 0x40,   0x85, 1, 0xFF,   0x86, 1, 0xFF,   0x87, 1, 0xFF,
    0x88, 1, 0x0A,   0x89, 1, 0x21,   0x8A, 1, 0x00,   0x8B, 1, 0x80,   0x8C, 1, 0x01,
    0x8D, 1, 0x01,   0x8E, 1, 0xFF,   0x8F, 1, 0xFF,   0xB6, 2, 0x00, 0x00,
    0x90, 4, 0x08, 0x08, 0x08, 0x08,  0xBD, 1, 0x06,   0xBC, 1, 0x00,   0xFF, 3, 0x60, 0x01, 0x04,
    0xC3, 1, 0x13,   0xC4, 1, 0x13,   0xC9, 1, 0x22,   0xBE, 1, 0x11,
    0xE1, 2, 0x10, 0x0E,              0xDF, 3, 0x21, 0x0C, 0x02,
    0xF0, 6, 0x45, 0x09, 0x08, 0x08, 0x26, 0x2A,       0xF1, 6, 0x43, 0x70, 0x72, 0x36, 0x37, 0x6F,
    0xF2, 6, 0x45, 0x09, 0x08, 0x08, 0x26, 0x2A,       0xF3, 6, 0x43, 0x70, 0x72, 0x36, 0x37, 0x6F,
    0xED, 2, 0x1B, 0x0B,              0xAE, 1, 0x77,   0xCD, 1, 0x63,   0xE8, 1, 0x34,
    0x62, 12, 0x18, 0x0D, 0x71, 0xED, 0x70, 0x70, 0x18, 0x0F, 0x71, 0xEF, 0x70, 0x70,
    0x63, 12, 0x18, 0x11, 0x71, 0xF1, 0x70, 0x70, 0x18, 0x13, 0x71, 0xF3, 0x70, 0x70,
    0x64, 7, 0x28, 0x29, 0xF1, 0x01, 0xF1, 0x00, 0x07,
    0x66, 10, 0x3C, 0x00, 0xCD, 0x67, 0x45, 0x45, 0x10, 0x00, 0x00, 0x00,
    0x67, 10, 0x00, 0x3C, 0x00, 0x00, 0x00, 0x01, 0x54, 0x10, 0x32, 0x98,
    0x74, 7, 0x10, 0x85, 0x80, 0x00, 0x00, 0x4E, 0x00,
    0x98, 2, 0x3E, 0x07,
};
// clang-format on

void jk_n6_panel_start(void)
{
    jk_n6_display_start();
    jk_os_sleep_ms(SETTLE_MS);
    jk_n6_display_send(UNLOCK_FIRST, NULL, 0);
    jk_n6_display_send(UNLOCK_SECOND, NULL, 0);
    for (size_t at = 0; at < sizeof analogue_settings; at += 2u + analogue_settings[at + 1]) {
        const uint8_t *row = analogue_settings + at;
        jk_n6_display_send(row[0], row + 2, row[1]);
    }
    jk_n6_display_send(SET_ORIENTATION, &(const uint8_t){MIRRORED_AND_BGR}, 1);
    jk_n6_display_send(SET_PIXEL_FORMAT, &(const uint8_t){RGB565}, 1);
    jk_n6_display_send(INVERSION_ON, NULL, 0);
    jk_n6_display_send(SLEEP_OUT, NULL, 0);
    jk_os_sleep_ms(SETTLE_MS);
    jk_n6_display_send(DISPLAY_ON, NULL, 0);
}

static void set_span(uint8_t command, uint32_t first, uint32_t count)
{
    const uint8_t ends[] = {0, (uint8_t)first, 0, (uint8_t)(first + count - 1)};
    jk_n6_display_send(command, ends, sizeof ends);
}

/* This waits a millisecond for the bus, which costs nothing: every other thread is more urgent. */
bool jk_board_display_write(uint32_t first_row, const uint16_t *pixels)
{
    static uint8_t big_endian[JK_DISPLAY_STRIP_ROWS * JK_SCREEN_SIDE * 2];
    for (size_t i = 0; i < sizeof big_endian / 2; i++) {
        big_endian[2 * i] = (uint8_t)(pixels[i] >> 8);
        big_endian[2 * i + 1] = (uint8_t)pixels[i];
    }
    set_span(SET_COLUMNS, 0, JK_SCREEN_SIDE);
    set_span(SET_ROWS, first_row, JK_DISPLAY_STRIP_ROWS);
    jk_n6_display_send(WRITE_PIXELS, big_endian, sizeof big_endian);
    return true;
}
