#include "studio/api.h"

#include <microhttpd.h>
#include <string.h>

#include "data/dataset/edits.h"
#include "project/rename.h"
#include "studio/assets.h"
#include "studio/gallery.h"
#include "studio/report.h"
#include "studio/routes.h"

enum {
    FRAMES_A_CELL = 48
};

/* Takes over `value`, which is NULL if the summary does not have it yet. */
static jk_response found(json_t *value)
{
    return value ? jk_response_json(value)
                 : jk_response_error(MHD_HTTP_CONFLICT, "That has not been read yet.");
}

/* Queries ----------------------------------------------------------------------------------- */

static jk_response get_status(jk_api *api, const jk_request *request)
{
    (void)request;
    json_t *job = jk_job_json(&api->job), *status = jk_summary_cache_status(api->cache);
    json_object_set_new(status, "job", job);
    jk_json_set_bool(status, "has_project", jk_project_exists(api->folder));
    return jk_response_json(status);
}

static jk_response get_live(jk_api *api, const jk_request *request)
{
    return jk_response_json(
        jk_board_thread_live(api->board_thread, jk_request_number(request, "seen")));
}

static jk_response get_history(jk_api *api, const jk_request *request)
{
    (void)request;
    return jk_response_json(jk_project_summary_history(api->folder));
}

static jk_response get_summary(jk_api *api, const jk_request *request)
{
    (void)request;
    json_t *json = json_deep_copy(jk_summary_cache_lock(api->cache)->json);
    jk_summary_cache_unlock(api->cache);
    return found(json);
}

static jk_response get_frames(jk_api *api, const jk_request *request)
{
    const jk_gallery_query query = {
        .class_name = jk_request_text(request, "class"),
        .person = jk_request_text(request, "person"),
        .burst = jk_request_text(request, "burst"),
        .part = jk_request_text(request, "part"),
        .crop = jk_request_text(request, "crop"),
        .only_mislabels = jk_request_has(request, "show", "mislabels"),
        .only_excluded = jk_request_has(request, "show", "excluded"),
        .as_recorded = jk_request_has(request, "show", "recorded"),
        .offset = jk_request_number(request, "offset"),
        .limit = jk_request_number(request, "limit"),
    };
    const jk_frame_index *frame_index = jk_summary_cache_lock(api->cache)->frame_index;
    json_t *gallery = frame_index ? jk_gallery_of_frame_index(frame_index, &query) : NULL;
    jk_summary_cache_unlock(api->cache);
    return found(gallery);
}

static jk_response get_cell(jk_api *api, const jk_request *request)
{
    const jk_project_summary *summary = jk_summary_cache_lock(api->cache);
    const jk_assessment *test_set = summary->test_set;
    json_t *gallery = NULL;
    if (test_set && summary->frame_index) {
        const bool is_float = jk_request_has(request, "model", "float");
        gallery = jk_gallery_of_cell(is_float ? &test_set->as_float : &test_set->int8,
                                     &summary->frame_index->preprocess,
                                     jk_request_number(request, "label"),
                                     jk_request_number(request, "predicted"), FRAMES_A_CELL);
    }
    jk_summary_cache_unlock(api->cache);
    return found(gallery);
}

static jk_response get_report(jk_api *api, const jk_request *request)
{
    (void)request;
    jk_response response = {.status = MHD_HTTP_OK, .media_type = jk_asset_media_type(".html")};
    const jk_project_summary *summary = jk_summary_cache_lock(api->cache);
    if (summary->json) {
        jk_report_render(&response.body, summary, api->folder);
    }
    jk_summary_cache_unlock(api->cache);
    return response.body.size ? response : found(NULL);
}

static jk_response get_replayed_frame(jk_api *api, const jk_request *request)
{
    return jk_replay_api_frame(&api->replay, request);
}

/* Commands ---------------------------------------------------------------------------------- */

static jk_response post_board(jk_api *api, const jk_request *request)
{
    jk_error error;
    return jk_response_outcome(jk_board_thread_command(api->board_thread, request->body, &error),
                               &error);
}

static jk_response post_job(jk_api *api, const jk_request *request)
{
    jk_error error;
    const jk_job_order order = {
        .name = jk_json_get_text(request->body, "name", ""),
        .version = jk_request_version(request),
        .run = jk_json_get_text(request->body, "run", NULL),
        .allows_worse = json_is_true(json_object_get(request->body, "allows_worse")),
    };
    const bool ok = (!order.run || jk_api_check_run(api, order.run, &error)) &&
                    jk_job_start(&api->job, order, &error);
    return jk_response_outcome(ok, &error);
}

static jk_response post_cancel(jk_api *api, const jk_request *request)
{
    (void)request;
    jk_job_cancel(&api->job);
    return jk_response_outcome(true, NULL);
}

static jk_response post_replay(jk_api *api, const jk_request *request)
{
    return jk_replay_api_play(&api->replay, request);
}

