/* A model of a time-of-flight sensor's errors. Real sensors differ, so each parameter is drawn from
 * a wide range. */
#ifndef JK_DATA_SYNTH_CAMERA_H
#define JK_DATA_SYNTH_CAMERA_H

#include "base/random.h"
#include "data/synth/scene.h"

typedef struct {
    float cover;     /* the share of a zone that the nearer of two surfaces needs to be reported */
    float pull_mm;   /* the further one then adds up to this */
    float flying;    /* the chance that such a zone reads anywhere between the two, */
    float edge_loss; /* or reads nothing */
    float loss;      /* the chance that any zone reads nothing, */
    float specks;    /* or reads something near that is not there */
    float noise_mm;  /* standard deviation at half a metre */
    float range_mm;  /* returns thin out over the second half of this */

    /* These are 0 for a typical sensor. */
    bool is_blurred; /* a zone also sees the edges of its neighbours */
    float merge_mm;  /* surfaces nearer together than this give one distance, weighted by light */
    float crosstalk; /* light from the cover glass, as a share of a full zone's return */
    float bowl;      /* 1 reports the distance along each ray, and 0 the depth */
} jk_camera;

jk_camera jk_camera_typical(void);
jk_camera jk_camera_draw(const jk_sensor *sensor, jk_random *random);

/* Widens a drawn camera's range, for training. */
void jk_camera_diversify(jk_camera *camera, const jk_sensor *sensor, jk_random *random);

/* Makes everything in view read as dark or glossy things do. */
void jk_camera_weaken_returns(jk_camera *camera, jk_random *random);

/* The scene is upright, and the frame is oriented as `sensor` is mounted. */
void jk_camera_render(const jk_camera *camera, const jk_sensor *sensor, const jk_scene *scene,
                      jk_random *random, uint16_t *frame_mm);

#endif
