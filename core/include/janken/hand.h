/* The steps of JK_PREPROCESS_HAND, for callers that stop early or move the window, as
 * training does. The sensor and its frames must be upright; the rest is as in preprocess.h. */
#ifndef JANKEN_HAND_H
#define JANKEN_HAND_H

#include "janken/preprocess.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Where an image is cut from a frame. Lengths are in 65,536ths of a zone, and at most 2^24. */
typedef struct {
    int32_t centre_x, centre_y; /* from the frame's top left corner */
    int32_t right_x, right_y;   /* from one pixel to the next in its row; at most 2^22 */
    int32_t down_x, down_y;     /* from one row to the next; at most 2^22 */
    int32_t distance_mm;        /* depth is shown relative to this; at most 2^15 */
} jk_crop_window;

/* The first step. On a coarse sensor, zones that were clamped to a greatest distance are moved
 * out of range. */
void jk_hand_clear_clamped(const jk_preprocess *settings, const jk_sensor *sensor,
                           uint16_t *frame_mm);

jk_hand jk_hand_find(const jk_preprocess *settings, const jk_sensor *sensor,
                     const uint16_t *frame_mm, void *scratch);

/* The window on a hand that was found. */
jk_crop_window jk_hand_window(const jk_preprocess *settings, const jk_sensor *sensor,
                              const jk_hand *hand);

void jk_hand_crop(const jk_preprocess *settings, const jk_sensor *sensor, const uint16_t *frame_mm,
                  const jk_crop_window *window, const jk_image *image, void *scratch);

#ifdef __cplusplus
}
#endif

#endif
