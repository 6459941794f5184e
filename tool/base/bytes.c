#include "base/bytes.h"

#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "janken/endian.h"

uint8_t *jk_bytes_extend(jk_bytes *bytes, size_t size)
{
    bytes->data = jk_grow(bytes->data, &bytes->capacity, bytes->size + size + 1, 1);
    uint8_t *added = memset(bytes->data + bytes->size, 0, size + 1);
    bytes->size += size;
    return added;
}

void jk_bytes_append(jk_bytes *bytes, const void *data, size_t size)
{
    uint8_t *added = jk_bytes_extend(bytes, size);
    if (size > 0) {
        memcpy(added, data, size);
    }
}

void jk_bytes_append_u16(jk_bytes *bytes, uint16_t value)
{
    jk_store_u16(jk_bytes_extend(bytes, 2), value);
}

void jk_bytes_append_u32(jk_bytes *bytes, uint32_t value)
{
    jk_store_u32(jk_bytes_extend(bytes, 4), value);
}

void jk_bytes_vprintf(jk_bytes *bytes, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, arguments);
    size_t size = length > 0 ? (size_t)length : 0;
    vsnprintf((char *)jk_bytes_extend(bytes, size), size + 1, format, again);
    va_end(again);
}

void jk_bytes_printf(jk_bytes *bytes, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    jk_bytes_vprintf(bytes, format, arguments);
    va_end(arguments);
}

void jk_bytes_align(jk_bytes *bytes, size_t alignment)
{
    jk_bytes_extend(bytes, (alignment - bytes->size % alignment) % alignment);
}

const char *jk_bytes_text(const jk_bytes *bytes)
{
    return bytes->data ? (const char *)bytes->data : "";
}

void jk_bytes_free(jk_bytes *bytes)
{
    free(bytes->data);
    *bytes = (jk_bytes){0};
}
