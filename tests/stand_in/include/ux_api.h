/* A stand-in for USBX: see ../README.md. */
#pragma once

#include "tx_api.h"

// clang-format off
enum { UX_SUCCESS, UX_HIGH_SPEED_DEVICE };
extern struct { ULONG ux_system_slave_speed; } *_ux_system_slave;
extern UCHAR _ux_system_slave_class_cdc_acm_name[];
UINT ux_system_initialize(void *memory, ULONG size, void *uncached, ULONG uncached_size),
    ux_device_stack_initialize(UCHAR *high, ULONG high_size, UCHAR *full, ULONG full_size,
                               UCHAR *strings, ULONG strings_size, UCHAR *languages,
                               ULONG languages_size, UINT (*changed)(ULONG)),
    ux_device_stack_class_register(UCHAR *name, UINT (*entry)(void *), ULONG configuration,
                                   ULONG interface, void *parameter);
// clang-format on
