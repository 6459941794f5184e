#include "project/run_record.h"

#include <stdio.h>
#include <string.h>

#include "base/clock.h"
#include "data/dataset/shared_log.h"
#include "formats/lines.h"
#include "project/trained_clips.h"
#include "project/trained_frames.h"

#define RECORD_MAX_BYTES (4 * JK_MIB)
#define FILE_MAX_BYTES (128 * JK_MIB)
#define MAX_SEQUENCE 1000000000
#define IGNORE_FILE ".gitignore"
#define UNFINISHED_FOLDER JK_RUNS_FOLDER "/.new"

/* Of the values and not the text, so that other line endings change nothing. */
static jk_digest digest_json(const json_t *value)
{
    char *text = json_dumps(value, JSON_COMPACT | JSON_SORT_KEYS | JSON_REAL_PRECISION(15));
    jk_digest digest = jk_sha256(text, strlen(text));
    free(text);
    return digest;
}

/* Without its date, which is new whenever a build comes back to an earlier model. */
static jk_digest digest_contract(json_t *contract)
{
    json_t *undated = json_copy(contract);
    json_object_del(undated, "created_utc");
    jk_digest digest = digest_json(undated);
    json_decref(undated);
    return digest;
}

static jk_digest digest_pair(json_t *first, json_t *second)
{
    json_t *pair = json_pack("[OO]", first, second);
    const jk_digest digest = digest_json(pair);
    json_decref(pair);
    return digest;
}

static jk_short_text id_of(json_t *record, json_t *contract)
{
    jk_short_text id;
    snprintf(id.text, sizeof id.text, "%.*s-%.4s", JK_RUN_ID_HASH_DIGITS,
             jk_json_get_text(record, "model_sha256", ""), digest_pair(record, contract).hex);
    return id;
}

/* What a line of notes holds as "check". It ties the rest of the line to its run. */
static jk_short_text check_of(json_t *line, const jk_kept_run *run)
{
    json_t *rest = json_copy(line), *id = jk_json_string(run->id.text);
    json_object_del(rest, "check");
    jk_short_text check;
    snprintf(check.text, sizeof check.text, "%.8s", digest_pair(id, rest).hex);
    json_decref(rest);
    json_decref(id);
    return check;
}

/* The lists of what a model was trained on, as build/ has them. */
static jk_string_list lists_of(const jk_built_model *built)
{
    jk_string_list names = {0};
    if (built->file.task.decision.class_count > 0) {
        jk_string_list_add(&names, JK_TRAINED_FILE);
    }
    if (built->file.task.decision.motion_count > 0) {
        jk_string_list_add(&names, JK_TRAINED_CLIPS_FILE);
    }
    return names;
}

/* Reading -------------------------------------------------------------------------------------- */

static bool is_digest(const char *text)
{
    return strlen(text) == 64 && strspn(text, "0123456789abcdef") == 64;
}

static bool is_sequence(json_int_t number)
{
    return number > 0 && number <= MAX_SEQUENCE;
}

static bool are_renames(json_t *renames)
{
    size_t i;
    json_t *rename;
    const char *id, *old_name, *label;
    json_array_foreach (renames, i, rename) {
        if (json_unpack(rename, "{ss ss ss}", "id", &id, "old_name", &old_name, "label", &label)) {
            return false;
        }
    }
    return json_is_array(renames);
}

bool jk_run_record_check(const json_t *record, const char *name, jk_error *error)
{
    const json_int_t format = jk_json_get_int(record, "format");
    if (format > JK_RUN_FORMAT) {
        return jk_fail(error, "%s: a newer janken wrote this run. Upgrade to use it.", name);
    }
    const char *date, *model, *contract;
    json_int_t sequence, bytes;
    double milliseconds;
    json_t *renames;
    bool ok = format == JK_RUN_FORMAT &&
              json_unpack((json_t *)record, "{ss sI ss ss so s{sI sI sF}}", "created_utc", &date,
                          "sequence", &sequence, "model_sha256", &model, "contract_sha256",
                          &contract, "renames", &renames, "cost", "ram_bytes", &bytes,
                          "total_flash_bytes", &bytes, "estimated_ms", &milliseconds) == 0 &&
              is_sequence(sequence) && is_digest(model) && is_digest(contract) &&
              are_renames(renames);
    return ok || jk_fail(error, "%s: is not the record of a run. Restore it from git.", name);
}

