/* Finds the sessions, and the loose files of frames, under a path. Private to the module. */
#ifndef JK_DATA_IMPORT_FILE_SEARCH_H
#define JK_DATA_IMPORT_FILE_SEARCH_H

#include "base/file.h"
#include "base/json.h"

#define JK_FEWEST_ZONES 16 /* of any sensor */

/* A VL53L9CX's own block, beside its raw frames. */
#define JK_CALIBRATION_FILE "calibration.bin"

typedef struct {
    char *path;        /* as the user would type it */
    char *folder;      /* the one that it is in, from the root of the file system */
    int depth;         /* of that folder, below the path that was given, or the paths' root */
    bool may_be_stray; /* its extension promises nothing */
    bool is_dropped;   /* by the next jk_found_files_sweep() */
    jk_string_list companions; /* the files that have its frames' statuses, labels or people */
    json_t *notes; /* from other files: lists of texts, by their fields' names; may be NULL */
} jk_loose_file;

/* {0} is empty. */
typedef struct {
    jk_string_list sessions; /* their folders */
    jk_loose_file *files;
    size_t count, capacity;
    char *other_kind; /* the first file that was passed over for its extension; may be NULL */
} jk_found_files;

/* Appends, in the order that people count in: 2.png before 10.png. Hidden files, previews and files
 * of other kinds are passed over, and so are loose files where there are sessions. Several paths
 * of one depth, as a shell's * gives them, count as found below the root that they share. */
bool jk_find_files(jk_found_files *found_files, const jk_string_list *paths, jk_error *error);

/* For qsort() on strings: that order. */
int jk_compare_as_counted(const void *a, const void *b);

/* The file's path from the root of the file system. */
jk_path jk_loose_file_path(const jk_loose_file *file);

void jk_found_files_sweep(jk_found_files *found_files);

/* Drops the files that hold another quantity for one of distances, as confidence/0.png does for
 * depth/0.png, or y.npy for X.npy. Those that are of use become its `companions`. Returns how many
 * are not. */
size_t jk_found_files_pair(jk_found_files *found_files, const jk_string_list *classes);

void jk_found_files_free(jk_found_files *found_files);

#endif
