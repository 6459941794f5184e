/* A stand-in for the NPU's runtime: see ../README.md. */
#pragma once

// clang-format off
typedef struct { int unused; } NN_Instance_TypeDef;
typedef enum { LL_ATON_RT_NO_WFE, LL_ATON_RT_WFE, LL_ATON_RT_DONE } LL_ATON_RT_RetValues_t;
#define LL_ATON_DECLARE_NAMED_NN_INSTANCE_AND_INTERFACE(name) \
    static NN_Instance_TypeDef NN_Instance_##name;
void LL_ATON_RT_RuntimeInit(void), LL_ATON_OSAL_WFE(void),
    LL_ATON_RT_Init_Network(NN_Instance_TypeDef *instance),
    LL_ATON_RT_Reset_Network(NN_Instance_TypeDef *instance);
LL_ATON_RT_RetValues_t LL_ATON_RT_RunEpochBlock(NN_Instance_TypeDef *instance);
// clang-format on
