/* The conv kernel runs CONV_2D, a DEPTHWISE_CONV_2D of one input channel, and a FULLY_CONNECTED of
 * several rows. It takes over a max pool that follows, where it can. */
#include <stdio.h>
#include <string.h>

#include "compile/filter.h"
#include "compile/lower.h"
#include "compile/scale.h"
#include "compile/window.h"
#include "nn/kernels/conv.h"

/* Instructions, roughly, for choosing between arrangements. */
enum {
    COLUMNS_TILE_COST = 16, /* for each vector of a group's weights */
    PLANES_TILE_COST = 26,
    GROUP_COST = 20, /* for each group in each row */
    ROW_COST = 250,
};

#define POINTWISE_ROW_BYTES 4096

static jk_window window_of(const jk_graph *graph, const jk_graph_op *op, const jk_filter *filter)
{
    if (op->code != JK_OP_FULLY_CONNECTED) {
        return jk_window_of(graph, op);
    }
    uint32_t rows = (uint32_t)jk_shape_count(jk_op_input(graph, op, 0)->shape) / filter->inputs;
    return (jk_window){
        1, {1, 1, 1, 1, 1, 0}, {rows, rows, 1, 1, 1, 0}, filter->inputs, filter->outputs};
}

/* UINT64_MAX if the kernel cannot do it that way. */
static uint64_t cost_of(const jk_conv_params *params)
{
    const jk_window *window = &params->window;
    jk_band band;
    if (!jk_conv_band(&band, params)) {
        return UINT64_MAX;
    }
    uint64_t tiles = jk_groups(jk_groups(window->x.output * params->pool, band.phases), band.tile);
    uint64_t tile_cost = params->order == JK_BAND_PLANES ? PLANES_TILE_COST : COLUMNS_TILE_COST;
    uint64_t group_cost = tiles * band.vectors * tile_cost + GROUP_COST;
    uint64_t row_cost = jk_groups(window->output_channels, JK_GROUP) * group_cost + ROW_COST;
    return row_cost * window->batches * window->y.output * params->pool * band.phases;
}

/* A longer row costs arena, so it has to save more than a trifle. */
static void take_if_cheaper(jk_conv_params *params, const jk_conv_params *other)
{
    if (cost_of(other) < cost_of(params) - cost_of(params) / 100) {
        *params = *other;
    }
}

static bool halves(const jk_axis *pool)
{
    return pool->size == 2 && (pool->stride == 2 || pool->output == 1) && pool->before == 0 &&
           2 * pool->output <= pool->input;
}

/* Requantising never reverses an order, so the pool can choose among the sums instead: a quarter
 * of the requantising, and no large tensor in between. Returns the pool, or NULL. */
static const jk_graph_op *fuse_pool(jk_conv_params *params, const jk_filter *filter)
{
    const jk_graph *graph = filter->graph;
    const jk_graph_op *op = filter->op;
    const jk_graph_op *pool = jk_graph_sole_reader(graph, op->outputs[0]);
    if (op->code == JK_OP_FULLY_CONNECTED || pool == NULL || pool->code != JK_OP_MAX_POOL_2D) {
        return NULL;
    }
    jk_window window = jk_window_of(graph, pool);
    jk_conv_params fused = *params;
    fused.pool = 2;
    fused.window.y.output = window.y.output;
    fused.window.x.output = window.x.output;
    if (!halves(&window.y) || !halves(&window.x) || cost_of(&fused) == UINT64_MAX) {
        return NULL;
    }

    jk_output_range range = params->weighted.range;
    jk_output_range outer =
        jk_output_range_of(jk_op_output(graph, pool, 0), pool->options.activation);
    range.min = jk_clamp(range.min, outer.min, outer.max);
    range.max = jk_clamp(range.max, outer.min, outer.max);
    fused.weighted = jk_filter_weighted(filter, range);
    *params = fused;
    return pool;
}

static bool is_pointwise(const jk_axis *axis)
{
    return axis->size == 1 && axis->stride == 1 && axis->before == 0 && axis->input == axis->output;
}

/* A pointwise layer has no use for its rows, so its pixels can be cut into whichever suit. */
static void choose_row_length(jk_conv_params *params)
{
    const jk_window window = params->window;
    if (params->pool > 1 || !is_pointwise(&window.y) || !is_pointwise(&window.x)) {
        return;
    }
    uint32_t pixels = window.batches * window.y.input * window.x.input;
    uint32_t longest = JK_MIN(JK_SUM_SLOTS, POINTWISE_ROW_BYTES / window.input_channels);
    for (uint32_t length = 1; length <= longest; length++) {
        if (pixels % length == 0) {
            jk_conv_params other = *params;
            other.window.batches = 1;
            other.window.y.input = other.window.y.output = pixels / length;
            other.window.x.input = other.window.x.output = length;
            take_if_cheaper(params, &other);
        }
    }
}

/* For the output channel `first` and the next. */
static void append_planes(jk_bytes *params, const jk_filter *filter, uint32_t first)
{
    const uint32_t tap_bytes = 2 * JK_VECTOR_BYTES;
    for (uint32_t row = 0; row < filter->rows; row++) {
        for (uint32_t input = 0; input < filter->inputs; input += JK_VECTOR_BYTES) {
            int8_t *packed = (int8_t *)jk_bytes_extend(params, JK_PLANES_TAPS * tap_bytes);
            for (uint32_t i = 0; i < JK_PLANES_TAPS * tap_bytes; i++) {
                packed[i] = jk_filter_weight(filter, first + i / JK_VECTOR_BYTES % 2, row,
                                             i / tap_bytes, input + i % JK_VECTOR_BYTES);
            }
        }
    }
}

static void append_weights(jk_bytes *params, const jk_filter *filter, uint32_t order)
{
    for (uint32_t first = 0; first < filter->outputs; first += JK_GROUP) {
        if (order == JK_BAND_PLANES) {
            append_planes(params, filter, first);
            append_planes(params, filter, first + 2);
        } else {
            jk_filter_append_columns(params, filter, first, JK_GROUP);
        }
    }
}

bool jk_lower_conv(jk_program *program, const jk_graph_op *op)
{
    jk_filter filter = jk_filter_of(program->graph, op);
    jk_conv_params params = {
        .window = window_of(program->graph, op, &filter),
        .pool = 1,
        .order = JK_BAND_COLUMNS,
        .weighted = jk_filter_weighted(&filter, jk_filter_range(&filter)),
    };
    if (filter.inputs != params.window.input_channels) {
        return false;
    }
    const jk_graph_op *pool = fuse_pool(&params, &filter);
    choose_row_length(&params);
    jk_conv_params planes = params;
    planes.order = JK_BAND_PLANES;
    take_if_cheaper(&params, &planes);

    int output = (pool != NULL ? pool : op)->outputs[0];
    jk_call *call =
        jk_program_add(program, op, JK_KERNEL_CONV, op->inputs, 1, output, &params, sizeof params);
    if (pool != NULL) {
        size_t used = strlen(call->name.text);
        snprintf(call->name.text + used, sizeof call->name.text - used, " + %d %s", pool->number,
                 jk_opcode_name(pool->code));
    }
    jk_filter_append_scales(&call->params, &filter);
    append_weights(&call->params, &filter, params.order);

    jk_band band;
    jk_conv_band(&band, &params);
    call->scratch_bytes = band.band_bytes;
    call->overlaps[0] = jk_window_overlap(&params.window, params.pool, true);
    return true;
}
