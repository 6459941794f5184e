#include "janken/preprocess.h"

#include <string.h>

#include "base/memory.h"
#include "data/synth/anatomy.h"
#include "data/synth/camera.h"
#include "janken/crc.h"
#include "unit.h"

enum {
    ZONES = 54 * 42,
    SIDE = 32,
    UNTOUCHED = 0xA5,
};

static const jk_sensor vl53l9 = {54, 42, 5500, 4200, JK_NO_RETURN, 0};
static const jk_preprocess hand = {JK_PREPROCESS_HAND, SIDE, SIDE, 40, 1000, 110, 220, true, false};
static const jk_preprocess classic = {
    JK_PREPROCESS_CLASSIC, SIDE, SIDE, 100, 1200, 160, 0, false, false};

typedef struct {
    jk_hand hand;
    uint8_t pixels[SIDE * SIDE];
} outcome;

static outcome run(const jk_preprocess *settings, const jk_sensor *sensor, const uint16_t *frame_mm)
{
    outcome out;
    void *scratch = jk_alloc(jk_preprocess_scratch_bytes(settings, sensor), 1);
    out.hand = jk_preprocess_run(settings, sensor, frame_mm, &(jk_image){out.pixels, SIDE, false},
                                 scratch);
    free(scratch);
    return out;
}

static jk_scene scissors(float distance_mm, float roll_deg, float arm_pitch_deg)
{
    jk_pose pose = {.bend = {1, 0, 0, 1, 1},
                    .spread = 0.8f,
                    .size = 1,
                    .distance_mm = distance_mm,
                    .roll_deg = roll_deg,
                    .arm_pitch_deg = arm_pitch_deg};
    jk_anatomy anatomy = jk_anatomy_typical();
    jk_scene scene = {0};
    jk_scene_add_hand(&scene, &anatomy, &pose);
    return scene;
}

static void shoot(const jk_scene *scene, uint16_t frame_mm[ZONES])
{
    jk_camera flawless = {.cover = 0.4f, .range_mm = 9000};
    jk_random random = {0};
    jk_camera_render(&flawless, &vl53l9, scene, &random, frame_mm);
}

static outcome see(jk_scene scene)
{
    uint16_t frame_mm[ZONES];
    shoot(&scene, frame_mm);
    return run(&hand, &vl53l9, frame_mm);
}

/* Intersection over union of the two silhouettes. */
static int overlap_percent(const outcome *a, const outcome *b)
{
    int both = 0, either = 0;
    for (size_t i = 0; i < sizeof a->pixels; i++) {
        both += a->pixels[i] > 90 && b->pixels[i] > 90;
        either += a->pixels[i] > 90 || b->pixels[i] > 90;
    }
    return 100 * both / JK_MAX(either, 1);
}

static void a_hand_looks_the_same_at_any_distance_and_roll(void **state)
{
    (void)state;
    for (int arm_pitch_deg = 0; arm_pitch_deg <= 40; arm_pitch_deg += 40) {
        outcome plain = see(scissors(400, 0, (float)arm_pitch_deg));
        for (int distance_mm = 330; distance_mm <= 570; distance_mm += 120) {
            for (int roll_deg = 0; roll_deg < 360; roll_deg += 40) {
                outcome other =
                    see(scissors((float)distance_mm, (float)roll_deg, (float)arm_pitch_deg));
                assert_in_range(other.hand.distance_mm, distance_mm - 45, distance_mm);
                assert_in_range(overlap_percent(&plain, &other), 62, 100);
            }
        }
    }
}

