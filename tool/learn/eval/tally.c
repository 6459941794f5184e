#include "learn/eval/tally.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

void jk_tally_add(jk_tally *tally, const jk_prediction *prediction)
{
    tally->total++;
    tally->frames[prediction->sample->label]++;
    tally->right[prediction->sample->label] += jk_prediction_is_right(prediction);
    tally->is_simulated[prediction->sample->label] |= prediction->sample->simulated;
}

jk_tally jk_tally_of(const jk_evaluation *evaluation)
{
    jk_tally tally = {0};
    for (size_t i = 0; i < evaluation->count; i++) {
        jk_tally_add(&tally, &evaluation->predictions[i]);
    }
    return tally;
}

static double share(double part, size_t whole)
{
    return whole ? part / (double)whole : NAN;
}

double jk_tally_accuracy(const jk_tally *tally)
{
    size_t right = 0;
    for (size_t label = 0; label < JK_COUNT(tally->right); label++) {
        right += tally->right[label];
    }
    return share((double)right, tally->total);
}

double jk_tally_recall(const jk_tally *tally, size_t label)
{
    return share((double)tally->right[label], tally->frames[label]);
}

size_t jk_tally_classes(const jk_tally *tally)
{
    size_t present = 0;
    for (size_t label = 0; label < JK_COUNT(tally->frames); label++) {
        present += tally->frames[label] > 0;
    }
    return present;
}

double jk_tally_balanced_accuracy(const jk_tally *tally)
{
    double sum = 0;
    for (size_t label = 0; label < JK_COUNT(tally->frames); label++) {
        sum += tally->frames[label] > 0 ? jk_tally_recall(tally, label) : 0;
    }
    return share(sum, jk_tally_classes(tally));
}

json_t *jk_tally_recalls(const jk_tally *tally, const jk_string_list *classes)
{
    json_t *recalls = json_object();
    for (size_t label = 0; label < classes->count; label++) {
        if (tally->frames[label] > 0) {
            jk_json_set_real(recalls, classes->items[label], jk_tally_recall(tally, label));
        }
    }
    return recalls;
}

json_t *jk_tally_simulated_classes(const jk_tally *tally, const jk_string_list *classes)
{
    json_t *names = json_array();
    for (size_t label = 0; label < classes->count; label++) {
        if (tally->is_simulated[label]) {
            json_array_append_new(names, jk_json_string(classes->items[label]));
        }
    }
    return names;
}

jk_interval jk_mean_recall_interval(const jk_evaluation *evaluation, jk_class_set classes)
{
    jk_observations observations = {0};
    for (size_t i = 0; i < evaluation->count; i++) {
        jk_observations_add(&observations, jk_prediction_observation(&evaluation->predictions[i]));
    }
    const jk_interval interval =
        jk_classes_interval(&observations, JK_FIGURE_BALANCED_ACCURACY, classes);
    free(observations.items);
    return interval;
}

jk_interval jk_balanced_interval(const jk_evaluation *evaluation)
{
    return jk_mean_recall_interval(evaluation, JK_ALL_CLASSES);
}

json_t *jk_recall_intervals_json(const jk_evaluation *evaluation)
{
    const jk_string_list *classes = &evaluation->dataset->classes;
    json_t *intervals = json_object();
    for (int label = 0; label < (int)classes->count; label++) {
        const jk_interval interval = jk_mean_recall_interval(evaluation, jk_class_set_of(label));
        if (interval.bursts > 0) {
            json_object_set_new(intervals, classes->items[label], jk_interval_json(interval));
        }
    }
    return intervals;
}

const uint16_t jk_band_starts_mm[JK_DISTANCE_BANDS] = {0, 200, 300, 400, 500, 700};

size_t jk_band_of(const jk_prediction *prediction)
{
    size_t band = JK_DISTANCE_BANDS - 1;
    while (prediction->hand.distance_mm < jk_band_starts_mm[band]) {
        band--;
    }
    return prediction->hand.found ? band : JK_DISTANCE_BANDS;
}

void jk_tally_by_distance(jk_tally bands[JK_DISTANCE_BANDS], const jk_evaluation *evaluation)
{
    memset(bands, 0, JK_DISTANCE_BANDS * sizeof *bands);
    for (size_t i = 0; i < evaluation->count; i++) {
        const size_t band = jk_band_of(&evaluation->predictions[i]);
        if (band < JK_DISTANCE_BANDS) {
            jk_tally_add(&bands[band], &evaluation->predictions[i]);
        }
    }
}

jk_short_text jk_band_name(size_t band)
{
    jk_short_text name;
    if (band + 1 == JK_DISTANCE_BANDS) {
        snprintf(name.text, sizeof name.text, "%u mm or more", jk_band_starts_mm[band]);
    } else {
        snprintf(name.text, sizeof name.text, "%u-%u mm", jk_band_starts_mm[band],
                 jk_band_starts_mm[band + 1]);
    }
    return name;
}
