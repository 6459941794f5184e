/* Measures the nearest thing that is not background. The finder's hand alone would not do for
 * motions, because it lets go of a hand at the edge of the view, which is where a swipe ends. */
#include "depth.h"
#include "janken/motion.h"

enum {
    /* The background moves this far a step towards what a cell shows. It comes nearer faster, so
     * that an outline which flickers between an object and the wall settles on the object. */
    NEARER_MM = 16,
    FURTHER_MM = 4,
    MARGIN_MM = 50,

    NEIGHBOUR_MM = 90, /* a zone with no neighbours within this is a false return */
    OUTLINE_MM = 25,
    FRONT_MM = 70,
    SOLID_MM = 120, /* behind this the subject fades out, so that its measures do not jump */
    DEPTH_MM = 220,
    SUBJECT_REACH_MM = 300,
    HAND_PART_MM = 105,
    HAND_BAND_MM = 150,
    FULL_WEIGHT = 16,
};

typedef struct {
    int32_t x, y, z;
} point_mm;

typedef struct {
    const uint16_t *first;
    jk_frame_walk walk;
    int32_t width, height, slope_x_q16, slope_y_q16;
    int32_t pool_x, pool_y; /* zones in a cell of the background */
    int32_t near_mm, far_mm, marker, neighbours, last_mm;
    point_mm hand; /* z is 0 if none was found */
    uint16_t *background_mm;
} scene;

/* Weighted sums over zones, of places relative to the subject's nearest one. */
typedef struct {
    int32_t weight, x, y, z;
    int64_t xx, xy, yy, xz, yz;
} moments;

/* Beyond every range for a zone that has no distance in range, or is outside the frame. */
static int32_t distance_at(const scene *s, int32_t x, int32_t y)
{
    if (x < 0 || y < 0 || x >= s->width || y >= s->height) {
        return JK_NO_RETURN;
    }
    int32_t mm = s->first[x * s->walk.right + y * s->walk.down];
    return mm < s->near_mm || mm > s->far_mm || mm == s->marker ? (int32_t)JK_NO_RETURN : mm;
}

/* `x_q8` and `y_q8` are in 256ths of a zone. */
static point_mm point_of(const scene *s, int32_t x_q8, int32_t y_q8, int32_t mm)
{
    int32_t across_q14 = (x_q8 - 128 * s->width) * s->slope_x_q16 / 1024;
    int32_t down_q14 = (y_q8 - 128 * s->height) * s->slope_y_q16 / 1024;
    return (point_mm){across_q14 * mm / 16384, down_q14 * mm / 16384, mm};
}

static point_mm zone_point(const scene *s, int32_t x, int32_t y, int32_t mm)
{
    return point_of(s, 256 * x + 128, 256 * y + 128, mm);
}

static bool is_within_reach(point_mm a, point_mm b)
{
    return jk_abs_i32(a.x - b.x) < SUBJECT_REACH_MM && jk_abs_i32(a.y - b.y) < SUBJECT_REACH_MM;
}

static bool is_on_found_hand(const scene *s, int32_t x, int32_t y, int32_t mm)
{
    return s->hand.z > 0 && jk_abs_i32(mm - s->hand.z) < HAND_BAND_MM &&
           is_within_reach(zone_point(s, x, y, mm), s->hand);
}

static uint16_t *background_at(const scene *s, int32_t x, int32_t y)
{
    return &s->background_mm[y / s->pool_y * JK_MOTION_BACKGROUND_SIDE + x / s->pool_x];
}

static bool is_foreground(const scene *s, int32_t x, int32_t y, int32_t mm)
{
    if (mm >= *background_at(s, x, y) - MARGIN_MM && !is_on_found_hand(s, x, y, mm)) {
        return false;
    }
    static const int8_t around[8][2] = {{0, 1},  {-1, 0}, {1, 0},   {0, -1},
                                        {-1, 1}, {1, 1},  {-1, -1}, {1, -1}};
    /* A subject that was just as far counts as a neighbour. */
    int32_t missing = s->neighbours - (jk_abs_i32(mm - s->last_mm) < NEIGHBOUR_MM);
    for (int32_t i = 0; i < 8 && missing > 0; i++) {
        missing -=
            jk_abs_i32(distance_at(s, x + around[i][0], y + around[i][1]) - mm) < NEIGHBOUR_MM;
    }
    return missing == 0;
}

/* The hand that the finder found never becomes background, however long it is held. */
static void update_cell(const scene *s, int32_t left, int32_t top, bool started)
{
    int32_t empty_mm = s->far_mm + MARGIN_MM + 1, nearest_mm = empty_mm;
    for (int32_t y = top; y < top + s->pool_y; y++) {
        for (int32_t x = left; x < left + s->pool_x; x++) {
            nearest_mm = jk_min_i32(nearest_mm, distance_at(s, x, y));
        }
    }
    uint16_t *cell_mm = background_at(s, left, top);
    if (is_on_found_hand(s, left + s->pool_x / 2, top + s->pool_y / 2, nearest_mm)) {
        nearest_mm = started ? jk_max_i32(nearest_mm, *cell_mm) : empty_mm;
    }
    int32_t change_mm = jk_min_i32(jk_max_i32(nearest_mm - *cell_mm, -NEARER_MM), FURTHER_MM);
    *cell_mm = (uint16_t)(started ? *cell_mm + change_mm : nearest_mm);
}

