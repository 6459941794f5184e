/* What source.c, which reads sessions, shares with the readers of loose files. Private to the
 * module. */
#ifndef JK_DATA_IMPORT_SOURCE_READER_H
#define JK_DATA_IMPORT_SOURCE_READER_H

#include "data/import/decode.h"

typedef struct {
    jk_dataset *dataset;
    const jk_source_options *options;
    bool finds_classes; /* there is no list to go by, so every label is a class */
    jk_vocabulary vocabulary;
    jk_found_files found_files;
    _Atomic size_t frames_read; /* past JK_DATASET_MAX_FRAMES, no more files are opened */
    json_t *unknown;            /* the labels that were reported */
    json_t *overruled; /* from a folder and its class to the label that the files there have */
    jk_string_list faults, skipped_files;
} jk_source_reader;

/* The class of a frame that carries `label`, or JK_NO_LABEL. */
int jk_source_class(jk_source_reader *reader, const char *label);

/* Whether a frame is to be kept, given its class. Each unknown label is reported once. */
bool jk_source_accepts(jk_source_reader *reader, int class_index, const char *label,
                       const char *path);

/* Adds the frames of the files that are in no session. A bad file is noted among the faults; this
 * fails only for what --skip-bad must not pass over. */
bool jk_source_read_loose_files(jk_source_reader *reader, jk_error *error);

/* What was read from one such file. */
typedef struct {
    const jk_loose_file *file;
    jk_frames frames;
    char *fault;
    bool is_stray; /* the fault is only that it is no file of frames */
    int label;     /* by its path; once judged, of its first frame */
    char *home;    /* as in jk_placement */
    int home_depth, nesting;
    char *person; /* by the options or its path; NULL if they name nobody */
} jk_loose_result;

/* Sets the `person` of each file that names none itself. Fails if a path could mean two. */
bool jk_source_find_people(const jk_source_reader *reader, jk_loose_result *results, size_t count,
                           jk_error *error);

/* Replaces the frames of each such file with one clip, or notes a fault. The clips that came from
 * sessions are first in the dataset, and stay. */
void jk_source_make_clips(jk_source_reader *reader);

#endif
