/* What surrounds a hand, and scenes without one. Each random draw is a separate statement, because
 * C does not define their order in an expression.
 */
#include "data/synth/scene_sampling.h"

#include "janken/preprocess.h"

static jk_point within_box(jk_random *random, jk_point extent)
{
    jk_point point;
    point.x = jk_random_within(random, extent.x);
    point.y = jk_random_within(random, extent.y);
    point.z = jk_random_within(random, extent.z);
    return point;
}

static jk_point within_view(const jk_sensor *sensor, float distance_mm, float share,
                            jk_random *random)
{
    jk_point extent = jk_view_extent(sensor, distance_mm * share);
    jk_point point = within_box(random, extent);
    point.z = distance_mm;
    return point;
}

static void add_wall(jk_scene *scene, float nearest_mm, jk_random *random)
{
    float gap_mm = jk_random_chance(random, 0.15f) ? jk_random_uniform(random, 0, 250)
                                                   : jk_random_uniform(random, 250, 4000);
    jk_point normal = within_box(random, (jk_point){0.25f, 0.25f, 0});
    normal.z = 1;
    jk_scene_add_plane(scene, (jk_point){0, 0, nearest_mm + gap_mm}, normal);
}

static void add_table(jk_scene *scene, jk_point point, jk_random *random)
{
    jk_point normal = within_box(random, (jk_point){0.05f, 0, 0.1f});
    normal.y = 1;
    jk_scene_add_plane(scene, point, normal);
}

jk_point jk_scene_add_body(jk_scene *scene, jk_point chest, jk_random *random)
{
    float size = jk_random_uniform(random, 0.85f, 1.15f);
    jk_point right = {size, 0, 0}, down = {0, size, 0}, back = {0, 0, size};
    right.z = jk_random_within(random, 0.3f);
    jk_point spine = jk_point_along(chest, back, 105);
    jk_point shoulder = spine;
    for (int i = 0; i < 2; i++) {
        float side = i ? 1 : -1;
        jk_point flank = jk_point_along(spine, right, 65 * side);
        jk_scene_add(scene, jk_point_along(flank, down, 90), jk_point_along(flank, down, 480),
                     105 * size, 100 * size);
        shoulder = jk_point_along(jk_point_along(spine, right, 175 * side), down, 45);
        jk_scene_add(scene, shoulder, jk_point_along(shoulder, down, 300), 52 * size, 42 * size);
    }
    jk_point head = jk_point_along(spine, down, -175);
    head.z -= jk_random_uniform(random, 10, 80);
    jk_point chin = jk_point_along(jk_point_along(head, down, 70), back, -25);
    jk_point nose = jk_point_along(jk_point_along(head, down, 30), back, -85);
    jk_scene_add(scene, spine, head, 55 * size, 50 * size);
    jk_scene_add(scene, head, chin, 82 * size, 52 * size);
    jk_scene_add(scene, nose, jk_point_along(nose, down, -30), 15 * size, 7 * size);
    return shoulder;
}

/* A rod, a bottle, a ball or a board. */
static void add_object(jk_scene *scene, jk_point centre, float largest_radius_mm, jk_random *random)
{
    float radius_mm = jk_mix(4, largest_radius_mm, fabsf(jk_draw_around_zero(random, 1)));
    jk_point half = within_box(random, (jk_point){130, 130, 30});
    jk_point beside = {0};
    int count = 1;
    float kind = jk_random_uniform(random, 0, 1);
    if (kind < 0.15f) {
        half = (jk_point){0};
    } else if (kind < 0.4f) {
        radius_mm = jk_random_uniform(random, 15, 25);
        beside = jk_point_unit((jk_point){-half.y, half.x, 1});
        count = 3 + (int)jk_random_below(random, 4);
    }
    centre.z += radius_mm;
    for (int i = 0; i < count; i++) {
        jk_point middle = jk_point_along(centre, beside, radius_mm * (float)(2 * i - count) / 2);
        jk_scene_add(scene, jk_point_along(middle, half, -1), jk_point_along(middle, half, 1),
                     radius_mm, radius_mm);
    }
}

