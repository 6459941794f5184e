/* The application's link, which never blocks, over USB, which does. A thread for each direction
 * calls one of these for ever. */
#ifndef JK_STM32N6_LINK_H
#define JK_STM32N6_LINK_H

/* Each moves one transfer, or waits until it may be able to. */
void jk_n6_link_receive(void);
void jk_n6_link_send(void);

#endif
