#include "studio/library.h"

#include <pthread.h>
#include <stdatomic.h>

#include "base/clock.h"
#include "studio/stamp.h"

enum {
    NAP_MS = 20,
    LOOK_MS = 500 /* longer than a burst's pause between samples */
};

struct jk_library {
    const char *folder;
    pthread_t thread;
    atomic_bool is_stopping, is_nudged;

    pthread_mutex_t lock; /* the thread alone writes what follows, so it reads without the lock */
    jk_findings findings;
    int revision;
    uint64_t stamp; /* of the project, just before the findings were gathered */
    jk_error fault;
};

static void renew(jk_library *library, uint64_t stamp)
{
    jk_project project;
    jk_error fault = {0};
    jk_findings earlier = library->findings, later = earlier;
    bool is_open = jk_project_open(&project, library->folder, JK_PROJECT_READ, &fault);
    if (is_open) {
        later = jk_findings_gather(&project, &earlier);
        jk_project_close(&project);
    }
    pthread_mutex_lock(&library->lock);
    library->findings = later;
    library->revision++;
    library->stamp = stamp;
    library->fault = is_open ? (jk_error){0} : fault;
    pthread_mutex_unlock(&library->lock);
    if (is_open) {
        jk_findings_free(&earlier, &later);
    }
}

/* Waits for a change to settle, so that a capture or an import is read once. */
static void *keep_up(void *context)
{
    jk_library *library = context;
    uint64_t seen = 0;
    while (!library->is_stopping) {
        bool is_nudged = atomic_exchange(&library->is_nudged, false);
        uint64_t stamp = jk_stamp_project(library->folder);
        if (stamp != library->stamp && (stamp == seen || is_nudged)) {
            renew(library, stamp);
        }
        seen = stamp;
        for (int ms = 0; ms < LOOK_MS && !library->is_nudged && !library->is_stopping;
             ms += NAP_MS) {
            jk_clock_sleep_ms(NAP_MS);
        }
    }
    return NULL;
}

jk_library *jk_library_start(const char *folder)
{
    jk_library *library = jk_alloc(1, sizeof *library);
    library->folder = folder;
    library->is_nudged = true;
    pthread_mutex_init(&library->lock, NULL);
    if (pthread_create(&library->thread, NULL, keep_up, library) != 0) {
        abort(); /* as when memory runs out */
    }
    return library;
}

void jk_library_stop(jk_library *library)
{
    library->is_stopping = true;
    pthread_join(library->thread, NULL);
    jk_findings_free(&library->findings, NULL);
    free(library);
}

json_t *jk_library_status(jk_library *library)
{
    uint64_t stamp = jk_stamp_project(library->folder);
    pthread_mutex_lock(&library->lock);
    json_t *status =
        json_pack("{si sb so}", "revision", library->revision, "is_behind", stamp != library->stamp,
                  "fault", jk_json_string(library->fault.message));
    pthread_mutex_unlock(&library->lock);
    return status;
}

void jk_library_nudge(jk_library *library)
{
    library->is_nudged = true;
}

const jk_findings *jk_library_borrow(jk_library *library)
{
    pthread_mutex_lock(&library->lock);
    return &library->findings;
}

void jk_library_return(jk_library *library)
{
    pthread_mutex_unlock(&library->lock);
}
