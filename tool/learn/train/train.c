/* An epoch shuffles the samples into batches, and a batch is cut into shards by its size alone.
 * Threads compute the shards' gradients and fetch the next batch. One thread then adds the
 * gradients in order, and each layer is updated. The result does not depend on which thread did
 * what. */
#include "learn/train/train.h"

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/clock.h"
#include "base/progress.h"
#include "learn/train/balance.h"
#include "learn/train/checkpoint.h"
#include "learn/train/muon.h"
#include "learn/train/schedule.h"
#include "learn/train/thread_pool.h"

typedef struct {
    const uint32_t *indices; /* a slice of the epoch's order */
    int count;
    float *inputs;
    int *labels;
} batch;

typedef struct {
    const jk_train_job *job;
    jk_network *network;
    const jk_train_kernels *kernels;
    jk_checkpoint state;
    jk_thread_pool *pool;
    jk_progress progress;
    double *class_weights;                 /* or NULL */
    jk_muon *muons[JK_NETWORK_MAX_LAYERS]; /* NULL where Adam steps the weights */
    uint64_t steps;                        /* taken so far, over the whole job */
    uint32_t steps_per_epoch;
    uint32_t *order;
    batch now, next;
    jk_shard_batch *shard_batches; /* one for each shard of a batch */
    jk_train_epoch epoch;          /* the one under way */
} trainer;

static int shards_in(int samples)
{
    return (samples + JK_LANES - 1) / JK_LANES;
}

/* Shards are nearly equal in size, so that batch norm never sees only one or two samples. */
static int shard_start(const batch *b, int shard)
{
    return shard * b->count / shards_in(b->count);
}

/* The work that threads share */

static void fetch_sample(trainer *t, int slot)
{
    const jk_train_samples *samples = &t->job->training;
    float *input = t->next.inputs + (size_t)slot * jk_network_shape_size(t->network->input);
    int label =
        samples->get(samples->context, (uint32_t)t->state.epochs, t->next.indices[slot], input);
    assert(label >= JK_TRAIN_NO_CLASS && label < t->network->classes);
    t->next.labels[slot] = label;
}

static void learn_shard(trainer *t, int index)
{
    const jk_train_settings *settings = &t->job->settings;
    int first = shard_start(&t->now, index), count = shard_start(&t->now, index + 1) - first;
    jk_shard_batch *shard_batch = &t->shard_batches[index];
    shard_batch->label_smoothing = (float)settings->label_smoothing;
    shard_batch->sequence_loss = t->job->sequence_loss;
    shard_batch->context = t->job->training.context;
    shard_batch->epoch = (uint32_t)t->state.epochs;
    shard_batch->indices = t->now.indices + first;
    for (int lane = 0; lane < count; lane++) {
        int label = t->now.labels[first + lane];
        bool is_weighted = t->class_weights && label != JK_TRAIN_NO_CLASS;
        float weight = is_weighted ? (float)t->class_weights[label] : 1;
        shard_batch->labels[lane] = label;
        shard_batch->weights[lane] = weight / (float)t->now.count;
        shard_batch->dropout[lane] =
            jk_random_keyed((uint64_t)settings->seed, "dropout", (uint64_t)t->state.epochs,
                            t->now.indices[first + lane]);
    }
    jk_shard *shard = jk_thread_pool_shard(t->pool);
    size_t size = jk_network_shape_size(t->network->input);
    jk_shard_load(shard, t->now.inputs + (size_t)first * size, count);
    jk_shard_learn(shard, shard_batch);
}

/* Shards come first because they take longest. Fetching samples fills the remaining time. */
static void do_item(void *context, int item)
{
    trainer *t = context;
    int shards = shards_in(t->now.count);
    if (item < shards) {
        learn_shard(t, item);
    } else {
        fetch_sample(t, item - shards);
    }
}

/* One step */

/* Adds up the shards' results, leaving the batch's gradient in the first shard's. */
static void sum_shards(trainer *t)
{
    float *total = t->shard_batches[0].gradient;
    for (int shard = 0; shard < shards_in(t->now.count); shard++) {
        const jk_shard_batch *shard_batch = &t->shard_batches[shard];
        t->epoch.loss += shard_batch->loss * t->now.count / t->job->training.count;
        t->epoch.accuracy += (double)shard_batch->correct / t->job->training.count;
        if (shard > 0) {
#pragma omp simd
            for (size_t i = 0; i < t->network->parameter_count; i++) {
                total[i] += shard_batch->gradient[i];
            }
        }
    }
}

/* Moves `values` by `share` of the way to scale * targets. */
static void blend(float *values, const float *targets, size_t count, float scale, float share)
{
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        values[i] += (scale * targets[i] - values[i]) * share;
    }
}

static jk_weight_step step_over(const trainer *t, size_t begin, size_t end, double rate,
                                double shrink)
{
    return (jk_weight_step){
        .values = t->state.current + begin,
        .momentum = t->state.momentum + begin,
        .velocity = t->state.velocity + begin,
        .gradient = t->shard_batches[0].gradient + begin,
        .count = end - begin,
        .rate = (float)rate,
        .shrink = (float)shrink,
    };
}

