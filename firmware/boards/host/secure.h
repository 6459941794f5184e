/* The host board's boot loader and secure world, which are plain calls within its one process. */
#ifndef JK_HOST_SECURE_H
#define JK_HOST_SECURE_H

#include <stdint.h>

#include "janken/status.h"

/* Boots from `flash`, the mapped file that the tool prepared. The application's image is checked
 * and its model is used, but its code is not run. After a failure, call no secure service. */
jk_status jk_host_secure_start(uint8_t *flash);

#endif
