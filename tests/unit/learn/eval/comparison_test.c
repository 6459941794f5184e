/* The intervals and the paired test: against scipy and statsmodels, and over seeded studies whose
 * truth is known. docs/benchmarks.md quotes the table that the last test prints. */
#include <math.h>
#include <string.h>

#include "base/random.h"
#include "learn/eval/comparison.h"
#include "unit.h"

enum {
    CLASSES = 4,
    BURSTS_PER_CLASS = 2,
    FRAMES_PER_BURST = 10,
    STUDIES = 400,
    STUDIES_OF_A_LOSS = 100,
};

/* scipy.stats.permutation_test((d,), numpy.sum, permutation_type="samples", n_resamples=inf) */
static void p_values_are_scipys(void **state)
{
    (void)state;
    static const double one_way[] = {1, 2, 3, 4, 5, 6};
    static const double tied[] = {0.1, -0.3, 0.2, 0, 0.4, 0.3, -0.1, 0.5, 0.2};
    static const double many[] = {3, -1, 4, 1, -5, 9, 2, -6, 5, 3, 5, -8, 9, 7, 9, -3, 2, 3, 8, 4};
    assert_float_equal(jk_sign_flip_p(one_way, 6), 0.03125, 1e-9);
    assert_float_equal(jk_sign_flip_p(one_way, 5), 0.0625, 1e-9);
    assert_float_equal(jk_sign_flip_p(tied, JK_COUNT(tied)), 0.15625, 1e-9);
    assert_float_equal(jk_sign_flip_p(many, JK_COUNT(many)), 0.04072571, 0.005); /* it is sampled */
    assert_float_equal(jk_sign_flip_p(NULL, 0), 1, 1e-9);
}

/* Each person has 20 bursts of one frame, of which so many are right. */
static jk_interval interval_of(const uint32_t *right, uint32_t people)
{
    jk_observations all = {0};
    for (uint32_t i = 0; i < 20 * people; i++) {
        jk_observations_add(
            &all, (jk_observation){.person = i / 20, .burst = i, .value = i % 20 < right[i / 20]});
    }
    jk_interval interval = jk_observations_interval(&all, JK_FIGURE_HIT_RATE);
    free(all.items);
    return interval;
}

/* proportion_confint(method="wilson"), on the trials that OLS(cov_type="cluster") implies. */
static void intervals_are_statsmodels(void **state)
{
    (void)state;
    jk_interval one = interval_of((uint32_t[]){17}, 1);
    assert_float_equal(one.low, 0.6395811, 1e-5);
    assert_float_equal(one.high, 0.9476313, 1e-5);
    assert_float_equal(jk_share_interval(17, 20).low, 0.6395811, 1e-5);
    jk_interval five = interval_of((uint32_t[]){20, 12, 18, 19, 15}, 5);
    assert_float_equal(five.low, 0.5654078, 1e-5);
    assert_float_equal(five.high, 0.9549255, 1e-5);
    assert_int_equal(five.people, 5);
    assert_int_equal(five.bursts, 100);
}

/* Studies -------------------------------------------------------------------------------------- */

/* The log odds of a right answer are a model's skill and three effects: the person's, which both
 * models share; the person's on this model; and the burst's on this model. */
#define PERSON_SPREAD 0.8
#define OWN_PERSON_SPREAD 0.5
#define BURST_SPREAD 1.0

static double normal(jk_random *random)
{
    double radius = sqrt(-2 * log(1 - (double)jk_random_uniform(random, 0, 1)));
    return radius * cos(2 * M_PI * jk_random_uniform(random, 0, 1));
}

static double true_accuracy(double skill)
{
    const double spread = hypot(hypot(PERSON_SPREAD, OWN_PERSON_SPREAD), BURST_SPREAD);
    double sum = 0, weights = 0;
    for (int step = -600; step <= 600; step++) {
        double z = step / 100.0, weight = exp(-z * z / 2);
        sum += weight / (1 + exp(-skill - spread * z));
        weights += weight;
    }
    return sum / weights;
}

