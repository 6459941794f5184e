#include "data/import/text/runs.h"

#include <stdio.h>

uint32_t jk_runs_word(jk_runs *runs, const char *text)
{
    const json_t *place = json_object_get(runs->word_places, text);
    runs->is_full |= !place && runs->words.count == JK_TEXT_MAX_WORDS;
    if (place || runs->is_full) {
        return (uint32_t)json_integer_value(place);
    }
    json_object_set_new_nocheck(runs->word_places, text, json_integer((int64_t)runs->words.count));
    jk_string_list_add(&runs->words, text);
    return (uint32_t)runs->words.count - 1;
}

jk_short_text jk_place_name(size_t index, size_t count)
{
    jk_short_text name;
    snprintf(name.text, sizeof name.text, "%zu/%zu", index + 1, count);
    return name;
}

void jk_runs_push(jk_runs *runs, double value)
{
    runs->is_full |= runs->value_count == JK_TEXT_MAX_CELLS;
    if (!runs->is_full) {
        runs->values =
            jk_grow(runs->values, &runs->value_capacity, runs->value_count + 1, sizeof(float));
        runs->values[runs->value_count++] =
            (float)(isinf(value) || !(fabs(value) > 1e30) ? value : NAN);
    }
}

void jk_runs_add(jk_runs *runs, jk_run run)
{
    runs->is_full |= runs->count == JK_TEXT_MAX_RUNS;
    if (!runs->is_full) {
        runs->items = jk_grow(runs->items, &runs->capacity, runs->count + 1, sizeof run);
        runs->items[runs->count++] = run;
    }
}

void jk_runs_add_text(jk_runs *runs, const char *tag, const char *text, jk_line_span lines)
{
    jk_runs_add(
        runs, (jk_run){jk_runs_word(runs, tag), .word = jk_runs_word(runs, text), .lines = lines});
}

void jk_runs_free(jk_runs *runs)
{
    free(runs->items);
    free(runs->values);
    jk_string_list_free(&runs->words);
    json_decref(runs->word_places);
    free(runs->captions.items);
}
