#include "project/scoring/assess.h"

#include <string.h>

#include "base/progress.h"
#include "compiler/lower/adapt_io.h"
#include "learn/eval/tally.h"
#include "project/event_test.h"
#include "project/learn.h"
#include "project/stages/pipeline.h"
#include "project/test_set.h"

static jk_assessment *new_assessment(const char *part)
{
    jk_assessment *assessment = jk_alloc(1, sizeof *assessment);
    assessment->int8 = (jk_evaluation){.dataset = &assessment->dataset, .part = part};
    return assessment;
}

static jk_assessment *keep_if(bool ok, jk_assessment *assessment)
{
    if (!ok) {
        jk_assessment_free(assessment);
    }
    return ok ? assessment : NULL;
}

/* Gives a bare network the project's preprocessing, and a threshold of its own. */
static bool compile_tflite(jk_model_file *file, jk_bytes *tflite, const char *path,
                           const jk_project *project, jk_error *error)
{
    jk_dataset dataset = {0};
    jk_split split = {0};
    jk_sampler sampler = {0};
    bool ok = jk_tflite_adapt_io(tflite, path, &project->recipe.preprocess, project->classes.count,
                                 error) &&
              jk_project_load_split(&dataset, &split, project, error) &&
              jk_learn_sampler(&sampler, project, &dataset, &split, error) &&
              jk_learn_compile(file, project, &sampler, tflite, path, error);
    jk_sampler_close(&sampler);
    jk_split_free(&split);
    jk_dataset_free(&dataset);
    return ok;
}

/* A model with none is scored on its postures alone. */
static bool check_motions(const jk_model_file *file, const char *path, const jk_project *project,
                          jk_error *error)
{
    jk_string_list motions = jk_model_file_motions(file);
    bool same = motions.count == 0 || motions.count == project->motions.count;
    for (size_t i = 0; same && i < motions.count; i++) {
        same = strcmp(motions.items[i], project->motions.items[i]) == 0;
    }
    jk_string_list_free(&motions);
    return same || jk_fail(error,
                           "%s: has other motions than the project. Use it in a project with the "
                           "same \"motions\", in the same order.",
                           path);
}

bool jk_assess_open_model(jk_built_model *scored, const jk_project *project, const char *path,
                          jk_error *error)
{
    if (!path) {
        bool ok = jk_built_model_open_matching(scored, project, error);
        if (ok) {
            jk_pipeline_warn_if_stale(project);
        }
        return ok;
    }
    *scored = (jk_built_model){0};
    jk_bytes bytes;
    bool ok =
        jk_file_read(&bytes, path, JK_TFLITE_MAX_BYTES, error) &&
        (jk_jkm_recognize(bytes.data, bytes.size)
             ? jk_model_file_parse(&scored->file, bytes.data, bytes.size, path, error)
             : compile_tflite(&scored->file, &bytes, path, project, error)) &&
        jk_model_file_check_task(&scored->file, path, &project->classes, &project->sensor, error) &&
        check_motions(&scored->file, path, project, error);
    jk_bytes_free(&bytes);
    return ok;
}

static void mark_if_foreign(jk_evaluation *evaluation, const jk_project *project, const char *path)
{
    if (path && !jk_path_is_same(path, jk_project_path(project, JK_MODEL_FILE).text)) {
        jk_evaluation_mark_foreign(evaluation);
    }
}

static bool score_test_set(jk_assessment *assessment, const jk_project *project,
                           const jk_model_file *model, jk_error *error)
{
    jk_split split = {0};
    bool ok =
        jk_project_load_split(&assessment->dataset, &split, project, error) &&
        jk_test_set_score(&assessment->int8, model, &assessment->dataset, &split, project, error);
    jk_split_free(&split);
    return ok;
}

jk_assessment *jk_assess_test_set(const jk_project *project, const char *model_path,
                                  jk_error *error)
{
    jk_assessment *assessment = new_assessment("test");
    jk_built_model scored;
    bool ok = jk_assess_open_model(&scored, project, model_path, error) &&
              (!jk_project_has_postures(project) ||
               score_test_set(assessment, project, &scored.file, error));
    assessment->events = ok ? jk_event_test(project, &scored.file, &assessment->int8, error) : NULL;
    ok = assessment->events != NULL;
    mark_if_foreign(&assessment->int8, project, model_path);
    jk_built_model_close(&scored);
    return keep_if(ok, assessment);
}

static void free_unscored_pixels(jk_assessment *assessment)
{
    jk_dataset *dataset = &assessment->dataset;
    bool *is_scored = jk_alloc(dataset->count, sizeof *is_scored);
    for (size_t i = 0; i < assessment->int8.count; i++) {
        is_scored[assessment->int8.predictions[i].sample - dataset->samples] = true;
    }
    for (size_t i = 0; i < dataset->count; i++) {
        if (!is_scored[i]) {
            free(dataset->samples[i].depth_mm);
            dataset->samples[i].depth_mm = NULL;
        }
    }
    free(is_scored);
}

