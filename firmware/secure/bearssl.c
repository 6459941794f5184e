#include <bearssl.h>
#include <string.h>

#include "secure/secure.h"

_Static_assert(sizeof(br_sha256_context) <= sizeof(jk_hash_state), "no room for BearSSL's state");

static void sha256_start(jk_hash_state *state)
{
    br_sha256_init((br_sha256_context *)state);
}

static void sha256_add(jk_hash_state *state, const void *data, size_t size)
{
    br_sha256_update((br_sha256_context *)state, data, size);
}

static void sha256_end(jk_hash_state *state, uint8_t digest[JK_SHA256_BYTES])
{
    br_sha256_out((br_sha256_context *)state, digest);
}

static bool verify(const uint8_t key[JK_PUBLIC_KEY_BYTES], const uint8_t digest[JK_SHA256_BYTES],
                   const uint8_t signature[JK_SIGNATURE_BYTES])
{
    uint8_t point[1 + JK_PUBLIC_KEY_BYTES] = {0x04}; /* SEC 1's tag for an uncompressed point */
    memcpy(point + 1, key, JK_PUBLIC_KEY_BYTES);
    const br_ec_public_key public_key = {BR_EC_secp256r1, point, sizeof point};
    return br_ecdsa_i31_vrfy_raw(&br_ec_p256_m31, digest, JK_SHA256_BYTES, &public_key, signature,
                                 JK_SIGNATURE_BYTES) == 1;
}

const jk_crypto jk_bearssl = {sha256_start, sha256_add, sha256_end, verify};
