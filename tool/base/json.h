/* JSON files, over Jansson. */
#ifndef JK_BASE_JSON_H
#define JK_BASE_JSON_H

#include <jansson.h>

#include "base/text.h"

/* A value takes up to 80 times its text in memory, so a limit on bytes would not be enough. */
#define JK_JSON_MAX_VALUES 2000000
#define JK_JSON_MAX_DEPTH 64

/* If it is not, fills `fault`, with a line number of 0. The text may hold several values. */
bool jk_json_is_within_limits(const char *text, size_t size, json_error_t *fault);

/* json_loadb() for text from outside, within those limits. */
json_t *jk_json_parse(const void *text, size_t size, size_t flags, json_error_t *fault);

/* Reads a file of at most `limit_bytes` that holds an object, in UTF-8 or marked UTF-16. */
json_t *jk_json_read(const char *path, size_t limit_bytes, jk_error *error);

/* The text of `value`: indented, with short flat arrays and objects kept on one line. */
JK_NEVER_NULL char *jk_json_text(const json_t *value);

/* Writes one of janken's own records, with jk_file_replace. */
bool jk_json_write(const char *path, const json_t *value, jk_error *error);

/* Setters for the common types. A real that is not finite, or a NULL text, becomes null. */
void jk_json_set_int(json_t *object, const char *key, int64_t value);
void jk_json_set_real(json_t *object, const char *key, double value);
void jk_json_set_bool(json_t *object, const char *key, bool value);
void jk_json_set_text(json_t *object, const char *key, const char *value);

/* A JSON string. Bytes that are not UTF-8, as in some file names, become U+FFFD. */
json_t *jk_json_string(const char *text);
json_t *jk_json_string_list(const jk_string_list *names);

/* The string at `key`, or `fallback` if there is none. */
const char *jk_json_get_text(const json_t *object, const char *key, const char *fallback);

/* The integer at `key`, or 0. */
json_int_t jk_json_get_int(const json_t *object, const char *key);

/* Whether the string at `key` is `text`; whether one of the array's items is. */
bool jk_json_has_text(const json_t *object, const char *key, const char *text);
bool jk_json_lists_text(const json_t *array, const char *text);

#endif
