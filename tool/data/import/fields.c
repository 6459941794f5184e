#include "data/import/fields.h"

#include <ctype.h>
#include <string.h>

#include "base/decode.h"
#include "data/import/roles.h"
#include "data/import/text/cells.h"

jk_field *jk_fields_add(jk_fields *fields, const char *name)
{
    fields->items = jk_grow(fields->items, &fields->capacity, fields->count + 1, sizeof(jk_field));
    fields->items[fields->count] = (jk_field){.name = jk_text_copy(name)};
    return &fields->items[fields->count++];
}

void jk_fields_free(jk_fields *fields)
{
    for (jk_field *field = fields->items; field < fields->items + fields->count; field++) {
        free(field->name);
        free(field->lines);
        jk_array_free(&field->values);
    }
    free(fields->items);
    jk_string_list_free(&fields->texts);
    free(fields->captions.items);
}

static bool read_fields(jk_fields *fields, const jk_reading *file, jk_bytes *contents,
                        jk_error *error)
{
    /* Files that people often have, and we do not read. */
    static const char *const kinds[][2] = {
        {"\xFF\xD8\xFF", "a JPEG picture, which holds no distances. Use the 16-bit original"},
        {"\x1F\x8B", "compressed with gzip. Unpack it"},
        {"\x89HDF", "an HDF5 file. Save its frames as NPY"},
        {"MATLAB 5.0 MAT", "a MATLAB file. Save its frames as NPY or CSV"},
        {"\xD0\xCF\x11\xE0", "a spreadsheet or document. Save a table as CSV"},
        {"version https://git-lfs", "a pointer to a file in Git LFS. Run `git lfs pull`"},
    };
    for (size_t i = 0; i < JK_COUNT(kinds); i++) {
        if (jk_has_magic(contents, kinds[i][0])) {
            return jk_fail(error, "%s: is %s.", file->name, kinds[i][1]);
        }
    }
    return jk_holds_arrays(contents) ? jk_fields_from_arrays(fields, file, contents, error)
                                     : jk_fields_from_text(fields, file, contents, error);
}

/* pandas heads a column without a name by "0", which the rest must show to be no entry. */
static bool is_heading(const jk_cells *cells, const char *next_line, const char *name)
{
    const char *cell = jk_cell(cells, cells->count - 1);
    if (strcmp(cell, "0") == 0) {
        return cells->count > 1 ? !jk_cell(cells, 0)[0] : isalpha((uint8_t)*next_line);
    }
    return jk_role_of(cell) == jk_role_of(name) && !strpbrk(cell, "0123456789");
}

/* A list of labels or people has one a line, as the last cell, perhaps under a heading. */
static void add_list(jk_fields *fields, const char *name, const jk_bytes *contents)
{
    jk_bytes text, indexes = {0};
    jk_cells cells = {0};
    jk_decode_text(&text, contents->data, contents->size);
    for (jk_lines lines = jk_lines_open(text.data, text.size);
         jk_lines_next(&lines) && fields->texts.count < JK_NPZ_MAX_TEXTS;) {
        char separator = jk_cells_separator(&lines);
        jk_cells_split(&cells, &lines, (char)(separator == ' ' ? ',' : separator), false);
        const char *cell = cells.count > 0 ? jk_cell(&cells, cells.count - 1) : "";
        if (cell[0] && !(lines.number == 1 && is_heading(&cells, lines.next, name))) {
            jk_bytes_append_u32(&indexes, (uint32_t)fields->texts.count);
            jk_string_list_add(&fields->texts, cell);
        }
    }
    jk_fields_add(fields, name)->values =
        (jk_array){JK_DTYPE_TEXT, 1, {indexes.size / 4}, indexes.data};
    jk_cells_free(&cells);
    jk_bytes_free(&text);
}

/* What the other file holds is named by its path, and matches this one's frames by its order. */
static bool add_companion(jk_fields *fields, const jk_reading *file, const char *path,
                          jk_error *error)
{
    jk_reading other = {&(jk_frames){0}, path, file->sensor, file->options, file->vocabulary, NULL};
    jk_fields found = {.items = jk_alloc(0, sizeof(jk_field))};
    const char *list = jk_path_list_name(path);
    jk_bytes contents;
    bool ok = jk_file_read(&contents, path, JK_ARRAY_MAX_BYTES, error);
    if (ok && list && !jk_holds_arrays(&contents)) {
        add_list(fields, list, &contents);
    } else {
        ok = ok && read_fields(&found, &other, &contents, error);
    }
    for (jk_field *field = found.items; ok && field < found.items + found.count; field++) {
        uint32_t *indexes = field->values.data;
        for (size_t i = 0; list && jk_field_is_text(field) && i < field->values.shape[0]; i++) {
            jk_string_list_add(&fields->texts, found.texts.items[indexes[i]]);
            indexes[i] = (uint32_t)fields->texts.count - 1;
        }
        if (list || field->values.rank > 1) {
            jk_fields_add(fields, list ? list : jk_path_quantity(path).text)->values =
                field->values;
            field->values = (jk_array){0};
        }
    }
    jk_frames_free(other.frames);
    jk_fields_free(&found);
    jk_bytes_free(&contents);
    return ok;
}

static void add_notes(jk_fields *fields, json_t *notes)
{
    const char *name;
    json_t *texts;
    json_object_foreach (notes, name, texts) {
        size_t count = json_array_size(texts);
        uint32_t *indexes = jk_alloc(count, sizeof *indexes);
        for (size_t i = 0; i < count; i++) {
            indexes[i] = (uint32_t)fields->texts.count;
            jk_string_list_add(&fields->texts, json_string_value(json_array_get(texts, i)));
        }
        jk_fields_add(fields, name)->values = (jk_array){JK_DTYPE_TEXT, 1, {count}, indexes};
    }
}

bool jk_fields_read(jk_fields *fields, const jk_reading *reading, jk_bytes *contents,
                    jk_error *error)
{
    const jk_loose_file *file = reading->file;
    *fields = (jk_fields){.items = jk_alloc(0, sizeof(jk_field))};
    bool ok = read_fields(fields, reading, contents, error);
    for (size_t i = 0; ok && file && i < file->companions.count; i++) {
        ok = add_companion(fields, reading, file->companions.items[i], error);
    }
    add_notes(fields, file ? file->notes : NULL);
    return ok;
}
