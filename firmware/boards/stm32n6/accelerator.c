#include "boards/stm32n6/accelerator.h"

#include <string.h>

#include "boards/stm32n6/port.h"
#include "janken/crc.h"
#include "janken/stm32n6_map.h"

static const jk_n6_npu *driver;
static bool is_sound;

static bool serves(const uint8_t source_sha256[32])
{
    const jk_n6_network *network = driver->network;
    return is_sound &&
           memcmp(source_sha256, network->source_sha256, sizeof network->source_sha256) == 0;
}

static bool run_epochs(void *instance)
{
    uint32_t started_ms = jk_os_uptime_ms();
    driver->begin(instance);
    while (!driver->step(instance)) {
        if (jk_os_uptime_ms() - started_ms > JK_N6_NPU_TIMEOUT_MS) {
            /* It may have finished while more urgent threads kept this one waiting. */
            return driver->step(instance);
        }
    }
    return true;
}

static jk_status run(void *output, size_t output_bytes, const void *input, size_t input_bytes)
{
    const jk_n6_network *network = driver->network;
    if (!is_sound) {
        return JK_ERR_STATE;
    }
    if (input_bytes != network->input.size || output_bytes != network->output.size) {
        return JK_ERR_MISMATCH;
    }
    memcpy(network->input.start, input, input_bytes);
    jk_n6_cache_flush(network->input.start, input_bytes);

    /* Updates make Secure unmap the flash, so the link task must wait while the NPU reads it. */
    jk_os_priority usual =
        jk_os_set_priority(network->embedded_weights ? JK_PRIORITY_INFERENCE : JK_PRIORITY_LINK);
    is_sound = run_epochs(network->instance);
    jk_os_set_priority(usual);
    if (!is_sound) {
        return JK_ERR_TIMEOUT;
    }
    jk_n6_cache_flush(network->output.start, output_bytes);
    memcpy(output, network->output.start, output_bytes);
    return JK_OK;
}

const jk_accelerator *jk_n6_accelerator_start(const jk_n6_npu *npu)
{
    static const jk_accelerator accelerator = {.name = "npu", .serves = serves, .run = run};
    const jk_n6_network *network = npu->network;
    jk_region weights = network->weights;
    if (network->embedded_weights) {
        memcpy(weights.start, network->embedded_weights, weights.size);
        jk_n6_cache_flush(weights.start, weights.size);
    }
    driver = npu;
    is_sound = jk_crc32(0, weights.start, weights.size) == network->weights_crc32;
    return &accelerator;
}

jk_region jk_n6_model_memory(const jk_n6_npu *npu, jk_region fallback)
{
    jk_region banks = {(uint8_t *)JK_N6_MODEL_BANKS,
                       npu ? npu->network->spare_bytes : JK_N6_MODEL_BANKS_BYTES};
    return banks.size > fallback.size ? banks : fallback;
}
