/* Draws examples of a class's posture, and of postures that are no class's. */
#include "data/synth/posture.h"

#include "data/synth/anatomy.h"

#define OVERLAP_DRAWS 100
#define AIM_ERROR_DEG 40.0f /* the most by which an example misses its direction */

/* How far a pose may be from a posture. */
typedef struct {
    float bend, spread, heading_deg;
} margins;

static const margins looks_the_same = {0.05f, 0, AIM_ERROR_DEG};

/* Beyond these, a pose is clearly another posture. No spread makes it one. */
static const margins might_be_meant = {0.26f, 1, 75};

// clang-format off
/* Common postures, which are "none" wherever they are not a class. */
static const jk_posture everyday[] = {
    {{{0.6f, 1}, JK_STRAIGHT, JK_FOLDED, JK_FOLDED, JK_FOLDED}, .spread = JK_ANY}, /* pointing */
    {{{0, 0.2f}, JK_STRAIGHT, JK_FOLDED, JK_FOLDED, JK_FOLDED}, .spread = JK_ANY}, /* an L */
    {{{0, 0.2f}, JK_FOLDED, JK_FOLDED, JK_FOLDED, JK_FOLDED}, .spread = JK_ANY},   /* a thumb out */
    {{{0, 0.2f}, JK_FOLDED, JK_FOLDED, JK_FOLDED, JK_STRAIGHT}, .spread = JK_ANY}, /* "call me" */
    {{JK_ANY, JK_STRAIGHT, JK_FOLDED, JK_FOLDED, JK_STRAIGHT}, .spread = JK_ANY},  /* horns */
    /* Three fingers: without the index, and without the little finger. */
    {{{0.6f, 1}, {0.5f, 0.8f}, JK_STRAIGHT, JK_STRAIGHT, JK_STRAIGHT}, .spread = {0.4f, 1}},
    {{JK_FOLDED, JK_STRAIGHT, JK_STRAIGHT, JK_STRAIGHT, JK_TUCKED}, .spread = {0.4f, 1}},
};

static const jk_posture near_misses[] = {
    /* The OK sign: plain, with the other fingers curving over the ring, and with a tight ring. */
    {{{0.6f, 1}, {0.5f, 0.75f}, {0, 0.2f}, JK_STRAIGHT, JK_STRAIGHT}, JK_ANY, .pinch = true},
    {{{0.6f, 1}, {0.4f, 0.7f}, {0.1f, 0.4f}, {0.05f, 0.35f}, {0, 0.3f}}, JK_ANY, .pinch = true},
    {{{0.6f, 1}, {0.6f, 0.85f}, JK_STRAIGHT, JK_STRAIGHT, JK_STRAIGHT}, JK_ANY, .pinch = true},
    /* Three, counted with and without the thumb. */
    {{{0, 0.2f}, JK_STRAIGHT, JK_STRAIGHT, JK_TUCKED, JK_TUCKED}, .spread = {0.3f, 1}},
    {{{0.6f, 1}, JK_STRAIGHT, JK_STRAIGHT, {0, 0.25f}, {0.55f, 1}}, .spread = {0.15f, 1}},
    /* Pointing, horns and "call me", made loosely. */
    {{{0.4f, 1}, {0, 0.25f}, {0.6f, 1}, JK_TUCKED, JK_TUCKED}, .spread = JK_ANY},
    {{JK_ANY, {0, 0.2f}, {0.55f, 1}, {0.55f, 1}, {0, 0.25f}}, .spread = JK_ANY},
    {{{0, 0.25f}, JK_TUCKED, JK_TUCKED, JK_TUCKED, {0, 0.4f}}, .spread = JK_ANY},
};
// clang-format on

size_t jk_posture_set_size(const jk_posture_set *posture_set)
{
    size_t count = 0;
    for (size_t label = 0; label < posture_set->class_count; label++) {
        count += posture_set->variant_count[label] > 0;
    }
    return count;
}

bool jk_posture_set_has_direction(const jk_posture_set *posture_set, jk_direction direction)
{
    for (size_t label = 0; label < posture_set->class_count; label++) {
        for (size_t variant = 0; variant < posture_set->variant_count[label]; variant++) {
            if (posture_set->variants[label][variant].direction == direction) {
                return true;
            }
        }
    }
    return false;
}

static float heading_deg(jk_direction direction)
{
    return 90 * (float)(direction - JK_DIRECTION_UP);
}

static void draw_from(const jk_posture *posture, jk_random *random, jk_pose *pose)
{
    for (int i = 0; i < JK_FINGER_COUNT; i++) {
        pose->bend[i] = jk_random_uniform(random, posture->bend[i].low, posture->bend[i].high);
    }
    pose->spread = jk_random_uniform(random, posture->spread.low, posture->spread.high);
    pose->pinch = posture->pinch;
    if (posture->direction != JK_DIRECTION_ANY) {
        float error_deg = jk_random_within(random, AIM_ERROR_DEG / 2);
        error_deg += jk_random_within(random, AIM_ERROR_DEG / 2);
        jk_pose_aim(pose, heading_deg(posture->direction) + error_deg);
    }
}

void jk_posture_set_draw(const jk_posture_set *posture_set, size_t label, jk_random *random,
                         jk_pose *pose)
{
    uint32_t variant = jk_random_below(random, (uint32_t)posture_set->variant_count[label]);
    draw_from(&posture_set->variants[label][variant], random, pose);
}

