/* The first half of the ITCM. The second is for Secure, whose header comes first. */
MEMORY { CODE (rwx) : ORIGIN = 0x10000000, LENGTH = 256K }

jk_secure_image = ORIGIN(CODE) + LENGTH(CODE);
jk_secure_image_end = jk_secure_image + 256K;

SECTIONS { .vectors : { KEEP(*(.vectors)) } > CODE }

INCLUDE image.ld
