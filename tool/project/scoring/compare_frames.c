/* Compares two runs on single frames of postures. */
#include <string.h>

#include "learn/eval/event_trials.h"
#include "project/scoring/run_pair.h"
#include "project/test_set.h"
#include "project/trained_frames.h"

static jk_selection select_in_use(const jk_dataset *dataset)
{
    jk_selection frames = {jk_alloc(dataset->count, sizeof *frames.items), 0};
    for (uint32_t i = 0; i < dataset->count; i++) {
        if (!dataset->samples[i].excluded && dataset->samples[i].label != JK_NO_LABEL) {
            frames.items[frames.count++] = i;
        }
    }
    return frames;
}

/* Keeps the frames of shared classes that are simulated, or else those that are not. */
static jk_selection select_shared(const jk_run_pair *pair, const jk_dataset *dataset,
                                  const jk_selection *among, bool simulated)
{
    jk_selection frames = {jk_alloc(among->count, sizeof *frames.items), 0};
    for (size_t i = 0; i < among->count; i++) {
        const jk_sample *sample = &dataset->samples[among->items[i]];
        if (sample->simulated == simulated &&
            !jk_class_set_has(pair->later->unshared, sample->label)) {
            frames.items[frames.count++] = among->items[i];
        }
    }
    return frames;
}

/* A frame that was excluded at the time is still a near copy of its burst's other frames. */
static void leave_out_trained_bursts(jk_selection *frames, const jk_dataset *dataset,
                                     const jk_project *run)
{
    json_t *hashes = json_object();
    jk_trained_frames_read(hashes, run);
    bool *is_trained = jk_alloc(dataset->bursts.count, sizeof *is_trained);
    for (size_t i = 0; i < dataset->count; i++) {
        const jk_sample *sample = &dataset->samples[i];
        is_trained[sample->burst] |= json_object_get(hashes, sample->sha256.hex) != NULL;
    }
    size_t kept = 0;
    for (size_t i = 0; i < frames->count; i++) {
        if (!is_trained[dataset->samples[frames->items[i]].burst]) {
            frames->items[kept++] = frames->items[i];
        }
    }
    frames->count = kept;
    free(is_trained);
    json_decref(hashes);
}

static void leave_out_trained(jk_selection *frames, const jk_run_pair *pair,
                              const jk_dataset *dataset, const jk_dataset *recorded,
                              const char *place)
{
    const size_t given = frames->count;
    bool may_know[2] = {false, false};
    leave_out_trained_bursts(frames, dataset, &pair->runs[0].project);
    leave_out_trained_bursts(frames, dataset, &pair->runs[1].project);
    for (int side = 0; side < 2 && frames->count > 0; side++) {
        jk_evaluation evaluation = {.dataset = dataset};
        jk_error none_left;
        jk_trained_frames_leave_out(&evaluation, frames, "", &pair->runs[side].project, recorded,
                                    &none_left);
        may_know[side] = evaluation.independence == JK_INDEPENDENCE_KNOWN_PEOPLE ||
                         evaluation.independence == JK_INDEPENDENCE_UNNAMED_PEOPLE;
    }
    if (frames->count < given) {
        jk_run_pair_note(pair, "Left out %s%s that A or B trained or validated on, or near copies.",
                         jk_counted(given - frames->count, "frame").text, place);
    }
    if (frames->count > 0 && (may_know[0] || may_know[1])) {
        jk_run_pair_note(pair, "%s may know some of these people from other frames.",
                         !may_know[1]   ? "A"
                         : !may_know[0] ? "B"
                                        : "Both");
    }
}

/* What one run answers for each frame, and what it would fire if the frame were held. */
static void score_run(jk_observations *answers, jk_observations *events, const jk_compared_run *run,
                      const jk_dataset *dataset, const jk_selection *frames)
{
    const jk_task *task = &run->built.file.task;
    jk_evaluation evaluation = {.dataset = dataset};
    jk_evaluation_score(&evaluation, &run->built.file, frames);
    for (size_t i = 0; i < evaluation.count; i++) {
        const jk_prediction *prediction = &evaluation.predictions[i];
        const char *truth = dataset->classes.items[prediction->sample->label];
        jk_observation observation = jk_prediction_observation(prediction);
        observation.source = (uint32_t)i;
        observation.label = jk_string_list_find(&run->names, truth);
        observation.value = strcmp(run->names.items[observation.answer], truth) == 0;
        jk_observations_add(answers, observation);

        observation.answer = jk_trial_held_frame(task, prediction);
        observation.value = observation.answer == JK_NO_CLASS
                                ? observation.label == task->decision.none_class
                                : strcmp(run->names.items[observation.answer], truth) == 0;
        jk_observations_add(events, observation);
    }
    jk_evaluation_free(&evaluation);
}

