#include "project/gate_recordings.h"

#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "base/names.h"
#include "data/dataset/rows.h"
#include "learn/eval/event_trials.h"
#include "learn/eval/summary.h"
#include "learn/eval/tally.h"
#include "project/later_names.h"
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

/* Appends the files under `name`, relative to the project as that is. */
static bool list_files(jk_string_list *files, const jk_project *project, const char *name,
                       int depth, jk_error *error)
{
    const jk_path path = jk_project_path(project, name);
    if (!jk_path_is_folder(path.text)) {
        jk_string_list_add(files, name);
        return true;
    }
    jk_string_list entries = {0};
    bool ok = (depth < MAX_DEPTH ||
               jk_fail(error, "%s: is nested too deeply. Remove any link that leads back up.",
                       path.text)) &&
              jk_folder_list(&entries, path.text, error);
    for (size_t i = 0; ok && i < entries.count; i++) {
        ok =
            entries.items[i][0] == '.' ||
            list_files(files, project, jk_path_join(name, entries.items[i]).text, depth + 1, error);
    }
    jk_string_list_free(&entries);
    return ok;
}

bool jk_gate_recordings_fingerprint(jk_digest *fingerprint, const jk_project *project,
                                    jk_error *error)
{
    jk_string_list files = {0};
    bool ok = jk_gate_recordings_check(project, error);
    for (size_t i = 0; ok && i < project->gate_folders.count; i++) {
        ok = list_files(&files, project, project->gate_folders.items[i], 0, error);
    }
    jk_bytes list = {0};
    for (size_t i = 0; ok && i < files.count; i++) {
        jk_bytes contents;
        ok = jk_file_read(&contents, jk_project_path(project, files.items[i]).text, FILE_MAX_BYTES,
                          error);
        jk_bytes_printf(&list, "%s %s\n", jk_sha256(contents.data, contents.size).hex,
                        files.items[i]);
        jk_bytes_free(&contents);
    }
    *fingerprint = jk_sha256(list.data, list.size);
    jk_bytes_free(&list);
    jk_string_list_free(&files);
    return ok;
}

/* What a folder holds ----------------------------------------------------------------------------
 */

/* Whether one of the folders on the way to `file` is named after a motion. */
static bool is_under_motion(const char *file, const jk_project *project, const json_t *renames)
{
    bool found = false;
    for (const char *end; !found && (end = strchr(file, '/')); file = end + 1) {
        char *folder = jk_text_format("%.*s", (int)(end - file), file);
        found = strcasecmp(folder, "none") != 0 &&
                jk_name_match(&project->recorded_clip_labels,
                              jk_later_name(folder, NULL, renames)) >= 0;
        free(folder);
    }
    return found;
}

static bool lists_rows(const char *file, const char *rows_file, const jk_project *project)
{
    struct stat status;
    return strcmp(jk_path_name(file), rows_file) == 0 &&
           stat(jk_project_path(project, file).text, &status) == 0 && status.st_size > 0;
}

/* Sets holds[kind] for each kind of recording in the source's folder. */
static bool find_kinds(bool *holds, const jk_gate_source *source, const jk_project *project,
                       const json_t *renames, jk_error *error)
{
    jk_string_list files = {0};
    bool ok = jk_streams_are_labelled(&holds[JK_GATE_STREAMS], source->paths, error) &&
              (holds[JK_GATE_STREAMS] || list_files(&files, project, source->folder, 0, error));
    for (size_t i = 0; i < files.count; i++) {
        holds[JK_GATE_FRAMES] |= lists_rows(files.items[i], JK_METADATA_FILE, project);
        holds[JK_GATE_CLIPS] |= jk_project_has_motions(project) &&
                                (lists_rows(files.items[i], JK_CLIP_ROWS_FILE, project) ||
                                 is_under_motion(files.items[i], project, renames));
    }
    holds[JK_GATE_FRAMES] |= !holds[JK_GATE_STREAMS] && !holds[JK_GATE_CLIPS];
    jk_string_list_free(&files);
    return ok;
}

