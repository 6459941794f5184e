/* A `janken` command, run in a child process. It locks, checks and reports as in a terminal. */
#ifndef JK_STUDIO_CHILD_H
#define JK_STUDIO_CHILD_H

#include "base/json.h"
#include "base/process.h"

typedef struct {
    jk_process process;
    int output; /* a descriptor of all that it has printed */
} jk_child;

/* `words` follow `janken`. It starts in `folder`. On failure there is nothing to close. */
bool jk_child_start(jk_child *child, const char *folder, const jk_string_list *words,
                    jk_error *error);

/* {"log": the end of what it has printed, "result": its --json object, if that has come}. */
json_t *jk_child_report(const jk_child *child);

/* For one that has ended. */
void jk_child_close(jk_child *child);

#endif
