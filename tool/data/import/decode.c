#include "data/import/decode.h"

#include <stdio.h>
#include <string.h>

#include "base/progress.h"
#include "data/dataset/plausibility.h"
#include "data/dataset/rows.h"
#include "data/import/fields.h"
#include "data/import/roles.h"
#include "formats/saved_stream.h"
#include "formats/tiff.h"
#include "janken/vl53l9.h"

bool jk_frames_reserve(const jk_reading *reading, size_t more, jk_error *error)
{
    jk_frames *frames = reading->frames;
    size_t count = frames->count + more;
    size_t most = JK_MIN(JK_ARRAY_MAX_BYTES / sizeof(uint16_t) / jk_sensor_zones(reading->sensor),
                         JK_DATASET_MAX_FRAMES);
    if (count > most) {
        return jk_fail(error, "%s: is over the limit of %s frames in a file. Save it in parts.",
                       reading->name, jk_commas(most).text);
    }
    /* Most files hold one frame, and all are open at once, so the first gets no room to spare. */
    if (!frames->samples) {
        frames->samples = jk_alloc(count, sizeof(jk_sample));
        frames->capacity = count;
    }
    frames->samples = jk_grow(frames->samples, &frames->capacity, count, sizeof(jk_sample));
    return true;
}

jk_sample *jk_frames_extend(const jk_reading *reading)
{
    jk_sample *sample = &reading->frames->samples[reading->frames->count++];
    *sample = (jk_sample){.depth_mm = jk_alloc(jk_sensor_zones(reading->sensor), sizeof(uint16_t)),
                          .label = JK_NO_LABEL};
    return sample;
}

bool jk_frames_may_be_stream(const void *bytes, size_t size)
{
    return memmem(bytes, size, "N6DF", 4) || memmem(bytes, size, "JKDF", 4);
}

static bool check_size(const jk_reading *file, int width, int height, jk_error *error)
{
    jk_sensor *sensor = file->sensor;
    if (sensor->width == 0) {
        jk_sensor_take_size(sensor, (size_t)width, (size_t)height);
    }
    return (width == sensor->width && height == sensor->height) ||
           jk_fail(error, "%s: has frames of %dx%d, not %dx%d. Check \"sensor\" in janken.json.",
                   file->name, width, height, sensor->width, sensor->height);
}

static bool take_record(const jk_reading *file, const jk_wire_record *record, bool simulated,
                        jk_error *error)
{
    if (!check_size(file, record->width, record->height, error) ||
        !jk_frames_reserve(file, 1, error)) {
        return false;
    }
    jk_sample *sample = jk_frames_extend(file);
    jk_wire_read_depth(sample->depth_mm, record);
    jk_frame_mark_no_return(sample->depth_mm, jk_sensor_zones(file->sensor),
                            jk_source_marker_mm(file->options));
    sample->facts = (jk_capture_facts){.frame_id = record->frame_id,
                                       .timestamp_ms = record->uptime_ms,
                                       .processing_filter = record->filter_id,
                                       .protocol_flags = record->flags};
    snprintf(sample->facts.source, sizeof sample->facts.source, "%s_file",
             jk_wire_format_name(record->format));
    sample->simulated = simulated;
    return true;
}

static bool decode_stream(const jk_reading *file, const uint8_t *bytes, size_t size,
                          jk_error *error)
{
    jk_saved_stream stream;
    jk_wire_record record;
    jk_stream_state state = JK_STREAM_FAILED;
    bool ok = jk_saved_stream_open(&stream, file->name, bytes, size, error);
    while (ok && (state = jk_saved_stream_next(&stream, &record, error)) == JK_STREAM_FRAME) {
        ok = take_record(file, &record, stream.simulated, error);
    }
    jk_inbox_counts counts = stream.inbox.counts;
    jk_saved_stream_close(&stream);
    size_t skipped = counts.damaged + counts.newer;
    if (counts.records + skipped == 0) {
        return jk_fail(error,
                       "%s: is not a PNG, NPY or NPZ file, text, or a stream with a whole N6DF "
                       "record. Save a table as CSV in UTF-8, and bare numbers as NPY.",
                       file->name);
    }
    if (state == JK_STREAM_END && skipped > 0) {
        file->frames->warning = jk_text_format("%s: left out %s, damaged or of a later version.",
                                               file->name, jk_counted(skipped, "record").text);
    }
    return state == JK_STREAM_END;
}

