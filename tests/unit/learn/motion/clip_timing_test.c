/* Only a clip that goes one way and retraces it has a stroke, which is then its way out. */
#include "learn/motion/clip_timing.h"
#include "unit.h"

enum {
    STEPS = 60,
    STEP_MS = 67
};

typedef jk_point path(float share);

static jk_point there_and_back(float share)
{
    return (jk_point){200 * sinf((float)M_PI * share), 0, 400};
}

static jk_point wound_up(float share)
{
    return share < 0.2f ? (jk_point){-60 * sinf(5 * (float)M_PI * share), 0, 400}
                        : there_and_back((share - 0.2f) / 0.8f);
}

static jk_point one_way(float share)
{
    return there_and_back(share / 2);
}

static jk_point wave(float share)
{
    return there_and_back(4 * share);
}

static jk_point circle(float share)
{
    return (jk_point){100 * sinf(2 * (float)M_PI * share), 100 * cosf(2 * (float)M_PI * share),
                      400};
}

static jk_point still(float share)
{
    (void)share;
    return there_and_back(0);
}

static bool find_stroke(jk_act *stroke, path *place_at, size_t steps)
{
    jk_subject subjects[STEPS] = {0};
    uint32_t time_ms[STEPS];
    for (size_t i = 0; i < steps; i++) {
        jk_point place = place_at((float)i / (STEPS - 1));
        subjects[i].mm[JK_SUBJECT_X] = (int16_t)place.x;
        subjects[i].mm[JK_SUBJECT_Y] = (int16_t)place.y;
        subjects[i].mm[JK_SUBJECT_NEAR] = (int16_t)place.z;
        time_ms[i] = (uint32_t)i * STEP_MS;
    }
    jk_take take = {.subjects = subjects, .time_ms = time_ms, .step_count = steps};
    return jk_clip_find_stroke(stroke, &take);
}

static void a_stroke_runs_from_the_wind_up_to_the_turn(void **state)
{
    (void)state;
    jk_act stroke = {0};
    assert_true(find_stroke(&stroke, there_and_back, STEPS));
    assert_int_equal(stroke.begin_ms, 0);
    assert_in_range(stroke.end_ms, 27 * STEP_MS, 31 * STEP_MS);

    assert_true(find_stroke(&stroke, wound_up, STEPS));
    assert_in_range(stroke.begin_ms, 5 * STEP_MS, 7 * STEP_MS);
    assert_in_range(stroke.end_ms, 33 * STEP_MS, 37 * STEP_MS);
    assert_true(stroke.begin_ms < stroke.clear_ms && stroke.clear_ms < stroke.done_ms);
    assert_true(stroke.done_ms <= stroke.end_ms && stroke.done_ms < stroke.latest_ms);
}

static void other_paths_are_left_whole(void **state)
{
    (void)state;
    jk_act stroke = {0};
    assert_false(find_stroke(&stroke, one_way, STEPS));
    assert_false(find_stroke(&stroke, wave, STEPS));
    assert_false(find_stroke(&stroke, circle, STEPS));
    assert_false(find_stroke(&stroke, still, STEPS));
    assert_false(find_stroke(&stroke, there_and_back, 1));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stroke_runs_from_the_wind_up_to_the_turn),
        cmocka_unit_test(other_paths_are_left_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
