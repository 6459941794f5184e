/* What source.c, which reads sessions, shares with source_loose.c. Private to the module. */
#ifndef JK_DATA_IMPORT_SOURCE_READER_H
#define JK_DATA_IMPORT_SOURCE_READER_H

#include "data/import/labels.h"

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

/* Replaces the frames of each such file with one clip, or notes a fault. The clips that came from
 * sessions are first in the dataset, and stay. */
void jk_source_make_clips(jk_source_reader *reader);

#endif
