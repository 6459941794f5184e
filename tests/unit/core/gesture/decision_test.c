#include "janken/decision.h"

#include "base/memory.h"
#include "base/random.h"
#include "unit.h"

enum {
    NONE,
    ROCK,
    PAPER,
    SWIPE,
    TAP,
    CLASSES
};

static const jk_decision usual = {
    .class_count = 3,
    .motion_count = 2,
    .none_class = NONE,
    .threshold = 150,
    .smoothing = 77,
    .leave = 64,
    .sure = 240,
    .period_ms = 100,
    .release_ms = 300,
    .doubt_ms = 700,
    .still_mm = 15,
    .still_ms = 200,
    .enter = {180, 180, 180, 128, 200},
    .hold_ms = {300, 300, 300},
};

/* A decider, the frames that it is being given, and what it has made of them. */
typedef struct {
    jk_decision settings;
    jk_decider decider;
    uint16_t period_ms, still_ms;
    bool moves;
    uint8_t swipe, tap; /* the motions' scores */
    int time_ms;
    int events[CLASSES], repeats, releases;
    int event_ms, release_ms; /* of the latest */
} bench;

static bench start(void)
{
    assert_true(jk_decision_is_valid(&usual));
    return (bench){.settings = usual, .period_ms = 100};
}

/* Shows `label` with this score, and "none" with the rest. Returns how many events began. */
static int show(bench *it, int label, uint8_t score, int duration_ms)
{
    uint8_t scores[CLASSES] = {(uint8_t)(255 - score), [SWIPE] = it->swipe, [TAP] = it->tap};
    if (label != JK_NO_CLASS) {
        scores[label] = score;
    }
    int events = 0;
    for (int end_ms = it->time_ms + duration_ms; it->time_ms < end_ms;) {
        it->time_ms += it->period_ms;
        it->still_ms = it->moves ? 0 : (uint16_t)JK_MIN(it->still_ms + it->period_ms, UINT16_MAX);
        jk_evidence evidence = {scores, label != JK_NO_CLASS, it->still_ms, it->period_ms};
        jk_outcome outcome = jk_decider_update(&it->decider, &it->settings, &evidence);
        assert_int_not_equal(outcome.event, NONE);
        it->repeats += outcome.repeat;
        if (outcome.event != JK_NO_CLASS && !outcome.repeat) {
            it->events[outcome.event]++;
            it->event_ms = it->time_ms;
            events++;
        }
        if (outcome.released != JK_NO_CLASS) {
            it->releases++;
            it->release_ms = it->time_ms;
        }
    }
    return events;
}

/* One peak of the swipe's score, with no posture. */
static int swipe(bench *it)
{
    it->swipe = 250;
    int events = show(it, NONE, 255, 200);
    it->swipe = 0;
    return events + show(it, NONE, 255, 100);
}

static void a_doubtful_frame_is_none_if_there_is_such_a_class(void **state)
{
    (void)state;
    assert_int_equal(jk_decision_classify(&usual, (uint8_t[]){50, 149, 57}), NONE);
    assert_int_equal(jk_decision_classify(&usual, (uint8_t[]){50, 150, 56}), ROCK);
    jk_decision without = usual;
    without.none_class = JK_NO_CLASS;
    assert_int_equal(jk_decision_classify(&without, (uint8_t[]){50, 103, 103}), ROCK);
}

static void a_hold_fires_once_however_long_and_unsteady(void **state)
{
    (void)state;
    bench it = start();
    assert_int_equal(show(&it, ROCK, 250, 400), 1);
    jk_random random = jk_random_keyed(1, "waver", 0, 0);
    for (int i = 0; i < 1000; i++) {
        it.moves = jk_random_below(&random, 2);
        assert_int_equal(show(&it, ROCK, (uint8_t)(70 + jk_random_below(&random, 186)), 100), 0);
        assert_int_equal(jk_decider_held(&it.decider), ROCK);
    }
    assert_int_equal(show(&it, NONE, 255, 200) + show(&it, ROCK, 250, 300000), 0);
    assert_int_equal(it.releases + it.repeats, 0);
}

static void a_flicker_fires_nothing(void **state)
{
    (void)state;
    bench it = start();
    for (int i = 0; i < 20; i++) {
        assert_int_equal(show(&it, PAPER, 255, 200) + show(&it, NONE, 255, 200), 0);
    }
    assert_int_equal(show(&it, PAPER, 170, 10000), 0);
}

