/* A source of labelled inputs. They are made on demand, so augmentation runs on every core. */
#ifndef JK_LEARN_TRAIN_SAMPLES_H
#define JK_LEARN_TRAIN_SAMPLES_H

#include <stdint.h>

/* The label of a training sample that belongs to no class. Every class is to score alike on it. */
#define JK_TRAIN_NO_CLASS (-1)

typedef struct {
    uint32_t count;

    /* Writes sample `index`, as it looks in `epoch` (from 0), and returns its class. `input` has
     * the network's input shape, or is NULL when only the class is wanted. Several threads call
     * this at once, in any order, so the result must depend on the arguments alone. Validation,
     * prediction and calibration always ask for epoch 0. */
    int (*get)(const void *context, uint32_t epoch, uint32_t index, float *input);
    const void *context;
} jk_train_samples;

/* The loss of a causal network, whose samples have no single class, so that `get` returns 0. Takes
 * a sample's logits, [step][class], replaces them by their gradient, and returns the loss. It is
 * called as `get` is. */
typedef float jk_sequence_loss(const void *context, uint32_t epoch, uint32_t index, float *logits);

#endif
