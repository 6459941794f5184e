#include "learn/eval/summary.h"

#include <stdio.h>

#include "learn/eval/advice.h"
#include "learn/eval/tally.h"

static const char *const independence_texts[] = {
    [JK_INDEPENDENCE_UNNAMED_PEOPLE] =
        "Not everyone is named (--person), so the model may know these people.",
    [JK_INDEPENDENCE_NEW_PEOPLE] = "The model never saw these people.",
    [JK_INDEPENDENCE_KNOWN_PEOPLE] =
        "The model may know some of these people, so strangers may score lower.",
    [JK_INDEPENDENCE_VALIDATION] = "There is no test part. These frames helped to choose the "
                                   "model, so the score may be too high.",
    [JK_INDEPENDENCE_FOREIGN_MODEL] =
        "This model was trained elsewhere. The score holds only if its training left out "
        "these people.",
    [JK_INDEPENDENCE_PARTLY_SIMULATED] =
        "Some of these are simulated hands, so the score on real ones may differ.",
    [JK_INDEPENDENCE_SIMULATED] =
        "These are simulated hands, so the score on real ones may differ.",
};

static json_t *figures_json(const jk_evaluation *evaluation)
{
    const jk_tally tally = jk_tally_of(evaluation);
    json_t *figures = json_object();
    jk_json_set_int(figures, "frames", (int64_t)tally.total);
    jk_json_set_real(figures, "balanced_accuracy", jk_tally_balanced_accuracy(&tally));
    jk_json_set_real(figures, "accuracy", jk_tally_accuracy(&tally));
    json_object_set_new(figures, "per_class",
                        jk_tally_recalls(&tally, &evaluation->dataset->classes));
    json_object_set_new(figures, "interval", jk_interval_json(jk_balanced_interval(evaluation)));
    json_object_set_new(figures, "per_class_interval", jk_recall_intervals_json(evaluation));
    return figures;
}

static json_t *confusion_json(const jk_evaluation *evaluation)
{
    size_t classes = evaluation->dataset->classes.count;
    uint32_t counts[JK_DECISION_MAX_CLASSES][JK_DECISION_MAX_CLASSES] = {{0}};
    for (size_t i = 0; i < evaluation->count; i++) {
        counts[evaluation->predictions[i].sample->label][evaluation->predictions[i].predicted]++;
    }
    json_t *rows = json_array();
    for (size_t label = 0; label < classes; label++) {
        json_t *row = json_array();
        for (size_t predicted = 0; predicted < classes; predicted++) {
            json_array_append_new(row, json_integer(counts[label][predicted]));
        }
        json_array_append_new(rows, row);
    }
    return rows;
}

static size_t person_of(const jk_prediction *prediction)
{
    return prediction->sample->person;
}

/* The figures of the frames that `group_of` puts in that group; NULL if there are none. */
static json_t *group_json(const jk_evaluation *evaluation,
                          size_t (*group_of)(const jk_prediction *), size_t group)
{
    jk_evaluation members = {.dataset = evaluation->dataset};
    members.predictions = jk_alloc(evaluation->count, sizeof *members.predictions);
    for (size_t i = 0; i < evaluation->count; i++) {
        if (group_of(&evaluation->predictions[i]) == group) {
            members.predictions[members.count++] = evaluation->predictions[i];
        }
    }
    json_t *figures = members.count > 0 ? figures_json(&members) : NULL;
    free(members.predictions);
    return figures;
}

static json_t *people_json(const jk_evaluation *evaluation)
{
    const jk_string_list *names = &evaluation->dataset->people;
    json_t *people = json_object();
    for (size_t person = 0; person < names->count; person++) {
        json_t *figures = group_json(evaluation, person_of, person);
        if (figures) {
            json_object_set_new(people, names->items[person], figures);
        }
    }
    return people;
}

static json_t *distances_json(const jk_evaluation *evaluation)
{
    json_t *distances = json_object();
    for (size_t band = 0; band < JK_DISTANCE_BANDS; band++) {
        json_t *figures = group_json(evaluation, jk_band_of, band);
        if (figures) {
            jk_json_set_int(figures, "from_mm", jk_band_starts_mm[band]);
            json_object_set_new(distances, jk_band_name(band).text, figures);
        }
    }
    return distances;
}

static int margin(const jk_prediction *prediction)
{
    return prediction->scores[prediction->predicted] -
           prediction->scores[prediction->sample->label];
}

static int compare_misses(const void *first, const void *second)
{
    const jk_prediction *a = first, *b = second;
    int order = margin(b) - margin(a);
    return order ? order : (a->sample > b->sample) - (a->sample < b->sample);
}