static void add_measures(const jk_run_pair *pair, const jk_dataset *dataset,
                         const jk_selection *among, bool simulated, const char *place)
{
    jk_selection frames = select_shared(pair, dataset, among, simulated);
    jk_string_list ids = {0};
    bool are_named = true;
    for (size_t i = 0; i < frames.count; i++) {
        const jk_sample *sample = &dataset->samples[frames.items[i]];
        jk_string_list_add(&ids, sample->id ? sample->id : sample->origin);
        are_named &= sample->person_is_named;
    }
    jk_observations observations[2][2] = {0}; /* the answers and the events, of each run */
    for (int side = 0; side < 2; side++) {
        score_run(&observations[0][side], &observations[1][side], &pair->runs[side], dataset,
                  &frames);
    }
    for (size_t i = 0; pair->request->show_frame && i < frames.count; i++) {
        if (observations[0][0].items[i].value != observations[0][1].items[i].value ||
            observations[1][0].items[i].value != observations[1][1].items[i].value) {
            pair->request->show_frame(pair->request->listener, ids.items[i],
                                      &dataset->samples[frames.items[i]]);
        }
    }
    for (int is_held = 0; is_held < 2; is_held++) {
        char *source = jk_text_format("%s%sframes%s", is_held ? "held " : "",
                                      simulated ? "simulated " : "", place);
        jk_measure measure = {
            source, "postures", JK_FIGURE_BALANCED_ACCURACY, .ids = &ids,
            .observations = {&observations[is_held][0], &observations[is_held][1]}};
        if (!simulated) {
            measure.people_noun = are_named ? "people" : "sessions";
            measure.people = &dataset->people;
        }
        jk_run_pair_add(pair, measure);
        free(source);
        free(observations[is_held][0].items);
        free(observations[is_held][1].items);
    }
    jk_string_list_free(&ids);
    free(frames.items);
}

/* `dataset` is `recorded` itself, or else was read from files. */
static void compare(const jk_run_pair *pair, jk_dataset *dataset, const jk_dataset *recorded,
                    const char *place)
{
    jk_selection in_use = select_in_use(dataset);
    jk_selection frames = select_shared(pair, dataset, &in_use, false);
    if (dataset != recorded && frames.count == 0) {
        free(frames.items);
        frames = select_shared(pair, dataset, &in_use, true); /* as `janken synth -o` writes */
    }
    if (dataset != recorded && in_use.count < dataset->count) {
        jk_run_pair_note(pair, "Left out %s%s whose label is not a class of both runs.",
                         jk_counted(dataset->count - in_use.count, "frame").text, place);
    }
    leave_out_trained(&frames, pair, dataset, recorded, place);
    /* A model that was trained on recordings alone answers simulated hands almost at random. */
    if (dataset == recorded && pair->runs[0].project.recipe.synth.frames > 0 &&
        pair->runs[1].project.recipe.synth.frames > 0) {
        jk_evaluation unused = {0};
        jk_test_set_complete(&frames, &unused, &pair->later->built.file, dataset, &in_use,
                             &pair->later->project);
    }
    add_measures(pair, dataset, &frames, false, place);
    add_measures(pair, dataset, &frames, true, place);
    free(frames.items);
    free(in_use.items);
}

bool jk_compare_frames(const jk_run_pair *pair, const jk_string_list *paths, const char *place,
                       jk_error *error)
{
    if (!jk_run_pair_shares_postures(pair)) {
        return true;
    }
    const jk_store store = jk_project_store(&pair->later->project);
    jk_source_options options = pair->request->source;
    options.labels_optional = true;
    jk_dataset recorded, files = {0};
    if (!jk_store_load(&recorded, &store, JK_LOAD_EXCLUDED, error)) {
        return false;
    }
    bool ok = !paths || jk_source_read(&files, paths, store.classes, store.sensor, &options, error);
    if (ok) {
        compare(pair, paths ? &files : &recorded, &recorded, place);
    }
    jk_dataset_free(&files);
    jk_dataset_free(&recorded);
    return ok;
}
