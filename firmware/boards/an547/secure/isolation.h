#ifndef JK_AN547_ISOLATION_H
#define JK_AN547_ISOLATION_H

/* Gives the application its memory, its peripherals, every interrupt and the veneers. The TCMs, the
 * flash and the watchdog stay Secure. */
void jk_an547_isolate(void);

#endif
