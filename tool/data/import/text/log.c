/* Lines that no header explains, as sketches and scripts print them. A run of numbers ends at a
 * word, at the end of its brackets, or at the end of a line outside brackets. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "data/import/roles.h"
#include "data/import/text/runs.h"

enum {
    MAX_NAME_BYTES = 100,
    MAX_ASIDES = 3, /* numbers or words before or after a row, such as its time */
};

/* Up to three numbers are no row of any sensor, so each is a field by its place. */
static void add_singles(jk_log *log, jk_runs *runs, size_t count)
{
    bool has_subscripts = count == 3 && memcmp(log->marks.data + 1, "]]", 2) == 0;
    for (size_t i = 0; i < count; i++) {
        jk_run single = log->run;
        single.tag = has_subscripts && i < 2 ? jk_runs_word(runs, i ? "[2]" : "[1]")
                     : count > 1             ? jk_runs_word(runs, jk_place_name(i, count).text)
                                             : single.tag;
        single.count = 1;
        single.value = isinf(log->opening[i]) ? NAN : log->opening[i];
        jk_runs_add(runs, single);
    }
}

/* In "12: 618, 1740..." the colon sets the first number apart, because no other follows one. */
static bool is_set_apart(const jk_bytes *marks, size_t index)
{
    const uint8_t *mark = marks->data + index;
    return marks->size > JK_SENSOR_MIN_SIDE && !memchr(marks->data + 1, *mark, index - 1) &&
           !memchr(mark + 1, *mark, marks->size - index - 1);
}

/* Whether the row only numbers the columns of the grid below it. */
static bool is_axis(const jk_run *row, const jk_runs *runs)
{
    size_t counted = 0, empty = 0;
    for (size_t i = row->first; i < JK_MIN(row->first + row->count, runs->value_count); i++) {
        empty += runs->values[i] == JK_CELL_EMPTY;
        counted += runs->values[i] == (float)counted;
    }
    return counted >= JK_SENSOR_MIN_SIDE && counted + empty == row->count;
}

/* Whether the first `count` numbers, and no others, are in brackets, as the sizes in C's
 * "frames[8][64] = {{618, 1740..." are. */
static bool are_subscripts(const jk_bytes *marks, size_t count)
{
    return memcmp(marks->data + 1, "]]]", count) == 0 &&
           !memchr(marks->data + count + 1, ']', marks->size - count - 1);
}

static void add_row(jk_log *log, jk_runs *runs)
{
    jk_run row = log->run;
    size_t count = log->marks.size, head = 0, end = count;
    for (size_t i = 1; i <= MAX_ASIDES && i + JK_SENSOR_MIN_SIDE <= count; i++) {
        head = is_set_apart(&log->marks, i) || are_subscripts(&log->marks, i) ? i : head;
        end = is_set_apart(&log->marks, count - i) ? count - i : end;
    }
    end = end < head + JK_SENSOR_MIN_SIDE ? count : end;
    add_singles(log, runs, head);
    row.first += head;
    row.column += (uint32_t)head;
    row.count = (uint32_t)(end - head);
    if (log->flags == count) {
        char *name = jk_text_format("%s valid", runs->words.items[row.tag]);
        row.tag = jk_runs_word(runs, name + (name[0] == ' '));
        free(name);
    }
    if (!is_axis(&row, runs)) {
        jk_runs_add(runs, row);
    }
}

/* Whether the run starts with a zone's number, as in "Zone 3: 618". */
static bool is_after_zone(const jk_log *log, const jk_runs *runs)
{
    return jk_role_of(runs->words.items[log->run.tag]) == JK_ROLE_ZONE;
}

static void end_run(jk_log *log, jk_runs *runs)
{
    /* A spreadsheet pads a title such as "Take;2" to the width of its table. */
    size_t count = log->marks.size;
    bool is_padded = log->run.tag && log->numbers <= 1 && !isinf(log->opening[0]) &&
                     !(count == 2 && is_after_zone(log, runs));
    if (count >= JK_SENSOR_MIN_SIDE && !is_padded && (log->numbers > 0 || !log->run.tag)) {
        add_row(log, runs);
    } else if (count > 0) {
        runs->value_count = log->run.first;
        bool is_empty_zone = count == 2 && log->numbers == 1 && !is_padded && log->run.tag;
        add_singles(log, runs, is_empty_zone ? count : log->numbers);
    }
    log->marks.size = log->numbers = log->flags = log->bracketed = 0;
}

static uint32_t take_words(jk_bytes *words, jk_runs *runs)
{
    uint32_t word = words->size > 0 ? jk_runs_word(runs, jk_bytes_text(words) + 1) : 0;
    words->size = 0;
    return word;
}

