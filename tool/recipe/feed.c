#include "recipe/feed.h"

#include <math.h>

#include "recipe/inputs.h"

/* Recordings are validation enough for a class from this many frames; simulated ones top it up. */
#define VALIDATION_FRAMES 150

/* So many recordings of a class earn their full part of its samples; fewer earn less, or the
 * network would learn them by heart. */
#define AMPLE_RECORDINGS 100

typedef struct {
    uint32_t *indices;
    size_t count, capacity;
} index_list;

typedef struct jk_feed_state {
    const jk_recipe *recipe;
    const jk_dataset *dataset;
    index_list training, validation;
    index_list by_class[JK_DECISION_MAX_CLASSES];        /* the training frames again */
    index_list simulated_training, simulated_validation; /* the class of each extra sample */
    uint32_t class_ends[JK_DECISION_MAX_CLASSES];        /* in a balanced epoch */
    uint32_t class_frames; /* distinct simulated frames of each class */
} feed_state;

static void append(index_list *list, size_t index)
{
    list->indices = jk_grow(list->indices, &list->capacity, list->count + 1, sizeof(uint32_t));
    list->indices[list->count++] = (uint32_t)index;
}

static int recorded(const feed_state *state, uint32_t index, jk_random *augmenter, float *input)
{
    const jk_sample *sample = &state->dataset->samples[index];
    if (input && augmenter) {
        jk_recipe_augmented_input(state->recipe, sample->depth_mm, true, augmenter, input);
    } else if (input) {
        jk_recipe_input(state->recipe, sample->depth_mm, input);
    }
    return sample->label;
}

static int simulated(const feed_state *state, size_t label, jk_random maker, jk_view view,
                     jk_random *augmenter, float *input)
{
    const jk_recipe *recipe = state->recipe;
    if (input) {
        uint16_t *frame_mm = jk_alloc(jk_sensor_zones(&recipe->sensor), sizeof *frame_mm);
        jk_synth_frame(&recipe->synth, label, view, &maker, frame_mm);
        if (augmenter) {
            jk_recipe_augmented_input(recipe, frame_mm, false, augmenter, input);
        } else {
            jk_recipe_input(recipe, frame_mm, input);
        }
        free(frame_mm);
    }
    return (int)label;
}

static int simulated_for_training(const feed_state *state, size_t label, uint32_t number,
                                  jk_random *augmenter, float *input)
{
    jk_random maker = jk_random_keyed(state->recipe->seed, "training frame", label, number);
    return simulated(state, label, maker, JK_VIEW_MIXED, augmenter, input);
}

/* Each recording once, then each simulated frame once. */
static int get_listed(const void *context, uint32_t epoch, uint32_t index, float *input)
{
    const feed_state *state = context;
    jk_random random = jk_random_keyed(state->recipe->seed, "augment", epoch, index);
    if (index < state->training.count) {
        return recorded(state, state->training.indices[index], &random, input);
    }
    index -= (uint32_t)state->training.count;
    return simulated_for_training(state, state->simulated_training.indices[index], index, &random,
                                  input);
}

static float recorded_share(const feed_state *state, size_t label)
{
    if (!jk_recipe_simulates(state->recipe, label)) {
        return 1;
    }
    float plenty = JK_MIN((float)state->by_class[label].count / AMPLE_RECORDINGS, 1);
    return (1 - state->recipe->synth.share) * sqrtf(plenty);
}

/* A fixed number of each class, drawn at random. */
static int get_balanced(const void *context, uint32_t epoch, uint32_t index, float *input)
{
    const feed_state *state = context;
    size_t label = 0;
    while (index >= state->class_ends[label]) {
        label++;
    }
    jk_random random = jk_random_keyed(state->recipe->seed, "augment", epoch, index);
    const index_list *recordings = &state->by_class[label];
    if (jk_random_chance(&random, recorded_share(state, label))) {
        uint32_t choice = jk_random_below(&random, (uint32_t)recordings->count);
        return recorded(state, recordings->indices[choice], &random, input);
    }
    uint32_t first = label > 0 ? state->class_ends[label - 1] : 0;
    uint64_t turn = (uint64_t)epoch * (state->class_ends[label] - first) + index - first;
    return simulated_for_training(state, label, (uint32_t)(turn % state->class_frames), &random,
                                  input);
}

