#include "learn/recipe/sampler.h"

#include <math.h>
#include <stdatomic.h>

#include "learn/recipe/located_frame.h"
#include "learn/recipe/lookalikes.h"

/* Simulated frames fill each class's validation up to this many. */
#define VALIDATION_FRAMES 150

/* A class with fewer recordings than this draws on them less, or the network would memorise them.
 */
#define AMPLE_RECORDINGS 100

/* Without a class "none", its frames are still made, but belong to no class. There are this many of
 * them for each other sample. */
#define CLASSLESS_SHARE 0.35
#define COARSE_CLASSLESS_SHARE 0.75 /* since many objects then look like a fist */

#define MAX_CACHE_BYTES ((size_t)50 << 20)

/* A simulated frame, cached because making it costs more than training on it. Results never depend
 * on what is cached. */
typedef struct {
    atomic_bool busy;
    uint32_t number;
    jk_located_frame located;
} cache_slot;

/* Samples are in the order of their classes. Each `ends` array holds the index after each class's
 * last sample. */
typedef struct jk_sampler_state {
    jk_recipe recipe; /* a copy, with the look-alikes of the training frames */
    const jk_dataset *dataset;
    jk_selection training, validation;
    jk_selection by_class[JK_DECISION_MAX_CLASSES]; /* the training frames again */
    uint32_t training_ends[JK_DECISION_MAX_CLASSES];
    uint32_t validation_ends[JK_DECISION_MAX_CLASSES]; /* of the simulated frames alone */
    uint32_t first_simulated[JK_DECISION_MAX_CLASSES]; /* in a balanced epoch */
    uint32_t pool_sizes[JK_DECISION_MAX_CLASSES];      /* distinct simulated frames */
    uint32_t first_classless, classless_count;         /* these follow every class's samples */
    cache_slot *slots; /* one for each training sample, then each simulated validation frame */
    size_t slot_count, first_validation_slot;
} sampler_state;

/* Identifies a simulated frame: the same key always gives the same one. */
typedef struct {
    bool is_validation;
    size_t label;
    uint32_t number;
} frame_key;

static size_t class_at(const uint32_t *ends, uint32_t index)
{
    size_t label = 0;
    while (index >= ends[label]) {
        label++;
    }
    return label;
}

/* Each *_image function returns the sample's class, and writes its image unless `pixels` is NULL.
 */

static int recorded_image(const sampler_state *state, uint32_t index, jk_random *random,
                          uint8_t *pixels)
{
    const jk_sample *sample = &state->dataset->samples[index];
    if (pixels) {
        jk_located_frame located = jk_located_frame_augment(&state->recipe, sample, random);
        jk_located_frame_crop(&located, &state->recipe, random, pixels);
        free(located.frame_mm);
    }
    return sample->label;
}

static int simulated_image(const sampler_state *state, size_t slot_index, frame_key key,
                           jk_random *random, uint8_t *pixels)
{
    if (!pixels) {
        return (int)key.label;
    }
    const jk_recipe *recipe = &state->recipe;
    cache_slot temporary = {0}, *slot = &temporary;
    if (slot_index < state->slot_count && !atomic_exchange(&state->slots[slot_index].busy, true)) {
        slot = &state->slots[slot_index];
    }
    if (!slot->located.frame_mm || slot->number != key.number) {
        jk_random scene =
            key.is_validation
                ? jk_random_keyed(recipe->seed, "validation frame", 0, key.number)
                : jk_random_keyed(recipe->seed, "training frame", key.label, key.number);
        free(slot->located.frame_mm);
        slot->located = jk_located_frame_simulate(
            recipe, key.label, key.is_validation ? JK_VIEW_FRONTAL : JK_VIEW_MIXED, &scene);
        slot->number = key.number;
    }
    jk_located_frame_crop(&slot->located, recipe, random, pixels);
    atomic_store(&slot->busy, false);
    free(temporary.located.frame_mm);
    return (int)key.label;
}

/* Samples change their frame in different epochs, so that every epoch brings some new ones. */
static uint64_t generation_of(const sampler_state *state, uint32_t epoch, uint32_t index)
{
    uint32_t reuse = state->recipe.synth.reuse;
    return (epoch + index % reuse) / reuse;
}

/* The network learns to score every class alike on such a frame, which is too low for any to fire.
 */
static int classless_image(const sampler_state *state, uint32_t epoch, uint32_t index,
                           jk_random *random, uint8_t *pixels)
{
    size_t classes = state->recipe.classes->count;
    uint64_t turn = generation_of(state, epoch, index) * state->classless_count + index;
    frame_key key = {.label = classes, .number = (uint32_t)(turn % state->recipe.synth.frames)};
    simulated_image(state, index, key, random, pixels);
    return JK_TRAIN_NO_CLASS;
}

