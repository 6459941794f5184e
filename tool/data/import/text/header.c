/* Tables: a header names the columns, and numbered names such as z0, z1... make one run. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "data/import/roles.h"
#include "data/import/text/runs.h"

#define MAX_INDEX 1000000

typedef struct jk_column {
    jk_short_text name; /* with '#' for the numbers that are in `index` */
    long index[2];
    size_t indexes, place; /* how many numbers that is; where the column stands, from 0 */
    size_t series;         /* how many columns make a run with it, if it is their first */
    uint32_t tag;
    uint32_t class_word; /* the class that its name holds, or 0 */
    jk_role role;
    float mm_per_unit; /* if a second line of the header gives one */
} column;

/* The last two numbers of a name are indexes. Any before them, as in "vl53l5cx_z0", stay. */
static column parse_name(const char *cell, size_t place)
{
    size_t numbers = 0, length = 0;
    cell += place == 0 ? strspn(cell, "#% ") : 0;
    for (const char *at = cell; *at; at++) {
        numbers += isdigit((uint8_t)*at) && !isdigit((uint8_t)at[1]);
    }
    column parsed = {.place = place};
    while (*cell && length + 1 < sizeof parsed.name.text) {
        if (isdigit((uint8_t)*cell) && numbers <= 2) {
            char *end;
            long index = strtol(cell, &end, 10);
            parsed.index[parsed.indexes++] = JK_MIN(index, MAX_INDEX);
            parsed.name.text[length++] = '#';
            cell = end;
        } else {
            numbers -= isdigit((uint8_t)*cell) && !isdigit((uint8_t)cell[1]);
            parsed.name.text[length++] = (char)(*cell == '#' ? ' ' : *cell);
            cell++;
        }
    }
    return parsed;
}

static int compare_columns(const void *left, const void *right)
{
    const column *a = left, *b = right;
    int by_name = strcmp(a->name.text, b->name.text);
    long by_index =
        a->index[0] != b->index[0] ? a->index[0] - b->index[0] : a->index[1] - b->index[1];
    return by_name ? by_name : by_index ? (int)by_index : (int)a->place - (int)b->place;
}

static size_t count_namesakes(const column *first, const column *end)
{
    const column *at = first;
    while (at < end && strcmp(at->name.text, first->name.text) == 0) {
        at++;
    }
    return (size_t)(at - first);
}

/* Two indexes are a row and a column, as in r0c0. If one has far fewer values, as in zone0_dist1,
 * it tells series apart instead, and goes back into the name. */
static void reduce_to_one_index(column *columns, size_t count)
{
    long lowest[2] = {MAX_INDEX, MAX_INDEX}, extent[2] = {0, 0};
    for (size_t i = 0; i < 2 * count; i++) {
        lowest[i % 2] = JK_MIN(lowest[i % 2], columns[i / 2].index[i % 2]);
    }
    for (size_t i = 0; i < 2 * count; i++) {
        extent[i % 2] = JK_MAX(extent[i % 2], columns[i / 2].index[i % 2] - lowest[i % 2] + 1);
    }
    const jk_short_text name = columns->name;
    const char *marks[] = {strchr(name.text, '#'), strrchr(name.text, '#')};
    size_t fewer = extent[1] < extent[0], row = jk_name_mentions(marks[0], JK_ROLE_ROW);
    bool is_grid = 4 * extent[fewer] > extent[!fewer];
    for (column *at = columns; at < columns + count; at++) {
        if (!is_grid) {
            snprintf(at->name.text, sizeof at->name.text, "%.*s%ld%s",
                     (int)(marks[fewer] - name.text), name.text, at->index[fewer],
                     marks[fewer] + 1);
        }
        long in_grid =
            (at->index[row] - lowest[row]) * extent[!row] + at->index[!row] - lowest[!row];
        at->index[0] = is_grid ? JK_MIN(in_grid, MAX_INDEX) : at->index[!fewer];
        at->index[1] = 0;
    }
}

/* In d00 to d77, the digits are a row and a column. */
static void split_digits(column *columns, size_t count)
{
    long side = count == 64 ? 8 : 4, first = columns->index[0];
    bool is_grid =
        (count == 64 || count == 16) && columns[count - 1].index[0] == first + 11 * (side - 1);
    for (column *at = columns; is_grid && at < columns + count; at++) {
        at->index[0] = (at->index[0] - first) / 10 * side + (at->index[0] - first) % 10;
    }
}

