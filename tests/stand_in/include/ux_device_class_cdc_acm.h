/* A stand-in for USBX's serial class: see ../README.md. */
#pragma once

#include "ux_api.h"

// clang-format off
typedef struct { UCHAR ux_slave_class_cdc_acm_data_dtr_state; } UX_SLAVE_CLASS_CDC_ACM;
typedef struct {
    void (*ux_slave_class_cdc_acm_instance_activate)(void *);
    void (*ux_slave_class_cdc_acm_instance_deactivate)(void *);
} UX_SLAVE_CLASS_CDC_ACM_PARAMETER;
UINT ux_device_class_cdc_acm_entry(void *command),
    ux_device_class_cdc_acm_read(UX_SLAVE_CLASS_CDC_ACM *port, UCHAR *data, ULONG size, ULONG *done),
    ux_device_class_cdc_acm_write(UX_SLAVE_CLASS_CDC_ACM *port, UCHAR *data, ULONG size, ULONG *done);
// clang-format on
