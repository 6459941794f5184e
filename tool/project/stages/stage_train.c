#include <math.h>

#include "project/learn.h"
#include "project/stages/stages.h"
#include "project/trained_frames.h"

typedef struct {
    jk_path path;
    json_t *history;
    int planned_epochs;
} epoch_log;

static json_t *epoch_json(const jk_train_epoch *epoch)
{
    json_t *figures = json_pack("{si}", "epoch", epoch->number);
    jk_json_set_real(figures, "learning_rate", epoch->learning_rate);
    jk_json_set_real(figures, "loss", epoch->loss);
    jk_json_set_real(figures, "accuracy", epoch->accuracy);
    jk_json_set_real(figures, "validation_loss", epoch->validation_loss);
    jk_json_set_real(figures, "validation_accuracy", epoch->validation_accuracy);
    return figures;
}

/* For the studio, which shows the curves as they grow. A write that fails here is tried again, and
 * reported, at the end. */
static bool log_epoch(void *observer, const jk_train_epoch *epoch)
{
    const epoch_log *log = observer;
    json_t *figures = epoch_json(epoch);
    jk_json_set_int(figures, "planned_epochs", log->planned_epochs);
    json_array_append_new(json_object_get(log->history, "epochs"), figures);
    jk_error ignored;
    if (!epoch->resumed) {
        jk_json_write(log->path.text, log->history, &ignored);
    }
    return true;
}

static void report(jk_build_state *build, const jk_network *network, const jk_sampler *sampler,
                   const jk_train_result *result)
{
    json_object_set_new(build->findings, "kept", epoch_json(&result->kept));
    jk_json_set_int(build->findings, "epochs", result->epochs);
    jk_json_set_int(build->findings, "resumed_epochs", result->resumed_epochs);
    jk_json_set_int(build->findings, "parameters", (int64_t)network->parameter_count);
    jk_json_set_int(build->findings, "epoch_samples", sampler->training.count);
    jk_json_set_int(build->findings, "simulated_frames",
                    (int64_t)sampler->simulated_training_frames);

    jk_bytes_printf(
        &build->text,
        "%s parameters, trained on %s recorded frames and a pool of %s simulated ones for %s",
        jk_commas(network->parameter_count).text,
        jk_commas(build->split.parts[JK_PART_TRAIN].count).text,
        jk_commas(sampler->simulated_training_frames).text,
        jk_counted((size_t)result->epochs, "epoch").text);
    if (result->resumed_epochs > 0) {
        jk_bytes_printf(&build->text, " (resumed after %d)", result->resumed_epochs);
    }
    jk_bytes_printf(&build->text, ".\nKept epoch %d", result->kept.number);
    if (!isnan(result->kept.validation_accuracy)) {
        /* Its score is left out: having chosen the epoch, it says little of other hands. */
        jk_bytes_printf(&build->text, ", chosen by validation%s",
                        sampler->simulated_validation_frames ? ", simulated frames included" : "");
    }
    jk_bytes_printf(&build->text, ".\n");
}

static bool train(jk_build_state *build, const jk_sampler *sampler, jk_error *error)
{
    const jk_project *project = build->project;
    jk_path checkpoint = jk_project_path(project, JK_CHECKPOINT_FILE);
    epoch_log log = {jk_project_path(project, JK_HISTORY_FILE), json_pack("{s[]}", "epochs"),
                     jk_learn_epochs(project, sampler)};
    jk_train_job job = {
        .checkpoint_path = checkpoint.text,
        .fingerprint = build->fingerprint.hex,
        .observe = log_epoch,
        .observer = &log,
        .progress_label = "train",
    };
    jk_network network = {0};
    jk_train_result result;
    bool ok = jk_json_write(log.path.text, log.history, error) &&
              jk_learn_train(&network, &result, project, sampler, job, error) &&
              jk_json_write(log.path.text, log.history, error) &&
              jk_network_save(&network, jk_project_path(project, JK_WEIGHTS_FILE).text, error);
    if (ok) {
        report(build, &network, sampler, &result);
    }
    jk_network_free(&network);
    json_decref(log.history);
    return ok;
}

/* Validation frames count too: they choose the epoch and the threshold. */
static bool write_trained_frames(const jk_build_state *build, jk_error *error)
{
    jk_bytes list = {0};
    for (jk_part part = JK_PART_TRAIN; part <= JK_PART_VALIDATION; part++) {
        const jk_selection *frames = &build->split.parts[part];
        for (size_t i = 0; i < frames->count; i++) {
            jk_bytes_printf(&list, "%s\n", build->dataset.samples[frames->items[i]].sha256.hex);
        }
    }
    jk_path path = jk_project_path(build->project, JK_TRAINED_FILE);
    bool ok = jk_file_replace(path.text, list.data, list.size, error);
    jk_bytes_free(&list);
    return ok;
}

static bool run(jk_build_state *build, jk_error *error)
{
    const jk_project *project = build->project;
    if (!jk_build_need_split(build, error)) {
        return false;
    }
    if (project->own_model) {
        jk_bytes_printf(&build->text, "Nothing to train: the model is %s.\n", project->own_model);
        return jk_path_remove(jk_project_path(project, JK_WEIGHTS_FILE).text, error) &&
               jk_path_remove(jk_project_path(project, JK_HISTORY_FILE).text, error) &&
               write_trained_frames(build, error);
    }
    jk_sampler sampler = {0};
    bool ok = jk_learn_sampler(&sampler, project, &build->dataset, &build->split, error) &&
              train(build, &sampler, error) && write_trained_frames(build, error);
    jk_sampler_close(&sampler);
    return ok;
}

const jk_stage_kind jk_stage_train = {
    .name = "train",
    .applies = jk_project_has_postures,
    .inputs = {JK_FRAMES_FILE, JK_SPLIT_FILE},
    .outputs = {JK_WEIGHTS_FILE, JK_TRAINED_FILE, JK_HISTORY_FILE},
    .resume_file = JK_CHECKPOINT_FILE,
    .run = run,
};
