#include "janken/track.h"

#include <math.h>

#include "base/random.h"
#include "data/synth/synth.h"
#include "janken/hand.h"
#include "unit.h"

static const jk_sensor sensor = {54, 42, 5500, 4200, JK_NO_RETURN, 0};

enum {
    HAND_CM2 = 120,
    BODY_CM2 = 1500,
    STILL_MM = 15
};

typedef struct {
    jk_tracker tracker;
    uint32_t period_ms;
    bool holds_posture;
    int came, went;
    uint16_t still_ms;
} bench;

/* An object at this place, in the track's axes. */
static jk_hand object_at(double x_mm, double y_mm, double z_mm, uint16_t area_cm2)
{
    return (jk_hand){
        .found = true,
        .distance_mm = (uint16_t)lround(z_mm),
        .area_cm2 = area_cm2,
        .x_q8 = (int32_t)(256 * 27 * (1 - x_mm / z_mm / tan(M_PI * 27.5 / 180))),
        .y_q8 = (int32_t)(256 * 21 * (1 - y_mm / z_mm / tan(M_PI * 21 / 180))),
    };
}

static const jk_track *show(bench *it, jk_hand hand, uint32_t duration_ms)
{
    for (uint32_t ms = 0; ms < duration_ms; ms += it->period_ms) {
        it->still_ms = jk_tracker_update(&it->tracker, &sensor, &hand, it->holds_posture,
                                         it->period_ms, STILL_MM);
        it->came += it->tracker.track.came;
        it->went += it->tracker.track.went;
    }
    return &it->tracker.track;
}

static jk_track track_of_pose(const jk_sensor *mounted, float x_mm, float y_mm)
{
    const jk_preprocess settings = {JK_PREPROCESS_HAND, 32, 32, 40, 1000, 110, 220, true, false};
    jk_pose pose = {.size = 1, .spread = 0.5f, .x_mm = x_mm, .y_mm = y_mm, .distance_mm = 600};
    jk_random random = jk_random_keyed(1, "pose", 0, 0);
    uint16_t frame_mm[54 * 42];
    jk_synth_pose_frame(mounted, &pose, &random, frame_mm);
    void *scratch = jk_alloc(jk_preprocess_scratch_bytes(&settings, mounted), 1);
    jk_hand hand = jk_preprocess_run(&settings, mounted, frame_mm, NULL, scratch);
    free(scratch);
    jk_tracker tracker = {0};
    jk_tracker_update(&tracker, mounted, &hand, false, 100, STILL_MM);
    return tracker.track;
}

/* A pose's x and y go to the picture's right and down, which are the person's left and down. */
static void the_axes_are_the_persons_however_the_sensor_is_mounted(void **state)
{
    (void)state;
    for (uint16_t orientation = 0; orientation < 8; orientation++) {
        jk_sensor mounted = sensor;
        mounted.orientation = orientation;
        jk_track a = track_of_pose(&mounted, 50, 30), b = track_of_pose(&mounted, -50, -30);
        assert_true(a.present && a.came && b.present);
        assert_in_range(b.x_mm - a.x_mm, 88, 112);
        assert_in_range(b.y_mm - a.y_mm, 48, 72);
        assert_in_range(a.z_mm, 570, 620);
    }
}

static void noise_is_removed_at_rest_and_a_sweep_is_followed(void **state)
{
    (void)state;
    for (uint32_t period_ms = 16; period_ms <= 100; period_ms += 21) {
        bench it = {.period_ms = period_ms};
        jk_random random = jk_random_keyed(1, "noise", 0, period_ms);
        for (uint32_t ms = 0; ms < 5000; ms += period_ms) {
            jk_hand hand = object_at(-100 + jk_random_within(&random, 4), 20, 400, HAND_CM2);
            const jk_track *track = show(&it, hand, 1);
            assert_true(ms < 2000 || (abs(track->x_mm + 100) <= 1 && track->speed_mm_s < 20));
        }
        assert_true(it.still_ms >= 5000);
        for (uint32_t ms = 0; ms < 1000; ms += period_ms) {
            double x_mm = -100 + 0.2 * ms;
            const jk_track *track = show(&it, object_at(x_mm, 20, 400, HAND_CM2), 1);
            assert_true(fabs(track->x_mm - x_mm) < 20 && track->y_mm == 20 && track->z_mm == 400);
            assert_true(ms < 500 || (abs(track->speed_mm_s - 200) < 25 && it.still_ms < 200));
        }
        assert_true(it.came == 1 && it.went == 0);
    }
}

