/* Reads text into runs: as one JSON document, or else line by line. */
#include <ctype.h>
#include <regex.h>
#include <string.h>

#include "base/decode.h"
#include "data/import/roles.h"
#include "data/import/text/runs.h"

enum {
    MAX_LINE_BYTES = 4 << 20
};

/* Serial monitors start each line with "12:00:00.000 -> ", or with the time in brackets. */
static void take_time_stamp(jk_runs *runs, jk_lines *lines, jk_line_span span)
{
    static const char *const endings[] = {" -> ", " > ", "] ", ") ", ": ", " ->", "]", " "};
    const char *start = lines->start + (*lines->start == '[' || *lines->start == '(');
    jk_run time = {.count = 1, .lines = span};
    size_t length = jk_clock_read(&time.value, start);
    for (size_t i = 0; length > 0 && i < JK_COUNT(endings); i++) {
        if (jk_text_starts(start + length, endings[i])) {
            lines->start = start + length + strlen(endings[i]);
            runs->is_log = true;
            time.tag = jk_runs_word(runs, "time");
            jk_runs_add(runs, time);
            return;
        }
    }
}

#define PERSON_KEY "(person|subject|participant|volunteer|operator|user)[ _]?(id|name)?"
#define NAME_WORD "[^] :=,;\t\"|)}]+"

/* A person has a line of their own, as in "Subject:,Ana Lopez", or is one pair among others, as in
 * "user=ana". The name is the third group of either. A sentence is no name. */
static const char *const person_patterns[] = {
    "^[#%/ \"]*" PERSON_KEY "[ \"]*[:=,;\t][,;\t \"]*(" NAME_WORD "( " NAME_WORD
    "){0,2})[,;\t \"]*$",
    "\\<" PERSON_KEY
    "'? ?[:=] ?['\"]?([[:alnum:]][^] ,;\t'\"|)}]*)($|[],;\t'\"|)}]| +[^a-z ]| +[a-z_]+[:=])",
};

typedef struct {
    const jk_reading *reading;
    jk_runs *runs;
    jk_number_style *style;
    jk_cells cells;
    jk_header header;
    jk_log log;
    bool is_in_list;
    regex_t people[JK_COUNT(person_patterns)];
    size_t compiled; /* of those, which few files need */
} line_reader;

static void take_person(line_reader *reader, const jk_lines *lines, jk_line_span span)
{
    char *line = jk_text_format("%.*s", (int)(lines->end - lines->start), lines->start);
    for (size_t i = 0; i < JK_COUNT(person_patterns); i++) {
        regmatch_t groups[4];
        if (i == reader->compiled) {
            regcomp(&reader->people[reader->compiled++], person_patterns[i],
                    REG_EXTENDED | REG_ICASE);
        }
        if (regexec(&reader->people[i], line, JK_COUNT(groups), groups, 0) == 0) {
            line[groups[3].rm_eo] = '\0';
            jk_runs_add_text(reader->runs, "person", line + groups[3].rm_so, span);
            break;
        }
    }
    free(line);
}

/* YAML, as ROS 2 prints it, gives each number of an array a line that starts with "- ", once for
 * each list that starts there. */
static bool take_list_mark(line_reader *reader, jk_lines *lines)
{
    const char *number = lines->start;
    bool is_item = false;
    while (jk_text_starts(number + strspn(number, " "), "- ")) {
        number += strspn(number, " ") + 2;
        is_item =
            number < lines->end && number + strspn(number, "0123456789.-+enaif") == lines->end;
    }
    reader->log.depth = is_item || reader->is_in_list ? is_item : reader->log.depth;
    reader->is_in_list = is_item;
    lines->start = is_item ? number : lines->start;
    return is_item;
}

