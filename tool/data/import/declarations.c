/* What a file says of its own numbers, as in "unit: cm". The user's options outrank it. */
#include <string.h>

#include "data/import/fields.h"
#include "data/import/roles.h"

#define SCALE "?(depth|dist|distance|range)?([ _])@(scale|scaling|divisor|unit?(s))?(?([ _])factor)"
#define NO_RETURN                                                                                  \
    "@(no?([ _])@(return|data)?(?([ _])@(value|mm))|"                                              \
    "@(invalid|fill|missing|no?([ _])target)?([ _])@(value|marker)|sentinel)"

/* The field's first entry as a number; 0 if it is none. */
static double first_number(const jk_fields *fields, const jk_field *field)
{
    double value = jk_array_get(&field->values, 0);
    return jk_field_is_text(field) ? strtod(fields->texts.items[(size_t)value], NULL) : value;
}

static void read_texts(jk_source_options *options, const jk_fields *fields)
{
    bool by_column = false, by_row = false;
    for (size_t i = 0; i < fields->texts.count; i++) {
        const char *text = fields->texts.items[i];
        if (options->declared_mm_per_unit == 0 && strcasestr(text, "unit")) {
            options->declared_mm_per_unit = jk_name_unit_mm(text);
        }
        if (strcasestr(text, "major")) {
            by_column |= jk_name_fits(text, "*col?(umn)?([ _-])major*");
            by_row |= jk_name_fits(text, "*row?([ _-])major*");
        }
    }
    options->transpose |= by_column && !by_row;
}

bool jk_fields_declare(jk_source_options *options, const jk_fields *fields, const char *file,
                       jk_error *error)
{
    options->transpose |= fields->are_by_column;
    for (const jk_field *field = fields->items; field < fields->items + fields->count; field++) {
        if (field->values.rank > 1 || jk_array_count(&field->values) == 0) {
            continue;
        }
        const char *name = jk_name_last_key(field->name);
        double number = first_number(fields, field);
        if (jk_field_is_text(field) && options->declared_mm_per_unit == 0 &&
            strcasestr(field->name, "unit")) {
            const char *text = fields->texts.items[(size_t)jk_array_get(&field->values, 0)];
            options->declared_mm_per_unit = jk_unit_mm(text, strlen(text));
        }
        if (options->no_return == 0 && jk_name_fits(name, NO_RETURN)) {
            options->no_return = number;
        }
        /* Cameras give the metres in a unit, or the units in a metre. */
        bool means_mm = number == 1 || number == 1000 || (float)number == 0.001f;
        if (options->mm_per_unit == 0 && number > 0 && !means_mm && !options->is_live &&
            jk_name_fits(name, SCALE)) {
            return jk_fail(error,
                           "%s: its \"%s\" is %g, so its numbers may not be millimetres. Give the "
                           "millimetres in one of them, as in --unit %g; or add --unit mm.",
                           file, field->name, number,
                           number < 0.02  ? 1000 * number
                           : number > 100 ? 1000 / number
                           : number > 1   ? 1 / number
                                          : number);
        }
    }
    read_texts(options, fields);
    return true;
}