static void add_number(jk_log *log, jk_runs *runs, double value, float mm_per_unit)
{
    if (log->marks.size == 0) {
        log->tag = log->words.size > 0 ? take_words(&log->words, runs) : log->tag;
        log->run = (jk_run){log->tag,
                            log->title,
                            .column = log->column,
                            .lines = log->lines,
                            .index = log->index,
                            .first = runs->value_count};
    }
    if (log->marks.size < JK_COUNT(log->opening)) {
        log->opening[log->marks.size] = value;
    }
    log->run.lines.last = log->lines.last;
    log->run.mm_per_unit = mm_per_unit > 0 ? mm_per_unit : log->run.mm_per_unit;
    log->numbers += !isinf(value);
    log->bracketed++;
    *jk_bytes_extend(&log->marks, 1) = (uint8_t)log->mark;
    log->mark = ' ';
    jk_runs_push(runs, value);
}

/* Digits are left out, so that "z0" and "z1" are one name. Noise on the line names nothing. */
static void append_word(jk_bytes *words, const char *word)
{
    if (words->size + strlen(word) < MAX_NAME_BYTES && !strchr(word, 0x7F) &&
        !strstr(word, "\uFFFD")) {
        jk_bytes_append(words, " ", 1);
        for (const char *at = word; *at; at++) {
            jk_bytes_append(words, at, !isdigit((uint8_t)*at));
        }
    }
}

static bool is_in_word(char character)
{
    return isalnum((uint8_t)character) || character == '_' || (uint8_t)character >= 0x7F;
}

static void read_bracket(jk_log *log, jk_runs *runs, char bracket)
{
    if (strchr("[{(", bracket)) {
        runs->is_log = true;
        log->depth += bracket != '(';
        log->bracketed = 0;
        return;
    }
    log->depth -= bracket != ')' && log->depth > 0;
    if (log->bracketed >= JK_SENSOR_MIN_SIDE) {
        end_run(log, runs);
    } else if (log->marks.size == 0 && bracket == ']' && runs->count > 0) {
        runs->items[runs->count - 1].ends_array = true;
    }
}

static void add_word(jk_log *log, jk_runs *runs, const char *word, bool is_key)
{
    /* In "Distance : No target" and "Zone 3: invalid", words stand for a distance. */
    if (strchr("noiNOI", *word) && jk_name_fits(word, "@(no|none|out|invalid)") &&
        (log->marks.size > 0
             ? log->marks.size == 1 && is_after_zone(log, runs)
             : log->words.size > 0 && jk_role_of(jk_bytes_text(&log->words)) == JK_ROLE_DISTANCE)) {
        add_number(log, runs, NAN, 0);
        end_run(log, runs);
        append_word(&log->phrase, word);
        return;
    }
    end_run(log, runs);
    /* Names lose their digits, which may tell sensors, rows or zones apart. */
    if (is_key && log->phrase.size == 0 && jk_name_numbers_source(word)) {
        jk_runs_add_text(runs, "sensor", word, log->lines);
    }
    log->index = jk_name_index(word) ? jk_name_index(word) : log->index;
    runs->is_log = true;
    append_word(&log->words, word);
    append_word(&log->phrase, word);
}

/* The length of a mark such as "--" or "?" that stands in a number's place; else 0. */
static size_t placeholder_length(const char *cell, const char *at)
{
    size_t length = strspn(at, "-.?*_#");
    bool stands_alone = (at == cell || strchr(" [", at[-1])) && strchr(" ]", at[length]);
    return stands_alone && (length > 1 || *at == '?' || *at == '*') ? length : 0;
}

/* Returns how far the word or number at `start` reaches. */
static size_t read_token(jk_log *log, jk_runs *runs, const char *start, bool starts_cell,
                         jk_number_style *style)
{
    const char *end = start + 1;
    bool is_numeric = !isalpha((uint8_t)*start);
    while (is_in_word(*end) || (is_numeric && *end == '.' && !isalpha((uint8_t)end[1])) ||
           (is_numeric && (*end == '-' || *end == '+') && tolower((uint8_t)end[-1]) == 'e')) {
        end++;
    }
    end += is_numeric && *end == '*' && !is_in_word(end[1]); /* a flag, and no checksum */
    size_t length = (size_t)(end - start);
    jk_short_text token;
    snprintf(token.text, sizeof token.text, "%.*s", (int)JK_MIN(length, sizeof token - 1), start);
    double value;
    float mm_per_unit = 0;
    bool is_key = !is_numeric && *start != 'X' && (*end == ':' || *end == '=');
    if (!is_key && log->words.size > 0 && jk_is_packed_marks(start) &&
        jk_role_marks_zones(jk_role_of(jk_bytes_text(&log->words)))) {
        jk_runs_add_text(runs, jk_bytes_text(&log->words) + 1, start, log->lines);
        return strlen(start);
    }
    if (!is_key && jk_cell_number(&value, &mm_per_unit, token.text, style)) {
        add_number(log, runs, value, mm_per_unit);
        log->flags += !is_numeric && value <= 1;
    } else if (log->marks.size > 0 && log->mark == ' ' && jk_unit_mm(start, length) > 0) {
        log->run.mm_per_unit = (float)jk_unit_mm(start, length);
    } else if (starts_cell && !*end && isdigit((uint8_t)*start) && jk_text_is_plain(token.text) &&
               !strstr(token.text, "\uFFFD")) {
        add_number(log, runs, JK_CELL_MISTYPED, 0);
        log->run.word = log->run.word ? log->run.word : jk_runs_word(runs, token.text);
    } else {
        add_word(log, runs, token.text, is_key);
    }
    return length;
}

