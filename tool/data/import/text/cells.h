/* One line of text, cut into cells, and the numbers in them. Private to the module. */
#ifndef JK_DATA_IMPORT_TEXT_CELLS_H
#define JK_DATA_IMPORT_TEXT_CELLS_H

#include <string.h>

#include "formats/lines.h"

/* {0} is empty. It can be used again for the next line. */
typedef struct {
    jk_bytes text; /* each cell, without its quotes and padding, and a NUL */
    uint32_t *starts;
    size_t count, capacity;
    char separator; /* ' ' stands for any run of spaces */
} jk_cells;

static inline const char *jk_cell(const jk_cells *cells, size_t index)
{
    return (const char *)cells->text.data + cells->starts[index];
}

/* Dashes and dots stand for nothing. Markdown adds colons to the rule under its header. */
static inline bool jk_cell_is_empty(const char *cell)
{
    return !cell[strspn(cell, "-.")] || (!cell[strspn(cell, "-:")] && strstr(cell, "--"));
}

/* Whether the cell holds more numbers than any date does. */
static inline bool jk_cell_is_row(const char *cell)
{
    return strspn(cell, "0123456789-.,; \t\r\n[]()") > 30 && strpbrk(cell, ",; \t");
}

/* Whether the cell may have a bit, a digit or a byte for each zone, with nothing between them.
 * Python prints such bytes as "\x05". */
static inline bool jk_is_packed_marks(const char *cell)
{
    return strspn(cell, "0123456789abcdefABCDEFx") >= 16 ||
           memmem(cell, strnlen(cell, 256), "\\x05\\x05", 8);
}

/* Drops a terminal's colours and boxes, and the b'...' round a line that Python printed as bytes.
 * Every line keeps its number. A NUL, which is noise on the line, becomes DEL. */
void jk_remove_decoration(jk_bytes *text);

/* The separator that the current line uses. */
char jk_cells_separator(const jk_lines *lines);

/* Cuts the current line. With `may_span`, a quoted cell can hold line breaks, and `lines` moves on
 * to the row's last line. Quotes that break the rules of CSV are ordinary characters. */
void jk_cells_split(jk_cells *cells, jk_lines *lines, char separator, bool may_span);
void jk_cells_free(jk_cells *cells);

/* In "1,234" and "1.234" the mark may start decimals or group thousands. Only the file's other
 * numbers can tell, as they can whether "0400" is hexadecimal, so reading one notes what it shows.
 */
typedef struct {
    bool doubt_means_thousands, is_hex;
    bool spaces_group, spaces_part;        /* "5 174" was read as one number; "5 1740" as two */
    size_t plain, hex;                     /* numbers of decimal digits alone; with A to F too */
    size_t decimal_points, decimal_commas; /* numbers that can be read no other way */
    size_t status_commas;                  /* of those, the ones that end in ",5" or ",9" */
    char doubtful_mark;                    /* of a number that can be read both ways, or 0 */
} jk_number_style;

/* Whether the whole cell is a number, perhaps with a unit, which sets `mm_per_unit`. Words such as
 * "nan" and "X" are NaN, as is a number that is flagged, such as "812*", and "true" is 1. */
bool jk_cell_number(double *value, float *mm_per_unit, const char *cell, jk_number_style *style);

/* Reads a time of day, with any date before it, and returns its length; 0 if there is none. */
size_t jk_clock_read(double *ms, const char *text);

#endif
