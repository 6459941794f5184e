/* The least that QEMU's mps3-an547 and mps2-an386 need. newlib does the rest, by semihosting. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define CPACR (*(volatile uint32_t *)0xE000ED88)
#define CPACR_FLOAT_AND_VECTOR (0xFu << 20)

extern char stack_top[];
void initialise_monitor_handles(void);
int main(void);

static void reset(void)
{
    CPACR |= CPACR_FLOAT_AND_VECTOR;
    __asm__ volatile("dsb\n\tisb");
    initialise_monitor_handles();
    int status = main();
    fflush(stdout);
    _Exit(status);
}

__attribute__((section(".vectors"), used)) static const struct {
    void *stack;
    void (*reset)(void), (*nmi)(void), (*hard_fault)(void);
} vectors = {stack_top, reset, abort, abort};
