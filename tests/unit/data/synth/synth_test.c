#include "data/synth/synth.h"

#include <string.h>

#include "data/synth/camera.h"
#include "data/synth/play.h"
#include "data/synth/scene_sampling.h"
#include "unit.h"

enum {
    NONE,
    ROCK,
    PAPER,
    POINT,
    ZONES = 54 * 42,
};

static const jk_sensor vl53l9 = {54, 42, 5500, 4200, JK_NO_RETURN, 0};

/* Classes none, rock, paper and point. */
static bool read_synth(jk_synth *synth, const char *postures, jk_error *error)
{
    jk_string_list classes = {.items = (char *[]){(char[]){"None"}, (char[]){"Rock"},
                                                  (char[]){"paper"}, (char[]){"point"}},
                              .count = 4};
    json_t *section = json_loads(postures, JSON_DECODE_ANY, NULL);
    assert_non_null(section);
    bool ok = jk_synth_read(synth, &vl53l9, &classes, NULL, section, error);
    json_decref(section);
    return ok;
}

static jk_synth synth_with(const char *postures)
{
    jk_synth synth;
    jk_error error;
    assert_true(read_synth(&synth, postures, &error));
    return synth;
}

/* The judge: steps along the ray by the distance to the capsule, until it arrives. */
static double march(const jk_capsule *capsule, jk_point ray)
{
    jk_point axis = jk_point_along(capsule->to, capsule->from, -1);
    float length = sqrtf(jk_point_dot(ray, ray)), z = 0;
    for (int step = 0; step < 2000 && z < 2000; step++) {
        jk_point offset = jk_point_along(jk_point_along((jk_point){0}, ray, z), capsule->from, -1);
        offset = jk_point_along(
            offset, axis, -jk_clamp(jk_point_dot(offset, axis) / jk_point_dot(axis, axis), 0, 1));
        float gap = sqrtf(jk_point_dot(offset, offset)) - capsule->from_radius;
        if (gap < 1e-3f) {
            return z;
        }
        z += gap / length;
    }
    return JK_NOTHING_MM;
}

static void rays_meet_a_capsule_where_marching_does(void **state)
{
    (void)state;
    jk_point extent = jk_view_extent(&vl53l9, 1);
    int hits = 0, disputed = 0;
    for (uint64_t round = 0; round < 60; round++) {
        jk_random random = jk_random_keyed(1, "capsule", round, 0);
        float v[7];
        for (size_t i = 0; i < JK_COUNT(v); i++) {
            v[i] = jk_random_uniform(&random, -150, 150);
        }
        jk_scene scene = {0};
        jk_scene_add(&scene, (jk_point){v[0], v[1], 350 + v[2]},
                     (jk_point){v[3], v[4], 350 + 2 * v[5]}, 30 + v[6] / 8, 30 + v[6] / 8);
        jk_rays rays = jk_scene_cast(&scene, &vl53l9, 1);
        for (int y = 0; y < rays.rows; y++) {
            for (int x = 0; x < rays.columns; x++) {
                jk_point ray = {extent.x * ((float)(2 * x + 1) / 54 - 1),
                                extent.y * ((float)(2 * y + 1) / 42 - 1), 1};
                double expected = march(&scene.capsules[0], ray);
                hits += expected < JK_NOTHING_MM;
                disputed += fabs(expected - rays.depth_mm[y * rays.stride + x]) > 0.5;
            }
        }
        free(rays.depth_mm);
    }
    assert_in_range(hits, 5000, 100000);
    assert_in_range(disputed, 0, hits / 1000); /* rays that only graze */
}

static void a_frame_depends_on_its_key_alone(void **state)
{
    (void)state;
    jk_synth synth = synth_with("{\"point\": {\"index\": \"straight\"}}");
    uint16_t frames_mm[3][ZONES];
    for (uint64_t key = 0; key < 200; key++) {
        for (uint64_t i = 0; i < 3; i++) {
            jk_random random = jk_random_keyed(1, "frame", key, i % 2);
            jk_synth_frame(&synth, key % 4, JK_VIEW_MIXED, &random, frames_mm[i]);
        }
        assert_memory_equal(frames_mm[0], frames_mm[2], sizeof frames_mm[0]);
        assert_memory_not_equal(frames_mm[0], frames_mm[1], sizeof frames_mm[0]);
    }
}

