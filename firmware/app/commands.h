/* The console's commands: the original firmware's, in its own words, and ours. */
#ifndef JK_APP_COMMANDS_H
#define JK_APP_COMMANDS_H

#include "app/board.h"

void jk_commands_start(const jk_board *board);

/* For a link command: resets the board once what was printed has been sent. */
void jk_commands_reboot(void);

#endif
