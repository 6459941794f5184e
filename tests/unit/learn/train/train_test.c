#include <math.h>
#include <omp.h>
#include <string.h>

#include "base/file.h"
#include "base/random.h"
#include "fixture.h"
#include "learn/train/checkpoint.h"
#include "learn/train/predict.h"
#include "learn/train/schedule.h"
#include "unit.h"

#define SIDE 6
#define CLASSES 3
#define PARAMETERS 103
#define MODERN                                                                                     \
    "{'epochs':6,'batch_size':40,'learning_rate':0.02,'schedule':'cosine','warmup':0.2,'weight_"   \
    "decay':0.1,'weight_average':0.8,'batch_norm_momentum':0.5}"

static jk_path folder, checkpoint;

typedef struct {
    bool ok;
    jk_error error;
    jk_train_result result;
    float parameters[PARAMETERS];
    jk_train_epoch heard[64];
    int heard_count, stop_after;
} outcome;

/* Noise that changes with the epoch, and a bright row at the top, at the bottom or nowhere. */
static int get_sample(const void *context, uint32_t epoch, uint32_t index, float *input)
{
    int label = (int)(index % CLASSES);
    jk_random random = jk_random_keyed(0, context, epoch, index);
    for (int i = 0; input && i < SIDE * SIDE; i++) {
        input[i] = random_normal(&random) + (i / SIDE == 5 * label ? 3.0f : 0.0f);
    }
    return label;
}

static jk_network small_network(void)
{
    return make_network(
        "{'type':'conv','filters':4,'batch_norm':true},{'type':'max_pool','size':3},"
        "{'type':'dropout','rate':0.1},{'type':'flatten'},{'type':'dense'}",
        (jk_network_shape){SIDE, SIDE, 1}, CLASSES);
}

static jk_train_settings settings_of(const char *text)
{
    jk_train_settings settings;
    jk_error error;
    json_t *section = parse(text);
    assert_true(jk_train_settings_from_json(&settings, section, &error));
    json_decref(section);
    return settings;
}

static jk_train_job job_of(const char *settings)
{
    return (jk_train_job){.settings = settings_of(settings),
                          .training = {137, get_sample, "training"},
                          .validation = {60, get_sample, "validation"}};
}

static bool hear(void *observer, const jk_train_epoch *epoch)
{
    outcome *out = observer;
    out->heard[out->heard_count++] = *epoch;
    return epoch->number != out->stop_after;
}

static outcome run(jk_train_job job, int stop_after)
{
    outcome out = {.stop_after = stop_after};
    jk_network network = small_network();
    assert_int_equal(network.parameter_count, PARAMETERS);
    job.observe = hear;
    job.observer = &out;
    out.ok = jk_train(&out.result, &network, &job, &out.error);
    memcpy(out.parameters, network.parameters, sizeof out.parameters);
    jk_network_free(&network);
    return out;
}

static void assert_same(const outcome *a, const outcome *b)
{
    assert_true(a->ok && b->ok);
    assert_memory_equal(a->parameters, b->parameters, sizeof a->parameters);
    assert_int_equal(a->heard_count, b->heard_count);
    for (int i = 0; i < a->heard_count; i++) {
        assert_true(a->heard[i].loss == b->heard[i].loss);
        assert_true(a->heard[i].validation_loss == b->heard[i].validation_loss);
    }
}

static void any_thread_count_gives_the_same_bytes(void **state)
{
    (void)state;
    omp_set_num_threads(1);
    outcome alone = run(job_of(MODERN), 0);
    assert_true(alone.result.kept.validation_accuracy > 0.7);
    for (int threads = 7; threads > 1; threads -= 2) {
        omp_set_num_threads(threads);
        outcome together = run(job_of(MODERN), 0);
        assert_same(&alone, &together);
    }
    jk_train_job reseeded = job_of(MODERN);
    reseeded.settings.seed++;
    assert_true(run(reseeded, 0).parameters[0] != alone.parameters[0]);
}

static void a_run_resumes_from_any_epoch(void **state)
{
    (void)state;
    const char *const recipes[] = {MODERN,
                                   "{'learning_rate':0.2,'patience':4,'plateau_patience':1}"};
    for (size_t i = 0; i < JK_COUNT(recipes); i++) {
        jk_train_job job = job_of(recipes[i]);
        outcome whole = run(job, 0);
        job.checkpoint_path = checkpoint.text;
        for (int epoch = 1; epoch <= whole.result.epochs; epoch++) {
            outcome part = run(job, epoch);
            assert_false(part.ok);
            assert_says(&part.error, "interrupted");
            assert_int_equal(part.result.resumed_epochs, epoch - 1);
        }
        outcome resumed = run(job, 0);
        assert_same(&whole, &resumed);
    }
}

