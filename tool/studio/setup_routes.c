#include <microhttpd.h>
#include <string.h>

#include "learn/recipe/sensor.h"
#include "project/changes.h"
#include "studio/picture.h"
#include "studio/routes.h"
#include "workflow/capture/posed_hand.h"
#include "workflow/setup/choices.h"
#include "workflow/setup/posture_draft.h"

/* All that the page may read and change. Other settings name files, ports or programs' options. */
static const char *const editable[] = {"classes",  "motions",  "sensor", "cpu",
                                       "postures", "decision", "train"};

static json_t *editable_settings(const jk_project *project)
{
    json_t *settings = json_object();
    for (size_t i = 0; i < JK_COUNT(editable); i++) {
        json_object_set(settings, editable[i], jk_project_section(project, editable[i]));
    }
    return settings;
}

jk_response jk_route_setup(jk_api *api, const jk_request *request)
{
    (void)request;
    jk_path folder;
    json_t *json =
        json_pack("{so so}", "choices", jk_choices_json(), "folder",
                  jk_json_string(realpath(api->folder, folder.text) ? folder.text : api->folder));
    jk_project project;
    jk_error ignored; /* the status reports it */
    if (jk_project_open(&project, api->folder, JK_PROJECT_READ, &ignored)) {
        json_object_set_new(json, "settings", editable_settings(&project));
        json_object_set_new(json, "decision", jk_tuning_decision_json(&project));
        jk_project_close(&project);
    }
    return jk_response_json(json);
}

jk_response jk_route_init(jk_api *api, const jk_request *request)
{
    const json_t *body = request->body;
    jk_error error;
    jk_project_choices choices = {
        .sensor = jk_sensor_section(jk_json_get_text(body, "sensor", ""), &error),
        .recipe = "hand",
    };
    const bool ok =
        choices.sensor && jk_request_list(&choices.classes, request, "classes", &error) &&
        jk_request_list(&choices.motions, request, "motions", &error) &&
        jk_cpu_parse(&choices.cpu, jk_json_get_text(body, "cpu", NULL), "cpu", &error) &&
        jk_project_create(api->folder, &choices, &error);
    json_decref(choices.sensor);
    jk_string_list_free(&choices.classes);
    jk_string_list_free(&choices.motions);
    jk_summary_cache_refresh(api->cache);
    return jk_response_outcome(ok, &error);
}

jk_response jk_route_settings(jk_api *api, const jk_request *request)
{
    size_t known = 0;
    for (size_t i = 0; i < JK_COUNT(editable); i++) {
        known += json_object_get(request->body, editable[i]) != NULL;
    }
    if (known != json_object_size(request->body)) {
        return jk_response_error(MHD_HTTP_BAD_REQUEST,
                                 "The studio does not change that setting. Edit " JK_SETTINGS_FILE
                                 ".");
    }
    jk_error error;
    jk_project project;
    bool ok = jk_project_open(&project, api->folder, JK_PROJECT_WRITE, &error);
    if (ok) {
        ok = jk_project_save_changes(&project, request->body, &error);
        jk_project_close(&project);
        jk_summary_cache_refresh(api->cache);
    }
    return jk_response_outcome(ok, &error);
}

jk_response jk_route_posture(jk_api *api, const jk_request *request)
{
    jk_error error;
    jk_pose pose;
    jk_project project;
    if (!jk_pose_read(&pose, json_object_get(request->body, "pose"), &error) ||
        !jk_project_open(&project, api->folder, JK_PROJECT_READ, &error)) {
        return jk_response_failure(&error);
    }
    jk_posture_draft draft = jk_posture_draft_make(
        &project, &pose, json_is_true(json_object_get(request->body, "keeps_direction")));
    json_t *json = json_pack(
        "{sO so so so}", "description", draft.description, "close_up",
        jk_picture_depth(draft.close_up_mm, &draft.close_up), "depth",
        jk_picture_depth(draft.frame_mm, &project.sensor), "input",
        jk_picture_input(NULL, draft.frame_mm, &project.sensor, &project.recipe.preprocess));
    jk_posture_draft_free(&draft);
    jk_project_close(&project);
    return jk_response_json(json);
}
