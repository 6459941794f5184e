#include "data/import/file_search.h"

#include <errno.h>
#include <fts.h>
#include <string.h>
#include <sys/stat.h>

#include "base/progress.h"
#include "data/dataset/rows.h"
#include "data/import/roles.h"

#define MAX_DEPTH 32
#define PROMISING "png|npy|npz|csv|tsv|n6df|tif|tiff"
#define PROMISES_FRAMES "*.@(" PROMISING ")"
#define MAY_HAVE_FRAMES "*.@(" PROMISING "|txt|dat|bin|raw|log|json|jsonl|ndjson|yaml|yml|labels)"
#define CLUTTER                                                                                    \
    "@(.*|~$*|previews|__MACOSX|@eaDir|$RECYCLE.BIN|System Volume Information|lost+found|"         \
    "Thumbs.db|desktop.ini)"

/* A picture of a frame that is also there as numbers, or the calibration for raw frames. */
static bool is_auxiliary(const char *path)
{
    if (!jk_text_ends(path, ".depth.png")) {
        return jk_text_ends(path, ".preview.png") ||
               strcmp(jk_path_name(path), JK_CALIBRATION_FILE) == 0;
    }
    char *npz = jk_text_format("%.*s.npz", (int)(strlen(path) - strlen(".depth.png")), path);
    bool exists = jk_path_exists(npz);
    free(npz);
    return exists;
}

static bool add_file(jk_found_files *found_files, const char *path, const char *folder, int depth,
                     jk_error *error)
{
    found_files->files = jk_grow(found_files->files, &found_files->capacity, found_files->count + 1,
                                 sizeof(jk_loose_file));
    found_files->files[found_files->count++] =
        (jk_loose_file){jk_text_copy(path), jk_text_copy(folder), depth,
                        .may_be_stray = !jk_name_fits(path, PROMISES_FRAMES)};
    return jk_frame_count_check(found_files->count, path, error);
}

static void drop_files_from(jk_found_files *found_files, size_t first)
{
    for (; found_files->count > first; found_files->count--) {
        free(found_files->files[found_files->count - 1].path);
        free(found_files->files[found_files->count - 1].folder);
        jk_string_list_free(&found_files->files[found_files->count - 1].companions);
        json_decref(found_files->files[found_files->count - 1].notes);
    }
}

