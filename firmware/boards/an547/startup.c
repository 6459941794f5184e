#include <string.h>

#include "boards/an547/an547.h"

#define CPACR_FPU_AND_MVE (0xFu << 20)

extern uint8_t jk_data_load[], jk_data_start[], jk_data_end[], jk_bss_start[], jk_bss_end[];

typedef void (*handler)(void);

/* Faults are left disabled, so they escalate to Secure, which records them and resets. */
static const struct {
    uint32_t *stack;
    handler reset, faults_and_calls[13], tick, interrupts[JK_IRQ_COUNT];
} vectors __attribute__((used, section(".vectors"))) = {
    .stack = jk_stack_top,
    .reset = jk_reset_handler,
    .tick = jk_tick_handler,
    .interrupts[JK_IRQ_LINK_RX] = jk_link_handler,
    .interrupts[JK_IRQ_LINK_TX] = jk_link_handler,
    .interrupts[JK_IRQ_SENSOR] = jk_sensor_handler,
};

static size_t distance(const uint8_t *start, const uint8_t *end)
{
    return (uintptr_t)end - (uintptr_t)start;
}

/* Kept out of line: the compiler may use vector registers here, so they must be on by now. */
__attribute__((noinline)) static void prepare_memory(void)
{
    memcpy(jk_data_start, jk_data_load, distance(jk_data_start, jk_data_end));
    memset(jk_bss_start, 0, distance(jk_bss_start, jk_bss_end));
    jk_meter_paint_stack();
}

void jk_reset_handler(void)
{
    jk_vtor = (uintptr_t)&vectors;
    jk_cpacr |= CPACR_FPU_AND_MVE;
    __asm__ volatile("msr msplim, %0; dsb; isb" : : "r"(jk_stack_limit) : "memory");
    prepare_memory();
    jk_board_main();
}
