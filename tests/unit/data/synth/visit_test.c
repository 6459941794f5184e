/* Simulated motions go the way that their names say, and their labels are in order. */
#include "base/memory.h"
#include "data/synth/motion_acts.h"
#include "data/synth/motion_play.h"
#include "unit.h"

static const jk_sensor sensor = {8, 8, 4500, 4500, JK_NO_RETURN, 0};
static const jk_pose rest = {.size = 1, .distance_mm = 400, .arm_pitch_deg = 30};

static jk_point place_at(const jk_script *script, uint32_t time_ms)
{
    jk_pose pose = jk_script_pose_at(script, (float)time_ms);
    return (jk_point){pose.x_mm, pose.y_mm, pose.distance_mm};
}

/* The person faces the sensor, so their left is the frame's right. */
static void examples_go_the_way_of_their_names_and_come_back(void **state)
{
    (void)state;
    static const jk_point ways[] = {{1, 0, 0}, {-1, 0, 0}, {0, -1, 0}, {0, 1, 0}, {0, 0, -1}};
    static jk_script script;
    for (int kind = 0; kind < JK_MOTION_KINDS; kind++) {
        jk_script_example(&script, &sensor, &rest, (jk_motion_kind)kind);
        assert_int_equal(script.act_count, 1);
        assert_int_equal(script.acts[0].kind, jk_motion_kind_named(jk_motion_kind_names[kind]));
        jk_point start = place_at(&script, 0), last = {0};
        float furthest_mm = 0, turned_mm2 = 0; /* clockwise in the frame */
        for (uint32_t time_ms = 0; time_ms <= script.duration_ms; time_ms += 20) {
            jk_point now = jk_point_along(place_at(&script, time_ms), start, -1);
            furthest_mm = fmaxf(furthest_mm, jk_point_dot(now, ways[JK_MIN(kind, JK_MOTION_TAP)]));
            turned_mm2 += (last.x * now.y - last.y * now.x) / 2;
            last = now;
        }
        assert_true(jk_point_dot(last, last) < 4);
        assert_true(kind > JK_MOTION_TAP || furthest_mm > 70);
        assert_true(kind != JK_MOTION_CIRCLE_CLOCKWISE || turned_mm2 < -10000);
        assert_true(kind != JK_MOTION_CIRCLE_ANTICLOCKWISE || turned_mm2 > 10000);
    }
}

static void the_acts_of_any_visit_are_in_order(void **state)
{
    (void)state;
    static jk_visit visit;
    int counts[JK_MOTION_KINDS + 1] = {0};
    for (uint64_t round = 0; round < 1500; round++) {
        jk_random random = jk_random_keyed(1, "visits", round, 0);
        jk_motion_scenario scenario = {.sensor = sensor, .distance_mm = {80, 2000}};
        scenario.sensor.fov_x_cdeg = (uint16_t)(1000 + jk_random_below(&random, 14001));
        jk_visit_draw(&visit, &scenario, round % 2 ? 6000 : 600000, &random);
        uint32_t named_ms = 0;
        for (const jk_act *act = visit.script.acts;
             act < visit.script.acts + visit.script.act_count; act++) {
            assert_true(named_ms <= act->clear_ms && act->begin_ms <= act->clear_ms);
            assert_true(act->end_ms <= visit.script.duration_ms);
            assert_true(act->kind == JK_MOTION_OTHER ||
                        (act->clear_ms <= act->done_ms && act->done_ms <= act->latest_ms));
            named_ms = act->latest_ms;
            counts[act->kind + 1]++;
        }
        uint16_t frame_mm[64];
        jk_visit_render(&visit, visit.script.duration_ms / 2, &random, frame_mm);
    }
    for (size_t i = 0; i < JK_COUNT(counts); i++) {
        assert_true(counts[i] > 200);
    }
}

/* The manual promises that a hand at this speed can set a level. */
static void a_drift_arrives_without_passing_20_cm_a_second(void **state)
{
    (void)state;
    static jk_script script;
    for (uint64_t round = 0; round < 200; round++) {
        jk_random random = jk_random_keyed(1, "drifts", round, 0);
        jk_performer performer = jk_performer_start(&script, &sensor, &rest, &random);
        jk_pose target = jk_performer_vary(&performer, performer.now, 150, 0);
        jk_performer_drift(&performer, &target);
        jk_pose last = script.start;
        for (int step = 1; step < 100; step++) {
            jk_pose now = jk_script_wrist_at(&script, 100 * (float)step);
            jk_pose change = jk_pose_changed(now, &last, -1);
            assert_true(hypotf(hypotf(change.x_mm, change.y_mm), change.distance_mm) < 20);
            last = now;
        }
        assert_true(fabsf(last.x_mm - target.x_mm) < 30 && fabsf(last.y_mm - target.y_mm) < 30);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(examples_go_the_way_of_their_names_and_come_back),
        cmocka_unit_test(the_acts_of_any_visit_are_in_order),
        cmocka_unit_test(a_drift_arrives_without_passing_20_cm_a_second),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
