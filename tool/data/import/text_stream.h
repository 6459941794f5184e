/* Frames from a board that prints them as text. It keeps the last few frames' text and reads that
 * as a file, so a board may print whatever `import` reads. */
#ifndef JK_DATA_IMPORT_TEXT_STREAM_H
#define JK_DATA_IMPORT_TEXT_STREAM_H

#include "data/import/decode.h"

typedef struct {
    jk_sensor sensor; /* a width of 0 becomes that of the frames */
    bool has_started; /* enough frames have come to be sure of their layout */
    jk_error trouble; /* until then, why none can be taken; "" if no numbers have come */

    /* Private. */
    jk_vocabulary vocabulary;
    jk_bytes text;
    size_t read_bytes;
    jk_frames frames;
    uint32_t taken_line; /* the last line of the last frame that was taken */
    bool has_other_fields;
} jk_text_stream;

/* `classes` tells a class that is printed from the name of a field, and may be NULL. */
jk_text_stream jk_text_stream_open(const jk_sensor *sensor, const jk_string_list *classes);
void jk_text_stream_add(jk_text_stream *stream, const void *bytes, size_t size);

/* Reads the lines that were added since the last call. That takes a few milliseconds. */
void jk_text_stream_read(jk_text_stream *stream);

/* The next frame that was read, which holds until the next reading; else NULL. */
const uint16_t *jk_text_stream_take(jk_text_stream *stream);

void jk_text_stream_close(jk_text_stream *stream);

#endif
