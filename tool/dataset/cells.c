#include "dataset/cells.h"

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#define DIGITS "0123456789"

enum {
    LONGEST_NUMBER = 48
};

static bool is_padding(char character)
{
    return character == ' ' || character == '\t' || character == '"';
}

static const char *find_cell_end(const jk_cells *cells)
{
    const char *at = cells->at;
    for (bool quoted = false; at < cells->end && (quoted || *at != cells->separator); at++) {
        quoted ^= *at == '"';
    }
    return at;
}

/* Nearly every cell is this, and strtod() would be most of the time spent. */
static bool read_digits(jk_cell *cell)
{
    double value = 0;
    for (const char *at = cell->start; at < cell->end; at++) {
        if (!isdigit((uint8_t)*at)) {
            return false;
        }
        value = value * 10 + (*at - '0');
    }
    cell->value = value;
    return true;
}

static bool means_missing(const char *text)
{
    static const char *const words[] = {"na", "n/a", "#n/a", "null"};
    for (size_t i = 0; i < JK_COUNT(words); i++) {
        if (strcasecmp(text, words[i]) == 0) {
            return true;
        }
    }
    return false;
}

/* No distance in millimetres needs more than two digits before a group of three. Returns the
 * length of what would then be the grouping mark, or 0. */
static size_t find_grouping(const char *text, size_t *lead)
{
    static const char *const marks[] = {",", ".", " ", "'", "\u00A0", "\u202F", "\u2019"};
    *lead = strspn(text, DIGITS);
    for (size_t i = 0; i < JK_COUNT(marks) && *lead >= 1 && *lead <= 2 && text[0] != '0'; i++) {
        const char *rest = text + *lead;
        if (jk_text_starts(rest, marks[i]) && strspn(rest + strlen(marks[i]), DIGITS) == 3) {
            return strlen(marks[i]);
        }
    }
    return 0;
}

static void drop_grouping(char *text, jk_cell *cell, bool doubt_means_thousands)
{
    size_t lead, mark_bytes = find_grouping(text, &lead);
    if (mark_bytes == 0) {
        return;
    }
    char mark = text[lead], after = text[lead + mark_bytes + 3];
    bool may_be_decimal = mark == '.' || mark == ',';
    bool decimals_follow = (after == '.' || after == ',') && after != mark;
    cell->doubtful = may_be_decimal && after == '\0';
    if (!may_be_decimal || decimals_follow || (cell->doubtful && doubt_means_thousands)) {
        memmove(text + lead, text + lead + mark_bytes, strlen(text + lead + mark_bytes) + 1);
    }
}

static bool read_number(jk_cell *cell, bool doubt_means_thousands)
{
    size_t length = (size_t)(cell->end - cell->start);
    if (length > LONGEST_NUMBER || memchr(cell->start, '\0', length)) {
        return false;
    }
    char text[LONGEST_NUMBER + 1] = {0};
    memcpy(text, cell->start, length);
    if (means_missing(text)) {
        return true;
    }
    drop_grouping(text, cell, doubt_means_thousands);
    char *mark = strpbrk(text, ".,"), *end;
    if (mark) {
        cell->mark = *mark;
        *mark = '.';
    }
    double value = strtod(text, &end);
    cell->value = *end ? NAN : value;
    return *end == '\0';
}

bool jk_cells_next(jk_cells *cells, jk_cell *cell)
{
    while (cells->at && cells->separator == ' ' && cells->at < cells->end && *cells->at == ' ') {
        cells->at++;
    }
    if (!cells->at) {
        return false;
    }
    *cell = (jk_cell){.start = cells->at, .end = find_cell_end(cells), .value = NAN};
    cells->at = cell->end < cells->end ? cell->end + 1 : NULL;
    while (cell->start < cell->end && is_padding(*cell->start)) {
        cell->start++;
    }
    while (cell->start < cell->end && is_padding(cell->end[-1])) {
        cell->end--;
    }
    if (cell->start < cell->end) {
        bool is_number = read_digits(cell) || read_number(cell, cells->doubt_means_thousands);
        cell->kind = is_number ? JK_CELL_NUMBER : JK_CELL_TEXT;
    }
    return true;
}

/* The length of a name without the number at its end. */
static size_t stem_bytes(const jk_cell *name)
{
    const char *end = name->end;
    while (end > name->start && isdigit((uint8_t)end[-1])) {
        end--;
    }
    return (size_t)(end - name->start);
}

/* The number at the end of `name` if the rest is as in `model`; else -1. */
static int number_in_name(const jk_cell *name, const jk_cell *model)
{
    size_t stem = stem_bytes(name);
    jk_cell number = {.start = name->start + stem, .end = name->end};
    bool matches = number.start < number.end && stem == stem_bytes(model) &&
                   memcmp(name->start, model->start, stem) == 0;
    return matches && read_digits(&number) && number.value < INT_MAX ? (int)number.value : -1;
}

static bool is_permutation(const jk_columns *columns)
{
    bool *taken = jk_alloc(columns->width, sizeof *taken);
    size_t distinct = 0;
    for (size_t i = 0; i < columns->count; i++) {
        size_t place = (size_t)columns->places[i];
        if (place < columns->width && !taken[place]) {
            taken[place] = true;
            distinct++;
        }
    }
    free(taken);
    return distinct == columns->width;
}

jk_columns jk_columns_from_header(jk_cells header)
{
    jk_columns columns = {0};
    jk_cell name, model;
    for (jk_cells names = header; jk_cells_next(&names, &name);) {
        columns.count++;
    }
    /* Other columns come first or last, so the middle one is a distance. */
    jk_cells names = header;
    for (size_t i = 0; i <= columns.count / 2; i++) {
        jk_cells_next(&names, &model);
    }
    columns.places = jk_alloc(columns.count, sizeof(int));
    bool from_zero = false;
    for (size_t i = 0; i < columns.count && jk_cells_next(&header, &name); i++) {
        columns.places[i] = number_in_name(&name, &model);
        columns.width += columns.places[i] >= 0;
        from_zero |= columns.places[i] == 0;
    }
    for (size_t i = 0; i < columns.count && !from_zero; i++) {
        columns.places[i] -= columns.places[i] > 0;
    }
    columns.width = is_permutation(&columns) ? columns.width : 0;
    return columns;
}

jk_phrase jk_cell_text(const jk_cell *cell)
{
    jk_phrase phrase = {{0}};
    for (size_t i = 0; i < LONGEST_NUMBER && cell->start + i < cell->end; i++) {
        phrase.text[i] = isprint((uint8_t)cell->start[i]) ? cell->start[i] : (char)'?';
    }
    return phrase;
}