/* Bare numbers that count up could be a ramp of distances, unless they start at 0 or 1. */
static bool is_series(const column *columns, size_t count)
{
    if (count < JK_SENSOR_MIN_SIDE || columns->indexes == 0) {
        return count >= JK_SENSOR_MIN_SIDE && jk_role_of(columns->name.text) <= JK_ROLE_DISTANCE;
    }
    bool is_bare = strcmp(columns->name.text, "#") == 0;
    for (size_t i = 0; i < count; i++) {
        /* A few in another order are a zone's row, such as 1,2,3,0. */
        if (columns[i].index[0] != columns->index[0] + (long)i ||
            (is_bare && count < JK_FEWEST_ZONES && columns[i].place != columns->place + i)) {
            return false;
        }
    }
    return !is_bare || columns->index[0] <= 1;
}

/* Returns the length of the longest series. */
static size_t find_series(column *columns, size_t count)
{
    column *end = columns + count;
    size_t longest = 0, namesakes;
    qsort(columns, count, sizeof *columns, compare_columns);
    for (column *at = columns; at < end; at += namesakes) {
        namesakes = count_namesakes(at, end);
        if (at->indexes == 2) {
            reduce_to_one_index(at, namesakes);
        } else {
            split_digits(at, namesakes);
        }
    }
    qsort(columns, count, sizeof *columns, compare_columns);
    for (column *at = columns; at < end; at += namesakes) {
        namesakes = count_namesakes(at, end);
        at->series = is_series(at, namesakes) ? namesakes : 0;
        longest = JK_MAX(longest, at->series);
        /* Bare numbers among the names are distances, each after its zone's number. */
        if (!at->series && namesakes >= JK_SENSOR_MIN_SIDE && strcmp(at->name.text, "#") == 0) {
            return 0;
        }
    }
    return longest;
}

/* A table with a zone in each row has no series, so it is known by its names alone. */
static bool heads_single_zones(const jk_cells *cells)
{
    bool names_zone = false, names_distance = false;
    for (size_t i = 0; i < cells->count; i++) {
        const char *cell = jk_cell(cells, i), *digit = strpbrk(cell, "0123456789");
        if ((digit && (digit == cell || strchr(" :=[(", digit[-1]))) || strchr(cell, ':')) {
            return false;
        }
        jk_role role = jk_role_of(cell);
        names_zone |= role == JK_ROLE_ZONE || role == JK_ROLE_ROW;
        names_distance |= role == JK_ROLE_DISTANCE;
    }
    return cells->count > 1 && (names_zone || (names_distance && cells->separator != ' '));
}

/* Spares most rows of numbers the work of being parsed as names. */
static bool is_plainly_a_row(const jk_cells *cells)
{
    char *ends[2];
    double middle = strtod(jk_cell(cells, cells->count / 2), &ends[0]);
    double before = strtod(jk_cell(cells, cells->count / 2 - 1), &ends[1]);
    return !*ends[0] && !*ends[1] && middle != before + 1;
}

/* --from-column picks the series that has that column, by leaving the others out. */
static void name_columns(jk_header *header, jk_runs *runs, const jk_cells *cells, size_t picked)
{
    const column *chosen = NULL, *first = NULL, *end = header->columns + header->count;
    for (const column *at = header->columns; at < end; at++) {
        first = at->series ? at : first;
        chosen = at->place + 1 == picked && first && at < first + first->series ? first : chosen;
    }
    for (column *at = header->columns; at < end; at += JK_MAX(at->series, 1)) {
        char *name = at->name.text, *out = name;
        for (const char *in = name; *in; in++) {
            *out = *in;
            out += *in != '#';
        }
        *out = '\0';
        const char *shown = at->series ? name : jk_cell(cells, at->place);
        for (size_t i = 0; i < JK_MAX(at->series, 1); i++) {
            at[i].role = i > 0 ? at->role : jk_role_of(shown);
        }
        bool is_dropped = chosen && at->series && at != chosen && !jk_role_marks_zones(at->role);
        at->tag = is_dropped ? UINT32_MAX : jk_runs_word(runs, shown);
        const char *named = at->series || at->role == JK_ROLE_OTHER
                                ? NULL
                                : jk_vocabulary_search(runs->vocabulary, shown);
        at->class_word = named ? jk_runs_word(runs, named) : 0;
        for (size_t i = 0; i < (at->series ? at->series : at->role != JK_ROLE_NONE); i++) {
            header->needed = JK_MAX(header->needed, at[i].place + 1);
        }
    }
}

