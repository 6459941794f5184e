#include "base/json.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/decode.h"
#include "base/file.h"

/* Looks at brackets and commas alone, so that a refusal comes before any allocation. */
bool jk_json_is_within_limits(const char *text, size_t size, json_error_t *fault)
{
    size_t values = 0;
    ptrdiff_t depth = 0;
    bool in_string = false;
    for (size_t i = 0; i < size && values <= JK_JSON_MAX_VALUES && depth <= JK_JSON_MAX_DEPTH;
         i++) {
        if (in_string || text[i] == '"') {
            in_string ^= text[i] == '"';
            i += text[i] == '\\';
        } else {
            bool opens = text[i] == '[' || text[i] == '{';
            values += opens || text[i] == ',';
            depth += opens - (text[i] == ']' || text[i] == '}');
        }
    }
    if (values <= JK_JSON_MAX_VALUES && depth <= JK_JSON_MAX_DEPTH) {
        return true;
    }
    *fault = (json_error_t){0};
    snprintf(fault->text, sizeof fault->text, "it is over the limit of %.20s values or %d levels",
             jk_commas(JK_JSON_MAX_VALUES).text, JK_JSON_MAX_DEPTH);
    return false;
}

json_t *jk_json_parse(const void *text, size_t size, size_t flags, json_error_t *fault)
{
    return jk_json_is_within_limits(text, size, fault) ? json_loadb(text, size, flags, fault)
                                                       : NULL;
}

static jk_error explain(const json_error_t *fault)
{
    jk_error why;
    switch (json_error_code(fault)) {
    case json_error_null_character:
    case json_error_null_byte_in_key:
        jk_error_set(&why, false, "text cannot hold the character \\u0000. Remove it");
        break;
    case json_error_numeric_overflow:
        jk_error_set(&why, false, "this number is too large. Correct it");
        break;
    case json_error_duplicate_key:
        jk_error_set(&why, false, "%s. Merge the two, or remove one", fault->text);
        break;
    default:
        jk_error_set(&why, false,
                     "%s. Correct it: JSON has no comments, and no comma before a } or ]",
                     fault->text);
    }
    return why;
}

static json_t *parse_object(const jk_bytes *text, const char *path, jk_error *error)
{
    json_error_t fault;
    json_t *value = jk_json_parse(jk_bytes_text(text), text->size, JSON_REJECT_DUPLICATES, &fault);
    if (json_is_object(value)) {
        return value;
    }
    if (value) {
        jk_error_set(error, false, "%s: holds a list. Make it one JSON object, in { }.", path);
    } else if (fault.line == 0) {
        jk_error_set(error, false, "%s: %s. Check that it is the file you meant.", path,
                     fault.text);
    } else {
        jk_error_set(error, false, "%s:%d:%d: %s.", path, fault.line, fault.column,
                     explain(&fault).message);
    }
    json_decref(value);
    return NULL;
}

json_t *jk_json_read(const char *path, size_t limit_bytes, jk_error *error)
{
    jk_bytes file, text = {0};
    bool ok = jk_file_read(&file, path, limit_bytes, error) &&
              (jk_decode_text(&text, file.data, file.size) ||
               jk_fail(error, "%s: holds bytes that are not text. Save it as UTF-8.", path));
    jk_bytes_free(&file);
    json_t *object = ok ? parse_object(&text, path, error) : NULL;
    jk_bytes_free(&text);
    return object;
}

static int append_chunk(const char *chunk, size_t size, void *text)
{
    jk_bytes_append(text, chunk, size);
    return 0;
}

static void append_flat(jk_bytes *text, const json_t *value)
{
    /* 15 digits print 0.001 as typed, and still carry any float32 exactly. */
    json_dump_callback(value, append_chunk, text, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
}

static void append_indented(jk_bytes *text, const json_t *value, int indent)
{
    enum {
        LONGEST_FLAT = 88
    };
    size_t start = text->size;
    append_flat(text, value);
    bool is_object = json_is_object(value);
    size_t count = is_object ? json_object_size(value) : json_array_size(value);
    if (count == 0 || (indent > 0 && text->size - start <= LONGEST_FLAT)) {
        return;
    }
    text->size = start;
    jk_bytes_append(text, is_object ? "{" : "[", 1);
    void *member = json_object_iter((json_t *)value);
    for (size_t i = 0; i < count; i++) {
        jk_bytes_printf(text, "%s\n%*s", i ? "," : "", indent + 2, "");
        const json_t *item = json_array_get(value, i);
        if (is_object) {
            json_t *key = json_string(json_object_iter_key(member));
            append_flat(text, key);
            json_decref(key);
            jk_bytes_append(text, ": ", 2);
            item = json_object_iter_value(member);
            member = json_object_iter_next((json_t *)value, member);
        }
        append_indented(text, item, indent + 2);
    }
    jk_bytes_printf(text, "\n%*s%s", indent, "", is_object ? "}" : "]");
}

char *jk_json_text(const json_t *value)
{
    jk_bytes text = {0};
    append_indented(&text, value, 0);
    jk_bytes_append(&text, "\n", 1);
    return (char *)text.data;
}

bool jk_json_write(const char *path, const json_t *value, jk_error *error)
{
    char *text = jk_json_text(value);
    bool ok = jk_file_replace(path, text, strlen(text), error);
    free(text);
    return ok;
}

void jk_json_set_int(json_t *object, const char *key, int64_t value)
{
    json_object_set_new(object, key, json_integer(value));
}

void jk_json_set_real(json_t *object, const char *key, double value)
{
    json_object_set_new(object, key, isfinite(value) ? json_real(value) : json_null());
}

void jk_json_set_bool(json_t *object, const char *key, bool value)
{
    json_object_set_new(object, key, json_boolean(value));
}

void jk_json_set_text(json_t *object, const char *key, const char *value)
{
    json_object_set_new(object, key, value ? jk_json_string(value) : json_null());
}

json_t *jk_json_string(const char *text)
{
    jk_bytes utf8;
    jk_decode_text(&utf8, text, strlen(text));
    json_t *string = json_string(jk_bytes_text(&utf8));
    jk_bytes_free(&utf8);
    return string;
}

json_t *jk_json_string_list(const jk_string_list *names)
{
    json_t *array = json_array();
    for (size_t i = 0; i < names->count; i++) {
        json_array_append_new(array, jk_json_string(names->items[i]));
    }
    return array;
}

const char *jk_json_get_text(const json_t *object, const char *key, const char *fallback)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : fallback;
}

json_int_t jk_json_get_int(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

bool jk_json_has_text(const json_t *object, const char *key, const char *text)
{
    return strcmp(jk_json_get_text(object, key, ""), text) == 0;
}

bool jk_json_lists_text(const json_t *array, const char *text)
{
    for (size_t i = 0; i < json_array_size(array); i++) {
        const char *item = json_string_value(json_array_get(array, i));
        if (item && strcmp(item, text) == 0) {
            return true;
        }
    }
    return false;
}
