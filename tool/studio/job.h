/* A command that the page starts and then watches. Cancelling is like Ctrl-C. One job runs at a
 * time. */
#ifndef JK_STUDIO_JOB_H
#define JK_STUDIO_JOB_H

#include <pthread.h>

#include "studio/board_thread.h"
#include "studio/child.h"

/* Initialise the first three fields, and zero the rest. Any thread may call the functions. */
typedef struct {
    const char *folder;
    jk_board_thread *board_thread; /* lends its board to a job that needs it */
    pthread_mutex_t lock;

    const struct jk_job_kind *kind; /* of the latest job; NULL before the first */
    jk_child child;
    int number; /* counts the jobs */
    bool is_cancelled;
} jk_job;

typedef struct {
    /* "build", "hil", "profile" (which counts each layer's instructions), "keygen", "package" or
     * "update" */
    const char *name;
    uint32_t version;  /* for the last two, as in workflow/release/model_packages.h */
    const char *run;   /* for "hil" and "package": a run's id, or NULL for the built model */
    bool allows_worse; /* as `package --allow-worse` */
} jk_job_order;

bool jk_job_start(jk_job *job, jk_job_order order, jk_error *error);
void jk_job_cancel(jk_job *job);

/* Call this regularly. When a job has ended, it returns the board to the board thread. */
void jk_job_poll(jk_job *job);

/* `Job` in page/types.d.ts; null before the first. */
json_t *jk_job_json(jk_job *job);

void jk_job_close(jk_job *job);

#endif
