/* Turns a depth frame into a network's input. It uses integers alone, so the trainer, the host and
 * the board get the same bytes. docs/how-it-works.md explains both kinds. */
#ifndef JANKEN_PREPROCESS_H
#define JANKEN_PREPROCESS_H

#include <stdbool.h>

#include "janken/sensor.h"

#ifdef __cplusplus
extern "C" {
#endif

#define JK_IMAGE_MIN_SIDE 4
#define JK_IMAGE_MAX_SIDE 128
#define JK_PREPROCESS_MAX_MM 10000
#define JK_WINDOW_MIN_MM 50
#define JK_WINDOW_MAX_MM 1000
#define JK_BAND_MIN_MM 20

#define JK_CLASSIC_PERCENTILE 5 /* of the distances in range: that is where the subject is */
#define JK_CLASSIC_MARGIN_ZONES 2

/* The values are stored in models. */
typedef enum {
    JK_PREPROCESS_CLASSIC = 1, /* the nearest band of depth, stretched to fill the image */
    JK_PREPROCESS_HAND_V1 = 2, /* as below, but for coarse sensors and a long arm's ends */
    JK_PREPROCESS_HAND = 3,    /* a window of fixed physical size on the nearest hand */
} jk_preprocess_kind;

typedef struct {
    jk_preprocess_kind kind;
    uint16_t width, height;   /* of the image */
    uint16_t near_mm, far_mm; /* the subject is looked for between these */
    uint16_t band_mm;         /* what lies this far behind the subject is background */
    uint16_t window_mm;       /* hand: the width that the image covers at the hand's distance */
    bool align;               /* hand: turn the window so that the arm enters from below */
    bool mark_up;             /* hand: light the image's edges that face the frame's top */
} jk_preprocess;

/* One byte a pixel. Level 0 is background, and nearer is higher. */
typedef struct {
    uint8_t *pixels;
    size_t row_stride_bytes;
    bool is_signed; /* store level - 128, as int8 */
} jk_image;

/* What was found. Places are in the upright frame, in 256ths of a zone from its top left corner. */
typedef struct {
    bool found;   /* if not, the rest is zero and the image is all background */
    bool clipped; /* it reaches the edge of the view, and not just with its arm */
    uint16_t distance_mm;
    uint16_t area_cm2;          /* of the front of its surface, arm included; 0 for `classic` */
    int32_t x_q8, y_q8;         /* its centre */
    int16_t up_x_q14, up_y_q14; /* the unit vector from the arm to the fingers */
} jk_hand;

/* Whether the functions below may be given these. They check nothing themselves. */
bool jk_preprocess_is_valid(const jk_preprocess *settings, const jk_sensor *sensor);

size_t jk_preprocess_scratch_bytes(const jk_preprocess *settings, const jk_sensor *sensor);

/* `frame_mm` is as the sensor delivers it, and may hold any values. `scratch` is 4-byte aligned
 * and carries nothing between calls. Writes every pixel, and nothing between the rows.
 * With a NULL `image` it only finds the hand. */
jk_hand jk_preprocess_run(const jk_preprocess *settings, const jk_sensor *sensor,
                          const uint16_t *frame_mm, const jk_image *image, void *scratch);

/* Whether its zones are wider than a finger at any distance that shows a whole hand. */
static inline bool jk_sensor_is_coarse(const jk_sensor *sensor)
{
    return sensor->width <= 16 && sensor->height <= 16;
}

/* The sensor that would deliver this one's frames upright, with JK_NO_RETURN as its marker. */
jk_sensor jk_sensor_upright(const jk_sensor *sensor);

/* Zone (x, y) of the upright frame is zone first + x * right + y * down of the delivered one. */
typedef struct {
    int32_t first, right, down;
} jk_frame_walk;

jk_frame_walk jk_upright_walk(const jk_sensor *sensor);

/* Makes a frame of jk_sensor_upright(sensor), and the reverse. The two frames must not overlap. */
void jk_frame_to_upright(uint16_t *upright_mm, const uint16_t *frame_mm, const jk_sensor *sensor);
void jk_frame_from_upright(uint16_t *frame_mm, const uint16_t *upright_mm, const jk_sensor *sensor);

#ifdef __cplusplus
}
#endif

#endif
