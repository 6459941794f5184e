/* Saved streams and raw VL53L9CX frames, which say what they are. Private to the module. */
#ifndef JK_DATA_IMPORT_BOARD_FRAMES_H
#define JK_DATA_IMPORT_BOARD_FRAMES_H

#include "data/import/decode.h"

bool jk_holds_board_frames(const jk_bytes *contents, const jk_sensor *sensor);

/* Fills `reading->frames` from contents that do. */
bool jk_board_frames_decode(const jk_reading *reading, const jk_bytes *contents, jk_error *error);

#endif
