#ifndef JK_STM32N6_FSBL_H
#define JK_STM32N6_FSBL_H

/* The template's main() calls this once its clocks run. It loads Secure and the application, and
 * starts Secure. If there is nothing to boot, it lights the red LED and stays there. */
_Noreturn void jk_n6_boot(void);

#endif
