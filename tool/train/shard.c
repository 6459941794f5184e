#include "train/shard.h"

#include <math.h>

/* Setting up */

static jk_planes new_planes(jk_network_shape shape)
{
    int pitch = shape.height * shape.width | 1;
    size_t count = (size_t)pitch * (size_t)shape.channels;
    return (jk_planes){jk_alloc_aligned(count, sizeof(jk_lanes)), shape, pitch};
}

/* Returns the last layer that the step covers. */
static const jk_network_layer *set_up_step(jk_shard_step *step, const jk_network_layer *layer,
                                           jk_planes input, int tile_pixels)
{
    /* A convolution is never the last layer. */
    bool fused = layer->type == JK_NETWORK_CONV && layer[1].type == JK_NETWORK_MAX_POOL;
    const jk_network_layer *last = fused ? layer + 1 : layer;
    *step = (jk_shard_step){
        .layer = layer,
        .pool = last->type == JK_NETWORK_MAX_POOL ? last->kernel : 1,
        .input = input,
        .sums = input,
        .output = new_planes(last->output),
    };
    if (jk_network_layer_has_weights(layer)) {
        step->sums = new_planes(layer->output);
        step->forward = jk_tiling_make(layer, JK_TILING_FORWARD, tile_pixels);
        step->backward = jk_tiling_make(layer, JK_TILING_BACKWARD, tile_pixels);
    }
    bool chooses = step->pool > 1 || layer->type == JK_NETWORK_DROPOUT;
    step->chosen = chooses ? new_planes(last->output) : step->sums;
    return last;
}

jk_shard *jk_shard_new(const jk_network *network)
{
    jk_shard *shard = jk_alloc_aligned(1, sizeof *shard);
    shard->network = network;
    shard->kernels = jk_train_kernels_choose();
    jk_planes input = new_planes(network->input);
    const jk_network_layer *layer = network->layers;
    do {
        jk_shard_step *step = &shard->steps[shard->step_count++];
        layer = set_up_step(step, layer, input, shard->kernels->tile_pixels) + 1;
        input = step->output;
    } while (layer < network->layers + network->layer_count);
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
        jk_tiling_free(&step->forward);
        jk_tiling_free(&step->backward);
    }
    free(shard->steps[0].input.data);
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

/* Convolution, dense and max pool. `lesson` is NULL when predicting. */

static jk_activation plain_activation(const jk_shard *shard, const jk_shard_step *step, int channel)
{
    return (jk_activation){
        .sums = jk_plane(&step->sums, channel),
        .chosen = jk_plane(&step->chosen, channel),
        .output = jk_plane(&step->output, channel),
        .height = step->sums.shape.height,
        .width = step->sums.shape.width,
        .pool = step->pool,
        .scale = 1,
        .relu = step->layer->relu,
        .live = &shard->live,
    };
}

/* Batch norm's mean and variance come from `statistics`, which is laid out like the parameters. */
static jk_activation activation_of(const jk_shard *shard, const jk_shard_step *step, int channel,
                                   const float *statistics)
{
    const jk_network_layer *layer = step->layer;
    const float *parameters = shard->network->parameters + channel;
    jk_activation activation = plain_activation(shard, step, channel);
    if (jk_network_layer_has_weights(layer)) {
        activation.shift = parameters[layer->bias];
    }
    if (layer->batch_norm) {
        statistics += channel;
        activation.scale =
            parameters[layer->gamma] / sqrtf(statistics[layer->variance] + JK_NETWORK_EPSILON);
        activation.shift -= activation.scale * statistics[layer->mean];
    }
    return activation;
}

static double population(const jk_shard *shard, const jk_shard_step *step)
{
    return (double)shard->count * jk_plane_pixels(&step->sums);
}

static void measure_channel(const jk_shard *shard, const jk_shard_step *step, int channel,
                            float *statistics)
{
    jk_activation activation = plain_activation(shard, step, channel);
    jk_totals totals = shard->kernels->moments(&activation);
    double mean = totals.sum / population(shard, step);
    double variance = totals.product / population(shard, step) - mean * mean;
    statistics += channel;
    statistics[step->layer->mean] = (float)mean;
    statistics[step->layer->variance] = variance < 0 ? 0 : (float)variance;
}

