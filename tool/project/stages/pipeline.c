#include "project/stages/pipeline.h"

#include <stdio.h>
#include <string.h>

#include "base/progress.h"
#include "project/gate_recordings.h"
#include "project/gates.h"
#include "project/learn.h"
#include "project/run_record.h"
#include "project/settings.h"
#include "project/split_upgrade.h"
#include "project/stages/stages.h"

static const jk_stage_kind *const kinds[JK_STAGE_COUNT] = {
    &jk_stage_check, &jk_stage_split,    &jk_stage_motion,
    &jk_stage_train, &jk_stage_quantize, &jk_stage_compile,
};

const char *jk_stage_name(jk_stage_id id)
{
    return kinds[id]->name;
}

bool jk_stage_applies(jk_stage_id id, const jk_project *project)
{
    return !kinds[id]->applies || kinds[id]->applies(project);
}

/* End the stage in any case. */
static bool begin_stage(jk_stage *stage, jk_stage_id id, const jk_project *project, jk_error *error)
{
    const jk_stage_kind *kind = kinds[id];
    *stage = jk_stage_begin(project, kind->name);
    json_t *settings = jk_settings_of_stage(project, id), *value;
    const char *key;
    json_object_foreach (settings, key, value) {
        char *what = jk_text_format("the setting \"%s\"", key);
        jk_stage_input_json(stage, what, value);
        free(what);
    }
    json_decref(settings);
    for (const char *const *input = kind->inputs; *input; input++) {
        jk_stage_input_file(stage, *input);
    }
    return !kind->add_inputs || kind->add_inputs(stage, error);
}

static jk_gates_verdict apply_gates(const jk_project *project, jk_error *error)
{
    jk_built_model built;
    jk_gates_verdict verdict = jk_built_model_open(&built, project, error)
                                   ? jk_gates_judge(project, built.contract, error)
                                   : JK_GATES_MISSED;
    jk_built_model_close(&built);
    return verdict;
}

static bool reads_output_of(const jk_stage_kind *reader, const jk_stage_kind *writer)
{
    for (const char *const *input = reader->inputs; *input; input++) {
        for (const char *const *output = writer->outputs; *output; output++) {
            if (strcmp(*input, *output) == 0) {
                return true;
            }
        }
    }
    return false;
}

/* A stage that is fresh so far is stale if one of its inputs is about to be written again. */
static void follow_stale_stages(jk_build_status *status, jk_stage_id id)
{
    jk_short_text *reason = &status->reasons[id];
    for (jk_stage_id earlier = 0; earlier < id; earlier++) {
        if (status->reasons[earlier].text[0] && reads_output_of(kinds[id], kinds[earlier])) {
            snprintf(reason->text, sizeof reason->text, "it follows %s", kinds[earlier]->name);
        }
    }
}

static bool find_stale_stages(jk_build_status *status, const jk_project *project, jk_error *error)
{
    *status = (jk_build_status){.first_stale = JK_STAGE_COUNT};
    bool ok = true;
    for (jk_stage_id id = 0; ok && id < JK_STAGE_COUNT; id++) {
        if (!jk_stage_applies(id, project)) {
            continue;
        }
        jk_stage stage;
        ok = begin_stage(&stage, id, project, error);
        if (ok && jk_stage_is_fresh(&stage, &status->reasons[id])) {
            follow_stale_stages(status, id);
        } else {
            status->first_stale = JK_MIN(status->first_stale, id);
        }
        jk_stage_end(&stage);
    }
    return ok;
}

bool jk_pipeline_status(jk_build_status *status, const jk_project *project, jk_error *error)
{
    bool ok = find_stale_stages(status, project, error);
    status->missed_gate = ok && status->first_stale > JK_STAGE_QUANTIZE &&
                          apply_gates(project, &status->why_missed) != JK_GATES_PASSED;
    return ok;
}

void jk_pipeline_warn_if_stale(const jk_project *project)
{
    jk_build_status status;
    jk_error error;
    if (project->run.text[0]) {
        return;
    }
    if (!find_stale_stages(&status, project, &error)) {
        jk_warn("cannot tell whether the model is up to date: %s", error.message);
    } else if (status.first_stale <= JK_STAGE_QUANTIZE) {
        jk_warn("the model may be out of date (%s: %s). `janken build` renews it.",
                kinds[status.first_stale]->name, status.reasons[status.first_stale].text);
    }
}

