/* Decides which channel holds the distances, and which ones mark bad zones. */
#include <string.h>
#include <strings.h>

#include "data/dataset/rows.h"
#include "data/import/channels.h"

typedef struct {
    jk_fields others; /* borrows the fields that are not taken as distances */
    const jk_reading *reading;
    jk_channels channels;
    size_t longest; /* the most frames of any channel */
} interpreter;

/* A name is believed only where the values bear it out, and values speak where there is none. */
static void settle_roles(interpreter *work)
{
    for (size_t i = 0; i < work->channels.count; i++) {
        work->longest = JK_MAX(work->longest, work->channels.items[i].count);
    }
    for (jk_channel *at = work->channels.items; at < work->channels.items + work->channels.count;
         at++) {
        bool is_letter = !strcasestr(at->field->name, "st");
        if (at->role == JK_ROLE_STATUS && is_letter && at->values.kind > JK_VALUES_CODES) {
            at->role = JK_ROLE_NONE;
        }
        bool has_statuses = at->values.kind == JK_VALUES_CODES && at->values.no_targets > 0 &&
                            at->values.valid_statuses > 0;
        if (at->role > JK_ROLE_DISTANCE || (at->role == JK_ROLE_OTHER && has_statuses) ||
            (jk_role_marks_zones(at->role) && at->values.kind == JK_VALUES_WIDE)) {
            at->role = JK_ROLE_NONE;
        }
        if (at->role == JK_ROLE_NONE && work->channels.count > 1 &&
            at->values.kind <= JK_VALUES_CODES && at->values.kind > JK_VALUES_BLANK &&
            at->values.varies) {
            size_t usual = at->values.valid_statuses + at->values.no_targets + at->values.zeros;
            bool is_status = at->values.kind == JK_VALUES_FLAGS || 5 * usual > 3 * at->values.all;
            /* A log may start with one grid of statuses that has lost its title. */
            bool is_stray =
                !at->field->name[0] && at->field->lines && at->count == 1 && work->longest > 2;
            at->role = !is_status ? JK_ROLE_NONE : is_stray ? JK_ROLE_OTHER : JK_ROLE_STATUS;
        }
    }
}

/* How sure it is that the channel holds distances; 0 if it does not. */
static int rank_as_distance(const interpreter *work, const jk_channel *channel)
{
    const char *key = work->reading->options->key;
    if (key) {
        return strcasecmp(key, channel->name) == 0 ||
               (strcasecmp(key, channel->field->name) == 0 && !jk_role_marks_zones(channel->role));
    }
    if (channel->role != JK_ROLE_DISTANCE && channel->role != JK_ROLE_NONE) {
        return channel->values.kind == JK_VALUES_WIDE && channel->role == JK_ROLE_SUMMARY;
    }
    /* One frame beside many is a background or a calibration. */
    if (!work->reading->options->all_fields && channel->count == 1 && work->longest > 2) {
        return 0;
    }
    if (work->channels.count > 1 && !channel->values.varies) {
        return 2;
    }
    if (channel->role == JK_ROLE_DISTANCE) {
        return strcmp(channel->name, JK_DEPTH_KEY) == 0 ? 6 : 5;
    }
    return channel->values.kind == JK_VALUES_WIDE ? 4 : 3;
}

static char *list_channels(const jk_channels *channels, const int *ranks, int rank, bool matching)
{
    jk_bytes text = {0};
    jk_bytes_printf(&text, "%s", "");
    for (size_t i = 0; i < channels->count && text.size < 300; i++) {
        if ((ranks[i] == rank) == matching &&
            (matching || !jk_role_marks_zones(channels->items[i].role))) {
            jk_bytes_printf(&text, "%s\"%s\"", text.size ? ", " : "", channels->items[i].name);
        }
    }
    return (char *)text.data;
}

/* A log that starts before a restart has rows without names first, and the header only later. */
static bool precedes_header(const jk_channel *unnamed, const jk_channel *named)
{
    return !unnamed->name[0] && unnamed->count > 1 && unnamed->values.kind == named->values.kind &&
           unnamed->field->lines && named->field->lines &&
           jk_channel_lines(unnamed, unnamed->count - 1).last < jk_channel_lines(named, 0).first;
}

/* Arrays that are named after classes, or after the parts of a split, are all frames. */
static bool is_part_of_set(const interpreter *work, const jk_channel *channel)
{
    const char *name = channel->name;
    return !strchr(name, ':') &&
           (jk_vocabulary_search(work->reading->vocabulary, name) ||
            jk_name_fits(jk_name_qualifier(name).text, "@(train|test|val)?(ing|idation)"));
}

