/* A growing run of bytes or text. {0} is empty. Once anything was appended, a NUL follows the
 * data without being counted. */
#ifndef JK_BASE_BYTES_H
#define JK_BASE_BYTES_H

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

typedef struct {
    uint8_t *data;
    size_t size, capacity;
} jk_bytes;

/* Adds `size` zeros and returns where they start, which holds until the next addition. */
uint8_t *jk_bytes_extend(jk_bytes *bytes, size_t size);

void jk_bytes_append(jk_bytes *bytes, const void *data, size_t size);
void jk_bytes_append_u16(jk_bytes *bytes, uint16_t value); /* little-endian */
void jk_bytes_append_u32(jk_bytes *bytes, uint32_t value);
void jk_bytes_printf(jk_bytes *bytes, const char *format, ...) JK_PRINTF(2, 3);
void jk_bytes_vprintf(jk_bytes *bytes, const char *format, va_list arguments) JK_PRINTF(2, 0);

/* Pads with zeros to a multiple of `alignment`. */
void jk_bytes_align(jk_bytes *bytes, size_t alignment);

/* Never NULL. */
const char *jk_bytes_text(const jk_bytes *bytes);

/* Leaves it empty and usable. */
void jk_bytes_free(jk_bytes *bytes);

#endif
