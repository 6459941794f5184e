#ifndef JK_APP_SIZES_H
#define JK_APP_SIZES_H

#include <stddef.h>

static inline size_t jk_smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

#endif
