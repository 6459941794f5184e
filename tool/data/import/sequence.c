#include "data/import/sequence.h"

#include <math.h>

#include "janken/gesture.h"

static bool read_folder(jk_dataset *folder, const char *path, const jk_sensor *sensor,
                        const jk_string_list *classes, jk_source_options options, jk_error *error)
{
    const jk_string_list paths = {(char *[]){(char *)path, NULL}, .count = 1};
    options.labels_optional = true;
    options.person_level = JK_PERSON_LEVEL_NONE;
    return jk_source_read(folder, &paths, classes, sensor, &options, error);
}

/* A coarse clock, such as one in whole seconds, gives several frames one time. They share the
 * interval up to the next time, and the last ones keep the pace of those before. */
static void spread_equal_times(uint64_t *time_ms, size_t count)
{
    double period_ms = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && time_ms[end] == time_ms[first]) {
            end++;
        }
        if (end < count) {
            period_ms = (double)(time_ms[end] - time_ms[first]) / (double)(end - first);
        }
        for (size_t i = first + 1; i < end; i++) {
            time_ms[i] += (uint64_t)((double)(i - first) * period_ms);
        }
    }
}

bool jk_sequence_read(jk_sequence *sequence, const char *path, const jk_sensor *sensor,
                      const jk_string_list *classes, const jk_source_options *options,
                      double rate_hz, uint32_t usual_period_ms, jk_error *error)
{
    *sequence = (jk_sequence){0};
    bool is_folder = jk_path_is_folder(path);
    if (is_folder ? !read_folder(&sequence->folder, path, sensor, classes, *options, error)
                  : !jk_frames_read(&sequence->file, path, sensor, classes, options, error)) {
        return false;
    }
    sequence->samples = is_folder ? sequence->folder.samples : sequence->file.samples;
    sequence->count = is_folder ? sequence->folder.count : sequence->file.count;
    sequence->time_ms = jk_alloc(sequence->count, sizeof *sequence->time_ms);
    bool has_times = rate_hz == 0 && (is_folder || sequence->file.summary.has_times);
    /* Loose files of single frames all have the time 0. */
    for (size_t i = 1; is_folder && i < sequence->count; i++) {
        has_times &=
            sequence->samples[i].facts.timestamp_ms > sequence->samples[i - 1].facts.timestamp_ms;
    }
    double period_ms = rate_hz > 0 ? 1000 / rate_hz : usual_period_ms;
    sequence->is_rate_assumed = rate_hz == 0 && !has_times;
    for (size_t i = 1; i < sequence->count; i++) {
        const jk_sample *sample = &sequence->samples[i];
        uint32_t step_ms = sample->facts.timestamp_ms - sample[-1].facts.timestamp_ms;
        step_ms = step_ms > INT32_MAX ? JK_GESTURE_MAX_GAP_MS + 1 : step_ms; /* it went back */
        sequence->time_ms[i] = has_times ? sequence->time_ms[i - 1] + step_ms
                                         : (uint64_t)llround((double)i * period_ms);
    }
    spread_equal_times(sequence->time_ms, sequence->count);
    return true;
}

void jk_sequence_free(jk_sequence *sequence)
{
    jk_frames_free(&sequence->file);
    jk_dataset_free(&sequence->folder);
    free(sequence->time_ms);
    *sequence = (jk_sequence){0};
}
