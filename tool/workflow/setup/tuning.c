#include "workflow/setup/tuning.h"

#include <math.h>

#include "project/event_test.h"
#include "project/gate_recordings.h"
#include "project/test_set.h"

static json_t *probability_json(uint8_t score)
{
    return json_real(round(100 * score / 256.0) / 100);
}

json_t *jk_tuning_decision_json(const jk_project *project)
{
    const jk_decision *decision = &project->recipe.decision;
    json_t *enter = json_object(), *hold_ms = json_object(), *motion_enter = json_object();
    for (int i = 0; i < jk_decision_count(decision); i++) {
        const char *name = jk_recipe_event_name(&project->recipe, i);
        if (i >= decision->class_count) {
            json_object_set_new(motion_enter, name, probability_json(decision->enter[i]));
        } else if (i != decision->none_class) {
            json_object_set_new(enter, name, probability_json(decision->enter[i]));
            jk_json_set_int(hold_ms, name, decision->hold_ms[i]);
        }
    }
    return json_pack("{so so so so so si si si si si}", "enter", enter, "hold_ms", hold_ms,
                     "motion_enter", motion_enter, "smoothing",
                     probability_json(decision->smoothing), "leave",
                     probability_json(decision->leave), "release_ms", decision->release_ms,
                     "still_mm", decision->still_mm, "still_ms", decision->still_ms, "pause_ms",
                     decision->pause_ms, "motion_pause_ms", decision->motion_pause_ms);
}

/* The built networks, with the project's decision settings in place of their own. */
typedef struct {
    jk_built_model built;
    _Alignas(4) uint8_t task[JK_TASK_MAX_BYTES];
} retuned_model;

/* Close `model->built` in any case. */
static bool open_retuned(retuned_model *model, const jk_project *project, jk_error *error)
{
    if (!jk_built_model_open_matching(&model->built, project, error)) {
        return false;
    }
    jk_model_file *file = &model->built.file;
    const uint8_t calibrated = file->task.decision.threshold;
    file->task.decision = project->recipe.decision;
    if (project->recipe.has_auto_threshold) {
        file->task.decision.threshold = calibrated;
    }
    file->model.task_bytes = (uint32_t)jk_task_pack(model->task, &file->task);
    file->model.task = model->task;
    return file->model.task_bytes > 0 ||
           jk_fail(error, "The built model does not take these settings. Run `janken build`.");
}

static jk_assessment *score_test_frames(const jk_project *project, const jk_model_file *model,
                                        jk_error *error)
{
    jk_assessment *scored = jk_alloc(1, sizeof *scored);
    jk_split split = {0};
    if (!jk_project_load_split(&scored->dataset, &split, project, error) ||
        !jk_test_set_score(&scored->int8, model, &scored->dataset, &split, project, error)) {
        jk_assessment_free(scored);
        scored = NULL;
    }
    jk_split_free(&split);
    return scored;
}

json_t *jk_tuning_score_postures(const jk_project *project, jk_tuning_cache *cache, jk_error *error)
{
    retuned_model model = {0};
    json_t *rows = NULL;
    if (jk_project_need_postures(project, "this test", error) &&
        open_retuned(&model, project, error)) {
        *cache = *cache ? *cache : score_test_frames(project, &model.built.file, error);
        rows = *cache ? json_array() : NULL;
    }
    if (rows) {
        jk_event_test_postures(rows, project, &model.built.file, &(*cache)->int8);
    }
    jk_built_model_close(&model.built);
    return rows;
}

json_t *jk_tuning_score_motions(const jk_project *project, jk_error *error)
{
    retuned_model model;
    json_t *rows = open_retuned(&model, project, error)
                       ? jk_event_test(project, &model.built.file, &(jk_evaluation){0}, error)
                       : NULL;
    jk_built_model_close(&model.built);
    return rows;
}

json_t *jk_tuning_score_streams(jk_stream_job job, const jk_string_list *paths, jk_error *error)
{
    retuned_model model;
    job.model = &model.built.file;
    json_t *rows =
        open_retuned(&model, job.project, error) ? jk_streams_score(&job, paths, error) : NULL;
    jk_built_model_close(&model.built);
    return rows;
}

typedef struct {
    jk_string_list paths, renames;
} gate_streams;

static bool add_gate_streams(void *context, const jk_gate_source *source, jk_error *error)
{
    (void)error;
    gate_streams *streams = context;
    if (source->kind == JK_GATE_STREAMS) {
        jk_string_list_add(&streams->paths, source->paths->items[0]);
        for (size_t i = 0; i < source->source.renames->count; i++) {
            jk_string_list_intern(&streams->renames, source->source.renames->items[i]);
        }
    }
    return true;
}

json_t *jk_tuning_score_gate_streams(const jk_project *project, jk_error *error)
{
    gate_streams streams = {0};
    const jk_stream_job job = {.project = project, .source.renames = &streams.renames};
    json_t *rows = !jk_gate_recordings_visit(project, add_gate_streams, &streams, error) ? NULL
                   : streams.paths.count == 0 ? json_array()
                                              : jk_tuning_score_streams(job, &streams.paths, error);
    jk_string_list_free(&streams.paths);
    jk_string_list_free(&streams.renames);
    return rows;
}