/* An upright post at the side of the view that the hand leaves free, about as near as the hand. */
static void add_post(jk_scene *scene, const jk_sensor *sensor, const jk_hand_bounds *hand,
                     jk_random *random)
{
    float distance_mm = hand->low.z * jk_random_uniform(random, 0.6f, 1.1f);
    float radius_mm = jk_random_uniform(random, 15, 45);
    jk_point extent = jk_view_extent(sensor, distance_mm);
    float side = hand->low.x + hand->high.x > 0 ? -1 : 1;
    float hand_edge_mm = JK_MAX(side * hand->low.x, side * hand->high.x) + 30;
    float inner_mm = extent.x * jk_random_uniform(random, 0.65f, 0.95f);
    inner_mm = JK_MAX(inner_mm, hand_edge_mm * distance_mm / hand->low.z);
    jk_point top = {side * (inner_mm + radius_mm), jk_random_within(random, extent.y), distance_mm};
    jk_scene_add(scene, top, (jk_point){top.x, extent.y + 100, top.z}, radius_mm, radius_mm);
}

static void add_clutter(jk_scene *scene, const jk_sensor *sensor, const jk_hand_bounds *hand,
                        jk_random *random)
{
    for (uint32_t count = jk_random_below(random, 3); count > 0; count--) {
        float distance_mm = hand->high.z + jk_random_uniform(random, 60, 360);
        add_object(scene, within_view(sensor, distance_mm, 1, random), 60, random);
    }
    if (jk_random_chance(random, 0.4f)) {
        jk_point below = hand->high;
        below.y = JK_MAX(below.y, 40) + jk_random_uniform(random, 50, 150);
        add_table(scene, below, random);
    }
    if (jk_random_chance(random, 0.5f)) {
        add_post(scene, sensor, hand, random);
    }
}

jk_point jk_scene_add_surroundings(jk_scene *scene, const jk_sensor *sensor,
                                   const jk_hand_bounds *hand, float clutter_share,
                                   jk_random *random)
{
    float behind_mm = hand->high.z + 60;
    add_wall(scene, behind_mm + 40, random);
    jk_point shoulder = {1.8f * hand->elbow.x, 1.8f * hand->elbow.y, hand->elbow.z + 200};
    if (jk_random_chance(random, 0.45f)) {
        jk_point chest = within_box(random, (jk_point){300, 200, 0});
        chest = jk_point_along(chest, hand->elbow, 0.6f);
        chest.z = JK_MAX(behind_mm + 20, hand->elbow.z - 80) + jk_random_uniform(random, 0, 250);
        shoulder = jk_scene_add_body(scene, chest, random);
    }
    if (jk_random_chance(random, clutter_share)) {
        add_clutter(scene, sensor, hand, random);
    }
    return shoulder;
}

jk_point jk_scene_add_close_surroundings(jk_scene *scene, const jk_hand_bounds *hand,
                                         jk_random *random)
{
    float behind_mm = hand->high.z + jk_random_uniform(random, 30, 130);
    if (jk_random_chance(random, 0.6f)) {
        jk_point normal = within_box(random, (jk_point){0.1f, 0.1f, 0});
        normal.z = 1;
        jk_scene_add_plane(scene, (jk_point){0, 0, behind_mm}, normal);
        return jk_point_along(hand->elbow, hand->elbow, 0.8f);
    }
    add_wall(scene, behind_mm + 250, random);
    jk_point chest = jk_point_along(within_box(random, (jk_point){250, 120, 0}), hand->high, 1);
    chest.z = behind_mm + 70;
    return jk_scene_add_body(scene, chest, random);
}

/* An arm that crosses the view, its hand outside. */
static void add_passing_arm(jk_scene *scene, jk_point centre, jk_random *random)
{
    float angle = jk_random_within(random, (float)M_PI);
    jk_point direction = {cosf(angle), sinf(angle), jk_random_within(random, 0.2f)};
    jk_scene_add(scene, jk_point_along(centre, direction, -1.1f * centre.z),
                 jk_point_along(centre, direction, 1.1f * centre.z), 22, 48);
}

/* Pieces too small for a hand, such as a fold of cloth, a cable or a partly hidden object. */
static void add_scraps(jk_scene *scene, jk_point from, jk_random *random)
{
    for (uint32_t count = 1 + jk_random_below(random, 3); count > 0; count--) {
        jk_point to = jk_point_along(from, within_box(random, (jk_point){60, 60, 60}), 1);
        float radius_mm = jk_random_uniform(random, 8, 27);
        jk_scene_add(scene, from, to, radius_mm, radius_mm * jk_random_uniform(random, 0.4f, 1));
        from = to;
    }
}

/* A smooth object of a fist's size with no arm. Such objects are the most often mistaken for rock.
 */
