/* Keeps the built model as a run. */
#include "base/build_id.h"
#include "base/clock.h"
#include "project/gates.h"
#include "project/later_names.h"
#include "project/runs.h"
#include "project/settings.h"
#include "project/stages/stages.h"

static json_t *pick(const json_t *from, const char *const *keys)
{
    json_t *picked = json_object();
    for (; *keys; keys++) {
        json_object_set(picked, *keys, json_object_get(from, *keys));
    }
    return picked;
}

static json_t *cost_json(const jk_model_file *file)
{
    static const char *const keys[] = {
        "cpu", "ram_bytes", "total_flash_bytes", "macs", "estimated_ms", "clock_mhz", NULL};
    json_t *description = jk_model_json(file), *cost = pick(description, keys);
    json_decref(description);
    return cost;
}

static json_t *data_json(const jk_project *project)
{
    static const char *const parts[] = {"train", "validation", "test", NULL};
    static const char *const lists[] = {JK_FRAMES_FILE, JK_CLIP_LIST_FILE, JK_SPLIT_FILE,
                                        JK_CLIP_SPLIT_FILE};
    jk_stage digests = {.project = project, .inputs = json_object()};
    for (size_t i = 0; i < JK_COUNT(lists); i++) {
        jk_stage_input_file(&digests, lists[i]);
    }
    json_t *split = jk_stage_recall(project, jk_stage_split.name);
    json_t *data =
        json_pack("{ss so so}", "sha256", jk_stage_fingerprint(&digests).hex, "frames",
                  pick(split, parts), "clips", pick(json_object_get(split, "clips"), parts));
    json_decref(split);
    jk_stage_end(&digests);
    return data;
}

/* A contract of release 0.1 lists no settings. The model has its own preprocessing and decisions,
 * so today's will do, less those that name classes if the classes have changed. */
static json_t *assumed_settings(const jk_project *project, const jk_built_model *built)
{
    json_t *settings = jk_settings_of_stage(project, JK_STAGE_QUANTIZE);
    json_t *classes = json_object_get(built->contract, "classes");
    if (!json_equal(classes, json_object_get(settings, "classes")) ||
        jk_project_has_motions(project)) {
        static const char *const naming[] = {"motions", "motion", "postures", "decision"};
        for (size_t i = 0; i < JK_COUNT(naming); i++) {
            json_object_del(settings, naming[i]);
        }
        json_object_set(settings, "classes", classes);
    }
    return settings;
}

/* New test recordings make a new run of the same model, which a board need not check again. */
static bool inherit_hil_notes(jk_kept_run *run, const jk_kept_run *earlier, jk_error *error)
{
    const char *topic;
    json_t *line;
    json_object_foreach (earlier && !earlier->fault ? earlier->notes : NULL, topic, line) {
        if (jk_text_starts(topic, JK_NOTE_HIL) &&
            !jk_kept_run_set_note(run, topic, json_incref(json_object_get(line, "value")), error)) {
            return false;
        }
    }
    return true;
}

static bool add_run(jk_kept_run *run, const jk_kept_runs *runs, const jk_project *project,
                    const jk_built_model *built, bool is_fresh, jk_error *error)
{
    json_t *renames = jk_renames_read(project, JK_EDIT_RENAME, error);
    json_t *of_people = renames ? jk_renames_read(project, JK_EDIT_RENAME_PERSON, error) : NULL;
    if (!of_people) {
        json_decref(renames);
        return false;
    }
    json_int_t last = 0;
    for (const jk_kept_run *other = runs->items; other < runs->items + runs->count; other++) {
        last = other->fault ? last : jk_json_get_int(other->record, "sequence");
    }
    const jk_short_text now = jk_clock_utc();
    json_t *record =
        json_pack("{sI ss so so so}", "sequence", last + 1, "created_utc",
                  is_fresh ? now.text : jk_json_get_text(built->contract, "created_utc", now.text),
                  "renames", renames, "person_renames", of_people, "cost", cost_json(&built->file));
    if (is_fresh) {
        jk_json_set_text(record, "janken", jk_build_id);
        json_object_set_new(record, "data", data_json(project));
    }
    if (!json_object_get(built->contract, "settings")) {
        json_object_set_new(record, "assumed_settings", assumed_settings(project, built));
    }
    bool ok = jk_kept_run_write(run, project, built, record, error) &&
              (!jk_kept_run_is_of_first_release(run) || jk_kept_run_share(run, error)) &&
              inherit_hil_notes(run, jk_kept_runs_of_hash(runs, built->file.sha256.hex), error);
    json_decref(record);
    return ok;
}

static bool note_if_passed(jk_kept_run *run, const jk_project *project, const jk_built_model *built,
                           jk_error *error)
{
    jk_error missed;
    return !jk_model_check_budgets(&built->file.model, "", &project->budgets, &missed) ||
           jk_kept_run_set_note(run, JK_NOTE_PASSED, json_true(), error);
}

bool jk_build_keep_run(json_t *report, const jk_project *project, const jk_built_model *built,
                       bool passed_gates, jk_error *error)
{
    jk_kept_runs runs;
    jk_kept_run added = {0};
    bool ok = jk_kept_runs_read(&runs, project, error);
    jk_kept_run *run = jk_kept_runs_holding(&runs, project, built);
    if (ok && !run) {
        ok = add_run(&added, &runs, project, built, true, error);
        run = &added;
    }
    ok = ok && (!passed_gates || note_if_passed(run, project, built, error));
    if (ok) {
        jk_json_set_text(report, "run", run->id.text);
    }
    jk_kept_run_free(&added);
    jk_kept_runs_free(&runs);
    return ok;
}

static bool passes_gates(const jk_project *project, const jk_built_model *built)
{
    jk_error missed;
    return jk_model_file_check_task(&built->file, "", &project->classes, &project->sensor,
                                    &missed) &&
           jk_gates_judge(project, built->contract, &missed) == JK_GATES_PASSED;
}

bool jk_build_keep_earlier_model(const jk_project *project, jk_error *error)
{
    if (jk_stage_output_was_altered(project, jk_stage_quantize.name, JK_CONTRACT_FILE)) {
        return true; /* its scores may be anyone's, and the stage is about to write them again */
    }
    jk_built_model built;
    jk_kept_runs runs = {0};
    jk_kept_run run = {0};
    jk_error absent;
    bool ok =
        !jk_built_model_open(&built, project, &absent) || built.file.gesture_status != JK_OK ||
        (jk_kept_runs_read(&runs, project, error) &&
         (jk_kept_runs_holding(&runs, project, &built) ||
          (add_run(&run, &runs, project, &built, false, error) &&
           (!passes_gates(project, &built) || note_if_passed(&run, project, &built, error)))));
    jk_kept_run_free(&run);
    jk_kept_runs_free(&runs);
    jk_built_model_close(&built);
    return ok;
}
