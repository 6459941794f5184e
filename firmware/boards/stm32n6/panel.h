/* The round 240x240 GC9A01 panel. It never answers, so a board without one runs just the same. */
#ifndef JK_STM32N6_PANEL_H
#define JK_STM32N6_PANEL_H

/* Call from the display's thread, before its task runs. */
void jk_n6_panel_start(void);

#endif