bool jk_header_read(jk_header *header, jk_runs *runs, const jk_cells *cells,
                    const jk_reading *reading)
{
    size_t count = cells->count, zones = jk_sensor_zones(reading->sensor);
    bool is_torn = header->count >= zones && count < zones;
    if (count < 2 || count > MAX_INDEX / 2 || is_torn || is_plainly_a_row(cells)) {
        return false;
    }
    column *columns = jk_alloc(count, sizeof *columns);
    for (size_t i = 0; i < count; i++) {
        columns[i] = parse_name(jk_cell(cells, i), i);
    }
    /* Names such as A1 to H8 make only short series, in a row that is a whole frame. */
    size_t longest = find_series(columns, count);
    if (longest > 0 ? longest < zones && count >= zones : !heads_single_zones(cells)) {
        free(columns);
        return false;
    }
    free(header->columns);
    *header = (jk_header){columns, count, .separator = cells->separator, .has_series = longest > 0};
    name_columns(header, runs, cells, reading->options->from_column);
    return true;
}

static bool is_text(const char *cell)
{
    return isalpha((uint8_t)cell[0]) &&
           !jk_cell_number(&(double){0}, &(float){0}, cell, &(jk_number_style){0});
}

static bool fits_header(const jk_header *header, const jk_cells *cells)
{
    size_t filled = cells->count, texts = 0;
    bool has_digit = false;
    while (filled > header->count && !jk_cell(cells, filled - 1)[0]) {
        filled--;
    }
    if (cells->count < JK_MAX(header->needed, 2) || filled > header->count) {
        return false;
    }
    for (size_t i = 0; i < filled; i++) {
        const char *cell = jk_cell(cells, i);
        texts += is_text(cell);
        has_digit |= isdigit((uint8_t)cell[strspn(cell, "[( ")]) ||
                     (!header->has_series && jk_name_fits(cell, "+([a-z_])+([0-9])"));
    }
    for (const column *at = header->columns; at < header->columns + header->count; at++) {
        texts -= jk_role_marks_zones(at->role) && at->place < filled &&
                 is_text(jk_cell(cells, at->place));
    }
    /* A row of empty cells may be a grid's, but is no zone. */
    return (2 * texts < filled && (has_digit || header->has_series)) ||
           (has_digit && filled < 2 * JK_SENSOR_MIN_SIDE);
}

/* A spreadsheet's last rows may sum up the others. They say so, or lack the others' number. */
static bool is_summary(jk_header *header, const jk_runs *runs, const jk_cells *cells)
{
    bool found = false, is_numbered = header->rows > 1 && header->numbered_rows == header->rows;
    for (const column *at = header->columns; at < header->columns + header->count;
         at += JK_MAX(at->series, 1)) {
        const char *cell = at->place < cells->count ? jk_cell(cells, at->place) : "";
        bool may_be_person = at->role == JK_ROLE_PERSON || jk_name_fits(at->name.text, "name");
        if (!at->series && !(may_be_person && jk_name_fits(cell, "@(max|min)*"))) {
            found |= is_numbered && at->place == 0 && !may_be_person && at->role != JK_ROLE_LABEL &&
                     at->role != JK_ROLE_DISTANCE &&
                     (!cell[0] || is_text(cell) || (uint8_t)cell[0] >= 0x80);
            found |= at->place == 0 && jk_name_fits(cell, "+([0-9])%"); /* a percentile */
            found |= is_text(cell) && (at->place == 0 || !strchr(cell, ' ')) &&
                     jk_role_of(cell) == JK_ROLE_SUMMARY &&
                     jk_vocabulary_find(runs->vocabulary, cell) == JK_NO_LABEL;
        }
    }
    header->rows += !found;
    header->numbered_rows += !found && isdigit((uint8_t)jk_cell(cells, 0)[0]);
    return found;
}

