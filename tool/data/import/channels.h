/* Finds the frames in a field, and parts those that hold different quantities. Private to the
 * module. */
#ifndef JK_DATA_IMPORT_CHANNELS_H
#define JK_DATA_IMPORT_CHANNELS_H

#include "data/import/fields.h"
#include "data/import/roles.h"

/* What a channel's numbers could be, going by their values alone. */
typedef enum {
    JK_VALUES_BLANK,
    JK_VALUES_FLAGS, /* 0 and 1 */
    JK_VALUES_CODES, /* those that ST's drivers have as statuses */
    JK_VALUES_BYTES,
    JK_VALUES_WIDE,
} jk_value_kind;

typedef struct {
    jk_value_kind kind;
    bool varies; /* within a frame, as a time or a sensor's number does not */
    /* How many values were seen, and which. These stop once the values are wide. */
    size_t all, valid_statuses, no_targets, zeros, ones, missing;
} jk_value_counts;

/* One quantity in each zone of a series of frames. */
typedef struct {
    const jk_field *field;
    char *name; /* as --array takes it */
    jk_role role;
    jk_value_counts values;
    size_t *starts; /* zone (x, y) of a frame is at starts[frame] + y * y_step + x * x_step */
    size_t count, y_step, x_step;
} jk_channel;

typedef struct {
    jk_channel *items; /* never NULL */
    size_t count, capacity;
} jk_channels;

/* Appends the field's channels. Fails if its shape is no frame's. A sensor of width 0 gets the
 * size that the shape suggests. */
bool jk_channels_add(jk_channels *channels, const jk_field *field, const jk_reading *reading,
                     jk_error *error);
void jk_channels_free(jk_channels *channels);

/* Sets `values` to one frame's, row by row. */
void jk_channel_read(double *values, const jk_channel *channel, size_t frame,
                     const jk_sensor *sensor);

/* Where the frame stands in a text. The field must have `lines`. */
jk_line_span jk_channel_lines(const jk_channel *channel, size_t frame);

#define JK_MAX_ZONE_MARKS 4

/* Statuses or flags, matched to the frames of distances. */
typedef struct {
    const jk_channel *channel;
    bool is_good[UINT8_MAX + 1];
    size_t *frames; /* its own for each frame of distances; SIZE_MAX if it has none */
} jk_zone_marks;

/* Appends to `all`, which starts as JK_MAX_ZONE_MARKS zeros, the channels that mark the zones of
 * `distances`. Free their `frames` in any case. */
bool jk_zone_marks_find(const jk_channels *channels, const jk_reading *reading,
                        const jk_channel *distances, jk_zone_marks *all, size_t *count,
                        jk_error *error);

/* Appends the frames of `distances` to `reading->frames`, described by the `others`. */
bool jk_channel_add_frames(const jk_reading *reading, const jk_fields *others,
                           const jk_channel *distances, const jk_zone_marks *all_marks,
                           size_t mark_count, jk_error *error);

#endif
