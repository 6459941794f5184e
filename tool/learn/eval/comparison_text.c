#include "learn/eval/comparison.h"

static void print_figures(jk_bytes *text, const json_t *measure)
{
    const json_t *a = json_object_get(measure, "a"), *b = json_object_get(measure, "b");
    const char *kind = jk_json_get_text(measure, "kind", "");
    const char *source = jk_json_get_text(measure, "source", "");
    const jk_short_text count = jk_commas((uint64_t)jk_json_get_int(measure, "count"));
    if (jk_json_has_text(measure, "figure", "false_events")) {
        jk_bytes_printf(text, "\nFalse events of %s in %s\n  A  %lld\n  B  %lld\n", kind, source,
                        jk_json_get_int(a, "value"), jk_json_get_int(b, "value"));
        return;
    }
    if (jk_json_has_text(measure, "figure", "hit_rate")) {
        jk_bytes_printf(text, "\nHits among %s %s in %s\n", count.text, kind, source);
    } else {
        jk_bytes_printf(text, "\nBalanced accuracy on %s %s\n", count.text, source);
    }
    jk_bytes_printf(
        text, "  A  %s\n  B  %s, %+.1f points\n",
        jk_interval_text(json_object_get(a, "value"), json_object_get(a, "interval")).text,
        jk_interval_text(json_object_get(b, "value"), json_object_get(b, "interval")).text,
        100 * json_number_value(json_object_get(measure, "difference")));
}

static void print_test(jk_bytes *text, const json_t *test, bool is_about_few)
{
    const double p = json_number_value(json_object_get(test, "p_value"));
    jk_bytes_printf(text, "  By %s: B is better for %lld and worse for %lld of %lld. ",
                    jk_json_get_text(test, "unit", ""), jk_json_get_int(test, "better"),
                    jk_json_get_int(test, "worse"), jk_json_get_int(test, "count"));
    if (jk_json_has_text(test, "verdict", "too_few")) {
        jk_bytes_printf(text, "Too few to tell.\n");
        return;
    }
    const bool is_chance = jk_json_has_text(test, "verdict", "chance");
    jk_bytes_printf(text, "%s chance (p %s %.3f)%s.\n", is_chance ? "Within" : "More than",
                    p < 0.001 ? "<" : "=", JK_MAX(p, 0.001),
                    is_about_few && !is_chance ? ", for these people alone" : "");
}

static void print_classes(jk_bytes *text, json_t *classes)
{
    const char *name;
    const json_t *counts;
    if (json_object_size(classes) > 0) {
        jk_bytes_printf(text, "     count  A right  B right    fixed   broken\n");
    }
    json_object_foreach (classes, name, counts) {
        jk_bytes_printf(text, "  %8lld %8lld %8lld %8lld %8lld  %s\n",
                        jk_json_get_int(counts, "count"), jk_json_get_int(counts, "a"),
                        jk_json_get_int(counts, "b"), jk_json_get_int(counts, "fixed"),
                        jk_json_get_int(counts, "broken"), name);
    }
}

static void print_changes(jk_bytes *text, const char *title, const json_t *changes, size_t examples)
{
    const size_t count = json_array_size(changes), shown = JK_MIN(count, examples);
    for (size_t i = 0; i < shown; i++) {
        /* Evenly spaced, since neighbours are of one burst. */
        const json_t *change = json_array_get(changes, i * count / shown);
        const json_t *time_ms = json_object_get(change, "time_ms");
        jk_bytes_printf(text, "  %-7s %s", title, jk_json_get_text(change, "id", ""));
        if (time_ms) {
            jk_bytes_printf(text, " at %.1f s", json_number_value(time_ms) / 1000);
        }
        jk_bytes_printf(
            text, " (%s): A said %s, B %s\n", jk_json_get_text(change, "label", "no gesture"),
            jk_json_get_text(change, "a", "nothing"), jk_json_get_text(change, "b", "nothing"));
    }
}

static void print_measure(jk_bytes *text, const json_t *measure, size_t examples)
{
    const json_t *fixed = json_object_get(measure, "fixed");
    const json_t *broken = json_object_get(measure, "broken"), *test;
    print_figures(text, measure);
    if (json_array_size(fixed) + json_array_size(broken) == 0) {
        jk_bytes_printf(text, "  Nothing was fixed, and nothing broke.\n");
        return;
    }
    size_t i;
    json_array_foreach (json_object_get(measure, "tests"), i, test) {
        print_test(text, test, i > 0);
    }
    print_classes(text, json_object_get(measure, "classes"));
    if (!json_is_true(json_object_get(measure, "simulated"))) {
        print_changes(text, "Fixed", fixed, examples);
        print_changes(text, "Broken", broken, examples);
    }
}

void jk_comparison_print(jk_bytes *text, const json_t *comparison, size_t examples)
{
    size_t i;
    const json_t *item;
    json_array_foreach (json_object_get(comparison, "measures"), i, item) {
        print_measure(text, item, examples);
    }
    json_array_foreach (json_object_get(comparison, "notes"), i, item) {
        jk_bytes_printf(text, "%s%s\n", i == 0 ? "\n" : "", json_string_value(item));
    }
    jk_bytes_printf(text, "\n%s\n", jk_json_get_text(comparison, "conclusion", ""));
}
