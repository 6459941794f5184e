/* Finds the labels that a file gives its frames. */
#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "data/import/entries.h"

/* How sure it is that a field holds the labels. */
typedef enum {
    NO_LABELS,
    BY_NUMBERS, /* they are small, or the user has mapped them */
    BY_NAME,
    BY_CLASSES, /* a class's name needs no --map, as its number would */
    BY_NAME_AND_CLASSES,
} label_evidence;

static int class_of(const jk_frame_series *series, const char *text)
{
    return jk_vocabulary_find(series->reading->vocabulary, text);
}

/* The class among other words, as in "rock_3.png" and "rock ana"; else the whole text. */
static const char *class_within(const jk_frame_series *series, const char *text)
{
    const char *named = jk_vocabulary_search(series->reading->vocabulary, text);
    return named && jk_role_of(text) != JK_ROLE_OTHER ? named : text;
}

/* Whether most entries are classes, or have several classes among other words. A column that says
 * "none" throughout is as likely to be one of errors. */
static bool holds_classes(const jk_frame_series *series, const jk_field *field)
{
    size_t entries = jk_entry_count(field), count = JK_MIN(entries, JK_SAMPLED_ENTRIES);
    size_t classes = 0, gestures = 0, mentions = 0, others = 0;
    int first = JK_NO_LABEL;
    for (size_t i = 0; i < count; i++) {
        jk_short_text text = jk_entry_text(series, field, i * entries / count);
        bool is_class = class_of(series, text.text) != JK_NO_LABEL;
        int label = class_of(series, class_within(series, text.text));
        first = first == JK_NO_LABEL ? label : first;
        classes += is_class;
        gestures += is_class && strcasecmp(text.text, "none") != 0;
        mentions += label != JK_NO_LABEL;
        others += label != JK_NO_LABEL && label != first;
    }
    if (!jk_field_is_text(field)) {
        return others > 0 && classes == count;
    }
    return (gestures > 0 && 2 * classes >= count) ||
           (others > 0 && 2 * mentions > count && entries == series->count);
}

static bool holds_small_numbers(const jk_frame_series *series, const jk_field *field)
{
    for (size_t i = 0; i < jk_entry_count(field); i++) {
        jk_short_text text = jk_entry_text(series, field, i);
        if (strlen(text.text) > 2 || text.text[strspn(text.text, "-0123456789")]) {
            return false;
        }
    }
    return true;
}

static label_evidence weigh_as_labels(const jk_frame_series *series, const jk_field *field)
{
    jk_role role = jk_role_of(field->name);
    if (role == JK_ROLE_OTHER || jk_array_count(&field->values) == 0 || field->values.rank > 2) {
        return NO_LABELS;
    }
    bool is_named = jk_field_is_named_as(series, field, JK_ROLE_LABEL);
    if (jk_field_is_text(field) && is_named) {
        return class_of(series, jk_entry_text(series, field, 0).text) != JK_NO_LABEL
                   ? BY_NAME_AND_CLASSES
                   : BY_NAME;
    }
    if (jk_field_is_text(field)) {
        return jk_entries_fit(series, field) && holds_classes(series, field) ? BY_CLASSES
                                                                             : NO_LABELS;
    }
    /* In a table with a zone a row, "y" is the zone's. */
    bool is_for_each = jk_entry_count(field) == series->count;
    if (is_named) {
        return (field->name[1] || is_for_each) && holds_small_numbers(series, field) ? BY_NAME
                                                                                     : NO_LABELS;
    }
    const jk_string_list *renames = series->reading->options->renames;
    bool is_mapped = renames && renames->count > 0 &&
                     (role == JK_ROLE_NONE || jk_name_is_given(field->name) ||
                      jk_name_fits(field->name, "targets")) &&
                     !jk_name_mentions(field->name, JK_ROLE_FRAME) &&
                     jk_entries_fit(series, field) && holds_classes(series, field);
    bool is_positional = jk_text_starts(field->name, "arr_") && is_for_each && series->count > 1 &&
                         holds_small_numbers(series, field);
    return field->values.rank == 1 && (is_mapped || is_positional) ? BY_NUMBERS : NO_LABELS;
}

static bool fields_agree(const jk_frame_series *series, const jk_field *a, const jk_field *b)
{
    for (size_t i = 0; jk_entries_fit(series, a) && jk_entries_fit(series, b) && i < series->count;
         i++) {
        int first = class_of(series, class_within(series, jk_frame_text(series, a, i).text));
        int second = class_of(series, class_within(series, jk_frame_text(series, b, i).text));
        if (first != second && first != JK_NO_LABEL && second != JK_NO_LABEL) {
            return false;
        }
    }
    return true;
}

