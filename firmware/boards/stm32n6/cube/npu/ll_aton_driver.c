/* Steps the generated network with ST's LL_ATON runtime, built for bare metal: only one thread
 * at a time calls it. */
#include "boards/stm32n6/network.h"
#include "ll_aton_runtime.h"

static void begin(void *instance)
{
    static bool has_run;
    if (has_run) {
        LL_ATON_RT_Reset_Network(instance);
    } else {
        LL_ATON_RT_RuntimeInit();
        LL_ATON_RT_Init_Network(instance);
    }
    has_run = true;
}

static bool step(void *instance)
{
    LL_ATON_RT_RetValues_t state = LL_ATON_RT_RunEpochBlock(instance);
    if (state == LL_ATON_RT_WFE) {
        LL_ATON_OSAL_WFE();
    }
    return state == LL_ATON_RT_DONE;
}

const jk_n6_npu jk_n6_ll_aton = {&jk_n6_generated_network, begin, step};
