/* The `sensor` section of janken.json, and the sensors that janken knows by name. */
#ifndef JK_LEARN_RECIPE_SENSOR_H
#define JK_LEARN_RECIPE_SENSOR_H

#include "data/synth/posture.h"
#include "janken/sensor.h"

/* A new section for a sensor's name, or for "WIDTHxHEIGHT". NULL, with a usage error, otherwise. */
json_t *jk_sensor_section(const char *name, jk_error *error);

/* A new list of the names. */
jk_string_list jk_sensor_names(void);

/* `range_mm` is what the sensor can measure. A NULL `section` gives the defaults. */
bool jk_sensor_read(jk_sensor *sensor, jk_range *range_mm, const json_t *section, jk_error *error);

#endif