static bool starts_with_raw_frame(jk_vl53l9 *unit, size_t width, size_t height,
                                  const uint8_t *bytes, size_t size)
{
    return jk_vl53l9_init(unit, (uint16_t)width, (uint16_t)height, NULL) == JK_OK &&
           size >= unit->raw_bytes &&
           jk_vl53l9_read_status(&(jk_vl53l9_status){0}, bytes, unit->raw_bytes) == JK_OK;
}

/* Uses the block that lies beside the file, or in one of the two folders above it. */
static bool calibrate(jk_vl53l9 *unit, const char *name)
{
    jk_path folder = jk_path_parent(name);
    bool is_found = false;
    for (int level = 0; level < 3 && !is_found; level++) {
        jk_bytes block;
        jk_file_read(&block, jk_path_join(folder.text, JK_CALIBRATION_FILE).text,
                     JK_VL53L9_CALIBRATION_BYTES, &(jk_error){0});
        is_found = block.size == JK_VL53L9_CALIBRATION_BYTES &&
                   jk_vl53l9_init(unit, unit->width, unit->height, block.data) == JK_OK;
        jk_bytes_free(&block);
        folder = jk_path_join(folder.text, "..");
    }
    return is_found;
}

static bool decode_raw_frames(const jk_reading *file, jk_vl53l9 *unit, const uint8_t *bytes,
                              size_t size, jk_error *error)
{
    size_t count = size / unit->raw_bytes;
    if (!check_size(file, unit->width, unit->height, error) ||
        !jk_frames_reserve(file, count, error)) {
        return false;
    }
    file->frames->summary.lacks_calibration = !calibrate(unit, file->name);
    for (size_t i = 0; i < count; i++) {
        jk_sample *sample = jk_frames_extend(file);
        jk_vl53l9_status status;
        if (jk_vl53l9_decode(unit, sample->depth_mm, &status, bytes + i * unit->raw_bytes,
                             unit->raw_bytes) != JK_OK) {
            return jk_fail(
                error, "%s: its raw frame %zu is damaged. Save the frames again, in binary mode.",
                file->name, i + 1);
        }
        sample->facts = (jk_capture_facts){status.frame_id, (uint32_t)(i * status.period_us / 1000),
                                           .source = "vl53l9_raw_file"};
    }
    if (size % unit->raw_bytes != 0) {
        file->frames->warning =
            jk_text_format("%s: its last frame is cut short, and is left out.", file->name);
    }
    return true;
}

static bool decode_by_contents(const jk_reading *file, jk_bytes *contents, jk_error *error)
{
    const uint8_t *bytes = contents->data;
    size_t size = contents->size;
    if (size == 0) {
        return jk_fail(error, "%s: is empty. Copy it again, or delete it.", file->name);
    }
    /* Streams and raw frames both have zero bytes in each record. */
    jk_vl53l9 unit;
    bool is_binary = !jk_holds_arrays(contents) && memchr(bytes, 0, size);
    if (is_binary && jk_frames_may_be_stream(bytes, size)) {
        file->frames->has_numbers = file->frames->summary.has_times = true;
        return decode_stream(file, bytes, size, error);
    }
    if (is_binary &&
        (starts_with_raw_frame(&unit, file->sensor->width, file->sensor->height, bytes, size) ||
         starts_with_raw_frame(&unit, JK_VL53L9_WIDTH, JK_VL53L9_HEIGHT, bytes, size))) {
        file->frames->has_numbers = file->frames->summary.has_times = true;
        return decode_raw_frames(file, &unit, bytes, size, error);
    }
    jk_fields fields;
    bool ok =
        jk_fields_read(&fields, file, contents, error) && jk_fields_interpret(&fields, file, error);
    jk_fields_free(&fields);
    return ok;
}

