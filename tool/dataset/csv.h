/* Tables of distances: a frame a row, or grids one under another. */
#ifndef JK_DATASET_CSV_H
#define JK_DATASET_CSV_H

#include "dataset/npy.h"
#include "dataset/source.h"

/* Sets `table` to float32 shaped (frames, zones) or (frames, rows, columns), with NaN for an empty
 * cell. Titles, headers and blank lines are passed over. If the sensor's width is 0, any table
 * goes, and comes as (rows, columns). `*torn_line` is a last row that was cut short and left out,
 * or 0. On failure there is nothing to free. */
bool jk_csv_parse(jk_array *table, size_t *torn_line, const void *text, size_t size,
                  const char *name, const jk_sensor *sensor, const jk_source_options *options,
                  jk_error *error);

#endif
