/* A clip's label does not say when its motion is made. These judge that from its movement. */
#ifndef JK_LEARN_MOTION_CLIP_TIMING_H
#define JK_LEARN_MOTION_CLIP_TIMING_H

#include "learn/motion/take.h"

/* The times of the whole performance. What lies long before or after the movement is left out, so
 * that the act fits in a sample. The caller sets its kind. */
jk_act jk_clip_find_act(const jk_take *take);

/* Returns whether the hand goes one way and then retraces it, as in a swipe and its return. If so,
 * sets the times of `stroke` to the way out, without a wind-up. Other people make only that part.
 */
bool jk_clip_find_stroke(jk_act *stroke, const jk_take *take);

#endif