static void distances_that_a_driver_clamped_are_background(void **state)
{
    (void)state;
    const jk_sensor coarse = {8, 8, 4500, 4500, JK_NO_RETURN, 0};
    jk_preprocess first_hand = hand;
    first_hand.kind = JK_PREPROCESS_HAND_V1;
    jk_scene scene = scissors(320, 150, 0);
    jk_scene_add_plane(&scene, (jk_point){0, 0, 2000}, (jk_point){0, 0, 1});
    jk_camera camera = {.cover = 0.4f, .noise_mm = 3, .range_mm = 9000};
    uint16_t frame_mm[64], clamped_mm[64], flat_mm[64];
    jk_camera_render(&camera, &coarse, &scene, &(jk_random){0}, frame_mm);
    for (size_t i = 0; i < JK_COUNT(frame_mm); i++) {
        clamped_mm[i] = JK_MIN(frame_mm[i], 400);
        flat_mm[i] = frame_mm[i] < 400 ? 320 : JK_NO_RETURN;
    }
    outcome plain = run(&hand, &coarse, frame_mm), clamped = run(&hand, &coarse, clamped_mm);
    assert_true(plain.hand.found);
    assert_memory_equal(plain.pixels, clamped.pixels, sizeof plain.pixels);

    /* The released kind still sees a wall, and a flat hand with nothing behind it stays. */
    clamped = run(&first_hand, &coarse, clamped_mm);
    assert_memory_not_equal(plain.pixels, clamped.pixels, sizeof plain.pixels);
    assert_int_equal(run(&hand, &coarse, flat_mm).hand.distance_mm, 320);
}

static void fingers_that_leave_a_coarse_view_are_not_taken_for_the_arm(void **state)
{
    (void)state;
    const jk_sensor coarse = {8, 8, 4500, 4500, JK_NO_RETURN, 0};
    jk_preprocess first_hand = hand;
    first_hand.kind = JK_PREPROCESS_HAND_V1;
    uint16_t frame_mm[64];
    for (int i = 0; i < 64; i++) {
        int x = i % 8, y = i / 8;
        bool is_covered = y < 4 ? x >= 2 : x == 3 || x == 4; /* a hand, and its wrist below */
        frame_mm[i] = is_covered ? (uint16_t)(220 + 18 * y) : JK_NO_RETURN;
    }
    assert_true(run(&hand, &coarse, frame_mm).hand.up_y_q14 < 0);
    assert_true(run(&first_hand, &coarse, frame_mm).hand.up_y_q14 > 0);
}

static void the_edge_that_faces_up_is_lit(void **state)
{
    (void)state;
    /* The middles of the top, left, bottom and right edges. */
    static const int edges[] = {SIDE / 2, SIDE * SIDE / 2, SIDE * SIDE - SIDE / 2,
                                SIDE * SIDE / 2 - 1};
    jk_preprocess marked = hand;
    marked.mark_up = true;
    for (int turns = 0; turns < 4; turns++) {
        uint16_t frame_mm[ZONES];
        jk_scene scene = scissors(450, 90 * (float)turns, 40);
        shoot(&scene, frame_mm);
        outcome out = run(&marked, &vl53l9, frame_mm);
        for (int edge = 0; edge < 4; edge++) {
            assert_in_range(out.pixels[edges[edge]], edge == turns ? 240 : 0,
                            edge == turns ? 255 : 70);
        }
    }
}

static void fingers_that_lean_away_are_not_taken_for_the_arm(void **state)
{
    (void)state;
    jk_anatomy anatomy = jk_anatomy_typical();
    for (int roll_deg = -90; roll_deg <= 90; roll_deg += 180) {
        jk_pose pose = {.size = 1,
                        .distance_mm = 450,
                        .pitch_deg = -30,
                        .roll_deg = (float)roll_deg,
                        .arm_pitch_deg = 20};
        jk_scene scene = {0};
        jk_scene_add_hand(&scene, &anatomy, &pose);
        assert_in_range(see(scene).hand.up_x_q14 * (roll_deg / 90), 14000, 1 << 14);
    }
}

/* The fist touches the top of the view, and the elbow, which is in view, has nothing behind it. */
static void an_elbow_is_not_taken_for_the_hand(void **state)
{
    (void)state;
    jk_anatomy anatomy = jk_anatomy_typical();
    anatomy.arm_girth = 0.85f;
    anatomy.thumb_aside = 1;
    for (int roll_deg = -30; roll_deg <= 30; roll_deg += 15) {
        jk_pose pose = {.bend = {1, 1, 1, 1, 1},
                        .size = 1,
                        .y_mm = -170,
                        .distance_mm = 560,
                        .roll_deg = (float)roll_deg};
        jk_scene scene = {0};
        jk_scene_add_hand(&scene, &anatomy, &pose);
        jk_hand found = see(scene).hand;
        assert_true(found.up_y_q14 < -12000);
        assert_in_range(found.y_q8, 0, 12 * 256);
    }
}

