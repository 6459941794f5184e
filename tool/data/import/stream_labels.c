#include "data/import/stream_labels.h"

#include <math.h>

#include "base/decode.h"
#include "data/import/roles.h"
#include "data/import/text/cells.h"

enum {
    LABEL,
    FIRST,
    LAST,
    COLUMNS,
};

static const struct {
    const char *name, *pattern;
} titles[COLUMNS] = {
    [LABEL] = {"label", "@(label|name|gesture|class)"},
    [FIRST] = {"first", "@(first|start)?(_frame)"},
    [LAST] = {"last", "@(last|end)?(_frame)"},
};

typedef struct {
    const char *name;
    size_t frames;
    jk_lines lines;
    jk_cells cells;
    char separator;
    size_t columns[COLUMNS];
} label_reader;

/* Moves to the next row that is not blank. */
static bool next_row(label_reader *reader, bool is_header)
{
    while (jk_lines_next(&reader->lines)) {
        if (is_header) {
            reader->separator = jk_cells_separator(&reader->lines);
        }
        jk_cells_split(&reader->cells, &reader->lines, reader->separator, true);
        for (size_t i = 0; i < reader->cells.count; i++) {
            if (*jk_cell(&reader->cells, i)) {
                return true;
            }
        }
    }
    return false;
}

/* Returns how many cells of the row could be the column's title. */
static size_t find_column(label_reader *reader, int column)
{
    size_t found = 0;
    for (size_t i = 0; i < reader->cells.count; i++) {
        if (jk_name_fits(jk_cell(&reader->cells, i), titles[column].pattern)) {
            reader->columns[column] = i;
            found++;
        }
    }
    return found;
}

/* Passes over any title or notes above it. */
static bool read_header(label_reader *reader, jk_error *error)
{
    bool has_row = next_row(reader, true);
    while (has_row && !(find_column(reader, LABEL) > 0 &&
                        find_column(reader, FIRST) + find_column(reader, LAST) > 0)) {
        has_row = next_row(reader, true);
    }
    for (int column = 0; column < COLUMNS; column++) {
        size_t found = has_row ? find_column(reader, column) : 0;
        if (found != 1) {
            return jk_fail(error,
                           "%s: has %s \"%s\". Start it with the line label,first,last, and give "
                           "each gesture's name and frames below that.",
                           reader->name, found ? "several columns that could be" : "no column",
                           titles[column].name);
        }
    }
    return true;
}

static const char *cell_in(const label_reader *reader, int column)
{
    size_t index = reader->columns[column];
    return index < reader->cells.count ? jk_cell(&reader->cells, index) : "";
}

static bool read_frame(size_t *frame, const label_reader *reader, int column, jk_error *error)
{
    double value;
    float mm_per_unit = 0;
    jk_number_style style = {.doubt_means_thousands = true};
    if (!jk_cell_number(&value, &mm_per_unit, cell_in(reader, column), &style) ||
        mm_per_unit != 0 || value != floor(value) || value < 0 || value >= (double)reader->frames) {
        return jk_fail(error,
                       "%s: line %zu: the %s frame must be a whole number from 0 to %zu, the "
                       "recording's last. Count frames from 0, as `janken replay` does.",
                       reader->name, reader->lines.number, titles[column].name, reader->frames - 1);
    }
    *frame = (size_t)value;
    return true;
}

static bool read_row(jk_stream_labels *labels, const label_reader *reader, jk_error *error)
{
    const char *label = cell_in(reader, LABEL);
    jk_stream_label row = {.line = reader->lines.number};
    if (!*label || !jk_text_is_plain(label)) {
        return jk_fail(error, "%s: line %zu: has no label in plain text. Name its gesture.",
                       reader->name, row.line);
    }
    if (!read_frame(&row.first, reader, FIRST, error) ||
        !read_frame(&row.last, reader, LAST, error)) {
        return false;
    }
    if (row.last < row.first) {
        return jk_fail(error, "%s: line %zu: ends before it starts. Swap its frames.", reader->name,
                       row.line);
    }
    row.label = jk_text_copy(label);
    labels->items = jk_grow(labels->items, &labels->capacity, labels->count + 1, sizeof row);
    labels->items[labels->count++] = row;
    return true;
}

static int compare_starts(const void *a, const void *b)
{
    const jk_stream_label *left = a, *right = b;
    return left->first != right->first ? (left->first > right->first ? 1 : -1)
                                       : (left->line > right->line ? 1 : -1);
}

/* One gesture may start in the frame that ends another. */
static bool put_in_order(jk_stream_labels *labels, const char *name, jk_error *error)
{
    if (labels->count > 0) {
        qsort(labels->items, labels->count, sizeof *labels->items, compare_starts);
    }
    for (size_t i = 1; i < labels->count; i++) {
        const jk_stream_label *before = &labels->items[i - 1], *row = &labels->items[i];
        if (row->first < before->last || row->first == before->first) {
            return jk_fail(error, "%s: lines %zu and %zu overlap. Give each frame to one gesture.",
                           name, before->line, row->line);
        }
    }
    return true;
}

bool jk_stream_labels_parse(jk_stream_labels *labels, const void *bytes, size_t size,
                            const char *name, size_t frames, jk_error *error)
{
    *labels = (jk_stream_labels){0};
    jk_bytes text = {0};
    bool ok = (jk_decode_text(&text, bytes, size) && strlen(jk_bytes_text(&text)) == text.size) ||
              jk_fail(error, "%s: is not UTF-8 text. Save it as CSV in UTF-8.", name);
    label_reader reader = {
        .name = name, .frames = frames, .lines = jk_lines_open(jk_bytes_text(&text), text.size)};
    ok = ok && read_header(&reader, error);
    while (ok && next_row(&reader, false)) {
        ok = read_row(labels, &reader, error);
    }
    jk_cells_free(&reader.cells);
    jk_bytes_free(&text);
    return ok && put_in_order(labels, name, error);
}

bool jk_stream_labels_read(jk_stream_labels *labels, const char *path, size_t frames,
                           jk_error *error)
{
    *labels = (jk_stream_labels){0};
    jk_bytes bytes;
    bool ok = jk_file_read(&bytes, path, JK_STREAM_LABELS_MAX_BYTES, error) &&
              jk_stream_labels_parse(labels, bytes.data, bytes.size, path, frames, error);
    jk_bytes_free(&bytes);
    return ok;
}

void jk_stream_labels_free(jk_stream_labels *labels)
{
    for (size_t i = 0; i < labels->count; i++) {
        free(labels->items[i].label);
    }
    free(labels->items);
    *labels = (jk_stream_labels){0};
}
