/* Picks the surface that is most likely a hand, and finds which way it points and where it ends. */
#include "arm_ends.h"
#include "cell_sums.h"
#include "janken/hand.h"

enum {
    MAX_CANDIDATES = 5,
    MAX_MEASURED = 200, /* cells of one; a larger one is sampled, which bounds the cost */
    REACH_MM = 140,     /* how far behind its nearest point a candidate is followed */
    DOUBT_VOTES = 40,   /* fingers point up, unless the arm wins by more votes a cell than this */

    /* The nearest candidate wins, after a penalty is added to its distance for each way in which it
     * is unlike a hand. */
    MIN_AREA_MM2 = 1200,
    SMALL_AREA_MM2 = 2200,
    SMALL_SETBACK_MM = 150,
    LARGE_AREA_MM2 = 36000,
    MM2_PER_SETBACK_MM = 150,
    USUAL_EDGE_PERCENT = 20,
    SETBACK_MM_PER_EDGE_PERCENT = 16,
    USUAL_OFFSET_Q8 = 150, /* from the middle of the view, whose edge is 256 */
    SETBACK_MM_PER_OFFSET = 4,

    ONE_Q14 = 1 << 14,
};

/* A blob, measured at the distance of its nearest point. Cells are numbered from 0. */
typedef struct {
    jk_cell_sample sample;
    jk_vector_2d cell_mm_q4;
    int32_t front_count, edge_count; /* cells that may be hand; cells at the edge of the view */
    jk_vector_2d up_q14;
    jk_vector_2d centre_q8;
    int32_t distance_mm;
    bool clipped;
} candidate;

/* Straight up for a vector of no length. */
static jk_vector_2d unit_q14(int64_t x, int64_t y)
{
    while (x > ONE_Q14 || x < -ONE_Q14 || y > ONE_Q14 || y < -ONE_Q14) {
        x /= 2;
        y /= 2;
    }
    int32_t length = jk_square_root((uint32_t)(x * x + y * y));
    return length == 0
               ? (jk_vector_2d){0, -ONE_Q14}
               : (jk_vector_2d){(int32_t)x * ONE_Q14 / length, (int32_t)y * ONE_Q14 / length};
}

/* The votes say roughly where the arm is. Multiplying by the blob's covariance then pulls that
 * direction towards its long axis, as strongly as it has one. */
static jk_vector_2d find_direction(const jk_shape_sums *sums, jk_vector_2d cell_mm_q4)
{
    jk_mass all = sums->all, arm = sums->arm;
    int64_t n = all.weight;
    int64_t away_x = (int64_t)all.x * arm.weight - arm.x * n,
            away_y = (int64_t)all.y * arm.weight - arm.y * n;
    jk_vector_2d away = unit_q14(away_x, away_y);
    int64_t cxx = sums->xx * n - all.x * all.x, cxy = sums->xy * n - all.x * all.y,
            cyy = sums->yy * n - all.y * all.y;
    jk_vector_2d axis = unit_q14(cxx * away.x + cxy * away.y, cxy * away.x + cyy * away.y);
    if (away_x * axis.x + away_y * axis.y < DOUBT_VOTES * n * n * axis.y) {
        axis = (jk_vector_2d){-axis.x, -axis.y};
    }
    return unit_q14((int64_t)axis.x * cell_mm_q4.x, (int64_t)axis.y * cell_mm_q4.y);
}

/* The centre of what lies within a hand's length of the tip. The nearest part alone would not do:
 * when the hand is shown sideways, the forearm is as near as the hand, or nearer. */
static void find_centre(candidate *hand)
{
    jk_hand_sums sums = jk_sum_hand(
        &hand->sample, (int32_t)((int64_t)hand->up_q14.x * hand->cell_mm_q4.x / ONE_Q14),
        (int32_t)((int64_t)hand->up_q14.y * hand->cell_mm_q4.y / ONE_Q14));
    int32_t weight = jk_max_i32(sums.mass.weight, 1);
    hand->centre_q8 =
        (jk_vector_2d){256 * sums.mass.x / weight + 128, 256 * sums.mass.y / weight + 128};
    hand->distance_mm = sums.depth_sum / weight;
    hand->clipped = sums.clipped;
}

static int32_t front_area_mm2(const candidate *hand)
{
    int64_t area = (int64_t)hand->front_count * hand->cell_mm_q4.x * hand->cell_mm_q4.y / 256;
    return area < INT32_MAX ? (int32_t)area : INT32_MAX;
}

