/* Gives each frame its person and its time, and accounts for the other fields beside the frames. */
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "data/dataset/person.h"
#include "data/dataset/plausibility.h"
#include "data/import/entries.h"
#include "data/import/text/cells.h"

#define MAX_SENSORS 4
#define MAX_KINDS 32 /* a field with more different values holds no classes or people */
#define FILE_OR_SENSOR "@(*.png|*.np[yz]|*.csv|*.txt|*.json|*.tif|*[0-9][!0-9]*|tof*|*sensor*)"

/* "L" and "WARN" are codes, but "P01" is somebody. */
static bool may_be_person(const jk_frame_series *series, const jk_field *field, const char *text)
{
    bool is_code = jk_name_is_given(field->name) &&
                   (!text[0] || !text[1] || !text[strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_")]);
    return !is_code && jk_folder_may_name_person(text) && !jk_name_fits(text, FILE_OR_SENSOR) &&
           !jk_path_quantity(text).text[0] &&
           !jk_vocabulary_search(series->reading->vocabulary, text);
}

/* How many different texts the field gives the frames, up to one more than MAX_KINDS, and how
 * often they change. */
static size_t count_kinds(const jk_frame_series *series, const jk_field *field, size_t *changes)
{
    jk_string_list kinds = {0};
    size_t previous = 0, entries = jk_entry_count(field);
    for (size_t i = 0; i < JK_MIN(series->count, entries) && kinds.count <= MAX_KINDS; i++) {
        size_t entry = entries < series->count ? i : jk_entry_of(series, field, i);
        size_t kind = jk_string_list_intern(&kinds, jk_entry_text(series, field, entry).text);
        *changes += kind != previous;
        previous = kind;
    }
    size_t count = kinds.count;
    jk_string_list_free(&kinds);
    return count;
}

static bool has_sensors_in_turn(const jk_frame_series *series, const jk_field *field)
{
    /* So may be a code that starts each row, as "L" and "R" do. */
    bool is_tag =
        jk_field_is_text(field) && strcmp(field->name, jk_column_name(1).text) == 0 &&
        jk_entry_count(field) == series->count && series->count > 0 &&
        !may_be_person(series, field, jk_entry_text(series, field, 0).text) &&
        !jk_vocabulary_search(series->reading->vocabulary, jk_entry_text(series, field, 0).text);
    size_t changes = 0;
    size_t sensors = (is_tag || jk_name_is_source(field->name)) && jk_entries_fit(series, field)
                         ? count_kinds(series, field, &changes)
                         : 0;
    return sensors <= MAX_SENSORS && 2 * changes > series->count && series->count >= 3 * sensors;
}

/* A field called "name" or "group" may also name classes, takes, files or the sensor. One without a
 * name of its own is more likely to hold labels, unless the frames have those already. */
static bool holds_people(const jk_frame_series *series, const jk_field *field)
{
    bool may_be = jk_field_is_text(field) && jk_entries_fit(series, field) &&
                  (jk_name_fits(field->name, "@(name|names|group)") ||
                   (jk_name_is_given(field->name) && series->reading->frames->labels.count > 0 &&
                    count_kinds(series, field, &(size_t){0}) > 1));
    size_t tried = may_be ? JK_MIN(jk_entry_count(field), JK_SAMPLED_ENTRIES) : 0, people = 0;
    for (size_t i = 0; i < tried; i++) {
        people += may_be_person(series, field, jk_entry_text(series, field, i).text);
    }
    return 2 * people > tried || jk_field_is_named_as(series, field, JK_ROLE_PERSON);
}

static const jk_field *find_people(const jk_frame_series *series, const jk_field *labels)
{
    const jk_field *chosen = NULL;
    size_t best = 0;
    for (size_t i = 0; i < series->fields->count; i++) {
        const jk_field *field = &series->fields->items[i];
        size_t rank = (size_t)jk_field_is_named_as(series, field, JK_ROLE_PERSON) << 16 |
                      jk_field_nearness(series, field) << 2 | (size_t)jk_field_is_text(field) << 1 |
                      1;
        if (rank > best && field != labels && holds_people(series, field)) {
            best = rank;
            chosen = field;
        }
    }
    return chosen;
}

static bool take_people(const jk_frame_series *series, const jk_field *field, jk_error *error)
{
    jk_string_list *people = &series->reading->frames->people;
    bool ok = jk_entries_check(series, field, "--person NAME", error);
    for (size_t i = 0; ok && i < series->count; i++) {
        jk_short_text name = jk_person_name_trim(jk_frame_text(series, field, i).text);
        if (strstr(name.text, "\uFFFD")) {
            return jk_fail(error, "%s: a name in \"%s\" is not in UTF-8. Save the file as UTF-8.",
                           series->reading->name, field->name);
        }
        /* The first is nobody, for the frames of another field that names no people. */
        jk_string_list_intern(people, "");
        size_t index = 0;
        ok = (!name.text[0] || jk_person_name_check(name.text, error) ||
              jk_fail(error, "%s: %s", series->reading->name, error->message)) &&
             jk_names_intern(&index, people, name.text, "people", series->reading, error);
        series->samples[i].person = (uint32_t)index;
    }
    return ok;
}

/* Milliseconds in one unit of the times. Unless the name says "ms", go by the usual step: frames
 * come 5 ms to 5 s apart, which leaves only one of seconds, milliseconds, microseconds and
 * nanoseconds. A coarse clock stands still for several frames, which then share its step. */
static double find_time_unit(const char *name, const double *times, size_t count)
{
    double *steps = jk_alloc(count, sizeof *steps), scale = 1000;
    size_t found = 0;
    for (size_t i = 1; i < count; i++) {
        steps[found] = times[i] - times[i - 1];
        found += steps[found] > 0;
    }
    qsort(steps, found, sizeof *steps, jk_compare_doubles);
    double usual = found ? steps[(found - 1) / 2] * (double)found / (double)(count - 1) : 0;
    while (scale > 1e-6 && usual * scale >= 5000) {
        scale /= 1000;
    }
    free(steps);
    return jk_name_fits(name, "?(*[!a-z])@(ms|millis*)?([!a-z])") ? 1 : scale;
}

static double frame_value(const jk_frame_series *series, const jk_field *field, size_t frame)
{
    size_t entry = jk_entry_of(series, field, frame);
    return entry == SIZE_MAX ? NAN : jk_array_get(&field->values, entry);
}

/* Times that ever fall are not used. */
static void take_times(const jk_frame_series *series, const jk_field *field)
{
    double *times = jk_alloc(series->count, sizeof *times);
    bool rises = series->count > 1 && jk_entry_count(field) > 1;
    for (size_t i = 0; rises && i < series->count; i++) {
        times[i] = frame_value(series, field, i);
        rises = times[i] >= times[i ? i - 1 : 0];
    }
    double span = rises ? times[series->count - 1] - times[0] : 0;
    double scale = span > 0 ? find_time_unit(field->name, times, series->count) : 0;
    series->reading->frames->summary.has_times = span > 0 && span * scale < UINT32_MAX;
    for (size_t i = 0; series->reading->frames->summary.has_times && i < series->count; i++) {
        series->samples[i].facts.timestamp_ms = (uint32_t)((times[i] - times[0]) * scale + 0.5);
    }
    free(times);
}

/* Whether the field says in words which zones are valid, as "OK" and "FAIL" do. One word for each
 * frame, or the same word throughout, marks no zone. */
static bool marks_zones_in_words(const jk_frame_series *series, const jk_field *field)
{
    size_t count = jk_field_is_text(field) ? jk_array_count(&field->values) : 0, marks = 0;
    bool is_named = jk_role_marks_zones(jk_role_of(field->name));
    for (size_t i = 0; count > 2 * series->count && (is_named || !field->name[0]) && i < count;
         i++) {
        double word = jk_array_get(&field->values, i);
        jk_role role = jk_role_of(series->fields->texts.items[(size_t)word]);
        marks += role == JK_ROLE_INVALID || ((is_named || jk_role_marks_zones(role)) &&
                                             word != jk_array_get(&field->values, 0));
    }
    return marks > 0;
}

/* Whether the field has many marks for each frame that made no frames of their own: as a bit mask,
 * a string of digits, or single values. */
static bool has_loose_marks(const jk_frame_series *series, const jk_field *field)
{
    size_t count = jk_entry_count(field);
    if (!jk_role_marks_zones(jk_role_of(field->name)) || field->values.rank != 1 || count == 0 ||
        series->count == 0) {
        return false;
    }
    jk_short_text text = jk_entry_text(series, field, 0);
    return (field->lines && count >= JK_FEWEST_ZONES * series->count) ||
           (count == series->count &&
            (jk_is_packed_marks(text.text) || strtod(text.text, NULL) > UINT32_MAX));
}

static bool check_field(const jk_frame_series *series, const jk_field *field, jk_error *error)
{
    const jk_reading *reading = series->reading;
    if (marks_zones_in_words(series, field)) {
        return jk_fail(error,
                       "%s: gives its zones' statuses as words, such as \"%.40s\". Write 5 for "
                       "a valid zone, and 255 for any other.",
                       reading->name, jk_entry_text(series, field, 0).text);
    }
    if (!reading->options->all_fields && has_sensors_in_turn(series, field)) {
        return jk_fail(error,
                       "%s: has frames from several sensors in turn. Save each sensor's in a "
                       "file of its own; or, to take them all, add --array all.",
                       reading->name);
    }
    return !has_loose_marks(series, field) || jk_fail_unmatched_marks(reading, field->name, error);
}

/* Whether the field says of each whole frame, with true or false, if it is valid. */
static bool marks_frames(const jk_frame_series *series, const jk_field *field)
{
    bool is_flags =
        !jk_field_is_text(field) && field->values.rank == 1 && jk_entries_fit(series, field) &&
        2 * jk_entry_count(field) > series->count &&
        jk_name_fits(jk_name_last_key(field->name), "?(is|frame|data)?([ _])@(valid|invalid|ok)");
    for (size_t i = 0; is_flags && i < series->count; i++) {
        double flag = frame_value(series, field, i);
        is_flags = flag == 0 || flag == 1 || isnan(flag);
    }
    return is_flags;
}

static bool drop_marked_frames(const jk_frame_series *series, const jk_field *field,
                               jk_error *error)
{
    jk_frames *frames = series->reading->frames;
    double bad = jk_role_of(field->name) == JK_ROLE_INVALID;
    bool *is_bad = jk_alloc(series->count, sizeof *is_bad);
    for (size_t i = 0; i < series->count; i++) {
        is_bad[i] = frame_value(series, field, i) == bad;
    }
    size_t dropped = jk_frames_drop(frames, frames->count - series->count, is_bad);
    free(is_bad);
    frames->summary.invalid_frames += dropped;
    return dropped < series->count || series->count == 0 ||
           jk_fail(error,
                   "%s: its field \"%s\" says that no frame is valid. Rename it if it means "
                   "something else.",
                   series->reading->name, field->name);
}

/* A field whose values differ, and are texts or a few numbers that repeat, could hold classes or
 * people, or say which frames to trust. */
static bool could_matter(const jk_frame_series *series, const jk_field *field)
{
    jk_role role = jk_role_of(field->name);
    bool is_known =
        !jk_name_is_given(field->name) &&
        ((role >= JK_ROLE_TIME && role <= JK_ROLE_COLUMN) || role == JK_ROLE_SUMMARY ||
         jk_name_is_source(field->name) || jk_name_mentions(field->name, JK_ROLE_FRAME));
    if (is_known || !isalpha((uint8_t)field->name[0]) || field->values.rank != 1 ||
        !jk_entries_fit(series, field) ||
        (!field->lines && jk_entry_count(field) != series->count)) {
        return false;
    }
    size_t kinds = count_kinds(series, field, &(size_t){0});
    return kinds > 1 &&
           (jk_field_is_text(field) || (kinds <= MAX_KINDS && 2 * kinds <= series->count));
}

static void note_field(char **names, const jk_field *field)
{
    if (field && field->name[0] &&
        !(*names && (strlen(*names) > 100 || strstr(*names, field->name)))) {
        char *longer =
            jk_text_format("%s%s\"%s\"", *names ? *names : "", *names ? ", " : "", field->name);
        free(*names);
        *names = longer;
    }
}

bool jk_fields_describe_frames(const jk_fields *fields, const jk_reading *reading, const char *name,
                               size_t first, const jk_line_span *lines, jk_error *error)
{
    const jk_source_options *options = reading->options;
    jk_frames *frames = reading->frames;
    jk_frame_series series = {fields, reading, frames->samples + first, frames->count - first,
                              lines,  name};
    const jk_field *labels = NULL, *people = NULL, *validity = NULL,
                   *end = fields->items + fields->count;
    for (const jk_field *field = fields->items; field < end; field++) {
        if (!check_field(&series, field, error)) {
            return false;
        }
        validity = marks_frames(&series, field) ? field : validity;
        if (!frames->summary.has_times && !jk_field_is_text(field) && field->values.rank == 1 &&
            jk_role_of(field->name) == JK_ROLE_TIME && jk_entries_fit(&series, field)) {
            take_times(&series, field);
        }
    }
    if ((!options->label && !jk_series_label(&labels, &series, error)) ||
        (options->person_field &&
         !jk_field_find(&people, &series, options->person_field, "--person-field", error))) {
        return false;
    }
    people = options->person ? NULL : people ? people : find_people(&series, labels);
    note_field(&frames->summary.label_field, labels);
    note_field(&frames->summary.person_field, people);
    for (const jk_field *field = fields->items; field < end && !options->is_live; field++) {
        if (field != labels && field != people && field != validity &&
            could_matter(&series, field)) {
            note_field(&frames->summary.unused_fields, field);
        }
    }
    return (!people || take_people(&series, people, error)) &&
           (!validity || drop_marked_frames(&series, validity, error));
}
