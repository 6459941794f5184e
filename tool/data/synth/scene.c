#include "data/synth/scene.h"

#include <assert.h>
#include <stdbool.h>

#include "base/memory.h"

/* Rays are cast in blocks of a fixed length, which compilers turn into vector code. */
#define BLOCK 8
#define NEAREST_MM 10.0f

/* The ray at a column and a row points along (left + column * step_x, top + row * step_y, 1). */
typedef struct {
    float left, top, step_x, step_y;
} lens;

void jk_scene_add(jk_scene *scene, jk_point from, jk_point to, float from_radius, float to_radius)
{
    assert(scene->capsule_count < JK_SCENE_MAX_CAPSULES);
    scene->capsules[scene->capsule_count++] = (jk_capsule){from, to, from_radius, to_radius};
}

void jk_scene_add_dark(jk_scene *scene, jk_point from, jk_point to, float radius)
{
    assert(scene->dark_count < JK_SCENE_MAX_DARK);
    scene->dark[scene->dark_count++] = (jk_capsule){from, to, radius, radius};
}

void jk_scene_add_plane(jk_scene *scene, jk_point point, jk_point normal)
{
    assert(scene->plane_count < JK_SCENE_MAX_PLANES);
    scene->planes[scene->plane_count++] = (jk_plane){point, normal};
}

/* The slopes of the two rays that graze a sphere, seen along one axis. */
static void widen_to_sphere(float slopes[2], float offset, float z, float radius)
{
    float squared = z * z - radius * radius;
    if (z < radius + NEAREST_MM) {
        slopes[0] = -JK_NOTHING_MM;
        slopes[1] = JK_NOTHING_MM;
        return;
    }
    float reach = radius * sqrtf(offset * offset + squared);
    slopes[0] = jk_smaller(slopes[0], (offset * z - reach) / squared);
    slopes[1] = jk_larger(slopes[1], (offset * z + reach) / squared);
}

static jk_ray_span rays_between(const float slopes[2], float first_slope, float step, int count)
{
    return (jk_ray_span){(int)jk_clamp((slopes[0] - first_slope) / step + 1, 0, (float)count),
                         (int)jk_clamp((slopes[1] - first_slope) / step + 1, 0, (float)count)};
}

/* Finds where each ray enters the infinite cylinder around the axis, and then intersects the ray
 * with the capsule's sphere at that point of the axis. That is exact without taper, and close with
 * it. */
JK_ALSO_FOR_AVX2 static void cast_capsule_over(const jk_rays *rays, lens view, jk_capsule capsule,
                                               jk_ray_span columns, jk_ray_span rows)
{
    jk_point from = capsule.from, axis = jk_point_along(capsule.to, from, -1);
    float length = sqrtf(jk_point_dot(axis, axis)) + 1e-3f;
    axis = jk_point_along((jk_point){0}, axis, 1 / length);
    float taper = (capsule.to_radius - capsule.from_radius) / length;
    float from_from = jk_point_dot(from, from), from_axis = jk_point_dot(from, axis);

    for (int row = rows.first; row < rows.end; row++) {
        float y = view.top + (float)row * view.step_y;
        for (int block = columns.first; block < columns.end; block += BLOCK) {
            float *depth_mm = rays->depth_mm + row * rays->stride + block;
            for (int i = 0; i < BLOCK; i++) {
                float x = view.left + (float)(block + i) * view.step_x;
                float shrink = 1 / sqrtf(x * x + y * y + 1);
                float ray_axis = (x * axis.x + y * axis.y + axis.z) * shrink;
                float ray_from = (x * from.x + y * from.y + from.z) * shrink;
                float secant2 = 1 / jk_larger(1 - ray_axis * ray_axis, 1e-4f);

                float lean = ray_from * ray_axis - from_axis, along = lean * secant2;
                float miss2 = from_from - ray_from * ray_from - along * lean;
                float radius = capsule.from_radius + taper * jk_clamp(along, 0, length);
                along -= ray_axis * sqrtf(jk_larger(radius * radius - miss2, 0) * secant2);
                along = jk_clamp(along, 0, length);

                radius = capsule.from_radius + taper * along;
                float to_centre = ray_from + along * ray_axis;
                float centre2 = from_from + along * (2 * from_axis + along);
                float inside2 = radius * radius - centre2 + to_centre * to_centre;
                float z = (to_centre - sqrtf(jk_larger(inside2, 0))) * shrink;
                z = inside2 > 0 ? z : JK_NOTHING_MM;
                depth_mm[i] = jk_smaller(depth_mm[i], z > NEAREST_MM ? z : JK_NOTHING_MM);
            }
        }
    }
}

