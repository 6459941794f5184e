#include "janken/preprocess.h"

#include <string.h>

#include "depth.h"
#include "janken/hand.h"

enum {
    MIN_FOV_CDEG = 1000,
    MAX_FOV_CDEG = 15000,
};

static bool is_within(uint32_t value, uint32_t low, uint32_t high)
{
    return value >= low && value <= high;
}

static bool is_valid_sensor(const jk_sensor *sensor)
{
    return is_within(sensor->width, JK_SENSOR_MIN_SIDE, JK_SENSOR_MAX_SIDE) &&
           is_within(sensor->height, JK_SENSOR_MIN_SIDE, JK_SENSOR_MAX_SIDE) &&
           is_within(sensor->fov_x_cdeg, MIN_FOV_CDEG, MAX_FOV_CDEG) &&
           is_within(sensor->fov_y_cdeg, MIN_FOV_CDEG, MAX_FOV_CDEG) &&
           sensor->orientation <= (JK_ORIENT_QUARTER_TURNS | JK_ORIENT_MIRROR);
}

bool jk_preprocess_is_valid(const jk_preprocess *settings, const jk_sensor *sensor)
{
    bool is_hand =
        (settings->kind == JK_PREPROCESS_HAND || settings->kind == JK_PREPROCESS_HAND_V1) &&
        is_within(settings->window_mm, JK_WINDOW_MIN_MM, JK_WINDOW_MAX_MM);
    return (is_hand || settings->kind == JK_PREPROCESS_CLASSIC) && is_valid_sensor(sensor) &&
           is_within(settings->width, JK_IMAGE_MIN_SIDE, JK_IMAGE_MAX_SIDE) &&
           is_within(settings->height, JK_IMAGE_MIN_SIDE, JK_IMAGE_MAX_SIDE) &&
           settings->near_mm > 0 &&
           is_within(settings->far_mm, settings->near_mm + 1u, JK_PREPROCESS_MAX_MM) &&
           is_within(settings->band_mm, JK_BAND_MIN_MM, JK_PREPROCESS_MAX_MM);
}

/* Zero is nearer than anything that counts, so as a marker it needs no replacing. */
static size_t upright_copy_bytes(const jk_preprocess *settings, const jk_sensor *sensor)
{
    bool usable_as_it_is = sensor->orientation == 0 && !jk_hand_clears_clamped(settings, sensor) &&
                           (sensor->no_return_mm == JK_NO_RETURN || sensor->no_return_mm == 0);
    return usable_as_it_is ? 0 : (jk_sensor_zones(sensor) * sizeof(uint16_t) + 3) / 4 * 4;
}

size_t jk_preprocess_scratch_bytes(const jk_preprocess *settings, const jk_sensor *sensor)
{
    if (settings->kind == JK_PREPROCESS_CLASSIC) {
        return upright_copy_bytes(settings, sensor) + jk_classic_scratch_bytes(settings);
    }
    jk_sensor upright = jk_sensor_upright(sensor);
    size_t find = jk_hand_find_scratch_bytes(&upright), crop = jk_hand_crop_scratch_bytes(&upright);
    return upright_copy_bytes(settings, sensor) + (find > crop ? find : crop);
}

void jk_image_clear(const jk_image *image, const jk_preprocess *settings)
{
    for (size_t y = 0; y < settings->height; y++) {
        memset(image->pixels + y * image->row_stride_bytes, jk_image_flip(image), settings->width);
    }
}

jk_hand jk_preprocess_run(const jk_preprocess *settings, const jk_sensor *sensor,
                          const uint16_t *frame_mm, const jk_image *image, void *scratch)
{
    jk_sensor upright = jk_sensor_upright(sensor);
    if (upright_copy_bytes(settings, sensor) > 0) {
        jk_frame_to_upright(scratch, frame_mm, sensor);
        jk_hand_clear_clamped(settings, &upright, scratch);
        frame_mm = scratch;
        scratch = (uint8_t *)scratch + upright_copy_bytes(settings, sensor);
    }
    if (settings->kind == JK_PREPROCESS_CLASSIC) {
        return jk_classic_run(settings, &upright, frame_mm, image, scratch);
    }
    jk_hand hand = jk_hand_find(settings, &upright, frame_mm, scratch);
    if (!image) {
        return hand;
    }
    if (hand.found) {
        jk_crop_window window = jk_hand_window(settings, &upright, &hand);
        jk_hand_crop(settings, &upright, frame_mm, &window, image, scratch);
    } else {
        jk_image_clear(image, settings);
    }
    return hand;
}
