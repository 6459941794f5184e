#include "studio/studio.h"

#include "base/clock.h"
#include "base/terminal.h"
#include "studio/api.h"
#include "studio/http.h"

enum {
    POLL_JOB_MS = 100
};

struct jk_studio {
    jk_api api;
    jk_http *http;
};

/* The server stops first, because its handlers use the other parts. */
static void stop(jk_studio *studio)
{
    jk_http_stop(studio->http);
    jk_api_close(&studio->api);
    free(studio);
}

jk_studio *jk_studio_start(const jk_studio_options *options, jk_error *error)
{
    jk_studio *studio = jk_alloc(1, sizeof *studio);
    jk_board_thread *board_thread =
        jk_board_thread_start(options->folder, options->board_port, options->baud, options->scene);
    studio->api =
        jk_api_open(options->folder, jk_summary_cache_start(options->folder), board_thread);
    bool is_chosen = options->listen_port >= 0;
    uint16_t port = is_chosen ? (uint16_t)options->listen_port : JK_STUDIO_DEFAULT_PORT;
    studio->http = jk_http_start(port, jk_api_answer, &studio->api, error);
    if (!studio->http && !is_chosen) {
        studio->http = jk_http_start(0, jk_api_answer, &studio->api, error);
    }
    if (!studio->http) {
        stop(studio);
        return NULL;
    }
    return studio;
}

jk_short_text jk_studio_url(const jk_studio *studio)
{
    return jk_http_url(studio->http);
}

void jk_studio_serve(jk_studio *studio)
{
    while (!jk_stop_is_requested()) {
        jk_job_poll(&studio->api.job);
        jk_clock_sleep_ms(POLL_JOB_MS);
    }
    stop(studio);
}
