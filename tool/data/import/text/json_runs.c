/* JSON as runs. A value is named by the keys on the way to it, without their digits, so that "z0"
 * and "z1" are one name. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "data/import/roles.h"
#include "data/import/text/runs.h"

#define USUAL_ZONES 64

typedef struct {
    jk_runs *runs;
    uint32_t line, objects;
    uint32_t index; /* jk_name_index() of the last key; 1 if that has other digits */
} walker;

static void walk(walker *json, const json_t *value, const char *path, uint32_t place);

static double number_of(const json_t *value, const char *path)
{
    const char *text = json_string_value(value);
    double number = json_is_boolean(value) ? json_is_true(value) : json_number_value(value);
    if (text && jk_mark_from_word(&number, text, jk_role_of(path))) {
        return number;
    }
    bool is_number = text ? jk_cell_number(&number, &(float){0}, text, &(jk_number_style){0})
                          : json_is_number(value) || json_is_boolean(value);
    return is_number ? number : json_is_null(value) ? NAN : JK_CELL_MISTYPED;
}

/* Sorted keys put "10" before "2", so they are taken in the order that people count in. */
static const char **list_keys(const json_t *object)
{
    const char **keys = jk_alloc(json_object_size(object) + 1, sizeof *keys), *key;
    size_t count = 0;
    json_t *member;
    json_object_foreach ((json_t *)object, key, member) {
        keys[count++] = key;
    }
    qsort(keys, count, sizeof *keys, jk_compare_as_counted);
    return keys;
}

/* If the object is a table that is stored column by column, as pandas does, the number of its rows;
 * else 0. Where the keys do not show it, a table has about as many columns as there are zones. */
static size_t count_table_rows(const json_t *object, const char **keys, size_t zones)
{
    json_t *first = keys[0] ? json_object_get(object, keys[0]) : NULL;
    size_t rows = json_array_size(first) + json_object_size(first), columns = 0;
    bool has_digits = false, has_letters = false;
    for (; rows > 0 && keys[columns]; columns++) {
        const json_t *column = json_object_get(object, keys[columns]);
        if (json_typeof(column) != json_typeof(first) ||
            json_array_size(column) + json_object_size(column) != rows) {
            return 0;
        }
        has_digits |= strpbrk(keys[columns], "0123456789") != NULL;
        has_letters |= isalpha((uint8_t)keys[columns][0]) != 0;
    }
    const char *row_key = json_object_iter_key(json_object_iter(first));
    if (rows == 0 || (row_key && !isdigit((uint8_t)*row_key)) ||
        json_is_array(json_array_get(first, 0))) {
        return 0;
    }
    bool is_wide = columns >= zones && columns % zones <= zones / 4 &&
                   !jk_name_mentions(keys[columns / 2], JK_ROLE_FRAME) &&
                   (rows < zones || columns % zones < rows % zones || (row_key && has_letters));
    return is_wide || (row_key && !has_digits) ? rows : 0;
}

/* A key that starts with a digit, such as a time, adds nothing to the name. */
static jk_short_text extend_path(const char *path, const char *key)
{
    jk_short_text inner;
    size_t length = (size_t)snprintf(inner.text, sizeof inner.text, "%.100s.", path) - !path[0];
    for (const char *at = key; *at && !isdigit((uint8_t)*key) && length + 1 < sizeof inner.text;
         at++) {
        inner.text[length] = *at;
        length += !isdigit((uint8_t)*at);
    }
    inner.text[length - (length > 0 && inner.text[length - 1] == '.')] = '\0';
    return inner;
}

static bool is_class(const walker *json, const char *key)
{
    return isalpha((uint8_t)*key) && jk_vocabulary_find(json->runs->vocabulary, key) != JK_NO_LABEL;
}

/* A key just above or below one that is a class may be a person's name. */
static bool is_beside_class(const walker *json, const char *path, const char *key, json_t *member)
{
    const char *first = json_object_iter_key(json_object_iter(member));
    return (json_is_array(member) || first) &&
           (is_class(json, jk_name_last_key(path)) || (first && is_class(json, first))) &&
           !is_class(json, key) &&
           (jk_role_of(key) == JK_ROLE_NONE || jk_role_of(key) == JK_ROLE_PERSON);
}

static uint32_t next_place(walker *json)
{
    return json->line ? json->line : ++json->objects;
}

/* Each entry of a list or a map has a place of its own. What a fixed key such as "meta" holds has
 * that of its object. */
