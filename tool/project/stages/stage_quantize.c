/* The quantize stage makes the built model. It quantises the posture network, compiles it with
 * the motion network, and scores the compiled model, so the scores are those of the file that
 * ships. */
#include "compiler/lower/adapt_io.h"
#include "learn/eval/summary.h"
#include "learn/eval/tally.h"
#include "project/contract.h"
#include "project/event_test.h"
#include "project/gate_recordings.h"
#include "project/learn.h"
#include "project/stages/stages.h"
#include "project/test_set.h"

typedef struct {
    jk_network network; /* empty for the user's own model */
    json_t *report;     /* NULL for it */
    jk_path name;       /* of the .tflite, for messages */
    jk_built_model built;
    jk_evaluation int8; /* on the test set; empty without postures */
} candidate;

static bool obtain_tflite(candidate *made, const jk_project *project, const jk_sampler *sampler,
                          jk_error *error)
{
    made->name = jk_project_path(project, project->own_model ? project->own_model : JK_TFLITE_FILE);
    if (project->own_model) {
        return jk_file_read(&made->built.tflite, made->name.text, JK_TFLITE_MAX_BYTES, error) &&
               jk_tflite_adapt_io(&made->built.tflite, made->name.text, &project->recipe.preprocess,
                                  project->classes.count, error);
    }
    jk_quantize_report report;
    if (!jk_network_load(&made->network, jk_project_path(project, JK_WEIGHTS_FILE).text, error) ||
        !jk_learn_quantize(&made->built.tflite, &report, project, sampler, &made->network, error)) {
        return false;
    }
    made->report = jk_quantize_report_to_json(&report);
    return true;
}

/* Sets two of the findings, and returns them as text. */
static jk_short_text report_accuracy(json_t *findings, const char *key, const char *interval_key,
                                     const jk_evaluation *evaluation)
{
    const jk_interval interval = jk_balanced_interval(evaluation);
    jk_json_set_real(findings, key, interval.value);
    json_object_set_new(findings, interval_key, jk_interval_json(interval));
    return jk_interval_text(json_object_get(findings, key),
                            json_object_get(findings, interval_key));
}

static void report(jk_build_state *build, const jk_evaluation *int8, const jk_evaluation *as_float)
{
    const jk_tally tally = jk_tally_of(int8);
    const jk_short_text accuracy =
        report_accuracy(build->findings, "balanced_accuracy", "interval", int8);
    const jk_short_text float_accuracy =
        report_accuracy(build->findings, "float_balanced_accuracy", "float_interval", as_float);
    jk_json_set_text(build->findings, "part", int8->part);
    json_object_set_new(build->findings, "simulated_classes",
                        jk_tally_simulated_classes(&tally, &build->project->classes));

    jk_bytes_printf(
        &build->text, "%s on %s %s frames: %s as int8",
        jk_summary_score_name(jk_tally_classes(&tally), build->project->classes.count).text,
        jk_commas(tally.total).text, int8->part, accuracy.text);
    if (as_float->count > 0) {
        jk_bytes_printf(&build->text, ",\n%s as float", float_accuracy.text);
    }
    char *meaning = jk_summary_meaning(int8);
    jk_bytes_printf(&build->text, ".\n%s\n", meaning);
    free(meaning);
}

static bool score_postures(jk_build_state *build, candidate *made, jk_error *error)
{
    const jk_project *project = build->project;
    const jk_model_file *file = &made->built.file;
    jk_evaluation *int8 = &made->int8, as_float = {0};
    bool ok = jk_test_set_score(int8, file, &build->dataset, &build->split, project, error);
    if (ok && !project->own_model) {
        as_float =
            jk_evaluation_as_float(int8, &made->network, &project->recipe, &file->task.decision);
    }
    if (ok) {
        report(build, int8, &as_float);
        jk_contract_add_scores(made->built.contract, int8, &as_float, made->report);
    }
    jk_evaluation_free(&as_float);
    return ok;
}

static bool score_events(jk_build_state *build, candidate *made, jk_error *error)
{
    json_t *rows = jk_event_test(build->project, &made->built.file, &made->int8, error);
    if (rows) {
        jk_event_rows_print(&build->text, rows, false);
        json_object_set(build->findings, "events", rows);
        json_object_set_new(made->built.contract, "events", rows);
    }
    return rows != NULL;
}

static bool compile_postures(jk_build_state *build, candidate *made, jk_error *error)
{
    const jk_project *project = build->project;
    jk_built_model *built = &made->built;
    jk_sampler sampler = {0};
    bool ok =
        jk_build_need_split(build, error) &&
        jk_learn_sampler(&sampler, project, &build->dataset, &build->split, error) &&
        obtain_tflite(made, project, &sampler, error) &&
        jk_learn_compile(&built->file, project, &sampler, &built->tflite, made->name.text, error);
    jk_sampler_close(&sampler);
    return ok;
}

static bool add_motions(jk_built_model *built, const jk_project *project, jk_error *error)
{
    const jk_bytes *motion = &built->motion_tflite;
    if (!jk_file_read(&built->motion_tflite, jk_project_path(project, JK_TRAINED_MOTION_FILE).text,
                      JK_TFLITE_MAX_BYTES, error)) {
        return false;
    }
    if (!jk_project_has_postures(project)) {
        jk_bytes_append(&built->tflite, motion->data, motion->size);
    }
    return jk_learn_compile_with_motions(built, project, error);
}

static bool run(jk_build_state *build, jk_error *error)
{
    const jk_project *project = build->project;
    const bool has_postures = jk_project_has_postures(project);
    candidate made = {0};
    jk_built_model *built = &made.built;
    bool ok = (!has_postures || compile_postures(build, &made, error)) &&
              (!jk_project_has_motions(project) || add_motions(built, project, error));
    if (ok) {
        built->contract = jk_contract_make(&built->file, &project->recipe);
    }
    ok = ok && (!has_postures || score_postures(build, &made, error)) &&
         score_events(build, &made, error) &&
         jk_gate_recordings_score(built->contract, &build->text, project, &built->file, error) &&
         jk_built_model_save(built, project, error);
    jk_json_set_int(build->findings, "tflite_bytes", (int64_t)built->tflite.size);
    jk_evaluation_free(&made.int8);
    jk_network_free(&made.network);
    json_decref(made.report);
    jk_built_model_close(built);
    return ok;
}

static bool add_named_inputs(jk_stage *stage, jk_error *error)
{
    jk_digest recordings;
    if (!jk_gate_recordings_fingerprint(&recordings, stage->project, error)) {
        return false;
    }
    jk_stage_input_text(stage, "gates.recordings", recordings.hex);
    if (stage->project->own_model) {
        jk_stage_input_file(stage, stage->project->own_model);
    }
    return true;
}

const jk_stage_kind jk_stage_quantize = {
    .name = "quantize",
    .inputs = {JK_FRAMES_FILE, JK_SPLIT_FILE, JK_WEIGHTS_FILE, JK_CLIP_LIST_FILE,
               JK_CLIP_SPLIT_FILE, JK_TRAINED_MOTION_FILE},
    .outputs = {JK_TFLITE_FILE, JK_MOTION_TFLITE_FILE, JK_MODEL_FILE, JK_CONTRACT_FILE},
    .add_inputs = add_named_inputs,
    .run = run,
};
