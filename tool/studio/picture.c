#include "studio/picture.h"

#include <openssl/evp.h>

#include "formats/png.h"

void jk_bytes_append_base64(jk_bytes *text, const void *data, size_t size)
{
    /* The encoder also writes a NUL, for which every jk_bytes has room. */
    EVP_EncodeBlock(jk_bytes_extend(text, (size + 2) / 3 * 4), data, (int)size);
}

static json_t *string_from(jk_bytes *text)
{
    json_t *string = json_stringn_nocheck(jk_bytes_text(text), text->size);
    jk_bytes_free(text);
    return string;
}

static json_t *pixels_json(const uint8_t *pixels, size_t width, size_t height, size_t channels)
{
    jk_bytes text = {0};
    jk_bytes_append_base64(&text, pixels, width * height * channels);
    return json_pack("{si si so}", "width", (int)width, "height", (int)height, "pixels",
                     string_from(&text));
}

static uint8_t *colour_upright(const uint16_t *depth_mm, const jk_sensor *sensor)
{
    size_t zones = jk_sensor_zones(sensor);
    uint16_t *upright_mm = jk_alloc(zones, sizeof *upright_mm);
    jk_frame_to_upright(upright_mm, depth_mm, sensor);
    uint8_t *rgb = jk_alloc(zones, 3);
    for (size_t zone = 0; zone < zones; zone++) {
        jk_depth_colour(rgb + 3 * zone, upright_mm[zone]);
    }
    free(upright_mm);
    return rgb;
}

json_t *jk_picture_depth(const uint16_t *depth_mm, const jk_sensor *sensor)
{
    jk_sensor upright = jk_sensor_upright(sensor);
    uint8_t *rgb = colour_upright(depth_mm, sensor);
    json_t *picture = pixels_json(rgb, upright.width, upright.height, 3);
    free(rgb);
    return picture;
}

json_t *jk_picture_of_rows(const json_t *rows)
{
    const jk_sensor sensor = {.width = (uint16_t)json_array_size(json_array_get(rows, 0)),
                              .height = (uint16_t)json_array_size(rows),
                              .no_return_mm = JK_NO_RETURN};
    const size_t zones = jk_sensor_zones(&sensor);
    uint16_t *depth_mm = jk_alloc(zones, sizeof *depth_mm);
    for (size_t i = 0; i < zones; i++) {
        const json_t *mm = json_array_get(json_array_get(rows, i / sensor.width), i % sensor.width);
        depth_mm[i] = json_is_integer(mm) ? (uint16_t)json_integer_value(mm) : JK_NO_RETURN;
    }
    json_t *picture = zones > 0 ? jk_picture_depth(depth_mm, &sensor) : NULL;
    free(depth_mm);
    return picture;
}

static uint8_t *make_input(jk_hand *hand, const uint16_t *depth_mm, const jk_sensor *sensor,
                           const jk_preprocess *settings)
{
    jk_image image = {jk_alloc(settings->width, settings->height), settings->width, false};
    void *scratch = jk_alloc(jk_preprocess_scratch_bytes(settings, sensor), 1);
    const jk_hand found = jk_preprocess_run(settings, sensor, depth_mm, &image, scratch);
    free(scratch);
    if (hand) {
        *hand = found;
    }
    return image.pixels;
}

json_t *jk_picture_input(jk_hand *hand, const uint16_t *depth_mm, const jk_sensor *sensor,
                         const jk_preprocess *settings)
{
    uint8_t *levels = make_input(hand, depth_mm, sensor, settings);
    json_t *picture = pixels_json(levels, settings->width, settings->height, 1);
    free(levels);
    return picture;
}

/* Frees `rgb`. */
static json_t *url_from(uint8_t *rgb, size_t width, size_t height)
{
    jk_bytes png = {0}, url = {0};
    jk_png_encode_rgb(&png, rgb, width, height, 1);
    jk_bytes_printf(&url, "data:image/png;base64,");
    jk_bytes_append_base64(&url, png.data, png.size);
    jk_bytes_free(&png);
    free(rgb);
    return string_from(&url);
}

json_t *jk_picture_url(const uint16_t *depth_mm, const jk_sensor *sensor)
{
    const jk_sensor upright = jk_sensor_upright(sensor);
    return url_from(colour_upright(depth_mm, sensor), upright.width, upright.height);
}

json_t *jk_picture_input_url(const uint16_t *depth_mm, const jk_sensor *sensor,
                             const jk_preprocess *settings)
{
    const size_t count = (size_t)settings->width * settings->height;
    uint8_t *levels = make_input(NULL, depth_mm, sensor, settings), *rgb = jk_alloc(count, 3);
    for (size_t i = 0; i < 3 * count; i++) {
        rgb[i] = levels[i / 3];
    }
    free(levels);
    return url_from(rgb, settings->width, settings->height);
}
