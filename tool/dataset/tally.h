/* Frames counted by class, in rows of people, bursts or parts. Private to the module. */
#ifndef JK_DATASET_TALLY_H
#define JK_DATASET_TALLY_H

#include "base/bytes.h"
#include "base/json.h"

typedef struct {
    const jk_names *classes; /* borrowed */
    size_t rows;
    uint32_t *counts;
} jk_tally;

jk_tally jk_tally_make(const jk_names *classes, size_t rows);
void jk_tally_free(jk_tally *tally);

/* One count for each class. */
static inline uint32_t *jk_tally_row(const jk_tally *tally, size_t row)
{
    return tally->counts + row * tally->classes->count;
}

size_t jk_tally_total(const jk_tally *tally, size_t row);

/* {CLASS: N} */
json_t *jk_tally_json(const jk_tally *tally, size_t row);

/* Appends the first `rows` rows as a table, with a column of totals. */
void jk_tally_print(jk_bytes *text, const jk_tally *tally, const char *const *titles, size_t rows);

#endif
