#include <string.h>

#include "base/overwrite.h"
#include "formats/npy.h"
#include "formats/zip_archive.h"

static bool fail_damaged(jk_error *error, const char *name, const char *reason)
{
    return jk_fail(error, "%s: is not a whole NPZ file (%s). Copy or save it again.", name, reason);
}

/* libzip would list millions before we could count them, so look for the mark of each entry. */
static bool has_too_many_members(const uint8_t *bytes, size_t size)
{
    size_t count = 0;
    for (const uint8_t *at = bytes; count <= JK_NPZ_MAX_ARRAYS; at++, count++) {
        at = memmem(at, size - (size_t)(at - bytes), "PK\x01\x02", 4);
        if (!at) {
            return false;
        }
    }
    return true;
}

static zip_t *open_archive(const void *bytes, size_t size, const char *name, jk_error *error)
{
    if (size == 0) {
        fail_damaged(error, name, "it is empty");
        return NULL;
    }
    if (has_too_many_members(bytes, size)) {
        jk_error_set(error, false,
                     "%s: is over the limit of %s arrays. Stack them, or save it in parts.", name,
                     jk_commas(JK_NPZ_MAX_ARRAYS).text);
        return NULL;
    }
    zip_error_t fault;
    zip_error_init(&fault);
    zip_source_t *source = zip_source_buffer_create(bytes, size, 0, &fault);
    zip_t *archive = source ? jk_zip_open(source, ZIP_RDONLY, &fault) : NULL;
    if (!archive) {
        fail_damaged(error, name, zip_error_strerror(&fault));
        zip_source_free(source);
    }
    zip_error_fini(&fault);
    return archive;
}

/* Goes by the directory alone, so that nothing is inflated before a refusal. */
static bool check_size(zip_t *archive, size_t count, size_t limit_bytes, const char *name,
                       jk_error *error)
{
    size_t room = limit_bytes;
    for (size_t i = 0; i < count; i++) {
        zip_stat_t status;
        if (zip_stat_index(archive, i, 0, &status) != 0) {
            return fail_damaged(error, name, zip_strerror(archive));
        }
        if (status.size > room) {
            return jk_fail(error,
                           "%s: is over the limit of %zu MiB once inflated. Save it in parts.",
                           name, limit_bytes / JK_MIB);
        }
        room -= status.size;
    }
    return true;
}

static bool read_member(jk_npz *npz, zip_t *archive, size_t index, const char *name,
                        jk_error *error)
{
    zip_stat_t status;
    if (zip_stat_index(archive, index, 0, &status) != 0 || !jk_text_ends(status.name, ".npy") ||
        !jk_text_is_plain(status.name) || strchr(status.name, '/')) {
        return true;
    }
    zip_file_t *member = zip_fopen_index(archive, index, 0);
    if (!member) {
        return fail_damaged(error, name, zip_strerror(archive));
    }
    /* Reading past the end makes libzip verify the CRC. */
    uint8_t *bytes = jk_alloc(status.size + 1, 1);
    char *key = jk_text_format("%.*s", (int)(strlen(status.name) - strlen(".npy")), status.name);
    bool ok = (zip_fread(member, bytes, status.size) == (zip_int64_t)status.size &&
               zip_fread(member, bytes + status.size, 1) == 0) ||
              fail_damaged(error, name, "an array has the wrong length or checksum");
    ok = ok && jk_npz_add(npz, key, bytes, status.size, name, error);
    zip_fclose(member);
    free(key);
    free(bytes);
    return ok;
}

static bool read_archive(jk_npz *npz, const void *bytes, size_t size, size_t limit_bytes,
                         const char *name, jk_error *error)
{
    zip_t *archive = open_archive(bytes, size, name, error);
    size_t count = archive ? (size_t)zip_get_num_entries(archive, 0) : 0;
    bool ok = archive && check_size(archive, count, limit_bytes, name, error);
    for (size_t i = 0; ok && i < count; i++) {
        ok = read_member(npz, archive, i, name, error);
    }
    zip_discard(archive);
    return ok;
}

bool jk_npz_parse(jk_npz *npz, const void *bytes, size_t size, size_t limit_bytes, const char *name,
                  jk_error *error)
{
    *npz = (jk_npz){0};
    bool ok = size > 0 && memcmp(bytes, JK_NPY_MAGIC, 1) == 0
                  ? jk_npz_add(npz, "", bytes, size, name, error)
                  : read_archive(npz, bytes, size, limit_bytes, name, error);
    if (!ok) {
        jk_npz_free(npz);
    }
    return ok;
}

bool jk_npz_read(jk_npz *npz, const char *path, jk_error *error)
{
    *npz = (jk_npz){0};
    jk_bytes file;
    bool ok = jk_file_read(&file, path, JK_ARRAY_MAX_BYTES, error) &&
              jk_npz_parse(npz, file.data, file.size, JK_ARRAY_MAX_BYTES, path, error);
    jk_bytes_free(&file);
    return ok;
}

size_t jk_npz_count_values(const void *bytes, size_t size, const char *key)
{
    zip_t *archive = open_archive(bytes, size, "", &(jk_error){0});
    char *name = jk_text_format("%s.npy", key);
    zip_int64_t chosen = archive ? zip_name_locate(archive, name, 0) : -1;
    size_t most = 0;
    for (zip_int64_t i = 0; archive && i < zip_get_num_entries(archive, 0); i++) {
        zip_file_t *member =
            chosen < 0 || i == chosen ? zip_fopen_index(archive, (size_t)i, 0) : NULL;
        if (member) {
            uint8_t header[1024];
            zip_int64_t length = zip_fread(member, header, sizeof header);
            size_t count = jk_npy_count_values(header, (size_t)JK_MAX(length, 0));
            most = JK_MAX(most, count);
            zip_fclose(member);
        }
    }
    zip_discard(archive);
    free(name);
    return most;
}

const jk_array *jk_npz_find(const jk_npz *npz, const char *key)
{
    int index = jk_string_list_find(&npz->keys, key);
    return index < 0 ? NULL : &npz->arrays[index];
}

void jk_npz_free(jk_npz *npz)
{
    for (size_t i = 0; i < npz->keys.count; i++) {
        jk_array_free(&npz->arrays[i]);
    }
    free(npz->arrays);
    jk_string_list_free(&npz->keys);
    jk_string_list_free(&npz->texts);
    *npz = (jk_npz){0};
}

static bool encode(jk_bytes *out, const jk_npz_entry *entries, size_t count, const char *comment,
                   jk_error *error)
{
    jk_zip_writer writer = jk_zip_start(comment);
    for (size_t i = 0; i < count; i++) {
        jk_bytes member = {0};
        jk_npy_encode(&member, &entries[i].array);
        char *name = jk_text_format("%s.npy", entries[i].key);
        jk_zip_add(&writer, name, member);
        free(name);
    }
    return jk_zip_finish(out, &writer, error);
}

bool jk_npz_encode(jk_bytes *out, const jk_npz_entry *entries, size_t count, jk_error *error)
{
    return encode(out, entries, count, "", error);
}

bool jk_npz_write(const char *path, const jk_npz_entry *entries, size_t count, jk_error *error)
{
    jk_bytes file = {0};
    bool ok = encode(&file, entries, count, JK_OUTPUT_MARK "`.", error) &&
              jk_file_write(path, file.data, file.size, error);
    jk_bytes_free(&file);
    return ok;
}