bool jk_build_need_dataset(jk_build_state *build, jk_error *error)
{
    jk_store store = jk_project_store(build->project);
    return build->dataset.classes.count > 0 || jk_store_load(&build->dataset, &store, 0, error);
}

bool jk_build_need_split(jk_build_state *build, jk_error *error)
{
    jk_path path = jk_project_path(build->project, JK_SPLIT_FILE);
    return build->split.part_of ||
           (jk_build_need_dataset(build, error) &&
            jk_split_load(&build->split, path.text, &build->dataset, error));
}

static bool bring_up_to_date(json_t *ran, json_t *findings, jk_build_state *build, jk_stage_id id,
                             const jk_build_request *request, jk_error *error)
{
    const jk_stage_kind *kind = kinds[id];
    bool lacks_c =
        request->emit_c && !jk_path_exists(jk_project_path(build->project, JK_MODEL_C_FILE).text);
    bool is_asked_for =
        id == request->last || (id == JK_STAGE_MOTION && request->last == JK_STAGE_TRAIN);
    bool forced = is_asked_for && (request->force || lacks_c);
    jk_stage stage;
    bool ok = begin_stage(&stage, id, build->project, error);
    if (ok && forced && kind->resume_file) {
        ok = jk_path_remove(jk_project_path(build->project, kind->resume_file).text, error);
    }
    if (ok && !forced && jk_stage_is_fresh(&stage, NULL)) {
        json_object_set_new(findings, kind->name, jk_stage_recall(build->project, kind->name));
    } else if (ok) {
        build->fingerprint = jk_stage_fingerprint(&stage);
        build->findings = json_object();
        ok = kind->run(build, error) &&
             jk_stage_record(&stage, kind->outputs, build->findings, error);
        json_object_set_new(findings, kind->name, build->findings);
        if (ok) {
            json_array_append_new(ran, json_string(kind->name));
        }
    }
    if (request->tell && build->text.size > 0) {
        request->tell(request->listener, id, jk_bytes_text(&build->text));
    }
    jk_bytes_free(&build->text);
    jk_stage_end(&stage);
    return ok;
}

/* The kept parts are an input of the split stage. Splitting again with them would give the same
 * parts, so that stage's record is renewed without running it. */
static bool keep_split(const jk_project *project, jk_error *error)
{
    bool changed = false, ok = jk_project_keep_split(&changed, project, error);
    if (ok && changed) {
        jk_stage stage;
        json_t *findings = jk_stage_recall(project, jk_stage_split.name);
        ok = begin_stage(&stage, JK_STAGE_SPLIT, project, error) &&
             jk_stage_record(&stage, jk_stage_split.outputs, findings, error);
        json_decref(findings);
        jk_stage_end(&stage);
    }
    return ok;
}

/* A model that misses a gate is kept too, so that it can be compared with others. */
static bool judge_and_keep(jk_gates_verdict *verdict, json_t *report, const jk_project *project,
                           jk_error *error)
{
    jk_built_model built;
    bool ok = jk_built_model_open(&built, project, error);
    if (ok) {
        *verdict = jk_gates_judge(project, built.contract, error);
        ok = jk_build_keep_run(report, project, &built, *verdict == JK_GATES_PASSED, error);
    }
    jk_built_model_close(&built);
    return ok;
}

bool jk_pipeline_run(json_t *report, const jk_project *project, const jk_build_request *request,
                     jk_error *error)
{
    json_t *ran = json_array(), *findings = json_object();
    jk_build_state build = {.project = project, .emit_c = request->emit_c};
    jk_folder_sweep(jk_project_path(project, "build").text);
    jk_folder_sweep(jk_project_path(project, "build/stages").text);
    bool ok = jk_learn_check_settings(project, error) && jk_gate_recordings_check(project, error) &&
              jk_build_keep_earlier_model(project, error);
    jk_gates_verdict verdict = JK_GATES_PASSED;
    for (jk_stage_id id = 0; ok && verdict == JK_GATES_PASSED && id <= request->last; id++) {
        ok = (id != JK_STAGE_SPLIT || jk_project_carry_split_over(project, error)) &&
             (!jk_stage_applies(id, project) ||
              bring_up_to_date(ran, findings, &build, id, request, error)) &&
             (id != JK_STAGE_TRAIN || keep_split(project, error));
        if (ok && id == JK_STAGE_QUANTIZE) {
            ok = judge_and_keep(&verdict, report, project, error);
            verdict = request->skip_gates ? JK_GATES_PASSED : verdict;
        }
    }
    if (ok && verdict == JK_GATES_WARNING && request->may_warn) {
        jk_warn("%s\ngates.warn_on_accuracy ends the build here, without an error. The model "
                "cannot ship.",
                error->message);
    } else {
        ok = ok && verdict == JK_GATES_PASSED;
    }
    json_object_set_new(report, "ran", ran);
    json_object_set_new(report, "stages", findings);
    jk_split_free(&build.split);
    jk_dataset_free(&build.dataset);
    return ok;
}

