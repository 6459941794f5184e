#include "learn/train/shard.h"

#include <math.h>

#include "learn/train/layers.h"

/* Returns the last layer that the step covers. */
static const jk_network_layer *set_up_step(jk_shard_step *step, const jk_network_layer *layer,
                                           jk_planes input, const jk_train_kernels *kernels)
{
    /* A convolution never takes the last place in the list of layers. */
    bool fused = layer->type == JK_NETWORK_CONV && layer[1].type == JK_NETWORK_MAX_POOL;
    const jk_network_layer *last = fused ? layer + 1 : layer;
    *step = (jk_shard_step){
        .layer = layer,
        .pool = last->type == JK_NETWORK_MAX_POOL ? last->kernel : 1,
        .input = input,
        .sums = input,
        .output = jk_planes_make(last->output),
    };
    if (jk_network_layer_has_weights(layer)) {
        step->sums = jk_planes_make(layer->output);
        jk_filter filter = {layer->input,   layer->output,   layer->kernel,  layer->stride,
                            layer->pad_top, layer->pad_left, layer->dilation};
        step->winograd = jk_winograd_new(filter, kernels);
        if (!step->winograd) {
            step->convolution = jk_convolution_make(filter, kernels);
        }
    }
    bool chooses = step->pool > 1 || layer->type == JK_NETWORK_DROPOUT;
    step->chosen = chooses ? jk_planes_make(last->output) : step->sums;
    return last;
}

static size_t scratch_count(const jk_shard *shard)
{
    size_t count = 0;
    for (size_t i = 0; i < shard->step_count; i++) {
        const jk_winograd *winograd = shard->steps[i].winograd;
        count = JK_MAX(count, winograd ? winograd->scratch_count : 0);
    }
    return count;
}

jk_shard *jk_shard_new(const jk_network *network)
{
    jk_shard *shard = jk_alloc_aligned(1, sizeof *shard);
    shard->network = network;
    shard->kernels = jk_train_kernels_choose();
    jk_planes input = jk_planes_make(network->input);
    const jk_network_layer *layer = network->layers;
    do {
        jk_shard_step *step = &shard->steps[shard->step_count++];
        layer = set_up_step(step, layer, input, shard->kernels) + 1;
        input = step->output;
    } while (layer < network->layers + network->layer_count);
    shard->scratch = jk_lanes_alloc(scratch_count(shard));
    return shard;
}

void jk_shard_free(jk_shard *shard)
{
    if (!shard) {
        return;
    }
    for (jk_shard_step *step = shard->steps; step < shard->steps + shard->step_count; step++) {
        if (step->chosen.data != step->sums.data) {
            free(step->chosen.data);
        }
        if (jk_network_layer_has_weights(step->layer)) {
            free(step->sums.data);
        }
        free(step->output.data);
        jk_winograd_free(step->winograd);
        jk_convolution_free(&step->convolution);
    }
    free(shard->steps[0].input.data);
    free(shard->scratch);
    free(shard);
}

void jk_shard_load(jk_shard *shard, const float *inputs, int count)
{
    shard->count = count;
    for (int lane = 0; lane < JK_LANES; lane++) {
        shard->live.lane[lane] = lane < count ? 1 : 0;
    }
    const jk_planes *planes = &shard->steps[0].input;
    ptrdiff_t size = (ptrdiff_t)jk_network_shape_size(planes->shape);
    for (int pixel = 0; pixel < jk_plane_pixels(planes); pixel++) {
        for (int channel = 0; channel < planes->shape.channels; channel++, inputs++) {
            jk_lanes *lanes = jk_plane(planes, channel) + pixel;
            *lanes = (jk_lanes){0};
            for (int lane = 0; lane < count; lane++) {
                lanes->lane[lane] = inputs[lane * size];
            }
        }
    }
}