static void a_table_a_post_a_body_and_specks_are_ignored(void **state)
{
    (void)state;
    jk_scene scene = scissors(450, 70, 30);
    outcome alone = see(scene);
    jk_scene_add_plane(&scene, (jk_point){0, 110, 0}, (jk_point){0, 1, 0});
    jk_scene_add(&scene, (jk_point){185, -200, 340}, (jk_point){185, 200, 340}, 25, 25);
    jk_scene_add(&scene, (jk_point){0, -50, 800}, (jk_point){0, 400, 800}, 170, 170);
    uint16_t frame_mm[ZONES];
    shoot(&scene, frame_mm);
    for (size_t i = 3; i < 6 * 54; i += 37) {
        frame_mm[i] = 120;
    }
    outcome crowded = run(&hand, &vl53l9, frame_mm);
    assert_in_range(crowded.hand.distance_mm, alone.hand.distance_mm - 5,
                    alone.hand.distance_mm + 5);
    assert_in_range(crowded.hand.x_q8, alone.hand.x_q8 - 256, alone.hand.x_q8 + 256);
    assert_in_range(crowded.hand.y_q8, alone.hand.y_q8 - 256, alone.hand.y_q8 + 256);
    assert_in_range(crowded.hand.up_x_q14, 14000, 1 << 14);
}

static void dropouts_are_filled_but_the_gap_between_fingers_is_not(void **state)
{
    (void)state;
    uint16_t frame_mm[ZONES];
    for (int i = 0; i < ZONES; i++) {
        frame_mm[i] = abs(i % 54 - 27) < 7 && i / 54 > 8 ? 380 : JK_NO_RETURN;
    }
    jk_preprocess unturned = hand;
    unturned.align = false;
    outcome whole = run(&unturned, &vl53l9, frame_mm);
    frame_mm[20 * 54 + 27] = JK_NO_RETURN;
    frame_mm[24 * 54 + 24] = 0;
    assert_memory_equal(run(&unturned, &vl53l9, frame_mm).pixels, whole.pixels,
                        sizeof whole.pixels);

    for (int y = 9; y < 21; y++) {
        frame_mm[y * 54 + 27] = JK_NO_RETURN;
    }
    outcome parted = run(&unturned, &vl53l9, frame_mm);
    int darker = 0;
    for (size_t i = 0; i < sizeof whole.pixels; i++) {
        darker += parted.pixels[i] < whole.pixels[i] - 50;
    }
    assert_in_range(darker, 9, 30);
}

static void fingers_that_leave_the_view_are_reported(void **state)
{
    (void)state;
    assert_false(see(scissors(400, 0, 30)).hand.clipped);
    assert_true(see(scissors(240, 0, 30)).hand.clipped);
    outcome empty = see((jk_scene){0});
    assert_false(empty.hand.found);
    assert_memory_equal(empty.pixels, (uint8_t[SIDE * SIDE]){0}, sizeof empty.pixels);
}

static void a_frame_is_mirrored_and_then_turned_clockwise(void **state)
{
    (void)state;
    const uint16_t delivered[] = {1, 2, 3, 4, 5, 6};
    static const uint16_t expected[8][6] = {
        {1, 2, 3, 4, 5, 6}, {4, 1, 5, 2, 6, 3}, {6, 5, 4, 3, 2, 1}, {3, 6, 2, 5, 1, 4},
        {3, 2, 1, 6, 5, 4}, {6, 3, 5, 2, 4, 1}, {4, 5, 6, 1, 2, 3}, {1, 4, 2, 5, 3, 6},
    };
    for (uint16_t orientation = 0; orientation < 8; orientation++) {
        uint16_t upright[6];
        jk_frame_to_upright(upright, delivered,
                            &(jk_sensor){3, 2, 0, 0, JK_NO_RETURN, orientation});
        assert_memory_equal(upright, expected[orientation], sizeof upright);
    }
}

