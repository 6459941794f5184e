#include "base/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <jansson.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/bytes.h"

char *jk_text_copy(const char *text)
{
    return jk_copy(text, strlen(text) + 1);
}

char *jk_text_format(const char *format, ...)
{
    jk_bytes text = {0};
    va_list arguments;
    va_start(arguments, format);
    jk_bytes_vprintf(&text, format, arguments);
    va_end(arguments);
    return (char *)text.data;
}

bool jk_text_starts(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool jk_text_ends(const char *text, const char *suffix)
{
    size_t length = strlen(text), tail = strlen(suffix);
    return length >= tail && strcasecmp(text + length - tail, suffix) == 0;
}

/* The length of the control character at `text`, or 0 if there is none. */
static size_t control_bytes(const char *text)
{
    const uint8_t *at = (const uint8_t *)text;
    bool is_c1 = at[0] == 0xC2 && at[1] >= 0x80 && at[1] < 0xA0;
    return is_c1 ? 2 : at[0] < 0x20 || at[0] == 0x7F;
}

void jk_text_mask_controls(char *text)
{
    for (; *text; text++) {
        if (*text != '\n' && *text != '\t') {
            memset(text, '?', control_bytes(text));
        }
    }
}

bool jk_text_is_plain(const char *text)
{
    for (const char *at = text; *at; at++) {
        if (control_bytes(at) > 0) {
            return false;
        }
    }
    json_t *validated = json_string(text);
    bool is_utf8 = validated != NULL;
    json_decref(validated);
    return is_utf8;
}

void jk_text_hex(char *out, const uint8_t *data, size_t size)
{
    static const char digits[] = "0123456789abcdef";
    for (size_t i = 0; i < size; i++) {
        *out++ = digits[data[i] >> 4];
        *out++ = digits[data[i] & 0xF];
    }
    *out = '\0';
}

jk_short_text jk_commas(uint64_t value)
{
    char digits[24];
    int count = snprintf(digits, sizeof digits, "%" PRIu64, value);
    jk_short_text result = {{0}};
    char *out = result.text;
    for (int i = 0; i < count; i++) {
        if (i > 0 && (count - i) % 3 == 0) {
            *out++ = ',';
        }
        *out++ = digits[i];
    }
    return result;
}

jk_short_text jk_counted(size_t count, const char *noun)
{
    jk_short_text result;
    snprintf(result.text, sizeof result.text, "%.30s %s%s", jk_commas(count).text, noun,
             count == 1 ? "" : "s");
    return result;
}

enum {
    LONGEST_SUGGESTION = 64
};

/* The Damerau-Levenshtein distance, ignoring case. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t a_length = strlen(a), b_length = strlen(b);
    if (a_length > LONGEST_SUGGESTION || b_length > LONGEST_SUGGESTION) {
        return SIZE_MAX;
    }
    uint8_t cost[LONGEST_SUGGESTION + 1][LONGEST_SUGGESTION + 1] = {{0}};
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            int best = (int)(i + j);
            if (i > 0 && j > 0) {
                bool differ = tolower((uint8_t)a[i - 1]) != tolower((uint8_t)b[j - 1]);
                best = JK_MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
                best = JK_MIN(best, cost[i - 1][j - 1] + differ);
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                best = JK_MIN(best, cost[i - 2][j - 2] + 1);
            }
            cost[i][j] = (uint8_t)best;
        }
    }
    return cost[a_length][b_length];
}

const char *jk_nearest_choice(const char *typed, const char *const *choices, size_t count)
{
    const char *choice = NULL;
    size_t length = strlen(typed);
    size_t nearest = length / 3 + 2;
    for (size_t i = 0; i < count; i++) {
        bool abbreviates = length >= 3 && jk_text_starts(choices[i], typed);
        size_t distance = abbreviates ? 1 : edit_distance(typed, choices[i]);
        if (distance < nearest) {
            nearest = distance;
            choice = choices[i];
        }
    }
    return choice;
}

jk_short_text jk_did_you_mean(const char *typed, const char *const *choices, size_t count)
{
    jk_short_text result = {{0}};
    const char *choice = jk_nearest_choice(typed, choices, count);
    if (choice) {
        snprintf(result.text, sizeof result.text, " Did you mean \"%s\"?", choice);
    }
    return result;
}

void jk_string_list_add(jk_string_list *names, const char *name)
{
    names->items = jk_grow(names->items, &names->capacity, names->count + 2, sizeof(char *));
    names->items[names->count++] = jk_text_copy(name);
    names->items[names->count] = NULL;
}

int jk_string_list_find(const jk_string_list *names, const char *name)
{
    for (size_t i = 0; i < names->count; i++) {
        if (strcmp(names->items[i], name) == 0) {
            return (int)i;
        }
    }
    return -1;
}

size_t jk_string_list_intern(jk_string_list *names, const char *name)
{
    int index = jk_string_list_find(names, name);
    if (index >= 0) {
        return (size_t)index;
    }
    jk_string_list_add(names, name);
    return names->count - 1;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

bool jk_string_list_equal(const jk_string_list *a, const jk_string_list *b)
{
    bool equal = a->count == b->count;
    for (size_t i = 0; equal && i < a->count; i++) {
        equal = strcmp(a->items[i], b->items[i]) == 0;
    }
    return equal;
}

void jk_string_list_sort(jk_string_list *names)
{
    if (names->count > 1) {
        qsort(names->items, names->count, sizeof(char *), compare_names);
    }
}

char *jk_string_list_join(const jk_string_list *names, const char *separator)
{
    jk_bytes joined = {0};
    jk_bytes_extend(&joined, 0);
    for (size_t i = 0; i < names->count; i++) {
        jk_bytes_printf(&joined, "%s%s", i ? separator : "", names->items[i]);
    }
    return (char *)joined.data;
}

void jk_string_list_free(jk_string_list *names)
{
    for (size_t i = 0; i < names->count; i++) {
        free(names->items[i]);
    }
    free(names->items);
    *names = (jk_string_list){0};
}
