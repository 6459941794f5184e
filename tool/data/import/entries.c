#include "data/import/entries.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

/* Where the field has entries on lines of their own, each holds until the next. */
static bool is_by_line(const jk_frame_series *series, const jk_field *field)
{
    size_t count = jk_entry_count(field);
    return series->lines && field->lines && count != series->count && count > 1 &&
           field->lines[0].first != field->lines[count - 1].first;
}

bool jk_entries_fit(const jk_frame_series *series, const jk_field *field)
{
    size_t count = jk_entry_count(field);
    return field->values.rank <= 2 && jk_array_count(&field->values) > 0 &&
           (count == series->count || count == 1 || is_by_line(series, field));
}

bool jk_entries_check(const jk_frame_series *series, const jk_field *field, const char *option,
                      jk_error *error)
{
    return jk_entries_fit(series, field) ||
           jk_fail(error, "%s: its field \"%s\" has %s for %s. Correct it, or override it with %s.",
                   series->reading->name, field->name,
                   jk_counted(jk_entry_count(field), "value").text,
                   jk_counted(series->count, "frame").text, option);
}

/* The last of the spans that starts on or before the line; SIZE_MAX if none does. */
static size_t last_started(const jk_line_span *spans, size_t count, uint32_t line)
{
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = (low + high) / 2;
        bool is_earlier = spans[middle].first <= line;
        low = is_earlier ? middle + 1 : low;
        high = is_earlier ? high : middle;
    }
    return low - 1;
}

size_t jk_entry_of(const jk_frame_series *series, const jk_field *field, size_t frame)
{
    if (!is_by_line(series, field)) {
        return jk_entry_count(field) == 1 ? 0 : frame;
    }
    size_t entry = last_started(field->lines, jk_entry_count(field), series->lines[frame].last);
    if (entry == SIZE_MAX || field->lines[entry].first >= series->lines[frame].first) {
        return entry;
    }
    /* One that stands on an earlier frame's own line is that frame's alone. */
    size_t earlier = last_started(series->lines, frame, field->lines[entry].first);
    bool is_taken = earlier != SIZE_MAX && series->lines[earlier].last >= field->lines[entry].first;
    return is_taken ? SIZE_MAX : entry;
}

jk_short_text jk_entry_text(const jk_frame_series *series, const jk_field *field, size_t entry)
{
    jk_short_text text = {{0}};
    size_t width = jk_array_count(&field->values) / jk_entry_count(field), largest = 0;
    for (size_t i = 1; entry != SIZE_MAX && i < width; i++) {
        double value = jk_array_get(&field->values, entry * width + i);
        largest = value > jk_array_get(&field->values, entry * width + largest) ? i : largest;
    }
    double value = entry == SIZE_MAX ? NAN : jk_array_get(&field->values, entry * width);
    if (jk_field_is_text(field) && !isnan(value)) {
        snprintf(text.text, sizeof text.text, "%s", series->fields->texts.items[(size_t)value]);
    } else if (!isnan(value)) {
        snprintf(text.text, sizeof text.text, "%.15g", width > 1 ? (double)largest : value);
    }
    return text;
}

bool jk_field_is_named_as(const jk_frame_series *series, const jk_field *field, jk_role role)
{
    const char *name = jk_name_last_key(field->name);
    jk_short_text qualifier = jk_name_qualifier(name);
    return (jk_name_fits(name, "y_*") ? JK_ROLE_LABEL : jk_role_of(name)) == role &&
           (!qualifier.text[0] ||
            strcmp(qualifier.text, jk_name_qualifier(series->name).text) == 0);
}

size_t jk_field_nearness(const jk_frame_series *series, const jk_field *field)
{
    size_t shared = 0;
    for (size_t i = 0; field->name[i] && field->name[i] == series->name[i]; i++) {
        shared = field->name[i] == '.' ? i + 1 : shared;
    }
    return shared;
}

bool jk_field_find(const jk_field **field, const jk_frame_series *series, const char *name,
                   const char *option, jk_error *error)
{
    const jk_fields *fields = series->fields;
    for (*field = fields->items; *field < fields->items + fields->count; ++*field) {
        if (strcasecmp((*field)->name, name) == 0) {
            return true;
        }
    }
    *field = NULL;
    return jk_fail(error, "%s: has no field called \"%s\". Correct %s, or leave it out.",
                   series->reading->name, name, option);
}

bool jk_names_intern(size_t *index, jk_string_list *names, const char *name, const char *kind,
                     const jk_reading *reading, jk_error *error)
{
    *index = jk_string_list_intern(names, name);
    return names->count <= JK_MAX_NAMES_IN_FILE ||
           jk_fail(error,
                   "%s: is over the limit of %d %s. Rename their field if it holds something else.",
                   reading->name, JK_MAX_NAMES_IN_FILE, kind);
}
