#include "learn/recipe/decision_settings.h"

#include <string.h>

#include "unit.h"

#define JSON(...) #__VA_ARGS__

enum {
    ROCK = 1,
    PAPER,
    TAP,
    WAVE
};

static const jk_string_list classes = {
    .items = (char *[]){(char[]){"none"}, (char[]){"rock"}, (char[]){"paper"}}, .count = 3};
static const jk_string_list motions = {.items = (char *[]){(char[]){"tap"}, (char[]){"wave"}},
                                       .count = 2};

static bool read_section(jk_decision *decision, const char *section, jk_error *error)
{
    jk_recipe recipe;
    json_t *settings = json_pack("{so}", "decision", json_loads(section, 0, NULL));
    assert_non_null(settings);
    bool ok = jk_recipe_read(&recipe, settings, &classes, &motions, 1, error) &&
              jk_decision_settings_check(&recipe, error);
    *decision = recipe.decision;
    json_decref(settings);
    return ok;
}

static jk_decision accepted(const char *section)
{
    jk_decision decision;
    jk_error error;
    assert_true(read_section(&decision, section, &error));
    assert_true(jk_decision_is_valid(&decision));
    return decision;
}

static void frames_are_carried_over_unless_init_wrote_them(void **state)
{
    (void)state;
    jk_decision usual = accepted("{}");
    jk_decision written =
        accepted(JSON({"hold_frames" : 2, "release_frames" : 3, "doubt_frames" : 7}));
    assert_memory_equal(&written, &usual, sizeof usual);
    assert_int_equal(accepted(JSON({"hold_frames" : 2, "hold_ms" : 900})).hold_ms[ROCK], 900);

    jk_decision own =
        accepted(JSON({"hold_frames" : 5, "release_frames" : 1, "doubt_frames" : 30}));
    assert_true(own.hold_ms[PAPER] == 500 && own.release_ms == 100 && own.doubt_ms == 3000);
    jk_decision fast = accepted(JSON({"hold_frames" : 8, "rate_hz" : 40}));
    assert_true(fast.hold_ms[PAPER] == 200 && fast.period_ms == 25);
}

static void a_class_that_is_not_named_keeps_the_default(void **state)
{
    (void)state;
    jk_decision own = accepted(JSON({
        "hold_ms" : {"Rock" : 1000},
        "enter" : {"paper" : 0.5},
        "repeat_ms" : {"paper" : 250},
        "motion_enter" : {"wave" : 0.75},
        "arm" : "wave"
    }));
    assert_true(own.hold_ms[ROCK] == 1000 && own.hold_ms[PAPER] == 200);
    assert_true(own.enter[ROCK] == accepted("{}").enter[ROCK] && own.enter[PAPER] == 128);
    assert_true(own.repeat_ms[ROCK] == 0 && own.repeat_ms[PAPER] == 250);
    assert_true(own.enter[TAP] == accepted("{}").enter[TAP] && own.enter[WAVE] == 192);
    assert_true(own.arm_class == WAVE && own.armed_ms == 5000);
}

static void two_classes_without_none_need_more_than_an_even_score(void **state)
{
    (void)state;
    const jk_string_list two = {.items = (char *[]){(char[]){"rock"}, (char[]){"paper"}},
                                .count = 2};
    json_t *settings = json_pack("{s{si si} s{s{sf}}}", "sensor", "width", 8, "height", 8,
                                 "decision", "enter", "paper", 0.55);
    jk_recipe recipe;
    jk_error error;
    assert_true(jk_recipe_read(&recipe, settings, &two, NULL, 1, &error));
    assert_int_equal(recipe.decision.enter[0], 212);
    assert_int_equal(recipe.decision.enter[1], 141);
    json_decref(settings);
}

static void each_mistake_is_named(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {JSON({"hold_frames" : 5, "hold_ms" : 900}), "Remove hold_frames"},
        {JSON({"hold_ms" : {"tap" : 100}}), "It applies to: none, rock, paper"},
        {JSON({"hold_ms" : "long"}), "decision.hold_ms: must be a whole number from 0 to 60000"},
        {JSON({"hold_ms" : 0.5}), "whole"},
        {JSON({"motion_enter" : {"tap" : 2}}), "decision.motion_enter"},
        {JSON({"enter" : {"rock" : 0.1}}), "decision.leave"},
        {JSON({"arm" : "none"}), "not one of the project's gestures"},
        {JSON({"arm" : "rock", "pause_ms" : 6000}), "decision.armed_ms"},
        {JSON({"hold_ms" : 2000, "doubt_ms" : 1000}), "Remove doubt_ms"},
    };
    for (size_t i = 0; i < JK_COUNT(cases); i++) {
        jk_decision decision;
        jk_error error;
        assert_false(read_section(&decision, cases[i][0], &error));
        assert_non_null(strstr(error.message, cases[i][1]));
    }
}

/* The score passes `enter` but never reaches `sure`. */
static void a_steady_gesture_fires_at_any_hold_and_smoothing(void **state)
{
    (void)state;
    for (int hold_ms = 0; hold_ms < 20000; hold_ms += 700) {
        for (int tenths = 0; tenths < 9; tenths++) {
            char *text =
                jk_text_format("{\"hold_ms\": %d, \"smoothing\": %.1f}", hold_ms, tenths / 10.0);
            jk_decision decision = accepted(text);
            jk_decider decider = {0};
            int events = 0;
            for (uint16_t ms = 50; ms < 30000; ms += 50) {
                jk_evidence evidence = {(uint8_t[]){12, 243, 0, 0, 0}, true, ms, 50};
                events += jk_decider_update(&decider, &decision, &evidence).event == ROCK;
            }
            assert_int_equal(events, 1);
            free(text);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_are_carried_over_unless_init_wrote_them),
        cmocka_unit_test(a_class_that_is_not_named_keeps_the_default),
        cmocka_unit_test(two_classes_without_none_need_more_than_an_even_score),
        cmocka_unit_test(each_mistake_is_named),
        cmocka_unit_test(a_steady_gesture_fires_at_any_hold_and_smoothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
