#include "data/import/channels.h"

#include <math.h>
#include <string.h>

#include "data/dataset/plausibility.h"
#include "janken/vl53l5.h"
#include "janken/vl53l9.h"

#define MAX_CHANNELS 8
#define MAX_OUTER_CHANNELS 4 /* a longer first axis is one of takes */
#define COMPARED_FRAMES 16
#define COMPARED_VALUES 65536

static double value_at(const jk_channel *channel, size_t frame, size_t x, size_t y)
{
    return jk_array_get(&channel->field->values,
                        channel->starts[frame] + y * channel->y_step + x * channel->x_step);
}

void jk_channel_read(double *values, const jk_channel *channel, size_t frame,
                     const jk_sensor *sensor)
{
    for (size_t y = 0; y < sensor->height; y++) {
        for (size_t x = 0; x < sensor->width; x++) {
            *values++ = value_at(channel, frame, x, y);
        }
    }
}

jk_line_span jk_channel_lines(const jk_channel *channel, size_t frame)
{
    const jk_array *values = &channel->field->values;
    return channel->field
        ->lines[channel->starts[frame] / (jk_array_count(values) / values->shape[0])];
}

static void count_frame(jk_value_counts *counts, const jk_channel *channel, size_t frame,
                        const jk_sensor *sensor)
{
    double previous = NAN;
    for (size_t zone = 0;
         zone < jk_sensor_zones(sensor) && !(counts->kind == JK_VALUES_WIDE && counts->varies);
         zone++) {
        double value = value_at(channel, frame, zone % sensor->width, zone / sensor->width);
        jk_value_kind own = !(value > 0) || isinf(value)                 ? JK_VALUES_BLANK
                            : value > UINT8_MAX || value != floor(value) ? JK_VALUES_WIDE
                            : value == 1                                 ? JK_VALUES_FLAGS
                            : value <= JK_LAST_STATUS || value == JK_STATUS_NO_TARGET
                                ? JK_VALUES_CODES
                                : JK_VALUES_BYTES;
        counts->kind = JK_MAX(counts->kind, own);
        counts->varies |= islessgreater(value, previous);
        previous = isfinite(value) ? value : previous;
        counts->all++;
        counts->valid_statuses +=
            own == JK_VALUES_CODES && jk_vl53l5_status_is_valid((uint32_t)value);
        counts->no_targets += value == JK_STATUS_NO_TARGET;
        counts->zeros += value == 0;
        counts->ones += value == 1;
        counts->missing += isnan(value) != 0;
    }
}

/* Takes over the channel's `starts`. A `number` other than 0 tells it from its field's others. */
static void add_channel(jk_channels *channels, jk_channel channel, size_t number,
                        const jk_sensor *sensor)
{
    const char *name = channel.field->name;
    channel.name =
        number ? jk_text_format("%s%s%zu", name, name[0] ? ":" : "", number) : jk_text_copy(name);
    for (size_t i = 0; i < channel.count; i++) {
        count_frame(&channel.values, &channel, i, sensor);
    }
    /* A name such as "Distance : Status" is that of all the field's channels together. */
    channel.role = jk_role_of(name);
    if (number && jk_name_mentions(name, JK_ROLE_DISTANCE)) {
        bool is_status =
            channel.values.kind <= JK_VALUES_CODES && jk_name_mentions(name, JK_ROLE_STATUS);
        channel.role = is_status ? JK_ROLE_STATUS : JK_ROLE_NONE;
    }
    channels->items =
        jk_grow(channels->items, &channels->capacity, channels->count + 1, sizeof channel);
    channels->items[channels->count++] = channel;
}

