/* Finds the rows of a spreadsheet that sum up those above them, where no word says so. */
#ifndef JK_DATA_DATASET_SUMMARY_ROWS_H
#define JK_DATA_DATASET_SUMMARY_ROWS_H

#include "data/dataset/dataset.h"

/* A flag for each frame of one file: whether it is, in every zone, the mean, sum, minimum, maximum
 * or standard deviation of the other frames before it, or near the end their median. Frames
 * whose pixels are not loaded are passed over. */
JK_NEVER_NULL bool *jk_find_summary_rows(const jk_sample *const *samples, size_t count,
                                         size_t zones);

#endif