static json_int_t sequence_of(const json_t *line)
{
    return jk_json_get_int(line, "sequence");
}

/* Two clones' lines may have one number, and their order in a merged file means nothing. */
static bool is_later(const json_t *line, const json_t *other)
{
    if (sequence_of(line) != sequence_of(other)) {
        return sequence_of(line) > sequence_of(other);
    }
    int order = strcmp(jk_json_get_text(line, "utc", ""), jk_json_get_text(other, "utc", ""));
    return order ? order > 0 : strcmp(digest_json(line).hex, digest_json(other).hex) > 0;
}

json_t *jk_run_notes_parse(const void *text, size_t size, const char *name, jk_error *error)
{
    json_t *notes = json_object(), *line;
    jk_lines lines = jk_lines_open(text, size);
    jk_jsonl_item item = JK_JSONL_END;
    bool ok = true;
    while (ok && (item = jk_jsonl_next(&lines, &line, name, error)) == JK_JSONL_ROW) {
        const char *topic = jk_json_get_text(line, "topic", NULL);
        ok = (topic && is_sequence(sequence_of(line)) && json_object_get(line, "value")) ||
             jk_fail(error, "%s: line %zu is not a note on a run. Remove that line.", name,
                     lines.number);
        if (ok && is_later(line, json_object_get(notes, topic))) {
            json_object_set(notes, topic, line);
        }
        json_decref(line);
    }
    if (!ok || item == JK_JSONL_BAD) {
        json_decref(notes);
        return NULL;
    }
    return notes;
}

static jk_path file_of(const jk_kept_run *run, const char *name)
{
    return jk_path_join(run->folder.text, jk_path_name(name));
}

static bool read_record(jk_kept_run *run, jk_error *error)
{
    const jk_path path = file_of(run, JK_RUN_RECORD_FILE);
    run->record = jk_json_read(path.text, RECORD_MAX_BYTES, error);
    return run->record && jk_run_record_check(run->record, path.text, error);
}

static bool is_its_contract(const jk_kept_run *run, json_t *contract)
{
    return strcmp(digest_contract(contract).hex,
                  jk_json_get_text(run->record, "contract_sha256", "")) == 0;
}

static bool read_contract(jk_kept_run *run, jk_error *error)
{
    const jk_path path = file_of(run, JK_CONTRACT_FILE);
    run->contract = jk_json_read(path.text, RECORD_MAX_BYTES, error);
    return run->contract &&
           (is_its_contract(run, run->contract) ||
            jk_fail(error, "%s: was changed after the build. Restore it from git.", path.text));
}

static bool read_notes(jk_kept_run *run, jk_error *error)
{
    const jk_path path = file_of(run, JK_RUN_NOTES_FILE);
    jk_bytes text;
    if (jk_shared_log_read(&text, path.text, RECORD_MAX_BYTES, error)) {
        run->notes = jk_run_notes_parse(text.data, text.size, path.text, error);
    }
    jk_bytes_free(&text);
    return run->notes != NULL;
}

static bool check_id(const jk_kept_run *run, jk_error *error)
{
    return strcmp(id_of(run->record, run->contract).text, run->id.text) == 0 ||
           jk_fail(
               error,
               "%s: was changed after the build, or its folder was renamed. Restore it from git.",
               file_of(run, JK_RUN_RECORD_FILE).text);
}

