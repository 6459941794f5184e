/* The first half of preprocessing, which training separates from the second so that it can crop one
 * frame in many ways. Private to this folder. */
#ifndef JK_LEARN_RECIPE_LOCATED_FRAME_H
#define JK_LEARN_RECIPE_LOCATED_FRAME_H

#include "data/dataset/dataset.h"
#include "data/synth/synth.h"
#include "learn/recipe/recipe.h"

/* An upright frame, and the hand that preprocessing finds in it. The caller frees `frame_mm`. */
typedef struct {
    uint16_t *frame_mm;
    jk_hand hand;
    jk_pose pose; /* of a simulated hand */
} jk_located_frame;

/* A recorded frame, changed at random as the recipe's augmentation says. */
jk_located_frame jk_located_frame_augment(const jk_recipe *recipe, const jk_sample *recorded,
                                          jk_random *random);

/* A simulated frame. It is drawn again if preprocessing finds something other than the hand, since
 * the network would learn that thing as a gesture. `label` is as for jk_synth_frame. */
jk_located_frame jk_located_frame_simulate(const jk_recipe *recipe, size_t label, jk_view view,
                                           jk_random *random);

/* Writes the network's image. Unless `random` is NULL, the window is moved a little. */
void jk_located_frame_crop(const jk_located_frame *located, const jk_recipe *recipe,
                           jk_random *random, uint8_t *pixels);

#endif
