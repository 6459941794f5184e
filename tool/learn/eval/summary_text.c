#include <string.h>

#include "base/names.h"
#include "learn/eval/summary.h"

#define INTERVAL_TITLE "  interval"

enum {
    NARROWEST_COLUMN = 6
};

static double percent(const json_t *fraction)
{
    return 100 * json_number_value(fraction);
}

/* printf pads by bytes, which are not columns outside ASCII. */
static int width_of(const char *name)
{
    return (int)jk_name_width(name);
}

static int column_width(const json_t *class_name)
{
    return JK_MAX(width_of(json_string_value(class_name)), NARROWEST_COLUMN);
}

static void print_title(jk_bytes *text, const char *title, int width)
{
    jk_bytes_printf(text, "%s%*s", title, width - width_of(title), "");
}

static void print_header(jk_bytes *text, const char *title, int title_width, const json_t *classes)
{
    jk_bytes_printf(text, "\n%-*s", title_width, title);
    size_t i;
    const json_t *name;
    json_array_foreach (classes, i, name) {
        const char *heading = json_string_value(name);
        jk_bytes_printf(text, "  %*s%s", column_width(name) - width_of(heading), "", heading);
    }
}

static void print_percent(jk_bytes *text, int width, const json_t *fraction)
{
    if (json_is_number(fraction)) {
        jk_bytes_printf(text, "  %*.1f%%", width - 1, percent(fraction));
    } else {
        jk_bytes_printf(text, "  %*s", width, "-");
    }
}

static void print_interval(jk_bytes *text, const json_t *interval)
{
    if (interval) {
        jk_bytes_printf(text, "  %3.0f to %3.0f%%", percent(json_array_get(interval, 0)),
                        percent(json_array_get(interval, 1)));
    }
}

static void print_confusion(jk_bytes *text, const json_t *summary, const json_t *classes)
{
    static const char title[] = "Truth \\ answer";
    int title_width = (int)strlen(title);
    size_t row, column;
    const json_t *name, *count;
    json_array_foreach (classes, row, name) {
        title_width = JK_MAX(title_width, column_width(name));
    }
    print_header(text, title, title_width, classes);
    jk_bytes_printf(text, "  recall  95%% interval\n");
    json_array_foreach (classes, row, name) {
        print_title(text, json_string_value(name), title_width);
        json_array_foreach (json_array_get(json_object_get(summary, "confusion"), row), column,
                            count) {
            jk_bytes_printf(text, "  %*lld", column_width(json_array_get(classes, column)),
                            json_integer_value(count));
        }
        print_percent(
            text, NARROWEST_COLUMN,
            json_object_get(json_object_get(summary, "per_class"), json_string_value(name)));
        print_interval(text, json_object_get(json_object_get(summary, "per_class_interval"),
                                             json_string_value(name)));
        jk_bytes_printf(text, "\n");
    }
}

/* The line under a group's recalls. */
static void print_recall_intervals(jk_bytes *text, const json_t *group, const json_t *classes,
                                   int title_width)
{
    print_title(text, INTERVAL_TITLE, title_width);
    int blanks = 0; /* are held back, so that the line ends with none */
    size_t i;
    const json_t *name;
    json_array_foreach (classes, i, name) {
        const json_t *interval =
            json_object_get(json_object_get(group, "per_class_interval"), json_string_value(name));
        blanks += 2 + column_width(name);
        if (interval) {
            char *ends = jk_text_format("%.0f-%.0f", percent(json_array_get(interval, 0)),
                                        percent(json_array_get(interval, 1)));
            jk_bytes_printf(text, "%*s", blanks, ends);
            blanks = 0;
            free(ends);
        }
    }
    jk_bytes_printf(text, "\n");
}

static void print_groups(jk_bytes *text, const char *title, json_t *groups, const json_t *classes)
{
    if (json_object_size(groups) == 0) {
        return;
    }
    int title_width = JK_MAX(width_of(title), width_of(INTERVAL_TITLE));
    const char *key;
    const json_t *group;
    json_object_foreach (groups, key, group) {
        title_width = JK_MAX(title_width, width_of(key));
    }
    print_header(text, title, title_width, classes);
    jk_bytes_printf(text, "    mean  95%% interval  frames\n");
    json_object_foreach (groups, key, group) {
        print_title(text, key, title_width);
        size_t i;
        const json_t *name;
        json_array_foreach (classes, i, name) {
            print_percent(
                text, column_width(name),
                json_object_get(json_object_get(group, "per_class"), json_string_value(name)));
        }
        print_percent(text, NARROWEST_COLUMN, json_object_get(group, "balanced_accuracy"));
        print_interval(text, json_object_get(group, "interval"));
        jk_bytes_printf(text, "   %6lld\n", jk_json_get_int(group, "frames"));
        print_recall_intervals(text, group, classes, title_width);
    }
}

static void print_headline(jk_bytes *text, const json_t *summary, const json_t *classes)
{
    bool simulated = json_is_true(json_object_get(summary, "simulated"));
    size_t scored = json_object_size(json_object_get(summary, "per_class"));
    jk_bytes_printf(text, "%s %s on %s in %s\n%s\n",
                    jk_summary_score_name(scored, json_array_size(classes)).text,
                    jk_interval_text(json_object_get(summary, "balanced_accuracy"),
                                     json_object_get(summary, "interval"))
                        .text,
                    jk_counted((size_t)jk_json_get_int(summary, "frames"),
                               simulated ? "simulated frame" : "frame")
                        .text,
                    jk_counted((size_t)jk_json_get_int(summary, "bursts"), "burst").text,
                    jk_json_get_text(summary, "meaning", ""));
}

char *jk_summary_text(const json_t *summary)
{
    const json_t *classes = json_object_get(summary, "classes");
    jk_bytes text = {0};
    print_headline(&text, summary, classes);
    print_confusion(&text, summary, classes);
    print_groups(&text, "Person", json_object_get(summary, "per_person"), classes);
    print_groups(&text, "Distance", json_object_get(summary, "per_distance"), classes);

    size_t i;
    const json_t *item;
    json_array_foreach (json_object_get(summary, "worst"), i, item) {
        jk_bytes_printf(
            &text, "%s  %s taken for %s (%.0f%%): %s\n", i ? "" : "\nWorst frames\n",
            jk_json_get_text(item, "label", ""), jk_json_get_text(item, "predicted", ""),
            percent(json_object_get(item, "score")), jk_json_get_text(item, "file", "simulated"));
    }
    json_array_foreach (json_object_get(summary, "record_next"), i, item) {
        jk_bytes_printf(&text, "%s  %s\n", i ? "" : "\nWhat would help\n", json_string_value(item));
    }
    return (char *)text.data;
}
