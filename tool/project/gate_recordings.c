#include "project/gate_recordings.h"

#include "learn/eval/event_trials.h"
#include "learn/eval/summary.h"
#include "learn/eval/tally.h"
#include "project/streams.h"
#include "project/test_set.h"

#define FILE_MAX_BYTES (1024 * JK_MIB)
#define MAX_DEPTH 16 /* links may form a loop */

bool jk_gate_recordings_check(const jk_project *project, jk_error *error)
{
    for (size_t i = 0; i < project->gate_folders.count; i++) {
        const jk_path path = jk_project_path(project, project->gate_folders.items[i]);
        if (!jk_path_is_folder(path.text)) {
            return jk_fail(error,
                           "%s: is not a folder, but gates.recordings in " JK_SETTINGS_FILE
                           " names it. Put the recordings there, or correct the setting.",
                           path.text);
        }
    }
    return true;
}

static bool list_digests(jk_bytes *list, const jk_project *project, const char *name, int depth,
                         jk_error *error)
{
    const jk_path path = jk_project_path(project, name);
    if (!jk_path_is_folder(path.text)) {
        jk_bytes contents;
        bool ok = jk_file_read(&contents, path.text, FILE_MAX_BYTES, error);
        jk_bytes_printf(list, "%s %s\n", jk_sha256(contents.data, contents.size).hex, name);
        jk_bytes_free(&contents);
        return ok;
    }
    jk_string_list entries = {0};
    bool ok = (depth < MAX_DEPTH ||
               jk_fail(error, "%s: is nested too deeply. Remove any link that leads back up.",
                       path.text)) &&
              jk_folder_list(&entries, path.text, error);
    for (size_t i = 0; ok && i < entries.count; i++) {
        ok = entries.items[i][0] == '.' ||
             list_digests(list, project, jk_path_join(name, entries.items[i]).text, depth + 1,
                          error);
    }
    jk_string_list_free(&entries);
    return ok;
}

bool jk_gate_recordings_fingerprint(jk_digest *fingerprint, const jk_project *project,
                                    jk_error *error)
{
    jk_bytes list = {0};
    bool ok = jk_gate_recordings_check(project, error);
    for (size_t i = 0; ok && i < project->gate_folders.count; i++) {
        ok = list_digests(&list, project, project->gate_folders.items[i], 0, error);
    }
    *fingerprint = jk_sha256(list.data, list.size);
    jk_bytes_free(&list);
    return ok;
}

/* `scores` gets the keys that a contract has for the test set, so that the same gates read them. */
static bool score_frames(json_t *scores, jk_bytes *text, const jk_project *project,
                         const jk_model_file *model, const jk_string_list *paths, jk_error *error)
{
    jk_dataset dataset = {0};
    jk_evaluation evaluation = {.dataset = &dataset};
    bool ok = jk_project_need_postures(project, "a folder of frames in gates.recordings", error) &&
              jk_test_files_score(&evaluation, model, &dataset, project, paths,
                                  &(jk_source_options){0}, error);
    if (ok) {
        const jk_tally tally = jk_tally_of(&evaluation);
        const jk_interval interval = jk_balanced_interval(&evaluation);
        jk_json_set_int(scores, "test_frames", (int64_t)tally.total);
        jk_json_set_real(scores, "test_macro_accuracy", interval.value);
        json_object_set_new(scores, "test_interval", jk_interval_json(interval));
        json_object_set_new(scores, "test_per_class_accuracy",
                            jk_tally_recalls(&tally, &project->classes));
        char *meaning = jk_summary_meaning(&evaluation);
        jk_bytes_printf(
            text, "%s on %s in %s: %s.\n%s\n",
            jk_summary_score_name(jk_tally_classes(&tally), project->classes.count).text,
            jk_counted(tally.total, "frame").text, jk_json_get_text(scores, "folder", ""),
            jk_interval_text(json_object_get(scores, "test_macro_accuracy"),
                             json_object_get(scores, "test_interval"))
                .text,
            meaning);
        free(meaning);
    }
    jk_evaluation_free(&evaluation);
    jk_dataset_free(&dataset);
    return ok;
}

static bool score_streams(json_t *scores, jk_bytes *text, const jk_project *project,
                          const jk_model_file *model, const jk_string_list *paths, jk_error *error)
{
    json_t *rows = jk_streams_score(&(jk_stream_job){project, .model = model}, paths, error), *row;
    size_t i;
    json_array_foreach (rows, i, row) {
        json_object_set_new(
            row, "source",
            json_sprintf("the streams of %s", jk_json_get_text(scores, "folder", "")));
    }
    jk_event_rows_print(text, rows, false);
    return json_object_set_new(scores, "events", rows) == 0;
}

bool jk_gate_recordings_score(json_t *contract, jk_bytes *text, const jk_project *project,
                              const jk_model_file *model, jk_error *error)
{
    json_t *all = json_array();
    bool ok = jk_gate_recordings_check(project, error);
    for (size_t i = 0; ok && i < project->gate_folders.count; i++) {
        const char *folder = project->gate_folders.items[i];
        json_t *scores = json_pack("{ss}", "folder", folder);
        jk_string_list paths = {0};
        jk_string_list_add(&paths, jk_project_path(project, folder).text);
        bool has_streams = false;
        ok = jk_streams_are_labelled(&has_streams, &paths, error) &&
             (has_streams ? score_streams : score_frames)(scores, text, project, model, &paths,
                                                          error);
        json_array_append_new(all, scores);
        jk_string_list_free(&paths);
    }
    json_object_del(contract, "gate_recordings");
    if (json_array_size(all) > 0) {
        json_object_set(contract, "gate_recordings", all);
    }
    json_decref(all);
    return ok;
}