/* A balanced epoch has a fixed number of each class: first recordings, drawn at random, and then
 * simulated frames. Any other has each recording once, and then each simulated frame once. */
static int training_image(const sampler_state *state, uint32_t epoch, uint32_t index,
                          uint8_t *pixels)
{
    jk_random random = jk_random_keyed(state->recipe.seed, "augment", epoch, index);
    if (index >= state->first_classless) {
        return classless_image(state, epoch, index, &random, pixels);
    }
    if (state->recipe.augment.epoch_samples == 0) {
        if (index < state->training.count) {
            return recorded_image(state, state->training.items[index], &random, pixels);
        }
        index -= (uint32_t)state->training.count;
        frame_key key = {.label = class_at(state->training_ends, index), .number = index};
        return simulated_image(state, index, key, &random, pixels);
    }
    size_t label = class_at(state->training_ends, index);
    uint32_t first = state->first_simulated[label];
    if (index < first) {
        const jk_selection *recordings = &state->by_class[label];
        uint32_t choice = jk_random_below(&random, (uint32_t)recordings->count);
        return recorded_image(state, recordings->items[choice], &random, pixels);
    }
    uint64_t generation = generation_of(state, epoch, index);
    uint64_t turn = generation * (state->training_ends[label] - first) + index - first;
    frame_key key = {.label = label, .number = (uint32_t)(turn % state->pool_sizes[label])};
    return simulated_image(state, index, key, &random, pixels);
}

static int validation_image(const sampler_state *state, uint32_t index, uint8_t *pixels)
{
    if (index < state->validation.count) {
        const jk_sample *sample = &state->dataset->samples[state->validation.items[index]];
        if (pixels) {
            jk_recipe_image(&state->recipe, sample->depth_mm, pixels);
        }
        return sample->label;
    }
    uint32_t extra = index - (uint32_t)state->validation.count;
    frame_key key = {true, class_at(state->validation_ends, extra), index};
    return simulated_image(state, state->first_validation_slot + extra, key, NULL, pixels);
}

int jk_sampler_training_image(const jk_sampler *sampler, uint32_t epoch, uint32_t index,
                              uint8_t *pixels)
{
    int label = training_image(sampler->state, epoch, index, pixels);
    size_t classes = sampler->state->recipe.classes->count;
    return label == JK_TRAIN_NO_CLASS ? (int)((epoch + index) % classes) : label;
}

int jk_sampler_validation_image(const jk_sampler *sampler, uint32_t index, uint8_t *pixels)
{
    return validation_image(sampler->state, index, pixels);
}

static int get_training(const void *context, uint32_t epoch, uint32_t index, float *input)
{
    const sampler_state *state = context;
    uint8_t pixels[JK_RECIPE_MAX_PIXELS];
    int label = training_image(state, epoch, index, input ? pixels : NULL);
    if (input) {
        jk_recipe_input_from_image(&state->recipe, pixels, input);
    }
    return label;
}

static int get_validation(const void *context, uint32_t epoch, uint32_t index, float *input)
{
    (void)epoch;
    const sampler_state *state = context;
    uint8_t pixels[JK_RECIPE_MAX_PIXELS];
    int label = validation_image(state, index, input ? pixels : NULL);
    if (input) {
        jk_recipe_input_from_image(&state->recipe, pixels, input);
    }
    return label;
}

static double recorded_share(const sampler_state *state, size_t label)
{
    double plenty = JK_MIN((double)state->by_class[label].count / AMPLE_RECORDINGS, 1);
    return jk_recipe_simulates(&state->recipe, label)
               ? (1 - state->recipe.synth.share) * sqrt(plenty)
               : 1;
}

static double classless_share(const jk_recipe *recipe)
{
    if (recipe->synth.frames == 0 || recipe->synth.posture_set.none_class != JK_NO_CLASS) {
        return 0;
    }
    return jk_sensor_is_coarse(&recipe->sensor) ? COARSE_CLASSLESS_SHARE : CLASSLESS_SHARE;
}

/* These three return how many samples they planned. */

