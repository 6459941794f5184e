#include "learn/train/balance.h"

#include <assert.h>
#include <math.h>

#include "base/memory.h"

double *jk_balance_weights(int classes, const jk_train_samples *samples)
{
    double *weights = jk_alloc((size_t)classes, sizeof *weights);
    int present = 0;
    uint32_t labelled = 0;
    for (uint32_t i = 0; i < samples->count; i++) {
        int label = samples->get(samples->context, 0, i, NULL);
        assert(label >= JK_TRAIN_NO_CLASS && label < classes);
        if (label != JK_TRAIN_NO_CLASS) {
            present += weights[label]++ == 0;
            labelled++;
        }
    }
    for (int k = 0; k < classes; k++) {
        weights[k] = weights[k] > 0 ? labelled / (present * weights[k]) : 1;
    }
    return weights;
}

jk_balanced_score jk_balance_score(const float *probabilities, int classes,
                                   const jk_train_samples *samples)
{
    double *weights = jk_balance_weights(classes, samples);
    double loss = 0, hits = 0;
    for (uint32_t i = 0; i < samples->count; i++, probabilities += classes) {
        int label = samples->get(samples->context, 0, i, NULL), best = 0;
        for (int k = 1; k < classes; k++) {
            best = probabilities[k] > probabilities[best] ? k : best;
        }
        hits += best == label ? weights[label] : 0;
        loss -= weights[label] * log(fmax(probabilities[label], 1e-30));
    }
    free(weights);

    /* Rounded, so that floating-point noise between two equal accuracies is not an improvement. */
    double accuracy = round(hits / samples->count * 1e9) / 1e9;
    return (jk_balanced_score){loss / samples->count, accuracy};
}