static void filter_forward(const jk_shard *shard, const jk_shard_step *step, jk_lesson *lesson)
{
    const float *parameters = shard->network->parameters;
    if (jk_network_layer_has_weights(step->layer)) {
        shard->kernels->convolve(&step->sums, &step->input, parameters + step->layer->weights,
                                 &step->forward);
    }
    for (int channel = 0; channel < step->sums.shape.channels; channel++) {
        if (lesson && step->layer->batch_norm) {
            measure_channel(shard, step, channel, lesson->gradient);
        }
        jk_activation activation =
            activation_of(shard, step, channel, lesson ? lesson->gradient : parameters);
        shard->kernels->activate(&activation);
    }
}

/* With g the gradient of batch norm's output and n its normalised input, the gradient of its input
 * is scale * (g - mean(g) - n * mean(g * n)). The last two terms are a line in that input. */
static void channel_backward(const jk_shard *shard, const jk_shard_step *step, int channel,
                             float *gradient)
{
    const jk_network_layer *layer = step->layer;
    jk_activation activation = activation_of(shard, step, channel, gradient);
    jk_totals totals = shard->kernels->gate(&activation);
    double slope = 0, offset = 0;
    gradient += channel;
    if (jk_network_layer_has_weights(layer)) {
        gradient[layer->bias] = (float)totals.sum;
    }
    if (layer->batch_norm) {
        double mean = gradient[layer->mean];
        double deviation = sqrtf(gradient[layer->variance] + JK_NETWORK_EPSILON);
        double gamma_gradient = (totals.product - mean * totals.sum) / deviation;
        gradient[layer->gamma] = (float)gamma_gradient;
        slope = -activation.scale * gamma_gradient / deviation / population(shard, step);
        offset = -activation.scale * totals.sum / population(shard, step) - slope * mean;
    }
    shard->kernels->route(&activation, (float)slope, (float)offset);
}

static void filter_backward(const jk_shard *shard, const jk_shard_step *step, float *gradient)
{
    const jk_network_layer *layer = step->layer;
    for (int channel = 0; channel < step->sums.shape.channels; channel++) {
        channel_backward(shard, step, channel, gradient);
    }
    if (!jk_network_layer_has_weights(layer)) {
        return;
    }
    shard->kernels->weight_gradient(gradient + layer->weights, layer, &step->input, &step->sums);
    if (step != shard->steps) {
        shard->kernels->convolve(&step->input, &step->sums,
                                 shard->network->parameters + layer->weights, &step->backward);
    }
}

/* The light layers */

static void average_forward(const jk_shard_step *step)
{
    int pixels = jk_plane_pixels(&step->input);
    for (int channel = 0; channel < step->input.shape.channels; channel++) {
        jk_lanes sum = {0};
        for (int pixel = 0; pixel < pixels; pixel++) {
            for (int lane = 0; lane < JK_LANES; lane++) {
                sum.lane[lane] += jk_plane(&step->input, channel)[pixel].lane[lane];
            }
        }
        for (int lane = 0; lane < JK_LANES; lane++) {
            jk_plane(&step->output, channel)->lane[lane] = sum.lane[lane] / (float)pixels;
        }
    }
}

static void average_backward(const jk_shard_step *step)
{
    int pixels = jk_plane_pixels(&step->input);
    for (int channel = 0; channel < step->input.shape.channels; channel++) {
        jk_lanes share = *jk_plane(&step->output, channel);
        for (int lane = 0; lane < JK_LANES; lane++) {
            share.lane[lane] /= (float)pixels;
        }
        for (int pixel = 0; pixel < pixels; pixel++) {
            jk_plane(&step->input, channel)[pixel] = share;
        }
    }
}

static void flatten(const jk_shard_step *step, bool forward)
{
    jk_lanes *flat = step->output.data;
    for (int pixel = 0; pixel < jk_plane_pixels(&step->input); pixel++) {
        for (int channel = 0; channel < step->input.shape.channels; channel++, flat++) {
            jk_lanes *cell = jk_plane(&step->input, channel) + pixel;
            *(forward ? flat : cell) = *(forward ? cell : flat);
        }
    }
}

