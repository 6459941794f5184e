/* Strings, and lists of them. Returned `char *` are the caller's to free. */
#ifndef JK_BASE_TEXT_H
#define JK_BASE_TEXT_H

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"
#include "base/memory.h"

JK_NEVER_NULL char *jk_text_copy(const char *text);
JK_NEVER_NULL char *jk_text_format(const char *format, ...) JK_PRINTF(1, 2);
bool jk_text_starts(const char *text, const char *prefix);

/* Ignores ASCII case, as file extensions want. */
bool jk_text_ends(const char *text, const char *suffix);

/* Whether `text` is UTF-8 without control characters, so that it is safe to print. */
bool jk_text_is_plain(const char *text);

/* Turns control characters other than newline and tab into '?'. Messages quote files and their
 * names, which must not send escape sequences to the terminal. */
void jk_text_mask_controls(char *text);

/* Writes 2 * size lower-case digits and a NUL. */
void jk_text_hex(char *out, const uint8_t *data, size_t size);

/* Small results returned by value, for use within one call: printf("%s", jk_commas(n).text). */
typedef struct {
    char text[128];
} jk_short_text;

/* 1234567 as "1,234,567". */
jk_short_text jk_commas(uint64_t value);

/* "1 frame", "1,120 frames". */
jk_short_text jk_counted(size_t count, const char *noun);

/* The choice nearest to `typed`, or NULL when none is near. */
const char *jk_nearest_choice(const char *typed, const char *const *choices, size_t count);

/* ` Did you mean "x"?` for that choice, or "". */
jk_short_text jk_did_you_mean(const char *typed, const char *const *choices, size_t count);

/* A list that owns its strings. {0} is empty. Once filled, items[count] is NULL, as argv wants. */
typedef struct {
    char **items;
    size_t count, capacity;
} jk_string_list;

void jk_string_list_add(jk_string_list *names, const char *name);

/* The index of `name`, or -1. */
int jk_string_list_find(const jk_string_list *names, const char *name);

/* The index of `name`, which is added if it is new. */
size_t jk_string_list_intern(jk_string_list *names, const char *name);

bool jk_string_list_equal(const jk_string_list *a, const jk_string_list *b);
void jk_string_list_sort(jk_string_list *names);
JK_NEVER_NULL char *jk_string_list_join(const jk_string_list *names, const char *separator);
void jk_string_list_free(jk_string_list *names);

#endif
