#include "learn/recipe/sensor.h"

#include <math.h>
#include <strings.h>

#include "base/section.h"

typedef struct {
    const char *name;
    int width, height;
    double fov_x_deg, fov_y_deg;
    int min_mm, max_mm;
} sensor_model;

/* The named rows are from ST's data sheets. The others are the VL53L9CX's cropped modes, with the
 * angles of the lens in core/sensor/vl53l9_optics.c. */
static const sensor_model models[] = {
    {"vl53l5cx", 8, 8, 45, 45, 20, 4000}, {"vl53l7cx", 8, 8, 60, 60, 20, 3500},
    {"vl53l8cx", 8, 8, 45, 45, 20, 4000}, {"vl53l9cx", 54, 42, 55, 42, 50, 8800},
    {NULL, 24, 20, 47.5, 39.2, 0, 0},     {NULL, 12, 10, 47.5, 39.2, 0, 0},
    {NULL, 8, 6, 47.5, 35.2, 0, 0},
};

/* Zones alone do not identify a sensor, so this gives the likeliest angles and no range. */
static sensor_model model_for_zones(int width, int height)
{
    for (size_t i = 0; i < JK_COUNT(models); i++) {
        if (!models[i].name && models[i].width == width && models[i].height == height) {
            return models[i];
        }
    }
    bool square = width == height;
    return (sensor_model){NULL, width, height, square ? 45 : 55, square ? 45 : 42, 0, 0};
}

static json_t *section_of(sensor_model model)
{
    json_t *section = json_pack("{si si sf sf}", "width", model.width, "height", model.height,
                                "fov_x_deg", model.fov_x_deg, "fov_y_deg", model.fov_y_deg);
    if (model.name) {
        jk_json_set_int(section, "min_mm", model.min_mm);
        jk_json_set_int(section, "max_mm", model.max_mm);
    }
    return section;
}

json_t *jk_sensor_section(const char *name, jk_error *error)
{
    for (size_t i = 0; i < JK_COUNT(models); i++) {
        if (models[i].name && strcasecmp(name, models[i].name) == 0) {
            return section_of(models[i]);
        }
    }
    char *end;
    long width = strtol(name, &end, 10);
    long height = *end == 'x' || *end == 'X' ? strtol(end + 1, &end, 10) : 0;
    if (*end || JK_MIN(width, height) < JK_SENSOR_MIN_SIDE ||
        JK_MAX(width, height) > JK_SENSOR_MAX_SIDE) {
        jk_error_set(error, true,
                     "--sensor takes WIDTHxHEIGHT, each from %d to %d, or one of vl53l5cx, "
                     "vl53l7cx, vl53l8cx and vl53l9cx, not \"%s\".",
                     JK_SENSOR_MIN_SIDE, JK_SENSOR_MAX_SIDE, name);
        return NULL;
    }
    return section_of(model_for_zones((int)width, (int)height));
}

jk_string_list jk_sensor_names(void)
{
    jk_string_list names = {0};
    for (size_t i = 0; i < JK_COUNT(models) && models[i].name; i++) {
        jk_string_list_add(&names, models[i].name);
    }
    return names;
}

static uint16_t read_angle_cdeg(jk_section *section, const char *key, double fallback_deg)
{
    return (uint16_t)lround(100 * jk_section_real(section, key, fallback_deg, 10, 150));
}

bool jk_sensor_read(jk_sensor *sensor, jk_range *range_mm, const json_t *section, jk_error *error)
{
    jk_section in = jk_section_open(section, "sensor", error);
    sensor->width =
        (uint16_t)jk_section_int(&in, "width", 54, JK_SENSOR_MIN_SIDE, JK_SENSOR_MAX_SIDE);
    sensor->height =
        (uint16_t)jk_section_int(&in, "height", 42, JK_SENSOR_MIN_SIDE, JK_SENSOR_MAX_SIDE);
    sensor_model likeliest = model_for_zones(sensor->width, sensor->height);
    sensor->fov_x_cdeg = read_angle_cdeg(&in, "fov_x_deg", likeliest.fov_x_deg);
    sensor->fov_y_cdeg = read_angle_cdeg(&in, "fov_y_deg", likeliest.fov_y_deg);
    int min_mm = jk_section_int(&in, "min_mm", 0, 0, UINT16_MAX - 1);
    int max_mm = jk_section_int(&in, "max_mm", UINT16_MAX, min_mm + 1, UINT16_MAX);
    *range_mm = (jk_range){(float)min_mm, (float)max_mm};
    sensor->no_return_mm = (uint16_t)jk_section_int(&in, "no_return", JK_NO_RETURN, 0, UINT16_MAX);
    int rotate_deg = jk_section_int(&in, "rotate_deg", 0, 0, 270);
    if (rotate_deg % 90 != 0) {
        jk_section_reject(&in, "rotate_deg", "must be 0, 90, 180 or 270.");
    }
    bool mirror = jk_section_bool(&in, "mirror", false);
    sensor->orientation = (uint16_t)(rotate_deg / 90 | (mirror ? JK_ORIENT_MIRROR : 0));
    return jk_section_close(&in);
}