jk_assessment *jk_assess_built_model(const jk_project *project, const jk_built_model *built,
                                     bool is_fresh, jk_error *error)
{
    jk_assessment *assessment = new_assessment("test");
    jk_network network = {0};
    bool has_float = is_fresh && !project->own_model;
    bool ok = score_test_set(assessment, project, &built->file, error) &&
              (!has_float ||
               jk_network_load(&network, jk_project_path(project, JK_WEIGHTS_FILE).text, error));
    if (ok && has_float) {
        assessment->as_float = jk_evaluation_as_float(&assessment->int8, &network, &project->recipe,
                                                      &built->file.task.decision);
    }
    jk_network_free(&network);
    free_unscored_pixels(assessment);
    return keep_if(ok, assessment);
}

jk_assessment *jk_assess_files(const jk_project *project, const char *model_path,
                               const jk_string_list *paths, const jk_source_options *options,
                               jk_error *error)
{
    jk_assessment *assessment = new_assessment("files");
    jk_evaluation *evaluation = &assessment->int8;
    jk_built_model scored = {0};
    bool ok = jk_project_need_postures(project, "scoring single frames", error) &&
              jk_assess_open_model(&scored, project, model_path, error) &&
              jk_test_files_score(evaluation, &scored.file, &assessment->dataset, project, paths,
                                  options, error);
    mark_if_foreign(evaluation, project, model_path);
    jk_built_model_close(&scored);
    return keep_if(ok, assessment);
}

static bool score_fold(jk_evaluation *evaluation, const jk_project *project, const jk_split *split,
                       const char *label, jk_error *error)
{
    jk_sampler sampler = {0};
    jk_network network = {0};
    jk_train_result trained;
    jk_quantize_report report;
    jk_bytes tflite = {0};
    jk_model_file file = {0};
    jk_train_job job = {.progress_label = label};
    bool ok = jk_learn_sampler(&sampler, project, evaluation->dataset, split, error) &&
              jk_learn_train(&network, &trained, project, &sampler, job, error) &&
              jk_learn_quantize(&tflite, &report, project, &sampler, &network, error) &&
              jk_learn_compile(&file, project, &sampler, &tflite, label, error);
    if (ok) {
        jk_evaluation_score(evaluation, &file, &split->parts[JK_PART_TEST]);
    }
    jk_model_file_free(&file);
    jk_bytes_free(&tflite);
    jk_network_free(&network);
    jk_sampler_close(&sampler);
    return ok;
}

static bool leave_out(jk_evaluation *evaluation, const jk_project *project,
                      const jk_string_list *people, size_t fold, jk_error *error)
{
    const char *person = people->items[fold];
    char *label = jk_text_format("fold %zu of %zu", fold + 1, people->count);
    size_t before = evaluation->count;
    jk_split split;
    bool ok = jk_project_split(&split, project, evaluation->dataset, person, error);
    if (ok) {
        ok = score_fold(evaluation, project, &split, label, error);
        jk_split_free(&split);
    }
    if (ok) {
        jk_evaluation own = {evaluation->dataset, evaluation->predictions + before,
                             .count = evaluation->count - before};
        const jk_interval score = jk_balanced_interval(&own);
        json_t *interval = jk_interval_json(score);
        jk_note("%s: %.1f%% on %s%s", label, 100 * score.value, person,
                jk_interval_suffix(interval).text);
        json_decref(interval);
    } else {
        jk_error_set(error, false, "with %s left out: %s", person, error->message);
    }
    free(label);
    return ok;
}

jk_assessment *jk_assess_cross_validated(const jk_project *project, jk_error *error)
{
    jk_assessment *assessment = new_assessment("cross-validation");
    jk_store store = jk_project_store(project);
    bool ok = jk_project_need_postures(project, "cross-validation", error) &&
              (!project->own_model ||
               jk_fail(error,
                       "%s: was trained elsewhere, so it cannot be trained anew for each "
                       "person. Remove \"model\" from the settings.",
                       project->own_model)) &&
              jk_learn_check_settings(project, error) &&
              jk_store_load(&assessment->dataset, &store, 0, error);
    assessment->int8.independence = jk_dataset_names_everyone(&assessment->dataset)
                                        ? JK_INDEPENDENCE_NEW_PEOPLE
                                        : JK_INDEPENDENCE_UNNAMED_PEOPLE;
    jk_path sessions = jk_project_path(project, JK_SESSIONS_FOLDER);
    jk_string_list people = jk_real_people(&assessment->dataset);
    ok = ok && (people.count >= 2 ||
                jk_fail(error,
                        "%s: cross-validation needs two people or more, and there %s. Record "
                        "someone else, with --person.",
                        sessions.text, people.count ? "is one" : "are none"));
    for (size_t fold = 0; ok && fold < people.count; fold++) {
        ok = leave_out(&assessment->int8, project, &people, fold, error);
    }
    jk_string_list_free(&people);
    ok = ok && (assessment->int8.count > 0 ||
                jk_fail(error,
                        "%s: everyone's frames repeat someone else's, so none can be "
                        "scored. `janken check` lists duplicates.",
                        sessions.text));
    return keep_if(ok, assessment);
}

void jk_assessment_free(jk_assessment *assessment)
{
    if (assessment) {
        jk_evaluation_free(&assessment->int8);
        jk_evaluation_free(&assessment->as_float);
        jk_dataset_free(&assessment->dataset);
        json_decref(assessment->events);
        free(assessment);
    }
}
