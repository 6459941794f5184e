/* The checks and writes that banks and installations are made of. */
#include <string.h>

#include "internal.h"

jk_status jk_store_open(jk_store *store)
{
    uint8_t bytes[JK_ANCHOR_BYTES];
    jk_anchor anchor;
    store->anchor = (jk_anchor){0};
    const jk_flash *flash = store->flash;
    if (flash->read(flash->context, store->layout->anchor, bytes, sizeof bytes) != JK_OK) {
        return JK_ERR_IO;
    }
    if (jk_anchor_decode(&anchor, bytes) != JK_OK) {
        return JK_ERR_NOT_FOUND;
    }
    if (anchor.target_id != store->target->id) {
        return JK_ERR_TARGET;
    }
    store->anchor = anchor;
    return JK_OK;
}

jk_status jk_store_check(const jk_store *store, uint32_t address, uint32_t size,
                         const uint8_t sha256[JK_SHA256_BYTES], uint8_t *ram)
{
    jk_hash_state hash;
    store->crypto->sha256_start(&hash);
    uint8_t passing[1024];
    for (uint32_t done = 0; done < size; done += sizeof passing) {
        uint32_t count = size - done < sizeof passing ? size - done : sizeof passing;
        uint8_t *chunk = ram ? ram + done : passing;
        if (store->flash->read(store->flash->context, address + done, chunk, count) != JK_OK) {
            return JK_ERR_IO;
        }
        store->crypto->sha256_add(&hash, chunk, count);
    }
    uint8_t digest[JK_SHA256_BYTES];
    store->crypto->sha256_end(&hash, digest);
    return memcmp(digest, sha256, sizeof digest) == 0 ? JK_OK : JK_ERR_CHECKSUM;
}

jk_status jk_store_check_fit(const jk_store *store, const jk_manifest *manifest)
{
    if (manifest->target_id != store->target->id) {
        return JK_ERR_TARGET;
    }
    bool fits = manifest->image_bytes <= store->target->max_bytes[jk_kind_index(manifest->kind)] &&
                manifest->image_bytes <= jk_store_bank(store, manifest->kind)->slot_bytes;
    return fits ? JK_OK : JK_ERR_TOO_LARGE;
}

jk_status jk_store_check_signature(const jk_store *store, const jk_manifest *manifest)
{
    if (!store->anchor.has_key) {
        return JK_ERR_NO_KEY;
    }
    uint8_t bytes[JK_MANIFEST_BYTES], digest[JK_SHA256_BYTES];
    jk_hash_state hash;
    jk_manifest_encode(bytes, manifest);
    store->crypto->sha256_start(&hash);
    store->crypto->sha256_add(&hash, bytes, JK_MANIFEST_SIGNED_BYTES);
    store->crypto->sha256_end(&hash, digest);
    bool is_signed = store->crypto->verify(store->anchor.key, digest, manifest->signature);
    return is_signed ? JK_OK : JK_ERR_SIGNATURE;
}

/* A sector that reads as erased is erased again: a cut erase can look like a finished one. */
jk_status jk_store_put_page(const jk_store *store, uint32_t address,
                            const uint8_t page[JK_FLASH_PAGE_BYTES])
{
    const jk_flash *flash = store->flash;
    if (address % flash->sector_bytes == 0 && flash->erase(flash->context, address) != JK_OK) {
        return JK_ERR_IO;
    }
    return flash->program(flash->context, address, page);
}