static int get_validation(const void *context, uint32_t epoch, uint32_t index, float *input)
{
    const feed_state *state = context;
    if (index < state->validation.count) {
        return recorded(state, state->validation.indices[index], NULL, input);
    }
    index -= (uint32_t)state->validation.count;
    jk_random maker = jk_random_keyed(state->recipe->seed, "validation frame", epoch, index);
    return simulated(state, state->simulated_validation.indices[index], maker, JK_VIEW_FRONTAL,
                     NULL, input);
}

static void plan_balanced_epoch(feed_state *state)
{
    const jk_recipe *recipe = state->recipe;
    size_t classes = recipe->classes->count;
    int none = recipe->decision.none_class;
    double total = (double)classes + (none == JK_NO_CLASS ? 0 : recipe->augment.none_weight - 1);
    uint32_t end = 0;
    for (size_t label = 0; label < classes; label++) {
        double weight = (int)label == none ? recipe->augment.none_weight : 1;
        end += (uint32_t)JK_MAX(1, lround(recipe->augment.epoch_samples * weight / total));
        state->class_ends[label] = end;
    }
}

static void plan_simulated_frames(feed_state *state)
{
    const jk_recipe *recipe = state->recipe;
    size_t classes = recipe->classes->count, covered = 0;
    size_t validation_frames[JK_DECISION_MAX_CLASSES] = {0};
    for (size_t i = 0; i < state->validation.count; i++) {
        validation_frames[state->dataset->samples[state->validation.indices[i]].label]++;
    }
    for (size_t label = 0; label < classes; label++) {
        covered += jk_recipe_simulates(recipe, label);
    }
    for (size_t label = 0; label < classes; label++) {
        if (!jk_recipe_simulates(recipe, label)) {
            continue;
        }
        state->class_frames = (uint32_t)((recipe->synth.frames + covered - 1) / covered);
        for (size_t i = validation_frames[label]; i < VALIDATION_FRAMES; i++) {
            append(&state->simulated_validation, label);
        }
        for (size_t i = 0; recipe->augment.epoch_samples == 0 && i < state->class_frames; i++) {
            append(&state->simulated_training, label);
        }
    }
}

static bool check_classes(const feed_state *state, jk_error *error)
{
    const jk_recipe *recipe = state->recipe;
    for (size_t label = 0; label < recipe->classes->count; label++) {
        if (state->by_class[label].count == 0 && !jk_recipe_simulates(recipe, label)) {
            return jk_fail(error,
                           "There are no frames of \"%s\" to train on. Add some with `janken "
                           "capture` or `janken import`, or %s.",
                           recipe->classes->items[label],
                           jk_synth_covers(&recipe->synth, label)
                               ? "simulate them with `janken synth`"
                               : "describe the gestures under \"postures\" in janken.json");
        }
    }
    return true;
}

bool jk_feed_open(jk_feed *feed, const jk_recipe *recipe, const jk_dataset *dataset,
                  jk_selection training, jk_selection validation, jk_error *error)
{
    feed_state *state = jk_alloc(1, sizeof *state);
    *state = (feed_state){.recipe = recipe, .dataset = dataset};
    *feed = (jk_feed){.state = state};
    for (size_t i = 0; i < training.count; i++) {
        append(&state->training, training.items[i]);
        append(&state->by_class[dataset->samples[training.items[i]].label], training.items[i]);
    }
    for (size_t i = 0; i < validation.count; i++) {
        append(&state->validation, validation.items[i]);
    }
    if (!check_classes(state, error)) {
        jk_feed_close(feed);
        return false;
    }
    plan_simulated_frames(state);
    plan_balanced_epoch(state);

    size_t listed = training.count + state->simulated_training.count;
    feed->training =
        recipe->augment.epoch_samples > 0
            ? (jk_train_samples){state->class_ends[recipe->classes->count - 1], get_balanced, state}
            : (jk_train_samples){(uint32_t)listed, get_listed, state};
    feed->calibration = feed->training;
    feed->simulated_training_frames = state->class_frames > 0 ? recipe->synth.frames : 0;
    feed->simulated_validation_frames = state->simulated_validation.count;
    feed->validation = (jk_train_samples){
        (uint32_t)(validation.count + state->simulated_validation.count), get_validation, state};
    return true;
}

void jk_feed_close(jk_feed *feed)
{
    feed_state *state = feed->state;
    if (state) {
        for (size_t label = 0; label < JK_DECISION_MAX_CLASSES; label++) {
            free(state->by_class[label].indices);
        }
        free(state->training.indices);
        free(state->validation.indices);
        free(state->simulated_training.indices);
        free(state->simulated_validation.indices);
        free(state);
    }
    *feed = (jk_feed){0};
}
