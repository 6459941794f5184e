/* The routes that the page calls. No request names a file of the project or of this machine.
 * Replies come from the embedded assets, the project's summary, recordings and outputs, so none can
 * reach a key or leave the project. */
#ifndef JK_STUDIO_API_H
#define JK_STUDIO_API_H

#include "studio/job.h"
#include "studio/replay_api.h"
#include "studio/uploads.h"
#include "workflow/setup/tuning.h"
#include "workflow/summary/summary_cache.h"

typedef struct {
    const char *folder;
    jk_summary_cache *cache;
    jk_board_thread *board_thread;
    jk_job job;
    jk_replay_api replay;
    jk_uploads imports, streams; /* what was dropped on Import, and on Tune */

    pthread_mutex_t tuning_lock;
    jk_tuning_cache tuning_cache;
    uint64_t tuning_signature; /* of the project, when that was filled */
} jk_api;

/* Borrows `folder`, which need not hold a project yet, and takes over the other two. */
jk_api jk_api_open(const char *folder, jk_summary_cache *cache, jk_board_thread *board_thread);
void jk_api_close(jk_api *api);

/* A jk_request_handler, whose context is a jk_api. */
jk_response jk_api_answer(void *context, const jk_request *request);

#endif
