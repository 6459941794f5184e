#include "project/gates.h"

#include <math.h>
#include <stdio.h>

#include "base/progress.h"
#include "learn/eval/statistics.h"
#include "project/event_test.h"

/* A class's floor, as a share of the accuracy gate. It follows that gate so that one setting makes
 * a project stricter or more lenient. */
#define AUTO_RECALL_SHARE 0.7

/* The same for the share of gestures that are hit. */
#define AUTO_HITS_SHARE 0.6

/* False events in 10 minutes, times the odds of a mistake at the accuracy gate: 26 at 85%. */
#define AUTO_FALSE_EVENTS 150

/* The same for simulated motions, among which many movements are made to resemble a gesture. */
#define AUTO_FALSE_MOTION_EVENTS 300

/* So many misses in a row are no chance. */
#define LEAST_GESTURES_OF_SILENT_CLASS 8

/* Figures are stored as decimals, so one that equals its gate may differ in the last digits. */
#define ROUNDING 1e-9

typedef struct {
    const jk_project *project;
    const json_t *contract;
    jk_gates gates;
    jk_bytes missed; /* a line for each gate that is missed */
    bool is_folder;  /* `contract` is one of its "gate_recordings" */
} gate_check;

/* NaN if there is no such figure. */
static double figure(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

/* A gate judges the figure itself. Its interval tells whether more recordings could change that. */
static jk_short_text interval_sentence(const json_t *interval)
{
    jk_short_text text = {""};
    if (json_is_array(interval)) {
        snprintf(text.text, sizeof text.text, " Its 95%% interval is %.40s.",
                 jk_interval_range(interval).text);
    }
    return text;
}

static const json_t *gate_interval(const gate_check *it, const char *key)
{
    return json_object_get(json_object_get(it->contract, "test_gate_intervals"), key);
}

static bool is_simulated(const gate_check *it, size_t label)
{
    return jk_json_lists_text(json_object_get(it->contract, "test_simulated_classes"),
                              it->project->classes.items[label]);
}

static double accuracy_gate(const jk_gates *gates, bool simulated)
{
    return fmax(0, gates->accuracy - (simulated ? gates->simulated_allowance : 0));
}

static double recall_floor(const jk_gates *gates, size_t label, bool simulated)
{
    return isnan(gates->min_recall[label]) ? AUTO_RECALL_SHARE * accuracy_gate(gates, simulated)
                                           : gates->min_recall[label];
}

static double recall_of(const gate_check *it, size_t label)
{
    return figure(json_object_get(it->contract, "test_per_class_accuracy"),
                  it->project->classes.items[label]);
}

/* Recorded and simulated classes are judged apart, so that neither group can hide the other. A
 * simulated "none" on its own is the hardest class, and is held only to its floor. */
static void check_accuracy(gate_check *it, bool simulated)
{
    size_t classes = it->project->classes.count, members = 0, gestures = 0;
    double sum = 0;
    for (size_t label = 0; label < classes; label++) {
        if (is_simulated(it, label) == simulated && !isnan(recall_of(it, label))) {
            sum += recall_of(it, label);
            members++;
            gestures += (int)label != it->project->recipe.decision.none_class;
        }
    }
    double mean = sum / (double)JK_MAX(members, 1), gate = accuracy_gate(&it->gates, simulated);
    const json_t *interval = it->is_folder
                                 ? json_object_get(it->contract, "test_interval")
                                 : gate_interval(it, simulated ? "simulated" : "recorded");
    if ((simulated ? gestures : members) > 0 && mean < gate - ROUNDING) {
        jk_bytes_printf(
            &it->missed,
            "\n  %s on the %s frames is %.1f%%, under the gate of %.1f%% (gates.accuracy%s).%s",
            members == classes ? "balanced accuracy" : "mean recall",
            simulated ? "simulated" : jk_json_get_text(it->contract, "test_part", "test"),
            100 * mean, 100 * gate,
            gate < it->gates.accuracy ? " less gates.simulated_allowance" : "",
            interval_sentence(interval).text);
    }
}

static void check_recall(gate_check *it, size_t label)
{
    const char *name = it->project->classes.items[label];
    bool simulated = is_simulated(it, label);
    double recall = recall_of(it, label);
    double floor = recall_floor(&it->gates, label, simulated);
    const json_t *intervals = json_object_get(it->contract, "test_per_class_interval");
    if (recall < floor - ROUNDING) {
        jk_bytes_printf(&it->missed,
                        "\n  the recall of \"%s\" on %s frames is %.1f%%, under its floor of "
                        "%.1f%% (gates.min_recall).%s",
                        name,
                        it->is_folder ? jk_json_get_text(it->contract, "test_part", "")
                        : simulated   ? "simulated"
                                      : "recorded",
                        100 * recall, 100 * floor,
                        interval_sentence(json_object_get(intervals, name)).text);
    } else if (isnan(recall) && floor > 0) {
        jk_bytes_printf(
            &it->missed,
            "\n  \"%s\" cannot be judged: no test frame of it shows a hand, and it "
            "cannot be simulated. Record %s, or choose other parts with `janken split`.",
            name,
            (int)label == it->project->recipe.decision.none_class
                ? "postures that belong to no class as \"none\""
                : "more of it");
    }
}

/* Simulated postures are a fair test only of a model that was trained on some, or whose "none" has
 * nothing else to be judged on. They are the hard part of "none", so the allowance applies again.
 */
static void check_rejection(gate_check *it)
{
    const jk_project *project = it->project;
    if (project->recipe.decision.none_class == JK_NO_CLASS) {
        return;
    }
    size_t none = (size_t)project->recipe.decision.none_class;
    bool applies = is_simulated(it, none) ||
                   (jk_recipe_simulates(&project->recipe, none) && !project->own_model);
    double rejected = figure(it->contract, "test_other_postures_rejected");
    double floor = recall_floor(&it->gates, none, true) - it->gates.simulated_allowance;
    if (applies && rejected < floor - ROUNDING) {
        jk_bytes_printf(
            &it->missed,
            "\n  it rejects %.1f%% of simulated postures that belong to no class, under "
            "the floor of %.1f%% for \"none\" (gates.min_recall).%s Train for longer, and "
            "on such postures (synth.frames, synth.other_posture_share).",
            100 * rejected, 100 * floor, interval_sentence(gate_interval(it, "rejected")).text);
    }
}

/* Events --------------------------------------------------------------------------------------- */

static bool has_source(const json_t *row, const char *source)
{
    return jk_json_has_text(row, "source", source);
}

/* The source of a folder's row goes on to name the folder. */
static bool is_of_motion_clips(const json_t *row)
{
    const char *source = jk_json_get_text(row, "source", "");
    return jk_text_starts(source, JK_EVENTS_CLIPS) && !jk_text_starts(source, JK_EVENTS_NONE_CLIPS);
}

static bool is_of_postures(const json_t *row)
{
    return jk_json_has_text(row, "kind", "postures");
}

static double accuracy_gate_of(const gate_check *it, const json_t *row)
{
    bool are_frames_simulated = jk_json_has_text(it->contract, "test_part", "simulated");
    return accuracy_gate(&it->gates, has_source(row, JK_EVENTS_SIMULATED) ||
                                         (is_of_postures(row) && are_frames_simulated));
}

/* As with frames, the simulator speaks only for the gestures that have no recordings to judge by.
 */
static bool is_judged_in(const gate_check *it, const json_t *row, const char *name)
{
    int label = jk_string_list_find(&it->project->classes, name);
    if (label >= 0 && it->gates.min_recall[label] == 0 && isnan(it->gates.event_hits)) {
        return false; /* the user accepts any recall of it */
    }
    size_t i;
    const json_t *other;
    json_array_foreach (json_object_get(it->contract, "events"), i, other) {
        if (has_source(row, JK_EVENTS_SIMULATED) && !has_source(other, JK_EVENTS_SIMULATED) &&
            figure(json_object_get(json_object_get(other, "classes"), name), "gestures") > 0) {
            return false;
        }
    }
    return true;
}

/* A row has an interval for all its gestures and for each, but none for some of them. */
static void add_hit_intervals(gate_check *it, const json_t *row, bool are_all_judged)
{
    if (are_all_judged) {
        jk_bytes_printf(&it->missed, "%s",
                        interval_sentence(json_object_get(row, "interval")).text);
        return;
    }
    const char *name;
    const json_t *counts;
    json_object_foreach (json_object_get(row, "classes"), name, counts) {
        if (is_judged_in(it, row, name) && !isnan(figure(counts, "hit_rate"))) {
            jk_bytes_printf(&it->missed, " For \"%s\" it is %s.", name,
                            jk_interval_text(json_object_get(counts, "hit_rate"),
                                             json_object_get(counts, "interval"))
                                .text);
        }
    }
}

static void check_hits(gate_check *it, const json_t *row)
{
    const char *source = jk_json_get_text(row, "source", "?"), *name;
    const char *setting = is_of_postures(row) ? "decision.enter" : "decision.motion_enter";
    double floor = isnan(it->gates.event_hits) ? AUTO_HITS_SHARE * accuracy_gate_of(it, row)
                                               : it->gates.event_hits;
    double gestures = 0, hits = 0;
    const char *silent = NULL;
    const json_t *counts;
    json_object_foreach (json_object_get(row, "classes"), name, counts) {
        if (is_judged_in(it, row, name)) {
            gestures += figure(counts, "gestures");
            hits += figure(counts, "hits");
            bool is_silent = figure(counts, "hits") == 0 &&
                             figure(counts, "gestures") >= LEAST_GESTURES_OF_SILENT_CLASS;
            silent = is_silent ? name : silent;
        }
    }
    if (hits < (floor - ROUNDING) * gestures) {
        jk_bytes_printf(&it->missed,
                        "\n  %.1f%% of the %s in %s fire their event, under the gate of %.1f%% "
                        "(gates.event_hits).",
                        100 * hits / gestures, jk_json_get_text(row, "kind", "?"), source,
                        100 * floor);
        add_hit_intervals(it, row, gestures == figure(row, "gestures"));
        jk_bytes_printf(&it->missed, " Lower %s, or train a better model.", setting);
    } else if (silent && floor > 0) {
        jk_bytes_printf(&it->missed,
                        "\n  \"%s\" never fires its event in %s (gates.event_hits). Lower its %s, "
                        "or record more of it.",
                        silent, source, setting);
    }
}

/* Clips of motions are all gestures and no rest, so a wrong event there counts as a miss alone,
 * unless the user has set a number. One event is always allowed, since a recording may be short. */
static void check_false_events(gate_check *it, const json_t *row)
{
    bool is_auto = isnan(it->gates.false_events);
    double accuracy = accuracy_gate_of(it, row);
    if (is_auto && (accuracy == 0 || is_of_motion_clips(row) || figure(row, "false_events") <= 1)) {
        return;
    }
    bool is_crowded = !is_of_postures(row) && has_source(row, JK_EVENTS_SIMULATED);
    double usual = is_crowded ? AUTO_FALSE_MOTION_EVENTS : AUTO_FALSE_EVENTS;
    double limit = is_auto ? usual * (1 - accuracy) / accuracy : it->gates.false_events;
    double rate = figure(row, "false_events_per_10_minutes");
    if (rate > limit + ROUNDING) {
        jk_bytes_printf(
            &it->missed,
            "\n  %s fire %.1f false events in 10 minutes of %s, over the gate of %.1f "
            "(gates.false_events). Raise %s, or train a better model.",
            jk_json_get_text(row, "kind", "?"), rate, jk_json_get_text(row, "source", "?"), limit,
            is_of_postures(row) ? "decision.enter or hold_ms" : "decision.motion_enter");
    }
}

/* A network that saturates reaches the highest score in the test's streams, but seldom in use. */
static void check_enter(gate_check *it)
{
    const jk_recipe *recipe = &it->project->recipe;
    for (int label = 0; label < jk_decision_count(&recipe->decision); label++) {
        if (recipe->decision.enter[label] == UINT8_MAX && label != recipe->decision.none_class) {
            jk_bytes_printf(
                &it->missed,
                "\n  \"%s\" would fire only at a probability of 1, so it would often be "
                "missed (gates.event_hits). Lower decision.%s.",
                jk_recipe_event_name(recipe, label),
                label < recipe->decision.class_count ? "enter" : "motion_enter");
            return;
        }
    }
}

static void check_event_rows(gate_check *it)
{
    size_t i;
    const json_t *row;
    json_array_foreach (json_object_get(it->contract, "events"), i, row) {
        check_hits(it, row);
        check_false_events(it, row);
    }
}

static void check_events(gate_check *it)
{
    if (isnan(it->gates.event_hits) && it->gates.accuracy > 0) {
        check_enter(it);
    }
    check_event_rows(it);
}

/* The verdict ---------------------------------------------------------------------------------- */

static void check_frames(gate_check *it)
{
    if (!jk_project_has_postures(it->project)) {
        return;
    }
    check_accuracy(it, false);
    check_accuracy(it, true);
    for (size_t label = 0; label < it->project->classes.count; label++) {
        check_recall(it, label);
    }
    check_rejection(it);
}

/* A folder need not have every class, and only its own scores are judged. */
static void check_folder(gate_check *it, json_t *scores)
{
    json_t *named = json_copy(scores);
    json_object_set_new(named, "test_part",
                        json_sprintf("\"%s\"", jk_json_get_text(scores, "folder", "")));
    gate_check folder = {it->project, named, it->gates, it->missed, .is_folder = true};
    check_accuracy(&folder, false);
    for (size_t label = 0; label < it->project->classes.count; label++) {
        if (!isnan(recall_of(&folder, label))) {
            check_recall(&folder, label);
        }
    }
    check_event_rows(&folder);
    it->missed = folder.missed;
    json_decref(named);
}

/* No training may be enough for such a sensor, so name the highest gate that the model passes. */
static void advise_on_coarse_sensor(gate_check *it)
{
    jk_bytes_printf(&it->missed, "\n%ux%u zones tell few postures apart. Use fewer classes.",
                    it->project->sensor.width, it->project->sensor.height);
    for (int percent = (int)(100 * it->gates.accuracy); percent >= 0; percent--) {
        gate_check trial = {it->project, it->contract, it->gates, .missed = {0}};
        trial.gates.accuracy = percent / 100.0;
        check_frames(&trial);
        check_events(&trial);
        if (trial.missed.size == 0) {
            jk_bytes_printf(&it->missed, " Or, to accept this model, set gates.accuracy to %.2f.",
                            trial.gates.accuracy);
            return;
        }
        jk_bytes_free(&trial.missed);
    }
}

static void check_quantization(gate_check *it)
{
    double drop = figure(it->contract, "quantization_accuracy_drop");
    double limit = it->gates.quantization_loss;
    /* Any rounding can tip a frame that the float network was unsure of. */
    double one_frame = figure(it->contract, "quantization_drop_of_one_frame");
    if (drop > limit && drop - one_frame <= limit + ROUNDING) {
        jk_warn("quantisation lost %.1f points of accuracy, but one frame makes %.1f of them, so "
                "gates.quantization_loss lets it pass. Record more frames to judge by.",
                100 * drop, 100 * one_frame);
    } else if (drop > limit) {
        jk_bytes_printf(
            &it->missed,
            "\n  quantisation lost %.1f points of accuracy, over the gate of %.1f "
            "(gates.quantization_loss). It does most harm in layer %s. Try batch norm "
            "there, or more quantize.calibration_frames.",
            100 * drop, 100 * limit,
            jk_json_get_text(json_object_get(it->contract, "quantization"), "worst_layer", "?"));
    }
}

jk_gates_verdict jk_gates_judge(const jk_project *project, const json_t *contract, jk_error *error)
{
    gate_check it = {project, contract, project->gates, .missed = {0}};
    check_frames(&it);
    bool missed_on_frames = it.missed.size > 0;
    check_events(&it);
    if (missed_on_frames && jk_sensor_is_coarse(&project->sensor) &&
        jk_json_has_text(contract, "test_part", "simulated")) {
        advise_on_coarse_sensor(&it);
    }
    size_t i;
    json_t *scores;
    json_array_foreach (json_object_get(contract, "gate_recordings"), i, scores) {
        check_folder(&it, scores);
    }
    size_t accuracy_bytes = it.missed.size;
    check_quantization(&it);
    if (it.missed.size == 0) {
        return JK_GATES_PASSED;
    }
    jk_error_set(error, false, "%s: missed a gate. `janken eval%s%s` shows what goes wrong.%s",
                 jk_project_model_path(project, JK_MODEL_FILE).text,
                 project->run.text[0] ? " --run " : "", project->run.text,
                 jk_bytes_text(&it.missed));
    bool only_warns = it.gates.warn_on_accuracy && it.missed.size == accuracy_bytes;
    jk_bytes_free(&it.missed);
    return only_warns ? JK_GATES_WARNING : JK_GATES_MISSED;
}
