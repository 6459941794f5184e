#include <string.h>

#include "base/note_capture.h"
#include "project/run_summary.h"
#include "project/scoring/compare.h"
#include "studio/picture.h"
#include "studio/routes.h"

enum {
    CHANGES_SHOWN = 48 /* of each list of what was fixed or broken */
};

typedef struct {
    jk_project project;
    jk_kept_runs runs;
} project_runs;

/* Close it in any case. */
static bool open_runs(project_runs *it, const char *folder, jk_project_access access,
                      jk_error *error)
{
    it->runs = (jk_kept_runs){0};
    return jk_project_open(&it->project, folder, access, error) &&
           jk_kept_runs_read(&it->runs, &it->project, error);
}

static void close_runs(project_runs *it)
{
    jk_kept_runs_free(&it->runs);
    jk_project_close(&it->project);
}

/* Only a whole id will do, since the commands take any other word for a file's name. */
static jk_kept_run *find_run(const project_runs *it, const char *id, jk_error *error)
{
    for (size_t i = 0; i < it->runs.count; i++) {
        if (strcmp(it->runs.items[i].id.text, id) == 0) {
            return jk_kept_runs_find(&it->runs, &it->project, id, error);
        }
    }
    jk_error_set(error, false, "The project has no such run. Choose another.");
    return NULL;
}

bool jk_api_check_run(const jk_api *api, const char *id, jk_error *error)
{
    project_runs it;
    const bool ok = open_runs(&it, api->folder, JK_PROJECT_READ, error) && find_run(&it, id, error);
    close_runs(&it);
    return ok;
}

jk_response jk_route_runs(jk_api *api, const jk_request *request)
{
    (void)request;
    jk_error error;
    project_runs it;
    const jk_response response = open_runs(&it, api->folder, JK_PROJECT_READ, &error)
                                     ? jk_response_json(jk_run_rows(&it.runs, &it.project))
                                     : jk_response_failure(&error);
    close_runs(&it);
    return response;
}

jk_response jk_route_name_run(jk_api *api, const jk_request *request)
{
    const char *name = jk_json_get_text(request->body, "name", "");
    jk_error error;
    project_runs it;
    jk_kept_run *run = open_runs(&it, api->folder, JK_PROJECT_WRITE, &error)
                           ? find_run(&it, jk_json_get_text(request->body, "id", ""), &error)
                           : NULL;
    const bool ok = run && jk_kept_runs_name(&it.runs, run, *name ? name : NULL, &error);
    close_runs(&it);
    return jk_response_outcome(ok, &error);
}

/* The frames whose answer changed. Only after the comparison is it known which of them are shown.
 */
typedef struct {
    const jk_project *project;
    json_t *offsets; /* from an id to its frame's place in `depths` */
    jk_bytes depths;
} changed_frames;

static void keep_frame(void *listener, const char *id, const jk_sample *frame)
{
    changed_frames *frames = listener;
    jk_json_set_int(frames->offsets, id, (int64_t)frames->depths.size);
    jk_bytes_append(&frames->depths, frame->depth_mm,
                    jk_sensor_zones(&frames->project->sensor) * sizeof *frame->depth_mm);
}

/* Turns the list at `key` into {"total", "shown"}, and adds pictures to those that are frames. */
static void illustrate(json_t *measure, const char *key, const changed_frames *frames)
{
    const jk_project *project = frames->project;
    const json_t *all = json_object_get(measure, key);
    json_t *shown = json_array();
    const size_t count = JK_MIN(json_array_size(all), (size_t)CHANGES_SHOWN);
    for (size_t i = 0; i < count; i++) {
        /* Evenly spaced, since the first ones may all be of one class. */
        json_t *change = json_array_get(all, i * json_array_size(all) / count);
        const json_t *offset = json_object_get(frames->offsets, jk_json_get_text(change, "id", ""));
        if (offset) {
            const uint16_t *depth_mm = (void *)(frames->depths.data + json_integer_value(offset));
            json_object_set_new(change, "picture", jk_picture_url(depth_mm, &project->sensor));
            json_object_set_new(
                change, "input",
                jk_picture_input_url(depth_mm, &project->sensor, &project->recipe.preprocess));
        }
        json_array_append(shown, change);
    }
    json_object_set_new(
        measure, key,
        json_pack("{sI so}", "total", (json_int_t)json_array_size(all), "shown", shown));
}

static json_t *compare(const jk_project *project, const char *a, const char *b, jk_error *error)
{
    changed_frames frames = {project, .offsets = json_object()};
    const jk_compare_request request = {a, b, .show_frame = keep_frame, .listener = &frames};
    jk_string_list notes = {0};
    jk_notes_capture(&notes);
    json_t *comparison = jk_compare_runs(project, &request, error), *measure;
    jk_notes_capture(NULL);
    for (size_t i = 0; comparison && i < notes.count; i++) {
        json_array_append_new(json_object_get(comparison, "notes"), jk_json_string(notes.items[i]));
    }
    size_t i;
    json_array_foreach (json_object_get(comparison, "measures"), i, measure) {
        illustrate(measure, "fixed", &frames);
        illustrate(measure, "broken", &frames);
    }
    jk_string_list_free(&notes);
    json_decref(frames.offsets);
    jk_bytes_free(&frames.depths);
    return comparison;
}

jk_response jk_route_compare(jk_api *api, const jk_request *request)
{
    const char *a = jk_json_get_text(request->query, "a", "");
    const char *b = jk_json_get_text(request->query, "b", "");
    jk_error error;
    project_runs it;
    /* The frames are drawn as B sees them, since the project's sensor may have changed. */
    const bool ok = open_runs(&it, api->folder, JK_PROJECT_READ, &error) &&
                    find_run(&it, a, &error) && find_run(&it, b, &error) &&
                    jk_project_select_run(&it.project, b, &error);
    json_t *comparison = ok ? compare(&it.project, a, b, &error) : NULL;
    close_runs(&it);
    return comparison ? jk_response_json(comparison) : jk_response_failure(&error);
}
