/* The checks and writes that banks and installations are made of. */
#include <string.h>

#include "internal.h"

jk_status jk_vault_open(jk_vault *vault)
{
    uint8_t bytes[JK_ANCHOR_BYTES];
    jk_anchor anchor;
    vault->anchor = (jk_anchor){0};
    const jk_flash *flash = vault->flash;
    if (flash->read(flash->context, vault->layout->anchor, bytes, sizeof bytes) != JK_OK) {
        return JK_ERR_IO;
    }
    if (jk_anchor_decode(&anchor, bytes) != JK_OK) {
        return JK_ERR_NOT_FOUND;
    }
    if (anchor.target_id != vault->target->id) {
        return JK_ERR_TARGET;
    }
    vault->anchor = anchor;
    return JK_OK;
}

jk_status jk_vault_check(const jk_vault *vault, uint32_t address, uint32_t size,
                         const uint8_t sha256[JK_SHA256_BYTES], uint8_t *ram)
{
    jk_hash_state hash;
    vault->crypto->sha256_start(&hash);
    uint8_t passing[1024];
    for (uint32_t done = 0; done < size; done += sizeof passing) {
        uint32_t count = size - done < sizeof passing ? size - done : sizeof passing;
        uint8_t *chunk = ram ? ram + done : passing;
        if (vault->flash->read(vault->flash->context, address + done, chunk, count) != JK_OK) {
            return JK_ERR_IO;
        }
        vault->crypto->sha256_add(&hash, chunk, count);
    }
    uint8_t digest[JK_SHA256_BYTES];
    vault->crypto->sha256_end(&hash, digest);
    return memcmp(digest, sha256, sizeof digest) == 0 ? JK_OK : JK_ERR_CHECKSUM;
}

jk_status jk_vault_check_fit(const jk_vault *vault, const jk_manifest *manifest)
{
    if (manifest->target_id != vault->target->id) {
        return JK_ERR_TARGET;
    }
    bool fits = manifest->image_bytes <= vault->target->max_bytes[jk_kind_index(manifest->kind)] &&
                manifest->image_bytes <= jk_vault_bank(vault, manifest->kind)->slot_bytes;
    return fits ? JK_OK : JK_ERR_TOO_LARGE;
}

jk_status jk_vault_check_signature(const jk_vault *vault, const jk_manifest *manifest)
{
    if (!vault->anchor.has_key) {
        return JK_ERR_NO_KEY;
    }
    uint8_t bytes[JK_MANIFEST_BYTES], digest[JK_SHA256_BYTES];
    jk_hash_state hash;
    jk_manifest_encode(bytes, manifest);
    vault->crypto->sha256_start(&hash);
    vault->crypto->sha256_add(&hash, bytes, JK_MANIFEST_SIGNED_BYTES);
    vault->crypto->sha256_end(&hash, digest);
    bool is_signed = vault->crypto->verify(vault->anchor.key, digest, manifest->signature);
    return is_signed ? JK_OK : JK_ERR_SIGNATURE;
}

/* A sector that reads as erased is erased again: a cut erase can look like a finished one. */
jk_status jk_vault_put_page(const jk_vault *vault, uint32_t address,
                            const uint8_t page[JK_FLASH_PAGE_BYTES])
{
    const jk_flash *flash = vault->flash;
    if (address % flash->sector_bytes == 0 && flash->erase(flash->context, address) != JK_OK) {
        return JK_ERR_IO;
    }
    return flash->program(flash->context, address, page);
}
