/* The hand is laid out in millimetres from its middle knuckle, with x towards the thumb, y towards
 * the fingertips and z out of the palm. Then it is turned and moved into the scene. */
#include "data/synth/anatomy.h"

#include "base/memory.h"

#define BONES 3
#define FOREARM_MM 255.0f
#define PINCH_SWING_DEG 35.0f
#define MOST_AIMED_YAW_DEG 40.0f

typedef struct {
    jk_point root;
    float length_mm[BONES];
    float radius_mm[BONES + 1]; /* at each joint, and at the tip */
    float together_deg, apart_deg;
} digit;

static const digit digits[JK_FINGER_COUNT] = {
    [JK_THUMB] = {{16, -68, 6}, {44, 32, 23}, {19, 13, 11, 9.5f}, 0, 0},
    [JK_INDEX] = {{22, -2, 0}, {42, 25, 17}, {12, 10, 8.8f, 8}, -2, 21},
    [JK_MIDDLE] = {{0, 0, 0}, {46, 28, 18}, {12, 10, 9, 8}, 0, 1},
    [JK_RING] = {{-20, -5, 0}, {43, 27, 17}, {11.5f, 9.5f, 8.5f, 7.7f}, 2, -17},
    [JK_LITTLE] = {{-37, -14, 2}, {34, 20, 16}, {11, 8.7f, 7.8f, 7}, 4, -42},
};

static const float folded_deg[BONES] = {85, 100, 60};

/* The directions of the thumb's bones. It moves too freely for hinges, so it blends these. */
static const jk_point thumb_out[BONES] = {{.78f, .58f, .2f}, {.88f, .46f, .1f}, {.95f, .3f, 0}};
static const jk_point thumb_along[BONES] = {{.5f, .84f, .2f}, {.15f, .98f, .1f}, {.05f, 1, 0}};
static const jk_point thumb_on_palm[BONES] = {
    {.2f, .8f, .5f}, {-.65f, .7f, .05f}, {-.9f, .3f, -.1f}};
static const jk_point thumb_on_fist[BONES] = {
    {.3f, .7f, .62f}, {-.35f, .75f, .45f}, {-.9f, .3f, .1f}};
static const jk_point thumb_hooked[BONES] = {{.7f, .6f, .38f}, {.3f, .65f, .7f}, {-.5f, .6f, .6f}};
static const jk_point thumb_beside_fist[BONES] = {
    {.62f, .72f, .3f}, {.2f, .85f, .48f}, {-.7f, .45f, .55f}};

/* The hand's axes and origin in the scene, scaled by its size. */
typedef struct {
    jk_scene *scene;
    const jk_anatomy *anatomy;
    const jk_pose *pose;
    jk_point origin, x, y, z;
} placement;

jk_anatomy jk_anatomy_typical(void)
{
    return (jk_anatomy){
        .finger_length = 1, .finger_girth = 1, .palm_width = 1, .arm_girth = 1, .clench = 0.95f};
}

jk_anatomy jk_anatomy_draw(jk_random *random)
{
    jk_anatomy anatomy = {0};
    anatomy.finger_length = jk_random_uniform(random, 0.85f, 1.1f);
    anatomy.finger_girth = jk_random_uniform(random, 0.8f, 1.25f);
    anatomy.palm_width = jk_random_uniform(random, 0.9f, 1.12f);
    anatomy.arm_girth = jk_random_uniform(random, 0.85f, 1.2f);
    anatomy.clench = jk_random_uniform(random, 0.7f, 1.1f);
    float lean_deg = jk_random_uniform(random, -14, 10);
    for (int i = 0; i < JK_FINGER_COUNT; i++) {
        anatomy.lean_deg[i] = lean_deg + jk_random_uniform(random, -8, 8);
        anatomy.stray_deg[i] = jk_random_uniform(random, -6, 6);
    }
    if (jk_random_chance(random, 0.3f)) {
        anatomy.cuff_mm = jk_random_uniform(random, 25, 130);
        anatomy.sleeve_mm = jk_random_uniform(random, 3, 18);
    }
    return anatomy;
}

