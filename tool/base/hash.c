#include "base/hash.h"

#include <openssl/sha.h>

#include "base/file.h"
#include "base/text.h"

jk_digest jk_sha256(const void *data, size_t size)
{
    jk_digest digest;
    SHA256(data, size, digest.bytes);
    jk_text_hex(digest.hex, digest.bytes, sizeof digest.bytes);
    return digest;
}

jk_digest jk_sha256_of_file(const char *path, size_t limit_bytes)
{
    jk_bytes contents;
    jk_error ignored;
    jk_digest digest = {0};
    if (jk_file_read(&contents, path, limit_bytes, &ignored)) {
        digest = jk_sha256(contents.data, contents.size);
    }
    jk_bytes_free(&contents);
    return digest;
}
