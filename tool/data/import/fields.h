/* What every kind of file is read into: named arrays of numbers or of texts. Nothing here says yet
 * which of them holds distances. Private to the module. */
#ifndef JK_DATA_IMPORT_FIELDS_H
#define JK_DATA_IMPORT_FIELDS_H

#include "data/import/decode.h"
#include "formats/npy.h"

/* Where in a text one entry of a field's first axis stands. */
typedef struct {
    uint32_t first, last; /* lines; in a JSON document, the number of the enclosing object */
    bool follows_blank;
    uint8_t number; /* the one in the title just above it, folded into 1 to 255; else 0 */
    uint32_t label; /* in `texts`: the class that its own line names, or 0 */
} jk_line_span;

/* A line of words that holds no row of numbers, such as "Recording rock". */
typedef struct {
    uint32_t line, word; /* the word is in `texts` */
} jk_caption;

typedef struct {
    jk_caption *items; /* in the order of the file; one that repeats the last is left out */
    size_t count, capacity;
} jk_captions;

typedef struct {
    char *name;
    jk_array values;     /* texts are indexes into the fields' `texts` */
    jk_line_span *lines; /* NULL unless the file is text */
    double mm_per_unit;  /* if a unit stands beside the numbers; else 0 */
    bool is_slice;       /* one of several that were stacked, under names, in a single array */
    size_t capacity;     /* of `values`, in bytes */
} jk_field;

typedef struct {
    jk_field *items; /* never NULL */
    size_t count, capacity;
    jk_string_list texts;
    jk_captions captions;
    bool are_by_column; /* the text numbers the lines of its grids as columns */
} jk_fields;

static inline bool jk_field_is_text(const jk_field *field)
{
    return field->values.dtype == JK_DTYPE_TEXT;
}

/* Adds an empty field. The result holds until the next addition. */
jk_field *jk_fields_add(jk_fields *fields, const char *name);
void jk_fields_free(jk_fields *fields);

/* Step 1: the fields of a file, and of those that belong with it. Free them in any case. Contents
 * that are text are freed once they are decoded. */
bool jk_fields_read(jk_fields *fields, const jk_reading *reading, jk_bytes *contents,
                    jk_error *error);

/* Its parts for NPY, NPZ, PNG and TIFF, and for text in any layout, JSON included. */
bool jk_fields_from_arrays(jk_fields *fields, const jk_reading *reading, const jk_bytes *file,
                           jk_error *error);
bool jk_fields_from_text(jk_fields *fields, const jk_reading *reading, jk_bytes *contents,
                         jk_error *error);

bool jk_has_magic(const jk_bytes *contents, const char *magic);

/* Whether they start as one of the four kinds of arrays. */
bool jk_holds_arrays(const jk_bytes *contents);

/* Completes `options` with what the file itself says of its unit, its order and its no-return
 * value. Fails for a statement that could mean two things. */
bool jk_fields_declare(jk_source_options *options, const jk_fields *fields, const char *file,
                       jk_error *error);

/* For a field that marks zones in a form that cannot be used. Returns false. */
bool jk_fail_unmatched_marks(const jk_reading *reading, const char *name, jk_error *error);

/* Step 2: fills `reading->frames`. */
bool jk_fields_interpret(jk_fields *fields, const jk_reading *reading, jk_error *error);

/* Sets `labels` to the class that the last caption before each frame names, and leaves NULL where
 * there is none. The texts are borrowed from `fields` and `vocabulary`. */
void jk_captions_label_frames(const jk_fields *fields, const jk_vocabulary *vocabulary,
                              const jk_line_span *lines, size_t count, const char **labels);

/* Gives the frames from `first` on, which are those of the field `name`, their labels, people and
 * times, and drops those that are marked as not valid. `lines` says where each of those frames
 * stands, and is NULL unless the file is text. */
bool jk_fields_describe_frames(const jk_fields *fields, const jk_reading *reading, const char *name,
                               size_t first, const jk_line_span *lines, jk_error *error);

#endif
