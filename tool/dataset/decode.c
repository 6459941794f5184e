#include "dataset/decode.h"

#include <string.h>

#include "dataset/csv.h"
#include "dataset/png.h"
#include "dataset/rows.h"
#include "janken/n6df.h"

typedef struct {
    jk_frames *frames;
    const uint8_t *bytes;
    size_t size;
    const char *name;
    jk_sensor *sensor;
    const jk_source_options *options;
} decoder;

jk_sample *jk_frames_extend(jk_frames *frames, const jk_sensor *sensor)
{
    /* Most files hold one frame, and all are open at once, so the first gets no room to spare. */
    frames->samples = frames->count == 0 ? jk_alloc(++frames->capacity, sizeof(jk_sample))
                                         : jk_grow(frames->samples, &frames->capacity,
                                                   frames->count + 1, sizeof(jk_sample));
    jk_sample *sample = &frames->samples[frames->count++];
    *sample = (jk_sample){.depth_mm = jk_alloc(jk_sensor_zones(sensor), sizeof(uint16_t)),
                          .label = JK_NO_LABEL};
    return sample;
}

static bool take_array(const decoder *file, const jk_array *array, jk_error *error)
{
    return jk_frames_from_array(file->frames, array, file->name, file->sensor, file->options,
                                error);
}

/* Some programs save grey as three equal channels. Keeps one, if that is what this is. */
static bool reduce_to_grey(jk_array *image)
{
    size_t pixels = image->shape[0] * image->shape[1];
    uint16_t *data = image->data;
    for (size_t i = 0; i < pixels; i++) {
        if (image->dtype != JK_DTYPE_UINT16 || data[3 * i] != data[3 * i + 1] ||
            data[3 * i] != data[3 * i + 2]) {
            return false;
        }
        data[i] = data[3 * i];
    }
    image->rank = 2;
    return true;
}

static bool decode_png(const decoder *file, jk_error *error)
{
    jk_array image;
    if (!jk_png_parse(&image, file->bytes, file->size, file->name, error)) {
        return false;
    }
    bool ok = image.rank == 2 || reduce_to_grey(&image)
                  ? take_array(file, &image, error)
                  : jk_fail(error,
                            "%s: is a colour picture, probably a preview, and holds no distances. "
                            "Use the 16-bit grey original.",
                            file->name);
    jk_array_free(&image);
    return ok;
}

static bool decode_npy(const decoder *file, jk_error *error)
{
    jk_array array;
    bool ok = jk_npy_parse(&array, file->bytes, file->size, file->name, error) &&
              take_array(file, &array, error);
    jk_array_free(&array);
    return ok;
}

static bool fail_choice(const decoder *file, const jk_npz *npz, jk_error *error)
{
    char *keys = jk_names_join(&npz->keys, ", ");
    jk_error_set(error, false, "%s: holds the arrays [%.500s]. Name the frames' with --array NAME.",
                 file->name, keys);
    free(keys);
    return false;
}

/* Whether an array is large enough to be a frame, unlike the labels or times saved beside one. */
static bool may_hold_frames(const jk_array *array, const jk_sensor *sensor)
{
    size_t zones = jk_sensor_zones(sensor), count = jk_array_count(array);
    return zones ? count % zones == 0 && count > 0 && (array->rank > 1 || count == zones)
                 : array->rank > 1;
}

/* Takes the array that is named, or else the only one that could be frames, or else all that
 * numpy.savez() numbered. */
static bool take_chosen_arrays(const decoder *file, const jk_npz *npz, jk_error *error)
{
    const char *key = file->options->key;
    const jk_array *chosen = jk_npz_find(npz, key ? key : JK_DEPTH_KEY);
    if (chosen || key || npz->keys.count == 1) {
        return chosen || !key ? take_array(file, chosen ? chosen : npz->arrays, error)
                              : fail_choice(file, npz, error);
    }
    size_t candidates = 0, numbered = 0;
    for (size_t i = 0; i < npz->keys.count; i++) {
        bool is_candidate = may_hold_frames(&npz->arrays[i], file->sensor);
        candidates += is_candidate;
        numbered += is_candidate && jk_text_starts(npz->keys.items[i], "arr_");
    }
    bool ok = candidates == 1 || (candidates > 1 && numbered == candidates) ||
              fail_choice(file, npz, error);
    for (size_t i = 0; ok && i < npz->keys.count; i++) {
        ok = !may_hold_frames(&npz->arrays[i], file->sensor) ||
             take_array(file, &npz->arrays[i], error);
    }
    return ok;
}

static bool decode_npz(const decoder *file, jk_error *error)
{
    jk_npz npz;
    if (!jk_npz_parse(&npz, file->bytes, file->size, file->name, error)) {
        return false;
    }
    bool ok = npz.keys.count > 0
                  ? take_chosen_arrays(file, &npz, error)
                  : jk_fail(error,
                            "%s: holds no array of numbers. Unpack an archive, and save a "
                            "spreadsheet as CSV.",
                            file->name);
    jk_npz_free(&npz);
    return ok;
}

