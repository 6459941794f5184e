/* Keeps the sensor in the state that the application asks for, and hands over its frames. */
#ifndef JK_STM32N6_RANGING_H
#define JK_STM32N6_RANGING_H

#include <stdint.h>

/* After this many bad frames in a row, the sensor is reset. */
#define JK_N6_MAX_BAD_FRAMES 3

/* Boots the sensor. Returns its calibration block, or NULL if it does not answer; stepping then
 * keeps trying. */
const uint8_t *jk_n6_ranging_start(void);

/* Waits for one frame or one change of state. The sensor's thread calls it for ever. */
void jk_n6_ranging_step(void);

#endif
