#include "project/learn.h"

#include "learn/eval/threshold.h"
#include "learn/recipe/conflicts.h"

static bool make_network(jk_network *network, const jk_project *project, jk_error *error)
{
    return jk_network_from_json(network, jk_project_section(project, "network"),
                                jk_recipe_input_shape(&project->recipe),
                                (int)project->classes.count, error) ||
           jk_project_blame_settings(project, error);
}

bool jk_learn_check_settings(const jk_project *project, jk_error *error)
{
    jk_network network = {0};
    bool ok = (jk_recipe_check_conflicts(&project->recipe, error) ||
               jk_project_blame_settings(project, error)) &&
              (!jk_project_has_postures(project) || make_network(&network, project, error));
    jk_network_free(&network);
    return ok;
}

bool jk_learn_sampler(jk_sampler *sampler, const jk_project *project, const jk_dataset *dataset,
                      const jk_split *split, jk_error *error)
{
    return jk_sampler_open(sampler, &project->recipe, dataset, split->parts[JK_PART_TRAIN],
                           split->parts[JK_PART_VALIDATION], error);
}

int jk_learn_epochs(const jk_project *project, const jk_sampler *sampler)
{
    return project->has_auto_epochs && !sampler->has_recordings ? JK_SIMULATED_EPOCHS
                                                                : project->train.epochs;
}

bool jk_learn_train(jk_network *network, jk_train_result *result, const jk_project *project,
                    const jk_sampler *sampler, jk_train_job job, jk_error *error)
{
    job.settings = project->train;
    job.settings.epochs = jk_learn_epochs(project, sampler);
    job.training = sampler->training;
    job.validation = sampler->validation;
    return make_network(network, project, error) && jk_train(result, network, &job, error);
}

bool jk_learn_quantize(jk_bytes *tflite, jk_quantize_report *report, const jk_project *project,
                       const jk_sampler *sampler, const jk_network *network, jk_error *error)
{
    return jk_quantize(tflite, report, network, &sampler->training, project->calibration_frames,
                       jk_recipe_quantize_input(&project->recipe), error);
}

/* `options` has all but the task. */
static bool compile_with_task(jk_model_file *file, jk_compile_options options,
                              const jk_recipe *recipe, const jk_bytes *tflite, const char *name,
                              jk_error *error)
{
    uint8_t task[JK_TASK_MAX_BYTES];
    options.task = task;
    options.task_bytes = jk_recipe_pack_task(recipe, task);
    return jk_model_file_compile(file, tflite, name, &options, error) &&
           jk_model_file_check_task(file, name, recipe->classes, &recipe->sensor, error);
}

static void leave_out_motions(jk_decision *decision)
{
    decision->motion_count = 0;
    if (decision->arm_class >= decision->class_count) {
        decision->arm_class = 0;
        decision->armed_ms = 0;
    }
}

bool jk_learn_compile(jk_model_file *file, const jk_project *project, const jk_sampler *sampler,
                      const jk_bytes *tflite, const char *name, jk_error *error)
{
    const jk_compile_options options = {.cpu = project->cpu};
    jk_recipe recipe = project->recipe;
    leave_out_motions(&recipe.decision);
    if (!compile_with_task(file, options, &recipe, tflite, name, error)) {
        return false;
    }
    /* Real hands score lower than simulated ones, so a threshold that suits those rejects them. */
    bool has_recordings = sampler->validation.count > sampler->simulated_validation_frames;
    if (!recipe.has_auto_threshold || recipe.decision.none_class == JK_NO_CLASS ||
        !has_recordings) {
        return true;
    }
    /* The threshold is stored in the model, and finding it takes a model that runs. */
    recipe.decision.threshold = jk_threshold_calibrate(&file->model, &recipe.decision, sampler);
    jk_model_file_free(file);
    return compile_with_task(file, options, &recipe, tflite, name, error);
}

bool jk_learn_compile_with_motions(jk_built_model *built, const jk_project *project,
                                   jk_error *error)
{
    jk_compile_options options = {.cpu = project->cpu};
    jk_recipe recipe = project->recipe;
    jk_model_file second = {0};
    if (jk_project_has_postures(project)) {
        recipe.decision.threshold = built->file.task.decision.threshold;
        jk_model_file_free(&built->file);
        if (!jk_model_file_compile(&second, &built->motion_tflite,
                                   jk_project_path(project, JK_MOTION_TFLITE_FILE).text, &options,
                                   error)) {
            return false;
        }
        options.second = &second.model;
    }
    bool ok = compile_with_task(&built->file, options, &recipe, &built->tflite,
                                jk_project_path(project, JK_TFLITE_FILE).text, error);
    jk_model_file_free(&second);
    return ok;
}