int jk_compare_as_counted(const void *a, const void *b)
{
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

static int compare_entries(const FTSENT **a, const FTSENT **b)
{
    return strverscmp((*a)->fts_name, (*b)->fts_name);
}

/* Two links to the next folder, in each of 30, would make a billion ways down. */
static bool was_followed(json_t *links, const char *path)
{
    struct stat status;
    if (lstat(path, &status) != 0 || !S_ISLNK(status.st_mode)) {
        return false;
    }
    char *key = jk_text_format("%ju %ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
    bool was = json_object_get(links, key) != NULL;
    json_object_set(links, key, json_true());
    free(key);
    return was;
}

/* `absolute` is the folder's path from the root of the file system. */
static bool walk_folder(jk_found_files *found_files, const char *folder, const char *absolute,
                        int depth, jk_error *error)
{
    FTS *tree = fts_open((char *[]){(char *)folder, NULL}, FTS_LOGICAL, compare_entries);
    json_t *links = json_object();
    bool ok = tree || jk_fail_errno(error, "list", folder);
    for (FTSENT *entry; ok && (entry = fts_read(tree));) {
        const char *below = entry->fts_path + strlen(folder), *name = entry->fts_name;
        below += *below == '/';
        jk_path path = jk_path_join(*below ? folder : ".", *below ? below : folder);
        int kind = entry->fts_info, level = depth + entry->fts_level;
        if (kind == FTS_DP || kind == FTS_DC || (*below && jk_name_fits(name, CLUTTER)) ||
            (kind == FTS_D && was_followed(links, path.text))) {
            fts_set(tree, entry, FTS_SKIP);
        } else if (kind == FTS_DNR || kind == FTS_ERR) {
            errno = entry->fts_errno;
            ok = jk_fail_errno(error, "list", path.text);
        } else if (kind == FTS_D &&
                   jk_path_exists(jk_path_join(path.text, JK_METADATA_FILE).text)) {
            jk_string_list_add(&found_files->sessions, path.text);
            fts_set(tree, entry, FTS_SKIP);
        } else if (kind == FTS_D) {
            ok = level <= MAX_DEPTH ||
                 jk_fail(error, "%s: is over the limit of %d folders deep. Name a nearer folder.",
                         path.text, MAX_DEPTH);
        } else if (!jk_name_fits(name, MAY_HAVE_FRAMES)) {
            found_files->other_kind =
                found_files->other_kind ? found_files->other_kind : jk_text_copy(path.text);
        } else if (kind != FTS_DEFAULT && !is_auxiliary(path.text)) {
            /* A broken link is kept, to be reported when it is read. A pipe would hang the reader.
             */
            ok =
                add_file(found_files, path.text,
                         jk_path_parent(jk_path_join(absolute, below).text).text, level - 1, error);
        }
    }
    if (tree) {
        fts_close(tree);
    }
    json_decref(links);
    return ok;
}

/* Beside sessions lie plots, reports and prepared copies of the same frames. */
static void drop_files_beside_sessions(jk_found_files *found_files, size_t first, const char *path)
{
    size_t promising = 0;
    for (size_t i = first; i < found_files->count; i++) {
        promising += !found_files->files[i].may_be_stray;
    }
    if (promising > 0) {
        jk_note("%s: passed over %s outside its sessions. To read one, name it or its folder.",
                path, jk_counted(promising, "file").text);
    }
    drop_files_from(found_files, first);
}

static bool walk_path(jk_found_files *found_files, const char *path, int depth, jk_error *error)
{
    struct stat status;
    bool exists = stat(path, &status) == 0, is_folder = exists && S_ISDIR(status.st_mode);
    jk_path parent = jk_path_parent(path), absolute;
    if (!exists || !realpath(is_folder ? path : parent.text, absolute.text)) {
        return jk_fail_errno(error, "read", path);
    }
    if (!is_folder && strcmp(jk_path_name(path), JK_METADATA_FILE) == 0) {
        jk_string_list_add(&found_files->sessions, parent.text);
        return true;
    }
    if (!is_folder) {
        return add_file(found_files, path, absolute.text, JK_MAX(depth - 1, 0), error);
    }
    size_t sessions = found_files->sessions.count, files = found_files->count;
    bool ok = walk_folder(found_files, path, absolute.text, depth, error);
    if (found_files->sessions.count > sessions) {
        drop_files_beside_sessions(found_files, files, path);
    }
    return ok;
}

static int count_names(const char *path)
{
    int count = 0;
    for (const char *at = path; *at; at++) {
        count += *at != '/' && (at == path || at[-1] == '/');
    }
    return count;
}

/* How far the paths lie below the root that they share; 0 unless all lie equally far. */
static int depth_below_root(const jk_string_list *paths)
{
    int depth = 0;
    for (size_t i = 1; i < paths->count; i++) {
        const char *first = paths->items[0], *path = paths->items[i];
        if (count_names(path) != count_names(first)) {
            return 0;
        }
        size_t shared = 0;
        for (size_t at = 0; path[at] && path[at] == first[at]; at++) {
            shared = path[at] == '/' ? at + 1 : shared;
        }
        depth = strcmp(path, first) ? JK_MAX(depth, count_names(path + shared)) : depth;
    }
    return depth;
}

bool jk_find_files(jk_found_files *found_files, const jk_string_list *paths, jk_error *error)
{
    char **sorted = jk_copy(paths->items, paths->count * sizeof *sorted);
    qsort(sorted, paths->count, sizeof *sorted, jk_compare_as_counted);
    int depth = depth_below_root(paths);
    bool ok = true;
    for (size_t i = 0; ok && i < paths->count; i++) {
        bool repeated = i > 0 && strcmp(sorted[i], sorted[i - 1]) == 0;
        /* Among several paths are the ones that a shell's * caught. Hidden ones were meant. */
        const char *name = jk_path_name(sorted[i]);
        bool is_hidden = name[0] == '.' && name[1] != '_';
        bool caught = paths->count > 1 &&
                      (is_auxiliary(sorted[i]) || (!is_hidden && jk_name_fits(name, CLUTTER)));
        ok = repeated || caught || walk_path(found_files, sorted[i], depth, error);
    }
    free(sorted);
    return ok;
}

jk_path jk_loose_file_path(const jk_loose_file *file)
{
    return jk_path_join(file->folder, jk_path_name(file->path));
}

void jk_found_files_sweep(jk_found_files *found_files)
{
    jk_loose_file *files = found_files->files;
    size_t kept = 0;
    for (size_t i = 0; i < found_files->count; i++) {
        jk_loose_file file = files[i];
        if (!file.is_dropped) {
            files[i] = files[kept];
            files[kept++] = file;
        }
    }
    drop_files_from(found_files, kept);
}

void jk_found_files_free(jk_found_files *found_files)
{
    drop_files_from(found_files, 0);
    free(found_files->files);
    free(found_files->other_kind);
    jk_string_list_free(&found_files->sessions);
    *found_files = (jk_found_files){0};
}