static void add_lump(jk_scene *scene, jk_point centre, jk_random *random)
{
    float radius_mm = jk_random_uniform(random, 20, 55);
    jk_point end = jk_point_along(centre, within_box(random, (jk_point){30, 30, 30}), 1);
    jk_scene_add(scene, centre, end, radius_mm, radius_mm);
}

/* The surroundings of a hand, without the hand. The finder then picks their clutter, which training
 * would otherwise never see. */
static void add_room_without_hand(jk_scene *scene, const jk_sensor *sensor, jk_range distance_mm,
                                  jk_random *random)
{
    jk_anatomy anatomy = jk_anatomy_typical();
    jk_pose pose = {0};
    jk_pose_draw_attitude(&pose, false, random);
    pose.distance_mm = jk_draw_distance_mm(distance_mm, random);
    jk_pose_place_in_view(&pose, &anatomy, sensor, 0, random);
    jk_scene elsewhere = {0};
    jk_hand_bounds hand = jk_scene_add_hand(&elsewhere, &anatomy, &pose);
    jk_scene_add_surroundings(scene, sensor, &hand, 1, random);
}

void jk_scene_fill_without_hand(jk_scene *scene, const jk_sensor *sensor, jk_range distance_mm,
                                jk_random *random)
{
    if (jk_random_chance(random, 0.35f)) {
        add_room_without_hand(scene, sensor, distance_mm, random);
        return;
    }
    float nearest_mm = jk_random_uniform(random, distance_mm.low, 1.4f * distance_mm.high);
    jk_point centre = within_view(sensor, nearest_mm, 0.9f, random);
    float kind = jk_random_uniform(random, 0, 1);
    add_wall(scene, nearest_mm + 60, random);
    if (jk_random_chance(random, 0.2f)) {
        jk_point below = {0, jk_random_uniform(random, 60, 250), 300};
        add_table(scene, below, random);
    }
    if (kind < 0.22f) {
        centre.y += jk_random_uniform(random, -100, 220);
        centre.z += 80;
        jk_scene_add_body(scene, centre, random);
    } else if (kind < 0.42f) {
        add_scraps(scene, centre, random);
    } else if (kind < 0.62f) {
        add_lump(scene, centre, random);
    } else if (kind < 0.9f) {
        for (uint32_t count = 1 + jk_random_below(random, 3); count > 0; count--) {
            add_object(scene, centre, count == 1 ? 60 : 110, random);
            centre = within_view(sensor, centre.z + jk_random_uniform(random, 0, 100), 1, random);
        }
    } else if (kind < 0.96f) {
        add_passing_arm(scene, centre, random);
    }
}

/* An open cup or bowl, seen from above. */
static void add_rim(jk_scene *scene, jk_point centre, jk_random *random)
{
    const int pieces = 8;
    float radius_mm = jk_random_uniform(random, 30, 80);
    float wall_mm = jk_random_uniform(random, 4, 14);
    jk_point from = {centre.x + radius_mm, centre.y, centre.z};
    for (int i = 1; i <= pieces; i++) {
        float angle = jk_radians(360.0f * (float)i / (float)pieces);
        jk_point to = jk_point_along(centre, (jk_point){cosf(angle), sinf(angle), 0}, radius_mm);
        jk_scene_add(scene, from, to, wall_mm, wall_mm);
        from = to;
    }
}

/* A table seen from above, and something on it. */
static void add_laid_table(jk_scene *scene, jk_point top, jk_random *random)
{
    float height_mm = jk_random_uniform(random, 30, 180), kind = jk_random_uniform(random, 0, 1);
    jk_point foot = {top.x, top.y, top.z + height_mm};
    jk_point normal = within_box(random, (jk_point){0.15f, 0.15f, 0});
    normal.z = 1;
    jk_scene_add_plane(scene, foot, normal);
    if (kind < 0.15f) {
        add_rim(scene, top, random);
    } else if (kind < 0.85f) {
        float radius_mm = jk_random_uniform(random, 18, 70);
        top.z += radius_mm;
        jk_scene_add(scene, top, foot, radius_mm,
                     radius_mm * jk_random_uniform(random, 0.7f, 1.3f));
    } else if (kind < 0.95f) {
        add_object(scene, top, 50, random);
    }
}

