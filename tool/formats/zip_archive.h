/* Zip archives in memory, over libzip. What is written is deflated and undated, so the same members
 * give the same bytes. */
#ifndef JK_FORMATS_ZIP_ARCHIVE_H
#define JK_FORMATS_ZIP_ARCHIVE_H

#include <zip.h>

#include "base/file.h"

/* zip_open_from_source(), which any thread may call. */
zip_t *jk_zip_open(zip_source_t *source, int flags, zip_error_t *fault);

typedef struct {
    zip_source_t *memory;
    zip_t *archive;
    bool has_failed; /* jk_zip_finish reports it */
} jk_zip_writer;

jk_zip_writer jk_zip_start(const char *comment);

/* Takes over `contents`. */
void jk_zip_add(jk_zip_writer *writer, const char *name, jk_bytes contents);

/* Appends the archive to `out`, and frees the writer in any case. */
bool jk_zip_finish(jk_bytes *out, jk_zip_writer *writer, jk_error *error);

/* Appends an archive that unpacks to a copy of the folder, under its own name. */
bool jk_zip_folder(jk_bytes *out, const char *folder, jk_error *error);

#endif
