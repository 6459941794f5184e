/* For the commands that work on a built model, and can take a run in its place. */
#ifndef JK_CLI_RUN_OPTION_H
#define JK_CLI_RUN_OPTION_H

#include "cli/cli.h"
#include "project/runs.h"

#define JK_RUN_OPTION                                                                              \
    {.name = "run", .value = "RUN", .help = "use this kept build, as it is (see `janken runs`)"}

/* Call it once the project is open, if there is one. */
static inline bool jk_cli_select_run(jk_cli *cli, jk_error *error)
{
    const char *which = jk_cli_text(cli, "run", NULL);
    return !which || ((cli->project || jk_cli_open_project(cli, JK_PROJECT_READ, error)) &&
                      jk_project_select_run(cli->project, which, error));
}

#endif
