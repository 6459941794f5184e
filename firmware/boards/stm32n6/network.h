/* A network for the Neural-ART NPU, as `janken npu generate` binds it in janken_network.c. */
#ifndef JK_STM32N6_NETWORK_H
#define JK_STM32N6_NETWORK_H

#include "app/board.h"

typedef struct {
    void *instance;            /* LL_ATON's */
    uint8_t source_sha256[32]; /* of the .tflite */
    jk_region input, output, weights;
    uint32_t weights_crc32;
    const uint8_t *embedded_weights; /* to be copied to `weights`; NULL if those are in flash */
    uint32_t spare_bytes;            /* from JK_N6_MODEL_BANKS on, which it never touches */
} jk_n6_network;

extern const jk_n6_network jk_n6_generated_network;

/* The runtime that steps it. */
typedef struct {
    const jk_n6_network *network;
    void (*begin)(void *instance);
    bool (*step)(void *instance); /* sleeps up to the next interrupt; true once it is done */
} jk_n6_npu;

/* Defined in cube/npu/, which a project without a network leaves out. */
extern const jk_n6_npu jk_n6_ll_aton __attribute__((weak));

#endif
