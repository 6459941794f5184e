#include "project/reserved.h"

#include <string.h>

#include "data/dataset/edits.h"
#include "data/dataset/store.h"
#include "data/split/kept_parts.h"
#include "package/key.h"
#include "project/release_history.h"

/* An absolute path without links, as far as it exists. */
static jk_path resolve(const char *path)
{
    jk_path resolved, parent = jk_path_parent(path);
    if (realpath(path, resolved.text)) {
        return resolved;
    }
    return strcmp(parent.text, path) == 0
               ? parent
               : jk_path_join(resolve(parent.text).text, jk_path_name(path));
}

static bool is_within(const char *path, const char *place)
{
    return jk_text_starts(path, place) && strchr("/", path[strlen(place)]);
}

bool jk_reserved_check_output(const char *path, jk_error *error)
{
    static const char *const reserved[] = {
        JK_SESSIONS_FOLDER, JK_EDITS_FILE,      JK_KEPT_PARTS_FILE, JK_PRIVATE_KEY_FILE,
        JK_PUBLIC_KEY_FILE, JK_RELEASES_FOLDER, JK_RUNS_FOLDER};
    if (jk_path_exists(path) && !jk_path_is_folder(path)) {
        return true;
    }
    jk_path output = resolve(path), folder = output;
    for (char *slash; (slash = strrchr(folder.text, '/'));) {
        *slash = '\0';
        for (size_t i = 0; i < JK_COUNT(reserved); i++) {
            if (is_within(output.text, jk_path_join(folder.text, reserved[i]).text) &&
                jk_project_exists(folder.text)) {
                return jk_fail(error, "%s: the project keeps %s for itself. Name another output.",
                               path, reserved[i]);
            }
        }
    }
    return true;
}
