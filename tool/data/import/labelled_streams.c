/* Finds the recordings that have labels beside them. */
#include <stdio.h>
#include <string.h>

#include "data/import/stream_labels.h"

#define MAX_FOLDER_DEPTH 8

jk_path jk_stream_labels_path(const char *recording)
{
    const char *dot = strrchr(jk_path_name(recording), '.');
    size_t length =
        dot && !jk_path_is_folder(recording) ? (size_t)(dot - recording) : strlen(recording);
    while (length > 1 && recording[length - 1] == '/') {
        length--;
    }
    jk_path path;
    snprintf(path.text, sizeof path.text, "%.*s" JK_STREAM_LABELS_SUFFIX, (int)length, recording);
    return path;
}

static bool has_labels(const char *path)
{
    return !jk_text_ends(path, JK_STREAM_LABELS_SUFFIX) &&
           jk_path_exists(jk_stream_labels_path(path).text);
}

/* `recordings` from `first` on were found in the folder of `labels`. */
static bool check_one_recording(const char *labels, const jk_string_list *recordings, size_t first,
                                jk_error *error)
{
    size_t count = 0;
    for (size_t i = first; i < recordings->count; i++) {
        count += strcmp(jk_stream_labels_path(recordings->items[i]).text, labels) == 0;
    }
    return count == 1 ||
           jk_fail(error, "%s: has %s of its name beside it. Name the recording, not the folder.",
                   labels, count ? "several files" : "no recording");
}

static bool search(jk_string_list *recordings, const char *path, int depth, jk_error *error)
{
    if (has_labels(path)) {
        jk_string_list_add(recordings, path);
        return true;
    }
    if (depth == MAX_FOLDER_DEPTH || !jk_path_is_folder(path)) {
        return true;
    }
    jk_string_list names = {0};
    size_t first = recordings->count;
    bool ok = jk_folder_list(&names, path, error);
    for (size_t i = 0; ok && i < names.count; i++) {
        ok = names.items[i][0] == '.' ||
             search(recordings, jk_path_join(path, names.items[i]).text, depth + 1, error);
    }
    for (size_t i = 0; ok && i < names.count; i++) {
        ok = names.items[i][0] == '.' || !jk_text_ends(names.items[i], JK_STREAM_LABELS_SUFFIX) ||
             check_one_recording(jk_path_join(path, names.items[i]).text, recordings, first, error);
    }
    jk_string_list_free(&names);
    return ok;
}

bool jk_find_labelled_streams(jk_string_list *recordings, const char *path, jk_error *error)
{
    return search(recordings, path, 0, error);
}
