/* The VL53L9CX's raw frame at each resolution, with the input as the unit's calibration too, and
 * as the output of ST's transform library. */
#include "janken/vl53l9.h"
#include "fuzz.h"

static const uint16_t resolutions[][2] = {{4, 4}, {8, 6}, {12, 10}, {18, 14}, {24, 20}, {54, 42}};

static bool decode(size_t resolution, const uint8_t *calibration, const uint8_t *raw, size_t size)
{
    static jk_vl53l9 sensor;
    const uint16_t *sides = resolutions[resolution];
    fuzz_require(jk_vl53l9_init(&sensor, sides[0], sides[1], calibration) == JK_OK);
    uint16_t *depth_mm = jk_alloc((size_t)sides[0] * sides[1], sizeof *depth_mm);
    jk_vl53l9_status status;
    bool ok = jk_vl53l9_decode(&sensor, depth_mm, &status, raw, size) == JK_OK;
    free(depth_mm);
    return ok;
}

static bool run(uint8_t *data, size_t size)
{
    uint16_t *rounded_mm = jk_alloc(size / sizeof(float), sizeof *rounded_mm);
    jk_vl53l9_from_float(rounded_mm, (const void *)data, size / sizeof(float));
    free(rounded_mm);

    jk_vl53l9_status status;
    if (jk_vl53l9_read_status(&status, data, size) != JK_OK) {
        return false;
    }
    uint8_t calibration[JK_VL53L9_CALIBRATION_BYTES];
    for (size_t i = 0; i < sizeof calibration; i++) {
        calibration[i] = data[i % size];
    }
    for (size_t i = 0; i < JK_COUNT(resolutions); i++) {
        if (decode(i, NULL, data, size)) {
            return decode(i, calibration, data, size);
        }
    }
    return false;
}

static void add_seeds(fuzz_seeds *seeds)
{
    static jk_vl53l9 sensor;
    static uint16_t depth_mm[JK_VL53L9_ZONES];
    for (size_t i = 0; i < JK_COUNT(resolutions); i++) {
        fuzz_require(jk_vl53l9_init(&sensor, resolutions[i][0], resolutions[i][1], NULL) == JK_OK);
        fuzz_paint(depth_mm, sensor.width, sensor.height, i);
        jk_bytes raw = {0};
        jk_vl53l9_encode(&sensor, jk_bytes_extend(&raw, sensor.raw_bytes), depth_mm, 1);
        fuzz_add(seeds, raw);
    }
}

const fuzz_target fuzz_target_vl53l9 = {run, add_seeds, 1000};
