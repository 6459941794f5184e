/* The loops of vector.h that have no weights. Compilers do well enough with these. */
#include "nn/kernels/vector.h"

#if JK_HELIUM

#include <arm_mve.h>

/* What the assembly assumes. */
_Static_assert(offsetof(jk_spread, padding) == 20, "band.S");
_Static_assert(sizeof(jk_products) == 28, "multiply.S");
_Static_assert(sizeof(jk_requantization) == 48 && sizeof(jk_channel_group) == 36, "requantize.S");

void jk_patch_max(int8_t *maxima, const jk_patch *patch, const jk_output_range *range)
{
    const jk_patch p = *patch; /* a copy, which stores through `maxima` cannot change */
    const int8x16_t floor = vdupq_n_s8((int8_t)range->min),
                    ceiling = vdupq_n_s8((int8_t)range->max);
    for (uint32_t c = 0; c < p.channels; c += JK_VECTOR_BYTES) {
        mve_pred16_t lanes = vctp8q(p.channels - c);
        int8x16_t max = floor;
        for (uint32_t y = 0; y < p.rows; y++) {
            const int8_t *row = p.first + y * p.row_stride + c;
            for (uint32_t x = 0; x < p.columns; x++) {
                max = vmaxq_s8(max, vldrbq_z_s8(row + x * p.column_stride, lanes));
            }
        }
        vstrbq_p_s8(maxima + c, vminq_s8(max, ceiling), lanes);
    }
}

void jk_patch_sum(int32_t *sums, const jk_patch *patch)
{
    const jk_patch p = *patch;
    for (uint32_t c = 0; c < p.channels; c += JK_GROUP) {
        mve_pred16_t lanes = vctp32q(p.channels - c);
        int32x4_t sum = vdupq_n_s32(0);
        for (uint32_t y = 0; y < p.rows; y++) {
            const int8_t *row = p.first + y * p.row_stride + c;
            for (uint32_t x = 0; x < p.columns; x++) {
                sum = vaddq_s32(sum, vldrbq_z_s32(row + x * p.column_stride, lanes));
            }
        }
        vstrwq_s32(sums + c, sum);
    }
}

/* A jk_scale, taken apart for the vector instructions. */
typedef struct {
    int32_t left_shift, multiplier, right_shift; /* the last is negative */
    int32_t rounds;                              /* 1 if it shifts right at all */
} vector_scale;

static vector_scale split_scale(jk_scale scale, int32_t more_left_shift)
{
    int32_t left = scale.shift > 0 ? scale.shift : 0;
    return (vector_scale){left + more_left_shift, scale.multiplier, scale.shift - left,
                          scale.shift < 0};
}

/* jk_rescale. VRSHL rounds ties upward, so negative values lose 1 first. */
static inline int32x4_t rescale(int32x4_t value, vector_scale scale)
{
    value = vqrdmulhq_n_s32(vshlq_r_s32(value, scale.left_shift), scale.multiplier);
    value = vmlaq_n_s32(value, vshrq_n_s32(value, 31), scale.rounds);
    return vrshlq_n_s32(value, scale.right_shift);
}

void jk_add_elements(int8_t *output, const int8_t *a, const int8_t *b, uint32_t count,
                     const jk_addition *addition)
{
    const jk_addend first = addition->addends[0], second = addition->addends[1];
    const vector_scale first_scale = split_scale(first.scale, 0),
                       second_scale = split_scale(second.scale, 0);
    const vector_scale sum_scale = split_scale(addition->scale, 0);
    const int32x4_t min = vdupq_n_s32(addition->range.min), max = vdupq_n_s32(addition->range.max);
    const int32_t zero_point = addition->range.zero_point;
    vector_scale sa = first_scale, sb = second_scale;
    sa.left_shift = sb.left_shift = JK_ADD_HEADROOM_BITS;
    for (int32_t left = (int32_t)count; left > 0; left -= 4, a += 4, b += 4, output += 4) {
        mve_pred16_t lanes = vctp32q((uint32_t)left);
        int32x4_t x = rescale(vsubq_n_s32(vldrbq_z_s32(a, lanes), first.zero_point), sa);
        int32x4_t y = rescale(vsubq_n_s32(vldrbq_z_s32(b, lanes), second.zero_point), sb);
        int32x4_t sum = rescale(vmlaq_n_s32(vmulq_n_s32(x, first.sign), y, second.sign), sum_scale);
        vstrbq_p_s32(output, vminq_s32(vmaxq_s32(vaddq_n_s32(sum, zero_point), min), max), lanes);
    }
}

#endif
