#include "data/synth/camera.h"

#include <string.h>

#include "base/memory.h"
#include "janken/preprocess.h"

#define SURFACE_MM 35.0f /* returns nearer together than this are one peak to the sensor */
#define MIN_RANGE_MM 30.0f
#define MAX_RAY_COLUMNS JK_SENSOR_MAX_SIDE /* a smaller sensor has at most 192 */

/* A zone's nearest and furthest surfaces, and the share of it that the nearest covers. */
typedef struct {
    float near_mm, far_mm;
    float cover;
} echo;

/* A frame is made a row of zones at a time, so that most of the steps are vector code. */
typedef struct {
    float nearest_mm[MAX_RAY_COLUMNS], furthest_mm[MAX_RAY_COLUMNS];
    float true_mm[JK_SENSOR_MAX_SIDE];
    uint64_t bits[JK_SENSOR_MAX_SIDE]; /* random */
} zone_row;

jk_camera jk_camera_typical(void)
{
    return (jk_camera){
        .cover = 0.4f,
        .pull_mm = 10,
        .flying = 0.03f,
        .edge_loss = 0.1f,
        .loss = 0.005f,
        .noise_mm = 3,
        .range_mm = 6000,
    };
}

/* From 0 to `most`, and usually small. */
static float draw_fault(jk_random *random, float most)
{
    float share = jk_random_uniform(random, 0, 1);
    return most * share * share * share;
}

jk_camera jk_camera_draw(const jk_sensor *sensor, jk_random *random)
{
    /* A wide zone sees a finger and the wall behind it at once, and the finger's return is
     * stronger. */
    bool coarse = jk_sensor_is_coarse(sensor);
    jk_camera camera = {0};
    camera.cover = jk_random_uniform(random, 0.05f, coarse ? 0.45f : 0.8f);
    camera.pull_mm = coarse ? jk_random_uniform(random, 0, 70) : draw_fault(random, 40);
    camera.flying = draw_fault(random, coarse ? 0.05f : 0.3f);
    camera.edge_loss = draw_fault(random, coarse ? 0.15f : 0.6f);
    camera.loss = draw_fault(random, !coarse && jk_random_chance(random, 0.2f) ? 0.3f : 0.04f);
    camera.specks = draw_fault(random, 0.004f);
    camera.noise_mm = 1.5f + draw_fault(random, 9);
    camera.range_mm = jk_random_uniform(random, 2000, 8000);
    return camera;
}

void jk_camera_diversify(jk_camera *camera, const jk_sensor *sensor, jk_random *random)
{
    if (!jk_sensor_is_coarse(sensor)) {
        camera->is_blurred = jk_random_chance(random, 0.1f);
        camera->cover = camera->is_blurred ? jk_random_uniform(random, 0.3f, 0.6f) : camera->cover;
        return;
    }
    float kind = jk_random_uniform(random, 0, 1);
    if (kind < 0.45f) {
        /* A VL53L8CX loses few zones. Light falls with the square of distance, so a sliver of a
         * finger outshines a far wall. */
        *camera = (jk_camera){.range_mm = camera->range_mm, .specks = camera->specks};
        camera->noise_mm = jk_random_uniform(random, 1.5f, 4);
        camera->cover = jk_random_uniform(random, 0, 0.15f);
        camera->pull_mm = jk_random_uniform(random, 0, 70);
        camera->is_blurred = jk_random_chance(random, 0.7f);
        camera->merge_mm = jk_random_uniform(random, 50, 250);
        camera->bowl = jk_random_uniform(random, 0, 0.7f);
    } else if (kind < 0.9f) {
        /* A sensor that reports whatever fills most of a zone. */
        camera->cover = jk_random_uniform(random, 0.25f, 0.55f);
        camera->pull_mm = jk_random_uniform(random, 0, 20);
        camera->edge_loss = jk_random_uniform(random, 0, 0.15f);
    }
}

void jk_camera_weaken_returns(jk_camera *camera, jk_random *random)
{
    camera->noise_mm = jk_random_uniform(random, 4, 28);
    camera->specks = draw_fault(random, 0.1f);
    camera->crosstalk = jk_random_uniform(random, 0, 0.2f);
}

/* The rays that a zone sees along one axis. A blurred zone sees one more on each side. */
static jk_ray_span rays_of_zone(const jk_camera *camera, int zone, int across, int count)
{
    return (jk_ray_span){JK_MAX(zone * across - camera->is_blurred, 0),
                         JK_MIN((zone + 1) * across + camera->is_blurred, count)};
}

/* Finds the nearest and the furthest depth in each column of these rows. */
JK_ALSO_FOR_AVX2 static void find_extremes(zone_row *row, const jk_rays *rays, jk_ray_span rows)
{
    const float *first_mm = rays->depth_mm + rows.first * rays->stride;
    memcpy(row->nearest_mm, first_mm, (size_t)rays->columns * sizeof *first_mm);
    memcpy(row->furthest_mm, first_mm, (size_t)rays->columns * sizeof *first_mm);
    for (int y = rows.first + 1; y < rows.end; y++) {
        const float *depth_mm = rays->depth_mm + y * rays->stride;
#pragma omp simd
        for (int x = 0; x < rays->columns; x++) {
            row->nearest_mm[x] = jk_smaller(row->nearest_mm[x], depth_mm[x]);
            row->furthest_mm[x] = jk_larger(row->furthest_mm[x], depth_mm[x]);
        }
    }
}