void jk_anatomy_diversify(jk_anatomy *anatomy, jk_random *random)
{
    anatomy->flesh_mm = jk_random_chance(random, 0.4f) ? jk_random_uniform(random, 0, 3) : 0;
    anatomy->palm_width *= jk_random_uniform(random, 0.9f, 1.15f);
    anatomy->thumb_aside = jk_random_chance(random, 0.5f) ? jk_random_uniform(random, 0.3f, 1) : 0;
    anatomy->thumb_hook = jk_random_chance(random, 0.2f) ? jk_random_uniform(random, 0.3f, 1) : 0;
    anatomy->fan = jk_random_uniform(random, -0.05f, 0.25f);
    anatomy->palm_stretch = jk_random_within(random, 0.1f);
    anatomy->arm_girth *= jk_random_uniform(random, 0.82f, 1.08f);
    anatomy->clench *= jk_random_uniform(random, 0.85f, 1.08f);
    anatomy->slack = jk_random_uniform(random, -0.1f, 0.15f);
    anatomy->stunt[JK_THUMB] = jk_random_uniform(random, -0.05f, 0.12f);
    anatomy->stunt[JK_LITTLE] = jk_random_uniform(random, -0.05f, 0.15f);

    /* Real straight fingers lean towards the palm, by 10 degrees on average. */
    float lean_deg = jk_random_uniform(random, 0, jk_random_chance(random, 0.3f) ? 30 : 12);
    for (int i = JK_INDEX; i < JK_FINGER_COUNT; i++) {
        anatomy->lean_deg[i] += lean_deg;
        anatomy->stray_deg[i] += jk_random_within(random, 3);
    }
    /* A relaxed thumb may stand well in front of the palm. */
    anatomy->lean_deg[JK_THUMB] +=
        jk_random_uniform(random, -5, jk_random_chance(random, 0.25f) ? 50 : 20);
}

/* Pitches and rolls a direction that is given in the scene's axes. */
static jk_point tip_and_roll(jk_point v, float pitch_deg, float roll_deg)
{
    float sine = sinf(jk_radians(pitch_deg)), cosine = cosf(jk_radians(pitch_deg));
    v = (jk_point){v.x, v.y * cosine - v.z * sine, v.y * sine + v.z * cosine};
    sine = sinf(jk_radians(roll_deg));
    cosine = cosf(jk_radians(roll_deg));
    return (jk_point){v.x * cosine - v.y * sine, v.x * sine + v.y * cosine, v.z};
}

static placement place(jk_scene *scene, const jk_anatomy *anatomy, const jk_pose *pose)
{
    float size = pose->size, side = pose->left ? -1 : 1;
    float sine = size * sinf(jk_radians(pose->yaw_deg));
    float cosine = size * cosf(jk_radians(pose->yaw_deg));
    jk_point x = {side * cosine, 0, sine}, y = {0, -size, 0}, z = {side * sine, 0, -cosine};
    return (placement){
        .scene = scene,
        .anatomy = anatomy,
        .pose = pose,
        .origin = {pose->x_mm, pose->y_mm, pose->distance_mm},
        .x = tip_and_roll(x, pose->pitch_deg, pose->roll_deg),
        .y = tip_and_roll(y, pose->pitch_deg, pose->roll_deg),
        .z = tip_and_roll(z, pose->pitch_deg, pose->roll_deg),
    };
}

float jk_pose_heading_deg(const jk_pose *pose)
{
    placement hand = place(NULL, NULL, pose);
    jk_point local = jk_pose_points_with_thumb(pose) ? thumb_out[1] : (jk_point){0, 1, 0};
    float right = jk_point_dot(local, (jk_point){hand.x.x, hand.y.x, hand.z.x});
    float down = jk_point_dot(local, (jk_point){hand.x.y, hand.y.y, hand.z.y});
    return atan2f(right, -down) / jk_radians(1);
}

void jk_pose_aim(jk_pose *pose, float heading_deg)
{
    if (jk_pose_points_with_thumb(pose)) {
        /* In a hand seen edge on, the thumb points at the sensor or away, whatever the roll. */
        float yaw_deg = remainderf(pose->yaw_deg, 180);
        pose->yaw_deg += fmodf(yaw_deg, MOST_AIMED_YAW_DEG) - yaw_deg;
    }
    pose->roll_deg += remainderf(heading_deg - jk_pose_heading_deg(pose), 360);
}

static jk_point in_scene(const placement *hand, jk_point local)
{
    local.y += hand->anatomy->palm_stretch * JK_MIN(local.y, 0);
    jk_point point = jk_point_along(hand->origin, hand->x, local.x * hand->anatomy->palm_width);
    return jk_point_along(jk_point_along(point, hand->y, local.y), hand->z, local.z);
}

static void add(const placement *hand, jk_point from, jk_point to, float from_mm, float to_mm)
{
    float size = hand->pose->size, flesh_mm = hand->anatomy->flesh_mm;
    jk_scene_add(hand->scene, in_scene(hand, from), in_scene(hand, to), size * from_mm + flesh_mm,
                 size * to_mm + flesh_mm);
}

