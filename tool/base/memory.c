#include "base/memory.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>

static _Noreturn void out_of_memory(void)
{
    fputs("janken: out of memory. Close other programs, or work on less data at once.\n", stderr);
    _Exit(1);
}

static void *checked(void *block)
{
    if (!block) {
        out_of_memory();
    }
    return block;
}

static size_t total_bytes(size_t count, size_t size)
{
    if (size != 0 && count > SIZE_MAX / 2 / size) {
        out_of_memory();
    }
    return JK_MAX(count * size, 1);
}

void *jk_alloc(size_t count, size_t size)
{
    return checked(calloc(total_bytes(count, size), 1));
}

void *jk_alloc_aligned(size_t count, size_t size)
{
    size_t bytes = total_bytes(count, size);
    void *block = NULL;
    if (posix_memalign(&block, 64, bytes) != 0) {
        out_of_memory();
    }
    return memset(block, 0, bytes);
}

void *jk_copy(const void *data, size_t size)
{
    void *copy = jk_alloc(size, 1);
    return size ? memcpy(copy, data, size) : copy;
}

void *jk_grow(void *array, size_t *capacity, size_t needed, size_t size)
{
    if (array && needed <= *capacity) {
        return array;
    }
    *capacity = JK_MAX(needed, *capacity + *capacity / 2 + 8);
    return checked(realloc(array, total_bytes(*capacity, size)));
}
