/* From the words of a command line to the command that they name. */
#ifndef JK_CLI_DISPATCH_H
#define JK_CLI_DISPATCH_H

#include "cli/cli.h"

/* Runs `words`, which ends with NULL. The caller sets `cli->project_folder`, `json` and `result`,
 * and calls jk_cli_free in any case. */
bool jk_cli_dispatch(jk_cli *cli, char *const *words, jk_error *error);

#endif