/* {"action": "relabel", "exclude" or "include", "targets", "label"}, {"action": "rename", "from",
 * "label"} or {"action": "undo"} */
static bool edit(const jk_project *project, const jk_request *request, jk_error *error)
{
    const json_t *body = request->body;
    const char *name = jk_json_get_text(body, "action", "");
    jk_edit_result result = {0};
    if (strcmp(name, "undo") == 0) {
        return jk_project_undo(&result.id, &(jk_edit_result){0}, project, error);
    }
    jk_edit change = {.action = jk_edit_action_named(name),
                      .value = jk_json_get_text(body, "label", "")};
    if (change.action == JK_EDIT_RENAME) {
        change.old_name = jk_json_get_text(body, "from", "");
        return jk_project_rename(&result, project, change, error);
    }
    if (change.action > JK_EDIT_INCLUDE) {
        return jk_fail_usage(error, "An edit is exclude, include, relabel, rename or undo.");
    }
    jk_string_list targets = {0};
    change.targets = &targets;
    jk_store store = jk_project_store(project);
    bool ok = jk_request_list(&targets, request, "targets", error) &&
              (targets.count > 0 || jk_fail_usage(error, "\"targets\" lists frames or bursts.")) &&
              jk_store_edit(&result, &store, change, NULL, error);
    jk_string_list_free(&targets);
    return ok;
}

static jk_response post_edit(jk_api *api, const jk_request *request)
{
    jk_error error;
    jk_project project;
    bool ok = jk_project_open(&project, api->folder, JK_PROJECT_WRITE, &error);
    if (ok) {
        ok = edit(&project, request, &error);
        jk_project_close(&project);
        jk_summary_cache_refresh(api->cache);
    }
    return jk_response_outcome(ok, &error);
}

static const struct {
    bool is_post;
    const char *path;
    jk_route *answer;
} routes[] = {
    {false, "/api/status", get_status},
    {false, "/api/live", get_live},
    {false, "/api/history", get_history},
    {false, "/api/summary", get_summary},
    {false, "/api/frames", get_frames},
    {false, "/api/cell", get_cell},
    {false, "/api/report", get_report},
    {false, "/api/replay", get_replayed_frame},
    {false, "/api/setup", jk_route_setup},
    {false, "/api/runs", jk_route_runs},
    {false, "/api/compare", jk_route_compare},
    {false, "/api/releases", jk_route_releases},
    {false, "/api/download", jk_route_download},
    {true, "/api/board", post_board},
    {true, "/api/job", post_job},
    {true, "/api/cancel", post_cancel},
    {true, "/api/edit", post_edit},
    {true, "/api/replay", post_replay},
    {true, "/api/init", jk_route_init},
    {true, "/api/settings", jk_route_settings},
    {true, "/api/posture", jk_route_posture},
    {true, "/api/batch", jk_route_start_batch},
    {true, "/api/import", jk_route_import},
    {true, "/api/tune", jk_route_tune},
    {true, "/api/name", jk_route_name_run},
    {true, JK_UPLOAD_PATH "replay", post_replay},
    {true, JK_UPLOAD_PATH "file", jk_route_upload},
};

jk_api jk_api_open(const char *folder, jk_summary_cache *cache, jk_board_thread *board_thread)
{
    return (jk_api){
        .folder = folder,
        .cache = cache,
        .board_thread = board_thread,
        .job = {.folder = folder, .board_thread = board_thread, .lock = PTHREAD_MUTEX_INITIALIZER},
        .replay = {.folder = folder, .lock = PTHREAD_MUTEX_INITIALIZER},
        .imports.lock = PTHREAD_MUTEX_INITIALIZER,
        .streams.lock = PTHREAD_MUTEX_INITIALIZER,
        .tuning_lock = PTHREAD_MUTEX_INITIALIZER,
    };
}

void jk_api_close(jk_api *api)
{
    jk_job_close(&api->job);
    jk_replay_api_close(&api->replay);
    jk_uploads_close(&api->imports);
    jk_uploads_close(&api->streams);
    jk_assessment_free(api->tuning_cache);
    jk_board_thread_stop(api->board_thread);
    jk_summary_cache_stop(api->cache);
}

jk_response jk_api_answer(void *context, const jk_request *request)
{
    bool is_post = request->body || request->file;
    for (size_t i = 0; i < JK_COUNT(routes); i++) {
        if (routes[i].is_post == is_post && strcmp(routes[i].path, request->path) == 0) {
            return routes[i].answer(context, request);
        }
    }
    const char *name = request->path + (request->path[0] == '/');
    const char *text = is_post ? NULL : jk_asset_text(*name ? name : "index.html");
    if (!text) {
        return jk_response_error(MHD_HTTP_NOT_FOUND, "There is nothing at this address.");
    }
    jk_response response = {.status = MHD_HTTP_OK, .media_type = jk_asset_media_type(name)};
    jk_bytes_append(&response.body, text, strlen(text));
    return response;
}
