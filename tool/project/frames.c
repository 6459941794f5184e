#include "project/frames.h"

#include "data/split/kept_parts.h"

jk_store jk_project_store(const jk_project *project)
{
    return (jk_store){project->folder.text, &project->recorded_classes, &project->sensor,
                      &project->recorded_clip_labels, JK_SAMPLE_FRAME};
}

/* The request borrows `can_simulate`. */
static jk_split_request make_request(bool can_simulate[JK_MAX_CLASSES], const jk_project *project)
{
    for (size_t label = 0; label < project->classes.count; label++) {
        can_simulate[label] = jk_recipe_simulates(&project->recipe, label);
    }
    return (jk_split_request){&project->split, project->seed, .can_simulate = can_simulate};
}

static void add_notices(jk_string_list *notices, const jk_kept_parts *kept, bool is_new)
{
    if (is_new) {
        jk_string_list_add(notices,
                           "The parts that you chose differ from those of earlier builds. "
                           "This is a new split, so its scores do not compare with theirs.");
        return;
    }
    if (json_object_size(kept->places.bursts) > 0) {
        jk_string_list_add(notices, "What earlier builds used keeps its part. `janken split --new` "
                                    "divides everything afresh.");
    }
    if (kept->disputed > 0) {
        char *notice =
            jk_text_format("Two clones' splits were merged. %s that one tested on and the "
                           "other trained on left the test part.",
                           jk_counted(kept->disputed, "burst").text);
        jk_string_list_add(notices, notice);
        free(notice);
    }
}

/* A run may know a class that has no recordings any more. That must not stop it being scored. */
static void excuse_absent_classes(bool can_simulate[JK_MAX_CLASSES], const jk_dataset *frames)
{
    bool has_frames[JK_MAX_CLASSES] = {0};
    for (size_t i = 0; i < frames->count; i++) {
        has_frames[frames->samples[i].label] = true;
    }
    for (size_t label = 0; frames->count > 0 && label < frames->classes.count; label++) {
        can_simulate[label] |= !has_frames[label];
    }
}

bool jk_project_divide(jk_project_parts *parts, const jk_project *project, const jk_dataset *frames,
                       bool afresh, jk_error *error)
{
    *parts = (jk_project_parts){0};
    jk_store store = jk_project_store(project), clip_store = jk_store_of_clips(&store);
    bool can_simulate[JK_MAX_CLASSES] = {0}, is_new = false;
    jk_split_request request = make_request(can_simulate, project);
    if (project->run.text[0]) {
        excuse_absent_classes(can_simulate, frames);
    }
    jk_kept_parts kept = {0};
    bool ok = jk_store_load(&parts->clips, &clip_store, JK_LOAD_ROWS_ONLY, error) &&
              (afresh || jk_kept_parts_read(&kept, project->folder.text, error));
    request.kept = kept.places;
    const jk_dataset *datasets[] = {[JK_SAMPLE_FRAME] = frames, [JK_SAMPLE_CLIP] = &parts->clips};
    ok = ok && jk_split_make_joint(parts->splits, &is_new, datasets, &request, error);
    add_notices(&parts->notices, &kept, is_new);
    jk_kept_parts_free(&kept);
    return ok;
}

void jk_project_parts_free(jk_project_parts *parts)
{
    for (jk_sample_kind kind = 0; kind < JK_SAMPLE_KINDS; kind++) {
        jk_split_free(&parts->splits[kind]);
    }
    jk_dataset_free(&parts->clips);
    jk_string_list_free(&parts->notices);
}

bool jk_project_split(jk_split *split, const jk_project *project, const jk_dataset *dataset,
                      const char *held_out, jk_error *error)
{
    if (held_out) {
        bool can_simulate[JK_MAX_CLASSES];
        jk_split_request request = make_request(can_simulate, project);
        request.held_out = held_out;
        return jk_split_make(split, dataset, &request, error);
    }
    jk_project_parts parts;
    bool ok = jk_project_divide(&parts, project, dataset, false, error);
    *split = parts.splits[JK_SAMPLE_FRAME];
    parts.splits[JK_SAMPLE_FRAME] = (jk_split){0};
    jk_project_parts_free(&parts);
    return ok;
}

bool jk_project_keep_split(bool *changed, const jk_project *project, jk_error *error)
{
    static const char *const files[] = {JK_SPLIT_FILE, JK_CLIP_SPLIT_FILE};
    json_t *splits = json_array();
    bool ok = true;
    for (size_t i = 0; ok && i < JK_COUNT(files); i++) {
        jk_path path = jk_project_path(project, files[i]);
        ok = json_array_append_new(splits, jk_json_read(path.text, JK_SPLIT_MAX_BYTES, error)) == 0;
    }
    ok = ok && jk_kept_parts_add(changed, project->folder.text, splits, error);
    json_decref(splits);
    return ok;
}

static bool split_clips(jk_split *split, const jk_project *project, jk_error *error)
{
    const jk_store store = jk_project_store(project);
    jk_dataset frames = {0};
    jk_project_parts parts = {0};
    bool ok = jk_store_load(&frames, &store, 0, error) &&
              jk_project_divide(&parts, project, &frames, false, error);
    *split = parts.splits[JK_SAMPLE_CLIP];
    parts.splits[JK_SAMPLE_CLIP] = (jk_split){0};
    jk_project_parts_free(&parts);
    jk_dataset_free(&frames);
    return ok;
}

static bool load_stored_split(jk_split *split, const jk_project *project, const jk_dataset *dataset,
                              jk_error *error)
{
    if (project->run.text[0]) {
        return dataset->kind == JK_SAMPLE_CLIP
                   ? split_clips(split, project, error)
                   : jk_project_split(split, project, dataset, NULL, error);
    }
    jk_path path = jk_project_path(project, dataset->kind == JK_SAMPLE_CLIP ? JK_CLIP_SPLIT_FILE
                                                                            : JK_SPLIT_FILE);
    return (jk_path_exists(path.text) ||
            jk_fail(error, "%s: is missing. Run `janken build` first.", path.text)) &&
           jk_split_load(split, path.text, dataset, error);
}

bool jk_project_load_split(jk_dataset *dataset, jk_split *split, const jk_project *project,
                           jk_error *error)
{
    jk_store store = jk_project_store(project);
    return jk_store_load(dataset, &store, 0, error) &&
           load_stored_split(split, project, dataset, error);
}

bool jk_project_load_clips(jk_clips *clips, const jk_project *project, unsigned parts,
                           jk_error *error)
{
    *clips = (jk_clips){0};
    jk_store frames = jk_project_store(project), store = jk_store_of_clips(&frames);
    jk_split split = {0};
    bool ok = jk_store_load(&clips->dataset, &store, 0, error);
    if (ok && clips->dataset.count > 0) {
        ok = load_stored_split(&split, project, &clips->dataset, error);
    }
    if (ok) {
        jk_clips_select(clips, &split, parts);
    }
    jk_split_free(&split);
    return ok;
}
