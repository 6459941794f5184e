#include "compile/window.h"

/* A stride or dilation that is never taken becomes 1, which opens faster paths. */
static jk_axis axis_of(jk_window_axis axis, int32_t input, int32_t output)
{
    return (jk_axis){
        .input = (uint32_t)input,
        .output = (uint32_t)output,
        .size = (uint32_t)axis.size,
        .stride = output > 1 ? (uint32_t)axis.stride : 1,
        .dilation = axis.size > 1 ? (uint32_t)axis.dilation : 1,
        .before = (uint32_t)axis.before,
    };
}

jk_window jk_window_of(const jk_graph *graph, const jk_graph_op *op)
{
    const int32_t *input = jk_op_input(graph, op, 0)->shape.dims;
    const int32_t *output = jk_op_output(graph, op, 0)->shape.dims;
    return (jk_window){
        .batches = (uint32_t)input[0],
        .y = axis_of(op->options.y, input[1], output[1]),
        .x = axis_of(op->options.x, input[2], output[2]),
        .input_channels = (uint32_t)input[3],
        .output_channels = (uint32_t)output[3],
    };
}

typedef struct {
    int64_t start, end;
} byte_range;

/* The part of the input that an output row reads, counting rows across batches. */
static byte_range rows_read(const jk_window *window, uint32_t pool, int64_t row)
{
    const jk_axis *y = &window->y;
    int64_t top = row % y->output * pool * y->stride - y->before;
    int64_t bottom = top + jk_axis_extent(y, pool);
    int64_t image = row / y->output * y->input;
    int64_t row_bytes = (int64_t)window->x.input * window->input_channels;
    return (byte_range){(image + JK_MIN(JK_MAX(top, 0), y->input)) * row_bytes,
                        (image + JK_MIN(JK_MAX(bottom, 0), y->input)) * row_bytes};
}

jk_overlap jk_window_overlap(const jk_window *window, uint32_t pool, bool banded)
{
    int64_t rows = (int64_t)window->batches * window->y.output;
    int64_t row_bytes = (int64_t)window->x.output * window->output_channels;
    int64_t below = 0, above = 0;

    /* While a row is written, the input of the row `ahead` of it must still be whole. */
    int64_t ahead = banded ? 1 : 0;
    for (int64_t row = 0; row + ahead < rows; row++) {
        int64_t forward = (row + 1) * row_bytes - rows_read(window, pool, row + ahead).start;
        int64_t backward = rows_read(window, pool, row).end - (row + ahead) * row_bytes;
        below = JK_MAX(below, forward);
        above = JK_MAX(above, backward);
    }
    return (jk_overlap){true, true, (uint32_t)below, (uint32_t)above};
}
