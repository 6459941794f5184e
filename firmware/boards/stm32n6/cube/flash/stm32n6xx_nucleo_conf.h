/* ST's board support includes this. Its flash functions need no settings. */
#include "stm32n6xx_hal.h"
