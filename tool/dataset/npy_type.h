/* Private to npy.c and npz.c. */
#ifndef JK_DATASET_NPY_TYPE_H
#define JK_DATASET_NPY_TYPE_H

#include <stdbool.h>
#include <stddef.h>

/* Whether these bytes are a well-formed NPY of something other than numbers: text, say. */
bool jk_npy_holds_other_type(const void *bytes, size_t size);

#endif
