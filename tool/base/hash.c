#include "base/hash.h"

#include <openssl/sha.h>

#include "base/text.h"

jk_digest jk_sha256(const void *data, size_t size)
{
    jk_digest digest;
    SHA256(data, size, digest.bytes);
    jk_text_hex(digest.hex, digest.bytes, sizeof digest.bytes);
    return digest;
}
