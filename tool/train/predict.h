/* Runs a float network, on every core. */
#ifndef JK_TRAIN_PREDICT_H
#define JK_TRAIN_PREDICT_H

#include "train/network.h"
#include "train/samples.h"

/* Fills `probabilities`, [samples->count][network->classes]. */
void jk_network_predict(float *probabilities, const jk_network *network,
                        const jk_train_samples *samples);

#endif
