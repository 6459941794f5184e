#ifndef JK_BASE_HASH_H
#define JK_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint8_t bytes[32];
    char hex[65];
} jk_digest;

jk_digest jk_sha256(const void *data, size_t size);

/* Of a file's contents. `hex` is "" if it cannot be read, or is over the limit. */
jk_digest jk_sha256_of_file(const char *path, size_t limit_bytes);

#endif
