/* Pictures and NumPy's files as fields. */
#include <string.h>

#include "data/import/fields.h"
#include "data/import/roles.h"
#include "formats/png.h"
#include "formats/tiff.h"

enum {
    SERIES_AT_ONCE = 8 /* as in dist_0, status_0, dist_1, status_1... */
};

bool jk_has_magic(const jk_bytes *contents, const char *magic)
{
    return contents->size >= strlen(magic) && memcmp(contents->data, magic, strlen(magic)) == 0;
}

bool jk_holds_arrays(const jk_bytes *contents)
{
    return jk_has_magic(contents, "\x89PNG") || jk_has_magic(contents, JK_NPY_MAGIC) ||
           jk_has_magic(contents, "PK\x03\x04") || jk_has_magic(contents, "PK\x05\x06") ||
           jk_tiff_is_marked(contents->data, contents->size);
}

/* Takes over the array's data, and stacks it on a recent field of that name and shape if there is
 * one. Stacks of frames are joined along their first axis. */
static void stack_array(jk_fields *fields, const char *name, jk_array *array)
{
    jk_array entry = *array;
    if (entry.rank < 3) {
        memmove(entry.shape + 1, entry.shape, entry.rank++ * sizeof *entry.shape);
        entry.shape[0] = 1;
    }
    size_t bytes = jk_array_count(&entry) * jk_dtype_bytes(entry.dtype);
    for (size_t i = fields->count - JK_MIN(fields->count, SERIES_AT_ONCE); i < fields->count; i++) {
        jk_field *field = &fields->items[i];
        jk_array *stack = &field->values;
        if (strcmp(field->name, name) == 0 && stack->dtype == entry.dtype &&
            stack->rank == entry.rank &&
            memcmp(stack->shape + 1, entry.shape + 1, (entry.rank - 1) * sizeof(size_t)) == 0) {
            size_t used = jk_array_count(stack) * jk_dtype_bytes(stack->dtype);
            stack->data = jk_grow(stack->data, &field->capacity, used + bytes + 1, 1);
            memcpy((uint8_t *)stack->data + used, entry.data, bytes);
            stack->shape[0] += entry.shape[0];
            jk_array_free(array);
            return;
        }
    }
    jk_field *field = jk_fields_add(fields, name);
    field->values = entry;
    field->capacity = bytes;
    *array = (jk_array){0};
}

/* Some programs save grey as three equal channels. */
static bool add_png(jk_fields *fields, const jk_bytes *file, const jk_reading *reading,
                    jk_error *error)
{
    const char *name = reading->name;
    /* An animation declares itself before its first picture, which is all that libpng reads. */
    const uint8_t *picture = memmem(file->data, file->size, "IDAT", 4);
    if (picture && memmem(file->data, (size_t)(picture - file->data), "\0\0\0\010acTL", 8)) {
        return jk_fail(error, "%s: is an animated PNG. Save each frame as a PNG of its own.", name);
    }
    jk_array *image = &jk_fields_add(fields, "")->values;
    bool ok = jk_png_parse(image, file->data, file->size, name, error);
    uint16_t *data = image->data;
    for (size_t i = 0; image->rank == 3 && i < image->shape[0] * image->shape[1]; i++) {
        if (image->dtype != JK_DTYPE_UINT16 || data[3 * i] != data[3 * i + 1] ||
            data[3 * i] != data[3 * i + 2]) {
            return jk_fail(error,
                           "%s: is a colour picture, probably a preview, and holds no distances. "
                           "Use the 16-bit grey original.",
                           name);
        }
        data[i] = data[3 * i];
    }
    image->rank = 2;
    /* Each row of an enlarged picture could pass for a frame. */
    const jk_sensor *sensor = reading->sensor;
    return ok && (sensor->width == 0 || image->shape[1] % jk_sensor_zones(sensor) != 0 ||
                  jk_fail(error,
                          "%s: has the shape %s, but the sensor is %dx%d. Save a picture of that "
                          "size for each frame, or check \"sensor\" in janken.json.",
                          name, jk_array_shape_text(image).text, sensor->width, sensor->height));
}