static bool check_notes(const jk_kept_run *run, jk_error *error)
{
    const char *topic;
    json_t *line;
    json_object_foreach (run->notes, topic, line) {
        if (!jk_json_has_text(line, "check", check_of(line, run).text)) {
            return jk_fail(error,
                           "%s: the last note on \"%.40s\" was changed, or is another run's. "
                           "Remove that line.",
                           file_of(run, JK_RUN_NOTES_FILE).text, topic);
        }
    }
    return true;
}

jk_kept_run jk_kept_run_read(const jk_project *project, const char *id)
{
    jk_kept_run run = {.folder = jk_path_join(jk_project_path(project, JK_RUNS_FOLDER).text, id)};
    snprintf(run.id.text, sizeof run.id.text, "%s", id);
    jk_error error;
    if (!read_record(&run, &error) || !read_notes(&run, &error) || !read_contract(&run, &error) ||
        !check_id(&run, &error) || !check_notes(&run, &error)) {
        run.fault = jk_text_copy(error.message);
    }
    return run;
}

void jk_kept_run_free(jk_kept_run *run)
{
    free(run->fault);
    json_decref(run->record);
    json_decref(run->contract);
    json_decref(run->notes);
    *run = (jk_kept_run){0};
}

const char *jk_kept_run_model_sha256(const jk_kept_run *run)
{
    return jk_json_get_text(run->record, "model_sha256", "");
}

bool jk_kept_run_is_of_model(const jk_kept_run *run, const char *sha256)
{
    return run->fault ? strncmp(run->id.text, sha256, JK_RUN_ID_HASH_DIGITS) == 0
                      : strcmp(jk_kept_run_model_sha256(run), sha256) == 0;
}

bool jk_kept_run_is_of_first_release(const jk_kept_run *run)
{
    return json_object_get(run->record, "assumed_settings") != NULL;
}

bool jk_kept_run_holds(const jk_kept_run *run, const jk_built_model *built)
{
    return !run->fault && jk_kept_run_is_of_model(run, built->file.sha256.hex) &&
           is_its_contract(run, built->contract);
}

bool jk_kept_run_check_lists(const jk_kept_run *run, const jk_built_model *built, jk_error *error)
{
    const json_t *digests = json_object_get(run->record, "lists_sha256");
    jk_string_list names = lists_of(built);
    bool ok = true;
    for (size_t i = 0; ok && i < names.count; i++) {
        const jk_path path = file_of(run, names.items[i]);
        const char *wanted = jk_json_get_text(digests, jk_path_name(path.text), "none");
        ok = strcmp(jk_sha256_of_file(path.text, FILE_MAX_BYTES).hex, wanted) == 0 ||
             jk_fail(error, "%s: is missing, or was changed after the build. Restore it from git.",
                     path.text);
    }
    jk_string_list_free(&names);
    return ok;
}

/* Writing -------------------------------------------------------------------------------------- */

static bool copy_file(const char *folder, const jk_project *project, const char *name,
                      jk_error *error)
{
    jk_bytes contents;
    bool ok = jk_file_read(&contents, jk_project_path(project, name).text, FILE_MAX_BYTES, error) &&
              jk_file_replace(jk_path_join(folder, jk_path_name(name)).text, contents.data,
                              contents.size, error);
    jk_bytes_free(&contents);
    return ok;
}

/* A list that is lost already is left out, and the run then cannot be scored. */
static json_t *digest_lists(const jk_project *project, const jk_built_model *built)
{
    json_t *digests = json_object();
    jk_string_list names = lists_of(built);
    for (size_t i = 0; i < names.count; i++) {
        const jk_digest digest =
            jk_sha256_of_file(jk_project_path(project, names.items[i]).text, FILE_MAX_BYTES);
        if (digest.hex[0]) {
            jk_json_set_text(digests, jk_path_name(names.items[i]), digest.hex);
        }
    }
    jk_string_list_free(&names);
    return digests;
}

static bool copy_list(const char *folder, const jk_project *project, const json_t *record,
                      const char *name, jk_error *error)
{
    return !json_object_get(json_object_get(record, "lists_sha256"), jk_path_name(name)) ||
           copy_file(folder, project, name, error);
}