/* Makes a channel of the frames that have each value in `parts`. Frees the whole's `starts`. */
static void add_parts(jk_channels *channels, jk_channel whole, const uint8_t *parts,
                      const jk_sensor *sensor)
{
    size_t counts[MAX_CHANNELS] = {0}, number = 0;
    for (size_t i = 0; i < whole.count; i++) {
        counts[parts[i]]++;
    }
    for (size_t part = 0; part < MAX_CHANNELS; part++) {
        jk_channel channel = whole;
        channel.starts = counts[part] ? jk_alloc(counts[part], sizeof(size_t)) : NULL;
        channel.count = 0;
        for (size_t i = 0; channel.count < counts[part]; i++) {
            channel.starts[channel.count] = whole.starts[i];
            channel.count += parts[i] == part;
        }
        if (channel.count > 0) {
            add_channel(channels, channel, channel.count < whole.count ? ++number : 0, sensor);
        }
    }
    free(whole.starts);
}

/* A log may follow each grid of distances by one of statuses or of confidences, without a word. */
static void part_by_values(uint8_t *parts, const jk_channel *whole, const jk_sensor *sensor)
{
    enum {
        WIDE,
        BYTES,
        STATUS
    };
    size_t wide = 0, turns = 0;
    for (size_t i = 0; i < whole->count; i++) {
        jk_value_counts traits = {0};
        count_frame(&traits, whole, i, sensor);
        bool is_status =
            traits.kind == JK_VALUES_CODES &&
            2 * (traits.valid_statuses + traits.no_targets + traits.missing) > traits.all;
        bool follows_wide = i > 0 && parts[i - 1] == WIDE;
        bool is_wide =
            traits.kind == JK_VALUES_BLANK ? !follows_wide : traits.kind == JK_VALUES_WIDE;
        parts[i] = is_status ? STATUS : is_wide ? WIDE : BYTES;
        wide += parts[i] == WIDE;
        turns += follows_wide && parts[i] == BYTES && traits.kind != JK_VALUES_BLANK;
    }
    /* A hand that fills the view also makes a frame of bytes, but not every other one. */
    bool alternates = turns >= 3 && 5 * turns >= 4 * wide;
    for (size_t i = 0; i < whole->count; i++) {
        parts[i] = parts[i] == BYTES && !alternates ? WIDE : parts[i];
    }
}

/* How much two frames differ in which values they have, wherever those lie: from 0 to 1. */
static double difference(const jk_channel *channel, size_t a, size_t b, const jk_sensor *sensor)
{
    size_t zones = jk_sensor_zones(sensor);
    double *first = jk_alloc(2 * zones, sizeof *first), *second = first + zones, sum = 0;
    jk_channel_read(first, channel, a, sensor);
    jk_channel_read(second, channel, b, sensor);
    for (size_t i = 0; i < 2 * zones; i++) {
        first[i] = first[i] > 0 && first[i] < JK_NO_RETURN ? first[i] : 0;
    }
    qsort(first, zones, sizeof *first, jk_compare_doubles);
    qsort(second, zones, sizeof *second, jk_compare_doubles);
    for (size_t i = 0; i < zones; i++) {
        sum += first[i] == second[i] ? 0 : fabs(first[i] - second[i]) / (first[i] + second[i]);
    }
    free(first);
    return sum / (double)zones;
}

/* An axis among the frames: frame i is at (i / step) % size on it. */
typedef struct {
    size_t size, step;
} axis;

/* How much frames differ along the axis, if that is far more than the same entry changes from one
 * round to the next, as it is for different quantities; else 0. */
static double unlikeness(const jk_channel *whole, axis along, const jk_sensor *sensor)
{
    size_t rounds = whole->count / along.size, compared = JK_MIN(rounds, COMPARED_FRAMES);
    double most = 0;
    for (size_t entry = 1; entry < along.size && along.size <= MAX_CHANNELS; entry++) {
        double across = 0, onward = 0;
        for (size_t round = 0, previous = 0; round < compared; round++) {
            size_t first = round / along.step * along.step * along.size + round % along.step;
            size_t other = entry * along.step;
            across += difference(whole, first, first + other, sensor) / (double)compared;
            onward += (difference(whole, previous, first, sensor) +
                       difference(whole, previous + other, first + other, sensor)) /
                      (double)JK_MAX(2 * (compared - 1), 1);
            previous = first;
        }
        most = across > (rounds > 1 ? fmax(0.25, 2 * onward) : 0.4) ? fmax(most, across) : most;
    }
    return most;
}

