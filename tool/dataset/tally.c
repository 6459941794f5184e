#include "dataset/tally.h"

#include "dataset/names.h"

enum {
    NUMBER_WIDTH = 7
};

jk_tally jk_tally_make(const jk_names *classes, size_t rows)
{
    return (jk_tally){classes, rows, jk_alloc(rows * classes->count, sizeof(uint32_t))};
}

void jk_tally_free(jk_tally *tally)
{
    free(tally->counts);
    *tally = (jk_tally){0};
}

size_t jk_tally_total(const jk_tally *tally, size_t row)
{
    size_t total = 0;
    for (size_t label = 0; label < tally->classes->count; label++) {
        total += jk_tally_row(tally, row)[label];
    }
    return total;
}

json_t *jk_tally_json(const jk_tally *tally, size_t row)
{
    json_t *counts = json_object();
    for (size_t label = 0; label < tally->classes->count; label++) {
        jk_json_set_int(counts, tally->classes->items[label], jk_tally_row(tally, row)[label]);
    }
    return counts;
}

/* Sets `cell` flush right under `heading`. */
static void print_cell(jk_bytes *text, const char *cell, const char *heading)
{
    size_t width = JK_MAX(jk_name_width(heading), NUMBER_WIDTH), used = jk_name_width(cell);
    jk_bytes_printf(text, " %*s%s", (int)(width - JK_MIN(width, used)), "", cell);
}

void jk_tally_print(jk_bytes *text, const jk_tally *tally, const char *const *titles, size_t rows)
{
    const jk_names *classes = tally->classes;
    size_t title_width = 0;
    for (size_t row = 0; row < rows; row++) {
        title_width = JK_MAX(title_width, jk_name_width(titles[row]));
    }
    jk_bytes_printf(text, "  %*s", (int)title_width, "");
    for (size_t label = 0; label < classes->count; label++) {
        print_cell(text, classes->items[label], classes->items[label]);
    }
    print_cell(text, "all", "");
    for (size_t row = 0; row < rows; row++) {
        jk_bytes_printf(text, "\n  %s%*s", titles[row],
                        (int)(title_width - jk_name_width(titles[row])), "");
        for (size_t label = 0; label < classes->count; label++) {
            print_cell(text, jk_commas(jk_tally_row(tally, row)[label]).text,
                       classes->items[label]);
        }
        print_cell(text, jk_commas(jk_tally_total(tally, row)).text, "");
    }
    jk_bytes_printf(text, "\n");
}