static void none_holds_no_posture_that_a_class_has_or_might_have(void **state)
{
    (void)state;
    jk_random random = {0};
    jk_pose pose = {.size = 1};
    jk_synth synth = synth_with("{\"point\": false}");
    assert_true(jk_synth_covers(&synth, NONE) && !jk_synth_covers(&synth, POINT));
    assert_false(jk_posture_set_draw_other(&synth.posture_set, &random, &pose));

    synth = synth_with("{\"point\": {\"index\": \"straight\", \"thumb\": \"any\"}}");
    for (int i = 0; i < 2000; i++) {
        assert_true((i % 2 ? jk_posture_set_draw_other
                           : jk_posture_set_draw_near_miss)(&synth.posture_set, &random, &pose));
        int straight = 0;
        for (int finger = JK_INDEX; finger < JK_FINGER_COUNT; finger++) {
            straight |= (pose.bend[finger] < 0.3f) << finger;
        }
        assert_true(straight != 1 << JK_INDEX && straight != 0x1E);
        assert_true(straight != 0 || pose.bend[JK_THUMB] < 0.3f);
    }
}

static void frames_of_no_class_include_other_postures(void **state)
{
    (void)state;
    jk_synth synth = synth_with("{}");
    jk_random random = {0};
    uint16_t frame_mm[ZONES];
    int hands = 0;
    for (int i = 0; i < 100; i++) {
        jk_pose pose = jk_synth_frame(&synth, POINT + 1, JK_VIEW_FRONTAL, &random, frame_mm);
        hands += pose.size > 0;
        assert_true(pose.size == 0 || jk_pose_finger_pattern(&pose) != 0); /* which is rock's */
    }
    assert_in_range(hands, 55, 85);
}

static void postures_take_words_numbers_ranges_lists_and_names(void **state)
{
    (void)state;
    jk_synth synth =
        synth_with("{\"Rock\": false, \"paper\": \"rock\", \"point\": "
                   "[{\"index\": 0.25, \"ring\": [0.5, 0.75], \"spread\": \"together\"}, {}]}");
    assert_false(jk_synth_covers(&synth, ROCK));
    assert_true(jk_synth_typical_pose(&synth, PAPER).bend[JK_INDEX] > 0.8f);
    assert_int_equal(synth.posture_set.variant_count[POINT], 2);
    jk_pose pose = jk_synth_typical_pose(&synth, POINT);
    assert_true(pose.bend[JK_INDEX] == 0.25f && pose.bend[JK_RING] == 0.625f);
    assert_true(pose.bend[JK_LITTLE] > 0.8f && pose.spread < 0.1f);
}

static void a_faulty_posture_is_named(void **state)
{
    (void)state;
    static const char *const faults[][2] = {
        {"[]", "postures: must be an object"},
        {"{\"piont\": {}}", "Did you mean \"point\"?"},
        {"{\"None\": {}}", "it is everything else"},
        {"{\"point\": \"fsit\"}", "Did you mean \"fist\"? The built-in postures"},
        {"{\"point\": {\"like\": \"wave\"}}", "built-in postures"},
        {"{\"point\": {\"like\": 1}}", "postures.point.like"},
        {"{\"point\": [\"open\", {}]}", "1 to 4 descriptions"},
        {"{\"point\": {\"direction\": \"north\"}}", "postures.point.direction"},
        {"{\"point\": []}", "1 to 4 descriptions"},
        {"{\"point\": 3}", "how the fingers bend"},
        {"{\"point\": {\"indx\": 0}}", "Did you mean \"index\"?"},
        {"{\"point\": {\"index\": \"up\"}}", "postures.point.index: must be \"straight\""},
        {"{\"point\": {\"index\": [0.6, 0.2]}}", "[least, most]"},
        {"{\"point\": {\"spread\": 2}}", "\"together\""},
    };
    for (size_t i = 0; i < JK_COUNT(faults); i++) {
        jk_synth synth;
        jk_error error;
        assert_false(read_synth(&synth, faults[i][0], &error));
        assert_non_null(strstr(error.message, faults[i][1]));
    }
}