static float bone_mm(const placement *hand, jk_finger finger, int bone)
{
    const jk_anatomy *anatomy = hand->anatomy;
    return digits[finger].length_mm[bone] * anatomy->finger_length * (1 - anatomy->stunt[finger]);
}

static void add_digit(const placement *hand, jk_finger finger, const jk_point directions[BONES])
{
    const digit *shape = &digits[finger];
    float girth = hand->anatomy->finger_girth;
    jk_point joint = shape->root;
    for (int i = 0; i < BONES; i++) {
        jk_point next = jk_point_along(joint, directions[i], bone_mm(hand, finger, i));
        add(hand, joint, next, girth * shape->radius_mm[i], girth * shape->radius_mm[i + 1]);
        joint = next;
    }
}

static float splay_deg(const placement *hand, jk_finger finger)
{
    const jk_pose *pose = hand->pose;
    float apart_deg = digits[finger].apart_deg;
    if (finger == JK_MIDDLE) {
        /* The middle finger moves towards a folded neighbour, which is what opens scissors. */
        apart_deg += 17 * (pose->bend[JK_INDEX] - pose->bend[JK_RING]);
    }
    float splay =
        jk_mix(digits[finger].together_deg, apart_deg * (1 + hand->anatomy->fan), pose->spread) +
        hand->anatomy->stray_deg[finger] * (0.2f + pose->spread);
    return splay * (1 - pose->bend[finger]);
}

static void aim_finger(const placement *hand, jk_finger finger, jk_point directions[BONES])
{
    float bend = hand->pose->bend[finger], splay = jk_radians(splay_deg(hand, finger));
    float flex_deg = hand->anatomy->lean_deg[finger] * (1 - bend);
    /* In a pinch the index curls sideways, towards the thumb, so the ring shows from the front. */
    float swing_deg =
        PINCH_SWING_DEG + 4 * hand->anatomy->stray_deg[finger] - hand->anatomy->pinch_turn_deg;
    float swing = finger == JK_INDEX ? hand->pose->pinch * jk_radians(swing_deg) : 0;
    for (int i = 0; i < BONES; i++) {
        flex_deg +=
            bend * folded_deg[i] * (i == 0 ? hand->anatomy->clench : 1 - hand->anatomy->slack);
        float flat = cosf(jk_radians(flex_deg)), out = sinf(jk_radians(flex_deg));
        directions[i] = (jk_point){flat * sinf(splay) + out * sinf(swing), flat * cosf(splay),
                                   out * cosf(swing)};
    }
}

/* Arches the thumb so that it ends at the index fingertip, or as near as it reaches. */
static void pinch_thumb(const placement *hand, jk_point directions[BONES])
{
    static const float arch[BONES] = {1.1f, -0.3f, -1.5f};
    jk_point index[BONES], chord = jk_point_along(digits[JK_INDEX].root, digits[JK_THUMB].root, -1);
    aim_finger(hand, JK_INDEX, index);
    float length_mm = 12; /* the two meet at their pads, short of the bones' ends */
    for (int i = 0; i < BONES; i++) {
        chord = jk_point_along(chord, index[i], bone_mm(hand, JK_INDEX, i));
        length_mm += bone_mm(hand, JK_THUMB, i);
    }
    float angle = acosf(jk_clamp(sqrtf(jk_point_dot(chord, chord)) / length_mm, 0.7f, 1));
    jk_point along = jk_point_unit(chord);
    jk_point outwards = jk_point_unit((jk_point){0.6f, -along.z, along.y});
    for (int i = 0; i < BONES; i++) {
        jk_point arched = jk_point_unit(jk_point_along(along, outwards, angle * arch[i]));
        directions[i] = jk_point_unit(jk_point_mix(directions[i], arched, hand->pose->pinch));
    }
}

static void add_thumb(const placement *hand)
{
    const float *bend = hand->pose->bend;
    float fist = JK_MAX(bend[JK_INDEX], JK_MAX(bend[JK_MIDDLE], bend[JK_RING]));
    jk_point resting_offset = {0, -hand->anatomy->stray_deg[JK_THUMB] / 30,
                               hand->anatomy->lean_deg[JK_THUMB] / 60};
    jk_point directions[BONES];
    for (int i = 0; i < BONES; i++) {
        jk_point on_fist = jk_point_mix(thumb_on_fist[i], thumb_beside_fist[i],
                                        hand->anatomy->thumb_aside * bend[JK_INDEX]);
        jk_point folded = jk_point_mix(thumb_on_palm[i], on_fist, fist);
        jk_point extreme = bend[JK_THUMB] < 0.5f ? thumb_out[i] : folded;
        jk_point blend = jk_point_mix(thumb_along[i], extreme, fabsf(2 * bend[JK_THUMB] - 1));
        blend = jk_point_mix(blend, thumb_hooked[i], hand->anatomy->thumb_hook * (1 - fist));
        directions[i] = jk_point_unit(jk_point_along(blend, resting_offset, 1));
    }
    if (hand->pose->pinch > 0) {
        pinch_thumb(hand, directions);
    }
    add_digit(hand, JK_THUMB, directions);
    jk_point knuckle = jk_point_along(digits[JK_THUMB].root, directions[0], 40);
    add(hand, knuckle, (jk_point){22, -20, 0}, 11, 11); /* the web */
}

