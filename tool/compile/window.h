/* What the lowerings of convolutions and pools share. */
#ifndef JK_COMPILE_WINDOW_H
#define JK_COMPILE_WINDOW_H

#include "compile/program.h"
#include "nn/kernels/window.h"

jk_window jk_window_of(const jk_graph *graph, const jk_graph_op *op);

/* How closely a kernel that goes row by row may follow its input. One that is `banded` copies all
 * that an output row needs before it writes that row; others read while they write. */
jk_overlap jk_window_overlap(const jk_window *window, uint32_t pool, bool banded);

#endif
