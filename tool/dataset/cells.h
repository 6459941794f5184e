/* The cells of one line of CSV, read as numbers. Private to the module. */
#ifndef JK_DATASET_CELLS_H
#define JK_DATASET_CELLS_H

#include "base/text.h"

typedef enum {
    JK_CELL_EMPTY,
    JK_CELL_NUMBER,
    JK_CELL_TEXT,
} jk_cell_kind;

typedef struct {
    jk_cell_kind kind;
    const char *start, *end; /* without quotes and padding */
    double value;            /* NaN unless it is a number; also for "NA" and the like */
    char mark;               /* the '.' or ',' that was taken for its decimal mark, or 0 */
    bool doubtful;           /* as in "1,234", that mark may be grouping thousands instead */
} jk_cell;

typedef struct {
    const char *at, *end; /* `at` is NULL after the last cell */
    char separator;       /* ' ' stands for any run of spaces */
    bool doubt_means_thousands;
} jk_cells;

bool jk_cells_next(jk_cells *cells, jk_cell *cell);

/* Which columns hold distances, and in what order. */
typedef struct {
    int *places;  /* for each column, its place among the distances, or -1 */
    size_t count; /* of columns */
    size_t width; /* of distances */
} jk_columns;

/* Reads a header that numbers its distances from 0 or 1, as in "time,z0,z1,z10,z11,z2". The width
 * is 0 if it does not. Free `places` in any case. */
jk_columns jk_columns_from_header(jk_cells header);

/* The start of the cell, fit to print. */
jk_phrase jk_cell_text(const jk_cell *cell);

#endif
