#include "data/import/text/cells.h"

#include <csv.h>
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "data/import/roles.h"

#define DIGITS "0123456789"

enum {
    LONGEST_NUMBER = 48,
    LONGEST_QUOTE_BYTES = 4096, /* past a line's end; a stray quote must not swallow the file */
};

/* Where commas are decimal marks, there are about as many of the real separator. */
char jk_cells_separator(const jk_lines *lines)
{
    static const char separators[] = ",;\t|";
    size_t counts[sizeof separators] = {0}, best = 1;
    for (size_t i = 0; separators[i]; i++) {
        for (const char *at = lines->start; at < lines->end; at++) {
            counts[i] += *at == separators[i];
        }
        best = i > 0 && counts[i] > counts[best] ? i : best;
    }
    if (counts[best] > 0 && 2 * counts[best] >= counts[0]) {
        return separators[best];
    }
    return counts[0] > 0 ? ',' : ' ';
}

static void add_cell(void *text, size_t size, void *context)
{
    jk_cells *cells = context;
    /* numpy.savetxt() starts its header with "# ". */
    bool is_padding = size == 0 || (cells->count == 0 && size == 1 && *(char *)text == '#');
    if (!is_padding || cells->separator != ' ') {
        cells->starts =
            jk_grow(cells->starts, &cells->capacity, cells->count + 1, sizeof(uint32_t));
        cells->starts[cells->count++] = (uint32_t)cells->text.size;
        memcpy(jk_bytes_extend(&cells->text, size + 1), size ? text : "", size);
    }
}

/* Leaves `lines` anywhere if it fails. */
static bool parse_row(jk_cells *cells, jk_lines *lines, char quote, bool may_span)
{
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
    csv_set_delim(&parser, (uint8_t)cells->separator);
    csv_set_quote(&parser, (uint8_t)quote);
    cells->count = cells->text.size = 0;
    const char *line_end = lines->end;
    bool ok, goes_on;
    do {
        size_t size = (size_t)(lines->end - lines->start);
        csv_set_blk_size(&parser, size + 2);
        ok = csv_parse(&parser, lines->start, size, add_cell, NULL, cells) == size &&
             csv_parse(&parser, "\n", 1, add_cell, NULL, cells) == 1;
        goes_on = ok && parser.quoted && may_span && lines->end - line_end < LONGEST_QUOTE_BYTES;
    } while (goes_on && jk_lines_next(lines));
    ok = ok && csv_fini(&parser, add_cell, NULL, cells) == 0;
    csv_free(&parser);
    return ok;
}

void jk_cells_split(jk_cells *cells, jk_lines *lines, char separator, bool may_span)
{
    jk_lines first = *lines;
    cells->separator = separator;
    if (!parse_row(cells, lines, '"', may_span)) {
        *lines = first;
        parse_row(cells, lines, '\0', false);
    }
}

void jk_cells_free(jk_cells *cells)
{
    jk_bytes_free(&cells->text);
    free(cells->starts);
}

/* Spreadsheets write true and false in their user's language. "None" is Python's, whereas "none" is
 * a class. */
static bool read_word(double *value, const char *text)
{
    char word[LONGEST_NUMBER + 3];
    snprintf(word, sizeof word, ",%s,", strchr(text, ',') ? "" : text);
    *value = strcasestr(",true,wahr,vrai,verdadero,vero,", word) ? 1
             : strcasestr(",false,falsch,faux,falso,", word)     ? 0
                                                                 : NAN;
    return !isnan(*value) || !text[strspn(text, "xX")] || strcmp(text, "None") == 0 ||
           strcasestr(",na,n/a,#n/a,null,nan,.nan,inf,-inf,.inf,err,oor,inv,", word);
}

/* No distance in millimetres needs more than two digits before a group of three. Returns whether
 * the number is in doubt. */
static bool drop_grouping(char *text, bool doubt_means_thousands)
{
    size_t lead = strspn(text, DIGITS);
    char mark = text[lead];
    if (lead < 1 || lead > 2 || text[0] == '0' || !mark || !strchr(",. '", mark) ||
        strspn(text + lead + 1, DIGITS) != 3) {
        return false;
    }
    char after = text[lead + 4];
    bool may_be_decimal = mark == '.' || mark == ',';
    bool is_doubtful = may_be_decimal && after != '.' && after != ',' && tolower(after) != 'e';
    if (!may_be_decimal || (is_doubtful ? doubt_means_thousands : after == ',' + '.' - mark)) {
        memmove(text + lead, text + lead + 1, strlen(text + lead));
    }
    return is_doubtful;
}

