/* Help and manuals, all from the commands' own descriptions. */
#ifndef JK_CLI_HELP_H
#define JK_CLI_HELP_H

#include "base/bytes.h"
#include "cli/cli.h"

typedef struct {
    const jk_command *const *items;
    size_t count;
} jk_command_list;

/* Each appends to `out`. */
void jk_help_overview(jk_bytes *out, jk_command_list commands);
void jk_help_command(jk_bytes *out, const jk_command *command);
void jk_help_man_page(jk_bytes *out, jk_command_list commands);
void jk_help_markdown(jk_bytes *out, jk_command_list commands);

#endif
