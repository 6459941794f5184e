/* Starting the process that is an emulated board. For emulator.c. */
#ifndef JK_LINK_LAUNCH_H
#define JK_LINK_LAUNCH_H

#include "base/process.h"
#include "link/emulator.h"

/* QEMU wants the file to be as large as the board's DDR. It stays sparse. */
#define JK_BOARD_FILE_BYTES ((off_t)2 << 30)

typedef struct {
    jk_emulator_kind kind;
    const jk_emulator_options *options;
    const char *flash_path; /* of `memory`; NULL if it has no name */
    int memory;             /* the board's file: flash, then the shared memory */
    int link, interrupt;    /* the board's ends of its pseudo-terminals */
    int log;                /* for whatever the process prints */
} jk_launch;

/* Programs the flash as a factory would, where that is needed, and starts the board. */
bool jk_launch_board(jk_process *process, const jk_launch *launch, jk_error *error);

#endif
