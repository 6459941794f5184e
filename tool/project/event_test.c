#include "project/event_test.h"

#include "base/progress.h"
#include "learn/recipe/lookalikes.h"
#include "project/frames.h"
#include "project/trained_clips.h"

enum {
    POSTURE_MINUTES = 5, /* each has about 80 gestures */
    MOTION_MINUTES = 10,
};

static void report_and_free(json_t *rows, jk_event_score *score, const char *source,
                            const jk_model_file *model)
{
    jk_event_score_report(rows, score, source, &model->task);
    jk_event_score_free(score);
}

void jk_event_test_postures(json_t *rows, const jk_project *project, const jk_model_file *model,
                            const jk_evaluation *frames)
{
    jk_recipe recipe = project->recipe;
    bool is_simulated = !project->own_model && recipe.synth.frames > 0 &&
                        jk_posture_set_size(&recipe.synth.posture_set) > 0;
    jk_event_score score = {0};
    if (is_simulated) {
        jk_recipe_find_lookalikes(&recipe, frames->dataset, NULL);
        jk_posture_trial trial = {&recipe.synth, JK_PLAY_ORDINARY, project->seed, POSTURE_MINUTES,
                                  .waits_for_holds = true};
        jk_trial_postures(&score, &model->model, trial);
        report_and_free(rows, &score, JK_EVENTS_SIMULATED, model);
    }
    jk_trial_held_frames(&score, &model->task, frames, !is_simulated);
    report_and_free(rows, &score, JK_EVENTS_HELD_FRAMES, model);
}

void jk_event_test_motions(json_t *rows, const jk_project *project, const jk_model_file *model,
                           uint32_t minutes)
{
    jk_motion_scenario scenario =
        jk_motion_scenario_for(&project->motion, &model->task.sensor, &project->motions);
    jk_event_score score = {0};
    jk_trial_motions(&score, &model->model, &scenario, project->seed, minutes);
    report_and_free(rows, &score, JK_EVENTS_SIMULATED, model);
}

void jk_event_test_clips(json_t *rows, const jk_project *project, const jk_model_file *model,
                         jk_clips *clips)
{
    const size_t trained = jk_trained_clips_leave_out(clips, project);
    if (trained > 0) {
        jk_note("Left out %s that the model was trained on.", jk_counted(trained, "clip").text);
    }
    jk_event_score of_motions = {0}, of_none = {0};
    jk_trial_clips(&of_motions, &of_none, &model->model, clips);
    size_t first = json_array_size(rows);
    report_and_free(rows, &of_motions, JK_EVENTS_CLIPS, model);
    report_and_free(rows, &of_none, JK_EVENTS_NONE_CLIPS, model);
    for (size_t i = first; i < json_array_size(rows); i++) {
        jk_json_set_bool(json_array_get(rows, i), "strangers", clips->are_of_unseen_people);
    }
}

static bool test_motions(json_t *rows, const jk_project *project, const jk_model_file *model,
                         jk_error *error)
{
    jk_event_test_motions(rows, project, model, MOTION_MINUTES);
    jk_clips clips;
    bool ok = jk_project_load_clips(&clips, project, JK_PARTS(JK_PART_TEST), error);
    if (ok && clips.count == 0) {
        jk_clips_free(&clips);
        ok = jk_project_load_clips(&clips, project, JK_PARTS(JK_PART_VALIDATION), error);
    }
    if (ok) {
        jk_event_test_clips(rows, project, model, &clips);
    }
    jk_clips_free(&clips);
    return ok;
}

json_t *jk_event_test(const jk_project *project, const jk_model_file *model,
                      const jk_evaluation *frames, jk_error *error)
{
    json_t *rows = json_array();
    if (frames->count > 0) {
        jk_event_test_postures(rows, project, model, frames);
    }
    if (model->task.decision.motion_count > 0 && !test_motions(rows, project, model, error)) {
        json_decref(rows);
        return NULL;
    }
    return rows;
}