static json_t *miss_json(const jk_prediction *prediction, const jk_dataset *dataset)
{
    const jk_sample *sample = prediction->sample;
    json_t *miss = json_object();
    jk_json_set_text(miss, "id", sample->id);
    jk_json_set_text(miss, "file", sample->origin);
    jk_json_set_text(miss, "person", dataset->people.items[sample->person]);
    jk_json_set_text(miss, "label", dataset->classes.items[sample->label]);
    jk_json_set_text(miss, "predicted", dataset->classes.items[prediction->predicted]);
    jk_json_set_real(miss, "score", prediction->scores[prediction->predicted] / 256.0);
    jk_json_set_int(miss, "distance_mm", prediction->hand.distance_mm);
    return miss;
}

static json_t *worst_json(const jk_evaluation *evaluation, size_t limit)
{
    jk_prediction *misses = jk_alloc(evaluation->count, sizeof *misses);
    size_t count = 0;
    for (size_t i = 0; i < evaluation->count; i++) {
        if (!jk_prediction_is_right(&evaluation->predictions[i])) {
            misses[count++] = evaluation->predictions[i];
        }
    }
    qsort(misses, count, sizeof *misses, compare_misses);
    json_t *worst = json_array();
    for (size_t i = 0; i < JK_MIN(count, limit); i++) {
        json_array_append_new(worst, miss_json(&misses[i], evaluation->dataset));
    }
    free(misses);
    return worst;
}

jk_short_text jk_summary_score_name(size_t scored_classes, size_t classes)
{
    jk_short_text name = {"Balanced accuracy"};
    if (scored_classes < classes) {
        snprintf(name.text, sizeof name.text, "%s (only %zu of the %zu classes)",
                 scored_classes == 1 ? "Recall" : "Mean recall", scored_classes, classes);
    }
    return name;
}

char *jk_summary_meaning(const jk_evaluation *evaluation)
{
    const jk_string_list *classes = &evaluation->dataset->classes;
    const jk_tally tally = jk_tally_of(evaluation);
    jk_bytes text = {0};
    jk_bytes_printf(&text, "%s", independence_texts[evaluation->independence]);
    if (evaluation->independence == JK_INDEPENDENCE_NEW_PEOPLE &&
        jk_balanced_interval(evaluation).people == 1) {
        jk_bytes_printf(&text,
                        "\nThe interval is for this one person. Others may score outside it.");
    }
    for (size_t label = 0; label < classes->count; label++) {
        if (tally.is_simulated[label] && evaluation->independence != JK_INDEPENDENCE_SIMULATED) {
            jk_bytes_printf(&text, "\n\"%s\" is scored on %s, for lack of test recordings.",
                            classes->items[label],
                            jk_counted(tally.frames[label], "simulated frame").text);
        }
    }
    if (evaluation->other_postures > 0) {
        jk_bytes_printf(
            &text, "\nIt rejects %s of simulated postures that belong to no class.",
            jk_share_text(evaluation->other_postures_rejected, evaluation->other_postures).text);
    }
    if (evaluation->trained_on > 0) {
        jk_bytes_printf(&text, "\nLeft out: %s that the model was trained on, or near-duplicates.",
                        jk_counted(evaluation->trained_on, "frame").text);
    }
    if (evaluation->simulated_left_out > 0) {
        jk_bytes_printf(&text, "\nLeft out: %s.",
                        jk_counted(evaluation->simulated_left_out, "simulated frame").text);
    }
    return (char *)text.data;
}

json_t *jk_summary_json(const jk_evaluation *evaluation, size_t worst_count)
{
    const jk_string_list *classes = &evaluation->dataset->classes;
    jk_tally tally = jk_tally_of(evaluation);
    jk_interval interval = jk_balanced_interval(evaluation);

    json_t *summary = figures_json(evaluation);
    jk_json_set_int(summary, "people", (int64_t)interval.people);
    jk_json_set_int(summary, "bursts", (int64_t)interval.bursts);
    jk_json_set_bool(summary, "simulated", jk_evaluation_is_simulated(evaluation));
    json_object_set_new(summary, "simulated_classes", jk_tally_simulated_classes(&tally, classes));
    jk_json_set_int(summary, "simulated_left_out", (int64_t)evaluation->simulated_left_out);
    jk_json_set_int(summary, "trained_on", (int64_t)evaluation->trained_on);
    jk_json_set_real(summary, "other_postures_rejected", jk_evaluation_rejection(evaluation));
    jk_json_set_text(summary, "part", evaluation->part);
    jk_json_set_bool(summary, "strangers", evaluation->independence == JK_INDEPENDENCE_NEW_PEOPLE);
    char *meaning = jk_summary_meaning(evaluation);
    jk_json_set_text(summary, "meaning", meaning);
    free(meaning);
    json_object_set_new(summary, "classes", jk_json_string_list(classes));
    json_object_set_new(summary, "confusion", confusion_json(evaluation));
    json_object_set_new(summary, "per_person", people_json(evaluation));
    json_object_set_new(summary, "per_distance", distances_json(evaluation));
    json_object_set_new(summary, "worst", worst_json(evaluation, worst_count));
    json_object_set_new(summary, "record_next", jk_advice(evaluation));
    return summary;
}
