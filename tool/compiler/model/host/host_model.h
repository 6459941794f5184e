/* A model made ready to run fast on this computer.
 *
 * It has the steps and the arena plan of the model that it came from, and every step gives the same
 * bytes, whichever core that was packed for. Only its weights are packed anew, for this processor's
 * vector unit. It lives in memory alone, so send, hash and describe the original. */
#ifndef JK_COMPILER_MODEL_HOST_HOST_MODEL_H
#define JK_COMPILER_MODEL_HOST_HOST_MODEL_H

#include "janken/model.h"

/* The name of the fastest kernels that this processor has: "avx2", "neon-dot", "neon" or
 * "portable". JANKEN_SIMD=portable chooses the last. */
const char *jk_host_kernel_set(void);

/* Returns a model for jk_runner_init or jk_gesture_init. Its arena is larger than the original's.
 * It borrows the original's bytes, and any number of threads may share it. `original` must not
 * itself have been made here. */
const jk_model *jk_host_model_make(const jk_model *original);

/* Takes what jk_host_model_make returned, or NULL. */
void jk_host_model_free(const jk_model *model);

/* A runner of such a model, with an arena and a state from the heap. */
jk_runner jk_host_runner_open(const jk_model *original);
void jk_host_runner_close(jk_runner *runner);

#endif