bool jk_cell_number(double *value, float *mm_per_unit, const char *cell, jk_number_style *style)
{
    size_t length = strlen(cell);
    bool may_be_hex = length > 0 && length <= 4 && strspn(cell, DIGITS "abcdefABCDEF") == length;
    if (may_be_hex && style->is_hex) {
        *value = (double)strtol(cell, NULL, 16);
        return true;
    }
    /* Nearly every cell is plain digits, and strtod() would be most of the time spent. */
    const char *at = cell;
    for (*value = 0; isdigit((uint8_t)*at) && at < cell + LONGEST_NUMBER; at++) {
        *value = *value * 10 + (*at - '0');
    }
    style->plain += !*at;
    style->hex += may_be_hex && *at && at > cell;
    if (!*at || length > LONGEST_NUMBER) {
        return !*at && at > cell;
    }
    if (!isdigit((uint8_t)cell[strspn(cell, "+-.")])) {
        return read_word(value, cell);
    }
    char text[LONGEST_NUMBER + 1], *end;
    memcpy(text, cell, length + 1);
    bool is_doubtful = drop_grouping(text, style->doubt_means_thousands);
    char *mark = strpbrk(text, ".,");
    bool has_comma = mark && *mark == ',';
    if (mark) {
        *mark = '.';
    }
    *value = strtod(text, &end);
    end += *end == ' ';
    if (*end && !end[strspn(end, "*?!")]) {
        *value = NAN;
        return true;
    }
    double unit = jk_unit_mm(end, strlen(end));
    if (*end && unit == 0) {
        return false;
    }
    *mm_per_unit = *end ? (float)unit : *mm_per_unit;
    if (is_doubtful && unit <= 1) {
        style->doubtful_mark = cell[strspn(cell, DIGITS)];
    } else if (mark && !is_doubtful) {
        style->decimal_commas += has_comma;
        style->decimal_points += !has_comma;
        style->status_commas += has_comma && (!strcmp(mark, ".5") || !strcmp(mark, ".9"));
    }
    return true;
}

size_t jk_clock_read(double *ms, const char *text)
{
    /* As ctime() writes it, the year comes last, and would pass for a distance. */
    struct tm time;
    const char *after = isupper((uint8_t)*text) ? strptime(text, "%a %b %d %T %Y", &time) : NULL;
    if (after && time.tm_year >= 100 && time.tm_year < 200 && !isdigit((uint8_t)*after) &&
        !memchr(text, '\n', (size_t)(after - text)) &&
        !memchr(text, '\r', (size_t)(after - text))) {
        *ms = 1000.0 * (3600 * time.tm_hour + 60 * time.tm_min + time.tm_sec);
        return (size_t)(after - text);
    }
    int date = 0, length = 0;
    char head[32] = "", hours[3], minutes[3], seconds[3];
    /* sscanf() would measure all the rest of the file. */
    memcpy(head, text, isdigit((uint8_t)*text) ? strnlen(text, sizeof head - 1) : 0);
    if (!strchr(head, ':')) {
        return 0;
    }
    sscanf(head, "%*4[0-9]%*1[-/.]%*2[0-9]%*1[-/.]%*4[0-9]%*1[ T]%n", &date);
    sscanf(head + date, "%2[0-9]:%2[0-9]:%2[0-9]%n", hours, minutes, seconds, &length);
    const char *end = text + date + length;
    if (length == 0 || !minutes[1] || !seconds[1] || isdigit((uint8_t)*end)) {
        return 0;
    }
    *ms = 3600000 * strtod(hours, NULL) + 60000 * strtod(minutes, NULL) +
          1000 * strtod(end - 2, NULL);
    /* Python's logging puts a comma before the milliseconds, and some monitors a colon. */
    if (*end == '.' || (*end && strchr(",:", *end) && strspn(end + 1, DIGITS) == 3 &&
                        (end[4] == ' ' || end[4] == ']'))) {
        *ms += *end == '.' ? 0 : strtod(end + 1, NULL);
        end += 1 + strspn(end + 1, DIGITS);
    }
    bool has_offset =
        (*end == '+' || *end == '-') && strspn(end + 1, DIGITS ":") == strlen("01:00");
    return (size_t)(end + (has_offset ? strlen("+01:00") : *end == 'Z') - text);
}
