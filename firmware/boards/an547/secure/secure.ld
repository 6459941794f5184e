/* The second half of the ITCM, after the image's header. CMakeLists.txt places the veneers. */
MEMORY {
    VECTORS (rx) : ORIGIN = 0x10040400, LENGTH = 256
    VENEERS (rx) : ORIGIN = 0x10040500, LENGTH = 256
    CODE (rwx)   : ORIGIN = 0x10040600, LENGTH = 256K - 0x600
}

SECTIONS {
    .vectors : { KEEP(*(.vectors)) } > VECTORS
    .gnu.sgstubs : { *(.gnu.sgstubs*) } > VENEERS
}

INCLUDE image.ld
