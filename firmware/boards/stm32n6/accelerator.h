/* The NPU as the application's second back end. */
#ifndef JK_STM32N6_ACCELERATOR_H
#define JK_STM32N6_ACCELERATOR_H

#include "boards/stm32n6/network.h"

#define JK_N6_NPU_TIMEOUT_MS 2000

/* Puts the weights in place. If they then are not the network's own, the back end serves no model,
 * and Helium runs. `npu` is kept. */
const jk_accelerator *jk_n6_accelerator_start(const jk_n6_npu *npu);

/* Where the active model goes: the banks that the network leaves alone, or `fallback` if that is
 * larger. `npu` is NULL in an application without a network. */
jk_region jk_n6_model_memory(const jk_n6_npu *npu, jk_region fallback);

#endif