static void mounting_and_marker_do_not_change_the_image(void **state)
{
    (void)state;
    uint16_t upright_mm[ZONES], delivered_mm[ZONES];
    jk_scene scene = scissors(350, 30, 30);
    shoot(&scene, upright_mm);
    for (uint16_t orientation = 0; orientation < 8; orientation++) {
        jk_sensor mounted = orientation % 2 ? (jk_sensor){42, 54, 4200, 5500, 0, 0} : vl53l9;
        mounted.orientation = orientation;
        mounted.no_return_mm = 101;
        jk_frame_from_upright(delivered_mm, upright_mm, &mounted);
        for (size_t i = 0; i < ZONES; i++) {
            delivered_mm[i] = delivered_mm[i] == JK_NO_RETURN ? 101 : delivered_mm[i];
        }
        assert_memory_equal(run(&hand, &mounted, delivered_mm).pixels,
                            run(&hand, &vl53l9, upright_mm).pixels, (size_t)SIDE * SIDE);
        assert_memory_equal(run(&classic, &mounted, delivered_mm).pixels,
                            run(&classic, &vl53l9, upright_mm).pixels, (size_t)SIDE * SIDE);
    }
}

/* Often one of the ends, where overflow would be. */
static uint16_t draw(jk_random *random, uint32_t low, uint32_t high)
{
    uint32_t kind = jk_random_below(random, 4);
    return (uint16_t)(kind == 0   ? low
                      : kind == 1 ? high
                                  : low + jk_random_below(random, high - low + 1));
}

static void draw_task(jk_preprocess *settings, jk_sensor *sensor, jk_random *random)
{
    sensor->width = draw(random, JK_SENSOR_MIN_SIDE, JK_SENSOR_MAX_SIDE);
    sensor->height = draw(random, JK_SENSOR_MIN_SIDE, JK_SENSOR_MAX_SIDE);
    sensor->fov_x_cdeg = draw(random, 1000, 15000);
    sensor->fov_y_cdeg = draw(random, 1000, 15000);
    sensor->no_return_mm = draw(random, 0, UINT16_MAX);
    sensor->orientation = draw(random, 0, 7);
    settings->kind = jk_random_chance(random, 0.8f) ? JK_PREPROCESS_HAND : JK_PREPROCESS_CLASSIC;
    settings->width = draw(random, JK_IMAGE_MIN_SIDE, JK_IMAGE_MAX_SIDE);
    settings->height = draw(random, JK_IMAGE_MIN_SIDE, JK_IMAGE_MAX_SIDE);
    settings->near_mm = draw(random, 1, JK_PREPROCESS_MAX_MM - 1);
    settings->far_mm = draw(random, settings->near_mm + 1u, JK_PREPROCESS_MAX_MM);
    settings->band_mm = draw(random, JK_BAND_MIN_MM, JK_PREPROCESS_MAX_MM);
    settings->window_mm = draw(random, JK_WINDOW_MIN_MM, JK_WINDOW_MAX_MM);
    settings->align = jk_random_chance(random, 0.5f);
    settings->mark_up = jk_random_chance(random, 0.5f);
}

/* The sanitizers judge the arithmetic and the scratch. */
static void any_valid_task_and_frame_give_one_image_within_its_rows(void **state)
{
    (void)state;
    int found = 0;
    for (uint64_t round = 0; round < 1500; round++) {
        jk_random random = jk_random_keyed(1, "extremes", round, 0);
        jk_preprocess settings;
        jk_sensor sensor;
        draw_task(&settings, &sensor, &random);
        assert_true(jk_preprocess_is_valid(&settings, &sensor));
        uint16_t *frame_mm = jk_alloc(jk_sensor_zones(&sensor), sizeof *frame_mm);
        uint32_t base_mm = draw(&random, settings.near_mm, settings.far_mm);
        uint32_t spread_mm = 1u << jk_random_below(&random, 17);
        for (size_t i = 0; i < jk_sensor_zones(&sensor); i++) {
            frame_mm[i] = (uint16_t)(base_mm + jk_random_below(&random, spread_mm));
        }
        size_t stride = settings.width + 3u, size = stride * settings.height;
        size_t scratch_bytes = jk_preprocess_scratch_bytes(&settings, &sensor);
        uint8_t *plain = jk_alloc(size, 1), *shifted = jk_alloc(size, 1),
                *scratch = jk_alloc(scratch_bytes, 1);
        found += jk_preprocess_run(&settings, &sensor, frame_mm, &(jk_image){plain, stride, false},
                                   scratch)
                     .found;
        memset(shifted, UNTOUCHED, size);
        memset(scratch, UNTOUCHED, scratch_bytes);
        jk_preprocess_run(&settings, &sensor, frame_mm, &(jk_image){shifted, stride, true},
                          scratch);
        for (size_t i = 0; i < size; i++) {
            assert_true(shifted[i] == (i % stride < settings.width ? plain[i] ^ 0x80 : UNTOUCHED));
        }
        free(frame_mm);
        free(plain);
        free(shifted);
        free(scratch);
    }
    assert_in_range(found, 500, 1500);
}

