/* Where a stored split put each sample, even if the recordings have changed since. */
#ifndef JK_DATA_SPLIT_STORED_PARTS_H
#define JK_DATA_SPLIT_STORED_PARTS_H

#include "data/dataset/dataset.h"

/* A new array with a static string for each sample: the name of its part, "withheld", "unused" if
 * it is excluded or has no label, or "new" if the file at `path` is missing or does not place it.
 */
const char **jk_stored_part_names(const char *path, const jk_dataset *dataset);

#endif