/* Items count back from the last layer, so that the slowest updates start first. */
static void update_layer(void *context, int item)
{
    trainer *t = context;
    const jk_train_settings *settings = &t->job->settings;
    size_t index = t->network->layer_count - 1 - (size_t)item;
    const jk_network_layer *layer = &t->network->layers[index];
    double rate = t->epoch.learning_rate, steps = (double)t->steps;
    double corrected = rate * sqrt(1 - pow(JK_ADAM_BETA2, steps)) / (1 - pow(JK_ADAM_BETA1, steps));
    jk_muon *muon = t->muons[index];
    jk_weight_step step = step_over(t, layer->weights, layer->bias, muon ? rate : corrected,
                                    1 - rate * settings->weight_decay);
    if (muon) {
        jk_muon_step(muon, t->kernels, &step);
    } else {
        t->kernels->adam(&step);
    }
    step = step_over(t, layer->bias, layer->mean, corrected, 1);
    t->kernels->adam(&step);
    blend(t->state.current + layer->mean, t->shard_batches[0].gradient + layer->mean,
          layer->end - layer->mean, 1 / (float)shards_in(t->now.count),
          (float)(1 - settings->batch_norm_momentum));
}

static void update(trainer *t)
{
    const jk_train_settings *settings = &t->job->settings;
    jk_thread_pool_share(t->pool, (int)t->network->layer_count, update_layer, t);
    if (settings->weight_average > 0) {
        /* A lower decay at first lets the average forget the random initial weights. */
        double decay = fmin(settings->weight_average, (double)t->steps / (double)(t->steps + 9));
        blend(t->state.average, t->state.current, t->network->parameter_count, 1,
              (float)(1 - decay));
    }
}

/* One epoch */

/* Makes the fetched batch the current one, and picks the samples of batch `number` as the next. */
static void swap_batches(trainer *t, uint32_t number)
{
    batch finished = t->now;
    t->now = t->next;
    t->next = finished;
    size_t size = (size_t)t->job->settings.batch_size, total = t->job->training.count;
    size_t first = JK_MIN(number * size, total);
    t->next.indices = t->order + first;
    t->next.count = (int)JK_MIN(size, total - first);
}

static void run_steps(void *context)
{
    trainer *t = context;
    const jk_train_settings *settings = &t->job->settings;
    double rate = jk_schedule_epoch_rate(settings, t->state.history, t->state.epochs);
    uint64_t all_steps = (uint64_t)settings->epochs * t->steps_per_epoch;
    t->steps = (uint64_t)t->state.epochs * t->steps_per_epoch;

    swap_batches(t, 0);
    jk_thread_pool_share(t->pool, t->next.count, do_item, t);
    for (uint32_t number = 1; number <= t->steps_per_epoch; number++) {
        swap_batches(t, number);
        jk_thread_pool_share(t->pool, shards_in(t->now.count) + t->next.count, do_item, t);
        t->epoch.learning_rate = rate * jk_schedule_step_factor(settings, t->steps++, all_steps);
        sum_shards(t);
        update(t);
        if (t->job->progress_label) {
            jk_progress_update(&t->progress, t->steps);
        }
    }
}

/* The threads read their weights from the network, so it holds the averaged ones meanwhile. */
static void validate(trainer *t)
{
    const jk_train_samples *samples = &t->job->validation;
    float *probabilities = jk_alloc(samples->count, (size_t)t->network->classes * sizeof(float));
    t->network->parameters = t->state.average;
    jk_thread_pool_predict(t->pool, probabilities, samples);
    t->network->parameters = t->state.current;
    jk_balanced_score score = jk_balance_score(probabilities, t->network->classes, samples);
    t->epoch.validation_loss = score.loss;
    t->epoch.validation_accuracy = score.accuracy;
    free(probabilities);
}

static bool run_epoch(trainer *t, jk_error *error)
{
    const jk_train_settings *settings = &t->job->settings;
    jk_checkpoint *state = &t->state;
    size_t bytes = state->parameter_count * sizeof(float);
    uint64_t started_ms = jk_clock_ms();
    t->epoch = (jk_train_epoch){
        .number = state->epochs + 1, .validation_loss = NAN, .validation_accuracy = NAN};

    jk_random random =
        jk_random_keyed((uint64_t)settings->seed, "shuffle", (uint64_t)state->epochs, 0);
    jk_random_permutation(&random, t->order, t->job->training.count);
    jk_thread_pool_run(t->pool, run_steps, t);
    if (!isfinite(t->epoch.loss) || !jk_network_is_sound(t->network)) {
        return jk_fail(error, "Training diverged in epoch %d. Lower train.learning_rate.",
                       t->epoch.number);
    }
    if (settings->weight_average == 0) {
        memcpy(state->average, state->current, bytes);
    }
    if (t->job->validation.count > 0) {
        validate(t);
    }

    t->epoch.seconds = (double)(jk_clock_ms() - started_ms) / 1000;
    state->history[state->epochs++] = t->epoch;
    if (jk_schedule_kept(settings, state->history, state->epochs) == state->epochs - 1) {
        memcpy(state->kept, state->average, bytes);
    }
    return !t->job->checkpoint_path || jk_checkpoint_save(state, t->job->checkpoint_path, error);
}