static echo zone_echo(const zone_row *row, const jk_rays *rays, jk_ray_span rows,
                      jk_ray_span columns)
{
    float nearest_mm = row->nearest_mm[columns.first];
    float furthest_mm = row->furthest_mm[columns.first];
    for (int x = columns.first + 1; x < columns.end; x++) {
        nearest_mm = jk_smaller(nearest_mm, row->nearest_mm[x]);
        furthest_mm = jk_larger(furthest_mm, row->furthest_mm[x]);
    }
    if (furthest_mm < nearest_mm + SURFACE_MM) {
        return (echo){(nearest_mm + furthest_mm) / 2, furthest_mm, 1};
    }
    float sum_mm = 0, count = 0;
    for (int y = rows.first; y < rows.end; y++) {
        for (int x = columns.first; x < columns.end; x++) {
            float mm = rays->depth_mm[y * rays->stride + x];
            float is_near = (float)(mm < nearest_mm + 2 * SURFACE_MM);
            sum_mm += is_near * mm;
            count += is_near;
        }
    }
    int ray_count = (rows.end - rows.first) * (columns.end - columns.first);
    return (echo){sum_mm / count, furthest_mm, count / (float)ray_count};
}

/* The true distance that a zone reports, or JK_NOTHING_MM. */
static float resolve(const jk_camera *camera, echo zone, jk_random *random)
{
    if (camera->crosstalk > 0 && zone.cover > camera->cover) {
        /* That light has travelled no distance, so the weaker a return, the nearer it reads. */
        float light = zone.cover * jk_random_uniform(random, 0.6f, 1.4f);
        return zone.near_mm * light / (light + camera->crosstalk);
    }
    if (zone.cover == 1) {
        return zone.near_mm;
    }
    if (zone.far_mm < zone.near_mm + camera->merge_mm) {
        float near = zone.cover * zone.far_mm * zone.far_mm;
        float far = (1 - zone.cover) * zone.near_mm * zone.near_mm;
        return jk_mix(zone.near_mm, zone.far_mm, far / (near + far));
    }
    float chance = jk_random_uniform(random, 0, 1);
    if (chance < camera->edge_loss) {
        return JK_NOTHING_MM;
    }
    if (chance > 1 - camera->flying) {
        return jk_mix(zone.near_mm, zone.far_mm, jk_random_uniform(random, 0, 1));
    }
    if (zone.cover < camera->cover * jk_random_uniform(random, 0.8f, 1.2f)) {
        return zone.far_mm;
    }
    return zone.near_mm + camera->pull_mm * (1 - zone.cover);
}

/* Adds noise and faults. One random number supplies them all, since each zone needs its own. */
JK_ALSO_FOR_AVX2 static void measure(uint16_t *zones_mm, const zone_row *row, int width,
                                     jk_camera camera)
{
#pragma omp simd
    for (int x = 0; x < width; x++) {
        uint32_t low = (uint32_t)row->bits[x], high = (uint32_t)(row->bits[x] >> 32);
        float chance = (float)(int)(low & 0xFFFF) / 65536;
        int sum_of_three = (int)((low >> 16 & 0xFF) + (low >> 24) + (high & 0xFF));
        float noise = ((float)sum_of_three - 382.5f) / 128, mm = row->true_mm[x];
        mm += noise * camera.noise_mm * (0.7f + 0.0006f * mm);
        float loss = jk_larger(camera.loss, 2 * mm / camera.range_mm - 1);
        bool is_lost = (chance < loss) | (mm < MIN_RANGE_MM); /* without a branch */
        int measured_mm = is_lost ? (int)JK_NO_RETURN : (int)(mm + 0.5f);
        int speck_mm = 60 + (int)(high >> 22);
        zones_mm[x] = (uint16_t)(chance > 1 - camera.specks ? speck_mm : measured_mm);
    }
}

void jk_camera_render(const jk_camera *camera, const jk_sensor *sensor, const jk_scene *scene,
                      jk_random *random, uint16_t *frame_mm)
{
    jk_sensor upright = jk_sensor_upright(sensor);
    int side = JK_MAX(upright.width, upright.height);
    int across = side > 96 ? 1 : JK_MAX(2, 48 / side);
    jk_rays rays = jk_scene_cast(scene, &upright, across);
    uint16_t *upright_mm = jk_alloc(jk_sensor_zones(sensor), sizeof *upright_mm);
    jk_point extent = jk_view_extent(&upright, 1);
    zone_row row;
    for (int y = 0; y < upright.height; y++) {
        float down = extent.y * ((float)(2 * y + 1) / (float)upright.height - 1);
        jk_ray_span rows = rays_of_zone(camera, y, across, rays.rows);
        find_extremes(&row, &rays, rows);
        for (int x = 0; x < upright.width; x++) {
            echo zone = zone_echo(&row, &rays, rows, rays_of_zone(camera, x, across, rays.columns));
            row.true_mm[x] = resolve(camera, zone, random);
            if (camera->bowl > 0) {
                float right = extent.x * ((float)(2 * x + 1) / (float)upright.width - 1);
                row.true_mm[x] *= jk_mix(1, sqrtf(1 + right * right + down * down), camera->bowl);
            }
            row.bits[x] = jk_random_next(random);
        }
        measure(upright_mm + y * upright.width, &row, upright.width, *camera);
    }
    jk_frame_from_upright(frame_mm, upright_mm, sensor);
    free(upright_mm);
    free(rays.depth_mm);
}
