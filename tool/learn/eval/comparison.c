#include "learn/eval/comparison.h"

#include <math.h>
#include <string.h>

#include "janken/decision.h"

/* A smaller loss is not "clearly worse", however sure it is: two seeds differ by as much. */
#define CLEAR_LOSS 0.03
#define GROSS_LOSS 0.2
#define CLEAR_RISE_OF_FALSE_EVENTS 1.5

/* A class has collapsed if its recall falls by this much, over at least so many observations. */
#define COLLAPSE (2.0 / 3)
#define FEWEST_FOR_COLLAPSE 8

static const char *const figure_keys[] = {
    [JK_FIGURE_BALANCED_ACCURACY] = "balanced_accuracy",
    [JK_FIGURE_HIT_RATE] = "hit_rate",
    [JK_FIGURE_FALSE_EVENTS] = "false_events",
};

/* Above 0 if B did better on that observation. */
static double gain_at(const jk_measure *measure, size_t i)
{
    double rise = (double)measure->observations[1]->items[i].value -
                  (double)measure->observations[0]->items[i].value;
    return measure->figure == JK_FIGURE_FALSE_EVENTS ? -rise : rise;
}

/* Tests ---------------------------------------------------------------------------------------- */

/* The sum of the weighted gains of each person or burst. The caller frees them. */
static double *gather_gains(size_t *count, const jk_measure *measure, bool by_person)
{
    const jk_observations *observations = measure->observations[0];
    size_t limit = 0;
    for (const jk_observation *it = observations->items;
         it < observations->items + observations->count; it++) {
        limit = JK_MAX(limit, (size_t)(by_person ? it->person : it->burst) + 1);
    }
    double *weights = jk_observations_weights(observations, measure->figure);
    double *gains = jk_alloc(limit, sizeof *gains);
    bool *is_present = jk_alloc(limit, sizeof *is_present);
    for (size_t i = 0; i < observations->count; i++) {
        uint32_t unit = by_person ? observations->items[i].person : observations->items[i].burst;
        gains[unit] += weights[i] * gain_at(measure, i);
        is_present[unit] = true;
    }
    *count = 0;
    for (size_t unit = 0; unit < limit; unit++) {
        if (is_present[unit]) { /* gains that cancel may leave a rounding error */
            gains[(*count)++] = fabs(gains[unit]) < 1e-12 ? 0 : gains[unit];
        }
    }
    free(is_present);
    free(weights);
    return gains;
}

static json_t *test_json(const jk_measure *measure, bool by_person)
{
    size_t count, better = 0, worse = 0;
    double *gains = gather_gains(&count, measure, by_person), sum = 0;
    for (size_t i = 0; i < count; i++) {
        better += gains[i] > 0;
        worse += gains[i] < 0;
        sum += gains[i];
    }
    const double p = jk_sign_flip_p(gains, count);
    free(gains);
    const char *verdict = count < JK_FEWEST_TO_TELL ? "too_few"
                          : p >= JK_SIGNIFICANCE    ? "chance"
                          : sum > 0                 ? "better"
                                                    : "worse";
    return json_pack("{ss sI sI sI sf ss}", "unit", by_person ? measure->people_noun : "bursts",
                     "count", (json_int_t)count, "better", (json_int_t)better, "worse",
                     (json_int_t)worse, "p_value", p, "verdict", verdict);
}

/* A measure ------------------------------------------------------------------------------------ */

static json_t *figure_json(const jk_observations *observations, jk_figure figure)
{
    if (figure != JK_FIGURE_FALSE_EVENTS) {
        jk_interval interval = jk_observations_interval(observations, figure);
        return json_pack("{sf so}", "value", interval.value, "interval",
                         jk_interval_json(interval));
    }
    json_int_t sum = 0;
    for (size_t i = 0; i < observations->count; i++) {
        sum += observations->items[i].value;
    }
    return json_pack("{sI sn}", "value", sum, "interval");
}

static const char *name_of(const jk_measure *measure, int side, int label)
{
    return label == JK_NO_CLASS ? NULL : measure->names[side]->items[label];
}

static json_t *change_json(const jk_measure *measure, size_t i)
{
    const jk_observation *a = &measure->observations[0]->items[i],
                         *b = &measure->observations[1]->items[i];
    json_t *change = json_object();
    jk_json_set_text(change, "id", measure->ids ? measure->ids->items[a->source] : NULL);
    jk_json_set_text(change, "person", measure->people ? measure->people->items[a->person] : NULL);
    if (measure->is_timed) {
        jk_json_set_int(change, "time_ms", (int64_t)JK_MAX(a->time_ms, b->time_ms));
    }
    jk_json_set_text(change, "label", name_of(measure, 0, a->label));
    jk_json_set_text(change, "a", name_of(measure, 0, a->answer));
    jk_json_set_text(change, "b", name_of(measure, 1, b->answer));
    return change;
}