/* Frames of `rows` by `columns`, `each` of them in every stretch of `stretch` values. */
static jk_channel lay_out(const jk_field *field, size_t stretch, size_t each, size_t frame_step,
                          size_t row_step, size_t column_step, bool transpose)
{
    size_t count = jk_array_count(&field->values) / stretch * each;
    jk_channel whole = {field, .starts = jk_alloc(count, sizeof(size_t)), .count = count,
                        .y_step = transpose ? column_step : row_step,
                        .x_step = transpose ? row_step : column_step};
    for (size_t i = 0; i < count; i++) {
        whole.starts[i] = i / each * stretch + i % each * frame_step;
    }
    return whole;
}

/* Signals are as wide as distances, and show only by taking turns with them. Gives each of the
 * quantities that do so in part 0 a part of its own. */
static void part_by_turns(uint8_t *parts, const jk_channel *whole, const jk_sensor *sensor)
{
    jk_channel wide = *whole;
    wide.starts = jk_alloc(whole->count, sizeof(size_t));
    wide.count = 0;
    for (size_t i = 0; i < whole->count; i++) {
        wide.starts[wide.count] = whole->starts[i];
        wide.count += parts[i] == 0;
    }
    size_t period = 0;
    for (size_t tried = 3; tried >= 2; tried--) {
        bool fits = wide.count >= 4 * tried && unlikeness(&wide, (axis){tried, 1}, sensor) > 0;
        period = fits ? tried : period;
    }
    for (size_t i = 0, seen = 0; period > 0 && i < whole->count; i++) {
        parts[i] = (uint8_t)(parts[i] == 0 ? seen++ % period : parts[i] + period);
    }
    free(wide.starts);
}

/* Parts the frames along `along` if it has a size, and else by their values. */
static void add_frames(jk_channels *channels, jk_channel whole, axis along,
                       const jk_reading *reading)
{
    const jk_sensor *sensor = reading->sensor;
    const char *name = whole.field->name;
    uint8_t *parts = jk_alloc(whole.count, 1);
    for (size_t i = 0; along.size > 0 && i < whole.count; i++) {
        parts[i] = (uint8_t)(i / along.step % along.size);
    }
    bool is_marks = jk_role_marks_zones(jk_role_of(name)) && strlen(name) > 1 &&
                    !jk_name_mentions(name, JK_ROLE_DISTANCE);
    if (along.size == 0 && !is_marks) {
        part_by_values(parts, &whole, sensor);
    }
    if (along.size == 0 && jk_role_of(name) == JK_ROLE_NONE && !reading->options->all_fields) {
        part_by_turns(parts, &whole, sensor);
    }
    add_parts(channels, whole, parts, sensor);
    free(parts);
}

/* Shapes (..., rows, columns) and (..., zones). Of several leading axes, one may be of channels. */
static void add_stack(jk_channels *channels, const jk_field *field, const size_t *leading,
                      size_t rank, size_t columns, const jk_reading *reading)
{
    size_t zones = jk_sensor_zones(reading->sensor), step = 1;
    jk_channel whole = lay_out(field, zones, 1, 0, columns, 1, reading->options->transpose);
    axis along = {0};
    for (size_t inner = 0; rank > 1 && inner < rank && !along.size && !reading->options->all_fields;
         inner++) {
        size_t at = rank - 1 - inner;
        axis tried = {leading[at], step};
        bool may_be = at > 0 || tried.size <= MAX_OUTER_CHANNELS;
        along = may_be && unlikeness(&whole, tried, reading->sensor) > 0 ? tried : along;
        step *= leading[at];
    }
    add_frames(channels, whole, along, reading);
}

/* The mean relative step between the field's numbers that are `lag` apart in a row. */
static double step_at(const jk_field *field, size_t row_values, size_t lag)
{
    size_t count = JK_MIN(jk_array_count(&field->values), COMPARED_VALUES), pairs = 0;
    double sum = 0;
    for (size_t i = 0; i + lag < count; i++) {
        double a = jk_array_get(&field->values, i), b = jk_array_get(&field->values, i + lag);
        a = a > 0 && a < JK_NO_RETURN ? a : 0;
        b = b > 0 && b < JK_NO_RETURN ? b : 0;
        sum += i % row_values + lag < row_values && a != b ? fabs(a - b) / (a + b) : 0;
        pairs += i % row_values + lag < row_values;
    }
    return sum / (double)pairs;
}

