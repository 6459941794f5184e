#ifndef JK_CLI_HELP_H
#define JK_CLI_HELP_H

#include <stdio.h>

#include "cli/cli.h"

void jk_help_overview(FILE *out, const jk_command *const *commands, size_t count);
void jk_help_command(FILE *out, const jk_command *command);

#endif
