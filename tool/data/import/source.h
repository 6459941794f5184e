/* Reads frames from whatever people have: sessions in our layout, and loose files of any kind that
 * decode.h reads, labelled by their paths or contents. docs/data.md has the rules. Needs no
 * project. */
#ifndef JK_DATA_IMPORT_SOURCE_H
#define JK_DATA_IMPORT_SOURCE_H

#include "data/dataset/dataset.h"

enum {
    JK_PERSON_LEVEL_UNSTATED = 0, /* the only folder above the label, if its name fits a person */
    JK_PERSON_LEVEL_NONE = -1,
};

/* What settles a file that could mean two things. {0} suits clean files. All is borrowed. */
typedef struct {
    const char *person; /* of every frame */
    int person_level; /* which folder below the path is the person's, from 1; or one of the above */
    const char *label;             /* of every frame */
    const jk_string_list *renames; /* "THEIRS=OURS": the class that one of their labels means */
    const char *key;               /* which field holds the distances */
    const char *label_field, *person_field; /* which ones hold those */
    bool all_fields;                        /* every field that could hold distances does */
    size_t frame_axis;           /* 2 for (H, N, W) and 3 for (H, W, N), whatever the shape */
    size_t from_column;          /* where a row's distances start, from 1 */
    double mm_per_unit;          /* 0 for millimetres, unless the file names another unit */
    double declared_mm_per_unit; /* what the file names apart from its distances; or 0 */
    double no_return;            /* one more value, in the file's unit, that means no return */
    uint16_t later_marker_mm;    /* means no return too, but is to stay in the frames; or 0 */
    bool valid_statuses[UINT8_MAX + 1]; /* if none is set, the sensors' own */
    bool transpose;                     /* frames are stored column by column */
    bool unchecked;                     /* take frames even if they do not look like depth */
    bool skip_bad;                 /* warn about what cannot be read or has no class, and go on */
    bool is_live;                  /* the text is the latest part of what a board prints */
    bool leaves_out_blanks;        /* a gesture's frames without any return are dropped */
    bool labels_optional;          /* frames without a class get JK_NO_LABEL */
    struct jk_read_report *report; /* if not NULL, is told what was understood */
    jk_sample_kind kind;           /* for clips, each loose file is one; sessions give their own */
    double rate_hz;                /* of a clip whose file has no times; 0 if it is not known */
    const jk_string_list *motions; /* only to advise --clips if a label is one; may be NULL */
} jk_source_options;

/* Reads every frame under `paths`, repeats included, in an order that depends only on their names.
 * Fails, listing the files at fault, if any is or if there is no frame; then there is nothing to
 * free. With NULL `classes`, they are the labels found. With a NULL `sensor`, its size is the first
 * frame's. */
bool jk_source_read(jk_dataset *dataset, const jk_string_list *paths, const jk_string_list *classes,
                    const jk_sensor *sensor, const jk_source_options *options, jk_error *error);

#endif
