/* The frames in one file, whatever its kind. Reading has three steps: a container gives named
 * fields (fields.h), interpret.c decides what each one means, and data/dataset/plausibility.h
 * judges the result, once the frames have their classes. Streams and raw frames, which say what
 * they are, need none. */
#ifndef JK_DATA_IMPORT_DECODE_H
#define JK_DATA_IMPORT_DECODE_H

#include "data/import/labels.h"

/* What was understood of a file. */
typedef struct {
    char *field, *other_fields; /* quoted names: of the distances, and of what was left aside */
    char *label_field, *person_field;
    char *unused_fields; /* that were not understood, and differ from frame to frame */
    double mm_per_unit;
    size_t rejected_zones; /* had a distance, but a bad status */
    size_t lines_passed_over;
    size_t invalid_frames; /* left out, since the file marks them so */
    size_t summary_rows;   /* left out, since they sum up the frames before them */
    bool is_by_column, had_bit_15, has_times, lacks_calibration;
    bool grids_touch; /* nothing in the text shows where one grid ends and the next starts */
} jk_read_summary;

/* {0} is empty. */
typedef struct {
    /* In the file's order, with depth_mm, sha256, origin and facts. In a text, `facts.frame_id` is
     * the frame's last line. Unless the file is a stream, times start at 0. */
    jk_sample *samples;
    size_t count, capacity;
    jk_sensor sensor;      /* set by jk_frames_read() alone */
    jk_string_list labels; /* if the file labels its frames, what their `label` is an index of */
    jk_string_list people; /* the same for their `person`; "" is nobody */
    char *warning;         /* about a part of the file that was left out; may be NULL */
    jk_read_summary summary;
    bool has_numbers; /* enough for a frame, so it is no stray text, even if it cannot be read */
    bool starts_torn; /* the text's first numbers are the end of a frame that it lacks */
} jk_frames;

/* Everything is borrowed. */
typedef struct {
    jk_frames *frames; /* is filled in */
    const char *name;  /* the file's path */
    jk_sensor *sensor; /* if its width is 0, it gets the size of the first frame */
    const jk_source_options *options;
    const jk_vocabulary *vocabulary;
    const jk_loose_file *file; /* for its companions and notes; may be NULL */
} jk_reading;

/* Goes by the contents, and frees them as soon as it can. The sensor's own no-return marker is left
 * in the frames. Free the frames in any case. */
bool jk_frames_decode(const jk_reading *reading, jk_bytes *contents, jk_error *error);

/* Reads one file as a recording: every frame in the file's order, with repeats, and with or without
 * labels. No return is JK_NO_RETURN. `summary.has_times` says whether `facts.timestamp_ms` is set.
 * The frames are judged unless `options->unchecked`, as gestures if the file or `options->label`
 * says so. A `sensor` of width 0 takes the frames' size. `classes` helps to find labels, and may be
 * NULL. Free the frames in any case. */
bool jk_frames_read(jk_frames *frames, const char *path, const jk_sensor *sensor,
                    const jk_string_list *classes, const jk_source_options *options,
                    jk_error *error);

/* Step 3 for frames that were decoded with `options`. Streams and raw frames always pass. Blames
 * `name`. */
bool jk_frames_judge(const jk_sample *const *samples, size_t count, const jk_dataset *dataset,
                     double mm_per_unit, const jk_source_options *options, const char *name,
                     jk_error *error);

/* How many numbers a packed or binary file will give, from its headers; 0 for other kinds. */
size_t jk_frames_count_values(const char *path, const jk_source_options *options);

/* Looks for a record's magic anywhere, since a stream may have been joined in mid-record. */
bool jk_frames_may_be_stream(const void *bytes, size_t size);

/* Makes room for `more` frames, unless that is more than one file may give. */
bool jk_frames_reserve(const jk_reading *reading, size_t more, jk_error *error);

/* Appends a frame of zeros, for which room was made, for the caller to fill. */
jk_sample *jk_frames_extend(const jk_reading *reading);

/* Frees the frames from `first` on whose flag is set, and returns how many those were. */
size_t jk_frames_drop(jk_frames *frames, size_t first, const bool *is_dropped);

/* The user's no-return value for a file that is in whole millimetres; 0 if there is none. */
static inline uint16_t jk_source_marker_mm(const jk_source_options *options)
{
    return options->no_return > 0 && options->no_return < JK_NO_RETURN
               ? (uint16_t)options->no_return
               : 0;
}

void jk_frames_free(jk_frames *frames);

#endif
