#include "project/scoring/compare.h"

#include <string.h>

#include "project/gate_recordings.h"
#include "project/run_summary.h"
#include "project/scoring/run_pair.h"

bool jk_run_pair_shares(const jk_run_pair *pair, const char *name)
{
    const int a = jk_string_list_find(&pair->runs[0].names, name);
    const int b = jk_string_list_find(&pair->runs[1].names, name);
    return a >= 0 && b >= 0 &&
           (a < pair->runs[0].built.file.task.decision.class_count) ==
               (b < pair->runs[1].built.file.task.decision.class_count);
}

bool jk_run_pair_shares_postures(const jk_run_pair *pair)
{
    return (jk_postures_of(&pair->later->built.file.task) & ~pair->later->unshared) != 0;
}

bool jk_run_pair_shares_motions(const jk_run_pair *pair)
{
    return (jk_motions_of(&pair->later->built.file.task) & ~pair->later->unshared) != 0;
}

void jk_run_pair_note(const jk_run_pair *pair, const char *format, ...)
{
    jk_bytes text = {0};
    va_list arguments;
    va_start(arguments, format);
    jk_bytes_vprintf(&text, format, arguments);
    va_end(arguments);
    json_t *notes = json_object_get(pair->comparison, "notes");
    if (!jk_json_lists_text(notes, jk_bytes_text(&text))) {
        json_array_append_new(notes, jk_json_string(jk_bytes_text(&text)));
    }
    jk_bytes_free(&text);
}

void jk_run_pair_add(const jk_run_pair *pair, jk_measure measure)
{
    measure.names[0] = &pair->runs[0].names;
    measure.names[1] = &pair->runs[1].names;
    jk_comparison_add(pair->comparison, &measure);
}

/* Opening -------------------------------------------------------------------------------------- */

static bool open_run(jk_compared_run *run, const jk_project *project, const char *id,
                     jk_error *error)
{
    if (!jk_project_open(&run->project, project->folder.text, JK_PROJECT_READ, error) ||
        !jk_project_select_run(&run->project, id, error) ||
        !jk_built_model_open(&run->built, &run->project, error)) {
        return false;
    }
    run->names = jk_project_recorded_names(&run->project, &run->built.file.task);
    return true;
}

static void find_unshared(jk_run_pair *pair, int side)
{
    jk_compared_run *run = &pair->runs[side];
    jk_string_list own = {0};
    for (size_t label = 0; label < run->names.count; label++) {
        if (!jk_run_pair_shares(pair, run->names.items[label])) {
            run->unshared |= jk_class_set_of((int)label);
            jk_string_list_add(&own, run->names.items[label]);
        }
    }
    if (own.count > 0) {
        char *names = jk_string_list_join(&own, ", ");
        jk_run_pair_note(pair, "Left out, since only %c knows them: %s.", "AB"[side], names);
        free(names);
    }
    jk_string_list_free(&own);
}

/* Sets "a", "b" and "changes". */
static bool open_pair(jk_run_pair *pair, const jk_project *project, jk_error *error)
{
    jk_kept_runs runs;
    const jk_kept_run *a = NULL, *b = NULL;
    bool ok = jk_kept_runs_read(&runs, project, error) &&
              (a = jk_kept_runs_find(&runs, project, pair->request->a, error)) &&
              (b = jk_kept_runs_find(&runs, project, pair->request->b, error)) &&
              open_run(&pair->runs[0], project, a->id.text, error) &&
              open_run(&pair->runs[1], project, b->id.text, error);
    if (ok) {
        json_t *rows = jk_run_rows(&runs, project);
        json_object_set(pair->comparison, "a", json_array_get(rows, (size_t)(a - runs.items)));
        json_object_set(pair->comparison, "b", json_array_get(rows, (size_t)(b - runs.items)));
        json_object_set_new(pair->comparison, "changes", jk_run_changes(a, b));
        json_decref(rows);
        pair->later = &pair->runs[b > a];
        find_unshared(pair, 0);
        find_unshared(pair, 1);
    }
    jk_kept_runs_free(&runs);
    return ok;
}

