#include <string.h>

#include "base/note_capture.h"
#include "project/changes.h"
#include "studio/routes.h"
#include "workflow/summary/file_signature.h"

/* Takes over `rows`, which may be NULL, and ends the capture of `notes`. */
static json_t *trial_json(json_t *rows, jk_string_list *notes)
{
    jk_notes_capture(NULL);
    json_t *trial =
        rows ? json_pack("{so so}", "rows", rows, "notes", jk_json_string_list(notes)) : NULL;
    jk_string_list_free(notes);
    return trial;
}

static json_t *try_streams(void *job, const jk_string_list *paths, jk_error *error)
{
    jk_string_list notes = {0};
    jk_notes_capture(&notes);
    return trial_json(jk_tuning_score_streams(*(jk_stream_job *)job, paths, error), &notes);
}

static json_t *score_postures(jk_api *api, const jk_project *project, jk_error *error)
{
    pthread_mutex_lock(&api->tuning_lock);
    const uint64_t signature = jk_project_signature(api->folder);
    if (signature != api->tuning_signature) {
        jk_assessment_free(api->tuning_cache);
        api->tuning_cache = NULL;
        api->tuning_signature = signature;
    }
    json_t *rows = jk_tuning_score_postures(project, &api->tuning_cache, error);
    pthread_mutex_unlock(&api->tuning_lock);
    return rows;
}

static json_t *try_dropped_streams(jk_api *api, const jk_project *project,
                                   const jk_request *request, jk_error *error)
{
    const bool shows_nothing = json_is_true(json_object_get(request->body, "shows_nothing"));
    jk_string_list renames = {0}, ignored = {0};
    jk_stream_job job = {project,
                         .source = {.label = shows_nothing ? "none" : NULL, .renames = &renames},
                         .ignored = &ignored};
    const bool ok = jk_request_rate(&job.rate_hz, request, error) &&
                    jk_request_list(&renames, request, "map", error) &&
                    jk_request_list(&ignored, request, "ignore", error);
    json_t *trial = ok ? jk_uploads_read(&api->streams, jk_request_number(request, "batch"),
                                         try_streams, &job, error)
                       : NULL;
    jk_string_list_free(&renames);
    jk_string_list_free(&ignored);
    return trial;
}

static json_t *try_settings(jk_api *api, const jk_project *project, const jk_request *request,
                            jk_error *error)
{
    const char *on = jk_json_get_text(request->body, "on", "");
    if (strcmp(on, "streams") == 0) {
        return try_dropped_streams(api, project, request, error);
    }
    jk_string_list notes = {0};
    jk_notes_capture(&notes);
    json_t *rows = strcmp(on, "gates") == 0     ? jk_tuning_score_gate_streams(project, error)
                   : strcmp(on, "motions") == 0 ? jk_tuning_score_motions(project, error)
                                                : score_postures(api, project, error);
    return trial_json(rows, &notes);
}

jk_response jk_route_tune(jk_api *api, const jk_request *request)
{
    jk_error error;
    jk_project project;
    if (!jk_project_open(&project, api->folder, JK_PROJECT_READ, &error)) {
        return jk_response_failure(&error);
    }
    json_t *changes = json_pack("{sO*}", "decision", json_object_get(request->body, "decision"));
    json_t *trial = jk_project_try_changes(&project, changes, &error)
                        ? try_settings(api, &project, request, &error)
                        : NULL;
    json_decref(changes);
    jk_project_close(&project);
    return trial ? jk_response_json(trial) : jk_response_failure(&error);
}
