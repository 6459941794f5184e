#include "base/section.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#include "base/bytes.h"

jk_section jk_section_open(const json_t *object, const char *name, jk_error *error)
{
    jk_section section = {.object = object, .name = name, .error = error};
    if (object && !json_is_object(object) && !json_is_null(object)) {
        jk_error_set(error, false, "%s: must be an object, in { }.", name);
        section.failed = true;
    }
    return section;
}

void jk_section_reject(jk_section *section, const char *key, const char *format, ...)
{
    if (section->failed) {
        return;
    }
    jk_bytes reason = {0};
    va_list arguments;
    va_start(arguments, format);
    jk_bytes_vprintf(&reason, format, arguments);
    va_end(arguments);
    jk_error_set(section->error, false, "%s%s%s: %s", section->name, section->name[0] ? "." : "",
                 key, jk_bytes_text(&reason));
    jk_bytes_free(&reason);
    section->failed = true;
}

json_t *jk_section_value(jk_section *section, const char *key)
{
    assert(section->known_count < JK_COUNT(section->known));
    section->known[section->known_count++] = key;
    json_t *value = json_object_get(section->object, key);
    return section->failed || json_is_null(value) ? NULL : value;
}

int jk_section_int(jk_section *section, const char *key, int fallback, int low, int high)
{
    const json_t *value = jk_section_value(section, key);
    double number = json_number_value(value);
    if (json_is_number(value) && number == floor(number) && number >= low && number <= high) {
        return (int)number;
    }
    if (value) {
        jk_section_reject(section, key, "must be a whole number from %d to %d.", low, high);
    }
    return fallback;
}

double jk_section_real(jk_section *section, const char *key, double fallback, double low,
                       double high)
{
    const json_t *value = jk_section_value(section, key);
    double number = json_number_value(value);
    if (json_is_number(value) && number >= low && number <= high) {
        return number;
    }
    if (value) {
        jk_section_reject(section, key, "must be a number from %g to %g.", low, high);
    }
    return fallback;
}

bool jk_section_bool(jk_section *section, const char *key, bool fallback)
{
    const json_t *value = jk_section_value(section, key);
    if (value && !json_is_boolean(value)) {
        jk_section_reject(section, key, "must be true or false, without quotes.");
    }
    return json_is_boolean(value) ? json_is_true(value) : fallback;
}

const char *jk_section_text(jk_section *section, const char *key, const char *fallback)
{
    const json_t *value = jk_section_value(section, key);
    if (value && !json_is_string(value)) {
        jk_section_reject(section, key, "must be text, in double quotes.");
    }
    return json_is_string(value) ? json_string_value(value) : fallback;
}

static int index_of(const char *text, const char *const *choices, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (strcmp(text, choices[i]) == 0) {
            return (int)i;
        }
    }
    return -1;
}

static void reject_unknown(jk_section *section, const char *key, const char *what,
                           const char *typed, const char *const *choices, size_t count)
{
    jk_bytes list = {0};
    for (size_t i = 0; i < count; i++) {
        jk_bytes_printf(&list, "%s%s", i ? ", " : "", choices[i]);
    }
    jk_section_reject(section, key, "unknown %s \"%s\".%s Choose from: %s.", what, typed,
                      jk_did_you_mean(typed, choices, count).text, jk_bytes_text(&list));
    jk_bytes_free(&list);
}

int jk_section_choice(jk_section *section, const char *key, int fallback,
                      const char *const *choices, size_t count)
{
    const char *text = jk_section_text(section, key, NULL);
    int index = text ? index_of(text, choices, count) : -1;
    if (text && index < 0) {
        reject_unknown(section, key, "value", text, choices, count);
    }
    return index < 0 ? fallback : index;
}

bool jk_section_close(jk_section *section)
{
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)section->object, key, value) {
        if (index_of(key, section->known, section->known_count) < 0) {
            reject_unknown(section, key, "setting", key, section->known, section->known_count);
        }
    }
    return !section->failed;
}