static void only_the_same_job_resumes(void **state)
{
    (void)state;
    jk_train_job job = job_of("{'epochs':2}");
    job.checkpoint_path = checkpoint.text;
    assert_true(run(job, 0).ok);
    assert_int_equal(run(job, 0).result.resumed_epochs, 2);
    job.fingerprint = "other frames";
    assert_int_equal(run(job, 0).result.resumed_epochs, 0);
    job.settings.label_smoothing = 0.1;
    outcome fresh = run(job, 0);
    assert_int_equal(fresh.result.resumed_epochs, 0);

    jk_bytes bytes = {0};
    jk_error error;
    assert_true(jk_file_read(&bytes, checkpoint.text, JK_MIB, &error));
    bytes.data[bytes.size / 2] ^= 1;
    assert_true(jk_file_replace(checkpoint.text, bytes.data, bytes.size, &error));
    jk_bytes_free(&bytes);
    outcome after_damage = run(job, 0);
    assert_int_equal(after_damage.result.resumed_epochs, 0);
    assert_same(&fresh, &after_damage);
}

static void early_stopping_restores_the_best_weights(void **state)
{
    (void)state;
    jk_train_job job = job_of("{'learning_rate':0.1,'patience':3,'epochs':60}");
    outcome stopped = run(job, 0);
    assert_in_range(stopped.result.epochs, 4, 59);
    assert_int_equal(stopped.result.kept.number, stopped.result.epochs - 3);

    job.settings.epochs = stopped.result.kept.number;
    job.settings.keep_best = false;
    outcome shorter = run(job, 0);
    assert_memory_equal(stopped.parameters, shorter.parameters, sizeof shorter.parameters);
}

static void the_average_is_what_is_validated_and_kept(void **state)
{
    (void)state;
    jk_train_job job = job_of(MODERN);
    job.settings.keep_best = false;
    outcome averaged = run(job, 0);
    job.settings.weight_average = 0;
    outcome plain = run(job, 0);
    assert_true(averaged.result.kept.loss == plain.result.kept.loss);
    assert_true(averaged.result.kept.validation_loss != plain.result.kept.validation_loss);

    jk_network network = small_network();
    memcpy(network.parameters, averaged.parameters, sizeof averaged.parameters);
    float probabilities[60][CLASSES];
    jk_network_predict(probabilities[0], &network, &job.validation);
    double loss = 0;
    for (int i = 0; i < 60; i++) {
        loss -= logf(probabilities[i][i % CLASSES]) / 60;
    }
    assert_true(fabs(loss - averaged.result.kept.validation_loss) < 1e-5);
    jk_network_free(&network);
}

static void without_validation_every_epoch_runs(void **state)
{
    (void)state;
    jk_train_job job = job_of("{'epochs':12,'patience':2}");
    job.validation.count = 0;
    job.training.count = 1;
    outcome out = run(job, 0);
    assert_true(out.ok && isnan(out.result.kept.validation_accuracy));
    assert_int_equal(out.result.kept.number, 12);
    assert_true(out.result.kept.learning_rate == 0.001);
}

/* The samples without a bright row belong to no class. */
static int get_partly_labelled(const void *context, uint32_t epoch, uint32_t index, float *input)
{
    int label = get_sample(context, epoch, index, input);
    return label == 2 ? JK_TRAIN_NO_CLASS : label;
}

static void every_class_scores_alike_on_samples_of_none(void **state)
{
    (void)state;
    jk_train_job job =
        job_of("{'epochs':40,'learning_rate':0.02,'schedule':'cosine','patience':0}");
    job.training.get = get_partly_labelled;
    jk_train_samples samples = job.validation;
    job.validation.count = 0;
    jk_network network = small_network();
    jk_train_result result;
    jk_error error;
    assert_true(jk_train(&result, &network, &job, &error));
    float probabilities[60][CLASSES], means[CLASSES][CLASSES] = {0};
    jk_network_predict(probabilities[0], &network, &samples);
    for (size_t i = 0; i < JK_COUNT(probabilities); i++) {
        for (int k = 0; k < CLASSES; k++) {
            means[i % CLASSES][k] += probabilities[i][k] / 20;
        }
    }
    assert_true(means[0][0] > 0.85f && means[1][1] > 0.85f);
    for (int k = 0; k < CLASSES; k++) {
        assert_true(fabsf(means[2][k] - 1.0f / CLASSES) < 0.1f);
    }
    jk_network_free(&network);
}

