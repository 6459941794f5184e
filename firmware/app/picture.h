/* What the display shows: depth in colour, the class and its confidence. It all lies within the
 * circle of a round panel. */
#ifndef JK_APP_PICTURE_H
#define JK_APP_PICTURE_H

#include "app/board.h"
#include "app/snapshot.h"

typedef struct {
    _Alignas(uint32_t) uint16_t pixels[JK_DISPLAY_STRIP_ROWS * JK_SCREEN_SIDE];
} jk_strip;

/* Call once, before drawing. */
void jk_picture_start(void);

void jk_picture_draw(jk_strip *strip, const jk_snapshot *snapshot, uint32_t first_row);

#endif
