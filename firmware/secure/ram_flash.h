/* NOR flash acted by memory, for the simulated boards, whose memory is a mapped file. */
#ifndef JK_SECURE_RAM_FLASH_H
#define JK_SECURE_RAM_FLASH_H

#include "janken/flash.h"

/* `memory` holds jk_standard_layout. Programming a page that is not erased fails. */
jk_flash jk_ram_flash(uint8_t *memory);

#endif
