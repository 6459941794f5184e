#include "learn/recipe/decision_settings.h"

#include <math.h>
#include <string.h>

#include "base/names.h"
#include "base/section.h"

#define USUAL_ENTER 0.72
#define USUAL_MOTION_ENTER 0.5
#define COARSE_MOTION_ENTER 0.55
#define LEAST_SCORE 0.01
#define EVEN_SCORE_MARGIN 0.33

enum {
    USUAL_HOLD_MS = 200,
    USUAL_RELEASE_MS = 300,
    USUAL_DOUBT_MS = 700,
    USUAL_ARMED_MS = 5000,
    USUAL_MOTION_PAUSE_MS = 300,
    STILL_MS_WITH_MOTIONS = 500, /* longer than the halt between a wind-up and its stroke */
    SPARE_MS = 400,              /* in which a real gesture's score may still be rising */
    MOST_RISING_MS = 6000,
};

static uint8_t as_score(double probability)
{
    return (uint8_t)JK_MIN(lround(256 * probability), UINT8_MAX);
}

static uint8_t read_score(jk_section *section, const char *key, double fallback, double low)
{
    return as_score(jk_section_real(section, key, fallback, low, 1));
}

static uint16_t read_ms(jk_section *section, const char *key, int fallback_ms)
{
    return (uint16_t)jk_section_int(section, key, fallback_ms, 0, JK_DECISION_MAX_MS);
}

/* Settings for each class ---------------------------------------------------------------------- */

/* A key that takes one number for all of `names`, or an object with numbers for some of them. */
typedef struct {
    const char *key;
    const jk_string_list *names;
    double fallback, low, high;
} class_setting;

static double read_number(jk_section *section, const class_setting *setting, const json_t *value)
{
    double number = json_number_value(value);
    bool is_time = setting->high > 1;
    if (json_is_number(value) && number >= setting->low && number <= setting->high &&
        (!is_time || number == floor(number))) {
        return number;
    }
    if (value && !json_is_null(value)) {
        jk_section_reject(section, setting->key,
                          "must be a %snumber from %g to %g, or an object that gives one for some "
                          "classes.",
                          is_time ? "whole " : "", setting->low, setting->high);
    }
    return setting->fallback;
}

static void read_by_class(double values[JK_DECISION_MAX_CLASSES], jk_section *section,
                          class_setting setting)
{
    json_t *given = jk_section_value(section, setting.key);
    double common = read_number(section, &setting, json_is_object(given) ? NULL : given);
    for (size_t i = 0; i < setting.names->count; i++) {
        values[i] = common;
    }
    const char *name;
    const json_t *value;
    json_object_foreach (given, name, value) {
        int index = jk_name_match(setting.names, name);
        if (index >= 0) {
            values[index] = read_number(section, &setting, value);
            continue;
        }
        char *names = jk_string_list_join(setting.names, ", ");
        jk_section_reject(section, setting.key, "cannot be set for \"%s\". It applies to: %s.",
                          name, *names ? names : "nothing in this project");
        free(names);
    }
}

/* Without "none", every class scores alike on what is no hand, which is 0.5 if there are two. The
 * default `enter` stays well above that. */
static double least_usual_enter(const jk_recipe *recipe)
{
    const jk_decision *decision = &recipe->decision;
    bool scores_alike = decision->none_class == JK_NO_CLASS && recipe->synth.frames > 0;
    return scores_alike ? 1.0 / decision->class_count + EVEN_SCORE_MARGIN : 0;
}

static void read_classes(jk_recipe *recipe, jk_section *section, const json_t *defaults)
{
    jk_decision *decision = &recipe->decision;
    const jk_string_list *postures = recipe->classes;
    const json_t *usual = json_object_get(defaults, "enter");
    double usual_enter = usual ? json_number_value(usual) : USUAL_ENTER;
    double usual_motion_enter =
        jk_sensor_is_coarse(&recipe->sensor) ? COARSE_MOTION_ENTER : USUAL_MOTION_ENTER;
    double enter[JK_DECISION_MAX_CLASSES] = {0}, motion_enter[JK_DECISION_MAX_CLASSES] = {0};
    double hold_ms[JK_DECISION_MAX_CLASSES] = {0}, repeat_ms[JK_DECISION_MAX_CLASSES] = {0};
    read_by_class(enter, section, (class_setting){"enter", postures, usual_enter, LEAST_SCORE, 1});
    read_by_class(hold_ms, section,
                  (class_setting){"hold_ms", postures, USUAL_HOLD_MS, 0, JK_DECISION_MAX_MS});
    read_by_class(repeat_ms, section,
                  (class_setting){"repeat_ms", postures, 0, 0, JK_DECISION_MAX_MS});
    read_by_class(
        motion_enter, section,
        (class_setting){"motion_enter", recipe->motions, usual_motion_enter, LEAST_SCORE, 1});
    for (int i = 0; i < decision->class_count; i++) {
        double least = enter[i] == usual_enter ? least_usual_enter(recipe) : 0;
        decision->enter[i] = as_score(fmax(enter[i], least));
        decision->hold_ms[i] = (uint16_t)hold_ms[i];
        decision->repeat_ms[i] = (uint16_t)repeat_ms[i];
        if (decision->leave > decision->enter[i]) {
            jk_section_reject(section, "leave", "must not be more than decision.enter.");
        }
    }
    for (int i = 0; i < decision->motion_count; i++) {
        decision->enter[decision->class_count + i] = as_score(motion_enter[i]);
    }
}