static void read_series(jk_runs *runs, jk_run run, const column *columns, const jk_cells *cells,
                        jk_number_style *style)
{
    size_t counting = 0;
    run.first = runs->value_count;
    for (run.count = 0; run.count < columns->series; run.count++) {
        const char *cell = jk_cell(cells, columns[run.count].place);
        double value = JK_CELL_EMPTY;
        if (!jk_cell_is_empty(cell) && !jk_mark_from_word(&value, cell, columns->role) &&
            !jk_cell_number(&value, &run.mm_per_unit, cell, style)) {
            value = JK_CELL_MISTYPED;
            run.word = run.word ? run.word : jk_runs_word(runs, cell);
        }
        jk_runs_push(runs, value);
        counting += value == run.count;
    }
    /* A header's second line may number the zones, as pandas' does. */
    if (counting < run.count) {
        jk_runs_add(runs, run);
    }
}

static void read_single(jk_runs *runs, jk_run run, const column *named, const char *cell,
                        jk_number_style *style)
{
    if (jk_cell_is_row(cell)) {
        jk_runs_add_printed(runs, cell, run);
        return;
    }
    /* A time such as 1.066 says nothing about how the distances are written. */
    jk_number_style unused = {0};
    style = named->role == JK_ROLE_DISTANCE || jk_name_fits(named->name.text, "value") ? style
                                                                                       : &unused;
    bool is_name = named->role == JK_ROLE_PERSON ||
                   (named->role == JK_ROLE_LABEL && (named->name.text[1] || is_text(cell)));
    run.value = NAN;
    run.count = !is_name && (!cell[0] || jk_clock_read(&run.value, cell) ||
                             jk_mark_from_word(&run.value, cell, named->role) ||
                             jk_cell_number(&run.value, &run.mm_per_unit, cell, style));
    if (!run.count && named->role == JK_ROLE_ZONE && parse_name(cell, 1).indexes == 1) {
        run.value = (double)parse_name(cell, 1).index[0]; /* a melted table has "z12" */
        run.count = 1;
    }
    run.word = run.count ? 0 : jk_runs_word(runs, cell);
    jk_runs_add(runs, run);
}

/* Several columns that are named after classes, and hold 0 or 1, give the row one label. */
static bool read_one_hot(const jk_header *header, jk_runs *runs, const jk_cells *cells,
                         jk_line_span lines)
{
    size_t flags = 0, ones = 0;
    uint32_t word = 0;
    for (const column *at = header->columns; at < header->columns + header->count;
         at += JK_MAX(at->series, 1)) {
        double value = 0;
        if (at->class_word && at->place < cells->count) {
            const char *cell = jk_cell(cells, at->place);
            jk_cell_number(&value, &(float){0}, cell, &(jk_number_style){0});
            if ((value != 0 && value != 1) || strstr(cell, ".00")) {
                return false; /* a classifier's scores */
            }
            flags++;
            ones += value == 1;
            word = value == 1 ? at->class_word : word;
        }
    }
    if (flags > 1) {
        jk_runs_add_text(runs, "one-hot", runs->words.items[ones == 1 ? word : 0], lines);
    }
    return flags > 1;
}

static bool read_units(jk_header *header, const jk_cells *cells)
{
    bool found = false;
    for (column *at = header->columns; at < header->columns + header->count; at++) {
        const char *cell = at->place < cells->count ? jk_cell(cells, at->place) : "";
        cell += strspn(cell, "[(");
        double mm = jk_unit_mm(cell, strcspn(cell, "])"));
        if (mm > 0 && (at->series || at->role == JK_ROLE_DISTANCE)) {
            at->mm_per_unit = (float)mm;
            found = true;
        }
    }
    return found;
}

bool jk_header_read_row(jk_header *header, jk_runs *runs, const jk_cells *cells, jk_line_span lines,
                        jk_number_style *style)
{
    if (header->rows == 0 && read_units(header, cells)) {
        return true;
    }
    if (!fits_header(header, cells)) {
        return false;
    }
    if (is_summary(header, runs, cells)) {
        return true;
    }
    bool is_one_hot = read_one_hot(header, runs, cells, lines);
    const column *end = header->columns + header->count;
    for (const column *at = header->columns; at < end; at += JK_MAX(at->series, 1)) {
        jk_run run = {.tag = at->tag,
                      .lines = lines,
                      .column = (uint32_t)at->place + 1,
                      .mm_per_unit = at->mm_per_unit};
        if (at->series && at->tag != UINT32_MAX) {
            read_series(runs, run, at, cells, style);
        } else if (!at->series && at->place < cells->count && !(is_one_hot && at->class_word)) {
            read_single(runs, run, at, jk_cell(cells, at->place), style);
        }
    }
    return true;
}
