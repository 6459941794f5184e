/* The gradient of a weight is the sum, over pixels and lanes, of the input that it multiplied times
 * the gradient of the sum that it went into. A tile's rows are input channels and its columns are
 * output channels. Lanes are added together last, once for each weight. */
#ifndef JK_TRAIN_KERNELS_WEIGHT_GRADIENT_H
#define JK_TRAIN_KERNELS_WEIGHT_GRADIENT_H

#include <string.h>

#include "train/kernels/vector.h"

#define MAX_TAPS (JK_NETWORK_MAX_KERNEL * JK_NETWORK_MAX_KERNEL)

/* The image is taken in bands of about so many pixels, which stay in L1 while every tap reads them.
 */
#define BAND_PIXELS 32

/* The outputs along one axis whose window has a given tap inside the input. */
typedef struct {
    int begin, end;
} span;

typedef struct {
    float *gradient;
    const jk_network_layer *layer;
    const jk_planes *input, *sums;
    span rows[JK_NETWORK_MAX_KERNEL], columns[JK_NETWORK_MAX_KERNEL];
    vector totals[MAX_TAPS][TILE_ROWS][TILE_COLUMNS];
} correlation;

static span span_of(int offset, int stride, int inputs, int outputs)
{
    int begin = offset < 0 ? (stride - 1 - offset) / stride : 0;
    int end = (inputs - offset + stride - 1) / stride;
    return (span){begin, JK_MIN(end, outputs)};
}

/* Adds to one tap's totals what some of the output's rows give. */
TEMPLATE void correlate_band(correlation *c, int ky, int kx, span rows, int first_in, int first_out,
                             int ins, int outs)
{
    const jk_network_layer *layer = c->layer;
    const ptrdiff_t input_pitch = (ptrdiff_t)c->input->pitch * PARTS;
    const ptrdiff_t sums_pitch = (ptrdiff_t)c->sums->pitch * PARTS;
    const span columns = c->columns[kx];
    vector(*totals)[TILE_COLUMNS] = c->totals[ky * layer->kernel + kx];
    vector total[TILE_ROWS][TILE_COLUMNS];
    UNROLLED for (int i = 0; i < ins; i++)
    {
        UNROLLED for (int o = 0; o < outs; o++)
        {
            total[i][o] = totals[i][o];
        }
    }

    for (int y = rows.begin; y < rows.end; y++) {
        const vector *input =
            vectors(jk_plane(c->input, first_in) +
                    (y * layer->stride + ky - layer->pad_top) * layer->input.width);
        const vector *sums = vectors(jk_plane(c->sums, first_out) + y * layer->output.width);
        for (ptrdiff_t x = columns.begin; x < columns.end; x++) {
            ptrdiff_t input_x = x * layer->stride + kx - layer->pad_left;
            for (int part = 0; part < PARTS; part++) {
                vector value[TILE_ROWS];
                UNROLLED for (int i = 0; i < ins; i++)
                {
                    value[i] = input[i * input_pitch + input_x * PARTS + part];
                }
                UNROLLED for (int o = 0; o < outs; o++)
                {
                    vector gradient = sums[o * sums_pitch + x * PARTS + part];
                    UNROLLED for (int i = 0; i < ins; i++)
                    {
                        total[i][o] += value[i] * gradient;
                    }
                }
            }
        }
    }

    UNROLLED for (int i = 0; i < ins; i++)
    {
        UNROLLED for (int o = 0; o < outs; o++)
        {
            totals[i][o] = total[i][o];
        }
    }
}

typedef float quad __attribute__((vector_size(16)));

TEMPLATE quad fold(const vector *value)
{
    const quad *quads = (const quad *)value;
    quad sum = quads[0];
    UNROLLED for (int i = 1; i < VECTOR_FLOATS / 4; i++)
    {
        sum += quads[i];
    }
    return sum;
}

TEMPLATE quad add_neighbours(quad a, quad b)
{
    return (quad){a[0], a[2], b[0], b[2]} + (quad){a[1], a[3], b[1], b[3]};
}

/* The lane sums of four vectors, in far fewer steps than one at a time. */
TEMPLATE quad lane_sums(const vector values[4])
{
    return add_neighbours(add_neighbours(fold(&values[0]), fold(&values[1])),
                          add_neighbours(fold(&values[2]), fold(&values[3])));
}

TEMPLATE void correlate_tile(correlation *c, int first_in, int first_out, int ins, int outs)
{
    const jk_network_layer *layer = c->layer;
    int band_rows = JK_MAX(BAND_PIXELS / layer->output.width, 1);
    for (int top = 0; top < layer->output.height; top += band_rows) {
        for (int ky = 0; ky < layer->kernel; ky++) {
            span rows = {JK_MAX(top, c->rows[ky].begin), JK_MIN(top + band_rows, c->rows[ky].end)};
            for (int kx = 0; kx < layer->kernel; kx++) {
                correlate_band(c, ky, kx, rows, first_in, first_out, ins, outs);
            }
        }
    }

    for (int tap = 0; tap < layer->kernel * layer->kernel; tap++) {
        UNROLLED for (int i = 0; i < ins; i++)
        {
            quad sums = lane_sums(c->totals[tap][i]);
            int row = tap * layer->input.channels + first_in + i;
            memcpy(c->gradient + row * layer->output.channels + first_out, &sums,
                   (size_t)outs * sizeof(float));
            UNROLLED for (int o = 0; o < outs; o++)
            {
                c->totals[tap][i][o] = (vector){0};
            }
        }
    }
}

TEMPLATE void correlate_outputs(correlation *c, int first_out, int outs)
{
    int channels = c->layer->input.channels;
    for (int in = 0; in < channels; in += TILE_ROWS) {
        UNROLLED for (int ins = 1; ins <= TILE_ROWS; ins++)
        {
            if (ins == JK_MIN(channels - in, TILE_ROWS)) {
                correlate_tile(c, in, first_out, ins, outs);
            }
        }
    }
}

static void weight_gradient(float *gradient, const jk_network_layer *layer, const jk_planes *input,
                            const jk_planes *sums_gradient)
{
    correlation c = {.gradient = gradient, .layer = layer, .input = input, .sums = sums_gradient};
    for (int k = 0; k < layer->kernel; k++) {
        c.rows[k] =
            span_of(k - layer->pad_top, layer->stride, layer->input.height, layer->output.height);
        c.columns[k] =
            span_of(k - layer->pad_left, layer->stride, layer->input.width, layer->output.width);
    }
    int out = 0;
    for (; out + TILE_COLUMNS <= layer->output.channels; out += TILE_COLUMNS) {
        correlate_outputs(&c, out, TILE_COLUMNS);
    }
    for (; out < layer->output.channels; out++) {
        correlate_outputs(&c, out, 1);
    }
}

#endif
