/* The sampler supplies the trainer and the quantiser with augmented recordings and simulated
 * frames. */
#ifndef JK_LEARN_RECIPE_SAMPLER_H
#define JK_LEARN_RECIPE_SAMPLER_H

#include "data/split/split.h"
#include "learn/recipe/recipe.h"

typedef struct {
    jk_train_samples training, validation;
    size_t simulated_training_frames;   /* how many distinct ones there are to draw from */
    size_t simulated_validation_frames; /* added where recordings are too few */
    bool has_recordings;                /* to train on */
    struct jk_sampler_state *state;
} jk_sampler;

/* Borrows the recipe's classes, the dataset and both selections, which may be empty. Fails, with
 * nothing to close, if a class has no training frames and is not simulated. */
bool jk_sampler_open(jk_sampler *sampler, const jk_recipe *recipe, const jk_dataset *dataset,
                     jk_selection training, jk_selection validation, jk_error *error);

/* Accepts {0}. */
void jk_sampler_close(jk_sampler *sampler);

/* Each writes a sample as the image that the int8 model takes, and returns its class. Frames with
 * no hand, in a project without "none", take each class in turn. */
int jk_sampler_training_image(const jk_sampler *sampler, uint32_t epoch, uint32_t index,
                              uint8_t *pixels);
int jk_sampler_validation_image(const jk_sampler *sampler, uint32_t index, uint8_t *pixels);

#endif