static void walk_object(walker *json, const json_t *object, const char *path, uint32_t place)
{
    const char **keys = list_keys(object);
    size_t rows =
        count_table_rows(object, keys, json->runs->zones ? json->runs->zones : USUAL_ZONES);
    const char **row_keys = list_keys(rows ? json_object_get(object, keys[0]) : NULL);
    for (size_t row = 0; row < JK_MAX(rows, 1); row++) {
        place = rows ? next_place(json) : place;
        for (const char **key = keys; *key; key++) {
            json_t *member = json_object_get(object, *key);
            bool is_name = !rows && is_beside_class(json, path, *key, member);
            bool is_entry = is_name || (!rows && json_is_object(member) &&
                                        (strpbrk(*key, "0123456789") || is_class(json, *key)));
            uint32_t own = is_entry ? next_place(json) : place;
            /* "distance" may come before "distance2". */
            const char *last = key[1] && jk_text_starts(key[1], *key) ? key[1] : *key;
            if (is_name || (!rows && json_is_array(member) && jk_name_numbers_source(last))) {
                jk_runs_add_text(json->runs, is_name ? JK_KEYS_FIELD : "sensor", *key,
                                 (jk_line_span){own, .last = own});
            }
            json->index = JK_MAX(jk_name_index(*key), strpbrk(*key, "0123456789") != NULL);
            walk(json,
                 !rows       ? member
                 : *row_keys ? json_object_get(member, row_keys[row])
                             : json_array_get(member, row),
                 extend_path(path, *key).text, own);
        }
    }
    free(keys);
    free(row_keys);
}

/* pandas also writes a table as the names of its "columns" and rows of "data". Returns it as one
 * object for each row; NULL for any other object. */
static json_t *make_records(const json_t *object)
{
    const json_t *names = json_object_get(object, "columns");
    const json_t *rows = json_object_get(object, "data");
    size_t width = json_array_size(names), y;
    if (!json_is_string(json_array_get(names, width - 1)) ||
        json_array_size(json_array_get(rows, 0)) != width) {
        return NULL;
    }
    json_t *records = json_array(), *row;
    json_array_foreach (rows, y, row) {
        json_t *record = json_object();
        for (size_t x = 0; x < JK_MIN(width, json_array_size(row)); x++) {
            const json_t *name = json_array_get(names, x);
            char *key = json_is_string(name) ? jk_text_copy(json_string_value(name))
                                             : jk_text_format("%g", json_number_value(name));
            json_object_set(record, key, json_array_get(row, x));
            free(key);
        }
        json_array_append_new(records, record);
    }
    return records;
}

static void walk_array(walker *json, const json_t *array, const char *path, uint32_t place)
{
    jk_runs *runs = json->runs;
    size_t size = json_array_size(array), numbers = 0, flags = 0, before = runs->count, i;
    json_t *item;
    json_array_foreach (array, i, item) {
        numbers += !isinf(number_of(item, path));
        flags += json_is_boolean(item);
    }
    bool is_row = numbers >= JK_SENSOR_MIN_SIDE;
    jk_run row = {.count = (uint32_t)numbers,
                  .column = 1,
                  .lines = {.first = place, .last = place},
                  .index = json->index,
                  .is_json = true,
                  .first = runs->value_count};
    json_array_foreach (array, i, item) {
        if (is_row && !isinf(number_of(item, path))) {
            jk_runs_push(runs, number_of(item, path));
        }
    }
    if (is_row) {
        char *name = jk_text_format("%s%s", path, flags == size ? " valid" : "");
        row.tag = jk_runs_word(runs, name);
        jk_runs_add(runs, row);
        free(name);
    }
    /* A pair or a triple is a zone's distance and status, unless it is a short list of labels. */
    bool is_tuple = numbers == size && size > 1 && jk_role_of(path) != JK_ROLE_LABEL &&
                    jk_role_of(path) != JK_ROLE_PERSON;
    json_array_foreach (array, i, item) {
        if (!is_row || isinf(number_of(item, path))) {
            bool is_column = is_row && json_is_string(item) && jk_role_of(path) > JK_ROLE_STATUS;
            jk_short_text name = is_column ? jk_column_name(i + 1) : jk_place_name(i, size);
            walk(json, item, is_tuple || is_column ? name.text : path,
                 json_is_object(item) ? next_place(json) : place);
        }
    }
    if (json_is_array(json_array_get(array, 0)) && runs->count > before) {
        runs->items[runs->count - 1].ends_array = true;
    }
}

static void walk(walker *json, const json_t *value, const char *path, uint32_t place)
{
    const char *text = json_string_value(value);
    jk_run run = {jk_runs_word(json->runs, path),
                  .count = 1,
                  .index = json->index,
                  .is_json = true,
                  .lines = {.first = place, .last = place},
                  .value = number_of(value, path)};
    json_t *records = make_records(value);
    if (records) {
        walk_array(json, records, path, place);
        json_decref(records);
    } else if (json_is_object(value)) {
        walk_object(json, value, path, place);
    } else if (json_is_array(value)) {
        walk_array(json, value, path, place);
    } else if (text && jk_cell_is_row(text)) {
        jk_runs_add_printed(json->runs, text, run);
    } else if (text && !jk_clock_read(&run.value, text) &&
               (isinf(run.value) || jk_role_of(path) == JK_ROLE_PERSON ||
                (isalpha((uint8_t)*text) && !jk_role_marks_zones(jk_role_of(path))))) {
        jk_runs_add_text(json->runs, path, text, run.lines);
    } else {
        jk_runs_add(json->runs, run);
    }
}

void jk_runs_add_json(jk_runs *runs, const json_t *value, uint32_t line)
{
    walker json = {runs, .line = line};
    walk(&json, value, "", next_place(&json));
}
