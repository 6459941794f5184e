/* The threads that run a network, each with a shard of its own. */
#ifndef JK_TRAIN_CREW_H
#define JK_TRAIN_CREW_H

#include "train/samples.h"
#include "train/shard.h"

#define JK_CREW_MAX_THREADS 32

typedef struct {
    const jk_network *network;
    int threads;
    jk_shard *shards[JK_CREW_MAX_THREADS]; /* made when first needed */
} jk_crew;

/* With as many threads as OpenMP allows, up to `useful_threads`. */
jk_crew jk_crew_make(const jk_network *network, int useful_threads);
void jk_crew_free(jk_crew *crew);

/* Calls `lead` on this thread, with the others standing by for jk_crew_share. */
void jk_crew_run(jk_crew *crew, void (*lead)(void *context), void *context);

/* From within `lead`: has `work` done for items 0 to count - 1, started in that order. It waits
 * only for threads that took an item, so one that the system is not running holds up nobody. */
void jk_crew_share(int count, void (*work)(void *context, int item), void *context);

/* From within `work`: this thread's shard. */
jk_shard *jk_crew_shard(jk_crew *crew);

/* Fills `probabilities`, [samples->count][classes]. Not from within jk_crew_run. */
void jk_crew_predict(jk_crew *crew, float *probabilities, const jk_train_samples *samples);

#endif