/* Scoring -------------------------------------------------------------------------------------- */

static bool compare_files(const jk_run_pair *pair, const char *place, jk_error *error)
{
    const jk_string_list *paths = pair->request->paths;
    bool has_labels = false;
    if (pair->request->are_clips) {
        return jk_compare_clips(pair, paths, place, error);
    }
    return jk_streams_are_labelled(&has_labels, paths, error) &&
           (has_labels || pair->request->are_streams ? jk_compare_streams : jk_compare_frames)(
               pair, paths, place, error);
}

static bool compare_on_gate(void *context, const jk_gate_source *source, jk_error *error)
{
    jk_run_pair *pair = context;
    const jk_compare_request *own = pair->request;
    const jk_compare_request request = {
        .paths = source->paths,
        .are_clips = source->kind == JK_GATE_CLIPS,
        .source = source->source,
        .rate_hz = source->rate_hz,
        .show_frame = own->show_frame,
        .listener = own->listener,
    };
    char *place = jk_text_format(" in %s", source->folder);
    pair->request = &request;
    const bool ok = compare_files(pair, place, error);
    pair->request = own;
    free(place);
    return ok;
}

static bool compare_on_project(jk_run_pair *pair, jk_error *error)
{
    return jk_compare_frames(pair, NULL, "", error) && jk_compare_clips(pair, NULL, "", error) &&
           jk_gate_recordings_visit(&pair->later->project, compare_on_gate, pair, error);
}

static bool add_measures(jk_run_pair *pair, jk_error *error)
{
    const jk_sensor *a = &pair->runs[0].project.sensor, *b = &pair->runs[1].project.sensor;
    const jk_string_list *paths = pair->request->paths;
    if (a->width != b->width || a->height != b->height) {
        jk_run_pair_note(pair, "A is for a %ux%u sensor and B for %ux%u, so no frame suits both.",
                         a->width, a->height, b->width, b->height);
        return true;
    }
    if (pair->runs[0].project.own_model || pair->runs[1].project.own_model) {
        jk_run_pair_note(pair, "A model that was trained elsewhere may have seen these frames.");
    }
    return paths && paths->count > 0 ? compare_files(pair, "", error)
                                     : compare_on_project(pair, error);
}

json_t *jk_compare_runs(const jk_project *project, const jk_compare_request *request,
                        jk_error *error)
{
    jk_run_pair *pair = jk_alloc(1, sizeof *pair);
    pair->runs[0].project.lock = pair->runs[1].project.lock = -1;
    pair->request = request;
    json_t *comparison = pair->comparison = json_pack("{s[] s[]}", "measures", "notes");
    bool ok = open_pair(pair, project, error) && add_measures(pair, error);
    if (ok) {
        jk_comparison_conclude(comparison);
    }
    if (ok &&
        strcmp(pair->runs[0].built.file.sha256.hex, pair->runs[1].built.file.sha256.hex) == 0) {
        jk_json_set_text(comparison, "verdict", "chance");
        jk_json_set_text(comparison, "conclusion", "A and B are the same model, byte for byte.");
    }
    for (jk_compared_run *run = pair->runs; run < pair->runs + 2; run++) {
        jk_string_list_free(&run->names);
        jk_built_model_close(&run->built);
        jk_project_close(&run->project);
    }
    free(pair);
    if (!ok) {
        json_decref(comparison);
    }
    return ok ? comparison : NULL;
}

void jk_compare_print(jk_bytes *text, const json_t *comparison, size_t examples)
{
    jk_bytes_printf(text, "A ");
    jk_run_row_print(text, json_object_get(comparison, "a"), 0);
    json_t *b = json_copy(json_object_get(comparison, "b"));
    json_object_set(b, "changes", json_object_get(comparison, "changes"));
    jk_bytes_printf(text, "B ");
    jk_run_row_print(text, b, SIZE_MAX);
    json_decref(b);
    jk_comparison_print(text, comparison, examples);
}
