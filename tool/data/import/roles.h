/* What the name of a column, array, key or folder says about the numbers under it. */
#ifndef JK_DATA_IMPORT_ROLES_H
#define JK_DATA_IMPORT_ROLES_H

#include "base/text.h"

/* A name with words of several roles, such as "range_sigma", has the first of them. */
typedef enum {
    JK_ROLE_MASK,    /* flags that may mark either the good zones or the bad ones */
    JK_ROLE_INVALID, /* not 0 in a bad zone */
    JK_ROLE_VALID,   /* not 0 in a good zone */
    JK_ROLE_STATUS,
    JK_ROLE_OTHER, /* a measurement that is no distance, such as the signal's strength */
    JK_ROLE_SUMMARY,
    JK_ROLE_DISTANCE,
    JK_ROLE_PERSON,
    JK_ROLE_LABEL,
    JK_ROLE_TIME,
    JK_ROLE_ZONE,
    JK_ROLE_ROW,
    JK_ROLE_COLUMN,
    JK_ROLE_NONE,
    JK_ROLE_FRAME, /* may be the frames or their number, so a name can only mention it */
} jk_role;

jk_role jk_role_of(const char *name);
bool jk_name_mentions(const char *name, jk_role role);

static inline bool jk_role_marks_zones(jk_role role)
{
    return role <= JK_ROLE_STATUS;
}

/* What is left of a name without the words of any role: "left2" of both "distance_left_2" and
 * "Left status 2". Such fields belong together. */
jk_short_text jk_name_qualifier(const char *name);

/* The file's name, or else that of one of the two folders above it, whichever names a quantity, as
 * "0_status.png" and "status/rock/0.png" do; "" if none does. */
#define JK_QUANTITY_LEVELS 3
jk_short_text jk_path_quantity(const char *path);

/* The last `levels` names of a path. */
const char *jk_path_ending(const char *path, size_t levels);
void jk_path_drop_extension(char *path);

/* "labels" or "people" for a file that lists those, as y_test.npy and groups.csv do; else NULL. */
const char *jk_path_list_name(const char *path);

/* "user3" for a file such as user3_rock.csv; "" unless a word for a person has a number. */
jk_short_text jk_path_person(const char *path);

/* Whether a field of this name would say which sensor a frame is from. */
bool jk_name_is_source(const char *name);

/* Whether the name ends in one digit that may tell sensors apart: "tof1" does, but not "row1". */
bool jk_name_numbers_source(const char *name);

/* One more than the number that a name such as "row3" ends in; 0 if it has none. */
uint32_t jk_name_index(const char *name);

/* "label" of "meta.label". */
const char *jk_name_last_key(const char *name);

/* Whether a word such as "OK" or "No target" says that a zone is good or bad. If so, sets `value`
 * to the number that says the same in a field with this role. */
bool jk_mark_from_word(double *value, const char *text, jk_role role);

/* "column 3", for a column without a name. */
jk_short_text jk_column_name(size_t number);

/* The name of the field that holds JSON's keys, where those are values, as "ana" is in
 * {"ana": {"rock": ...}}. */
#define JK_KEYS_FIELD "key"

/* Whether the name is one of those two kinds, which we gave. */
bool jk_name_is_given(const char *name);

/* Matches a shell's pattern, with @(a|b) and the like, in any letter case. */
bool jk_name_fits(const char *name, const char *pattern);

/* Millimetres in the unit that is spelt by these `length` bytes, or 0 if they spell none. */
double jk_unit_mm(const char *text, size_t length);

/* The same for the unit that a name ends in, as "distance_cm" and "Zone 1 [m]" do. */
double jk_name_unit_mm(const char *name);

#endif