/* z is JK_NO_RETURN if there is no foreground. */
static point_mm find_nearest(const scene *s)
{
    point_mm nearest = {.z = JK_NO_RETURN};
    for (int32_t y = 0; y < s->height; y++) {
        for (int32_t x = 0; x < s->width; x++) {
            int32_t mm = distance_at(s, x, y);
            if (mm < nearest.z && is_foreground(s, x, y, mm)) {
                nearest = zone_point(s, x, y, mm);
            }
        }
    }
    return nearest;
}

static void add_zone(moments *sums, point_mm at, int32_t weight)
{
    int32_t x = weight * at.x, y = weight * at.y;
    sums->weight += weight;
    sums->x += x;
    sums->y += y;
    sums->z += weight * at.z;
    sums->xx += (int64_t)x * at.x;
    sums->xy += (int64_t)x * at.y;
    sums->yy += (int64_t)y * at.y;
    sums->xz += (int64_t)x * at.z;
    sums->yz += (int64_t)y * at.z;
}

static int32_t outline_sides(const scene *s, int32_t x, int32_t y, int32_t mm)
{
    mm += OUTLINE_MM;
    return (distance_at(s, x - 1, y) > mm) + (distance_at(s, x + 1, y) > mm) +
           (distance_at(s, x, y - 1) > mm) + (distance_at(s, x, y + 1) > mm);
}

typedef struct {
    moments whole, front, hand;
    point_mm low, high;
    int32_t outline, at_edge[4]; /* in zones */
} subject_sums;

static void add_to_subject(subject_sums *sums, const scene *s, int32_t x, int32_t y, point_mm at)
{
    int32_t weight = FULL_WEIGHT * (DEPTH_MM - at.z) / (DEPTH_MM - SOLID_MM);
    add_zone(&sums->whole, at, jk_min_i32(weight, FULL_WEIGHT));
    if (at.z < FRONT_MM) {
        add_zone(&sums->front, at, FULL_WEIGHT * (FRONT_MM - at.z) / FRONT_MM);
    }
    if (weight >= FULL_WEIGHT / 2) {
        sums->low = (point_mm){jk_min_i32(sums->low.x, at.x), jk_min_i32(sums->low.y, at.y), 0};
        sums->high = (point_mm){jk_max_i32(sums->high.x, at.x), jk_max_i32(sums->high.y, at.y), 0};
        sums->at_edge[0] += x == 0;
        sums->at_edge[1] += x == s->width - 1;
        sums->at_edge[2] += y == 0;
        sums->at_edge[3] += y == s->height - 1;
    }
}

static void sum_subject(subject_sums *sums, const scene *s, point_mm nearest)
{
    bool agrees = s->hand.z > 0 && jk_abs_i32(s->hand.z - nearest.z) < HAND_BAND_MM &&
                  is_within_reach(s->hand, nearest);
    point_mm hand = agrees ? s->hand : nearest;
    for (int32_t y = 0; y < s->height; y++) {
        for (int32_t x = 0; x < s->width; x++) {
            int32_t mm = distance_at(s, x, y);
            if (mm < nearest.z || mm >= nearest.z + DEPTH_MM || !is_foreground(s, x, y, mm)) {
                continue;
            }
            point_mm zone = zone_point(s, x, y, mm);
            if (!is_within_reach(zone, nearest)) {
                continue;
            }
            point_mm at = {zone.x - nearest.x, zone.y - nearest.y, mm - nearest.z};
            add_to_subject(sums, s, x, y, at);
            int32_t across = zone.x - hand.x, down = zone.y - hand.y;
            if (across * across + down * down < HAND_PART_MM * HAND_PART_MM &&
                at.z < HAND_BAND_MM) {
                add_zone(&sums->hand, at, FULL_WEIGHT);
                sums->outline += outline_sides(s, x, y, mm);
            }
        }
    }
}

static int16_t to_mm(int64_t value)
{
    return (int16_t)(value < -INT16_MAX ? -INT16_MAX : value > INT16_MAX ? INT16_MAX : value);
}

static point_mm mean_of(const moments *sums, point_mm origin)
{
    int32_t weight = jk_max_i32(sums->weight, 1);
    return (point_mm){origin.x + sums->x / weight, origin.y + sums->y / weight,
                      origin.z + sums->z / weight};
}

static int32_t covariance(const moments *sums, int64_t products, int32_t a, int32_t b)
{
    int64_t weight = jk_max_i32(sums->weight, 1);
    return (int32_t)((products * weight - (int64_t)a * b) / (weight * weight));
}