static void add_person(jk_observations *all, uint32_t person, double skill, jk_random *random)
{
    skill += OWN_PERSON_SPREAD * normal(random);
    for (uint32_t burst = 0; burst < CLASSES * BURSTS_PER_CLASS; burst++) {
        const float chance = (float)(1 / (1 + exp(-skill - BURST_SPREAD * normal(random))));
        for (int frame = 0; frame < FRAMES_PER_BURST; frame++) {
            jk_observations_add(all, (jk_observation){
                                         .person = person,
                                         .burst = person * CLASSES * BURSTS_PER_CLASS + burst,
                                         .label = (int)(burst % CLASSES),
                                         .value = jk_random_chance(random, chance),
                                     });
        }
    }
}

static void add_measure(json_t *comparison, jk_measure measure, const jk_observations *a,
                        const jk_observations *b)
{
    jk_string_list names = {0};
    for (int label = 0; label < CLASSES; label++) {
        jk_string_list_add(&names, (char[]){(char)('a' + label), '\0'});
    }
    measure.source = "frames";
    measure.kind = "postures";
    measure.observations[0] = a;
    measure.observations[1] = b;
    measure.names[0] = measure.names[1] = &names;
    jk_comparison_add(comparison, &measure);
    jk_string_list_free(&names);
}

static bool has_verdict(const json_t *comparison, const char *verdict)
{
    return strcmp(jk_json_get_text(comparison, "verdict", ""), verdict) == 0;
}

typedef struct {
    double covered, differs, refused; /* shares of the studies */
} study_rates;

static study_rates run_studies(uint32_t count, uint32_t people, double skill_a, double skill_b)
{
    study_rates rates = {0};
    const double truth = true_accuracy(skill_a);
    for (uint64_t study = 0; study < count; study++) {
        jk_random random = jk_random_keyed(1, "study", people, study);
        jk_observations a = {0}, b = {0};
        for (uint32_t person = 0; person < people; person++) {
            const double shared = PERSON_SPREAD * normal(&random);
            add_person(&a, person, skill_a + shared, &random);
            add_person(&b, person, skill_b + shared, &random);
        }
        json_t *comparison = json_pack("{s[]}", "measures");
        add_measure(comparison, (jk_measure){.people_noun = "people"}, &a, &b);
        jk_comparison_conclude(comparison);
        assert_int_equal(has_verdict(comparison, "too_few"), people < JK_FEWEST_TO_TELL);
        const jk_interval interval = jk_observations_interval(&a, JK_FIGURE_BALANCED_ACCURACY);
        rates.covered += interval.low <= truth && truth <= interval.high;
        rates.differs += has_verdict(comparison, "better") || has_verdict(comparison, "worse");
        rates.refused += json_is_true(json_object_get(comparison, "clearly_worse"));
        json_decref(comparison);
        free(a.items);
        free(b.items);
    }
    return (study_rates){rates.covered / count, rates.differs / count, rates.refused / count};
}

/* The limits are the nominal 95% and 5%, with two standard errors of so many studies. */
static void studies_keep_to_the_stated_rates(void **state)
{
    (void)state;
    static const uint32_t people[] = {1, 2, 3, 6, 12};
    const double good = 2.9, poor = 1.15, allowance = 2 * sqrt(0.05 * 0.95 / (double)STUDIES);
    print_message("%.1f%% against itself, and against %.1f%%\n", 100 * true_accuracy(good),
                  100 * true_accuracy(poor));
    print_message("people  covered  false alarms  false refusals  loss found  refused\n");
    for (size_t i = 0; i < JK_COUNT(people); i++) {
        const study_rates same = run_studies(STUDIES, people[i], good, good);
        const study_rates worse = run_studies(STUDIES_OF_A_LOSS, people[i], good, poor);
        print_message("%6u %8.3f %13.3f %15.3f %11.3f %8.3f\n", people[i], same.covered,
                      same.differs, same.refused, worse.differs, worse.refused);
        assert_true(people[i] == 1 || same.covered >= 0.95 - allowance);
        assert_true(same.differs <= 0.05 + allowance);
        assert_true(same.refused <= 0.05 + allowance);
        assert_true(people[i] < 3 || worse.refused >= 0.8);
    }
}