/* Times --------------------------------------------------------------------------------------- */

/* Earlier projects count frames. `init` wrote the usual counts into each of them, so only another
 * count is the user's choice. It replaces each of the `count` times, unless that was chosen too. */
static void carry_over_frames(uint16_t *times_ms, size_t count, jk_section *section,
                              const char *key, int usual_ms, int period_ms)
{
    int usual_frames = usual_ms / JK_USUAL_PERIOD_MS;
    int frames = jk_section_int(section, key, usual_frames, 0, UINT8_MAX);
    int carried_ms = JK_MIN(frames * period_ms, JK_DECISION_MAX_MS);
    for (size_t i = 0; frames != usual_frames && i < count; i++) {
        if (times_ms[i] != usual_ms && times_ms[i] != carried_ms) {
            jk_section_reject(section, key,
                              "makes %d ms, but the same setting in milliseconds is %d. Remove %s.",
                              carried_ms, times_ms[i], key);
        }
        times_ms[i] = (uint16_t)carried_ms;
    }
}

int jk_longest_hold_ms(const jk_decision *decision)
{
    int hold_ms = 0;
    for (int i = 0; i < decision->class_count; i++) {
        hold_ms = JK_MAX(hold_ms, i == decision->none_class ? 0 : decision->hold_ms[i]);
    }
    return hold_ms;
}

/* How long a perfect posture takes to rise from `leave` to the highest `enter`. */
static int rising_ms(const jk_decision *decision)
{
    int enter = 0, time_ms = 0;
    for (int i = 0; i < decision->class_count; i++) {
        enter = JK_MAX(enter, decision->enter[i]);
    }
    for (int score = 0; score < enter;) {
        time_ms += score >= decision->leave ? JK_DECISION_SMOOTHING_MS : 0;
        score = UINT8_MAX - (UINT8_MAX - score) * decision->smoothing / 256;
    }
    return time_ms;
}

/* How long a perfect posture has been at `leave` or more when it fires. */
static int firing_ms(const jk_decision *decision)
{
    return rising_ms(decision) + JK_MAX(jk_longest_hold_ms(decision), decision->still_ms);
}

static uint16_t derived_doubt_ms(const jk_decision *decision)
{
    int scaled_ms =
        USUAL_DOUBT_MS * JK_MAX(jk_longest_hold_ms(decision), USUAL_HOLD_MS) / USUAL_HOLD_MS;
    return (uint16_t)JK_MIN(JK_MAX(scaled_ms, firing_ms(decision) + SPARE_MS), JK_DECISION_MAX_MS);
}

static void read_times(jk_decision *decision, jk_section *section)
{
    double rate_hz = jk_section_real(section, "rate_hz", 1000.0 / JK_USUAL_PERIOD_MS, 1, 1000);
    decision->period_ms = (uint16_t)lround(1000 / rate_hz);
    decision->release_ms = read_ms(section, "release_ms", USUAL_RELEASE_MS);
    decision->doubt_ms = read_ms(section, "doubt_ms", USUAL_DOUBT_MS);
    decision->still_mm = (uint16_t)jk_section_int(section, "still_mm", JK_USUAL_STILL_MM, 0, 1000);
    int still_ms = decision->motion_count > 0 ? STILL_MS_WITH_MOTIONS : JK_USUAL_STILL_MS;
    decision->still_ms = read_ms(section, "still_ms", still_ms);
    decision->pause_ms = read_ms(section, "pause_ms", 0);
    decision->motion_pause_ms = read_ms(section, "motion_pause_ms", USUAL_MOTION_PAUSE_MS);

    int period_ms = decision->period_ms;
    carry_over_frames(decision->hold_ms, decision->class_count, section, "hold_frames",
                      USUAL_HOLD_MS, period_ms);
    carry_over_frames(&decision->release_ms, 1, section, "release_frames", USUAL_RELEASE_MS,
                      period_ms);
    carry_over_frames(&decision->doubt_ms, 1, section, "doubt_frames", USUAL_DOUBT_MS, period_ms);
    if (decision->doubt_ms == USUAL_DOUBT_MS) {
        decision->doubt_ms = derived_doubt_ms(decision);
    }
}

