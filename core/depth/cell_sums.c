/* The sums of cell_sums.h in plain C. */
#include "cell_sums.h"

#if !JK_HELIUM_FRAMES

static void add_mass(jk_mass *sum, int32_t weight, int32_t x, int32_t y)
{
    sum->weight += weight;
    sum->x += weight * x;
    sum->y += weight * y;
}

jk_shape_sums jk_sum_shape(const jk_cell_sample *sample)
{
    const jk_grid *grid = sample->grid;
    jk_shape_sums sums = {0};
    for (int32_t i = 0; i < sample->blob.count; i += sample->stride) {
        int32_t index = sample->blob.members[i], x = jk_cell_x(index), y = jk_cell_y(index);
        int32_t depth_mm = jk_cell_mm(grid, index) - sample->blob.near_mm;
        int32_t vote = jk_max_i32(0, depth_mm - sample->votes.depth_mm);
        if (jk_cell_is_at_edge(grid, x, y)) {
            vote += sample->votes.edge;
            sums.edge_count++;
        } else {
            vote += sample->votes.rim * jk_cell_rim_sides(grid, index);
        }
        sums.front_count += depth_mm < HAND_DEPTH_MM;
        add_mass(&sums.arm, vote, x, y);
        add_mass(&sums.all, 1, x, y);
        sums.xx += x * x;
        sums.xy += x * y;
        sums.yy += y * y;
    }
    return sums;
}

jk_hand_sums jk_sum_hand(const jk_cell_sample *sample, int32_t rise_x_q4, int32_t rise_y_q4)
{
    const jk_grid *grid = sample->grid;
    const uint16_t *members = sample->blob.members;
    const int32_t count = sample->blob.count, stride = sample->stride;
    int32_t tip_q4 = INT32_MIN, front_mm = INT32_MAX;
    for (int32_t i = 0; i < count; i += stride) {
        tip_q4 = jk_max_i32(tip_q4, jk_cell_height_q4(members[i], rise_x_q4, rise_y_q4));
    }
    int32_t wrist_q4 = tip_q4 - 16 * HAND_LENGTH_MM;
    for (int32_t i = 0; i < count; i += stride) {
        if (jk_cell_mm(grid, members[i]) < front_mm &&
            jk_cell_height_q4(members[i], rise_x_q4, rise_y_q4) > wrist_q4) {
            front_mm = jk_cell_mm(grid, members[i]);
        }
    }
    jk_hand_sums sums = {0};
    int32_t back_mm = front_mm + HAND_DEPTH_MM;
    for (int32_t i = 0; i < count; i += stride) {
        int32_t index = members[i], x = jk_cell_x(index), y = jk_cell_y(index);
        int32_t mm = jk_cell_mm(grid, index);
        int32_t above_wrist_q4 = jk_cell_height_q4(index, rise_x_q4, rise_y_q4) - wrist_q4;
        if (mm < back_mm && above_wrist_q4 > 0) {
            int32_t weight = jk_min_i32(back_mm - mm, HAND_DEPTH_MM / 2);
            add_mass(&sums.mass, weight, x, y);
            sums.depth_sum += weight * mm;
            sums.clipped |=
                above_wrist_q4 > 16 * HAND_LENGTH_MM / 2 && jk_cell_is_at_edge(grid, x, y);
        }
    }
    return sums;
}

#endif