/* From the middle knuckle to the end of this digit, in the scene. */
static jk_point tip_of(const jk_pose *pose, jk_finger finger)
{
    jk_anatomy anatomy = jk_anatomy_typical();
    jk_scene scene = {0};
    jk_scene_add_hand(&scene, &anatomy, pose);
    return scene.capsules[finger == JK_THUMB ? 2 : 3 + 3 * finger].to;
}

static jk_pose draw_posture(const jk_synth *synth, size_t label, jk_random *random)
{
    jk_pose pose = {0};
    jk_pose_draw_attitude(&pose, jk_random_chance(random, 0.3f), random);
    if (label == NONE) {
        assert_true(jk_posture_set_draw_other(&synth->posture_set, random, &pose));
    } else {
        jk_posture_set_draw(&synth->posture_set, label, random, &pose);
    }
    return pose;
}

static void a_posture_points_its_way_and_none_has_the_other_ways(void **state)
{
    (void)state;
    jk_synth synth = synth_with("{\"paper\": \"thumbs_up\", "
                                "\"point\": {\"like\": \"point\", \"direction\": \"left\"}}");
    jk_random random = {0};
    int downward_thumbs = 0;
    for (int i = 0; i < 1000; i++) {
        jk_pose pose = draw_posture(&synth, PAPER, &random);
        assert_true(tip_of(&pose, JK_THUMB).y < tip_of(&pose, JK_LITTLE).y - 40);
        pose = draw_posture(&synth, POINT, &random);
        /* The person's left is the picture's right. */
        assert_true(tip_of(&pose, JK_INDEX).x > 0 || pose.pitch_deg > 40);
        pose = draw_posture(&synth, NONE, &random);
        if (jk_pose_points_with_thumb(&pose)) {
            assert_true(fabsf(jk_pose_heading_deg(&pose)) > 70);
            downward_thumbs += tip_of(&pose, JK_THUMB).y > 40;
        }
    }
    assert_in_range(downward_thumbs, 40, 400);
}

static void the_ok_sign_closes_its_ring(void **state)
{
    (void)state;
    jk_synth synth = synth_with("{\"point\": \"ok\"}");
    jk_random random = {0};
    for (int i = 0; i < 200; i++) {
        jk_pose pose = draw_posture(&synth, POINT, &random);
        jk_point gap = jk_point_along(tip_of(&pose, JK_THUMB), tip_of(&pose, JK_INDEX), -1);
        assert_true(sqrtf(jk_point_dot(gap, gap)) < 18 * pose.size); /* their two radii */
    }
}

static void a_dark_thing_hides_only_what_is_behind_it(void **state)
{
    (void)state;
    for (int dark_mm = 300; dark_mm <= 700; dark_mm += 400) {
        jk_scene scene = {0};
        jk_point centre = {0, 0, (float)dark_mm};
        jk_scene_add_plane(&scene, (jk_point){0, 0, 500}, (jk_point){0, 0, 1});
        jk_scene_add_dark(&scene, centre, centre, 40);
        jk_rays rays = jk_scene_cast(&scene, &vl53l9, 1);
        assert_true(rays.depth_mm[0] == 500);
        assert_true(rays.depth_mm[21 * rays.stride + 27] == (dark_mm < 500 ? JK_NOTHING_MM : 500));
        free(rays.depth_mm);
    }
}

