#include "train/crew.h"

#include <omp.h>
#include <stdatomic.h>

jk_crew jk_crew_make(const jk_network *network, int useful_threads)
{
    int allowed = JK_MIN(omp_get_max_threads(), JK_CREW_MAX_THREADS);
    return (jk_crew){.network = network, .threads = JK_MIN(allowed, useful_threads)};
}

void jk_crew_free(jk_crew *crew)
{
    for (int i = 0; i < crew->threads; i++) {
        jk_shard_free(crew->shards[i]);
    }
    *crew = (jk_crew){0};
}

void jk_crew_run(jk_crew *crew, void (*lead)(void *context), void *context)
{
#pragma omp parallel num_threads(crew->threads)
    if (omp_get_thread_num() == 0) {
        lead(context);
    }
}

void jk_crew_share(int count, void (*work)(void *context, int item), void *context)
{
    atomic_int next = 0;
    for (int i = 0; i < omp_get_num_threads(); i++) {
#pragma omp task shared(next)
        for (int item = next++; item < count; item = next++) {
            work(context, item);
        }
    }
#pragma omp taskwait
}

jk_shard *jk_crew_shard(jk_crew *crew)
{
    jk_shard **shard = &crew->shards[omp_get_thread_num()];
    if (!*shard) {
        *shard = jk_shard_new(crew->network);
    }
    return *shard;
}

void jk_crew_predict(jk_crew *crew, float *probabilities, const jk_train_samples *samples)
{
    size_t size = jk_network_shape_size(crew->network->input);
#pragma omp parallel num_threads(crew->threads)
    {
        float *inputs = jk_alloc(JK_LANES * size, sizeof *inputs);
#pragma omp for schedule(dynamic) nowait
        for (size_t first = 0; first < samples->count; first += JK_LANES) {
            size_t count = JK_MIN(samples->count - first, JK_LANES);
            for (size_t i = 0; i < count; i++) {
                samples->get(samples->context, 0, (uint32_t)(first + i), inputs + i * size);
            }
            jk_shard *shard = jk_crew_shard(crew);
            jk_shard_load(shard, inputs, (int)count);
            jk_shard_predict(shard, probabilities + first * (size_t)crew->network->classes);
        }
        free(inputs);
    }
}