static bool visit_folder(const char *folder, const jk_project *project, const json_t *renames,
                         jk_gate_visitor *visit, void *context, jk_error *error)
{
    jk_string_list paths = {0}, map = {0};
    jk_string_list_add(&paths, jk_project_path(project, folder).text);
    jk_gate_source source = {folder, .paths = &paths, .source.renames = &map};
    bool holds[JK_GATE_STREAMS + 1] = {false};
    bool ok = find_kinds(holds, &source, project, renames, error);
    for (source.kind = 0; ok && source.kind < JK_COUNT(holds); source.kind++) {
        if (source.kind != JK_GATE_CLIPS) {
            jk_renames_map(&map, renames, &project->recorded_classes);
        }
        if (source.kind != JK_GATE_FRAMES) {
            jk_renames_map(&map, renames, &project->recorded_clip_labels);
        }
        source.rate_hz =
            source.kind == JK_GATE_CLIPS ? 1000.0 / project->recipe.decision.period_ms : 0;
        ok = !holds[source.kind] || visit(context, &source, error);
        jk_string_list_free(&map);
    }
    jk_string_list_free(&paths);
    return ok ||
           jk_fail(error,
                   "%s\nThat folder is in gates.recordings, which takes no options. Correct or "
                   "remove such files; or import them into a spare project, and name its "
                   "data/raw.",
                   error->message);
}

bool jk_gate_recordings_visit(const jk_project *project, jk_gate_visitor *visit, void *context,
                              jk_error *error)
{
    json_t *renames = jk_renames_read(project, JK_EDIT_RENAME, error);
    bool ok = renames && jk_gate_recordings_check(project, error);
    for (size_t i = 0; ok && i < project->gate_folders.count; i++) {
        ok = visit_folder(project->gate_folders.items[i], project, renames, visit, context, error);
    }
    json_decref(renames);
    return ok;
}

/* Scoring ----------------------------------------------------------------------------------------
 */

typedef struct {
    const jk_project *project;
    const jk_model_file *model;
    json_t *all; /* the scores of each source */
    jk_bytes *text;
} gate_scoring;

/* `scores` gets the keys that a contract has for the test set, so that the same gates read them. */
static bool score_frames(json_t *scores, const gate_scoring *it, const jk_gate_source *source,
                         jk_error *error)
{
    const jk_project *project = it->project;
    jk_dataset dataset = {0};
    jk_evaluation evaluation = {.dataset = &dataset};
    bool ok = jk_project_need_postures(project, "a folder of frames in gates.recordings", error) &&
              jk_test_files_score(&evaluation, it->model, &dataset, project, source->paths,
                                  &source->source, error);
    if (ok) {
        const jk_tally tally = jk_tally_of(&evaluation);
        const jk_interval interval = jk_balanced_interval(&evaluation);
        jk_json_set_int(scores, "test_frames", (int64_t)tally.total);
        jk_json_set_real(scores, "test_macro_accuracy", interval.value);
        json_object_set_new(scores, "test_interval", jk_interval_json(interval));
        json_object_set_new(scores, "test_per_class_accuracy",
                            jk_tally_recalls(&tally, &project->classes));
        json_object_set_new(scores, "test_per_class_interval",
                            jk_recall_intervals_json(&evaluation));
        char *meaning = jk_summary_meaning(&evaluation);
        jk_bytes_printf(
            it->text, "%s on %s in %s: %s.\n%s\n",
            jk_summary_score_name(jk_tally_classes(&tally), project->classes.count).text,
            jk_counted(tally.total, "frame").text, source->folder,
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

static bool score_events(json_t *scores, const gate_scoring *it, const jk_gate_source *source,
                         jk_error *error)
{
    const jk_stream_job job = {it->project, it->model, source->source, source->rate_hz, NULL};
    const bool are_clips = source->kind == JK_GATE_CLIPS;
    json_t *rows =
               (are_clips ? jk_streams_score_clips : jk_streams_score)(&job, source->paths, error),
           *row;
    size_t i;
    json_array_foreach (rows, i, row) {
        json_object_set_new(
            row, "source",
            are_clips
                ? json_sprintf("%s in %s", jk_json_get_text(row, "source", ""), source->folder)
                : json_sprintf("the streams of %s", source->folder));
    }
    jk_event_rows_print(it->text, rows, false);
    return json_object_set_new(scores, "events", rows) == 0;
}

static bool score_source(void *context, const jk_gate_source *source, jk_error *error)
{
    const gate_scoring *it = context;
    json_t *scores = json_pack("{ss}", "folder", source->folder);
    json_array_append_new(it->all, scores);
    return (source->kind == JK_GATE_FRAMES ? score_frames : score_events)(scores, it, source,
                                                                          error);
}

bool jk_gate_recordings_score(json_t *contract, jk_bytes *text, const jk_project *project,
                              const jk_model_file *model, jk_error *error)
{
    gate_scoring it = {project, model, json_array(), text};
    bool ok = jk_gate_recordings_visit(project, score_source, &it, error);
    json_object_del(contract, "gate_recordings");
    if (json_array_size(it.all) > 0) {
        json_object_set(contract, "gate_recordings", it.all);
    }
    json_decref(it.all);
    return ok;
}
