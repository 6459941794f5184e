/* A request to the studio, as libmicrohttpd hands it over: a line each for the method, the path and
 * five headers, where an empty line is a missing header; then the query's NAME=VALUE lines, an
 * empty line, and the body. The studio starts once, on the sample project, and finds no board. */
#include <stdio.h>

#include "base/clock.h"
#include "data/dataset/edits.h"
#include "fuzz.h"
#include "studio/api.h"
#include "workflow/board/connect.h"

#define SECRET "0a1b"
#define SAMPLE JK_SOURCE_DIR "/tests/samples/project-1"

static jk_path scratch_project; /* takes the edits, so that the sample stays as it is */
static jk_api api;

/* The linker sends the studio's calls here. */
jk_link *fuzz_board_connect(const jk_project *project, const char *port, jk_model_need need,
                            jk_error *error) __asm__("__wrap_jk_board_connect");
bool fuzz_process_start(jk_process *process, char *const *arguments,
                        const jk_process_options *options,
                        jk_error *error) __asm__("__wrap_jk_process_start");

jk_link *fuzz_board_connect(const jk_project *project, const char *port, jk_model_need need,
                            jk_error *error)
{
    (void)project, (void)port, (void)need;
    jk_error_set(error, false, "There is no board.");
    return NULL;
}

bool fuzz_process_start(jk_process *process, char *const *arguments,
                        const jk_process_options *options, jk_error *error)
{
    (void)process, (void)options;
    return jk_fail(error, "%s: was not started.", arguments[0]);
}

static void stop_studio(void)
{
    jk_api_close(&api);
}

static jk_path write_settings(void)
{
    jk_bytes settings = fuzz_sample("project-1/" JK_SETTINGS_FILE);
    jk_path path = fuzz_write(JK_SETTINGS_FILE, settings.data, settings.size);
    jk_bytes_free(&settings);
    return path;
}

static void start_studio(void)
{
    scratch_project = jk_path_parent(write_settings().text);
    const char *folder = scratch_project.text;
    jk_board_thread *board_thread = jk_board_thread_start(folder, NULL, 0, (jk_playback_choice){0});
    api = jk_api_open(folder, jk_summary_cache_start(SAMPLE), board_thread);
    for (bool has_summary = false; !has_summary; jk_clock_sleep_ms(10)) {
        has_summary = jk_summary_cache_lock(api.cache)->json != NULL;
        jk_summary_cache_unlock(api.cache);
    }
    atexit(stop_studio); /* only now, so that it runs before OpenSSL's own clean-up */
}

/* NULL for an empty line, or for none. */
static char *take_line(char **text)
{
    char *line = strsep(text, "\n");
    return line && *line ? line : NULL;
}

static jk_response answer(char *text, const char *end)
{
    jk_request request = {0};
    const char **const lines[] = {
        &request.method,     &request.path,         &request.host,           &request.origin,
        &request.fetch_site, &request.content_type, &request.content_length,
    };
    for (size_t i = 0; i < JK_COUNT(lines); i++) {
        *lines[i] = take_line(&text);
    }
    request.method = request.method ? request.method : "";
    request.path = request.path ? request.path : "";

    json_t *query = json_object();
    for (char *value; (value = take_line(&text));) {
        const char *name = strsep(&value, "=");
        json_object_set_new_nocheck(query, name, json_string_nocheck(value ? value : ""));
    }
    request.query = query;
    jk_bytes upload = {0};
    jk_bytes_append(&upload, text ? text : "", text ? (size_t)(end - text) : 0);

    jk_response response = jk_request_admit(&request, SECRET);
    if (response.status == 0) {
        response = jk_request_handle(request, &upload, jk_api_answer, &api);
    }
    jk_bytes_free(&upload);
    json_decref(query);
    return response;
}

static void check_and_drop_edits(void)
{
    jk_edits edits;
    jk_error error;
    fuzz_require(jk_edits_read(&edits, api.folder, &error));
    jk_edits_free(&edits);
    remove(jk_path_join(api.folder, JK_EDITS_FILE).text);
}

/* Whatever was saved, the project must still open. */
static void check_and_restore_settings(void)
{
    jk_project project;
    jk_error error;
    fuzz_require(jk_project_open(&project, api.folder, JK_PROJECT_READ, &error));
    jk_project_close(&project);
    write_settings();
}

