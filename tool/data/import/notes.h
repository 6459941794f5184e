/* Files that hold no frames, but say something of other files' frames: a list such as labels.csv
 * with a row for each file, 0.json beside 0.png, or a folder's meta.json. Private to the module. */
#ifndef JK_DATA_IMPORT_NOTES_H
#define JK_DATA_IMPORT_NOTES_H

#include "data/import/labels.h"

/* Drops such files, and adds what they say to the `notes` of the others. A frame has `zones`
 * numbers, or any number if that is 0. */
void jk_notes_attach(jk_found_files *found_files, const jk_vocabulary *vocabulary, size_t zones);

/* Whether the text ends as a file's name does. */
bool jk_notes_name_file(const char *text);

/* The text as an array of records, each an object of texts. Nested keys are joined with dots. A
 * table's columns without a heading are named by their place, and so is a key that is a file's
 * name, as column 1. */
json_t *jk_notes_parse(const void *bytes, size_t size);

#endif