static void a_class_that_has_hovered_needs_to_be_sure(void **state)
{
    (void)state;
    bench it = start();
    assert_int_equal(show(&it, ROCK, 150, 1000) + show(&it, ROCK, 230, 100000), 0);
    assert_int_equal(show(&it, ROCK, 250, 500), 1);

    /* Doubt about one class is not held against another, nor remembered once it has faded. */
    assert_int_equal(show(&it, PAPER, 150, 1000) + show(&it, ROCK, 230, 500), 1);
    assert_int_equal(show(&it, PAPER, 150, 200) + show(&it, PAPER, 230, 500), 1);
}

static void a_posture_fires_again_after_its_release(void **state)
{
    (void)state;
    bench it = start();
    assert_int_equal(show(&it, ROCK, 250, 500) + show(&it, PAPER, 250, 500), 2);
    assert_int_equal(it.releases, 1);
    assert_int_equal(show(&it, JK_NO_CLASS, 0, 500), 0);
    assert_int_equal(it.releases, 2);
    assert_int_equal(jk_decider_held(&it.decider), JK_NO_CLASS);
    assert_int_equal(show(&it, PAPER, 250, 500), 1);
}

static void times_are_the_same_at_any_frame_rate(void **state)
{
    (void)state;
    for (uint16_t period_ms = 16; period_ms <= 100; period_ms++) {
        bench it = start();
        it.period_ms = period_ms;
        it.settings.hold_ms[PAPER] = 1000;
        assert_int_equal(show(&it, PAPER, 255, 2000), 1);
        assert_in_range(it.event_ms, 950, 1150);
        int left_ms = it.time_ms;
        assert_int_equal(show(&it, ROCK, 255, 2000), 1);
        assert_in_range(it.release_ms - left_ms, 300, 450);
        assert_in_range(it.event_ms - left_ms, 300, 450);
    }
}

static void one_frame_after_dropped_ones_is_not_a_hold(void **state)
{
    (void)state;
    bench it = start();
    it.settings.hold_ms[ROCK] = 1000;
    it.period_ms = 1900;
    assert_int_equal(show(&it, PAPER, 255, 1900) + show(&it, ROCK, 255, 2 * 1900), 0);
    it.period_ms = 200;
    assert_int_equal(show(&it, ROCK, 255, 600), 1);
}

static void a_fast_sensors_noisy_frame_does_not_restart_a_hold(void **state)
{
    (void)state;
    bench it = start();
    it.period_ms = 20;
    int events = 0;
    for (int i = 0; i < 5; i++) {
        events += show(&it, ROCK, 200, 160) + show(&it, ROCK, 140, 20);
    }
    assert_int_equal(events, 1);
}

static void a_posture_waits_for_the_hand_to_stop(void **state)
{
    (void)state;
    bench it = start();
    for (int stroke = 0; stroke < 10; stroke++) {
        it.moves = true;
        assert_int_equal(show(&it, PAPER, 230, 500), 0);
        it.moves = false;
        assert_int_equal(show(&it, PAPER, 250, 400), 0);
    }
    it = start();
    it.moves = true;
    assert_int_equal(show(&it, PAPER, 230, 5000), 0);
    it.moves = false;
    assert_int_equal(show(&it, PAPER, 230, 500), 1); /* waiting did not count as hovering */

    it.settings.still_mm = 0;
    it.moves = true;
    assert_int_equal(show(&it, ROCK, 250, 500), 1);
}

static void a_motion_fires_once_at_its_own_threshold(void **state)
{
    (void)state;
    bench it = start();
    it.tap = 199;
    assert_int_equal(show(&it, JK_NO_CLASS, 0, 500), 0);
    it.tap = 200;
    assert_int_equal(show(&it, JK_NO_CLASS, 0, 100), 1);
    assert_int_equal(it.events[TAP], 1);
    it.tap = 100;
    assert_int_equal(swipe(&it), 0); /* the tap is still under way */
    it.tap = 0;
    assert_int_equal(show(&it, NONE, 255, 100) + swipe(&it) + swipe(&it), 2);
    assert_int_equal(it.events[SWIPE], 2);
}

static void no_posture_fires_during_a_motion(void **state)
{
    (void)state;
    bench it = start();
    it.settings.still_mm = it.settings.still_ms = it.settings.hold_ms[PAPER] = 0;
    it.swipe = 64;
    assert_int_equal(show(&it, PAPER, 255, 3000), 0);
    it.swipe = 63;
    assert_int_equal(show(&it, PAPER, 255, 100), 1);
    it.swipe = 255;
    assert_int_equal(show(&it, PAPER, 255, 100), 1); /* but a held one may be swiped */
    assert_int_equal(jk_decider_held(&it.decider), PAPER);
}