static json_t *classes_json(const jk_measure *measure)
{
    struct {
        json_int_t count, a, b, fixed, broken;
    } counts[JK_DECISION_MAX_CLASSES] = {0};
    const jk_observations *a = measure->observations[0], *b = measure->observations[1];
    for (size_t i = 0; measure->figure != JK_FIGURE_FALSE_EVENTS && i < a->count; i++) {
        const int label = a->items[i].label;
        counts[label].count++;
        counts[label].a += a->items[i].value;
        counts[label].b += b->items[i].value;
        counts[label].fixed += gain_at(measure, i) > 0;
        counts[label].broken += gain_at(measure, i) < 0;
    }
    json_t *classes = json_object();
    for (int label = 0; label < JK_DECISION_MAX_CLASSES; label++) {
        if (counts[label].count > 0) {
            json_object_set_new(classes, name_of(measure, 0, label),
                                json_pack("{sI sI sI sI sI}", "count", counts[label].count, "a",
                                          counts[label].a, "b", counts[label].b, "fixed",
                                          counts[label].fixed, "broken", counts[label].broken));
        }
    }
    return classes;
}

static double value_of(const json_t *measure, const char *side)
{
    return json_number_value(json_object_get(json_object_get(measure, side), "value"));
}

void jk_comparison_add(json_t *comparison, const jk_measure *measure)
{
    const size_t count = measure->observations[0]->count;
    if (count == 0 || count != measure->observations[1]->count) {
        return;
    }
    json_t *fixed = json_array(), *broken = json_array();
    for (size_t i = 0; i < count; i++) {
        if (gain_at(measure, i) != 0) {
            json_array_append_new(gain_at(measure, i) > 0 ? fixed : broken,
                                  change_json(measure, i));
        }
    }
    json_t *tests = json_array();
    if (measure->people_noun) {
        json_array_append_new(tests, test_json(measure, true));
    }
    json_array_append_new(tests, test_json(measure, false));
    json_t *json = json_pack(
        "{so ss ss sb sI so so sO so so so so}", "source", jk_json_string(measure->source), "kind",
        measure->kind, "figure", figure_keys[measure->figure], "simulated", !measure->people_noun,
        "count", (json_int_t)count, "a", figure_json(measure->observations[0], measure->figure),
        "b", figure_json(measure->observations[1], measure->figure), "verdict",
        json_object_get(json_array_get(tests, 0), "verdict"), "tests", tests, "classes",
        classes_json(measure), "fixed", fixed, "broken", broken);
    jk_json_set_real(json, "difference", value_of(json, "b") - value_of(json, "a"));
    json_array_append_new(json_object_get(comparison, "measures"), json);
}

/* The conclusion ------------------------------------------------------------------------------- */

static bool is_simulated(const json_t *measure)
{
    return json_is_true(json_object_get(measure, "simulated"));
}

static bool counts_false_events(const json_t *measure)
{
    return jk_json_has_text(measure, "figure", figure_keys[JK_FIGURE_FALSE_EVENTS]);
}

static bool have_same_kind(const json_t *a, const json_t *b)
{
    return json_equal(json_object_get(a, "kind"), json_object_get(b, "kind"));
}

/* The test by person needs many to agree. So it is also enough that most of them lose, if the loss
 * is gross and in several bursts; or if too few differ for that test, and the one by burst is sure.
 */
static bool is_surely_worse(const json_t *measure)
{
    const json_t *tests = json_object_get(measure, "tests");
    const json_t *people = json_array_get(tests, 0), *bursts = json_array_get(tests, 1);
    const json_int_t better = jk_json_get_int(people, "better"),
                     worse = jk_json_get_int(people, "worse");
    const bool is_gross = !counts_false_events(measure) &&
                          value_of(measure, "a") - value_of(measure, "b") >= GROSS_LOSS &&
                          jk_json_get_int(bursts, "worse") >= jk_json_get_int(bursts, "better") + 2;
    const bool is_sure_by_burst =
        better + worse < JK_FEWEST_TO_TELL && jk_json_has_text(bursts, "verdict", "worse");
    return jk_json_has_text(measure, "verdict", "worse") ||
           (2 * worse > jk_json_get_int(people, "count") && (is_gross || is_sure_by_burst));
}

static bool is_much_worse(const json_t *measure)
{
    const double a = value_of(measure, "a"), b = value_of(measure, "b");
    return counts_false_events(measure) ? b >= CLEAR_RISE_OF_FALSE_EVENTS * a : a - b >= CLEAR_LOSS;
}

/* The name of such a class, or NULL. It may have a single burst, which no test can be sure of, and
 * among many classes it hardly moves the mean. */