static void add_palm(const placement *hand)
{
    for (int finger = JK_INDEX; finger < JK_FINGER_COUNT; finger++) {
        jk_point knuckle = digits[finger].root;
        add(hand, (jk_point){0.45f * knuckle.x - 2, -78, 0}, knuckle, 17, 13);
    }
    add(hand, (jk_point){-23, -68, 5}, (jk_point){-36, -32, 4}, 16, 13); /* the heel */
}

/* Two capsules side by side, since a wrist is wider than it is thick. Returns the elbow. */
static jk_point add_forearm(const placement *hand)
{
    const jk_pose *pose = hand->pose;
    const jk_anatomy *anatomy = hand->anatomy;
    float side = jk_radians(pose->arm_side_deg), girth = pose->size * anatomy->arm_girth;
    jk_point direction = tip_and_roll((jk_point){sinf(side), cosf(side), 0},
                                      pose->pitch_deg + pose->arm_pitch_deg, pose->roll_deg);
    jk_point wrist = in_scene(hand, (jk_point){-5, -90, 0});
    jk_point elbow = jk_point_along(wrist, direction, FOREARM_MM * pose->size);
    jk_point end = elbow;
    float end_mm = 39 * girth;
    if (anatomy->has_dark_sleeve) {
        end = jk_point_along(wrist, direction, anatomy->cuff_mm);
        end_mm = 20 * girth;
        jk_scene_add_dark(hand->scene, jk_point_along(end, direction, 30), elbow, 36 * girth);
    }
    for (int bone = -1; bone <= 1; bone += 2) {
        jk_scene_add(hand->scene, jk_point_along(wrist, hand->x, 9.0f * (float)bone),
                     jk_point_along(end, hand->x, 4.0f * (float)bone), 19 * girth, end_mm);
    }
    if (anatomy->sleeve_mm > 0 && !anatomy->has_dark_sleeve) {
        jk_scene_add(hand->scene, jk_point_along(wrist, direction, anatomy->cuff_mm + 20), elbow,
                     28 * girth + anatomy->sleeve_mm, 42 * girth + anatomy->sleeve_mm);
    }
    return elbow;
}

static void enclose(jk_hand_bounds *bounds, jk_point point)
{
    bounds->low = (jk_point){JK_MIN(bounds->low.x, point.x), JK_MIN(bounds->low.y, point.y),
                             JK_MIN(bounds->low.z, point.z)};
    bounds->high = (jk_point){JK_MAX(bounds->high.x, point.x), JK_MAX(bounds->high.y, point.y),
                              JK_MAX(bounds->high.z, point.z)};
}

jk_hand_bounds jk_scene_add_hand(jk_scene *scene, const jk_anatomy *anatomy, const jk_pose *pose)
{
    placement hand = place(scene, anatomy, pose);
    int first = scene->capsule_count;
    add_thumb(&hand);
    for (int finger = JK_INDEX; finger < JK_FINGER_COUNT; finger++) {
        jk_point directions[BONES];
        aim_finger(&hand, (jk_finger)finger, directions);
        add_digit(&hand, (jk_finger)finger, directions);
    }
    add_palm(&hand);
    jk_hand_bounds bounds = {
        .low = hand.origin, .high = hand.origin, .has_dark_sleeve = anatomy->has_dark_sleeve};
    enclose(&bounds, in_scene(&hand, (jk_point){0, -55, 0}));
    for (int i = first; i < scene->capsule_count; i++) {
        enclose(&bounds, scene->capsules[i].to);
    }
    bounds.elbow = add_forearm(&hand);
    return bounds;
}

void jk_scene_add_upper_arm(jk_scene *scene, const jk_hand_bounds *hand, jk_point shoulder)
{
    if (hand->has_dark_sleeve) {
        jk_scene_add_dark(scene, hand->elbow, shoulder, 45);
    } else {
        jk_scene_add(scene, hand->elbow, shoulder, 40, 48);
    }
}