void jk_posture_set_draw_usual(const jk_posture_set *posture_set, size_t label, jk_random *random,
                               jk_pose *pose)
{
    draw_from(&posture_set->variants[label][0], random, pose);
}

static float middle_of(jk_range range)
{
    return (range.low + range.high) / 2;
}

void jk_posture_set_typical(const jk_posture_set *posture_set, size_t label, jk_pose *pose)
{
    const jk_posture *posture = &posture_set->variants[label][0];
    for (int i = 0; i < JK_FINGER_COUNT; i++) {
        pose->bend[i] = middle_of(posture->bend[i]);
    }
    pose->spread = middle_of(posture->spread);
    pose->pinch = posture->pinch;
    if (posture->direction != JK_DIRECTION_ANY) {
        jk_pose_aim(pose, heading_deg(posture->direction));
    }
}

static bool is_within(float value, jk_range range, float margin)
{
    return value >= range.low - margin && value <= range.high + margin;
}

static bool matches(const jk_posture *posture, const jk_pose *pose, margins margin)
{
    bool same = is_within(pose->spread, posture->spread, margin.spread);
    for (int i = 0; i < JK_FINGER_COUNT; i++) {
        same &= is_within(pose->bend[i], posture->bend[i], margin.bend);
    }
    return same && (posture->direction == JK_DIRECTION_ANY ||
                    fabsf(remainderf(jk_pose_heading_deg(pose) - heading_deg(posture->direction),
                                     360)) <= margin.heading_deg);
}

static bool matches_class(const jk_posture_set *posture_set, size_t label, const jk_pose *pose,
                          margins margin)
{
    for (size_t variant = 0; variant < posture_set->variant_count[label]; variant++) {
        if (matches(&posture_set->variants[label][variant], pose, margin)) {
            return true;
        }
    }
    return false;
}

bool jk_posture_set_includes(const jk_posture_set *posture_set, size_t label, size_t other)
{
    jk_random random = {0};
    int shared = 0;
    for (int i = 0; posture_set->variant_count[other] > 0 && i < OVERLAP_DRAWS; i++) {
        jk_pose pose = {.size = 1, .roll_deg = 360.0f * (float)i / OVERLAP_DRAWS};
        jk_posture_set_draw(posture_set, other, &random, &pose);
        shared += matches_class(posture_set, label, &pose, looks_the_same);
    }
    return 3 * shared > 2 * OVERLAP_DRAWS;
}

static bool resembles_a_class(const jk_posture_set *posture_set, const jk_pose *pose)
{
    for (size_t label = 0; label < posture_set->class_count; label++) {
        if (matches_class(posture_set, label, pose, might_be_meant)) {
            return true;
        }
    }
    return posture_set->lookalikes >> jk_pose_finger_pattern(pose) & 1;
}

/* A class's fingers, pointing anywhere. False if no class has a direction, and often if one has. */
static bool draw_misdirected(const jk_posture_set *posture_set, jk_random *random, jk_pose *pose)
{
    const jk_posture *directed[JK_DECISION_MAX_CLASSES * JK_MAX_POSTURE_VARIANTS];
    uint32_t count = 0;
    for (size_t label = 0; label < posture_set->class_count; label++) {
        for (size_t variant = 0; variant < posture_set->variant_count[label]; variant++) {
            if (posture_set->variants[label][variant].direction != JK_DIRECTION_ANY) {
                directed[count++] = &posture_set->variants[label][variant];
            }
        }
    }
    if (count == 0 || jk_random_chance(random, 0.7f)) {
        return false;
    }
    draw_from(directed[jk_random_below(random, count)], random, pose);
    jk_pose_aim(pose, jk_random_within(random, 180));
    return true;
}

static jk_posture draw_any_posture(jk_random *random)
{
    if (jk_random_chance(random, 0.75f)) {
        return everyday[jk_random_below(random, JK_COUNT(everyday))];
    }
    jk_posture posture = {.spread = {0.3f, 1}};
    for (int i = 0; i < JK_FINGER_COUNT; i++) {
        posture.bend[i] =
            jk_random_chance(random, 0.5f) ? (jk_range)JK_STRAIGHT : (jk_range)JK_FOLDED;
    }
    return posture;
}

static jk_posture draw_near_miss(jk_random *random)
{
    return near_misses[jk_random_below(random, JK_COUNT(near_misses))];
}

static bool draw_no_class(const jk_posture_set *posture_set, jk_posture (*choose)(jk_random *),
                          jk_random *random, jk_pose *pose)
{
    for (int attempt = 0; posture_set->knows_every_gesture && attempt < 32; attempt++) {
        jk_pose candidate = *pose;
        if (!draw_misdirected(posture_set, random, &candidate)) {
            jk_posture posture = choose(random);
            draw_from(&posture, random, &candidate);
        }
        if (!resembles_a_class(posture_set, &candidate)) {
            *pose = candidate;
            return true;
        }
    }
    return false;
}

bool jk_posture_set_draw_other(const jk_posture_set *posture_set, jk_random *random, jk_pose *pose)
{
    return draw_no_class(posture_set, draw_any_posture, random, pose);
}

bool jk_posture_set_draw_near_miss(const jk_posture_set *posture_set, jk_random *random,
                                   jk_pose *pose)
{
    return draw_no_class(posture_set, draw_near_miss, random, pose);
}