/* The section --------------------------------------------------------------------------------- */

static void read_arming(jk_recipe *recipe, jk_section *section)
{
    jk_decision *decision = &recipe->decision;
    const char *name = jk_section_text(section, "arm", NULL);
    int armed_ms = jk_section_int(section, "armed_ms", USUAL_ARMED_MS, 1, JK_DECISION_MAX_MS);
    if (!name) {
        return;
    }
    int posture = decision->class_count > 0 ? jk_name_match(recipe->classes, name) : -1;
    int motion = jk_name_match(recipe->motions, name);
    if (motion < 0 && (posture < 0 || posture == decision->none_class)) {
        jk_section_reject(section, "arm",
                          "\"%s\" is not one of the project's gestures. Name the posture or motion "
                          "that arms the others, or remove the key.",
                          name);
        return;
    }
    decision->arm_class = (uint8_t)(motion >= 0 ? decision->class_count + motion : posture);
    decision->armed_ms = (uint16_t)armed_ms;
}

static void read_threshold(jk_recipe *recipe, jk_section *section)
{
    if (!json_is_string(json_object_get(section->object, "threshold"))) {
        recipe->decision.threshold = read_score(section, "threshold", 0, 0);
        return;
    }
    recipe->has_auto_threshold = strcmp(jk_section_text(section, "threshold", ""), "auto") == 0;
    if (!recipe->has_auto_threshold) {
        jk_section_reject(section, "threshold", "must be \"auto\", or a number from 0 to 1.");
    }
}

bool jk_decision_settings_read(jk_recipe *recipe, const json_t *section, const json_t *defaults,
                               jk_error *error)
{
    jk_section in = jk_section_open(section, "decision", error);
    bool has_postures = recipe->classes->count >= 2;
    jk_decision *decision = &recipe->decision;
    *decision = (jk_decision){
        .class_count = has_postures ? (uint8_t)recipe->classes->count : 0,
        .motion_count = (uint8_t)recipe->motions->count,
        .none_class = (int8_t)(has_postures ? recipe->synth.posture_set.none_class : JK_NO_CLASS),
    };
    if (jk_decision_count(decision) > JK_DECISION_MAX_CLASSES) {
        return jk_fail(error, "motions: with the classes, must be at most %d names. Remove some.",
                       JK_DECISION_MAX_CLASSES);
    }
    read_threshold(recipe, &in);
    decision->smoothing = read_score(&in, "smoothing", 0.25, 0);
    decision->leave = read_score(&in, "leave", 0.15, LEAST_SCORE);
    decision->sure = read_score(&in, "sure", 0, 0);
    read_classes(recipe, &in, defaults);
    read_times(decision, &in);
    read_arming(recipe, &in);
    return jk_section_close(&in);
}

static bool needs_sure(const jk_decision *decision)
{
    for (int i = 0; i < decision->class_count; i++) {
        if (decision->sure > decision->enter[i]) {
            return true;
        }
    }
    return false;
}

static bool check_arming(const jk_decision *decision, jk_error *error)
{
    int wait_ms = JK_MAX(decision->pause_ms, jk_longest_hold_ms(decision));
    return decision->armed_ms == 0 || decision->armed_ms > wait_ms ||
           jk_fail(error,
                   "decision.armed_ms: is %d, but with this pause_ms and hold_ms the next gesture "
                   "takes %d ms to fire. Raise it.",
                   decision->armed_ms, wait_ms);
}

bool jk_decision_settings_check(const jk_recipe *recipe, jk_error *error)
{
    const jk_decision *decision = &recipe->decision;
    if (decision->class_count > 0 && decision->threshold > 0 &&
        decision->none_class == JK_NO_CLASS) {
        return jk_fail(error, "decision.threshold: needs a class named \"none\" for the frames "
                              "that score less. Add that class, or remove the threshold.");
    }
    if (rising_ms(decision) > MOST_RISING_MS) {
        return jk_fail(error,
                       "decision.smoothing: is so high that even a perfect gesture takes %.1f s to "
                       "reach `enter`, so none would fire in time. Lower it.",
                       rising_ms(decision) / 1000.0);
    }
    if (needs_sure(decision) &&
        decision->doubt_ms < JK_MIN(firing_ms(decision), JK_DECISION_MAX_MS)) {
        return jk_fail(error,
                       "decision.doubt_ms: is %d, but with this hold and smoothing a gesture takes "
                       "%d ms to fire, so `enter` would never apply. Remove doubt_ms or "
                       "doubt_frames, and it follows them.",
                       decision->doubt_ms, firing_ms(decision));
    }
    return check_arming(decision, error);
}
