/* Reads a list of files, or a sidecar, as records. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "base/decode.h"
#include "data/import/notes.h"
#include "data/import/roles.h"
#include "data/import/text/cells.h"

enum {
    MAX_NOTES = 32,  /* in a record */
    TITLE_LINES = 3, /* above a table's heading */
};

static void add_note(json_t *record, const char *name, const char *text)
{
    if (text[0] && json_object_size(record) < MAX_NOTES) {
        json_object_set_new_nocheck(record, name, jk_json_string(text));
    }
}

bool jk_notes_name_file(const char *text)
{
    return strchr(text, '.') && jk_name_fits(text, "*.[a-z][a-z0-9][a-z]*");
}

static json_t *add_record(json_t *records)
{
    json_t *record = json_object();
    json_array_append_new(records, record);
    return record;
}

/* A record is an object in an array or under a file's name, or one of a list of files, labels or
 * people. */
static void add_json(json_t *records, json_t *record, json_t *value, const char *name)
{
    const char *key;
    json_t *inner;
    size_t i;
    json_array_foreach (value, i, inner) {
        if (json_is_string(inner) && jk_notes_name_file(json_string_value(inner))) {
            json_t *own = add_record(records);
            add_note(own, jk_column_name(1).text, json_string_value(inner));
            add_note(own, jk_column_name(2).text, jk_name_last_key(name));
        } else if (json_is_object(inner)) {
            add_json(records, add_record(records), inner, "");
        } else if (!name[0] || jk_role_of(name) == JK_ROLE_LABEL ||
                   jk_role_of(name) == JK_ROLE_PERSON) {
            add_json(records, add_record(records), inner, name[0] ? name : jk_column_name(1).text);
        }
    }
    json_object_foreach (value, key, inner) {
        if (jk_notes_name_file(key) || (!name[0] && isdigit((uint8_t)*key))) {
            json_t *own = add_record(records);
            add_note(own, jk_column_name(1).text, key);
            add_json(records, own, inner, json_is_object(inner) ? "" : jk_column_name(2).text);
        } else {
            jk_short_text path;
            snprintf(path.text, sizeof path.text, "%.60s%s%.60s", name, name[0] ? "." : "", key);
            add_json(records, record, inner, path.text);
        }
    }
    jk_short_text number;
    snprintf(number.text, sizeof number.text, "%.15g", json_number_value(value));
    add_note(record, name,
             json_is_number(value)   ? number.text
             : json_is_string(value) ? json_string_value(value)
                                     : "");
}

static bool add_document(json_t *records, const char *text, size_t size)
{
    json_t *value = jk_json_parse(text, size, 0, &(json_error_t){0}),
           *record = value ? json_object() : NULL;
    json_array_append_new(records, record);
    add_json(records, record, value, "");
    json_decref(value);
    return value != NULL;
}

static bool is_heading(const jk_cells *cells)
{
    bool has_role = false;
    for (size_t i = 0; i < cells->count; i++) {
        const char *cell = jk_cell(cells, i);
        if (jk_notes_name_file(cell) || isdigit((uint8_t)*cell)) {
            return false;
        }
        has_role |= jk_role_of(cell) == JK_ROLE_LABEL || jk_role_of(cell) == JK_ROLE_PERSON ||
                    jk_name_fits(cell, "*@(file|path)*");
    }
    return has_role && (cells->separator != ' ' || cells->count <= 3);
}

/* Lines such as "label: rock" make one record together. A sentence makes none. */
static void add_lines(json_t *records, const jk_bytes *text)
{
    jk_cells heading = {0}, cells = {0};
    json_t *settings = add_record(records);
    for (jk_lines lines = jk_lines_open(text->data, text->size);
         json_array_size(records) < JK_JSON_MAX_VALUES / 4 && jk_lines_next(&lines);) {
        size_t key = strcspn(lines.start, ":=,;\t\\/\r\n");
        if (*lines.start == '{' &&
            add_document(records, lines.start, (size_t)(lines.end - lines.start))) {
            continue;
        }
        if (lines.start + key < lines.end && strchr(":=", lines.start[key]) && key > 1) {
            jk_cells_split(&cells, &lines, lines.start[key], false);
            add_note(settings, cells.count == 2 ? jk_cell(&cells, 0) : "",
                     cells.count == 2 ? jk_cell(&cells, 1) : "");
            continue;
        }
        jk_cells_split(&cells, &lines, jk_cells_separator(&lines), false);
        if (lines.number <= TITLE_LINES + 1 && heading.count <= 1 && is_heading(&cells)) {
            jk_cells_free(&heading);
            heading = cells;
            cells = (jk_cells){0};
        } else if (cells.count > 0 && (cells.separator != ' ' || cells.count <= 2 ||
                                       jk_notes_name_file(jk_cell(&cells, 0)))) {
            json_t *record = add_record(records);
            for (size_t i = 0; i < cells.count; i++) {
                add_note(record,
                         i < heading.count ? jk_cell(&heading, i) : jk_column_name(i + 1).text,
                         jk_cell(&cells, i));
            }
        }
    }
    jk_cells_free(&heading);
    jk_cells_free(&cells);
}

json_t *jk_notes_parse(const void *bytes, size_t size)
{
    jk_bytes text;
    jk_decode_text(&text, bytes, size);
    json_t *records = json_array();
    if (!add_document(records, jk_bytes_text(&text), text.size)) {
        add_lines(records, &text);
    }
    jk_bytes_free(&text);
    return records;
}
