/* A stand-in for USBX's controller driver: see ../README.md. */
#pragma once

#include "ux_api.h"

UINT ux_dcd_stm32_initialize(ULONG registers, ULONG handle);
