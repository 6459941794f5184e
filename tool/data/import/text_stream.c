#include "data/import/text_stream.h"

#include <string.h>

#include "formats/lines.h"

enum {
    /* Frames to wait for. More are needed while some might be grids of confidences instead. */
    FIRST_FRAMES = 3,
    FIRST_FRAMES_OF_BYTES = 8,
    KEPT_FRAMES = 12,
    MAX_TEXT_BYTES = 2 << 20,
};

/* The first line is blank, so that noise at the start cannot pass for a file's magic number. */
static void clear_text(jk_text_stream *stream)
{
    stream->text.size = stream->read_bytes = stream->taken_line = 0;
    jk_bytes_append(&stream->text, "\n", 1);
    jk_frames_free(&stream->frames);
}

jk_text_stream jk_text_stream_open(const jk_sensor *sensor, const jk_string_list *classes)
{
    jk_text_stream stream = {.sensor = *sensor};
    jk_vocabulary_make(&stream.vocabulary, classes ? classes : &(jk_string_list){0},
                       &(jk_source_options){0}, &stream.trouble);
    clear_text(&stream);
    return stream;
}

void jk_text_stream_add(jk_text_stream *stream, const void *bytes, size_t size)
{
    if (stream->text.size > MAX_TEXT_BYTES) {
        clear_text(stream);
    }
    jk_bytes_append(&stream->text, bytes, size);
}

static size_t offset_after(const jk_bytes *text, uint32_t line)
{
    jk_lines lines = jk_lines_open(text->data, text->size);
    while (lines.number < line && jk_lines_next(&lines)) {
    }
    return (size_t)(lines.next - (const char *)text->data);
}

/* The first frame stays, with any header before it. Old ones after it go, once they were taken. */
static void drop_old_frames(jk_text_stream *stream)
{
    const jk_frames *frames = &stream->frames;
    if (frames->count > KEPT_FRAMES) {
        uint32_t from = frames->samples[0].facts.frame_id;
        uint32_t to = frames->samples[frames->count - KEPT_FRAMES].facts.frame_id;
        to = JK_MAX(JK_MIN(to, stream->taken_line), from);
        size_t start = offset_after(&stream->text, from), end = offset_after(&stream->text, to);
        memmove(stream->text.data + start, stream->text.data + end, stream->text.size + 1 - end);
        stream->text.size -= end - start;
        stream->taken_line -= to - from;
    }
}

static bool can_start(jk_text_stream *stream, const jk_reading *reading)
{
    const jk_frames *frames = &stream->frames;
    const jk_sample *samples[FIRST_FRAMES];
    size_t needed = FIRST_FRAMES;
    for (size_t i = 0; i < JK_MIN(frames->count, FIRST_FRAMES); i++) {
        samples[i] = &frames->samples[i];
        jk_frame_range range =
            jk_frame_measure(samples[i]->depth_mm, jk_sensor_zones(reading->sensor));
        needed = range.farthest_mm <= UINT8_MAX ? FIRST_FRAMES_OF_BYTES : needed;
    }
    jk_error_set(&stream->trouble, false, "%s: has only %s so far.", reading->name,
                 jk_counted(frames->count, "frame").text);
    return frames->count >= needed &&
           (!frames->summary.grids_touch ||
            jk_fail(&stream->trouble, "%s: has no blank line to show where a frame starts.",
                    reading->name)) &&
           jk_frames_judge(samples, FIRST_FRAMES, &(jk_dataset){.sensor = *reading->sensor},
                           frames->summary.mm_per_unit, reading->options, reading->name,
                           &stream->trouble);
}

void jk_text_stream_read(jk_text_stream *stream)
{
    /* A CR may yet be followed by its LF, so the line that it ends waits for one more byte. */
    size_t whole = stream->text.size, size = whole;
    while (whole > 0 && stream->text.data[whole - 1] != '\n' &&
           (stream->text.data[whole - 1] != '\r' || whole == size)) {
        whole--;
    }
    if (whole == stream->read_bytes) {
        return;
    }
    drop_old_frames(stream);
    stream->read_bytes = whole - (size - stream->text.size);
    jk_frames_free(&stream->frames);
    jk_sensor sensor = stream->sensor;
    const jk_source_options options = {
        .label = "", .person = "", .skip_bad = true, .is_live = true};
    const jk_reading reading = {&stream->frames, "its text",          &sensor,
                                &options,        &stream->vocabulary, NULL};
    jk_bytes lines = {jk_copy(stream->text.data, stream->read_bytes), .size = stream->read_bytes};
    bool ok = jk_frames_decode(&reading, &lines, &stream->trouble);
    const char *others = stream->frames.summary.other_fields;
    if (!ok && !stream->frames.has_numbers) {
        stream->trouble.message[0] = '\0';
    }
    if (ok && !stream->has_started && can_start(stream, &reading)) {
        stream->has_started = true;
        stream->has_other_fields = others && others[0];
        stream->sensor = sensor;
        stream->taken_line = stream->frames.samples[stream->frames.count - 2].facts.frame_id;
    }
    /* While a hand covers the sensor, its distances may look like the confidences between them. */
    if (!ok || (stream->has_other_fields && !(others && others[0]))) {
        jk_frames_free(&stream->frames);
    }
}

const uint16_t *jk_text_stream_take(jk_text_stream *stream)
{
    for (size_t i = 0; stream->has_started && i < stream->frames.count; i++) {
        const jk_sample *sample = &stream->frames.samples[i];
        if (sample->facts.frame_id > stream->taken_line) {
            stream->taken_line = sample->facts.frame_id;
            return sample->depth_mm;
        }
    }
    return NULL;
}

void jk_text_stream_close(jk_text_stream *stream)
{
    jk_vocabulary_free(&stream->vocabulary);
    jk_bytes_free(&stream->text);
    jk_frames_free(&stream->frames);
}
