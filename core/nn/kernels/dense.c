#include "nn/kernels/dense.h"

static bool check_dense(const void *raw, const jk_operand_bytes *bytes)
{
    const jk_dense_params *params = raw;
    uint32_t weight_bytes = jk_times(jk_round_up(params->inputs, JK_VECTOR_BYTES),
                                     jk_round_up(params->outputs, JK_ROW_CHANNELS));
    return params->inputs > 0 && params->inputs == bytes->inputs[0] &&
           params->outputs == bytes->output &&
           jk_weighted_is_valid(&params->weighted, params->outputs, weight_bytes,
                                bytes->params - (uint32_t)sizeof *params);
}

static void run_dense(const void *raw, const jk_operands *operands)
{
    const jk_dense_params *params = raw;
    _Alignas(8) int32_t sums[JK_SUM_SLOTS * JK_GROUP];
    jk_products products = {
        .sums = sums,
        .band = operands->inputs[0],
        .weights = jk_weighted_weights(&params->weighted, params->outputs),
        .pixels = 1,
        .vectors = jk_groups(params->inputs, JK_VECTOR_BYTES),
    };
    jk_requantization job = {
        .sums = sums,
        .pixels = 1,
        .group_stride = sizeof(int32_t[JK_GROUP]),
        .range = params->weighted.range,
        .rectified = params->weighted.rectified,
    };
    for (uint32_t c = 0; c < params->outputs; c += job.channels) {
        job.output = operands->output + c;
        job.scales = jk_weighted_scales(&params->weighted) + c / JK_GROUP;
        job.channels = jk_lesser(JK_SUM_SLOTS * JK_GROUP, params->outputs - c);
        products.groups = jk_groups(job.channels, JK_ROW_CHANNELS) * (JK_ROW_CHANNELS / JK_GROUP);
        jk_multiply_row(&products);
        jk_requantize_sums(&job);
        products.weights += products.groups * products.vectors * JK_GROUP_WEIGHT_BYTES;
    }
}

const jk_kernel jk_kernel_dense = {JK_KERNEL_DENSE, "dense", sizeof(jk_dense_params), check_dense,
                                   run_dense};