static bool decode_csv(const decoder *file, jk_error *error)
{
    jk_array table;
    size_t torn_line;
    if (!jk_csv_parse(&table, &torn_line, file->bytes, file->size, file->name, file->sensor,
                      file->options, error)) {
        return false;
    }
    if (torn_line) {
        file->frames->warning =
            jk_text_format("%s:%zu: is cut short, and is left out.", file->name, torn_line);
    }
    bool ok = take_array(file, &table, error);
    jk_array_free(&table);
    return ok;
}

static bool take_record(const decoder *file, const jk_wire_record *record, jk_error *error)
{
    static const char *const sources[] = {
        [JK_WIRE_N6DF_V1] = "n6df_v1_file",
        [JK_WIRE_N6DF_V2] = "n6df_v2_file",
        [JK_WIRE_N6DF_V3] = "n6df_v3_file",
        [JK_WIRE_JKDF_V1] = "jkdf_v1_file",
    };
    jk_sensor *sensor = file->sensor;
    if (sensor->width == 0) {
        jk_sensor_take_size(sensor, record->width, record->height);
    }
    if (record->width != sensor->width || record->height != sensor->height) {
        return jk_fail(error,
                       "%s: has frames of %dx%d, not %dx%d. Check \"sensor\" in janken.json.",
                       file->name, record->width, record->height, sensor->width, sensor->height);
    }
    jk_sample *sample = jk_frames_extend(file->frames, sensor);
    jk_wire_read_depth(sample->depth_mm, record);
    jk_frame_mark_no_return(sample->depth_mm, jk_sensor_zones(sensor),
                            jk_source_marker_mm(file->options));
    sample->facts = (jk_capture_facts){.frame_id = record->frame_id,
                                       .timestamp_ms = record->uptime_ms,
                                       .processing_filter = record->filter_id,
                                       .protocol_flags = record->flags};
    memcpy(sample->facts.source, sources[record->format], strlen(sources[record->format]));
    return jk_frame_count_check(file->frames->count, file->name, error);
}

static bool decode_stream(const decoder *file, jk_error *error)
{
    size_t skipped = 0;
    for (size_t at = 0, used; at < file->size; at += used) {
        jk_wire_record record;
        jk_scan found = jk_wire_scan(&record, &used, file->bytes + at, file->size - at, true);
        skipped += found == JK_SCAN_DAMAGED || found == JK_SCAN_NEWER;
        if (found == JK_SCAN_RECORD && !take_record(file, &record, error)) {
            return false;
        }
    }
    if (file->frames->count == 0) {
        return jk_fail(
            error,
            "%s: is not a PNG, NPY or NPZ file, UTF-8 text, or a stream with a whole N6DF "
            "record of version 1 to 3. If it is a table, save it as CSV in UTF-8.",
            file->name);
    }
    if (skipped > 0) {
        file->frames->warning = jk_text_format("%s: left out %s, damaged or of a later version.",
                                               file->name, jk_counted(skipped, "record").text);
    }
    return true;
}

static bool starts_with(const decoder *file, const char *magic)
{
    return file->size >= strlen(magic) && memcmp(file->bytes, magic, strlen(magic)) == 0;
}

static bool decode_by_contents(const decoder *file, jk_error *error)
{
    if (file->size == 0) {
        return jk_fail(error, "%s: is empty. Copy it again, or delete it.", file->name);
    }
    if (starts_with(file, "\x89PNG")) {
        return decode_png(file, error);
    }
    if (starts_with(file, "\x93NUMPY")) {
        return decode_npy(file, error);
    }
    if (starts_with(file, "PK\x03\x04") || starts_with(file, "PK\x05\x06")) {
        return decode_npz(file, error);
    }
    /* Every record of a stream has a zero byte, and no text has one. */
    return memchr(file->bytes, 0, file->size) ? decode_stream(file, error)
                                              : decode_csv(file, error);
}

bool jk_frames_decode(jk_frames *frames, const void *bytes, size_t size, const char *name,
                      jk_sensor *sensor, const jk_source_options *options, jk_error *error)
{
    *frames = (jk_frames){0};
    if (!decode_by_contents(&(decoder){frames, bytes, size, name, sensor, options}, error)) {
        return false;
    }
    for (size_t i = 0; i < frames->count; i++) {
        jk_sample *sample = &frames->samples[i];
        sample->sha256 = jk_frame_sha256(sample->depth_mm, jk_sensor_zones(sensor));
        sample->origin =
            frames->count > 1 ? jk_text_format("%s, frame %zu", name, i + 1) : jk_text_copy(name);
    }
    return true;
}

void jk_frames_free(jk_frames *frames)
{
    for (size_t i = 0; i < frames->count; i++) {
        jk_sample_free(&frames->samples[i]);
    }
    free(frames->samples);
    free(frames->warning);
    *frames = (jk_frames){0};
}
