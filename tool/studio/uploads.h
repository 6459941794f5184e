/* The files that were dropped on the page, kept under their own names in a private temporary folder
 * so that the readers can take them as they take any others. A new batch replaces the last. */
#ifndef JK_STUDIO_UPLOADS_H
#define JK_STUDIO_UPLOADS_H

#include <pthread.h>

#include "base/file.h"
#include "base/json.h"

/* Initialise the lock, and zero the rest. Any thread may call the functions. */
typedef struct {
    pthread_mutex_t lock;

    jk_path folder; /* "" if there is no batch */
    uint64_t batch; /* counts batches, so that a page never gets the files of another page */
    size_t files;
    uint64_t bytes;
} jk_uploads;

/* Deletes the last batch, and sets `batch` to the number of a new, empty one. */
bool jk_uploads_start(uint64_t *batch, jk_uploads *uploads, jk_error *error);

/* `name` is a relative path, such as "kim/rock/1.npy". One that could lead elsewhere is refused. */
bool jk_uploads_add(jk_uploads *uploads, uint64_t batch, const char *name, const jk_bytes *contents,
                    jk_error *error);

/* Reads a batch, whose top-level files and folders are `paths`. Returns a new value, or NULL. */
typedef json_t *jk_uploads_reader(void *context, const jk_string_list *paths, jk_error *error);

/* Calls `read`, and keeps the batch unchanged meanwhile. In its value and its error, the files then
 * go by the names that they were given. */
json_t *jk_uploads_read(jk_uploads *uploads, uint64_t batch, jk_uploads_reader *read, void *context,
                        jk_error *error);

void jk_uploads_close(jk_uploads *uploads);

#endif