/* What outweighs what -------------------------------------------------------------------------- */

/* Eight people, or simulated bursts, with 100 observations each, of which so many have the value 1.
 */
static void add_even_measure(json_t *comparison, jk_figure figure, bool simulated, uint32_t of_a,
                             uint32_t of_b)
{
    jk_observations a = {0}, b = {0};
    for (uint32_t i = 0; i < 800; i++) {
        jk_observation observation = {simulated ? JK_NO_PERSON : i / 100, i / 100,
                                      .value = i % 100 < of_a};
        jk_observations_add(&a, observation);
        observation.value = i % 100 < of_b;
        jk_observations_add(&b, observation);
    }
    add_measure(comparison,
                (jk_measure){.figure = figure, .people_noun = simulated ? NULL : "people"}, &a, &b);
    free(a.items);
    free(b.items);
}

static void only_a_loss_that_matters_is_clear(void **state)
{
    (void)state;
    static const struct {
        uint32_t hits[2], simulated_hits[2], false_events[2];
        const char *verdict;
        bool is_clearly_worse;
    } cases[] = {
        {{90, 90}, {90, 90}, {4, 4}, "chance", false}, {{90, 89}, {90, 90}, {4, 4}, "worse", false},
        {{90, 80}, {90, 99}, {4, 0}, "mixed", true},   {{90, 90}, {90, 50}, {4, 4}, "chance", true},
        {{90, 95}, {90, 50}, {4, 4}, "better", false}, {{90, 90}, {90, 90}, {4, 5}, "worse", false},
        {{90, 90}, {90, 90}, {4, 8}, "worse", true},   {{50, 90}, {90, 90}, {4, 8}, "mixed", false},
    };
    for (size_t i = 0; i < JK_COUNT(cases); i++) {
        json_t *comparison = json_pack("{s[]}", "measures");
        add_even_measure(comparison, JK_FIGURE_HIT_RATE, false, cases[i].hits[0], cases[i].hits[1]);
        add_even_measure(comparison, JK_FIGURE_HIT_RATE, true, cases[i].simulated_hits[0],
                         cases[i].simulated_hits[1]);
        add_even_measure(comparison, JK_FIGURE_FALSE_EVENTS, false, cases[i].false_events[0],
                         cases[i].false_events[1]);
        jk_comparison_conclude(comparison);
        assert_string_equal(jk_json_get_text(comparison, "verdict", ""), cases[i].verdict);
        assert_int_equal(json_is_true(json_object_get(comparison, "clearly_worse")),
                         cases[i].is_clearly_worse);
        json_decref(comparison);
    }
}

/* One person has a burst of 12 frames for each class, and B misses so many of the last. */
static void a_collapsed_class_is_clear_from_one_burst(void **state)
{
    (void)state;
    for (uint32_t missed = 6; missed <= 12; missed += 6) {
        jk_observations a = {0}, b = {0};
        for (uint32_t i = 0; i < 12 * CLASSES; i++) {
            jk_observation observation = {.burst = i / 12, .label = (int)(i / 12), .value = 1};
            jk_observations_add(&a, observation);
            observation.value = i < 12 * CLASSES - missed;
            jk_observations_add(&b, observation);
        }
        json_t *comparison = json_pack("{s[]}", "measures");
        add_measure(comparison, (jk_measure){.people_noun = "people"}, &a, &b);
        jk_comparison_conclude(comparison);
        const char *conclusion = jk_json_get_text(comparison, "conclusion", "");
        assert_int_equal(json_is_true(json_object_get(comparison, "clearly_worse")), missed == 12);
        assert_int_equal(strstr(conclusion, "misses most of \"d\"") != NULL, missed == 12);
        json_decref(comparison);
        free(a.items);
        free(b.items);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(p_values_are_scipys),
        cmocka_unit_test(intervals_are_statsmodels),
        cmocka_unit_test(only_a_loss_that_matters_is_clear),
        cmocka_unit_test(a_collapsed_class_is_clear_from_one_burst),
        cmocka_unit_test(studies_keep_to_the_stated_rates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
