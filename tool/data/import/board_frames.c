#include "data/import/board_frames.h"

#include <stdio.h>
#include <string.h>

#include "formats/saved_stream.h"
#include "janken/vl53l9.h"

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

static bool has_raw_frame(jk_vl53l9 *unit, size_t width, size_t height, const uint8_t *bytes,
                          size_t size)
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

/* At the sensor's size, or else at the usual one. Sets up `unit` for it. */
static bool starts_with_raw_frame(jk_vl53l9 *unit, const jk_sensor *sensor, const jk_bytes *file)
{
    return has_raw_frame(unit, sensor->width, sensor->height, file->data, file->size) ||
           has_raw_frame(unit, JK_VL53L9_WIDTH, JK_VL53L9_HEIGHT, file->data, file->size);
}

/* Both kinds have zero bytes in each record. */
bool jk_holds_board_frames(const jk_bytes *contents, const jk_sensor *sensor)
{
    jk_vl53l9 unit;
    return memchr(contents->data, 0, contents->size) &&
           (jk_frames_may_be_stream(contents->data, contents->size) ||
            starts_with_raw_frame(&unit, sensor, contents));
}

bool jk_board_frames_decode(const jk_reading *reading, const jk_bytes *contents, jk_error *error)
{
    jk_vl53l9 unit;
    bool is_raw = !jk_frames_may_be_stream(contents->data, contents->size) &&
                  starts_with_raw_frame(&unit, reading->sensor, contents);
    return is_raw ? decode_raw_frames(reading, &unit, contents->data, contents->size, error)
                  : decode_stream(reading, contents->data, contents->size, error);
}