static void note_stage(void *listener, jk_stage_id stage, const char *text)
{
    (void)listener;
    if (stage >= JK_STAGE_MOTION) {
        jk_note("%s: %.*s", kinds[stage]->name, (int)strlen(text) - 1, text);
    }
}

static bool run_stale_stages(const jk_project *project, const jk_build_request *request,
                             jk_error *error)
{
    jk_project locked = {.lock = -1};
    bool has_lock = project->lock >= 0;
    bool ok =
        (has_lock || jk_project_open(&locked, project->folder.text, JK_PROJECT_WRITE, error)) &&
        jk_pipeline_run(NULL, project, request, error);
    jk_project_close(&locked);
    return ok;
}

/* It must have passed a build, and must also meet today's gates and budgets. */
static bool judge_run(const jk_built_model *built, const jk_project *project, jk_error *error)
{
    jk_kept_run run = jk_kept_run_read(project, project->run.text);
    json_t *contract = json_copy(built->contract);
    jk_bytes unshown = {0};
    bool ok =
        (json_is_true(jk_kept_run_note(&run, JK_NOTE_PASSED)) ||
         jk_fail(
             error,
             "%s: missed a gate or a budget when it was built. Choose another of `janken runs`.",
             run.folder.text)) &&
        jk_gate_recordings_score(contract, &unshown, project, &built->file, error) &&
        jk_gates_judge(project, contract, error) == JK_GATES_PASSED &&
        jk_model_check_budgets(&built->file.model, built->path.text, &project->budgets, error);
    jk_bytes_free(&unshown);
    json_decref(contract);
    jk_kept_run_free(&run);
    return ok;
}

bool jk_pipeline_open_model(jk_built_model *built, const jk_project *project,
                            jk_model_demand demand, jk_error *error)
{
    *built = (jk_built_model){0};
    bool must_pass = demand == JK_DEMAND_PASSED;
    if (project->run.text[0]) {
        return jk_built_model_open(built, project, error) &&
               (!must_pass || judge_run(built, project, error));
    }
    if (!jk_path_exists(jk_project_path(project, JK_CONTRACT_FILE).text)) {
        return jk_built_model_open(built, project, error);
    }
    jk_build_request request = {
        .last = must_pass ? JK_STAGE_COMPILE : JK_STAGE_QUANTIZE,
        .skip_gates = !must_pass,
        .tell = note_stage,
    };
    jk_build_status status;
    if (!find_stale_stages(&status, project, error)) {
        return false;
    }
    if (status.first_stale <= JK_STAGE_QUANTIZE) {
        jk_note("Bringing the model up to date (%s: %s).", kinds[status.first_stale]->name,
                status.reasons[status.first_stale].text);
    }
    return (status.first_stale > request.last || run_stale_stages(project, &request, error)) &&
           jk_built_model_open_matching(built, project, error) &&
           (!must_pass || jk_gates_judge(project, built->contract, error) == JK_GATES_PASSED);
}

bool jk_pipeline_open_to_ship(jk_built_model *built, const jk_project *project, bool is_unchecked,
                              jk_error *error)
{
    bool is_fresh = jk_pipeline_open_model(built, project, JK_DEMAND_FRESH, error);
    if (!is_fresh || is_unchecked) {
        return is_fresh;
    }
    jk_built_model_close(built);
    return jk_pipeline_open_model(built, project, JK_DEMAND_PASSED, error) ||
           jk_fail(error, "%s\nTo ship the model as it is, give --unchecked.", error->message);
}