/* ST's logger stacks its quantities in "zone_data", and lists their names in "zone_head". */
static bool add_named_slices(jk_fields *fields, const jk_npz *npz, const char *key,
                             const jk_array *array)
{
    jk_string_list names = {0};
    for (size_t i = 0; array->rank > 1 && npz->texts.count > 0 && i < npz->keys.count; i++) {
        const char *other = npz->keys.items[i];
        const jk_array *list = &npz->arrays[i];
        bool is_kin = list->dtype == JK_DTYPE_TEXT && jk_array_count(list) <= UINT8_MAX &&
                      (strncmp(other, key, strcspn(key, "_") + 1) == 0 ||
                       jk_role_of(other) == JK_ROLE_OTHER || jk_role_of(other) == JK_ROLE_NONE);
        for (size_t at = 0; is_kin && at < jk_array_count(list); at++) {
            char **texts = npz->texts.items + (size_t)jk_array_get(list, 0);
            if (jk_role_of(texts[at]) == JK_ROLE_DISTANCE) {
                names = (jk_string_list){texts, .count = jk_array_count(list)};
            }
        }
    }
    size_t axis = 0, inner = jk_array_count(array) * jk_dtype_bytes(array->dtype);
    for (; inner > 0 && axis < array->rank && array->shape[axis] != names.count; axis++) {
        inner /= array->shape[axis];
    }
    if (names.count == 0 || inner == 0 || axis == array->rank) {
        return false;
    }
    size_t slice_bytes = jk_array_count(array) * jk_dtype_bytes(array->dtype) / names.count;
    inner /= names.count;
    for (size_t i = 0; i < names.count; i++) {
        jk_field *field = jk_fields_add(fields, names.items[i]);
        field->is_slice = true;
        field->values = *array;
        field->values.shape[axis] = 1;
        uint8_t *out = field->values.data = jk_alloc(slice_bytes, 1);
        for (size_t at = 0; at < slice_bytes; at += inner) {
            memcpy(out + at, (uint8_t *)array->data + at * names.count + i * inner, inner);
        }
    }
    return true;
}

/* Objects cannot be read. That matters if they are the frames, the labels or the people. */
static bool check_readable(const char *key, const jk_array *array, bool has_frames,
                           const jk_reading *reading, jk_error *error)
{
    const jk_source_options *options = reading->options;
    jk_role role = jk_role_of(key);
    bool is_wanted =
        options->key ? strcmp(options->key, key) == 0 : role == JK_ROLE_DISTANCE || !has_frames;
    const char *advice = role == JK_ROLE_LABEL && !options->label
                             ? "it with .astype(str), or override it with --label CLASS"
                         : role == JK_ROLE_PERSON && !options->person
                             ? "it with .astype(str), or override it with --person NAME"
                         : is_wanted ? "the frames as plain numbers, as numpy.stack() gives"
                                     : NULL;
    return array->dtype != JK_DTYPE_TEXT || jk_array_count(array) > 0 || !advice ||
           jk_fail(error,
                   "%s: its array \"%.100s\" holds objects, which only Python can read. Save %s.",
                   reading->name, key, advice);
}

static bool add_numpy(jk_fields *fields, jk_npz *npz, const jk_reading *reading, jk_error *error)
{
    size_t zones = jk_sensor_zones(reading->sensor), count = npz->keys.count, largest = 0;
    const char *wanted = reading->options->key;
    for (size_t i = 0; i < count; i++) {
        jk_array *array = &npz->arrays[i];
        char *key = npz->keys.items[i];
        size_t stem = jk_stem_length(key), values = jk_array_count(array);
        largest = JK_MAX(largest, values);
        /* Single frames whose names differ in a number alone are one series. */
        bool is_numbered = key[stem] && (zones ? values == zones : array->rank == 2) &&
                           !(wanted && strcmp(wanted, key) == 0);
        if (array->dtype == JK_DTYPE_TEXT) {
            continue;
        }
        if (is_numbered || (!key[0] && count > 1)) {
            key[stem] = '\0';
            stack_array(fields, key, array);
        } else if (!add_named_slices(fields, npz, key, array)) {
            jk_fields_add(fields, key)->values = *array;
            *array = (jk_array){0};
        }
    }
    bool ok = count > 0 ||
              jk_fail(error,
                      "%s: holds no NumPy array. Unpack an archive, and save a spreadsheet as CSV.",
                      reading->name);
    for (size_t i = 0; ok && i < count; i++) {
        jk_array *array = &npz->arrays[i];
        ok =
            check_readable(npz->keys.items[i], array, largest >= JK_MAX(zones, 16), reading, error);
        if (array->dtype == JK_DTYPE_TEXT) {
            jk_fields_add(fields, npz->keys.items[i])->values =
                (jk_array){JK_DTYPE_TEXT, 1, {jk_array_count(array)}, array->data};
            array->data = NULL;
        }
    }
    fields->texts = npz->texts;
    npz->texts = (jk_string_list){0};
    return ok;
}

bool jk_fields_from_arrays(jk_fields *fields, const jk_reading *reading, const jk_bytes *file,
                           jk_error *error)
{
    const char *name = reading->name;
    if (jk_tiff_is_marked(file->data, file->size)) {
        return jk_tiff_parse(&jk_fields_add(fields, "")->values, file->data, file->size, name,
                             error);
    }
    if (jk_has_magic(file, "\x89PNG")) {
        return add_png(fields, file, reading, error);
    }
    jk_npz npz;
    bool ok = jk_npz_parse(&npz, file->data, file->size, JK_ARRAY_MAX_BYTES, name, error) &&
              add_numpy(fields, &npz, reading, error);
    jk_npz_free(&npz);
    return ok;
}