static int median_of_wall_mm(const jk_camera *camera, jk_random *random)
{
    jk_scene scene = {0};
    uint16_t frame_mm[ZONES];
    jk_scene_add_plane(&scene, (jk_point){0, 0, 500}, (jk_point){0, 0, 1});
    jk_camera_render(camera, &vl53l9, &scene, random, frame_mm);
    int mm = 0;
    for (int nearer = 0; nearer < ZONES / 2; mm++) {
        for (size_t i = 0; i < ZONES; i++) {
            nearer += frame_mm[i] == mm;
        }
    }
    return mm;
}

static void a_wall_reads_nearer_only_with_crosstalk(void **state)
{
    (void)state;
    jk_random random = {0};
    for (int i = 0; i < 10; i++) {
        jk_camera camera = jk_camera_draw(&vl53l9, &random);
        assert_true(camera.crosstalk == 0 && camera.bowl == 0 && camera.merge_mm == 0);
        assert_in_range(median_of_wall_mm(&camera, &random), 494, 508);
        camera.crosstalk = 0.25f;
        assert_in_range(median_of_wall_mm(&camera, &random), 390, 420);
    }
}

static int zones_of_hand(const jk_pose *pose)
{
    uint16_t frame_mm[ZONES];
    jk_random random = {0};
    jk_synth_pose_frame(&vl53l9, pose, &random, frame_mm);
    int count = 0;
    for (size_t i = 0; i < ZONES; i++) {
        count += fabsf((float)frame_mm[i] - pose->distance_mm) < 70;
    }
    return count;
}

static void a_posed_hand_covers_what_geometry_says(void **state)
{
    (void)state;
    jk_pose open = {.size = 1, .distance_mm = 350, .arm_pitch_deg = 80}, far = open, edge = open;
    far.distance_mm = 700;
    edge.yaw_deg = 90;
    int zones = zones_of_hand(&open); /* each 6.7 by 6.4 mm; a flat hand is about 150 square cm */
    assert_in_range(zones, 300, 500);
    assert_in_range(zones_of_hand(&far), zones / 5, zones / 3);
    assert_in_range(zones_of_hand(&edge), zones / 4, 2 * zones / 3);
    assert_int_equal(zones_of_hand(&(jk_pose){.size = NAN, .x_mm = INFINITY, .distance_mm = 300}),
                     0);
}

static void play_forms_each_hold_before_it_holds_it(void **state)
{
    (void)state;
    jk_synth synth = synth_with("{\"point\": {\"index\": \"straight\"}}");
    jk_play *play = jk_play_start(&synth, JK_PLAY_HARD, 1, 100);
    uint16_t frame_mm[ZONES];
    jk_play_truth last = jk_play_next(play, frame_mm);
    int seen = 0;
    for (int i = 0; i < 1200; i++) {
        jk_play_truth now = jk_play_next(play, frame_mm);
        if (now.held != JK_NO_CLASS) {
            assert_int_equal(now.hold, last.hold);
            assert_true(now.held == last.forming ? now.held_ms < 100
                                                 : now.held_ms == last.held_ms + 100);
            seen |= 1 << now.held;
        }
        last = now;
    }
    assert_int_equal(seen, 1 << ROCK | 1 << PAPER | 1 << POINT);
    assert_in_range(last.hold, 20, 60);
    jk_play_free(play);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rays_meet_a_capsule_where_marching_does),
        cmocka_unit_test(a_frame_depends_on_its_key_alone),
        cmocka_unit_test(none_holds_no_posture_that_a_class_has_or_might_have),
        cmocka_unit_test(frames_of_no_class_include_other_postures),
        cmocka_unit_test(postures_take_words_numbers_ranges_lists_and_names),
        cmocka_unit_test(a_faulty_posture_is_named),
        cmocka_unit_test(a_posture_points_its_way_and_none_has_the_other_ways),
        cmocka_unit_test(the_ok_sign_closes_its_ring),
        cmocka_unit_test(a_dark_thing_hides_only_what_is_behind_it),
        cmocka_unit_test(a_wall_reads_nearer_only_with_crosstalk),
        cmocka_unit_test(a_posed_hand_covers_what_geometry_says),
        cmocka_unit_test(play_forms_each_hold_before_it_holds_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