/* Tilted boxes before a wall, with dropouts. Integers alone, so that every machine draws alike. */
static void draw_boxes(uint16_t frame_mm[ZONES], jk_random *random)
{
    uint32_t wall_mm = 400 + jk_random_below(random, 1000), loss = jk_random_below(random, 30);
    for (size_t i = 0; i < ZONES; i++) {
        frame_mm[i] = (uint16_t)wall_mm;
    }
    for (int box = 0; box < 5; box++) {
        uint32_t left = jk_random_below(random, 54), top = jk_random_below(random, 42);
        uint32_t width = 2 + jk_random_below(random, 20), height = 2 + jk_random_below(random, 30);
        uint32_t mm = 150 + jk_random_below(random, 400), tilt_mm = jk_random_below(random, 16);
        for (uint32_t y = top; y < JK_MIN(top + height, 42); y++) {
            for (uint32_t x = left; x < JK_MIN(left + width, 54); x++) {
                frame_mm[y * 54 + x] = (uint16_t)(mm + tilt_mm * (box % 2 ? x - left : y - top));
            }
        }
    }
    for (size_t i = 0; i < ZONES; i++) {
        frame_mm[i] = jk_random_below(random, 100) < loss ? JK_NO_RETURN : frame_mm[i];
    }
}

/* Models in the field were trained on these very bytes. A better way needs a new kind. */
static void the_arithmetic_of_a_released_kind_never_changes(void **state)
{
    (void)state;
    jk_preprocess first_hand = hand;
    first_hand.kind = JK_PREPROCESS_HAND_V1;
    uint32_t first_hand_crc = 0, hand_crc = 0, classic_crc = 0;
    for (uint64_t round = 0; round < 500; round++) {
        jk_random random = jk_random_keyed(1, "boxes", round, 0);
        uint16_t frame_mm[ZONES];
        draw_boxes(frame_mm, &random);
        outcome out = run(&first_hand, &vl53l9, frame_mm);
        first_hand_crc = jk_crc32(first_hand_crc, out.pixels, sizeof out.pixels);
        out = run(&hand, &vl53l9, frame_mm);
        hand_crc = jk_crc32(hand_crc, out.pixels, sizeof out.pixels);
        out = run(&classic, &vl53l9, frame_mm);
        classic_crc = jk_crc32(classic_crc, out.pixels, sizeof out.pixels);
    }
    assert_int_equal(first_hand_crc, 0x48112412);
    assert_int_equal(hand_crc, 0x97e8474e);
    assert_int_equal(classic_crc, 0x6f804d75);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hand_looks_the_same_at_any_distance_and_roll),
        cmocka_unit_test(distances_that_a_driver_clamped_are_background),
        cmocka_unit_test(fingers_that_leave_a_coarse_view_are_not_taken_for_the_arm),
        cmocka_unit_test(the_edge_that_faces_up_is_lit),
        cmocka_unit_test(fingers_that_lean_away_are_not_taken_for_the_arm),
        cmocka_unit_test(an_elbow_is_not_taken_for_the_hand),
        cmocka_unit_test(a_table_a_post_a_body_and_specks_are_ignored),
        cmocka_unit_test(dropouts_are_filled_but_the_gap_between_fingers_is_not),
        cmocka_unit_test(fingers_that_leave_the_view_are_reported),
        cmocka_unit_test(a_frame_is_mirrored_and_then_turned_clockwise),
        cmocka_unit_test(mounting_and_marker_do_not_change_the_image),
        cmocka_unit_test(any_valid_task_and_frame_give_one_image_within_its_rows),
        cmocka_unit_test(the_arithmetic_of_a_released_kind_never_changes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