/* Rows with `each` numbers for every zone: zone by zone if that makes neighbours more alike, and
 * else one frame or quantity after the other. */
static bool add_multiple(jk_channels *channels, const jk_field *field, size_t each,
                         size_t row_length, size_t columns, const jk_reading *reading,
                         jk_error *error)
{
    const jk_sensor *sensor = reading->sensor;
    const jk_source_options *options = reading->options;
    size_t zones = jk_sensor_zones(sensor), stretch = each * zones, values = each * row_length;
    bool is_flat = row_length == zones;
    bool by_zone = each <= MAX_OUTER_CHANNELS &&
                   step_at(field, values, each) < 0.9 * step_at(field, values, 1);
    jk_channel whole =
        by_zone ? lay_out(field, stretch, each, 1, each * columns, each, options->transpose)
                : lay_out(field, stretch, each, row_length, is_flat ? columns : each * columns, 1,
                          options->transpose);
    axis along = {each, 1};
    bool has_parts = options->all_fields ? by_zone
                                         : (options->key && each <= MAX_CHANNELS) ||
                                               unlikeness(&whole, along, sensor) > 0;
    if (has_parts || options->all_fields) {
        add_frames(channels, whole, has_parts ? along : (axis){0}, reading);
        return true;
    }
    free(whole.starts);
    /* Rows that nothing parts into grids are more likely a smaller sensor's frames. */
    bool may_be_grids = field->lines && !reading->frames->summary.grids_touch;
    const char *other =
        !is_flat ? (may_be_grids ? "; or, if grids stand side by side, add --array 1 for the "
                                   "first, or --array all"
                                 : "")
        : jk_array_count(&field->values) == stretch * sensor->height
            ? "; or add --frame-axis 2 for grids side by side, or --array all for frames in a row"
            : "; or, if a row holds several frames, add --array all";
    return jk_fail(
        error,
        "%s: has %zu numbers in a row, but the %dx%d sensor has %zu to a frame and %d to "
        "a row. Check \"sensor\" in janken.json%s.",
        reading->name, values, sensor->width, sensor->height, zones, sensor->width, other);
}

/* With no sensor to go by, a long row is a whole frame if it is square, or the VL53L9CX's. */
static void guess_sensor(jk_sensor *sensor, const size_t *shape, size_t rank)
{
    size_t last = rank ? shape[rank - 1] : 0, rows = rank > 1 ? shape[rank - 2] : 0;
    size_t side = (size_t)sqrt((double)last), rows_side = (size_t)sqrt((double)rows);
    if (last == JK_VL53L9_ZONES) {
        jk_sensor_take_size(sensor, JK_VL53L9_WIDTH, JK_VL53L9_HEIGHT);
    } else if (rank < 3 && side >= 8 && side * side == last && rows != last) {
        jk_sensor_take_size(sensor, side, side);
    } else if (rows == 64 && last != rows) {
        jk_sensor_take_size(sensor, rows_side, rows_side);
    } else {
        jk_sensor_take_size(sensor, last, rows);
    }
}

