/* Written as loops under a tail predicate, which clang turns into the hardware's own. */
#include "nn/kernels/elements.h"

#if JK_HELIUM

#include <arm_mve.h>

void jk_copy_elements(int8_t *output, const int8_t *input, uint32_t count)
{
    for (int32_t left = (int32_t)count; left > 0; left -= 16, input += 16, output += 16) {
        mve_pred16_t live = vctp8q((uint32_t)left);
        vstrbq_p_s8(output, vldrbq_z_s8(input, live), live);
    }
}

void jk_look_up_elements(int8_t *output, const int8_t *input, uint32_t count,
                         const int8_t table[256])
{
    for (int32_t left = (int32_t)count; left > 0; left -= 16, input += 16, output += 16) {
        mve_pred16_t live = vctp8q((uint32_t)left);
        uint8x16_t indices = vldrbq_z_u8((const uint8_t *)input, live);
        vstrbq_p_s8(output, vldrbq_gather_offset_z_s8(table, indices, live), live);
    }
}

void jk_multiply_elements(int8_t *output, const int8_t *a, const int8_t *b, uint32_t count,
                          const jk_multiplication *multiplication)
{
    const jk_multiplication m = *multiplication;
    const int32_t left_shift = m.scale.shift > 0 ? m.scale.shift : 0;
    const int32x4_t right_shift = vdupq_n_s32(m.scale.shift - left_shift); /* not positive */
    const int32x4_t min = vdupq_n_s32(m.range.min), max = vdupq_n_s32(m.range.max);
    for (int32_t left = (int32_t)count; left > 0; left -= 4, a += 4, b += 4, output += 4) {
        mve_pred16_t live = vctp32q((uint32_t)left);
        int32x4_t x = vmulq_s32(vsubq_n_s32(vldrbq_z_s32(a, live), m.zero_points[0]),
                                vsubq_n_s32(vldrbq_z_s32(b, live), m.zero_points[1]));
        x = vqrdmulhq_n_s32(vshlq_r_s32(x, left_shift), m.scale.multiplier);
        /* The shift rounds ties upward; taking 1 from what is negative sends them outward. */
        x = vrshlq_s32(vqaddq_s32(x, vshrq_n_s32(vandq_s32(x, right_shift), 31)), right_shift);
        x = vminq_s32(vmaxq_s32(vaddq_n_s32(x, m.range.zero_point), min), max);
        vstrbq_p_s32(output, x, live);
    }
}

#endif
