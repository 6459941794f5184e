#include <string.h>

#include "graph/passes.h"

#define FOLDING_BUDGET_BYTES ((size_t)16 << 20)

/* Drops the operators that no output depends on, and those whose results are already known. */
static void prune(jk_graph *graph)
{
    bool *needed = jk_alloc(graph->tensor_count, sizeof *needed);
    for (size_t i = 0; i < graph->output_count; i++) {
        needed[graph->outputs[i]] = true;
    }
    size_t first_kept = graph->op_count;
    for (size_t i = graph->op_count; i-- > 0;) {
        jk_graph_op op = graph->ops[i];
        bool keep = false;
        for (size_t j = 0; j < op.output_count; j++) {
            keep |= needed[op.outputs[j]] && !graph->tensors[op.outputs[j]].data;
        }
        if (!keep) {
            jk_graph_op_free(&op);
            continue;
        }
        for (size_t j = 0; j < op.input_count; j++) {
            if (op.inputs[j] != JK_NO_TENSOR) {
                needed[op.inputs[j]] = true;
            }
        }
        graph->ops[--first_kept] = op;
    }
    graph->op_count -= first_kept;
    for (size_t i = 0; i < graph->op_count; i++) {
        graph->ops[i] = graph->ops[first_kept + i];
    }
    free(needed);
}

/* In an int8 model int64 holds only sizes and indices, where a huge one means "to the end". */
static void narrow_indices(jk_graph_tensor *tensor)
{
    int32_t *narrow = tensor->data;
    for (size_t i = 0; narrow && i < jk_shape_count(tensor->shape); i++) {
        int64_t wide;
        memcpy(&wide, narrow + 2 * i, sizeof wide);
        narrow[i] = (int32_t)JK_MAX(INT32_MIN, JK_MIN(wide, INT32_MAX));
    }
    tensor->type = JK_GRAPH_INT32;
}

static void refuse_shapes(const jk_graph *graph, const jk_graph_op *op, jk_obstacles *obstacles)
{
    jk_obstacles_add(obstacles, op,
                     "Export the model again, and compare it with the limits in docs/operators.md.",
                     "Settings that do not fit an input of %s, or that pass a size limit",
                     jk_shape_text(jk_op_data(graph, op)->shape).text);
}

static bool reads_any(const jk_graph_op *op, const bool *marked)
{
    for (size_t i = 0; i < op->input_count; i++) {
        if (op->inputs[i] != JK_NO_TENSOR && marked[op->inputs[i]]) {
            return true;
        }
    }
    return false;
}

/* Goes on past each obstacle to find the rest. After one, shapes are only the file's word, which
 * for a dynamic batch may be wrong, so a misfit there is not held against the model. */
static void examine(jk_graph *graph, jk_obstacles *obstacles)
{
    bool *doubtful = jk_alloc(graph->tensor_count, sizeof *doubtful);
    for (size_t i = 0; i < graph->input_count; i++) {
        doubtful[graph->inputs[i]] = graph->tensors[graph->inputs[i]].open_ended;
    }
    size_t bytes_left = FOLDING_BUDGET_BYTES;
    for (size_t i = 0; i < graph->op_count; i++) {
        jk_graph_op *op = &graph->ops[i];
        bool in_doubt = reads_any(op, doubtful);
        bool complete = jk_verify_operands(graph, op, obstacles);
        bool shaped = complete && jk_infer_shapes(graph, op);
        if (complete && !shaped && !in_doubt) {
            refuse_shapes(graph, op, obstacles);
        }
        if (complete && !(shaped && jk_fold_constants(graph, op, &bytes_left))) {
            jk_verify_numbers(graph, op, obstacles);
        }
        for (size_t j = 0; j < op->output_count; j++) {
            doubtful[op->outputs[j]] = in_doubt || !shaped;
        }
    }
    free(doubtful);
}

bool jk_graph_normalize(jk_graph *graph, const char *name, jk_error *error)
{
    jk_obstacles obstacles = {0};
    if (jk_verify_wiring(graph, &obstacles)) {
        for (size_t i = 0; i < graph->tensor_count; i++) {
            if (graph->tensors[i].type == JK_GRAPH_INT64 && !jk_graph_is_output(graph, (int)i)) {
                narrow_indices(&graph->tensors[i]);
            }
        }
        jk_fuse_float_islands(graph);
        prune(graph);
        examine(graph, &obstacles);
        jk_verify_edges(graph, &obstacles);
    }
    if (!jk_obstacles_report(&obstacles, name, error)) {
        return false;
    }
    prune(graph);
    jk_fuse_into_convolutions(graph);
    prune(graph);
    jk_expand_operators(graph);
    prune(graph);
    return true;
}
