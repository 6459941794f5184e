/* Pictures encoded as base64, for JSON. */
#ifndef JK_STUDIO_PICTURE_H
#define JK_STUDIO_PICTURE_H

#include "base/bytes.h"
#include "base/json.h"
#include "janken/preprocess.h"

void jk_bytes_append_base64(jk_bytes *text, const void *data, size_t size);

/* These return {"width", "height", "pixels": BASE64}, with 1 or 3 bytes a pixel, for a canvas. */

/* A depth frame, turned upright and coloured by distance. */
json_t *jk_picture_depth(const uint16_t *depth_mm, const jk_sensor *sensor);

/* The same for a list of rows, each of distances and nulls. NULL if there are none. */
json_t *jk_picture_of_rows(const json_t *rows);

/* The network's input for a frame. Sets `hand`, unless that is NULL. */
json_t *jk_picture_input(jk_hand *hand, const uint16_t *depth_mm, const jk_sensor *sensor,
                         const jk_preprocess *settings);

/* A depth frame and the network's input again, each as a PNG in a data: URL. */
json_t *jk_picture_url(const uint16_t *depth_mm, const jk_sensor *sensor);
json_t *jk_picture_input_url(const uint16_t *depth_mm, const jk_sensor *sensor,
                             const jk_preprocess *settings);

#endif
