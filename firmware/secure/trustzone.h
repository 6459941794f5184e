/* All that differs in services.c between a Secure image (-mcmse) and a build with only one world,
 * such as the host board's. */
#ifndef JK_SECURE_TRUSTZONE_H
#define JK_SECURE_TRUSTZONE_H

#include <stdbool.h>
#include <stdint.h>

#if defined(__ARM_FEATURE_CMSE) && __ARM_FEATURE_CMSE == 3
#include <arm_cmse.h>

#define JK_SECURE_ENTRY __attribute__((cmse_nonsecure_entry))

/* The processor's own registers have no security attribute: Secure code would reach its own. */
#define JK_SYSTEM_REGION 0xE0000000u

static inline bool jk_caller_may(int access, const void *start, uint32_t size)
{
    return size == 0 || ((uintptr_t)start < JK_SYSTEM_REGION &&
                         cmse_check_address_range((void *)start, size, CMSE_NONSECURE | access));
}

#define jk_caller_may_read(start, size) jk_caller_may(CMSE_MPU_READ, start, size)
#define jk_caller_may_write(start, size) jk_caller_may(CMSE_MPU_READWRITE, start, size)

#elif defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M'
#error "Compile the Secure image with -mcmse"

#else
#define JK_SECURE_ENTRY
#define jk_caller_may_read(start, size) ((start) != NULL)
#define jk_caller_may_write(start, size) ((start) != NULL)
#endif

#endif
