#include "data/import/decode.h"

#include <string.h>

#include "base/progress.h"
#include "data/dataset/plausibility.h"
#include "data/dataset/rows.h"
#include "data/import/board_frames.h"
#include "data/import/fields.h"
#include "data/import/roles.h"
#include "formats/tiff.h"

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

size_t jk_frames_drop(jk_frames *frames, size_t first, const bool *is_dropped)
{
    size_t count = frames->count;
    frames->count = first;
    for (size_t i = first; i < count; i++) {
        if (is_dropped[i - first]) {
            jk_sample_free(&frames->samples[i]);
        } else {
            frames->samples[frames->count++] = frames->samples[i];
        }
    }
    return count - frames->count;
}

static bool decode_by_contents(const jk_reading *file, jk_bytes *contents, jk_error *error)
{
    if (contents->size == 0) {
        return jk_fail(error, "%s: is empty. Copy it again, or delete it.", file->name);
    }
    if (!jk_holds_arrays(contents) && jk_holds_board_frames(contents, file->sensor)) {
        file->frames->has_numbers = file->frames->summary.has_times = true;
        return jk_board_frames_decode(file, contents, error);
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
