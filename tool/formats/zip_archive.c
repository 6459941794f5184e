#include "formats/zip_archive.h"

#include <string.h>

#define MAX_MEMBER_BYTES (256 * JK_MIB)

enum {
    DEFLATE_LEVEL = 1,  /* depth is noisy: higher levels cost time and save little */
    DOS_EPOCH = 0x0021, /* 1980-01-01, the earliest date that a zip can hold */
};

/* libzip 1.7 fills static variables in its first call. A second thread that comes in meanwhile
 * takes its archive for read-only. */
zip_t *jk_zip_open(zip_source_t *source, int flags, zip_error_t *fault)
{
    zip_t *archive;
#pragma omp critical(zip_open)
    archive = zip_open_from_source(source, flags, fault);
    return archive;
}

jk_zip_writer jk_zip_start(const char *comment)
{
    zip_source_t *memory = zip_source_buffer_create(NULL, 0, 0, NULL);
    zip_t *archive = memory ? jk_zip_open(memory, ZIP_TRUNCATE, NULL) : NULL;
    bool ok = archive != NULL;
    if (ok) {
        zip_source_keep(memory); /* or closing the archive would free it */
        ok = zip_set_archive_comment(archive, comment, (uint16_t)strlen(comment)) == 0;
    }
    return (jk_zip_writer){memory, archive, !ok};
}

void jk_zip_add(jk_zip_writer *writer, const char *name, jk_bytes contents)
{
    zip_t *archive = writer->archive;
    zip_source_t *source =
        writer->has_failed ? NULL : zip_source_buffer(archive, contents.data, contents.size, true);
    zip_int64_t index = source ? zip_file_add(archive, name, source, ZIP_FL_ENC_UTF_8) : -1;
    if (!source) {
        jk_bytes_free(&contents);
    } else if (index < 0) {
        zip_source_free(source);
    }
    writer->has_failed =
        index < 0 ||
        zip_set_file_compression(archive, (size_t)index, ZIP_CM_DEFLATE, DEFLATE_LEVEL) != 0 ||
        zip_file_set_dostime(archive, (size_t)index, 0, DOS_EPOCH, 0) != 0;
}

static bool copy_source(jk_bytes *out, zip_source_t *source)
{
    zip_stat_t status;
    if (zip_source_stat(source, &status) != 0 || zip_source_open(source) != 0) {
        return false;
    }
    zip_int64_t count = zip_source_read(source, jk_bytes_extend(out, status.size), status.size);
    zip_source_close(source);
    return count == (zip_int64_t)status.size;
}

bool jk_zip_finish(jk_bytes *out, jk_zip_writer *writer, jk_error *error)
{
    bool ok = !writer->has_failed && zip_close(writer->archive) == 0;
    if (!ok) {
        jk_error_set(error, false, "Cannot pack a zip archive: %s.",
                     writer->archive ? zip_strerror(writer->archive) : "out of memory");
        zip_discard(writer->archive);
    }
    ok = ok && (copy_source(out, writer->memory) || jk_fail(error, "Cannot pack a zip archive."));
    zip_source_free(writer->memory);
    return ok;
}

static bool add_path(jk_zip_writer *writer, const char *path, const char *name, jk_error *error)
{
    if (!jk_path_is_folder(path)) {
        jk_bytes contents;
        bool ok = jk_file_read(&contents, path, MAX_MEMBER_BYTES, error);
        jk_zip_add(writer, name, contents);
        return ok;
    }
    jk_string_list entries;
    bool ok = jk_folder_list(&entries, path, error);
    for (size_t i = 0; ok && i < entries.count; i++) {
        ok = add_path(writer, jk_path_join(path, entries.items[i]).text,
                      jk_path_join(name, entries.items[i]).text, error);
    }
    jk_string_list_free(&entries);
    return ok;
}

bool jk_zip_folder(jk_bytes *out, const char *folder, jk_error *error)
{
    jk_zip_writer writer = jk_zip_start("");
    bool ok = add_path(&writer, folder, jk_path_name(folder), error);
    return jk_zip_finish(out, &writer, error) && ok;
}