static bool fail_shape(const jk_field *field, const size_t *shape, size_t rank, size_t rows,
                       size_t columns, const jk_reading *reading, jk_error *error)
{
    const jk_sensor *sensor = reading->sensor;
    jk_short_text text = jk_array_shape_text(&field->values);
    if (rank >= 2 && ((shape[rank - 2] == columns && shape[rank - 1] == rows) ||
                      (rank == 3 && shape[0] == columns && shape[1] == rows))) {
        return jk_fail(error, "%s: has the shape %s, which is %s.", reading->name, text.text,
                       reading->options->transpose ? "not transposed. Leave out --transpose"
                                                   : "the sensor's transposed. If it is stored "
                                                     "column by column, add --transpose");
    }
    size_t zones = rows * columns;
    if (rank == 2 && shape[1] > zones && shape[1] - zones <= MAX_CHANNELS) {
        return jk_fail(error,
                       "%s: has the shape %s, but a frame has %zu zones. Save those columns alone; "
                       "or use numpy.savetxt(), as a table may have others beside them.",
                       reading->name, text.text, zones);
    }
    return jk_fail(error,
                   "%s: has the shape %s, but the %dx%d sensor's frames are (%d, %d) alone, and "
                   "(N, %d, %d) stacked. Reshape it, or check \"sensor\" in janken.json.",
                   reading->name, text.text, sensor->width, sensor->height, sensor->height,
                   sensor->width, sensor->height, sensor->width);
}

bool jk_channels_add(jk_channels *channels, const jk_field *field, const jk_reading *reading,
                     jk_error *error)
{
    size_t padded[JK_ARRAY_MAX_RANK + 3] = {0}, *shape = padded + 3, rank = 0;
    for (size_t i = 0; i < field->values.rank; i++) {
        shape[rank] = field->values.shape[i];
        rank += shape[rank] != 1;
    }
    jk_sensor *sensor = reading->sensor;
    if (sensor->width == 0) {
        guess_sensor(sensor, shape, rank);
    }
    size_t zones = jk_sensor_zones(sensor), count = jk_array_count(&field->values);
    if (zones == 0 || count == 0) {
        return jk_fail(error, "%s: has the shape %s, which is no depth frame's.", reading->name,
                       jk_array_shape_text(&field->values).text);
    }
    if (count / zones > JK_DATASET_MAX_FRAMES) {
        return jk_frames_reserve(reading, count / zones, error);
    }
    bool transpose = reading->options->transpose;
    size_t rows = transpose ? sensor->width : sensor->height, columns = zones / rows;
    const size_t *end = shape + rank, last = end[-1];
    bool has_last_axis =
        !field->lines && (end[-2] == zones || (end[-3] == rows && end[-2] == columns));
    size_t outer_rank = rank - (end[-2] == zones ? 2 : 3);
    size_t frames = count / zones, frame_axis = count % zones ? 0 : reading->options->frame_axis;
    if (frame_axis > 1) {
        jk_channel whole = lay_out(field, count, frames, frame_axis == 2 ? columns : 1,
                                   columns * frames, frame_axis == 2 ? 1 : frames, transpose);
        add_channel(channels, whole, 0, sensor);
    } else if (last == zones || (end[-2] == rows && last == columns)) {
        add_stack(channels, field, shape, rank - (last == zones ? 1 : 2), columns, reading);
    } else if (has_last_axis && (outer_rank == 0 || last <= MAX_CHANNELS) &&
               (rank != 2 || last != columns || field->is_slice)) {
        /* MATLAB stacks frames on the last axis, and Keras their channels. */
        jk_channel whole = lay_out(field, zones * last, last, 1, columns * last, last, transpose);
        bool has_channels = outer_rank > 0 || (!field->is_slice && !reading->options->all_fields &&
                                               last <= MAX_OUTER_CHANNELS &&
                                               unlikeness(&whole, (axis){last, 1}, sensor) > 0);
        add_frames(channels, whole, (axis){has_channels ? last : 0, 1}, reading);
    } else if (rank == 2 && last == columns && shape[0] % rows == 0 && shape[0] != zones) {
        add_stack(channels, field, shape, 1, columns, reading);
    } else if (rank > 0 && (last % zones == 0 || (end[-2] == rows && last % columns == 0))) {
        size_t row_length = last % zones == 0 ? zones : columns;
        return add_multiple(channels, field, last / row_length, row_length, columns, reading,
                            error);
    } else {
        return fail_shape(field, shape, rank, rows, columns, reading, error);
    }
    return true;
}

void jk_channels_free(jk_channels *channels)
{
    for (size_t i = 0; i < channels->count; i++) {
        free(channels->items[i].name);
        free(channels->items[i].starts);
    }
    free(channels->items);
}
