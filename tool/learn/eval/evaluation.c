#include "learn/eval/evaluation.h"

#include <math.h>
#include <string.h>

#include "learn/train/predict.h"

static void predict(jk_prediction *predictions, size_t count, const jk_model *model)
{
#pragma omp parallel
    {
        jk_gesture gesture;
        jk_gesture_open(&gesture, model);
#pragma omp for schedule(dynamic, 16)
        for (size_t i = 0; i < count; i++) {
            jk_prediction *prediction = &predictions[i];
            const jk_gesture_result *result =
                jk_gesture_process(&gesture, prediction->sample->depth_mm);
            prediction->hand = result->hand;
            prediction->predicted = result->shown;
            memcpy(prediction->scores, result->scores, sizeof prediction->scores);
        }
        jk_gesture_close(&gesture);
    }
}

void jk_evaluation_score(jk_evaluation *evaluation, const jk_model_file *file,
                         const jk_selection *frames)
{
    evaluation->none_class = (int)file->task.decision.none_class;
    size_t count = frames->count;
    evaluation->predictions = jk_grow(evaluation->predictions, &evaluation->capacity,
                                      evaluation->count + count, sizeof(jk_prediction));
    jk_prediction *added = evaluation->predictions + evaluation->count;
    for (size_t i = 0; i < count; i++) {
        added[i] = (jk_prediction){.sample = &evaluation->dataset->samples[frames->items[i]]};
    }
    evaluation->count += count;
    predict(added, count, &file->model);
}

typedef struct {
    const jk_evaluation *evaluation;
    const jk_recipe *recipe;
} frame_source;

static int get_input(const void *context, uint32_t epoch, uint32_t index, float *input)
{
    (void)epoch;
    const frame_source *source = context;
    const jk_sample *sample = source->evaluation->predictions[index].sample;
    jk_recipe_input(source->recipe, sample->depth_mm, input);
    return sample->label;
}

jk_evaluation jk_evaluation_as_float(const jk_evaluation *int8, const jk_network *network,
                                     const jk_recipe *recipe, const jk_decision *decision)
{
    jk_evaluation copy = *int8;
    copy.predictions = jk_copy(int8->predictions, int8->count * sizeof(jk_prediction));
    copy.capacity = int8->count;
    copy.other_postures = 0; /* they are not scored again */
    size_t classes = (size_t)network->classes;
    frame_source source = {int8, recipe};
    float *probabilities = jk_alloc(copy.count * classes, sizeof *probabilities);
    jk_network_predict(probabilities, network,
                       &(jk_train_samples){(uint32_t)copy.count, get_input, &source});
    for (size_t i = 0; i < copy.count; i++) {
        jk_prediction *prediction = &copy.predictions[i];
        for (size_t label = 0; label < classes; label++) {
            float steps = roundf(256 * probabilities[i * classes + label]);
            prediction->scores[label] = (uint8_t)fminf(steps, UINT8_MAX);
        }
        prediction->predicted = jk_decision_classify(decision, prediction->scores);
    }
    free(probabilities);
    return copy;
}

bool jk_evaluation_is_simulated(const jk_evaluation *evaluation)
{
    for (size_t i = 0; i < evaluation->count; i++) {
        if (!evaluation->predictions[i].sample->simulated) {
            return false;
        }
    }
    return evaluation->count > 0;
}

double jk_evaluation_rejection(const jk_evaluation *evaluation)
{
    return evaluation->other_postures > 0
               ? (double)evaluation->other_postures_rejected / (double)evaluation->other_postures
               : NAN;
}

void jk_evaluation_mark_foreign(jk_evaluation *evaluation)
{
    if (evaluation->independence == JK_INDEPENDENCE_NEW_PEOPLE ||
        evaluation->independence == JK_INDEPENDENCE_UNNAMED_PEOPLE) {
        evaluation->independence = JK_INDEPENDENCE_FOREIGN_MODEL;
    }
}

jk_string_list jk_real_people(const jk_dataset *dataset)
{
    jk_string_list people = {0};
    for (size_t i = 0; i < dataset->count; i++) {
        if (!dataset->samples[i].simulated) {
            jk_string_list_intern(&people, dataset->people.items[dataset->samples[i].person]);
        }
    }
    return people;
}

jk_observation jk_prediction_observation(const jk_prediction *prediction)
{
    const jk_sample *sample = prediction->sample;
    return (jk_observation){.person = sample->simulated ? JK_NO_PERSON : sample->person,
                            .burst = sample->burst,
                            .label = sample->label,
                            .answer = prediction->predicted,
                            .value = jk_prediction_is_right(prediction)};
}

void jk_evaluation_free(jk_evaluation *evaluation)
{
    free(evaluation->predictions);
    *evaluation = (jk_evaluation){0};
}
