/* Every kernel, for the C file that has defined VECTOR_FLOATS and VECTOR_REGISTERS. */
#ifndef JK_TRAIN_KERNELS_ALL_H
#define JK_TRAIN_KERNELS_ALL_H

#include "train/kernels/activate.h"
#include "train/kernels/adam.h"
#include "train/kernels/convolve.h"
#include "train/kernels/multiply.h"
#include "train/kernels/weight_gradient.h"
#include "train/kernels/winograd.h"

#define KERNELS(name)                                                                              \
    {name,                                                                                         \
     TILE_ROWS,                                                                                    \
     convolve,                                                                                     \
     weight_gradient,                                                                              \
     to_points,                                                                                    \
     from_points,                                                                                  \
     weights_to_points,                                                                            \
     weights_from_points,                                                                          \
     moments,                                                                                      \
     activate,                                                                                     \
     gate,                                                                                         \
     route,                                                                                        \
     adam,                                                                                         \
     multiply}

#endif