static void read_line(line_reader *reader, jk_lines *lines, jk_line_span span)
{
    jk_runs *runs = reader->runs;
    jk_cells *cells = &reader->cells;
    jk_header *header = &reader->header;
    bool is_item = take_list_mark(reader, lines);
    jk_lines whole_row = *lines;
    jk_cells_split(cells, lines, jk_cells_separator(lines), false);
    /* NumPy and JSON indent whatever continues an array. */
    bool continues = is_item || (reader->log.depth > 0 && *lines->start == ' ');
    if (!continues) {
        jk_log_close_arrays(&reader->log, runs);
        if (jk_runs_take_json_lines(runs, lines)) {
            return;
        }
        bool is_first = !header->columns;
        if (jk_header_read(header, runs, cells, reader->reading)) {
            /* What stood above a table's header was its title. */
            runs->is_log &= !is_first || !jk_name_fits(reader->reading->name, "*.[ct]sv");
            return;
        }
    }
    if (!continues && header->columns) {
        char own = cells->separator;
        if (own != header->separator ||
            memchr(lines->start, '"', (size_t)(lines->end - lines->start))) {
            jk_cells_split(cells, &whole_row, header->separator, true);
        }
        jk_line_span row = {span.first, (uint32_t)whole_row.number,
                            .follows_blank = span.follows_blank};
        if (jk_header_read_row(header, runs, cells, row, reader->style)) {
            *lines = whole_row;
            return;
        }
        /* Files that were joined may differ in their separators. */
        jk_cells_split(cells, lines, own, false);
        if (own != ' ' && jk_header_read_row(header, runs, cells, span, reader->style)) {
            return;
        }
        if (header->has_series && header->rows > 0 && runs->zones <= header->count &&
            cells->count < header->count && 2 * cells->count > header->count &&
            isdigit((uint8_t)*jk_cell(cells, cells->count / 2))) {
            jk_runs_add(runs,
                        (jk_run){jk_runs_word(runs, "short"), .lines = span, .is_short = true});
            return;
        }
    }
    jk_log_read_line(&reader->log, runs, cells, span, reader->style);
    if (reader->log.mentions_person) {
        take_person(reader, lines, span);
    }
}

static bool read_text(jk_runs *runs, const jk_bytes *text, const jk_reading *reading,
                      jk_number_style *style, jk_error *error)
{
    *runs = (jk_runs){jk_alloc(0, sizeof(jk_run)), .word_places = json_object(),
                      .vocabulary = reading->vocabulary, .zones = jk_sensor_zones(reading->sensor),
                      .is_log = jk_text_ends(reading->name, ".log")};
    jk_runs_word(runs, "");
    const char *start = jk_bytes_text(text), *first = start + strspn(start, " \t\r\n");
    bool ok = true, follows_blank = false;
    bool is_document =
        *first && strchr("{[/", *first) && jk_runs_take_json(runs, start, start + text->size, 0);
    /* Read line by line, an object would lose what its keys say, unless it has a line to itself. */
    bool has_lines =
        *first != '/' && (strstr(first, "\n{") || (*first == '[' && strstr(first, "\n[")));
    if (has_lines || !jk_name_fits(reading->name, "*.json") || !strstr(first, "\":")) {
        runs->json_fault = 0;
    }
    line_reader reader = {reading, runs, .style = style};
    jk_lines lines = jk_lines_open(start, is_document ? 0 : text->size);
    while (ok && !runs->is_full && jk_lines_next(&lines)) {
        jk_line_span span = {(uint32_t)lines.number, (uint32_t)lines.number,
                             .follows_blank = follows_blank};
        ok = lines.end - lines.start <= MAX_LINE_BYTES ||
             jk_fail(error, "%s:%zu: is over the limit of %d MiB a line. Give each frame its own.",
                     reading->name, lines.number, MAX_LINE_BYTES >> 20);
        take_time_stamp(runs, &lines, span);
        size_t values_before = runs->value_count;
        bool is_blank = lines.start + strspn(lines.start, " ") >= lines.end;
        if (ok && !is_blank) {
            read_line(&reader, &lines, span);
            runs->filled_lines++;
        }
        follows_blank = is_blank || (follows_blank && runs->value_count == values_before);
    }
    bool is_open = text->size > 0 && strchr("0123456789,;\t", start[text->size - 1]);
    runs->open_line = is_open ? (uint32_t)lines.number : 0;
    jk_log_close_and_free(&reader.log, runs);
    jk_cells_free(&reader.cells);
    free(reader.header.columns);
    while (reader.compiled > 0) {
        regfree(&reader.people[--reader.compiled]);
    }
    return ok && (!runs->is_full ||
                  jk_fail(error,
                          "%s: is over the limit of %s cells, %s rows and single values, or %s "
                          "different texts. Save it in parts.",
                          reading->name, jk_commas(JK_TEXT_MAX_CELLS).text,
                          jk_commas(JK_TEXT_MAX_RUNS).text, jk_commas(JK_TEXT_MAX_WORDS).text));
}