static void read_tokens(jk_log *log, jk_runs *runs, const char *cell, bool is_hex, bool is_grid)
{
    for (const char *at = cell; *at;) {
        double ms;
        size_t clock = log->numbers < JK_SENSOR_MIN_SIDE ? jk_clock_read(&ms, at) : 0;
        bool is_signed =
            strchr("+-.", *at) && isdigit((uint8_t)at[1]) && (at == cell || !is_in_word(at[-1]));
        if (clock > 0) {
            end_run(log, runs);
            jk_runs_add(runs, (jk_run){jk_runs_word(runs, "time"), .count = 1, .lines = log->lines,
                                       .value = ms});
            at += clock;
        } else if (is_grid && placeholder_length(cell, at) > 0) {
            add_number(log, runs, JK_CELL_EMPTY, 0);
            at += placeholder_length(cell, at);
        } else if (is_in_word(*at) || is_signed) {
            at += read_token(log, runs, at, at == cell, &(jk_number_style){.is_hex = is_hex});
        } else {
            if (strchr("[]{}()", *at)) {
                read_bracket(log, runs, *at);
            }
            log->mark = (char)(log->mark == ' ' && !strchr("\"'\t", *at) ? *at : log->mark);
            at++;
        }
    }
}

/* Whether a row of bytes in hexadecimal ends the line, as statuses may among decimal distances. */
static bool ends_in_hex_bytes(const jk_cells *cells)
{
    size_t bytes = 0;
    bool has_letter = false;
    for (size_t i = cells->count; i-- > 1;) {
        const char *cell = jk_cell(cells, i);
        if (cell[0] && !(isxdigit((uint8_t)cell[0]) && isxdigit((uint8_t)cell[1]) && !cell[2])) {
            return false;
        }
        has_letter |= cell[strspn(cell, "0123456789")] != '\0';
        bytes += cell[0] != '\0';
    }
    return has_letter && bytes + 1 >= JK_SENSOR_MIN_SIDE;
}

static void read_cells(jk_log *log, jk_runs *runs, const jk_cells *cells, jk_number_style *style)
{
    bool has_letters = false;
    for (size_t i = 0; i < cells->text.size; i++) {
        has_letters |= isalpha(cells->text.data[i]) != 0;
    }
    for (size_t i = 0; i < cells->count; i++) {
        /* A time such as 1.066 comes first, and says nothing about how distances are written. */
        jk_number_style unused = *style;
        const char *cell = jk_cell(cells, i);
        bool is_last = i + 1 == cells->count;
        const char *space = isdigit((uint8_t)*cell) ? strchr(cell, ' ') : NULL;
        bool has_two =
            space && isdigit((uint8_t)space[1]) && space == cell + strspn(cell, "0123456789");
        bool may_group = !has_two || (cells->separator != ',' && !style->spaces_part);
        double value;
        float mm_per_unit = 0;
        log->column = (uint32_t)i + 1;
        log->mark = (char)(log->mark == ' ' ? cells->separator : log->mark);
        if (jk_cell_is_empty(cell)) {
            if (!is_last || log->depth == 0) {
                add_number(log, runs, JK_CELL_EMPTY, 0);
            }
        } else if (may_group && jk_cell_number(&value, &mm_per_unit, cell, i ? style : &unused)) {
            add_number(log, runs, value, mm_per_unit);
            log->flags += isalpha((uint8_t)*cell) && value <= 1;
            style->spaces_group |= has_two;
        } else {
            style->spaces_part |=
                has_two && i > 0 && !has_letters && cells->count > JK_SENSOR_MIN_SIDE;
            read_tokens(log, runs, cell, style->is_hex, !has_letters);
        }
    }
}

/* A word in a cell of its own, at either end of a row, may be its label or its person. Returns
 * whether the last cell is one. */
