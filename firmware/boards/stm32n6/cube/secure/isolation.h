#ifndef JK_STM32N6_ISOLATION_H
#define JK_STM32N6_ISOLATION_H

/* Powers the NPU and its RAM, and gives the application its memory, pins and interrupts. SRAM1, the
 * flash controller and all flash below the NPU's weights stay secure. */
void jk_n6_isolate(void);

#endif
