/* Helpers that the preprocessing's files share. Sensors and frames here are upright. */
#ifndef JK_DEPTH_DEPTH_H
#define JK_DEPTH_DEPTH_H

#include "janken/preprocess.h"

static inline int32_t jk_min_i32(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

static inline int32_t jk_max_i32(int32_t a, int32_t b)
{
    return a > b ? a : b;
}

static inline int32_t jk_abs_i32(int32_t value)
{
    return value < 0 ? -value : value;
}

/* Rounded down. */
static inline int32_t jk_square_root(uint32_t value)
{
    uint32_t root = 0;
    for (uint32_t bit = 1u << 15; bit > 0; bit >>= 1) {
        root |= (root | bit) * (root | bit) <= value ? bit : 0;
    }
    return (int32_t)root;
}

/* XORed into a level to store it. */
static inline uint8_t jk_image_flip(const jk_image *image)
{
    return image->is_signed ? 0x80 : 0;
}

void jk_image_clear(const jk_image *image, const jk_preprocess *settings);

size_t jk_classic_scratch_bytes(const jk_preprocess *settings);
jk_hand jk_classic_run(const jk_preprocess *settings, const jk_sensor *sensor,
                       const uint16_t *frame_mm, const jk_image *image, void *scratch);

bool jk_hand_clears_clamped(const jk_preprocess *settings, const jk_sensor *sensor);
size_t jk_hand_find_scratch_bytes(const jk_sensor *sensor);
size_t jk_hand_crop_scratch_bytes(const jk_sensor *sensor);

#endif
