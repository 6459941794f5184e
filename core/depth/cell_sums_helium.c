/* The sums of cell_sums.h with Helium. cell_sums.c states the same rules more plainly.
 *
 * Conditions are lanes of 0 or 1 rather than predicates, so that they multiply into the sums. */
#include "cell_sums.h"

#if JK_HELIUM_FRAMES

#include <arm_mve.h>

_Static_assert(JK_GRID_STRIDE == 1 << 5, "an index is split by shifting");

typedef struct {
    uint16x8_t index;
    int16x8_t x, y, mm;
    int16x8_t live; /* 0 past the sample's end, where the lanes repeat its first cell */
} eight_cells;

static inline int16x8_t is_above(int16x8_t a, int16x8_t b)
{
    return vreinterpretq_s16_u16(vshrq_n_u16(vreinterpretq_u16_s16(vqsubq_s16(b, a)), 15));
}

static inline int16x8_t gather_mm(const uint16_t *cells, uint16x8_t index)
{
    uint16x8_t marked = vldrhq_gather_shifted_offset_u16(cells, index);
    return vreinterpretq_s16_u16(vbicq_n_u16(marked, JK_CELL_TAKEN));
}

/* The sample's cells from member `first` on. */
__attribute__((always_inline)) static inline eight_cells load_cells(const jk_cell_sample *sample,
                                                                    int32_t first)
{
    int16x8_t lanes = vreinterpretq_s16_u16(vidupq_n_u16(0, 1));
    int16x8_t member = vaddq_n_s16(vmulq_n_s16(lanes, (int16_t)sample->stride), (int16_t)first);
    eight_cells cells = {.live = is_above(vdupq_n_s16((int16_t)sample->blob.count), member)};
    cells.index = vldrhq_gather_shifted_offset_u16(
        sample->blob.members, vreinterpretq_u16_s16(vmulq_s16(member, cells.live)));
    int16x8_t index = vreinterpretq_s16_u16(cells.index);
    cells.x = vsubq_n_s16(vandq_s16(index, vdupq_n_s16(JK_GRID_STRIDE - 1)), 1);
    cells.y = vsubq_n_s16(vshrq_n_s16(index, 5), 1);
    cells.mm = gather_mm(sample->grid->cells, cells.index);
    return cells;
}

static inline int16x8_t are_at_edge(const jk_grid *grid, int16x8_t x, int16x8_t y)
{
    int16x8_t to_right = vsubq_s16(vdupq_n_s16((int16_t)(grid->width - 1)), x);
    int16x8_t to_bottom = vsubq_s16(vdupq_n_s16((int16_t)(grid->height - 1)), y);
    return is_above(vdupq_n_s16(1), vminq_s16(vminq_s16(x, y), vminq_s16(to_right, to_bottom)));
}

static inline int16x8_t count_rim_sides(const jk_grid *grid, uint16x8_t index, int16x8_t mm)
{
    const uint16_t *above = grid->cells, *middle = above + JK_GRID_STRIDE;
    uint16x8_t at = vsubq_n_u16(index, JK_GRID_STRIDE);
    int16x8_t back_mm = vaddq_n_s16(mm, RIM_DROP_MM);
    int16x8_t sides = is_above(gather_mm(above, at), back_mm);
    sides = vaddq_s16(sides, is_above(gather_mm(middle - 1, at), back_mm));
    sides = vaddq_s16(sides, is_above(gather_mm(middle + 1, at), back_mm));
    return vaddq_s16(sides, is_above(gather_mm(middle + JK_GRID_STRIDE, at), back_mm));
}

static inline void add_masses(jk_mass *sum, int16x8_t weight, int16x8_t x, int16x8_t y)
{
    sum->weight = vaddvaq_s16(sum->weight, weight);
    sum->x = vmladavaq_s16(sum->x, weight, x);
    sum->y = vmladavaq_s16(sum->y, weight, y);
}

