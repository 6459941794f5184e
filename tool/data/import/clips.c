/* Turns the frames of each loose file into one clip. */
#include <math.h>
#include <string.h>

#include "base/progress.h"
#include "data/dataset/clip_rules.h"
#include "data/import/source_reader.h"

enum {
    /* A longer file probably holds several performances. */
    LONGEST_MOTION_MS = 10000,
    /* Times that are closer or farther apart on average are a counter, which reads as seconds, or
     * are in an unknown unit. */
    SHORTEST_PERIOD_MS = 4,
    LONGEST_PERIOD_MS = 500,
};

/* One file's frames, in order. */
typedef struct {
    jk_sample *frames;
    size_t count;
    char *path;
} clip_file;

static clip_file next_file(jk_sample *frames, size_t left)
{
    clip_file file = {frames, 1, jk_origin_file(frames->origin)};
    for (bool is_same = true; is_same && file.count < left; file.count += is_same) {
        char *path = jk_origin_file(frames[file.count].origin);
        is_same = strcmp(path, file.path) == 0;
        free(path);
    }
    return file;
}

static bool check_frames(const clip_file *file, jk_error *error)
{
    if (file->count < JK_CLIP_MIN_FRAMES) {
        return jk_fail(error, "%s: has only one frame. Save all the frames of a clip in one file.",
                       file->path);
    }
    for (const jk_sample *frame = file->frames; frame < file->frames + file->count; frame++) {
        if (frame->label != file->frames->label || frame->person != file->frames->person) {
            return jk_fail(error,
                           "%s: its frames have several labels or people, but a clip has one. Save "
                           "each performance in a file of its own.",
                           file->path);
        }
    }
    return true;
}

/* The file's own times are used if they can be; the rate stands in for those that cannot. */
static bool find_times(uint32_t *time_ms, const clip_file *file, double rate_hz, jk_error *error)
{
    size_t steps = file->count - 1;
    bool has_times = false;
    for (size_t i = 0; i < file->count; i++) {
        time_ms[i] = file->frames[i].facts.timestamp_ms - file->frames->facts.timestamp_ms;
        has_times |= time_ms[i] != 0;
    }
    if (jk_clip_times_are_valid(time_ms, file->count) &&
        time_ms[steps] >= steps * SHORTEST_PERIOD_MS &&
        time_ms[steps] <= steps * LONGEST_PERIOD_MS) {
        return true;
    }
    const char *cause = has_times ? "its times do not rise as a sensor's would" : "has no times";
    if (rate_hz == 0) {
        return jk_fail(error, "%s: %s. Give the sensor's frames a second with --rate HZ.",
                       file->path, cause);
    }
    if (has_times) {
        jk_warn("%s: %s, so --rate is used instead.", file->path, cause);
    }
    for (size_t i = 0; i < file->count; i++) {
        time_ms[i] = (uint32_t)lround((double)i * 1000 / rate_hz);
    }
    return jk_clip_times_are_valid(time_ms, file->count) ||
           jk_fail(error,
                   "%s: lasts over the limit of %d minutes. Check --rate, or cut the file up.",
                   file->path, JK_CLIP_MAX_MS / 60000);
}

static bool check_duration(const clip_file *file, uint32_t duration_ms, jk_error *error)
{
    return file->frames->label == JK_CLIP_NONE || duration_ms <= LONGEST_MOTION_MS ||
           jk_fail(error,
                   "%s: lasts %.1f s, but one performance should take under %d. Check --rate, and "
                   "save each performance in a file of its own. If it is one, add --unchecked.",
                   file->path, duration_ms / 1000.0, LONGEST_MOTION_MS / 1000);
}

/* Free the clip in any case. */
static bool make_clip(jk_sample *clip, const clip_file *file, const jk_source_reader *reader,
                      jk_error *error)
{
    const jk_source_options *options = reader->options;
    const jk_sample *first = file->frames;
    *clip = (jk_sample){
        .time_ms = jk_alloc(file->count, sizeof(uint32_t)),
        .clip_frames = file->count,
        .label = first->label,
        .simulated = first->simulated,
        .origin = jk_text_copy(file->path),
        .facts = first->facts,
    };
    if (!check_frames(file, error) || !find_times(clip->time_ms, file, options->rate_hz, error) ||
        !(options->unchecked || check_duration(file, clip->time_ms[file->count - 1], error))) {
        return false;
    }
    size_t zones = jk_sensor_zones(&reader->dataset->sensor);
    clip->depth_mm = jk_alloc(file->count * zones, sizeof(uint16_t));
    for (size_t i = 0; i < file->count; i++) {
        memcpy(clip->depth_mm + i * zones, file->frames[i].depth_mm, zones * sizeof(uint16_t));
    }
    clip->sha256 = jk_sample_sha256(clip, &reader->dataset->sensor);
    return true;
}

/* Adds `clip` with the person and the session of `like`, a sample of `found`. */
static void adopt(jk_dataset *clips, const jk_sample *clip, const jk_dataset *found,
                  const jk_sample *like)
{
    jk_short_text burst_id = jk_clip_burst_id(clip, &found->sensor);
    jk_sample_names names = {jk_sample_person(found, like), found->sessions.items[like->session],
                             burst_id.text};
    jk_dataset_adopt(clips, clip, &names);
}

void jk_source_make_clips(jk_source_reader *reader)
{
    jk_dataset *found = reader->dataset, clips;
    jk_dataset_init(&clips, &found->classes, &found->sensor);
    clips.kind = JK_SAMPLE_CLIP;
    size_t at = 0;
    for (; at < found->count && found->samples[at].clip_frames > 0; at++) {
        adopt(&clips, &found->samples[at], found, &found->samples[at]); /* from a session */
        found->samples[at] = (jk_sample){0};
    }
    while (at < found->count) {
        clip_file file = next_file(&found->samples[at], found->count - at);
        jk_sample clip;
        jk_error fault;
        if (make_clip(&clip, &file, reader, &fault)) {
            adopt(&clips, &clip, found, file.frames);
        } else {
            jk_string_list_add(&reader->faults, fault.message);
            jk_sample_free(&clip);
        }
        for (size_t i = 0; i < file.count; i++) {
            jk_sample_free(&found->samples[at++]);
        }
        free(file.path);
    }
    jk_dataset_free(found);
    *found = clips;
}
