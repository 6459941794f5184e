/* The parts of the MPS3-AN547 that the application uses, at their NonSecure addresses, and what
 * this board's files share. app.ld places the devices. */
#ifndef JK_BOARDS_AN547_H
#define JK_BOARDS_AN547_H

#include "app/board.h"

typedef struct {
    uint32_t data, state, control, interrupt_clear, baud_divider;
} jk_uart;

enum {
    JK_UART_TX_FULL = 1 << 0, /* state */
    JK_UART_RX_FULL = 1 << 1,
    JK_UART_TX_ENABLE = 1 << 0, /* control */
    JK_UART_RX_ENABLE = 1 << 1,
    JK_UART_TX_INTERRUPT_ENABLE = 1 << 2,
    JK_UART_RX_INTERRUPT_ENABLE = 1 << 3,
    JK_UART_TX_INTERRUPT = 1 << 0, /* interrupt_clear */
    JK_UART_RX_INTERRUPT = 1 << 1,
};

typedef struct {
    uint32_t control, reload, value;
} jk_systick_timer;

enum {
    JK_IRQ_LINK_RX = 33,
    JK_IRQ_LINK_TX = 34,
    JK_IRQ_SENSOR = 35,
    JK_IRQ_COUNT,
};

#define JK_CLOCK_HZ 32000000u

extern volatile jk_uart jk_link_uart;
extern volatile jk_uart jk_sensor_uart; /* a byte received here is the sensor's interrupt */
extern volatile jk_systick_timer jk_systick;
extern volatile uint32_t jk_system_counter[2]; /* at JK_CLOCK_HZ; the low word first */
extern volatile uint32_t jk_nvic_enable[2], jk_vtor, jk_aircr, jk_cpacr;
extern jk_shared_memory jk_tool_memory;
extern uint32_t jk_stack_limit[], jk_stack_top[];

/* startup.c */
_Noreturn void jk_reset_handler(void);

/* board.c */
_Noreturn void jk_board_main(void);
void jk_tick_handler(void);
void jk_link_handler(void);
void jk_sensor_handler(void);

/* meter.c. Marks the unused stack, so that its depth can be read off later. */
void jk_meter_paint_stack(void);

static inline void jk_interrupts_off(void)
{
    __asm__ volatile("cpsid i" ::: "memory");
}

static inline void jk_interrupts_on(void)
{
    __asm__ volatile("cpsie i" ::: "memory");
}

#endif
