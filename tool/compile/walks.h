/* Builds the routes of nn/kernels/walk.h, from the innermost axis outward. */
#ifndef JK_COMPILE_WALKS_H
#define JK_COMPILE_WALKS_H

#include "nn/kernels/walk.h"

/* Visits one element. */
#define JK_WALK_START ((jk_walk){.depth = 1, .loops = {{1, 1}}})

/* Puts a loop of `count` around each of `walk_count` walks that go in step, with its own `steps`.
 * Where all of them just carry on, their outermost loop grows instead. */
static inline void jk_walks_wrap(jk_walk *walks, const uint32_t *steps, size_t walk_count,
                                 uint32_t count)
{
    const uint32_t outer = walks[0].depth - 1;
    const bool is_first = walks[0].loops[outer].count == 1;
    bool carries_on = true;
    for (size_t i = 0; i < walk_count; i++) {
        carries_on &= steps[i] == walks[i].loops[outer].count * walks[i].loops[outer].step;
    }
    for (size_t i = 0; i < walk_count && count > 1; i++) {
        if (is_first) {
            walks[i].loops[outer] = (jk_loop){count, steps[i]};
        } else if (carries_on) {
            walks[i].loops[outer].count *= count;
        } else {
            walks[i].loops[walks[i].depth++] = (jk_loop){count, steps[i]};
        }
    }
}

#endif