static const char *collapsed_class(const json_t *measure)
{
    const char *name;
    const json_t *counts;
    json_object_foreach (json_object_get(measure, "classes"), name, counts) {
        const json_int_t count = jk_json_get_int(counts, "count");
        const json_int_t lost = jk_json_get_int(counts, "a") - jk_json_get_int(counts, "b");
        if (count >= FEWEST_FOR_COLLAPSE && (double)lost >= COLLAPSE * (double)count) {
            return name;
        }
    }
    return NULL;
}

/* Recordings count for more than the simulator, and gestures that are recognised for more than
 * false events, of which a model that never fires has none. */
static int rank_of(const json_t *measure)
{
    return 2 * !is_simulated(measure) + !counts_false_events(measure);
}

static bool is_outweighed(const json_t *measure, const json_t *measures)
{
    size_t i;
    const json_t *other;
    json_array_foreach (measures, i, other) {
        if (have_same_kind(measure, other) && rank_of(other) > rank_of(measure) &&
            !counts_false_events(other) &&
            value_of(other, "b") - value_of(other, "a") >= CLEAR_LOSS) {
            return true;
        }
    }
    return false;
}

/* The simulator speaks only for the kinds of gesture that have no recordings. */
static bool bears_on_verdict(const json_t *measure, const json_t *measures)
{
    size_t i;
    const json_t *other;
    json_array_foreach (measures, i, other) {
        if (is_simulated(measure) && have_same_kind(measure, other) && !is_simulated(other) &&
            !counts_false_events(other)) {
            return false;
        }
    }
    return true;
}

static const char *overall_verdict(bool *is_by_simulator, const json_t *measures)
{
    bool better = false, worse = false, too_few = json_array_size(measures) == 0;
    bool has_recorded = false, has_recorded_change = false;
    size_t i;
    const json_t *measure;
    json_array_foreach (measures, i, measure) {
        if (bears_on_verdict(measure, measures)) {
            bool is_better = jk_json_has_text(measure, "verdict", "better");
            bool is_worse = jk_json_has_text(measure, "verdict", "worse");
            better |= is_better;
            worse |= is_worse;
            too_few |= jk_json_has_text(measure, "verdict", "too_few");
            has_recorded |= !is_simulated(measure);
            has_recorded_change |= !is_simulated(measure) && (is_better || is_worse);
        }
    }
    *is_by_simulator = better || worse ? !has_recorded_change : i > 0 && !has_recorded;
    return better && worse ? "mixed"
           : better        ? "better"
           : worse         ? "worse"
           : too_few       ? "too_few"
                           : "chance";
}

static const char *sentence_for(const char *verdict)
{
    static const char *const sentences[][2] = {
        {"better", "B is better than A, by more than chance."},
        {"worse", "B is worse than A, by more than chance."},
        {"mixed", "B is better than A in some ways and worse in others, by more than chance."},
        {"chance", "The differences are within chance."},
        {"too_few", "Cannot tell which is better for people in general: that takes recordings of "
                    "at least 6 people that neither trained on."},
    };
    size_t i = 0;
    while (strcmp(sentences[i][0], verdict) != 0) {
        i++;
    }
    return sentences[i][1];
}

void jk_comparison_conclude(json_t *comparison)
{
    const json_t *measures = json_object_get(comparison, "measures");
    jk_string_list losses = {0};
    const json_t *collapsed = NULL; /* the first measure in which a class did */
    size_t i;
    json_t *measure;
    json_array_foreach (measures, i, measure) {
        const char *lost = collapsed_class(measure);
        bool is_clear = (lost || (is_surely_worse(measure) && is_much_worse(measure))) &&
                        !is_outweighed(measure, measures);
        jk_json_set_bool(measure, "clearly_worse", is_clear);
        if (is_clear) {
            jk_string_list_intern(&losses, jk_json_get_text(measure, "source", ""));
            collapsed = !collapsed && lost ? measure : collapsed;
        }
    }
    bool is_by_simulator;
    const char *verdict = overall_verdict(&is_by_simulator, measures);
    jk_bytes text = {0};
    if (losses.count > 0) {
        char *sources = jk_string_list_join(&losses, ", ");
        jk_bytes_printf(&text, "On what was scored here (%s), B is clearly worse. ", sources);
        free(sources);
    }
    if (collapsed) {
        jk_bytes_printf(&text, "In %s it misses most of \"%s\", which A recognises. ",
                        jk_json_get_text(collapsed, "source", ""), collapsed_class(collapsed));
    }
    jk_bytes_printf(&text, "%s%s", sentence_for(verdict),
                    is_by_simulator ? " That is by the simulator, and real hands may differ." : "");
    jk_json_set_text(comparison, "verdict", verdict);
    jk_json_set_bool(comparison, "clearly_worse", losses.count > 0);
    jk_json_set_text(comparison, "conclusion", jk_bytes_text(&text));
    jk_bytes_free(&text);
    jk_string_list_free(&losses);
}
