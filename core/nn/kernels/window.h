/* What convolutions and pools share: a window that slides over an NHWC tensor, row by row. */
#ifndef JK_NN_KERNELS_WINDOW_H
#define JK_NN_KERNELS_WINDOW_H

#include "nn/kernel.h"

/* Tap t of window i is at input position i * stride + t * dilation - before. */
typedef struct {
    uint32_t input, output; /* the tensors' lengths */
    uint32_t size, stride, dilation, before;
} jk_axis;

typedef struct {
    uint32_t batches;
    jk_axis y, x;
    uint32_t input_channels, output_channels;
} jk_window;

/* Whether it matches the operands, and every position fits an int32 with room to spare. Each
 * output stands for `pool` windows along each axis. */
bool jk_window_is_valid(const jk_window *window, uint32_t pool, const jk_operand_bytes *bytes);

static inline int32_t jk_axis_position(const jk_axis *axis, uint32_t window, uint32_t tap)
{
    return (int32_t)(window * axis->stride + tap * axis->dilation) - (int32_t)axis->before;
}

/* Cells from the first tap of the first window to the last tap of the last. */
static inline uint32_t jk_axis_extent(const jk_axis *axis, uint32_t windows)
{
    uint32_t last_tap = jk_times(axis->size - 1, axis->dilation);
    return jk_plus(jk_plus(jk_times(windows - 1, axis->stride), last_tap), 1);
}

/* Those of `count` positions, `step` apart from `first` on, that lie inside the input. */
typedef struct {
    uint32_t skipped, count;
    uint32_t position; /* of the first that does */
} jk_inside;

jk_inside jk_axis_inside(const jk_axis *axis, int32_t first, uint32_t step, uint32_t count);

typedef struct {
    const int8_t *image; /* the input of its batch */
    uint32_t y;
    int8_t *output;
} jk_output_row;

/* The output row to make at `turn`. An output that starts above its input is made from the last
 * row to the first, so that either way it can overwrite input rows that are done with. */
static inline jk_output_row jk_window_row(const jk_window *window, const jk_operands *operands,
                                          uint32_t turn)
{
    bool backward = (uintptr_t)operands->output > (uintptr_t)operands->inputs[0];
    uint32_t row = backward ? window->batches * window->y.output - 1 - turn : turn;
    uint32_t image_bytes = window->y.input * window->x.input * window->input_channels;
    return (jk_output_row){
        .image = operands->inputs[0] + row / window->y.output * image_bytes,
        .y = row % window->y.output,
        .output = operands->output + row * window->x.output * window->output_channels,
    };
}

/* Pixel (y, x) of `image`, or NULL if row y is padding. */
static inline const int8_t *jk_window_pixel(const jk_window *window, const int8_t *image, int32_t y,
                                            uint32_t x)
{
    if ((uint32_t)y >= window->y.input) {
        return NULL;
    }
    return image + ((uint32_t)y * window->x.input + x) * window->input_channels;
}

#endif
