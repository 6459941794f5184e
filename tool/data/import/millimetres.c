/* Makes frames of millimetres from a channel of distances and those that mark its zones. */
#include <math.h>

#include "data/dataset/plausibility.h"
#include "data/dataset/summary_rows.h"
#include "data/import/channels.h"
#include "janken/vl53l9.h"

#define OUT_OF_RANGE 8190 /* and 8191, from ST's drivers */
#define EXPOSURE_BIT 0x8000

typedef struct {
    double mm_per_unit, stated_marker;
    bool is_float;
    double too_far; /* the last value that did not fit in 16 bits, as a marker may not */
    size_t too_far_changes;
    double *values; /* of one frame */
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
static bool has_exposure_bits(double *values, const jk_channel *channel, const jk_sensor *sensor)
{
    bool is_signed = channel->field->values.dtype == JK_DTYPE_INT16;
    size_t marked = 0;
    jk_vl53l9 unit;
    for (size_t frame = 0; frame < channel->count; frame++) {
        jk_channel_read(values, channel, frame, sensor);
        for (size_t i = 0; i < jk_sensor_zones(sensor); i++) {
            double value = values[i] + (is_signed && values[i] < 0 ? 0x10000 : 0);
            double low = value >= EXPOSURE_BIT ? value - EXPOSURE_BIT : value;
            if (low > JK_LONGEST_RANGE_MM && low < INT16_MAX - 1000) {
                return false;
            }
            marked += value > EXPOSURE_BIT && low <= JK_LONGEST_RANGE_MM;
        }
    }
    return marked > 0 && jk_vl53l9_init(&unit, sensor->width, sensor->height, NULL) == JK_OK;
}

static void add_frame(const jk_reading *reading, const jk_channel *distances, size_t frame,
                      converter *convert, const jk_zone_marks *all_marks, size_t mark_count)
{
    const jk_sensor *sensor = reading->sensor;
    jk_read_summary *summary = &reading->frames->summary;
    uint16_t *depth_mm = jk_frames_extend(reading)->depth_mm;
    size_t zones = jk_sensor_zones(sensor);
    jk_channel_read(convert->values, distances, frame, sensor);
    for (size_t i = 0; i < zones; i++) {
        double value = convert->values[i];
        bool is_marked = summary->had_bit_15 && fabs(value) < JK_NO_RETURN &&
                         (value >= EXPOSURE_BIT || value < JK_LONGEST_RANGE_MM - EXPOSURE_BIT);
        depth_mm[i] = to_mm(convert, is_marked ? fmod(value + 0x10000, EXPOSURE_BIT) : value);
    }
    for (const jk_zone_marks *marks = all_marks; marks < all_marks + mark_count; marks++) {
        jk_channel_read(convert->values, marks->channel, marks->frames[frame], sensor);
        for (size_t i = 0; i < zones; i++) {
            double code = convert->values[i];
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
    frames->summary.summary_rows += jk_frames_drop(frames, first, is_summary);
    free(is_summary);
    free(samples);
}

bool jk_channel_add_frames(const jk_reading *reading, const jk_fields *others,
                           const jk_channel *distances, const jk_zone_marks *all_marks,
                           size_t mark_count, jk_error *error)
{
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
                         .is_float = field->values.dtype >= JK_DTYPE_FLOAT16,
                         .values = jk_alloc(jk_sensor_zones(reading->sensor), sizeof(double))};
    frames->summary.mm_per_unit = convert.mm_per_unit;
    frames->summary.had_bit_15 =
        convert.mm_per_unit == 1 && has_exposure_bits(convert.values, distances, reading->sensor);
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
            add_frame(reading, distances, frame, &convert, all_marks, mark_count);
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
        jk_fields_describe_frames(others, reading, field->name, first, lines, error) &&
        (4 * convert.too_far_changes < JK_MAX(jk_sensor_zones(reading->sensor), frames->count) ||
         jk_fail(error,
                 "%s: has distances beyond 65 metres. Check --unit, and that the whole file is in "
                 "one unit.",
                 reading->name));
    if (ok && lines && !reading->options->is_live && !reading->options->unchecked) {
        drop_summary_rows(reading, first);
    }
    free(lines);
    free(convert.values);
    return ok;
}
