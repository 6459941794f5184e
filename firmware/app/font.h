/* Capital letters, digits and a little punctuation. */
#ifndef JK_APP_FONT_H
#define JK_APP_FONT_H

#include <stddef.h>
#include <stdint.h>

#define JK_FONT_WIDTH 5
#define JK_FONT_HEIGHT 7

/* One row of a letter's dots, the leftmost in bit 4. Small letters come as capitals, and whatever
 * the font lacks as a question mark. */
uint8_t jk_font_row(char letter, size_t row);

#endif