static void one_stray_frame_ends_neither_the_hand_nor_its_stillness(void **state)
{
    (void)state;
    bench it = {.period_ms = 100};
    const jk_hand hand = object_at(30, 0, 400, HAND_CM2);
    show(&it, hand, 1000);
    const jk_track *track = show(&it, object_at(-200, 100, 900, HAND_CM2), 100);
    assert_true(track->present && abs(track->x_mm - 30) <= 1 && track->z_mm == 400);
    show(&it, hand, 200);
    show(&it, (jk_hand){0}, 200);
    assert_true(it.still_ms == 0 && it.went == 0);
    track = show(&it, (jk_hand){0}, 100);
    assert_true(track->went && !track->present && abs(track->x_mm - 30) <= 1);
}

static void a_body_and_what_a_hand_uncovers_are_no_hands(void **state)
{
    (void)state;
    bench it = {.period_ms = 50};
    assert_false(show(&it, object_at(0, 0, 700, BODY_CM2), 1000)->present);
    const jk_hand vase = object_at(100, -50, 650, HAND_CM2);
    for (int visit = 1; visit <= 3; visit++) {
        assert_true(show(&it, object_at(0, 0, 350, HAND_CM2), 1000)->present);
        assert_false(show(&it, vase, 1000)->present);
        assert_true(it.came == visit && it.went == visit);
    }
}

static void an_object_that_never_moves_is_given_up_unless_it_holds_a_posture(void **state)
{
    (void)state;
    const jk_hand cup = object_at(-80, -60, 300, HAND_CM2);
    bench it = {.period_ms = 100, .holds_posture = true};
    assert_true(show(&it, cup, 100000)->present);
    it = (bench){.period_ms = 100};
    assert_true(show(&it, cup, 29000)->present);
    assert_false(show(&it, cup, 100000)->present);
    assert_true(show(&it, object_at(50, 0, 330, HAND_CM2), 1000)->present);
    assert_false(show(&it, cup, 1000)->present);
    assert_true(it.came == 2 && it.went == 2);
}

static void a_hand_is_tracked_where_a_fixture_has_been_taken_away(void **state)
{
    (void)state;
    const jk_hand hand = object_at(0, 0, 300, HAND_CM2);
    const jk_hand backgrounds[] = {{0}, object_at(0, 0, 800, BODY_CM2)};
    for (size_t i = 0; i < JK_COUNT(backgrounds); i++) {
        bench it = {.period_ms = 50};
        assert_false(show(&it, hand, 31000)->present);
        show(&it, backgrounds[i], 2000);
        assert_false(show(&it, hand, 1000)->present);
        show(&it, backgrounds[i], 4000);
        assert_true(show(&it, hand, 50)->came);
    }
}

static void a_hidden_fixture_is_remembered(void **state)
{
    (void)state;
    const jk_hand cup = object_at(0, 0, 600, HAND_CM2);
    bench it = {.period_ms = 50};
    show(&it, cup, 31000);
    show(&it, object_at(0, 0, 400, BODY_CM2), 60000);
    show(&it, cup, 1000);
    assert_true(it.came == 1 && it.went == 1);
}

static void any_object_and_time_are_safe(void **state)
{
    (void)state;
    const jk_sensor widest = {256, 4, 15000, 15000, JK_NO_RETURN, 0};
    jk_random random = jk_random_keyed(1, "extremes", 0, 0);
    jk_tracker tracker = {0};
    int hands = 0;
    for (int i = 0; i < 50000; i++) {
        jk_hand hand = {.found = jk_random_below(&random, 8) > 0,
                        .distance_mm = (uint16_t)(jk_random_next(&random) >> i % 32),
                        .x_q8 = (int32_t)jk_random_below(&random, 2) * 256 * 256,
                        .y_q8 = (int32_t)jk_random_below(&random, 4 * 256)};
        jk_tracker_update(&tracker, &widest, &hand, i % 3 == 0,
                          1 + jk_random_below(&random, i % 2 ? 3 : 10000),
                          (uint16_t)jk_random_next(&random));
        hands += tracker.track.came - tracker.track.went;
        assert_int_equal(hands, tracker.track.present);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_axes_are_the_persons_however_the_sensor_is_mounted),
        cmocka_unit_test(noise_is_removed_at_rest_and_a_sweep_is_followed),
        cmocka_unit_test(one_stray_frame_ends_neither_the_hand_nor_its_stillness),
        cmocka_unit_test(a_body_and_what_a_hand_uncovers_are_no_hands),
        cmocka_unit_test(an_object_that_never_moves_is_given_up_unless_it_holds_a_posture),
        cmocka_unit_test(a_hand_is_tracked_where_a_fixture_has_been_taken_away),
        cmocka_unit_test(a_hidden_fixture_is_remembered),
        cmocka_unit_test(any_object_and_time_are_safe),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
