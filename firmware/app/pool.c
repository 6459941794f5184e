#include "app/pool.h"

/* There is a slot for every buffer, so a push always finds room. */
static void push(jk_queue *queue, void *buffer)
{
    uint32_t tail = queue->tail;
    queue->slots[tail % JK_POOL_MAX_BUFFERS] = buffer;
    queue->tail = tail + 1;
}

/* Whoever advances the head owns what was there. */
static void *pop(jk_queue *queue)
{
    uint32_t head = queue->head;
    while (head != queue->tail) {
        void *buffer = queue->slots[head % JK_POOL_MAX_BUFFERS];
        if (atomic_compare_exchange_strong(&queue->head, &head, head + 1)) {
            return buffer;
        }
    }
    return NULL;
}

static uint32_t length(const jk_queue *queue)
{
    uint32_t head = queue->head;
    return queue->tail - head;
}

void jk_pool_init(jk_pool *pool, void *buffers, size_t count, size_t item_bytes)
{
    *pool = (jk_pool){0};
    for (size_t i = 0; i < count; i++) {
        push(&pool->free, (uint8_t *)buffers + i * item_bytes);
    }
}

void *jk_pool_take(jk_pool *pool)
{
    /* A second pass needs the consumer to release one buffer and claim the last between our two
     * looks, which cannot happen inside an interrupt; and then the first look succeeds. */
    for (;;) {
        void *buffer = pop(&pool->free);
        if (buffer) {
            return buffer;
        }
        buffer = pop(&pool->ready);
        if (buffer) {
            pool->dropped++;
            return buffer;
        }
    }
}

void jk_pool_publish(jk_pool *pool, void *buffer)
{
    push(&pool->ready, buffer);
}

void *jk_pool_claim(jk_pool *pool)
{
    return pop(&pool->ready);
}

void jk_pool_release(jk_pool *pool, void *buffer)
{
    push(&pool->free, buffer);
}

jk_pool_counts jk_pool_count(const jk_pool *pool)
{
    return (jk_pool_counts){
        .published = pool->ready.tail,
        .dropped = pool->dropped,
        .free = length(&pool->free),
        .ready = length(&pool->ready),
    };
}
