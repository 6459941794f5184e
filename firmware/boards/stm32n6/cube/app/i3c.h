/* The sensor's bus: I3C1 with one target, and DMA for long reads. */
#ifndef JK_STM32N6_I3C_H
#define JK_STM32N6_I3C_H

#include <stdbool.h>
#include <stdint.h>

/* Resets the controller, and gives the target an address. */
bool jk_n6_i3c_start(void);

bool jk_n6_i3c_write(uint8_t *data, uint32_t size);

/* Beyond a few bytes, nothing else may write to the cache lines of `data` meanwhile. */
bool jk_n6_i3c_read(uint8_t *data, uint32_t size);

#endif
