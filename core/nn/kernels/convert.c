#include "nn/kernels/convert.h"

#include "nn/fixed_point.h"

static bool sizes_fit(const jk_convert_params *params, uint32_t float_bytes, uint32_t int_bytes)
{
    return float_bytes == jk_times(params->count, sizeof(float)) && int_bytes == params->count &&
           params->scale > 0 && jk_is_int8(params->zero_point) && (params->flip & ~0x80u) == 0;
}

/* Ties go away from zero. Beyond any int8 it saturates, and NaN counts as lowest. */
static int32_t round_to_steps(float value)
{
    float bounded = value > -256.0f ? (value < 256.0f ? value : 256.0f) : -256.0f;
    int32_t halves = (int32_t)(bounded * 2);
    return (halves + (halves < 0 ? -1 : 1)) / 2;
}

static bool check_quantize(const void *params, const jk_operand_bytes *bytes)
{
    return sizes_fit(params, bytes->inputs[0], bytes->output);
}

static void run_quantize(const void *raw, const jk_operands *operands)
{
    const jk_convert_params params = *(const jk_convert_params *)raw;
    const float *input = (const void *)operands->inputs[0];
    uint8_t *output = (uint8_t *)operands->output;
    for (uint32_t i = 0; i < params.count; i++) {
        int32_t steps = round_to_steps(input[i] / params.scale) + params.zero_point;
        output[i] = (uint8_t)((uint32_t)jk_clamp(steps, INT8_MIN, INT8_MAX) ^ params.flip);
    }
}

static bool check_dequantize(const void *params, const jk_operand_bytes *bytes)
{
    return sizes_fit(params, bytes->output, bytes->inputs[0]);
}

static void run_dequantize(const void *raw, const jk_operands *operands)
{
    const jk_convert_params params = *(const jk_convert_params *)raw;
    const uint8_t *input = (const uint8_t *)operands->inputs[0];
    float *output = (void *)operands->output;
    for (uint32_t i = 0; i < params.count; i++) {
        output[i] = params.scale * (float)((int8_t)(input[i] ^ params.flip) - params.zero_point);
    }
}

const jk_kernel jk_kernel_quantize = {JK_KERNEL_QUANTIZE, "quantize", sizeof(jk_convert_params),
                                      check_quantize, run_quantize};
const jk_kernel jk_kernel_dequantize = {JK_KERNEL_DEQUANTIZE, "dequantize",
                                        sizeof(jk_convert_params), check_dequantize,
                                        run_dequantize};
