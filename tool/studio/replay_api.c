#include "studio/replay_api.h"

#include <microhttpd.h>

#include "studio/picture.h"
#include "studio/result_json.h"

static bool play(jk_timeline *timeline, const char *folder, const jk_request *request,
                 jk_error *error)
{
    double rate_hz;
    jk_project project;
    if (!jk_request_rate(&rate_hz, request, error) ||
        !jk_project_open(&project, folder, JK_PROJECT_READ, error)) {
        return false;
    }
    bool ok = request->file
                  ? jk_timeline_of_file(timeline, &project, request->file, rate_hz, error)
                  : jk_timeline_of_clip(timeline, &project,
                                        jk_json_get_text(request->body, "clip", ""), error);
    jk_project_close(&project);
    return ok;
}

jk_response jk_replay_api_play(jk_replay_api *api, const jk_request *request)
{
    jk_error error;
    jk_timeline played = {0};
    if (!play(&played, api->folder, request, &error)) {
        jk_timeline_free(&played);
        return jk_response_failure(&error);
    }
    json_t *json = played.json;
    played.json = NULL;
    pthread_mutex_lock(&api->lock);
    jk_timeline_free(&api->timeline);
    api->timeline = played;
    jk_json_set_int(json, "number", (int64_t)++api->number);
    pthread_mutex_unlock(&api->lock);
    return jk_response_json(json);
}

jk_response jk_replay_api_frame(jk_replay_api *api, const jk_request *request)
{
    const jk_timeline *timeline = &api->timeline;
    const uint64_t frame = jk_request_number(request, "frame");
    json_t *json = NULL;
    pthread_mutex_lock(&api->lock);
    if (jk_request_number(request, "number") == api->number && frame < timeline->sequence.count) {
        json = json_pack(
            "{so so}", "depth",
            jk_picture_depth(timeline->sequence.samples[frame].depth_mm, &timeline->sensor),
            "result", jk_result_json(&timeline->results[frame], timeline->score_count));
    }
    pthread_mutex_unlock(&api->lock);
    return json ? jk_response_json(json)
                : jk_response_error(MHD_HTTP_CONFLICT,
                                    "That recording is no longer open. Open it again.");
}

void jk_replay_api_close(jk_replay_api *api)
{
    jk_timeline_free(&api->timeline);
}
