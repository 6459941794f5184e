/* Both boards have at least this much at these addresses. QEMU loads the data where it runs, and
 * clears the rest. */
MEMORY {
    CODE (rx) : ORIGIN = 0x00000000, LENGTH = 512K
    DATA (rw) : ORIGIN = 0x20000000, LENGTH = 512K
}

SECTIONS {
    .text : { KEEP(*(.vectors)) *(.text*) } > CODE
    .rodata : { *(.rodata*) } > CODE
    .ARM.exidx : { *(.ARM.exidx*) } > CODE
    .data : { *(.data*) } > DATA
    .bss : { *(.bss*) } > DATA
    end = ALIGN(8);
}

stack_top = ORIGIN(DATA) + LENGTH(DATA);
