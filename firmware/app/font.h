/* Capital letters, digits and a little punctuation. */
#ifndef JK_APP_FONT_H
#define JK_APP_FONT_H

#include <stdint.h>

#define JK_FONT_WIDTH 5
#define JK_FONT_HEIGHT 7
#define JK_FONT_LEFTMOST 0x10

/* A letter's dots: JK_FONT_HEIGHT rows from the top. Small letters come as capitals, other
 * punctuation as a space, and what is not ASCII as a question mark. */
const uint8_t *jk_font_glyph(char letter);

#endif
