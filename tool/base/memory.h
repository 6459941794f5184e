/* Allocation that ends the program when memory runs out, so callers need not check. Readers bound
 * sizes from outside before they get here. Release everything with free(). */
#ifndef JK_BASE_MEMORY_H
#define JK_BASE_MEMORY_H

#include <stddef.h>
#include <stdlib.h>

#define JK_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define JK_MIN(a, b) ((a) < (b) ? (a) : (b))
#define JK_MAX(a, b) ((a) > (b) ? (a) : (b))

#define JK_NEVER_NULL __attribute__((returns_nonnull, warn_unused_result))

/* Zeroed. */
JK_NEVER_NULL void *jk_alloc(size_t count, size_t size);

/* Zeroed, and aligned to 64 bytes: enough for any vector unit, cache line or arena. */
JK_NEVER_NULL void *jk_alloc_aligned(size_t count, size_t size);

JK_NEVER_NULL void *jk_copy(const void *data, size_t size);

/* Returns `array`, moved if need be, with room for `needed` items. New room is not zeroed. */
JK_NEVER_NULL void *jk_grow(void *array, size_t *capacity, size_t needed, size_t size);

#endif