static void cast_capsule(const jk_rays *rays, lens view, jk_capsule capsule)
{
    float across[2] = {JK_NOTHING_MM, -JK_NOTHING_MM}, down[2] = {JK_NOTHING_MM, -JK_NOTHING_MM};
    widen_to_sphere(across, capsule.from.x, capsule.from.z, capsule.from_radius);
    widen_to_sphere(across, capsule.to.x, capsule.to.z, capsule.to_radius);
    widen_to_sphere(down, capsule.from.y, capsule.from.z, capsule.from_radius);
    widen_to_sphere(down, capsule.to.y, capsule.to.z, capsule.to_radius);
    cast_capsule_over(rays, view, capsule,
                      rays_between(across, view.left, view.step_x, rays->columns),
                      rays_between(down, view.top, view.step_y, rays->rows));
}

JK_ALSO_FOR_AVX2 static void cast_plane(const jk_rays *rays, lens view, jk_plane plane)
{
    float offset = jk_point_dot(plane.point, plane.normal);
    for (int row = 0; row < rays->rows; row++) {
        float rest = (view.top + (float)row * view.step_y) * plane.normal.y + plane.normal.z;
        for (int block = 0; block < rays->columns; block += BLOCK) {
            float *depth_mm = rays->depth_mm + row * rays->stride + block;
            for (int i = 0; i < BLOCK; i++) {
                float x = view.left + (float)(block + i) * view.step_x;
                float z = offset / (x * plane.normal.x + rest);
                depth_mm[i] = jk_smaller(depth_mm[i], z > NEAREST_MM ? z : JK_NOTHING_MM);
            }
        }
    }
}

static void cast_dark(const jk_rays *rays, lens view, const jk_scene *scene)
{
    size_t count = (size_t)(rays->stride * rays->rows);
    jk_rays with_dark = *rays;
    with_dark.depth_mm = jk_copy(rays->depth_mm, count * sizeof(float));
    for (int i = 0; i < scene->dark_count; i++) {
        cast_capsule(&with_dark, view, scene->dark[i]);
    }
    for (size_t i = 0; i < count; i++) {
        rays->depth_mm[i] =
            with_dark.depth_mm[i] < rays->depth_mm[i] ? JK_NOTHING_MM : rays->depth_mm[i];
    }
    free(with_dark.depth_mm);
}

jk_rays jk_scene_cast(const jk_scene *scene, const jk_sensor *sensor, int across)
{
    jk_rays rays = {.columns = sensor->width * across, .rows = sensor->height * across};
    rays.stride = rays.columns + BLOCK; /* a row's last block may run over */
    rays.depth_mm = jk_alloc((size_t)(rays.stride * rays.rows), sizeof(float));
#pragma omp simd
    for (int i = 0; i < rays.stride * rays.rows; i++) {
        rays.depth_mm[i] = JK_NOTHING_MM;
    }
    jk_point extent = jk_view_extent(sensor, 1);
    float step_x = 2 * extent.x / (float)rays.columns, step_y = 2 * extent.y / (float)rays.rows;
    lens view = {step_x / 2 - extent.x, step_y / 2 - extent.y, step_x, step_y};
    for (int i = 0; i < scene->plane_count; i++) {
        cast_plane(&rays, view, scene->planes[i]);
    }
    for (int i = 0; i < scene->capsule_count; i++) {
        cast_capsule(&rays, view, scene->capsules[i]);
    }
    if (scene->dark_count > 0) {
        cast_dark(&rays, view, scene);
    }
    return rays;
}