static bool write_text(const char *folder, const char *name, const char *text, jk_error *error)
{
    return jk_file_replace(jk_path_join(folder, name).text, text, strlen(text), error);
}

static bool write_files(const char *folder, const jk_project *project, const jk_built_model *built,
                        const json_t *record, jk_error *error)
{
    static const char attributes[] = "* -text\n/*.jsonl merge=union\n";
    static const char ignored[] = "# Naming or packaging this run removes this file.\n*\n";
    return write_text(folder, IGNORE_FILE, ignored, error) &&
           write_text(folder, ".gitattributes", attributes, error) &&
           copy_file(folder, project, JK_MODEL_FILE, error) &&
           copy_file(folder, project, JK_TFLITE_FILE, error) &&
           copy_file(folder, project, JK_CONTRACT_FILE, error) &&
           (built->file.task.decision.motion_count == 0 ||
            copy_file(folder, project, JK_MOTION_TFLITE_FILE, error)) &&
           copy_list(folder, project, record, JK_TRAINED_FILE, error) &&
           copy_list(folder, project, record, JK_TRAINED_CLIPS_FILE, error) &&
           jk_json_write(jk_path_join(folder, JK_RUN_RECORD_FILE).text, record, error);
}

bool jk_kept_run_write(jk_kept_run *run, const jk_project *project, const jk_built_model *built,
                       json_t *record, jk_error *error)
{
    jk_json_set_int(record, "format", JK_RUN_FORMAT);
    jk_json_set_text(record, "model_sha256", built->file.sha256.hex);
    jk_json_set_text(record, "contract_sha256", digest_contract(built->contract).hex);
    json_object_set_new(record, "lists_sha256", digest_lists(project, built));
    const jk_short_text id = id_of(record, built->contract);

    const jk_path unfinished = jk_project_path(project, UNFINISHED_FOLDER);
    const jk_path folder = jk_path_join(jk_project_path(project, JK_RUNS_FOLDER).text, id.text);
    bool ok =
        jk_path_remove(unfinished.text, error) &&
        write_files(unfinished.text, project, built, record, error) &&
        (rename(unfinished.text, folder.text) == 0 || jk_fail_errno(error, "create", folder.text));
    jk_path_sync_name(folder.text);
    *run = jk_kept_run_read(project, id.text);
    return ok && (!run->fault || jk_fail(error, "%s", run->fault));
}

/* Notes ---------------------------------------------------------------------------------------- */

const json_t *jk_kept_run_note(const jk_kept_run *run, const char *topic)
{
    return json_object_get(json_object_get(run->notes, topic), "value");
}

bool jk_kept_run_set_note(jk_kept_run *run, const char *topic, json_t *value, jk_error *error)
{
    if (json_equal(value, jk_kept_run_note(run, topic))) {
        json_decref(value);
        return true;
    }
    const json_int_t sequence = sequence_of(json_object_get(run->notes, topic)) + 1;
    json_t *line = json_pack("{sI ss so so}", "sequence", JK_MIN(sequence, MAX_SEQUENCE), "utc",
                             jk_clock_utc().text, "topic", jk_json_string(topic), "value", value);
    jk_json_set_text(line, "check", check_of(line, run).text);
    json_object_set(run->notes, topic, line);
    jk_bytes text = {0};
    jk_jsonl_append(&text, line);
    bool ok = jk_shared_log_append(file_of(run, JK_RUN_NOTES_FILE).text, &text, error);
    jk_bytes_free(&text);
    return ok;
}

bool jk_kept_run_share(const jk_kept_run *run, jk_error *error)
{
    return jk_path_remove(file_of(run, IGNORE_FILE).text, error);
}

bool jk_kept_run_note_shipped(jk_kept_run *run, jk_error *error)
{
    return jk_kept_run_set_note(run, JK_NOTE_PACKAGED, json_true(), error) &&
           jk_kept_run_share(run, error);
}