/* Returns the logits, one jk_lanes for each class. */
static jk_lanes *forward(const jk_shard *shard, jk_shard_batch *shard_batch)
{
    for (size_t i = 0; i < shard->step_count; i++) {
        jk_layers_forward(shard, &shard->steps[i], shard_batch);
    }
    return shard->steps[shard->step_count - 1].output.data;
}

/* Turns one sample's logits into log probabilities, and returns the likeliest class. */
static int log_softmax(jk_lanes *logits, int classes, int lane)
{
    int best = 0;
    for (int k = 1; k < classes; k++) {
        best = logits[k].lane[lane] > logits[best].lane[lane] ? k : best;
    }
    float largest = logits[best].lane[lane], sum = 0;
    for (int k = 0; k < classes; k++) {
        logits[k].lane[lane] -= largest;
        sum += expf(logits[k].lane[lane]);
    }
    for (int k = 0; k < classes; k++) {
        logits[k].lane[lane] -= logf(sum);
    }
    return best;
}

/* Scores one sample, and replaces its logits by their gradient. */
static void cross_entropy(jk_shard_batch *shard_batch, jk_lanes *logits, int classes, int lane)
{
    int label = shard_batch->labels[lane];
    float weight = shard_batch->weights[lane];
    float smoothing = label == JK_TRAIN_NO_CLASS ? 1 : shard_batch->label_smoothing;
    shard_batch->correct += log_softmax(logits, classes, lane) == label;
    for (int k = 0; k < classes; k++) {
        float target = smoothing / (float)classes + (k == label ? 1 - smoothing : 0);
        float log_probability = logits[k].lane[lane];
        shard_batch->loss -= weight * target * log_probability;

        /* The floor changes no result, and keeps slow denormal numbers out of the backward pass. */
        logits[k].lane[lane] = weight * (expf(JK_MAX(log_probability, -25)) - target);
    }
}

/* The same for a sample with logits at every step. */
static void score_sequence(jk_shard_batch *shard_batch, const jk_planes *logits, int lane)
{
    int classes = logits->shape.channels, steps = logits->shape.width;
    float *values = jk_alloc(jk_network_shape_size(logits->shape), sizeof *values);
    for (int i = 0; i < steps * classes; i++) {
        values[i] = jk_plane(logits, i % classes)[i / classes].lane[lane];
    }
    float weight = shard_batch->weights[lane];
    shard_batch->loss +=
        weight * shard_batch->sequence_loss(shard_batch->context, shard_batch->epoch,
                                            shard_batch->indices[lane], values);
    for (int i = 0; i < steps * classes; i++) {
        jk_plane(logits, i % classes)[i / classes].lane[lane] = weight * values[i];
    }
    free(values);
}

void jk_shard_run_step(jk_shard *shard, size_t index)
{
    jk_layers_forward(shard, &shard->steps[index], NULL);
}

void jk_shard_predict(jk_shard *shard, float *probabilities)
{
    int classes = shard->network->classes;
    jk_lanes *logits = forward(shard, NULL);
    for (int lane = 0; lane < shard->count; lane++) {
        log_softmax(logits, classes, lane);
        for (int k = 0; k < classes; k++) {
            *probabilities++ = expf(logits[k].lane[lane]);
        }
    }
}

void jk_shard_learn(jk_shard *shard, jk_shard_batch *shard_batch)
{
    jk_lanes *logits = forward(shard, shard_batch);
    shard_batch->loss = 0;
    shard_batch->correct = 0;
    for (int lane = 0; lane < shard->count; lane++) {
        if (jk_network_is_causal(shard->network)) {
            score_sequence(shard_batch, &shard->steps[shard->step_count - 1].output, lane);
        } else {
            cross_entropy(shard_batch, logits, shard->network->classes, lane);
        }
    }
    for (size_t i = shard->step_count; i-- > 0;) {
        jk_layers_backward(shard, &shard->steps[i], shard_batch->gradient);
    }
}