bool jk_frames_decode(const jk_reading *reading, jk_bytes *contents, jk_error *error)
{
    jk_frames *frames = reading->frames;
    *frames = (jk_frames){.summary.mm_per_unit = 1};
    jk_digest file = jk_sha256(contents->data, contents->size);
    bool ok = decode_by_contents(reading, contents, error);
    jk_bytes_free(contents);
    for (size_t i = 0; ok && i < frames->count; i++) {
        jk_sample *sample = &frames->samples[i];
        sample->sha256 = jk_frame_sha256(sample->depth_mm, jk_sensor_zones(reading->sensor));
        sample->origin = frames->count > 1
                             ? jk_text_format("%s" JK_ORIGIN_FRAME "%zu", reading->name, i + 1)
                             : jk_text_copy(reading->name);
        memcpy(sample->facts.file_hash, file.hex, sizeof sample->facts.file_hash - 1);
    }
    return ok;
}

bool jk_frames_judge(const jk_sample *const *samples, size_t count, const jk_dataset *dataset,
                     double mm_per_unit, const jk_source_options *options, const char *name,
                     jk_error *error)
{
    uint16_t marker_mm =
        options->later_marker_mm ? options->later_marker_mm : dataset->sensor.no_return_mm;
    jk_read_as read_as = {mm_per_unit, marker_mm, options->transpose,
                          .range_is_vouched = options->mm_per_unit == 1};
    jk_implausibility why;
    return options->unchecked || count == 0 || samples[0]->facts.source[0] ||
           jk_frames_are_plausible(&why, samples, count, dataset, read_as) ||
           jk_fail(error, "%s: %s. %s. If the frames are right as they are, add --unchecked.", name,
                   why.cause, why.remedy[0] ? why.remedy : "Check \"sensor\" in janken.json");
}

bool jk_frames_read(jk_frames *frames, const char *path, const jk_sensor *sensor,
                    const jk_string_list *classes, const jk_source_options *options,
                    jk_error *error)
{
    *frames = (jk_frames){0};
    jk_dataset setting = {.sensor = *sensor};
    jk_vocabulary vocabulary;
    jk_bytes contents;
    const jk_reading reading = {frames, path, &setting.sensor, options, &vocabulary, NULL};
    bool ok =
        jk_vocabulary_make(&vocabulary, classes ? classes : &setting.classes, options, error) &&
        jk_file_read(&contents, path, JK_ARRAY_MAX_BYTES, error) &&
        jk_frames_decode(&reading, &contents, error);
    const jk_sample **samples = jk_alloc(frames->count, sizeof(jk_sample *));
    for (size_t i = 0; ok && i < frames->count; i++) {
        jk_sample *sample = &frames->samples[i];
        jk_frame_mark_no_return(sample->depth_mm, jk_sensor_zones(&setting.sensor),
                                sensor->no_return_mm);
        if (options->label) {
            sample->label = (int)jk_string_list_intern(&frames->labels, options->label);
        }
        samples[i] = sample;
    }
    frames->sensor = setting.sensor;
    setting.classes = frames->labels;
    ok = ok && jk_frames_judge(samples, frames->count, &setting, frames->summary.mm_per_unit,
                               options, path, error);
    if (ok && frames->warning) {
        jk_warn("%s", frames->warning);
    }
    free(samples);
    jk_vocabulary_free(&vocabulary);
    return ok;
}

size_t jk_frames_count_values(const char *path, const jk_source_options *options)
{
    jk_bytes file = {0};
    size_t count = 0;
    if (jk_name_fits(path, "*.@(npy|npz|tif|tiff)") &&
        jk_file_read(&file, path, JK_ARRAY_MAX_BYTES, &(jk_error){0})) {
        count = jk_tiff_is_marked(file.data, file.size) ? jk_tiff_count_values(file.data, file.size)
                : jk_has_magic(&file, JK_NPY_MAGIC)
                    ? jk_npy_count_values(file.data, file.size)
                    : jk_npz_count_values(file.data, file.size,
                                          options->key ? options->key : JK_DEPTH_KEY);
    }
    jk_bytes_free(&file);
    return count;
}

void jk_frames_free(jk_frames *frames)
{
    for (size_t i = 0; i < frames->count; i++) {
        jk_sample_free(&frames->samples[i]);
    }
    free(frames->samples);
    jk_string_list_free(&frames->labels);
    jk_string_list_free(&frames->people);
    free(frames->warning);
    free(frames->summary.field);
    free(frames->summary.other_fields);
    free(frames->summary.label_field);
    free(frames->summary.person_field);
    free(frames->summary.unused_fields);
    *frames = (jk_frames){0};
}
