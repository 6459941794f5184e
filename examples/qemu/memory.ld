/* Both boards have at least this much at these addresses. QEMU loads the data where it runs. */
MEMORY {
    CODE (rx) : ORIGIN = 0x00000000, LENGTH = 512K
    DATA (rw) : ORIGIN = 0x20000000, LENGTH = 512K
}

SECTIONS {
    .text : { KEEP(*(.vectors)) *(.text*) KEEP(*(.init)) KEEP(*(.fini)) } > CODE
    .rodata : { *(.rodata*) } > CODE
    .ARM.exidx : { *(.ARM.exidx*) } > CODE
    .data : { *(.data*) } > DATA
    .bss : { __bss_start__ = .; *(.bss*) __bss_end__ = .; } > DATA
    end = ALIGN(8);
    __end__ = end;
}

stack_top = ORIGIN(DATA) + LENGTH(DATA);
start_c_library = _start;