static void a_pause_delays_a_posture_and_drops_a_motion(void **state)
{
    (void)state;
    bench it = start();
    it.settings.pause_ms = 2000;
    assert_int_equal(show(&it, ROCK, 255, 500), 1);
    int first_ms = it.event_ms;
    assert_int_equal(swipe(&it), 0);
    assert_int_equal(show(&it, PAPER, 255, 3000), 1);
    assert_int_equal(it.event_ms - first_ms, 2000);

    it = start();
    it.settings.motion_pause_ms = 500;
    assert_int_equal(show(&it, ROCK, 255, 400) + swipe(&it) + swipe(&it), 2);
    assert_int_equal(swipe(&it), 1);
}

/* 230 is over `enter` and under `sure`, and each wait is longer than `doubt_ms`. */
static void waiting_for_a_pause_or_a_release_raises_no_doubt(void **state)
{
    (void)state;
    bench it = start();
    it.settings.pause_ms = 2000;
    assert_int_equal(swipe(&it) + show(&it, PAPER, 230, 3000), 2);

    it = start();
    it.settings.release_ms = 1500;
    assert_int_equal(show(&it, ROCK, 230, 500) + show(&it, PAPER, 230, 3000), 2);

    it = start();
    it.settings.pause_ms = 2000;
    assert_int_equal(swipe(&it) + show(&it, PAPER, 150, 1000) + show(&it, PAPER, 230, 3000), 1);
}

static void repeats_keep_their_pace_at_any_frame_rate(void **state)
{
    (void)state;
    for (uint16_t period_ms = 16; period_ms <= 100; period_ms++) {
        bench it = start();
        it.period_ms = period_ms;
        it.settings.repeat_ms[PAPER] = 150;
        assert_int_equal(show(&it, PAPER, 255, 10000), 1);
        assert_int_equal(it.repeats, (it.time_ms - it.event_ms) / 150);
    }
}

static void only_a_still_posture_with_a_repeat_time_repeats(void **state)
{
    (void)state;
    bench it = start();
    it.period_ms = 20;
    it.settings.repeat_ms[PAPER] = 200;
    assert_int_equal(show(&it, ROCK, 255, 2000), 1);
    assert_int_equal(it.repeats, 0);
    assert_int_equal(show(&it, PAPER, 255, 3000), 1);
    int repeats = it.repeats;
    assert_int_equal(repeats, (it.time_ms - it.event_ms) / 200);
    it.moves = true;
    show(&it, PAPER, 255, 1000);
    show(&it, JK_NO_CLASS, 0, 1000);
    assert_int_equal(it.repeats, repeats);
}

static void the_arming_class_opens_a_window_that_events_extend(void **state)
{
    (void)state;
    bench it = start();
    it.settings.arm_class = PAPER;
    it.settings.armed_ms = 2000;
    assert_int_equal(show(&it, ROCK, 255, 1000) + swipe(&it), 0);
    assert_false(jk_decider_is_armed(&it.decider, &it.settings));
    assert_int_equal(show(&it, PAPER, 255, 10000), 1);
    for (int i = 0; i < 5; i++) {
        assert_int_equal(show(&it, NONE, 255, 1500) + swipe(&it), 1);
    }
    assert_int_equal(show(&it, NONE, 255, 2000) + swipe(&it) + show(&it, ROCK, 255, 1000), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_doubtful_frame_is_none_if_there_is_such_a_class),
        cmocka_unit_test(a_hold_fires_once_however_long_and_unsteady),
        cmocka_unit_test(a_flicker_fires_nothing),
        cmocka_unit_test(a_class_that_has_hovered_needs_to_be_sure),
        cmocka_unit_test(a_posture_fires_again_after_its_release),
        cmocka_unit_test(times_are_the_same_at_any_frame_rate),
        cmocka_unit_test(one_frame_after_dropped_ones_is_not_a_hold),
        cmocka_unit_test(a_fast_sensors_noisy_frame_does_not_restart_a_hold),
        cmocka_unit_test(a_posture_waits_for_the_hand_to_stop),
        cmocka_unit_test(a_motion_fires_once_at_its_own_threshold),
        cmocka_unit_test(no_posture_fires_during_a_motion),
        cmocka_unit_test(a_pause_delays_a_posture_and_drops_a_motion),
        cmocka_unit_test(waiting_for_a_pause_or_a_release_raises_no_doubt),
        cmocka_unit_test(repeats_keep_their_pace_at_any_frame_rate),
        cmocka_unit_test(only_a_still_posture_with_a_repeat_time_repeats),
        cmocka_unit_test(the_arming_class_opens_a_window_that_events_extend),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