/* Sets `best` to the rank of the channels to take. */
static bool choose_distances(const interpreter *work, int *ranks, int *best, jk_error *error)
{
    const jk_channels *channels = &work->channels;
    const jk_source_options *options = work->reading->options;
    size_t rivals = 0, first = 0;
    *best = 0;
    for (size_t i = 0; i < channels->count; i++) {
        ranks[i] = rank_as_distance(work, &channels->items[i]);
        ranks[i] -= options->from_column && rivals > 0 && ranks[i] == *best && ranks[i] > 0;
        first = ranks[i] > *best ? i : first;
        rivals = ranks[i] > *best ? 1 : rivals + (ranks[i] == *best);
        *best = JK_MAX(*best, ranks[i]);
    }
    size_t parts = 0;
    for (size_t i = 0; i < channels->count; i++) {
        parts += ranks[i] == *best && is_part_of_set(work, &channels->items[i]);
    }
    bool takes_all = options->all_fields || parts == rivals;
    if (!options->key && channels->count == 2 && *best > 0 &&
        precedes_header(channels->items, channels->items + 1)) {
        ranks[0] = ranks[1] = *best;
        takes_all = true;
    }
    if (*best > 0 && (rivals == 1 || takes_all)) {
        return true;
    }
    char *names = list_channels(channels, ranks, *best, true);
    const char *example = channels->items[first].name;
    const char *quote = example[0] && !strpbrk(example, " []()*#;&|<>") ? "" : "\"";
    if (*best == 0) {
        jk_error_set(error, false,
                     "%s: has no field %s%s, only %s. Name the distances with --array NAME.",
                     work->reading->name, options->key ? "called " : "of distances",
                     options->key ? options->key : "", names);
    } else {
        jk_error_set(
            error, false,
            "%s: has several fields that could be distances: %s. Name the right one, as in "
            "--array %s%s%s. If they are all distances, add --array all.",
            work->reading->name, names, quote, example, quote);
    }
    free(names);
    return false;
}

/* ROS logs a picture as its bytes, and names their encoding beside them. */
static void join_picture_bytes(jk_fields *fields, const jk_sensor *sensor)
{
    bool is_16_bit = jk_string_list_find(&fields->texts, "16UC1") >= 0 ||
                     jk_string_list_find(&fields->texts, "mono16") >= 0;
    for (jk_field *field = fields->items; is_16_bit && field < fields->items + fields->count;
         field++) {
        jk_array *array = &field->values;
        float *values = array->data;
        if (field->lines && array->rank == 3 && array->shape[2] == 2 * jk_sensor_zones(sensor) &&
            jk_text_ends(field->name, "data")) {
            array->shape[2] /= 2;
            for (size_t i = 0; i < jk_array_count(array); i++) {
                values[i] = values[2 * i] + 256 * values[2 * i + 1];
            }
        }
    }
}

/* A field that is shaped like no frame matters only if its name says that it should be, or if no
 * other is. */
static bool find_channels(interpreter *work, const jk_fields *fields, jk_error *error)
{
    size_t largest = 0;
    jk_error_set(error, false, "%s: holds no numbers. Save the distances as numbers, not as text.",
                 work->reading->name);
    for (const jk_field *field = fields->items; field < fields->items + fields->count; field++) {
        jk_role role = jk_role_of(field->name);
        size_t count = jk_array_count(&field->values);
        jk_error misfit;
        if (jk_field_is_text(field) ||
            (field->values.rank < 2 &&
             (field->lines || (role >= JK_ROLE_PERSON && role <= JK_ROLE_TIME) ||
              jk_name_is_source(field->name))) ||
            jk_channels_add(&work->channels, field, work->reading, &misfit)) {
            continue;
        }
        if (jk_role_marks_zones(role) && field->values.rank > 1 &&
            count >= jk_sensor_zones(work->reading->sensor) &&
            count >= JK_FEWEST_ZONES * field->values.shape[0]) {
            return jk_fail_unmatched_marks(work->reading, field->name, error);
        }
        bool is_needed = field->values.rank > 1 &&
                         count >= jk_sensor_zones(work->reading->sensor) &&
                         role == JK_ROLE_DISTANCE && !work->reading->options->key &&
                         !work->reading->options->all_fields;
        if (count >= largest || is_needed) {
            largest = count;
            *error = misfit;
        }
        if (is_needed) {
            return false;
        }
    }
    return work->channels.count > 0;
}

bool jk_fields_interpret(jk_fields *fields, const jk_reading *as_asked, jk_error *error)
{
    jk_source_options options = *as_asked->options;
    jk_reading declared = *as_asked, *reading = &declared;
    declared.options = &options;
    interpreter work = {*fields, reading, .channels.items = jk_alloc(0, sizeof(jk_channel))};
    join_picture_bytes(fields, reading->sensor);
    bool ok = jk_fields_declare(&options, fields, reading->name, error) &&
              find_channels(&work, fields, error);
    reading->frames->summary.is_by_column = options.transpose;
    int *ranks = jk_alloc(work.channels.count, sizeof *ranks), best = 0;
    settle_roles(&work);
    ok = ok && choose_distances(&work, ranks, &best, error);
    work.others.items = jk_alloc(fields->count, sizeof(jk_field));
    work.others.count = 0;
    for (size_t i = 0, at = 0; i < fields->count; i++) {
        bool is_taken = false;
        for (; at < work.channels.count && work.channels.items[at].field == &fields->items[i];
             at++) {
            is_taken |= ranks[at] == best;
        }
        work.others.items[work.others.count] = fields->items[i];
        work.others.count += !is_taken;
    }
    for (size_t i = 0; ok && i < work.channels.count; i++) {
        const jk_channel *distances = &work.channels.items[i];
        jk_zone_marks marks[JK_MAX_ZONE_MARKS] = {0};
        size_t count = 0;
        ok = ranks[i] != best ||
             (jk_zone_marks_find(&work.channels, reading, distances, marks, &count, error) &&
              jk_channel_add_frames(reading, &work.others, distances, marks, count, error));
        while (count > 0) {
            free(marks[--count].frames);
        }
    }
    if (ok) {
        reading->frames->summary.field = list_channels(&work.channels, ranks, best, true);
        reading->frames->summary.other_fields = list_channels(&work.channels, ranks, best, false);
    }
    jk_channels_free(&work.channels);
    free(work.others.items);
    free(ranks);
    return ok;
}
