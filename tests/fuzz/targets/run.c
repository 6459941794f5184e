/* A run's record, and its notes. Whatever is accepted is then listed and printed. */
#include "fuzz.h"
#include "project/run_summary.h"

#define SAMPLE "run-1/runs/c14d6ea000e1-2b09/"

static void describe(json_t *record, json_t *notes)
{
    /* The record stands in for the contract too, whose values are as free. */
    jk_kept_run items[] = {
        {.record = json_pack("{s{}}", "data"), .contract = json_pack("{s{}}", "settings")},
        {.record = record, .contract = record, .notes = notes},
    };
    const jk_kept_runs runs = {items, JK_COUNT(items), NULL};
    json_t *rows = jk_run_rows(&runs, &(jk_project){.folder = {"/nonexistent"}});
    jk_bytes text = {0};
    jk_run_row_print(&text, json_array_get(rows, 1), SIZE_MAX);
    fuzz_require(text.size > 0);
    jk_bytes_free(&text);
    json_decref(rows);
    jk_kept_run_free(&items[0]);
}

static bool run(uint8_t *data, size_t size)
{
    jk_error error = {0};
    json_error_t fault;
    json_t *record = jk_json_parse(data, size, 0, &fault);
    const bool is_record = fuzz_verdict(jk_run_record_check(record, "input", &error), &error);
    json_t *notes = jk_run_notes_parse(data, size, "input", &error);
    const bool are_notes = fuzz_verdict(notes != NULL, &error);
    describe(is_record ? record : NULL, notes);
    json_decref(record);
    json_decref(notes);
    return is_record || are_notes;
}

static void add_seeds(fuzz_seeds *seeds)
{
    fuzz_add(seeds, fuzz_sample(SAMPLE JK_RUN_RECORD_FILE));
    fuzz_add(seeds, fuzz_sample(SAMPLE JK_RUN_NOTES_FILE));
}

const fuzz_target fuzz_target_run = {run, add_seeds, 1000};
