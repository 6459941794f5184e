/* A scene of capsules and planes, in millimetres from an upright sensor: x to the right, y down,
 * z away. */
#ifndef JK_DATA_SYNTH_SCENE_H
#define JK_DATA_SYNTH_SCENE_H

#include <math.h>

#include "janken/sensor.h"

#define JK_SCENE_MAX_CAPSULES 64
#define JK_SCENE_MAX_PLANES 2
#define JK_SCENE_MAX_DARK 4
#define JK_NOTHING_MM 1e6f

/* For functions whose loops are vector code. */
#ifdef __x86_64__
#define JK_ALSO_FOR_AVX2 __attribute__((target_clones("avx2", "default")))
#else
#define JK_ALSO_FOR_AVX2
#endif

typedef struct {
    float x, y, z;
} jk_point;

/* A tapered capsule: the convex hull of two spheres. */
typedef struct {
    jk_point from, to;
    float from_radius, to_radius;
} jk_capsule;

typedef struct {
    jk_point point, normal;
} jk_plane;

typedef struct {
    jk_capsule capsules[JK_SCENE_MAX_CAPSULES];
    jk_plane planes[JK_SCENE_MAX_PLANES];
    jk_capsule dark[JK_SCENE_MAX_DARK]; /* these hide what is behind them, and return no light */
    int capsule_count, plane_count, dark_count;
} jk_scene;

/* The depth that each of a grid of rays meets, or JK_NOTHING_MM. */
typedef struct {
    float *depth_mm;
    int columns, rows, stride;
} jk_rays;

/* Some of its columns, or of its rows. */
typedef struct {
    int first, end;
} jk_ray_span;

void jk_scene_add(jk_scene *scene, jk_point from, jk_point to, float from_radius, float to_radius);
void jk_scene_add_dark(jk_scene *scene, jk_point from, jk_point to, float radius);
void jk_scene_add_plane(jk_scene *scene, jk_point point, jk_point normal);

/* Casts `across` by `across` rays through each zone. The caller frees `depth_mm`. */
jk_rays jk_scene_cast(const jk_scene *scene, const jk_sensor *sensor, int across);

static inline float jk_radians(float degrees)
{
    return degrees * (float)(M_PI / 180);
}

/* The top right corner of the view is at (x, -y, z). */
static inline jk_point jk_view_extent(const jk_sensor *sensor, float distance_mm)
{
    return (jk_point){distance_mm * tanf(jk_radians((float)sensor->fov_x_cdeg / 200)),
                      distance_mm * tanf(jk_radians((float)sensor->fov_y_cdeg / 200)), distance_mm};
}

/* from + length * direction */
static inline jk_point jk_point_along(jk_point from, jk_point direction, float length)
{
    return (jk_point){from.x + length * direction.x, from.y + length * direction.y,
                      from.z + length * direction.z};
}

static inline float jk_point_dot(jk_point a, jk_point b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline float jk_mix(float from, float to, float share)
{
    return from + share * (to - from);
}

static inline jk_point jk_point_mix(jk_point from, jk_point to, float share)
{
    return jk_point_along(from, jk_point_along(to, from, -1), share);
}

static inline jk_point jk_point_unit(jk_point direction)
{
    return jk_point_along((jk_point){0}, direction, 1 / sqrtf(jk_point_dot(direction, direction)));
}

/* Unlike fminf and fmaxf, these become single instructions. */
static inline float jk_smaller(float a, float b)
{
    return a < b ? a : b;
}

static inline float jk_larger(float a, float b)
{
    return a > b ? a : b;
}

/* NaN gives `low`. */
static inline float jk_clamp(float value, float low, float high)
{
    return jk_smaller(jk_larger(value, low), high);
}

#endif