/* Something irregular, such as a shoulder, a bag or a heap of clothes. */
static void add_heap(jk_scene *scene, jk_point from, jk_random *random)
{
    float radius_mm = jk_random_uniform(random, 6, 35);
    for (uint32_t count = 2 + jk_random_below(random, 5); count > 0; count--) {
        jk_point to = jk_point_along(from, within_box(random, (jk_point){90, 90, 45}), 1);
        float next_mm = jk_random_uniform(random, 20, 75);
        to.z += 15 + next_mm - radius_mm;
        jk_scene_add(scene, from, to, radius_mm, next_mm);
        if (jk_random_chance(random, 0.6f)) {
            from = to;
            radius_mm = next_mm;
        }
    }
}

/* Dark hair or clothes, which leave ragged pieces of whatever they cover. */
static void add_dark_patches(jk_scene *scene, jk_point centre, jk_random *random)
{
    for (uint32_t count = jk_random_below(random, JK_SCENE_MAX_DARK + 1); count > 0; count--) {
        jk_point from = jk_point_along(centre, within_box(random, (jk_point){130, 130, 0}), 1);
        jk_point to = jk_point_along(from, within_box(random, (jk_point){200, 200, 0}), 1);
        jk_scene_add_dark(scene, from, to, jk_random_uniform(random, 10, 50));
    }
}

/* An elbow, whose forearm leaves the view. */
static void add_elbow(jk_scene *scene, jk_point elbow, jk_random *random)
{
    float angle = jk_random_within(random, (float)M_PI);
    jk_point direction = {cosf(angle), sinf(angle), jk_draw_around_zero(random, 0.4f)};
    float radius_mm = jk_random_uniform(random, 32, 50);
    jk_point shoulder = within_box(random, (jk_point){150, 150, 0});
    shoulder.z = 250;
    elbow.z += radius_mm;
    jk_scene_add(scene, elbow, jk_point_along(elbow, direction, elbow.z), radius_mm, 20);
    jk_scene_add(scene, elbow, jk_point_along(elbow, shoulder, 1), radius_mm, radius_mm);
}

/* A lumpy thing that juts towards the sensor, as a knee, a shoulder or a sleeve does. */
static void add_spur(jk_scene *scene, jk_point tip, jk_random *random)
{
    float angle = jk_random_within(random, (float)M_PI);
    jk_point direction = {cosf(angle), sinf(angle), jk_random_uniform(random, 0.5f, 1.6f)};
    jk_point root = jk_point_along(tip, jk_point_unit(direction), 220);
    for (uint32_t count = 2 + jk_random_below(random, 3); count > 0; count--) {
        jk_point from = jk_point_along(tip, within_box(random, (jk_point){22, 22, 22}), 1);
        jk_point to = jk_point_along(root, within_box(random, (jk_point){70, 70, 40}), 1);
        float radius_mm = jk_random_uniform(random, 8, 28);
        jk_scene_add(scene, from, to, radius_mm, jk_random_uniform(random, 30, 70));
    }
}

void jk_scene_fill_with_decoy(jk_scene *scene, const jk_sensor *sensor, jk_range distance_mm,
                              jk_random *random)
{
    float nearest_mm = jk_random_uniform(random, distance_mm.low + 30, 1.25f * distance_mm.high);
    jk_point centre = within_view(sensor, nearest_mm, 0.8f, random);
    float kind = jk_random_uniform(random, 0, 1);
    if (kind < (jk_sensor_is_coarse(sensor) ? 0.55f : 0.1f)) {
        add_laid_table(scene, centre, random);
        return;
    }
    if (kind > (jk_sensor_is_coarse(sensor) ? 0.85f : 0.92f)) {
        jk_point steep = within_box(random, (jk_point){1.8f, 1.8f, 0});
        steep.z = 1;
        jk_scene_add_plane(scene, centre, steep);
        add_dark_patches(scene, centre, random);
        return;
    }
    add_wall(scene, nearest_mm + 200, random);
    kind = jk_random_uniform(random, 0, 1);
    if (kind < 0.15f) {
        add_elbow(scene, centre, random);
    } else if (kind < 0.45f) {
        add_spur(scene, centre, random);
    } else if (kind < 0.75f) {
        add_heap(scene, centre, random);
        add_dark_patches(scene, centre, random);
    } else {
        jk_point chest = jk_point_along(centre, within_box(random, (jk_point){150, 150, 0}), 1);
        chest.z += 80;
        jk_scene_add_body(scene, chest, random);
        add_dark_patches(scene, centre, random);
    }
}
