/* Decides which channel holds the distances and which ones mark bad zones, and makes frames of
 * millimetres from them. */
#include <math.h>
#include <string.h>
#include <strings.h>

#include "data/dataset/plausibility.h"
#include "data/dataset/rows.h"
#include "data/dataset/summary_rows.h"
#include "data/import/channels.h"
#include "janken/vl53l9.h"

#define OUT_OF_RANGE 8190 /* and 8191, from ST's drivers */
#define EXPOSURE_BIT 0x8000

typedef struct {
    jk_fields others; /* borrows the fields that are not taken as distances */
    const jk_reading *reading;
    jk_channels channels;
    size_t longest; /* the most frames of any channel */
    double *values; /* of one frame */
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

typedef struct {
    double mm_per_unit, stated_marker;
    bool is_float;
    double too_far; /* the last value that did not fit in 16 bits, as a marker may not */
    size_t too_far_changes;
} converter;

static uint16_t to_mm(converter *convert, double value)
{
    double mm = value * convert->mm_per_unit;
    bool is_mm = convert->mm_per_unit == 1;
    if (!(value > 0) || isinf(value) || value == JK_NO_RETURN || value == INT16_MAX ||
        (float)value == (float)convert->stated_marker ||
        (is_mm && (value == OUT_OF_RANGE || value == OUT_OF_RANGE + 1)) ||
        (convert->is_float && mm == JK_VL53L9_REJECTED_MM)) {
        return JK_NO_RETURN;
    }
    bool fits = mm + 0.5 < JK_NO_RETURN;
    convert->too_far_changes += !fits && fabs(value - convert->too_far) > 1;
    convert->too_far = fits ? convert->too_far : value;
    return fits ? (uint16_t)fmax(mm + 0.5, 1) : JK_NO_RETURN;
}

/* A VL53L9CX sets bit 15 of a distance to say which exposure measured it. Nothing else leaves such
 * a gap in the values, since no sensor sees between 13 and 32 metres. */
static bool has_exposure_bits(const interpreter *work, const jk_channel *channel)
{
    const jk_sensor *sensor = work->reading->sensor;
    bool is_signed = channel->field->values.dtype == JK_DTYPE_INT16;
    size_t marked = 0;
    jk_vl53l9 unit;
    for (size_t frame = 0; frame < channel->count; frame++) {
        jk_channel_read(work->values, channel, frame, sensor);
        for (size_t i = 0; i < jk_sensor_zones(sensor); i++) {
            double value = work->values[i] + (is_signed && work->values[i] < 0 ? 0x10000 : 0);
            double low = value >= EXPOSURE_BIT ? value - EXPOSURE_BIT : value;
            if (low > JK_LONGEST_RANGE_MM && low < INT16_MAX - 1000) {
                return false;
            }
            marked += value > EXPOSURE_BIT && low <= JK_LONGEST_RANGE_MM;
        }
    }
    return marked > 0 && jk_vl53l9_init(&unit, sensor->width, sensor->height, NULL) == JK_OK;
}

static void add_frame(const interpreter *work, const jk_channel *distances, size_t frame,
                      converter *convert, const jk_zone_marks *all_marks, size_t mark_count)
{
    const jk_sensor *sensor = work->reading->sensor;
    jk_read_summary *summary = &work->reading->frames->summary;
    uint16_t *depth_mm = jk_frames_extend(work->reading)->depth_mm;
    size_t zones = jk_sensor_zones(sensor);
    jk_channel_read(work->values, distances, frame, sensor);
    for (size_t i = 0; i < zones; i++) {
        double value = work->values[i];
        bool is_marked = summary->had_bit_15 && fabs(value) < JK_NO_RETURN &&
                         (value >= EXPOSURE_BIT || value < JK_LONGEST_RANGE_MM - EXPOSURE_BIT);
        depth_mm[i] = to_mm(convert, is_marked ? fmod(value + 0x10000, EXPOSURE_BIT) : value);
    }
    for (const jk_zone_marks *marks = all_marks; marks < all_marks + mark_count; marks++) {
        jk_channel_read(work->values, marks->channel, marks->frames[frame], sensor);
        for (size_t i = 0; i < zones; i++) {
            double code = work->values[i];
            bool is_good = code >= 0 && code <= UINT8_MAX && marks->is_good[(size_t)code];
            summary->rejected_zones += !is_good && depth_mm[i] != JK_NO_RETURN;
            depth_mm[i] = is_good ? depth_mm[i] : JK_NO_RETURN;
        }
    }
}

/* An array such as (clips, time, height, width) has no one axis along which all its frames lie. */
static bool holds_several_clips(const jk_channel *distances)
{
    const jk_array *array = &distances->field->values;
    bool is_one_series = distances->field->lines || array->rank < 3 || distances->count == 1;
    for (size_t axis = 0; axis < array->rank; axis++) {
        is_one_series |= array->shape[axis] == distances->count;
    }
    return !is_one_series;
}

/* Among the frames from `first` on. */
static void drop_summary_rows(const jk_reading *reading, size_t first)
{
    jk_frames *frames = reading->frames;
    size_t count = frames->count - first;
    const jk_sample **samples = jk_alloc(count, sizeof(jk_sample *));
    for (size_t i = 0; i < count; i++) {
        samples[i] = &frames->samples[first + i];
    }
    bool *is_summary = jk_find_summary_rows(samples, count, jk_sensor_zones(reading->sensor));
    frames->count = first;
    for (size_t i = 0; i < count; i++) {
        if (is_summary[i]) {
            jk_sample_free(&frames->samples[first + i]);
            frames->summary.summary_rows++;
        } else {
            frames->samples[frames->count++] = frames->samples[first + i];
        }
    }
    free(is_summary);
    free(samples);
}

static bool add_frames(const interpreter *work, const jk_channel *distances,
                       const jk_zone_marks *all_marks, size_t mark_count, jk_error *error)
{
    const jk_reading *reading = work->reading;
    const jk_field *field = distances->field;
    jk_frames *frames = reading->frames;
    double unit = reading->options->mm_per_unit;
    unit = unit > 0 ? unit : field->mm_per_unit;
    unit = unit > 0 ? unit : jk_name_unit_mm(field->name);
    unit = unit > 0 ? unit : reading->options->declared_mm_per_unit;
    if (jk_dtype_bytes(field->values.dtype) == 1 && unit == 0) {
        return jk_fail(
            error,
            "%s: is 8-bit, so it is probably a preview and holds no millimetres. Use the "
            "16-bit original; or, if these are distances, give their --unit.",
            reading->name);
    }
    if (reading->options->kind == JK_SAMPLE_CLIP && holds_several_clips(distances)) {
        return jk_fail(
            error, "%s: has the shape %s, which is several clips. Save each in a file of its own.",
            reading->name, jk_array_shape_text(&field->values).text);
    }
    if (!jk_frames_reserve(reading, distances->count, error)) {
        return false;
    }
    converter convert = {unit > 0 ? unit : 1, reading->options->no_return,
                         .is_float = field->values.dtype >= JK_DTYPE_FLOAT16};
    frames->summary.mm_per_unit = convert.mm_per_unit;
    frames->summary.had_bit_15 = convert.mm_per_unit == 1 && has_exposure_bits(work, distances);
    size_t first = frames->count;
    jk_line_span *lines = field->lines ? jk_alloc(distances->count, sizeof *lines) : NULL;
    for (size_t frame = 0; frame < distances->count; frame++) {
        jk_line_span span = lines ? jk_channel_lines(distances, frame) : (jk_line_span){0};
        bool is_whole = true;
        for (const jk_zone_marks *marks = all_marks; is_whole && marks < all_marks + mark_count;
             marks++) {
            is_whole = marks->frames[frame] != SIZE_MAX;
            if (is_whole && marks->channel->field->lines) {
                span.last =
                    JK_MAX(span.last, jk_channel_lines(marks->channel, marks->frames[frame]).last);
            }
        }
        if (is_whole) {
            add_frame(work, distances, frame, &convert, all_marks, mark_count);
            frames->samples[frames->count - 1].facts.frame_id = span.last;
        }
        if (is_whole && lines) {
            lines[frames->count - 1 - first] = span;
        }
    }
    size_t lost = first + distances->count - frames->count;
    if (lost > 0 && !frames->warning) {
        frames->warning = jk_text_format("%s: left out %s, for lack of statuses.", reading->name,
                                         jk_counted(lost, "frame").text);
    }
    bool ok =
        jk_fields_describe_frames(&work->others, reading, field->name, first, lines, error) &&
        (4 * convert.too_far_changes < JK_MAX(jk_sensor_zones(reading->sensor), frames->count) ||
         jk_fail(error,
                 "%s: has distances beyond 65 metres. Check --unit, and that the whole file is in "
                 "one unit.",
                 reading->name));
    if (ok && lines && !reading->options->is_live && !reading->options->unchecked) {
        drop_summary_rows(reading, first);
    }
    free(lines);
    return ok;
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
    work.values = jk_alloc(jk_sensor_zones(reading->sensor), sizeof(double));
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
              add_frames(&work, distances, marks, count, error));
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
    free(work.values);
    free(ranks);
    return ok;
}
