/* The trainer works on a shard of 16 samples at a time, one in each lane of a vector. Every layer
 * is then written as if for one sample, and fills the vector unit whatever its shape. */
#ifndef JK_TRAIN_PLANES_H
#define JK_TRAIN_PLANES_H

#include "train/network.h"

#define JK_LANES 16

typedef struct {
    _Alignas(64) float lane[JK_LANES];
} jk_lanes;

/* A shard's tensor: one plane of pixels for each channel. */
typedef struct {
    jk_lanes *data;
    jk_network_shape shape;
    int pitch; /* from one plane to the next; odd, so that planes do not contend for cache sets */
} jk_planes;

static inline jk_lanes *jk_plane(const jk_planes *planes, int channel)
{
    return planes->data + (ptrdiff_t)channel * planes->pitch;
}

static inline int jk_plane_pixels(const jk_planes *planes)
{
    return planes->shape.height * planes->shape.width;
}

#endif