static uint32_t plan_balanced_epoch(sampler_state *state)
{
    const jk_recipe *recipe = &state->recipe;
    size_t classes = recipe->classes->count;
    int none = recipe->synth.posture_set.none_class;
    double total = (double)classes + (none == JK_NO_CLASS ? 0 : recipe->augment.none_weight - 1);
    total *= 1 + classless_share(recipe);
    uint32_t end = 0;
    for (size_t label = 0; label < classes; label++) {
        double weight = (int)label == none ? recipe->augment.none_weight : 1;
        double count = JK_MAX(1, round(recipe->augment.epoch_samples * weight / total));
        state->first_simulated[label] =
            end + (uint32_t)lround(count * recorded_share(state, label));
        state->training_ends[label] = end += (uint32_t)count;
        state->pool_sizes[label] = (uint32_t)ceil(recipe->synth.frames * weight / total);
    }
    return end;
}

static uint32_t plan_plain_epoch(sampler_state *state, uint32_t simulated_classes)
{
    uint32_t end = 0;
    for (size_t label = 0; label < state->recipe.classes->count; label++) {
        if (jk_recipe_simulates(&state->recipe, label)) {
            end += (state->recipe.synth.frames - 1) / JK_MAX(simulated_classes, 1) + 1;
        }
        state->training_ends[label] = end;
    }
    return (uint32_t)state->training.count + end;
}

static uint32_t plan_simulated_validation(sampler_state *state)
{
    uint32_t recorded[JK_DECISION_MAX_CLASSES] = {0}, end = 0;
    for (size_t i = 0; i < state->validation.count; i++) {
        recorded[state->dataset->samples[state->validation.items[i]].label]++;
    }
    for (size_t label = 0; label < state->recipe.classes->count; label++) {
        if (jk_recipe_simulates(&state->recipe, label) && recorded[label] < VALIDATION_FRAMES) {
            end += VALIDATION_FRAMES - recorded[label];
        }
        state->validation_ends[label] = end;
    }
    return end;
}

static bool check_classes(const sampler_state *state, jk_error *error)
{
    const jk_recipe *recipe = &state->recipe;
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

bool jk_sampler_open(jk_sampler *sampler, const jk_recipe *recipe, const jk_dataset *dataset,
                     jk_selection training, jk_selection validation, jk_error *error)
{
    sampler_state *state = jk_alloc(1, sizeof *state);
    *state = (sampler_state){
        .recipe = *recipe, .dataset = dataset, .training = training, .validation = validation};
    *sampler = (jk_sampler){.state = state};
    size_t capacities[JK_DECISION_MAX_CLASSES] = {0};
    for (size_t i = 0; i < training.count; i++) {
        const jk_sample *sample = &dataset->samples[training.items[i]];
        jk_selection *list = &state->by_class[sample->label];
        list->items =
            jk_grow(list->items, &capacities[sample->label], list->count + 1, sizeof *list->items);
        list->items[list->count++] = training.items[i];
        sampler->has_recordings |= !sample->simulated;
    }
    if (!check_classes(state, error)) {
        jk_sampler_close(sampler);
        return false;
    }
    uint32_t simulated_classes = 0;
    for (size_t label = 0; label < recipe->classes->count; label++) {
        simulated_classes += jk_recipe_simulates(recipe, label);
    }
    jk_recipe_find_lookalikes(&state->recipe, dataset, &training);
    sampler->simulated_training_frames = simulated_classes > 0 ? recipe->synth.frames : 0;
    uint32_t count = recipe->augment.epoch_samples > 0 ? plan_balanced_epoch(state)
                                                       : plan_plain_epoch(state, simulated_classes);
    if (classless_share(recipe) > 0) {
        /* An even score lowers that of every similar gesture, so other postures are rarer. */
        state->recipe.synth.other_posture_share /= 2;
    }
    state->first_classless = count;
    state->classless_count = (uint32_t)(classless_share(recipe) * count);
    count += state->classless_count;
    uint32_t extra = plan_simulated_validation(state);
    sampler->training = (jk_train_samples){count, get_training, state};
    sampler->validation =
        (jk_train_samples){(uint32_t)validation.count + extra, get_validation, state};
    sampler->simulated_validation_frames = extra;

    size_t slot_bytes = sizeof(cache_slot) + jk_sensor_zones(&recipe->sensor) * sizeof(uint16_t);
    state->first_validation_slot = count;
    state->slot_count = JK_MIN((size_t)count + extra, MAX_CACHE_BYTES / slot_bytes);
    state->slots = jk_alloc(state->slot_count, sizeof(cache_slot));
    return true;
}

void jk_sampler_close(jk_sampler *sampler)
{
    sampler_state *state = sampler->state;
    if (state) {
        for (size_t label = 0; label < JK_DECISION_MAX_CLASSES; label++) {
            free(state->by_class[label].items);
        }
        for (size_t i = 0; i < state->slot_count; i++) {
            free(state->slots[i].located.frame_mm);
        }
        free(state->slots);
        free(state);
    }
    *sampler = (jk_sampler){0};
}