static int get_overflowing(const void *context, uint32_t epoch, uint32_t index, float *input)
{
    int label = get_sample(context, epoch, index, input);
    if (input && epoch == 1) {
        input[0] = INFINITY;
    }
    return label;
}

static void failures_are_explained(void **state)
{
    (void)state;
    jk_train_job job = job_of("{}");
    job.training.get = get_overflowing;
    outcome out = run(job, 0);
    assert_says(&out.error, "diverged in epoch 2");
    job.checkpoint_path = "/dev/null/checkpoint";
    out = run(job, 0);
    assert_says(&out.error, "/dev/null");
    job.training.count = 0;
    out = run(job, 0);
    assert_says(&out.error, "no frames");
}

static void the_rate_follows_its_schedule(void **state)
{
    (void)state;
    const double losses[] = {1, 0.9, 0.89995, 0.95, 0.9, 0.9, 0.8, 0.9, 0.9, 0.9};
    const double divisors[] = {1, 1, 1, 1, 2, 2, 2, 2, 2, 4};
    jk_train_epoch history[JK_COUNT(losses)] = {0};
    jk_train_settings settings = settings_of("{}");
    for (int i = 0; i < (int)JK_COUNT(losses); i++) {
        history[i].validation_loss = losses[i];
        assert_true(jk_schedule_epoch_rate(&settings, history, i + 1) == 0.001 / divisors[i]);
    }
    settings = settings_of("{'schedule':'cosine','warmup':0.2}");
    assert_true(jk_schedule_epoch_rate(&settings, history, 10) == 0.001);
    const double factors[][2] = {{0, 0.05}, {19, 1}, {20, 1}, {60, 0.5}, {100, 0}};
    for (size_t i = 0; i < JK_COUNT(factors); i++) {
        double factor = jk_schedule_step_factor(&settings, (uint64_t)factors[i][0], 100);
        assert_true(fabs(factor - factors[i][1]) < 1e-12);
    }
}

static void the_committed_checkpoint_still_opens(void **state)
{
    (void)state;
    jk_network network = small_network(), trained;
    jk_train_job job = job_of(MODERN);
    jk_checkpoint opened = jk_checkpoint_make(&network, &job);
    jk_bytes bytes = {0};
    jk_error error;
    assert_true(
        jk_file_read(&bytes, JK_SOURCE_DIR "/tests/samples/checkpoint.jkc", JK_MIB, &error));
    memcpy(opened.job.bytes, bytes.data + 8, sizeof opened.job.bytes);
    assert_true(jk_checkpoint_decode(&opened, bytes.data, bytes.size, &error));
    assert_int_equal(opened.epochs, 6);
    assert_true(opened.history[5].loss < opened.history[0].loss);

    assert_true(jk_network_load(&trained, JK_SOURCE_DIR "/tests/samples/weights.jkw", &error));
    assert_memory_equal(opened.kept, trained.parameters, PARAMETERS * sizeof(float));
    jk_network_free(&trained);
    jk_bytes_free(&bytes);
    jk_checkpoint_free(&opened);
    jk_network_free(&network);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_thread_count_gives_the_same_bytes),
        cmocka_unit_test(a_run_resumes_from_any_epoch),
        cmocka_unit_test(only_the_same_job_resumes),
        cmocka_unit_test(early_stopping_restores_the_best_weights),
        cmocka_unit_test(the_average_is_what_is_validated_and_kept),
        cmocka_unit_test(without_validation_every_epoch_runs),
        cmocka_unit_test(every_class_scores_alike_on_samples_of_none),
        cmocka_unit_test(failures_are_explained),
        cmocka_unit_test(the_rate_follows_its_schedule),
        cmocka_unit_test(the_committed_checkpoint_still_opens),
    };
    jk_error error;
    if (!jk_folder_make_temporary(&folder, &error)) {
        return 1;
    }
    checkpoint = jk_path_join(folder.text, "checkpoint");
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    return jk_path_remove(folder.text, &error) ? failures : 1;
}
