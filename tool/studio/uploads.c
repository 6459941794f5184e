#include "studio/uploads.h"

#include <string.h>

#define MAX_BATCH_BYTES (UINT64_C(2) << 30)

enum {
    MAX_BATCH_FILES = 100000,
    MAX_NAME_BYTES = 1024,
    MAX_NAME_LEVELS = 16,
};

static void discard(jk_uploads *uploads)
{
    jk_error ignored;
    if (uploads->folder.text[0]) {
        jk_path_remove(uploads->folder.text, &ignored);
    }
    uploads->folder.text[0] = 0;
    uploads->files = uploads->bytes = 0;
}

bool jk_uploads_start(uint64_t *batch, jk_uploads *uploads, jk_error *error)
{
    pthread_mutex_lock(&uploads->lock);
    discard(uploads);
    *batch = ++uploads->batch;
    /* A child process starts in another folder, so the path must be absolute. */
    jk_path made;
    bool ok =
        jk_folder_make_temporary(&made, error) &&
        (realpath(made.text, uploads->folder.text) || jk_fail_errno(error, "open", made.text));
    if (!ok) {
        uploads->folder.text[0] = 0;
    }
    pthread_mutex_unlock(&uploads->lock);
    return ok;
}

static bool check_batch(const jk_uploads *uploads, uint64_t batch, jk_error *error)
{
    return (uploads->folder.text[0] && batch == uploads->batch) ||
           jk_fail(error, "Those files are no longer here. Drop them again.");
}

/* The folder holds only regular files and folders that were made here, so no link leads out. */
static bool check_name(const char *name, jk_error *error)
{
    bool ok = strlen(name) <= MAX_NAME_BYTES && jk_text_is_plain(name);
    for (int level = 1; ok; level++) {
        const size_t length = strcspn(name, "/");
        const bool is_dots = length <= 2 && strspn(name, ".") == length; /* or empty */
        ok = !is_dots && level <= MAX_NAME_LEVELS;
        if (!name[length]) {
            break;
        }
        name += length + 1;
    }
    return ok || jk_fail_usage(error,
                               "A file's name must be plain text, of at most %d bytes and %d "
                               "levels, and stay within what was dropped.",
                               MAX_NAME_BYTES, MAX_NAME_LEVELS);
}

static void hide_folder(char *text, const jk_uploads *uploads)
{
    const jk_path prefix = jk_path_join(uploads->folder.text, "");
    char *out = text;
    while (*text) {
        if (uploads->folder.text[0] && jk_text_starts(text, prefix.text)) {
            text += strlen(prefix.text);
        } else {
            *out++ = *text++;
        }
    }
    *out = 0;
}

static void hide_folder_within(json_t *value, const jk_uploads *uploads)
{
    if (json_is_string(value)) {
        char *text = jk_text_copy(json_string_value(value));
        hide_folder(text, uploads);
        json_string_set(value, text);
        free(text);
    }
    size_t index;
    const char *key;
    json_t *member;
    json_array_foreach (value, index, member) {
        hide_folder_within(member, uploads);
    }
    json_object_foreach (value, key, member) {
        hide_folder_within(member, uploads);
    }
}

bool jk_uploads_add(jk_uploads *uploads, uint64_t batch, const char *name, const jk_bytes *contents,
                    jk_error *error)
{
    pthread_mutex_lock(&uploads->lock);
    const jk_path path = jk_path_join(uploads->folder.text, name);
    bool ok =
        check_name(name, error) && check_batch(uploads, batch, error) &&
        ((uploads->files < MAX_BATCH_FILES && uploads->bytes + contents->size <= MAX_BATCH_BYTES) ||
         jk_fail(error, "The studio takes %s files and 2 GiB at once. Use the command line.",
                 jk_commas(MAX_BATCH_FILES).text)) &&
        (!jk_path_exists(path.text) ||
         jk_fail(error, "%s: came twice. Drop the folders that hold the two.", name)) &&
        jk_file_replace(path.text, jk_bytes_text(contents), contents->size, error);
    if (ok) {
        uploads->files++;
        uploads->bytes += contents->size;
    } else {
        hide_folder(error->message, uploads);
    }
    pthread_mutex_unlock(&uploads->lock);
    return ok;
}

json_t *jk_uploads_read(jk_uploads *uploads, uint64_t batch, jk_uploads_reader *read, void *context,
                        jk_error *error)
{
    jk_string_list names = {0}, paths = {0};
    pthread_mutex_lock(&uploads->lock);
    const bool ok = check_batch(uploads, batch, error) &&
                    jk_folder_list(&names, uploads->folder.text, error) &&
                    (names.count > 0 || jk_fail(error, "There are no files. Drop some."));
    for (size_t i = 0; i < names.count; i++) {
        jk_string_list_add(&paths, jk_path_join(uploads->folder.text, names.items[i]).text);
    }
    json_t *value = ok ? read(context, &paths, error) : NULL;
    if (value) {
        hide_folder_within(value, uploads);
    } else {
        hide_folder(error->message, uploads);
    }
    pthread_mutex_unlock(&uploads->lock);
    jk_string_list_free(&names);
    jk_string_list_free(&paths);
    return value;
}

void jk_uploads_close(jk_uploads *uploads)
{
    discard(uploads);
}