/* Unless other numbers show that its mark starts decimals, "1,234" is 1234 mm, whether it was meant
 * as millimetres or as metres. */
static bool settle_style(jk_number_style *style, const jk_reading *reading, jk_error *error)
{
    double unit = reading->options->mm_per_unit;
    style->is_hex = style->hex > 4 && 4 * style->hex > style->plain;
    size_t decimals = style->doubtful_mark == '.' ? style->decimal_points : style->decimal_commas;
    style->doubt_means_thousands = style->doubtful_mark && decimals == 0 && unit <= 1;
    return unit > 0 || 3 * style->status_commas <= 2 * style->decimal_commas ||
           style->status_commas == style->decimal_commas ||
           jk_fail(error,
                   "%s: most of its numbers end in \",5\" or \",9\", which look like statuses. "
                   "Replace those commas with colons; or, if they are decimals, add --unit mm.",
                   reading->name);
}

/* What would explain that the text makes no frame, better than the length of its rows; or NULL. */
static const char *find_hindrance(const char *text)
{
    if (strstr(text, "\x7F\x7F")) {
        return "is not a PNG, NPY or NPZ file, or text. Save a table as CSV in UTF-8, and bare "
               "numbers as NPY";
    }
    bool is_abridged = strchr(text, '[') && (strstr(text, " ... ") || strstr(text, ", ..., "));
    return is_abridged ? "has \"...\" where NumPy left numbers out. Save the array with "
                         "numpy.save(), instead of printing it"
                       : NULL;
}

bool jk_fields_from_text(jk_fields *fields, const jk_reading *reading, jk_bytes *contents,
                         jk_error *error)
{
    jk_bytes text;
    jk_decode_text(&text, contents->data, contents->size);
    jk_bytes_free(contents);
    jk_remove_decoration(&text);
    jk_runs runs;
    jk_number_style style = {0};
    bool ok =
        read_text(&runs, &text, reading, &style, error) && settle_style(&style, reading, error);
    if (ok && (style.doubt_means_thousands || style.is_hex ||
               (style.spaces_group && style.spaces_part))) {
        jk_runs_free(&runs);
        ok = read_text(&runs, &text, reading, &style, error);
    }
    const char *hindrance = find_hindrance(jk_bytes_text(&text));
    jk_bytes_free(&text);
    ok = ok &&
         (jk_runs_gather(fields, &runs, reading, error) ||
          (hindrance && runs.frame_values == 0 &&
           jk_fail(error, "%s: %s.", reading->name, hindrance))) &&
         (runs.json_fault <= 0 ||
          jk_fail(error, "%s:%d: is not valid JSON. Remove any comment, and close every bracket.",
                  reading->name, runs.json_fault));
    fields->texts = runs.words;
    fields->captions = runs.captions;
    runs.words = (jk_string_list){0};
    runs.captions = (jk_captions){0};
    jk_runs_free(&runs);
    return ok;
}
