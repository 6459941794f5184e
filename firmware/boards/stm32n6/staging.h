/* Running an application that a debug probe left in RAM, for `janken bootstrap --ram`. The place is
 * in Secure's RAM, so whoever can write there could replace the FSBL too. */
#ifndef JK_STM32N6_STAGING_H
#define JK_STM32N6_STAGING_H

#include <stdbool.h>

#include "boot/boot.h"

/* If `staged` holds a whole image for this board, copies it over the application at `app`, and
 * spoils the original so that it runs only once. Both have room for the largest image. An update
 * on trial runs instead, or the staged application would confirm one that never ran. */
bool jk_n6_adopt_staged_app(jk_handover *handover, uint8_t *app, uint8_t *staged);

#endif