static int16_t size_of(const moments *sums, int32_t zone_mm_q4)
{
    return to_mm((int64_t)jk_square_root((uint32_t)sums->weight * 16) * zone_mm_q4 / 256);
}

/* Writes the six measures from a size to its tilts. */
static void write_shape(int16_t *mm, const moments *sums, int32_t zone_mm_q4)
{
    int32_t spread_x = jk_square_root((uint32_t)covariance(sums, sums->xx, sums->x, sums->x));
    int32_t spread_y = jk_square_root((uint32_t)covariance(sums, sums->yy, sums->y, sums->y));
    mm[0] = size_of(sums, zone_mm_q4);
    mm[1] = to_mm(spread_x);
    mm[2] = to_mm(spread_y);
    mm[3] = to_mm(covariance(sums, sums->xy, sums->x, sums->y) / (spread_y + 1));
    mm[4] = to_mm(covariance(sums, sums->xz, sums->x, sums->z) / (spread_x + 1));
    mm[5] = to_mm(covariance(sums, sums->yz, sums->y, sums->z) / (spread_y + 1));
}

static void write_subject(int16_t *mm, const subject_sums *sums, const scene *s, point_mm nearest)
{
    point_mm whole = mean_of(&sums->whole, nearest), front = mean_of(&sums->front, nearest);
    point_mm hand = mean_of(&sums->hand, nearest);
    const int32_t places[] = {
        [JK_SUBJECT_NEAR] = nearest.z,
        [JK_SUBJECT_X] = whole.x,
        [JK_SUBJECT_Y] = whole.y,
        [JK_SUBJECT_Z] = whole.z,
        [JK_SUBJECT_FRONT_X] = front.x,
        [JK_SUBJECT_FRONT_Y] = front.y,
        [JK_SUBJECT_HAND_X] = hand.x,
        [JK_SUBJECT_HAND_Y] = hand.y,
        [JK_SUBJECT_LEFT] = nearest.x + sums->low.x,
        [JK_SUBJECT_RIGHT] = nearest.x + sums->high.x,
        [JK_SUBJECT_TOP] = nearest.y + sums->low.y,
        [JK_SUBJECT_BOTTOM] = nearest.y + sums->high.y,
        [JK_SUBJECT_HAND_Z] = hand.z,
    };
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        mm[i] = to_mm(places[i]);
    }
    int32_t zone_mm_q4 = (s->slope_x_q16 + s->slope_y_q16) / 16 * whole.z / 512;
    mm[JK_SUBJECT_FRONT_SIZE] = size_of(&sums->front, zone_mm_q4);
    write_shape(mm + JK_SUBJECT_SIZE, &sums->whole, zone_mm_q4);
    write_shape(mm + JK_SUBJECT_HAND_SIZE, &sums->hand, zone_mm_q4);
    mm[JK_SUBJECT_HAND_OUTLINE] = to_mm((int64_t)sums->outline * zone_mm_q4 / 16);
    for (int i = 0; i < 4; i++) {
        mm[JK_SUBJECT_AT_LEFT + i] = to_mm((int64_t)sums->at_edge[i] * zone_mm_q4 / 16);
    }
}

void jk_subject_find(jk_subject *subject, jk_motion_background *background,
                     const jk_preprocess *settings, const jk_sensor *sensor,
                     const uint16_t *frame_mm, const jk_hand *hand)
{
    jk_sensor upright = jk_sensor_upright(sensor);
    jk_frame_walk walk = jk_upright_walk(sensor);
    scene s = {
        .first = frame_mm + walk.first,
        .walk = walk,
        .width = upright.width,
        .height = upright.height,
        .slope_x_q16 = jk_zone_slope_q16(upright.fov_x_cdeg, upright.width),
        .slope_y_q16 = jk_zone_slope_q16(upright.fov_y_cdeg, upright.height),
        .pool_x = (upright.width - 1) / JK_MOTION_BACKGROUND_SIDE + 1,
        .pool_y = (upright.height - 1) / JK_MOTION_BACKGROUND_SIDE + 1,
        .near_mm = settings->near_mm,
        .far_mm = settings->far_mm,
        .marker = sensor->no_return_mm,
        .neighbours = jk_sensor_is_coarse(sensor) ? 1 : 3,
        .last_mm = subject->mm[JK_SUBJECT_NEAR] > 0 ? subject->mm[JK_SUBJECT_NEAR] : -NEIGHBOUR_MM,
        .background_mm = background->cell_mm,
    };
    s.hand = point_of(&s, hand->x_q8, hand->y_q8, hand->distance_mm);
    for (int32_t y = 0; y < s.height; y += s.pool_y) {
        for (int32_t x = 0; x < s.width; x += s.pool_x) {
            update_cell(&s, x, y, background->started);
        }
    }
    background->started = true;

    *subject = (jk_subject){0};
    point_mm nearest = find_nearest(&s);
    if (nearest.z != JK_NO_RETURN) {
        subject_sums sums = {0};
        sum_subject(&sums, &s, nearest);
        write_subject(subject->mm, &sums, &s, nearest);
    }
}