static bool add_word_columns(jk_runs *runs, const jk_cells *cells, jk_line_span lines)
{
    size_t taken = 0;
    for (size_t i = 0; i < cells->count; i++) {
        const char *cell = jk_cell(cells, i);
        if ((i <= MAX_ASIDES || i + MAX_ASIDES + 1 >= cells->count) && is_in_word(*cell) &&
            !isdigit((uint8_t)*cell) && !strpbrk(cell, ":=[(") && jk_text_is_plain(cell) &&
            !jk_cell_number(&(double){0}, &(float){0}, cell, &(jk_number_style){0}) &&
            (i == 0 || jk_role_of(jk_cell(cells, i - 1)) != JK_ROLE_OTHER)) {
            jk_runs_add_text(runs, jk_column_name(i + 1).text, cell, lines);
            taken = i + 1;
        }
    }
    return taken > 0 && taken == cells->count;
}

static void add_caption(jk_runs *runs, jk_caption caption)
{
    jk_captions *all = &runs->captions;
    runs->is_full |= all->count == JK_TEXT_MAX_RUNS;
    if (!runs->is_full && (all->count == 0 || all->items[all->count - 1].word != caption.word)) {
        all->items = jk_grow(all->items, &all->capacity, all->count + 1, sizeof caption);
        all->items[all->count++] = caption;
    }
}

void jk_log_close_arrays(jk_log *log, jk_runs *runs)
{
    end_run(log, runs);
    log->depth = log->tag = log->index = 0;
    log->words.size = 0;
}

void jk_log_read_line(jk_log *log, jk_runs *runs, const jk_cells *cells, jk_line_span lines,
                      jk_number_style *style)
{
    /* A blank line ends the grid that "Signal:" was the title of, unless one follows every row. */
    if (lines.follows_blank && log->has_adjacent_rows &&
        jk_role_of(runs->words.items[log->title]) <= JK_ROLE_OTHER) {
        log->title = 0;
    }
    log->lines = lines;
    log->lines.number = log->number;
    size_t values_before = runs->value_count, runs_before = runs->count;
    jk_number_style in_hex = {.is_hex = true};
    style = ends_in_hex_bytes(cells) ? &in_hex : style;
    read_cells(log, runs, cells, style);
    if (log->depth == 0) {
        end_run(log, runs);
    }
    bool has_row = runs->value_count >= values_before + JK_SENSOR_MIN_SIDE;
    uint32_t phrase = take_words(&log->phrase, runs);
    bool is_frame = runs->value_count >= values_before + JK_MAX(runs->zones, JK_FEWEST_ZONES);
    if (is_frame && !style->is_hex && add_word_columns(runs, cells, lines)) {
        log->words.size = 0;
    }
    if (log->words.size > 0 &&
        (has_row || (runs->count > runs_before &&
                     jk_role_marks_zones(jk_role_of(jk_bytes_text(&log->words)))))) {
        jk_runs_add(runs, (jk_run){.word = take_words(&log->words, runs), .lines = lines});
    }
    const jk_run *last = runs->count > runs_before ? &runs->items[runs->count - 1] : NULL;
    bool is_numbered =
        !has_row && phrase && last && last->count == 1 && last->value >= 0 && isfinite(last->value);
    log->number = is_numbered ? (uint8_t)(fmod(last->value, UINT8_MAX) + 1) : 0;
    log->mentions_person = phrase && jk_name_mentions(runs->words.items[phrase], JK_ROLE_PERSON);
    if (!has_row && phrase) {
        add_caption(runs, (jk_caption){lines.first, phrase});
    }
    /* Of several lines above a grid, one that names a measurement is its title. */
    if (!has_row && phrase && !(phrase == log->title && log->title_is_fresh)) {
        bool has_role = jk_role_of(runs->words.items[phrase]) <= JK_ROLE_LABEL;
        log->title = has_role || !log->title_is_fresh ? phrase : log->title;
        log->title_is_fresh |= has_role;
    }
    log->has_adjacent_rows = has_row && !log->title_is_fresh && !lines.follows_blank;
    log->title_is_fresh &= !has_row;
}

void jk_log_close_and_free(jk_log *log, jk_runs *runs)
{
    jk_log_close_arrays(log, runs);
    jk_bytes_free(&log->marks);
    jk_bytes_free(&log->words);
    jk_bytes_free(&log->phrase);
}

void jk_runs_add_printed(jk_runs *runs, const char *text, jk_run run)
{
    jk_log log = {.tag = run.tag};
    jk_cells cells = {0};
    for (jk_lines lines = jk_lines_open(text, strlen(text)); jk_lines_next(&lines);) {
        jk_cells_split(&cells, &lines, jk_cells_separator(&lines), false);
        jk_log_read_line(&log, runs, &cells, run.lines, &(jk_number_style){0});
    }
    jk_log_close_and_free(&log, runs);
    jk_cells_free(&cells);
}
