#include "learn/eval/statistics.h"

#include <math.h>
#include <stdio.h>

#include "base/random.h"
#include "janken/decision.h"

#define NORMAL_QUANTILE 1.959964 /* at 97.5% */

enum {
    MOST_FOR_EXACT_TEST = 16,
    RANDOM_FLIPS = 20000,
};

void jk_observations_add(jk_observations *observations, jk_observation observation)
{
    observations->items = jk_grow(observations->items, &observations->capacity,
                                  observations->count + 1, sizeof observation);
    observations->items[observations->count++] = observation;
}

static int class_in(jk_figure figure, const jk_observation *observation)
{
    return figure == JK_FIGURE_BALANCED_ACCURACY ? observation->label : 0;
}

double *jk_observations_weights(const jk_observations *observations, jk_figure figure)
{
    size_t members[JK_DECISION_MAX_CLASSES] = {0}, classes = 0;
    for (size_t i = 0; i < observations->count; i++) {
        classes += members[class_in(figure, &observations->items[i])]++ == 0;
    }
    double *weights = jk_alloc(observations->count, sizeof *weights);
    for (size_t i = 0; i < observations->count; i++) {
        size_t shares = classes * members[class_in(figure, &observations->items[i])];
        weights[i] = figure == JK_FIGURE_FALSE_EVENTS ? 1 : 1 / (double)shares;
    }
    return weights;
}

/* Intervals ------------------------------------------------------------------------------------ */

/* Student's, at 97.5%. Past the table, Fisher's expansion is within 0.001. */
static double student_quantile(size_t freedom)
{
    static const double table[] = {12.706205, 4.302653, 3.182446, 2.776445, 2.570582,
                                   2.446912,  2.364624, 2.306004, 2.262157, 2.228139};
    const double n = (double)freedom;
    return freedom <= JK_COUNT(table)
               ? table[freedom - 1]
               : NORMAL_QUANTILE + 2.372272 / n + 2.822499 / (n * n) + 2.555850 / (n * n * n);
}

/* A person's or a burst's share of the figure. */
typedef struct {
    double weight;
    double residual; /* what it adds to the figure, beyond what its classes do on average */
} cluster;

typedef struct {
    size_t count;
    double squared_weights, squared_residuals;
} cluster_sums;

static uint32_t cluster_of(const jk_observation *observation, bool by_person)
{
    return by_person ? observation->person : observation->burst;
}

/* Over the people or the bursts of the real observations, or else of the simulated ones. */
static cluster_sums sum_clusters(const jk_observations *observations, const cluster *shares,
                                 bool by_person, bool simulated)
{
    size_t limit = 0;
    for (size_t i = 0; i < observations->count; i++) {
        if ((observations->items[i].person == JK_NO_PERSON) == simulated) {
            limit = JK_MAX(limit, (size_t)cluster_of(&observations->items[i], by_person) + 1);
        }
    }
    cluster *clusters = jk_alloc(limit, sizeof *clusters);
    for (size_t i = 0; i < observations->count; i++) {
        if ((observations->items[i].person == JK_NO_PERSON) == simulated) {
            cluster *own = &clusters[cluster_of(&observations->items[i], by_person)];
            own->weight += shares[i].weight;
            own->residual += shares[i].residual;
        }
    }
    cluster_sums sums = {0};
    for (size_t i = 0; i < limit; i++) {
        sums.count += clusters[i].weight > 0;
        sums.squared_weights += clusters[i].weight * clusters[i].weight;
        sums.squared_residuals += clusters[i].residual * clusters[i].residual;
    }
    free(clusters);
    return sums;
}

/* Sets `value` to the figure. The caller frees the result, which has an item for each observation.
 */
static cluster *share_out(double *value, const jk_observations *observations, jk_figure figure)
{
    double *weights = jk_observations_weights(observations, figure);
    double right[JK_DECISION_MAX_CLASSES] = {0}, all[JK_DECISION_MAX_CLASSES] = {0};
    for (size_t i = 0; i < observations->count; i++) {
        right[class_in(figure, &observations->items[i])] += observations->items[i].value;
        all[class_in(figure, &observations->items[i])]++;
    }
    cluster *shares = jk_alloc(observations->count, sizeof *shares);
    for (size_t i = 0; i < observations->count; i++) {
        int label = class_in(figure, &observations->items[i]);
        double deviation = observations->items[i].value - right[label] / all[label];
        shares[i] = (cluster){weights[i], weights[i] * deviation};
    }
    double recalls = 0, classes = 0;
    for (size_t label = 0; label < JK_COUNT(all); label++) {
        recalls += all[label] > 0 ? right[label] / all[label] : 0;
        classes += all[label] > 0;
    }
    *value = recalls / classes;
    free(weights);
    return shares;
}

static jk_interval wilson(double p, double trials)
{
    const double pull = NORMAL_QUANTILE * NORMAL_QUANTILE / trials;
    double centre = (p + pull / 2) / (1 + pull);
    double reach = sqrt(pull * p * (1 - p) + pull * pull / 4) / (1 + pull);
    return (jk_interval){
        .value = p, .low = fmax(0, centre - reach), .high = fmin(1, centre + reach)};
}

