#include "project/test_set.h"

#include "learn/eval/tally.h"
#include "learn/recipe/lookalikes.h"
#include "project/trained_frames.h"

enum {
    SIMULATED_PER_CLASS = 250,
    SIMULATED_MAX_BYTES = 256 << 20,
    TOP_UP_PER_CLASS = 25
};

/* The least share of simulated "none" that shows another posture, whatever training used. */
#define MIN_OTHER_POSTURE_SHARE 0.7f

static jk_part scored_part(const jk_split *split)
{
    return split->parts[JK_PART_TEST].count > 0 ? JK_PART_TEST : JK_PART_VALIDATION;
}

static size_t simulated_per_class(const jk_project *project)
{
    size_t frame_bytes = sizeof(uint16_t) * jk_sensor_zones(&project->sensor);
    return JK_MIN(SIMULATED_PER_CLASS, SIMULATED_MAX_BYTES / frame_bytes / project->classes.count);
}

/* Appends frame `number` of a random stream that training does not use, as a burst of its own.
 * Returns whether it shows a hand. */
static bool add_simulated_frame(jk_dataset *dataset, const jk_synth *synth, uint64_t seed,
                                const char *stream, size_t label, size_t number)
{
    uint16_t *frame_mm = jk_alloc(jk_sensor_zones(&dataset->sensor), sizeof *frame_mm);
    jk_random random = jk_random_keyed(seed, stream, JK_VIEW_FRONTAL, number);
    jk_pose pose = jk_synth_frame(synth, label, JK_VIEW_FRONTAL, &random, frame_mm);
    char *name = jk_text_format("simulated frame %zu", number + 1);
    jk_sample_names names = {JK_SIMULATED_PERSON, JK_SIMULATED_PERSON, name};
    jk_sample *sample = jk_dataset_add(dataset, frame_mm, (int)label, &names);
    sample->simulated = true;
    free(sample->origin);
    sample->origin = name;
    free(frame_mm);
    return pose.size > 0;
}

/* The classes take turns. Skips those that `has_frames`, and those that cannot be simulated. */
static void simulate_classes(jk_dataset *dataset, const jk_recipe *recipe, const bool *has_frames,
                             size_t per_class)
{
    jk_synth synth = recipe->synth;
    synth.other_posture_share = JK_MAX(synth.other_posture_share, MIN_OTHER_POSTURE_SHARE);
    for (size_t turn = 0; turn < per_class * recipe->classes->count; turn++) {
        size_t label = turn % recipe->classes->count;
        if (!has_frames[label] && jk_synth_covers(&synth, label)) {
            add_simulated_frame(dataset, &synth, recipe->seed, "test frame", label, turn);
        }
    }
}

static void score_other_postures(jk_evaluation *evaluation, const jk_model_file *model,
                                 const jk_recipe *recipe, size_t attempts)
{
    int none = recipe->synth.posture_set.none_class;
    if (none == JK_NO_CLASS || !jk_synth_covers(&recipe->synth, (size_t)none)) {
        return;
    }
    jk_synth synth = recipe->synth;
    synth.other_posture_share = 1;
    jk_dataset postures;
    jk_dataset_init(&postures, recipe->classes, &recipe->sensor);
    jk_selection hands = {jk_alloc(attempts, sizeof *hands.items), 0};
    for (uint32_t i = 0; i < attempts; i++) {
        if (add_simulated_frame(&postures, &synth, recipe->seed, "other posture", (size_t)none,
                                i)) {
            hands.items[hands.count++] = i;
        }
    }
    jk_evaluation scored = {.dataset = &postures};
    jk_evaluation_score(&scored, model, &hands);
    evaluation->other_postures = hands.count;
    evaluation->other_postures_rejected = jk_tally_of(&scored).right[none];
    jk_evaluation_free(&scored);
    free(hands.items);
    jk_dataset_free(&postures);
}

/* Rule 3. A few frames may show something by accident, so a tenth of them must. */
static void remove_none_if_empty(jk_selection *frames, const jk_dataset *dataset,
                                 const jk_recipe *recipe)
{
    uint8_t pixels[JK_RECIPE_MAX_PIXELS];
    size_t total = 0, with_hand = 0, kept = 0;
    for (size_t i = 0; i < frames->count; i++) {
        const jk_sample *sample = &dataset->samples[frames->items[i]];
        if (sample->label == recipe->decision.none_class) {
            total++;
            with_hand += jk_recipe_image(recipe, sample->depth_mm, pixels).found;
        }
    }
    for (size_t i = 0; i < frames->count; i++) {
        if (10 * with_hand >= total ||
            dataset->samples[frames->items[i]].label != recipe->decision.none_class) {
            frames->items[kept++] = frames->items[i];
        }
    }
    frames->count = kept;
}

/* Rule 2. */
static void add_missing_classes(jk_selection *frames, jk_dataset *dataset, const jk_recipe *recipe,
                                size_t per_class, bool has_other_postures)
{
    bool has_frames[JK_MAX_CLASSES] = {0};
    for (size_t i = 0; i < frames->count; i++) {
        has_frames[dataset->samples[frames->items[i]].label] = true;
    }
    if (recipe->decision.none_class != JK_NO_CLASS && !has_other_postures) {
        has_frames[recipe->decision.none_class] = true; /* it would be empty scenes alone */
    }
    size_t first = dataset->count, capacity = frames->count;
    simulate_classes(dataset, recipe, has_frames, per_class);
    frames->items =
        jk_grow(frames->items, &capacity, frames->count + dataset->count - first, sizeof(uint32_t));
    for (size_t i = first; i < dataset->count; i++) {
        frames->items[frames->count++] = (uint32_t)i;
    }
}

