/* The sums over a blob's cells from which find.c judges it. cell_sums.c and cell_sums_helium.c each
 * define these functions, with the same results to the bit. */
#ifndef JK_DEPTH_CELL_SUMS_H
#define JK_DEPTH_CELL_SUMS_H

#include "blobs.h"
#include "janken/helium.h"

enum {
    HAND_DEPTH_MM = 90,   /* how far behind its nearest point a blob may still be hand */
    HAND_LENGTH_MM = 150, /* from the tip: a fist and its wrist, or the fingers and the palm */
    RIM_DROP_MM = 140,    /* a side of a cell is a rim if the next cell is this much further */
};

static inline bool jk_cell_is_at_edge(const jk_grid *grid, int32_t x, int32_t y)
{
    return (uint32_t)(x - 1) >= (uint32_t)(grid->width - 2) ||
           (uint32_t)(y - 1) >= (uint32_t)(grid->height - 2);
}

static inline int32_t jk_cell_rim_sides(const jk_grid *grid, int32_t index)
{
    int32_t back_mm = jk_cell_mm(grid, index) + RIM_DROP_MM;
    return (jk_cell_mm(grid, index - 1) > back_mm) + (jk_cell_mm(grid, index + 1) > back_mm) +
           (jk_cell_mm(grid, index - JK_GRID_STRIDE) > back_mm) +
           (jk_cell_mm(grid, index + JK_GRID_STRIDE) > back_mm);
}

/* One step across rises `rise_x_q4` 16ths of a millimetre, and one step down `rise_y_q4`. Only
 * differences of heights count, so they are measured from the grid's border. */
static inline int32_t jk_cell_height_q4(int32_t index, int32_t rise_x_q4, int32_t rise_y_q4)
{
    return (jk_cell_x(index) + 1) * rise_x_q4 + (jk_cell_y(index) + 1) * rise_y_q4;
}

/* Cells vote on where the arm is. An arm recedes or leaves the view; fingers are mostly rims. */
typedef struct {
    int16_t depth_mm; /* a vote for each millimetre beyond this */
    int16_t edge;     /* for a cell at the edge of the view */
    int16_t rim;      /* for each rim of any other cell */
} jk_arm_votes;

/* The cells that are measured: every `stride`th member of a blob, from its first. */
typedef struct {
    const jk_grid *grid;
    jk_blob blob;
    int32_t stride;
    jk_arm_votes votes;
} jk_cell_sample;

/* Weighted sums of places. They fit, since a grid has under 1,000 cells and 32 a side. */
typedef struct {
    int32_t weight, x, y;
} jk_mass;

typedef struct {
    jk_mass all, arm; /* each cell weighs 1; each cell weighs its votes */
    int32_t xx, xy, yy;
    int32_t front_count, edge_count; /* cells that may be hand; cells at the edge of the view */
} jk_shape_sums;

jk_shape_sums jk_sum_shape(const jk_cell_sample *sample);

typedef struct {
    jk_mass mass;      /* nearer cells weigh more */
    int32_t depth_sum; /* of weights times distances */
    bool clipped;      /* the half that has the tip touches the edge of the view */
} jk_hand_sums;

/* Sums what lies within a hand's length of the tip, and a hand's depth of the nearest cell there.
 * The tip is the highest cell. */
jk_hand_sums jk_sum_hand(const jk_cell_sample *sample, int32_t rise_x_q4, int32_t rise_y_q4);

#endif
