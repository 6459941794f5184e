/* How the assembly files declare a function. Each gets a section of its own, so that the linker
 * can drop it. */
    .syntax unified
    .thumb

    .macro function name
    .section .text.\name, "ax", %progbits
    .global \name
    .type \name, %function
    .balign 4
\name:
    .endm

    .macro end_function name
    .size \name, . - \name
    .endm
