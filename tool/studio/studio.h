/* The studio: one page, served from the executable, that shows a project and its board.
 *
 *     page/ <-- http --> api --> workflow/summary                     recordings, model, scores
 *                            --> board_thread --> board_connection    live frames, and capture
 *                            --> job --> child                        build, hil, package, update
 *                            --> uploads                              dropped files, to import or
 * tune on
 *                            --> workflow/setup                       postures and decision
 * settings
 *                            --> replay_api                           a recording's timeline
 */
#ifndef JK_STUDIO_STUDIO_H
#define JK_STUDIO_STUDIO_H

#include "workflow/board/playback.h"

#define JK_STUDIO_DEFAULT_PORT 8642

typedef struct {
    const char *folder;
    int listen_port;        /* 0 for any; -1 for the default if it is free, or else any */
    const char *board_port; /* both as for jk_board_connect_for_frames */
    uint32_t baud;
    jk_playback_choice scene;
} jk_studio_options;

typedef struct jk_studio jk_studio;

/* Borrows the options' strings. It starts without a board or a project too, and the page then
 * says so. */
jk_studio *jk_studio_start(const jk_studio_options *options, jk_error *error);

jk_short_text jk_studio_url(const jk_studio *studio);

/* Serves until a stop signal comes (see base/terminal.h), and then frees the studio. */
void jk_studio_serve(jk_studio *studio);

#endif
