/* Tables of distances: a frame a row, or grids one under another. */
#ifndef JK_DATASET_CSV_H
#define JK_DATASET_CSV_H

#include "dataset/npy.h"
#include "dataset/source.h"

typedef struct {
    /* float32, shaped (frames, zones) or (frames, rows, columns), with NaN for an empty cell. If
     * the sensor's width is 0, any table goes, and comes as (rows, columns). */
    jk_array values;
    jk_names labels;   /* what the column of labels holds, if there is one */
    uint8_t *label_of; /* for each row of the file, its place in `labels`; else NULL */
    char *warning;     /* of a first or last row that was cut short and left out; may be NULL */
} jk_table;

/* Titles, headers and blank lines are passed over. On failure there is nothing to free. */
bool jk_csv_parse(jk_table *table, const void *text, size_t size, const char *name,
                  const jk_sensor *sensor, const jk_source_options *options, jk_error *error);

void jk_table_free(jk_table *table);

#endif
