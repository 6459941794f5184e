#include "project/trained_clips.h"

#include "base/names.h"

#define MAX_LIST_BYTES (128 * JK_MIB)

static jk_digest hash_of(const jk_clip *clip, const jk_project *project)
{
    size_t frame_bytes = jk_sensor_zones(&project->sensor) * sizeof *clip->depth_mm;
    return jk_sha256(clip->depth_mm, clip->frame_count * frame_bytes);
}

bool jk_trained_clips_save(const jk_clips *clips, const jk_project *project, jk_error *error)
{
    json_t *hashes = json_object();
    jk_string_list people = {0};
    for (size_t i = 0; i < clips->count; i++) {
        const jk_clip *clip = &clips->items[i];
        jk_json_set_bool(hashes, hash_of(clip, project).hex, true);
        jk_string_list_intern(&people, clip->person ? clip->person : "");
    }
    json_t *list = json_pack("{so so}", "clips", hashes, "people", jk_json_string_list(&people));
    bool ok = jk_json_write(jk_project_path(project, JK_TRAINED_CLIPS_FILE).text, list, error);
    json_decref(list);
    jk_string_list_free(&people);
    return ok;
}

static jk_string_list people_in(const json_t *list)
{
    jk_string_list people = {0};
    size_t i;
    const json_t *name;
    json_array_foreach (json_object_get(list, "people"), i, name) {
        jk_string_list_add(&people, json_is_string(name) ? json_string_value(name) : "");
    }
    return people;
}

static json_t *read_list(const jk_project *project)
{
    return jk_json_read(jk_project_model_path(project, JK_TRAINED_CLIPS_FILE).text, MAX_LIST_BYTES,
                        &(jk_error){0});
}

static bool is_listed(const json_t *list, const jk_clip *clip, const jk_project *project)
{
    return json_object_get(json_object_get(list, "clips"), hash_of(clip, project).hex) != NULL;
}

void jk_trained_clips_add_frames(json_t *hashes, const jk_clips *clips, const jk_project *project)
{
    json_t *list = read_list(project);
    const size_t zones = jk_sensor_zones(&project->sensor);
    for (const jk_clip *clip = clips->items; clip < clips->items + clips->count; clip++) {
        const size_t count = is_listed(list, clip, project) ? clip->frame_count : 0;
        for (size_t i = 0; i < count; i++) {
            jk_json_set_bool(hashes, jk_frame_sha256(clip->depth_mm + i * zones, zones).hex, true);
        }
    }
    json_decref(list);
}

size_t jk_trained_clips_leave_out(jk_clips *clips, const jk_project *project)
{
    json_t *list = read_list(project);
    jk_string_list people = people_in(list);
    clips->are_of_unseen_people = list && jk_string_list_find(&people, "") < 0;
    size_t given = clips->count;
    clips->count = 0;
    for (size_t i = 0; i < given; i++) {
        const jk_clip clip = clips->items[i];
        if (!is_listed(list, &clip, project)) {
            clips->items[clips->count++] = clip;
            clips->are_of_unseen_people &=
                clip.person ? jk_name_match(&people, clip.person) < 0 : people.count == 0;
        }
    }
    jk_string_list_free(&people);
    json_decref(list);
    return given - clips->count;
}