jk_interval jk_share_interval(size_t successes, size_t trials)
{
    return wilson(trials > 0 ? (double)successes / (double)trials : NAN, (double)trials);
}

/* Wilson's interval, which unlike a bootstrap stays wide at 100%, on an effective number of trials.
 * That is Korn and Graubard's, from the variance between people. It is held between Kish's numbers
 * of people and of bursts: at worst a person is one trial, and at best a burst is. */
jk_interval jk_observations_interval(const jk_observations *observations, jk_figure figure)
{
    if (observations->count == 0) {
        return (jk_interval){NAN, NAN, NAN, 0, 0};
    }
    double p;
    cluster *shares = share_out(&p, observations, figure);
    const cluster_sums people = sum_clusters(observations, shares, true, false);
    const cluster_sums bursts = sum_clusters(observations, shares, false, false);
    const cluster_sums simulated = sum_clusters(observations, shares, false, true);
    free(shares);

    double trials = 1 / (bursts.squared_weights + simulated.squared_weights);
    if (people.count > 1 && people.squared_residuals > 0) {
        double variance =
            people.squared_residuals * (double)people.count / (double)(people.count - 1) +
            simulated.squared_residuals;
        double doubt = NORMAL_QUANTILE / student_quantile(people.count - 1);
        double fewest = 1 / (people.squared_weights + simulated.squared_weights);
        trials = fmin(trials, fmax(fewest, p * (1 - p) / variance * doubt * doubt));
    }
    jk_interval interval = wilson(p, trials);
    interval.people = people.count;
    interval.bursts = bursts.count + simulated.count;
    return interval;
}

jk_interval jk_classes_interval(const jk_observations *observations, jk_figure figure,
                                jk_class_set classes)
{
    jk_observations chosen = {0};
    for (size_t i = 0; i < observations->count; i++) {
        if (jk_class_set_has(classes, observations->items[i].label)) {
            jk_observations_add(&chosen, observations->items[i]);
        }
    }
    const jk_interval interval = jk_observations_interval(&chosen, figure);
    free(chosen.items);
    return interval;
}

jk_short_text jk_share_text(size_t successes, size_t trials)
{
    const jk_interval interval = jk_share_interval(successes, trials);
    json_t *value = json_real(interval.value), *ends = jk_interval_json(interval);
    const jk_short_text text = jk_interval_text(value, ends);
    json_decref(value);
    json_decref(ends);
    return text;
}

json_t *jk_interval_json(jk_interval interval)
{
    return isnan(interval.value) ? json_null() : json_pack("[ff]", interval.low, interval.high);
}

jk_short_text jk_interval_range(const json_t *interval)
{
    jk_short_text text = {""};
    if (json_is_array(interval)) {
        snprintf(text.text, sizeof text.text, "%.1f to %.1f%%",
                 100 * json_number_value(json_array_get(interval, 0)),
                 100 * json_number_value(json_array_get(interval, 1)));
    }
    return text;
}

jk_short_text jk_interval_suffix(const json_t *interval)
{
    jk_short_text text = {""};
    if (json_is_array(interval)) {
        snprintf(text.text, sizeof text.text, " (95%% interval %.40s)",
                 jk_interval_range(interval).text);
    }
    return text;
}

jk_short_text jk_interval_text(const json_t *fraction, const json_t *interval)
{
    jk_short_text text;
    snprintf(text.text, sizeof text.text, "%.1f%%%.60s", 100 * json_number_value(fraction),
             jk_interval_suffix(interval).text);
    return text;
}

/* The paired test ------------------------------------------------------------------------------ */

double jk_sign_flip_p(const double *differences, size_t count)
{
    double *others = jk_alloc(count, sizeof *others), observed = 0, size = 0;
    size_t other_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (differences[i] != 0) {
            others[other_count++] = differences[i];
            observed += differences[i];
            size += fabs(differences[i]);
        }
    }
    const double as_far = fabs(observed) - 1e-9 * size; /* ties count, however they were rounded */
    const bool is_exact = other_count <= MOST_FOR_EXACT_TEST;
    const uint32_t flips = is_exact ? 1u << other_count : RANDOM_FLIPS;
    jk_random random = jk_random_keyed(0, "sign flips", 0, 0);
    uint32_t extreme = 0;
    /* Flip 0 changes no sign, so the observed sum always counts. */
    for (uint32_t flip = 0; flip < flips; flip++) {
        uint64_t signs = flip;
        double sum = 0;
        for (size_t i = 0; i < other_count; i++) {
            if (!is_exact && flip > 0 && i % 64 == 0) {
                signs = jk_random_next(&random);
            }
            sum += signs >> i % 64 & 1 ? -others[i] : others[i];
        }
        extreme += fabs(sum) >= as_far;
    }
    free(others);
    return (double)extreme / flips;
}
