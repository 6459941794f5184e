/* The float edges of a model: the kernels "quantize" and "dequantize". */
#ifndef JK_NN_KERNELS_CONVERT_H
#define JK_NN_KERNELS_CONVERT_H

#include "nn/kernel.h"

/* A uint8 element is an int8 one with its top bit flipped, and a zero point 128 lower. */
typedef struct {
    uint32_t count;
    float scale;
    int32_t zero_point; /* as int8 */
    uint32_t flip;      /* 0x80 for uint8, else 0 */
} jk_convert_params;

#endif