/* INT32_MAX for what cannot be a hand. */
static int32_t handicapped_distance_mm(const candidate *hand)
{
    int32_t area_mm2 = front_area_mm2(hand);
    if (area_mm2 < MIN_AREA_MM2) {
        return INT32_MAX;
    }
    const jk_grid *grid = hand->sample.grid;
    int32_t edge_percent = 100 * hand->edge_count / hand->sample.blob.count;
    int32_t offset_q8 = jk_max_i32(jk_abs_i32(2 * hand->centre_q8.x / grid->width - 256),
                                   jk_abs_i32(2 * hand->centre_q8.y / grid->height - 256));
    return hand->sample.blob.near_mm + (area_mm2 < SMALL_AREA_MM2 ? SMALL_SETBACK_MM : 0) +
           jk_max_i32(0, area_mm2 - LARGE_AREA_MM2) / MM2_PER_SETBACK_MM +
           jk_max_i32(0, edge_percent - USUAL_EDGE_PERCENT) * SETBACK_MM_PER_EDGE_PERCENT +
           jk_max_i32(0, offset_q8 - USUAL_OFFSET_Q8) * SETBACK_MM_PER_OFFSET;
}

/* A hand hardly fits a coarse sensor's view. Its fingers often leave it, and most cells of its arm
 * are rims, so both count for less than depth does. */
static jk_arm_votes votes_for(jk_preprocess_kind kind, const jk_sensor *sensor)
{
    return kind != JK_PREPROCESS_HAND_V1 && jk_sensor_is_coarse(sensor)
               ? (jk_arm_votes){.depth_mm = 0, .edge = 80, .rim = -60}
               : (jk_arm_votes){.depth_mm = 40, .edge = 110, .rim = -120};
}

static candidate measure(const jk_grid *grid, jk_blob blob, jk_preprocess_kind kind,
                         jk_arm_votes votes)
{
    candidate hand = {
        .sample = {grid, blob, (blob.count + MAX_MEASURED - 1) / MAX_MEASURED, votes},
        .cell_mm_q4 = {(int32_t)((int64_t)blob.near_mm * grid->slope_x_q16 >> 12),
                       (int32_t)((int64_t)blob.near_mm * grid->slope_y_q16 >> 12)},
    };
    jk_shape_sums shape = jk_sum_shape(&hand.sample);
    hand.front_count = shape.front_count * hand.sample.stride;
    hand.edge_count = shape.edge_count * hand.sample.stride;
    hand.up_q14 = find_direction(&shape, hand.cell_mm_q4);
    if (kind != JK_PREPROCESS_HAND_V1 &&
        jk_arm_is_reversed(grid, &blob, hand.cell_mm_q4, hand.up_q14)) {
        hand.up_q14 = (jk_vector_2d){-hand.up_q14.x, -hand.up_q14.y};
    }
    find_centre(&hand);
    return hand;
}

jk_hand jk_hand_find(const jk_preprocess *settings, const jk_sensor *sensor,
                     const uint16_t *frame_mm, void *scratch)
{
    jk_grid grid = jk_grid_make(settings, sensor, frame_mm, scratch);
    const jk_arm_votes votes = votes_for(settings->kind, sensor);
    jk_hand best = {0};
    int32_t best_mm = INT32_MAX;
    for (int i = 0; i < MAX_CANDIDATES; i++) {
        jk_blob blob =
            jk_grid_take_blob(&grid, jk_min_i32(best_mm, settings->far_mm + 1), REACH_MM);
        if (blob.count == 0) {
            break;
        }
        if (blob.is_remainder) {
            continue;
        }
        candidate hand = measure(&grid, blob, settings->kind, votes);
        int32_t handicapped_mm = handicapped_distance_mm(&hand);
        if (handicapped_mm < best_mm) {
            best_mm = handicapped_mm;
            best = (jk_hand){
                .found = true,
                .clipped = hand.clipped,
                .distance_mm = (uint16_t)hand.distance_mm,
                .area_cm2 = (uint16_t)jk_min_i32(front_area_mm2(&hand) / 100, UINT16_MAX),
                .x_q8 = hand.centre_q8.x * grid.pool_x,
                .y_q8 = hand.centre_q8.y * grid.pool_y,
                .up_x_q14 = (int16_t)hand.up_q14.x,
                .up_y_q14 = (int16_t)hand.up_q14.y,
            };
        }
        if (front_area_mm2(&hand) > LARGE_AREA_MM2) {
            break; /* a body or a wall, and hands are shown in front of those */
        }
    }
    return best;
}