/* Of fields with the same evidence, one may be other frames', or only a list of the classes. */
static bool find_labels(const jk_field **chosen, const jk_frame_series *series, jk_error *error)
{
    const jk_field *rival = NULL;
    size_t best = 0;
    for (size_t i = 0; i < series->fields->count; i++) {
        const jk_field *field = &series->fields->items[i];
        size_t rank = weigh_as_labels(series, field);
        size_t fit = jk_entry_count(field) == series->count ? 2 : jk_entries_fit(series, field);
        rank = rank == NO_LABELS ? 0
                                 : rank << 16 | jk_field_nearness(series, field) << 3 | fit << 1 |
                                       (field->name[0] != '\0');
        if (rank > best) {
            best = rank;
            *chosen = field;
            rival = NULL;
        } else if (rank == best && rank > 0 && !rival && !fields_agree(series, *chosen, field)) {
            rival = field;
        }
    }
    return !rival || jk_fail(error,
                             "%s: its fields \"%s\" and \"%s\" give different classes. Name the "
                             "true one, as in --label-field \"%s\".",
                             series->reading->name, (*chosen)->name, rival->name, (*chosen)->name);
}

static bool give_label(const jk_frame_series *series, size_t frame, const char *label,
                       jk_error *error)
{
    size_t index;
    bool ok = jk_names_intern(&index, &series->reading->frames->labels, label, "labels",
                              series->reading, error);
    series->samples[frame].label = (int)index;
    return ok;
}

/* The names that numbered labels count through, as in numpy.savez(y=..., classes=...); or NULL. */
static const jk_field *find_class_list(const jk_fields *fields)
{
    for (const jk_field *field = fields->items; field < fields->items + fields->count; field++) {
        if (jk_field_is_text(field) && jk_entry_count(field) > 1 &&
            jk_name_fits(jk_name_last_key(field->name),
                         "@(classes|@(class|label|target|gesture)?(_)names)")) {
            return field;
        }
    }
    return NULL;
}

/* Numbers that never are 0 may count from 1, so they need --map. */
static bool counts_through(const jk_frame_series *series, const jk_field *field,
                           const jk_field *list)
{
    bool has_zero = false;
    for (size_t i = 0; i < series->count; i++) {
        jk_short_text text = jk_frame_text(series, field, i);
        if (!isdigit((uint8_t)text.text[0]) || class_of(series, text.text) != JK_NO_LABEL ||
            strtoul(text.text, NULL, 10) >= jk_entry_count(list)) {
            return false;
        }
        has_zero |= text.text[0] == '0';
    }
    return has_zero;
}

static bool take_labels(const jk_frame_series *series, const jk_field *field, jk_error *error)
{
    bool ok = jk_entries_check(series, field, "--label CLASS", error);
    bool is_named = jk_field_is_named_as(series, field, JK_ROLE_LABEL);
    const jk_field *list = find_class_list(series->fields);
    bool is_listed = ok && list && counts_through(series, field, list);
    for (size_t i = 0; ok && i < series->count; i++) {
        jk_short_text text = jk_frame_text(series, field, i);
        text = is_listed ? jk_entry_text(series, list, strtoul(text.text, NULL, 10)) : text;
        ok = give_label(series, i, is_named ? text.text : class_within(series, text.text), error);
    }
    return ok;
}

/* Without a field of labels, a class may stand on a frame's line or in a caption before it, or be
 * the name of its array, as numpy.savez(rock=..., paper=...) makes it. */
static bool take_names_as_labels(const jk_frame_series *series, jk_error *error)
{
    const jk_vocabulary *vocabulary = series->reading->vocabulary;
    const char **labels = jk_alloc(series->count, sizeof *labels);
    const char *named = jk_vocabulary_search(vocabulary, series->name);
    if (series->lines) {
        jk_captions_label_frames(series->fields, vocabulary, series->lines, series->count, labels);
    }
    bool is_tagged = series->lines && series->count > 0 && series->lines[series->count - 1].label;
    for (size_t i = 0; (named || is_tagged) && i < series->count; i++) {
        uint32_t tag = is_tagged ? series->lines[i].label : 0;
        labels[i] = tag ? series->fields->texts.items[tag] : named;
    }
    bool has_labels = series->count > 0 && labels[series->count - 1];
    bool ok = !series->lines || !has_labels || labels[0] ||
              jk_fail(error,
                      "%s:%u: has a frame before any line names a class, so such lines may belong "
                      "to the frames before or after them. Start the file with its first frame's "
                      "class, and put each before its frames; or give all one --label CLASS.",
                      series->reading->name, series->lines[0].first);
    for (size_t i = 0; ok && has_labels && i < series->count; i++) {
        ok = give_label(series, i, labels[i] ? labels[i] : "", error);
    }
    free(labels);
    return ok;
}

bool jk_series_label(const jk_field **used, const jk_frame_series *series, jk_error *error)
{
    const char *named = series->reading->options->label_field;
    *used = NULL;
    return (named ? jk_field_find(used, series, named, "--label-field", error)
                  : find_labels(used, series, error)) &&
           (*used ? take_labels(series, *used, error) : take_names_as_labels(series, error));
}
