/* Matches the entries of a field, such as a column of labels, to frames. Private to the module. */
#ifndef JK_DATA_IMPORT_ENTRIES_H
#define JK_DATA_IMPORT_ENTRIES_H

#include "data/import/fields.h"
#include "data/import/roles.h"

#define JK_MAX_NAMES_IN_FILE 255 /* of labels, and of people */
#define JK_SAMPLED_ENTRIES 1000  /* are enough to tell what a field holds */

/* The frames of one field of distances. All is borrowed. */
typedef struct {
    const jk_fields *fields;
    const jk_reading *reading;
    jk_sample *samples;
    size_t count;
    const jk_line_span *lines; /* of each; NULL unless the file is text */
    const char *name;          /* of their field */
} jk_frame_series;

static inline size_t jk_entry_count(const jk_field *field)
{
    return field->values.rank > 0 ? field->values.shape[0] : 1;
}

/* Whether it has an entry for each frame, one for all, or entries on lines among the frames'. */
bool jk_entries_fit(const jk_frame_series *series, const jk_field *field);

/* The same, or else fails with the advice to use `option`. */
bool jk_entries_check(const jk_frame_series *series, const jk_field *field, const char *option,
                      jk_error *error);

/* The frame's entry in a field that fits; SIZE_MAX if it has none. */
size_t jk_entry_of(const jk_frame_series *series, const jk_field *field, size_t frame);

/* "" for SIZE_MAX. A row of several numbers is one-hot, and stands for the place of its largest. */
jk_short_text jk_entry_text(const jk_frame_series *series, const jk_field *field, size_t entry);

static inline jk_short_text jk_frame_text(const jk_frame_series *series, const jk_field *field,
                                          size_t frame)
{
    return jk_entry_text(series, field, jk_entry_of(series, field, frame));
}

/* "user_id" names people, but "user_age" does not. "y_test" labels "x_test" alone. */
bool jk_field_is_named_as(const jk_frame_series *series, const jk_field *field, jk_role role);

/* How many bytes its name starts with in common with the frames': "ana.label" is nearer to
 * "ana.frames" than "ben.label" is. */
size_t jk_field_nearness(const jk_frame_series *series, const jk_field *field);

/* Sets `field` to the one that the user named with `option`. */
bool jk_field_find(const jk_field **field, const jk_frame_series *series, const char *name,
                   const char *option, jk_error *error);

/* Sets `index` to the place of `name` among `names`, which are `kind`, adding it if it is new. */
bool jk_names_intern(size_t *index, jk_string_list *names, const char *name, const char *kind,
                     const jk_reading *reading, jk_error *error);

/* Gives the frames their labels, if the file has any. Sets `used` to the field of those, or NULL.
 */
bool jk_series_label(const jk_field **used, const jk_frame_series *series, jk_error *error);

#endif
