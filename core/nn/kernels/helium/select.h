/* Which kernel set this build has, for C and assembly alike. Define JK_PORTABLE_KERNELS to keep
 * the vector unit out of it, say where an RTOS does not save its registers. */
#ifndef JK_NN_KERNELS_HELIUM_SELECT_H
#define JK_NN_KERNELS_HELIUM_SELECT_H

#if defined(__ARM_FEATURE_MVE) && !defined(JK_PORTABLE_KERNELS)
#define JK_HELIUM 1
#else
#define JK_HELIUM 0
#endif

#endif