jk_shape_sums jk_sum_shape(const jk_cell_sample *sample)
{
    jk_shape_sums sums = {0};
    for (int32_t i = 0; i < sample->blob.count; i += 8 * sample->stride) {
        eight_cells cells = load_cells(sample, i);
        int16x8_t vote =
            vmulq_n_s16(count_rim_sides(sample->grid, cells.index, cells.mm), sample->votes.rim);
        int16x8_t at_edge = are_at_edge(sample->grid, cells.x, cells.y);
        vote = vpselq_s16(vdupq_n_s16(sample->votes.edge), vote, vcmpneq_n_s16(at_edge, 0));
        int16x8_t depth_mm = vsubq_n_s16(cells.mm, (int16_t)sample->blob.near_mm);
        vote = vaddq_s16(vote,
                         vmaxq_s16(vdupq_n_s16(0), vsubq_n_s16(depth_mm, sample->votes.depth_mm)));
        int16x8_t in_front = is_above(vdupq_n_s16(HAND_DEPTH_MM), depth_mm);

        sums.edge_count = vmladavaq_s16(sums.edge_count, at_edge, cells.live);
        sums.front_count = vmladavaq_s16(sums.front_count, in_front, cells.live);
        add_masses(&sums.arm, vmulq_s16(vote, cells.live), cells.x, cells.y);
        add_masses(&sums.all, cells.live, cells.x, cells.y);
        int16x8_t x = vmulq_s16(cells.x, cells.live), y = vmulq_s16(cells.y, cells.live);
        sums.xx = vmladavaq_s16(sums.xx, x, x);
        sums.xy = vmladavaq_s16(sums.xy, x, y);
        sums.yy = vmladavaq_s16(sums.yy, y, y);
    }
    return sums;
}

/* Heights need 32 bits, so the even and the odd lanes come apart. */
static inline int32x4x2_t heights_q4(int16x8_t x, int16x8_t y, int32_t rise_x_q4, int32_t rise_y_q4)
{
    return (int32x4x2_t){{
        vmlaq_n_s32(vmulq_n_s32(vmovlbq_s16(x), rise_x_q4), vmovlbq_s16(y), rise_y_q4),
        vmlaq_n_s32(vmulq_n_s32(vmovltq_s16(x), rise_x_q4), vmovltq_s16(y), rise_y_q4),
    }};
}

/* Saturates, which changes no comparison with a hand's length. */
static inline int16x8_t above_wrist_q4(int32x4x2_t heights, int32_t wrist_q4)
{
    int16x8_t even = vqmovnbq_s32(vdupq_n_s16(0), vsubq_n_s32(heights.val[0], wrist_q4));
    return vqmovntq_s32(even, vsubq_n_s32(heights.val[1], wrist_q4));
}

jk_hand_sums jk_sum_hand(const jk_cell_sample *sample, int32_t rise_x_q4, int32_t rise_y_q4)
{
    const int32_t count = sample->blob.count, step = 8 * sample->stride;
    const int16x8_t zero = vdupq_n_s16(0);
    int32_t tip_q4 = INT32_MIN;
    for (int32_t i = 0; i < count; i += step) {
        eight_cells cells = load_cells(sample, i);
        int32x4x2_t heights = heights_q4(cells.x, cells.y, rise_x_q4, rise_y_q4);
        tip_q4 = vmaxvq_s32(tip_q4, vmaxq_s32(heights.val[0], heights.val[1]));
    }
    int32_t wrist_q4 = tip_q4 - 16 * HAND_LENGTH_MM;
    int16_t front_mm = INT16_MAX;
    for (int32_t i = 0; i < count; i += step) {
        eight_cells cells = load_cells(sample, i);
        int16x8_t above_q4 =
            above_wrist_q4(heights_q4(cells.x, cells.y, rise_x_q4, rise_y_q4), wrist_q4);
        front_mm = vminvq_p_s16(front_mm, cells.mm, vcmpgtq_s16(above_q4, zero));
    }
    jk_hand_sums sums = {0};
    int32_t clipped_weight = 0;
    for (int32_t i = 0; i < count; i += step) {
        eight_cells cells = load_cells(sample, i);
        int16x8_t above_q4 =
            above_wrist_q4(heights_q4(cells.x, cells.y, rise_x_q4, rise_y_q4), wrist_q4);
        int16x8_t weight = vsubq_s16(vdupq_n_s16((int16_t)(front_mm + HAND_DEPTH_MM)), cells.mm);
        weight = vminq_s16(vmaxq_s16(weight, zero), vdupq_n_s16(HAND_DEPTH_MM / 2));
        weight = vmulq_s16(weight, vandq_s16(cells.live, is_above(above_q4, zero)));
        add_masses(&sums.mass, weight, cells.x, cells.y);
        sums.depth_sum = vmladavaq_s16(sums.depth_sum, weight, cells.mm);
        int16x8_t clips = vandq_s16(is_above(above_q4, vdupq_n_s16(16 * HAND_LENGTH_MM / 2)),
                                    are_at_edge(sample->grid, cells.x, cells.y));
        clipped_weight = vmladavaq_s16(clipped_weight, weight, clips);
    }
    sums.clipped = clipped_weight > 0;
    return sums;
}

#endif