static void note_simulated_frames(jk_evaluation *evaluation, int none_class)
{
    jk_tally tally = jk_tally_of(evaluation);
    for (int label = 0; label < JK_MAX_CLASSES; label++) {
        if (label != none_class && tally.is_simulated[label]) {
            evaluation->independence = JK_INDEPENDENCE_PARTLY_SIMULATED;
        }
    }
    if (jk_evaluation_is_simulated(evaluation)) {
        evaluation->independence = JK_INDEPENDENCE_SIMULATED;
        evaluation->part = "simulated";
    }
}

void jk_test_set_complete(jk_selection *frames, jk_evaluation *evaluation,
                          const jk_model_file *model, jk_dataset *dataset,
                          const jk_selection *examples, const jk_project *project)
{
    jk_recipe recipe = project->recipe;
    jk_recipe_find_lookalikes(&recipe, dataset, examples);
    size_t per_class = simulated_per_class(project);
    score_other_postures(evaluation, model, &recipe, per_class);
    if (recipe.preprocess.kind == JK_PREPROCESS_HAND) {
        remove_none_if_empty(frames, dataset, &recipe);
    }
    add_missing_classes(frames, dataset, &recipe, per_class, evaluation->other_postures > 0);
}

bool jk_test_set_score(jk_evaluation *evaluation, const jk_model_file *model, jk_dataset *dataset,
                       const jk_split *split, const jk_project *project, jk_error *error)
{
    jk_part part = scored_part(split);
    *evaluation = (jk_evaluation){
        .dataset = dataset, .part = jk_part_name(part), .independence = JK_INDEPENDENCE_VALIDATION};
    jk_selection frames = split->parts[part];
    frames.items = jk_copy(frames.items, frames.count * sizeof *frames.items);
    bool ok =
        part != JK_PART_TEST ||
        jk_trained_frames_leave_out(evaluation, &frames, "The test part", project, dataset, error);
    if (ok) {
        jk_test_set_complete(&frames, evaluation, model, dataset, &split->parts[JK_PART_TRAIN],
                             project);
        jk_evaluation_score(evaluation, model, &frames);
        note_simulated_frames(evaluation, project->recipe.decision.none_class);
    }
    free(frames.items);
    return ok && (evaluation->count > 0 ||
                  jk_fail(error,
                          "%s: every frame is in training, so none is left to judge the model on. "
                          "Record more, or give validation a share.",
                          jk_project_path(project, JK_SPLIT_FILE).text));
}

/* The real frames, or every frame if all are simulated. */
static jk_selection select_real_frames(const jk_dataset *dataset)
{
    jk_selection frames = {jk_alloc(dataset->count, sizeof *frames.items), 0};
    bool has_real = false;
    for (size_t i = 0; i < dataset->count; i++) {
        has_real |= !dataset->samples[i].simulated;
    }
    for (uint32_t i = 0; i < dataset->count; i++) {
        if (!has_real || !dataset->samples[i].simulated) {
            frames.items[frames.count++] = i;
        }
    }
    return frames;
}

bool jk_test_files_score(jk_evaluation *evaluation, const jk_model_file *model, jk_dataset *dataset,
                         const jk_project *project, const jk_string_list *paths,
                         const jk_source_options *options, jk_error *error)
{
    const jk_store store = jk_project_store(project);
    jk_dataset recorded;
    if (!jk_source_read(dataset, paths, store.classes, store.sensor, options, error) ||
        !jk_store_load(&recorded, &store, JK_LOAD_EXCLUDED, error)) {
        return false;
    }
    jk_selection frames = select_real_frames(dataset);
    evaluation->simulated_left_out = dataset->count - frames.count;
    bool ok = jk_trained_frames_leave_out(evaluation, &frames,
                                          paths->count == 1 ? paths->items[0] : "These files",
                                          project, &recorded, error);
    jk_evaluation_score(evaluation, model, &frames);
    free(frames.items);
    jk_dataset_free(&recorded);
    return ok;
}

static void copy_frame(jk_dataset *to, const jk_dataset *from, size_t index)
{
    const jk_sample *sample = &from->samples[index];
    jk_sample_names names = {
        .person = from->people.items[sample->person],
        .session = from->sessions.items[sample->session],
        .burst_id = jk_path_name(from->bursts.items[sample->burst]),
    };
    jk_dataset_add(to, sample->depth_mm, sample->label, &names)->simulated = sample->simulated;
}

bool jk_project_test_frames(jk_dataset *frames, const jk_project *project, jk_error *error)
{
    jk_dataset all = {0};
    jk_split split = {0};
    if (!jk_project_load_split(&all, &split, project, error)) {
        jk_dataset_free(&all);
        return false;
    }
    jk_dataset_init(frames, &project->classes, &project->sensor);
    const jk_selection *part = &split.parts[scored_part(&split)];
    bool in_part[JK_MAX_CLASSES] = {0}, has_frames[JK_MAX_CLASSES] = {0};
    for (size_t i = 0; i < part->count; i++) {
        int label = all.samples[part->items[i]].label;
        copy_frame(frames, &all, part->items[i]);
        in_part[label] = has_frames[label] = true;
    }
    size_t added[JK_MAX_CLASSES] = {0};
    for (size_t i = 0; i < all.count; i++) {
        int label = all.samples[i].label;
        if (!in_part[label] && added[label]++ < TOP_UP_PER_CLASS) {
            copy_frame(frames, &all, i);
            has_frames[label] = true;
        }
    }
    simulate_classes(frames, &project->recipe, has_frames,
                     part->count > 0 ? TOP_UP_PER_CLASS : simulated_per_class(project));
    jk_split_free(&split);
    jk_dataset_free(&all);
    return true;
}