static bool run(uint8_t *data, size_t size)
{
    if (!api.folder) {
        start_studio();
    }
    char *text = memcpy(jk_alloc(size + 1, 1), data, size);
    jk_response response = answer(text, text + size);
    bool accepted = response.status == 200;
    if (!accepted || strcmp(response.media_type, "application/json") == 0) {
        json_t *json = json_loads(jk_bytes_text(&response.body), 0, NULL);
        fuzz_require(json && (accepted || *jk_json_get_text(json, "error", "")));
        json_decref(json);
    }
    check_and_drop_edits();
    check_and_restore_settings();
    jk_bytes_free(&response.body);
    free(text);
    return accepted;
}

#define GET(path, query) "GET\n/" SECRET path "\nlocalhost:8642\n\nnone\n\n\n" query "\n"
#define POST(path, body)                                                                           \
    "POST\n/" SECRET path "\n[::1]:1\nhttp://[::1]:1\nsame-origin\napplication/json\n99\n\n" body

static void add_seeds(fuzz_seeds *seeds)
{
    static const char *const requests[] = {
        GET("/", ""),
        GET("/app.js", ""),
        GET("/api/status", ""),
        GET("/api/live", "seen=0\n"),
        GET("/api/history", ""),
        GET("/api/summary", ""),
        GET("/api/frames", "class=disc\nperson=person1\nshow=recorded\noffset=0\nlimit=1\n"),
        GET("/api/frames", "burst=a\nshow=mislabels\n"),
        GET("/api/cell", "model=float\nlabel=1\npredicted=2\n"),
        GET("/api/report", ""),
        POST("/api/board", "{\"command\":\"connect\",\"to\":\"nothing\"}"),
        POST("/api/board", "{\"command\":\"pose\",\"pose\":{\"index\":0.5,\"in_view\":false}}"),
        POST("/api/board", "{\"command\":\"select\",\"label\":1}"),
        POST("/api/board", "{\"command\":\"start\",\"person\":\"a\"}"),
        POST("/api/board", "{\"command\":\"perform\",\"label\":1}"),
        POST("/api/replay", "{\"clip\":\"a/clips/b\"}"),
        GET("/api/replay", "number=0\nframe=0\n"),
        "POST\n/" SECRET
        "/api/upload/replay\nlocalhost\n\n\napplication/octet-stream\n9\nrate=15\n\n1,2,3",
        POST("/api/job", "{\"name\":\"hil\"}"),
        POST("/api/cancel", "{}"),
        GET("/api/setup", ""),
        GET("/api/releases", ""),
        GET("/api/runs", ""),
        GET("/api/compare", "a=0123abcd\nb=latest\n"),
        POST("/api/name", "{\"id\":\"0123abcd\",\"name\":\"a\"}"),
        GET("/api/download", "kind=package\nversion=1\n"),
        POST("/api/init", "{\"classes\":[\"a\",\"b\"],\"motions\":[],\"sensor\":\"8x8\"}"),
        POST("/api/settings", "{\"postures\":{\"bar\":{\"index\":[0,1]}},\"cpu\":null}"),
        POST("/api/posture", "{\"pose\":{\"index\":0.5,\"roll_deg\":99},\"keeps_direction\":true}"),
        POST("/api/batch", "{}"),
        "POST\n/" SECRET "/api/upload/file\nlocalhost\n\n\napplication/"
        "octet-stream\n9\nbatch=1\nname=a/b.csv\n\n1,2",
        POST("/api/import", "{\"options\":{\"map\":[\"a=b\"],\"dry-run\":true}}"),
        POST("/api/tune", "{\"on\":\"postures\",\"decision\":{\"enter\":{\"bar\":0.5}}}"),
        POST("/api/edit", "{\"action\":\"rename\",\"from\":\"bar\",\"label\":\"rod\"}"),
        POST("/api/edit", "{\"action\":\"relabel\",\"label\":\"bar\",\"targets\":[\"a/b\"]}"),
        POST("/api/edit", "{\"action\":\"undo\"}"),
    };
    for (size_t i = 0; i < JK_COUNT(requests); i++) {
        fuzz_add_copy(seeds, requests[i], strlen(requests[i]));
    }
}

const fuzz_target fuzz_target_requests = {run, add_seeds, 1500};
