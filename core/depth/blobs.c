#include "depth/blobs.h"

#include <string.h>

enum {
    EMPTY = 0xFFFF, /* counts as taken, and as too far to join anything */
    JOIN_MM = 40,   /* neighbours are one surface within this, plus what a steep slope adds */
};

static const int8_t neighbours[] = {-1, 1, -JK_GRID_STRIDE, JK_GRID_STRIDE};

static int32_t divide_up(int32_t numerator, int32_t denominator)
{
    return (numerator + denominator - 1) / denominator;
}

static jk_grid grid_shape(const jk_sensor *sensor)
{
    int32_t pool_x = divide_up(sensor->width, JK_GRID_MAX_SIDE);
    int32_t pool_y = divide_up(sensor->height, JK_GRID_MAX_SIDE);
    return (jk_grid){
        .width = sensor->width / pool_x,
        .height = sensor->height / pool_y,
        .pool_x = pool_x,
        .pool_y = pool_y,
    };
}

static size_t bordered_cells(const jk_grid *grid)
{
    return (size_t)(grid->height + 2) * JK_GRID_STRIDE;
}

size_t jk_hand_find_scratch_bytes(const jk_sensor *sensor)
{
    jk_grid grid = grid_shape(sensor);
    return (bordered_cells(&grid) + (size_t)(grid.width * grid.height)) * sizeof(uint16_t);
}

/* Lowers each cell to the zone at its place, less `near_mm`. That makes a zone which is too near
 * wrap round to very far, so one comparison serves for both ends of the range. */
static void pool_row(uint16_t *restrict cells, int32_t count, const uint16_t *restrict zones_mm,
                     int32_t pool, uint16_t near_mm)
{
    for (int32_t x = 0; x < count; x++) {
        uint16_t beyond_mm = (uint16_t)(zones_mm[x * pool] - near_mm);
        cells[x] = beyond_mm < cells[x] ? beyond_mm : cells[x];
    }
}

/* A sensor that stands on a table sees it rise from the bottom of the view, nearer than any hand.
 * Each column is cleared upwards for as long as it recedes at more than 60 degrees. */
static void remove_table(const jk_grid *grid)
{
    for (int32_t x = 1; x <= grid->width; x++) {
        for (int32_t y = grid->height; y > grid->height / 2; y--) {
            uint16_t *cell = grid->cells + y * JK_GRID_STRIDE + x;
            int32_t cell_height_mm = (int32_t)((int64_t)*cell * grid->slope_y_q16 >> 16);
            if (*cell == EMPTY || 4 * (cell[-JK_GRID_STRIDE] - *cell) < 7 * cell_height_mm) {
                break;
            }
            *cell = EMPTY;
        }
    }
}

jk_grid jk_grid_make(const jk_preprocess *settings, const jk_sensor *sensor,
                     const uint16_t *frame_mm, void *scratch)
{
    jk_grid grid = grid_shape(sensor);
    grid.slope_x_q16 = grid.pool_x * jk_zone_slope_q16(sensor->fov_x_cdeg, sensor->width);
    grid.slope_y_q16 = grid.pool_y * jk_zone_slope_q16(sensor->fov_y_cdeg, sensor->height);
    grid.cells = scratch;
    grid.queue = grid.cells + bordered_cells(&grid);
    memset(grid.cells, 0xFF, bordered_cells(&grid) * sizeof(uint16_t));

    uint16_t near_mm = settings->near_mm;
    int32_t range_mm = settings->far_mm + settings->band_mm - near_mm;
    for (int32_t y = 0; y < grid.height; y++) {
        uint16_t *cells = grid.cells + (y + 1) * JK_GRID_STRIDE + 1;
        for (int32_t row = y * grid.pool_y; row < (y + 1) * grid.pool_y; row++) {
            for (int32_t column = 0; column < grid.pool_x; column++) {
                pool_row(cells, grid.width, frame_mm + row * sensor->width + column, grid.pool_x,
                         near_mm);
            }
        }
        for (int32_t x = 0; x < grid.width; x++) {
            cells[x] = cells[x] <= range_mm ? (uint16_t)(cells[x] + near_mm) : EMPTY;
        }
    }
    remove_table(&grid);
    return grid;
}

static int32_t join_mm(const jk_grid *grid, int32_t distance_mm)
{
    return JOIN_MM + (int32_t)((int64_t)distance_mm * grid->slope_x_q16 * 3 >> 17);
}

/* How many of a cell's neighbours lie on its surface, among those that are taken or are not. */
static int count_joined(const jk_grid *grid, int32_t index, bool taken)
{
    int32_t mm = jk_cell_mm(grid, index), join = join_mm(grid, mm);
    int count = 0;
    for (size_t i = 0; i < sizeof neighbours; i++) {
        int32_t other = index + neighbours[i];
        count += (grid->cells[other] >= JK_CELL_TAKEN) == taken && grid->cells[other] != EMPTY &&
                 jk_abs_i32(jk_cell_mm(grid, other) - mm) <= join;
    }
    return count;
}

/* 0, which is in the border, if there is none. */
static int32_t nearest_seed(const jk_grid *grid, int32_t limit_mm)
{
    int32_t seed = 0;
    for (int32_t index = JK_GRID_STRIDE; index < (grid->height + 1) * JK_GRID_STRIDE; index++) {
        if (grid->cells[index] < limit_mm && count_joined(grid, index, false) >= 2) {
            limit_mm = grid->cells[index];
            seed = index;
        }
    }
    return seed;
}

jk_blob jk_grid_take_blob(const jk_grid *grid, int32_t limit_mm, int32_t reach_mm)
{
    int32_t seed = nearest_seed(grid, limit_mm);
    if (seed == 0) {
        return (jk_blob){0};
    }
    uint16_t *cells = grid->cells, *queue = grid->queue;
    jk_blob blob = {queue, 1, cells[seed], count_joined(grid, seed, true) > 0};
    int32_t join = join_mm(grid, blob.near_mm), back_mm = blob.near_mm + reach_mm;
    queue[0] = (uint16_t)seed;
    cells[seed] |= JK_CELL_TAKEN;
    for (int32_t next = 0; next < blob.count; next++) {
        int32_t index = queue[next], mm = jk_cell_mm(grid, index);
        int32_t low_mm = mm - join, high_mm = jk_min_i32(mm + join, back_mm);
        for (size_t i = 0; i < sizeof neighbours; i++) {
            int32_t other = index + neighbours[i];
            if (cells[other] <= high_mm && cells[other] >= low_mm) {
                cells[other] |= JK_CELL_TAKEN;
                queue[blob.count++] = (uint16_t)other;
            }
        }
    }
    return blob;
}