static void draw_dropout(const jk_shard *shard, const jk_shard_step *step, jk_lesson *lesson)
{
    float rate = lesson ? step->layer->dropout_rate : 0;
    float boost = 1 / (1 - rate);
    for (int channel = 0; channel < step->chosen.shape.channels; channel++) {
        for (int pixel = 0; pixel < jk_plane_pixels(&step->chosen); pixel++) {
            jk_lanes *factors = jk_plane(&step->chosen, channel) + pixel;
            for (int lane = 0; lane < shard->count; lane++) {
                bool kept = !lesson || !jk_random_chance(&lesson->dropout[lane], rate);
                factors->lane[lane] = (float)kept * boost;
            }
        }
    }
}

static void multiply(const jk_planes *product, const jk_planes *a, const jk_planes *b)
{
    for (int i = 0; i < product->pitch * product->shape.channels; i++) {
        jk_lanes value = a->data[i];
        for (int lane = 0; lane < JK_LANES; lane++) {
            value.lane[lane] *= b->data[i].lane[lane];
        }
        product->data[i] = value;
    }
}

/* Whole passes */

static void step_forward(const jk_shard *shard, const jk_shard_step *step, jk_lesson *lesson)
{
    switch (step->layer->type) {
    case JK_NETWORK_CONV:
    case JK_NETWORK_DENSE:
    case JK_NETWORK_MAX_POOL:
        filter_forward(shard, step, lesson);
        break;
    case JK_NETWORK_GLOBAL_AVERAGE:
        average_forward(step);
        break;
    case JK_NETWORK_FLATTEN:
        flatten(step, true);
        break;
    case JK_NETWORK_DROPOUT:
        draw_dropout(shard, step, lesson);
        multiply(&step->output, &step->input, &step->chosen);
        break;
    }
}

static void step_backward(const jk_shard *shard, const jk_shard_step *step, float *gradient)
{
    switch (step->layer->type) {
    case JK_NETWORK_CONV:
    case JK_NETWORK_DENSE:
    case JK_NETWORK_MAX_POOL:
        filter_backward(shard, step, gradient);
        break;
    case JK_NETWORK_GLOBAL_AVERAGE:
        average_backward(step);
        break;
    case JK_NETWORK_FLATTEN:
        flatten(step, false);
        break;
    case JK_NETWORK_DROPOUT:
        multiply(&step->input, &step->output, &step->chosen);
        break;
    }
}

/* Returns the logits, one jk_lanes for each class. */
static jk_lanes *forward(const jk_shard *shard, jk_lesson *lesson)
{
    for (size_t i = 0; i < shard->step_count; i++) {
        step_forward(shard, &shard->steps[i], lesson);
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
static void cross_entropy(jk_lesson *lesson, jk_lanes *logits, int classes, int lane)
{
    int label = lesson->labels[lane];
    float weight = lesson->weights[lane], smoothing = lesson->label_smoothing;
    lesson->correct += log_softmax(logits, classes, lane) == label;
    for (int k = 0; k < classes; k++) {
        float target = smoothing / (float)classes + (k == label ? 1 - smoothing : 0);
        float log_probability = logits[k].lane[lane];
        lesson->loss -= weight * target * log_probability;

        /* The floor changes no result, and keeps slow denormal numbers out of the way back. */
        logits[k].lane[lane] = weight * (expf(JK_MAX(log_probability, -25)) - target);
    }
}

void jk_shard_run_step(jk_shard *shard, size_t index)
{
    step_forward(shard, &shard->steps[index], NULL);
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

void jk_shard_learn(jk_shard *shard, jk_lesson *lesson)
{
    jk_lanes *logits = forward(shard, lesson);
    lesson->loss = 0;
    lesson->correct = 0;
    for (int lane = 0; lane < shard->count; lane++) {
        cross_entropy(lesson, logits, shard->network->classes, lane);
    }
    for (size_t i = shard->step_count; i-- > 0;) {
        step_backward(shard, &shard->steps[i], lesson->gradient);
    }
}