/* The whole job */

static bool report(trainer *t, const jk_train_epoch *epoch, jk_error *error)
{
    if (isnan(epoch->validation_accuracy)) {
        snprintf(t->progress.detail, sizeof t->progress.detail, "epoch %d, loss %.3f",
                 epoch->number, epoch->loss);
    } else {
        snprintf(t->progress.detail, sizeof t->progress.detail,
                 "epoch %d, loss %.3f, validation %.1f%%", epoch->number, epoch->loss,
                 100 * epoch->validation_accuracy);
    }
    return !t->job->observe || t->job->observe(t->job->observer, epoch) ||
           jk_fail(error, "Training was interrupted after epoch %d. Run it again to resume.",
                   epoch->number);
}

static bool run_epochs(trainer *t, jk_error *error)
{
    const jk_checkpoint *state = &t->state;
    for (int i = 0; i < state->epochs; i++) {
        if (!report(t, &state->history[i], error)) {
            return false;
        }
    }
    while (!jk_schedule_is_over(&t->job->settings, state->history, state->epochs)) {
        if (!run_epoch(t, error) || !report(t, &t->epoch, error)) {
            return false;
        }
    }
    return true;
}

static batch new_batch(const jk_network *network, size_t size)
{
    return (batch){
        .inputs = jk_alloc(size * jk_network_shape_size(network->input), sizeof(float)),
        .labels = jk_alloc(size, sizeof(int)),
    };
}

static void set_up(trainer *t, jk_network *network, const jk_train_job *job)
{
    uint32_t batch_size = (uint32_t)job->settings.batch_size;
    int shards = shards_in(job->settings.batch_size);
    *t = (trainer){
        .job = job,
        .network = network,
        .kernels = jk_train_kernels_choose(),
        .state = jk_checkpoint_make(network, job),
        .pool = jk_thread_pool_new(network, 2 * shards), /* half of them to fetch samples */
        .class_weights = job->settings.class_weights
                             ? jk_balance_weights(network->classes, &job->training)
                             : NULL,
        .steps_per_epoch = (job->training.count - 1) / batch_size + 1,
        .order = jk_alloc(job->training.count, sizeof(uint32_t)),
        .now = new_batch(network, batch_size),
        .next = new_batch(network, batch_size),
        .shard_batches = jk_alloc((size_t)shards, sizeof(jk_shard_batch)),
    };
    for (int i = 0; i < shards; i++) {
        t->shard_batches[i].gradient = jk_alloc_aligned(network->parameter_count, sizeof(float));
    }
    for (size_t i = 0; job->settings.optimizer == JK_OPTIMIZER_MUON && i < network->layer_count;
         i++) {
        t->muons[i] = jk_muon_new(network, i);
    }
    t->progress =
        jk_progress_start(job->progress_label, (uint64_t)job->settings.epochs * t->steps_per_epoch);
}

static void tear_down(trainer *t)
{
    if (t->job->progress_label) {
        jk_progress_end(&t->progress);
    }
    for (int i = 0; i < shards_in(t->job->settings.batch_size); i++) {
        free(t->shard_batches[i].gradient);
    }
    for (size_t i = 0; i < t->network->layer_count; i++) {
        jk_muon_free(t->muons[i]);
    }
    free(t->shard_batches);
    free(t->now.inputs);
    free(t->now.labels);
    free(t->next.inputs);
    free(t->next.labels);
    free(t->order);
    free(t->class_weights);
    jk_thread_pool_free(t->pool);
    jk_checkpoint_free(&t->state);
}

bool jk_train(jk_train_result *result, jk_network *network, const jk_train_job *job,
              jk_error *error)
{
    if (job->training.count == 0) {
        return jk_fail(error, "There are no frames to train on. Import or capture some first.");
    }
    jk_network_initialize(network, (uint64_t)job->settings.seed);
    trainer t;
    set_up(&t, network, job);
    if (job->checkpoint_path) {
        jk_checkpoint_resume(&t.state, job->checkpoint_path);
    }
    *result = (jk_train_result){.resumed_epochs = t.state.epochs};
    bool ok = run_epochs(&t, error);
    if (ok) {
        const jk_train_epoch *history = t.state.history;
        result->epochs = t.state.epochs;
        result->kept = history[jk_schedule_kept(&job->settings, history, t.state.epochs)];
        memcpy(network->parameters, t.state.kept, network->parameter_count * sizeof(float));
    }
    tear_down(&t);
    return ok;
}
