/* From frames to the trainer's inputs. Private to this module. */
#ifndef JK_RECIPE_INPUTS_H
#define JK_RECIPE_INPUTS_H

#include "recipe/recipe.h"

/* Like jk_recipe_input, with the window moved at random. With `restage`, the scene is first shown
 * from elsewhere, which recordings need and simulated frames do not. */
void jk_recipe_augmented_input(const jk_recipe *recipe, const uint16_t *frame_mm, bool restage,
                               jk_random *random, float *input);

#endif
