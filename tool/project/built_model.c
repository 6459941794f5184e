#include "project/built_model.h"

#include <string.h>

#include "base/clock.h"
#include "compiler/graph/tflite.h"
#include "project/settings.h"

#define CONTRACT_SCHEMA 1
#define CONTRACT_MAX_BYTES (4 * JK_MIB)

bool jk_built_model_exists(const jk_project *project)
{
    return jk_path_exists(jk_project_model_path(project, JK_MODEL_FILE).text);
}

const char *jk_built_model_alternative(const jk_project *project)
{
    return jk_path_exists(jk_project_path(project, JK_RUNS_FOLDER).text)
               ? " Where a command has --run, it can take one of `janken runs` instead."
               : "";
}

static bool is_source_of(const jk_model *network, const jk_bytes *tflite)
{
    const jk_digest digest = jk_sha256(tflite->data, tflite->size);
    return memcmp(digest.bytes, network->source_sha256, sizeof digest.bytes) == 0;
}

static bool read_sources(jk_built_model *built, const jk_project *project, jk_error *error)
{
    const jk_model motion_network = jk_model_file_motion_network(&built->file);
    return jk_file_read(&built->tflite, jk_project_model_path(project, JK_TFLITE_FILE).text,
                        JK_TFLITE_MAX_BYTES, error) &&
           is_source_of(&built->file.model, &built->tflite) &&
           (built->file.task.decision.motion_count == 0 ||
            (jk_file_read(&built->motion_tflite,
                          jk_project_model_path(project, JK_MOTION_TFLITE_FILE).text,
                          JK_TFLITE_MAX_BYTES, error) &&
             is_source_of(&motion_network, &built->motion_tflite)));
}

static bool contract_names_files(const jk_built_model *built)
{
    const jk_digest tflite = jk_sha256(built->tflite.data, built->tflite.size);
    const char *jkm = built->file.sha256.hex;
    /* Contracts of release 0.1 have no "jkm_sha256". */
    return jk_json_get_int(built->contract, "schema") == CONTRACT_SCHEMA &&
           jk_json_has_text(built->contract, "model_sha256", tflite.hex) &&
           strcmp(jk_json_get_text(built->contract, "jkm_sha256", jkm), jkm) == 0;
}

bool jk_built_model_open(jk_built_model *built, const jk_project *project, jk_error *error)
{
    *built = (jk_built_model){.path = jk_project_model_path(project, JK_MODEL_FILE)};
    if (!project->run.text[0] && !jk_built_model_exists(project)) {
        return jk_fail(error, "%s: has not been built. Run `janken build` first.%s",
                       built->path.text, jk_built_model_alternative(project));
    }
    built->contract = jk_json_read(jk_project_model_path(project, JK_CONTRACT_FILE).text,
                                   CONTRACT_MAX_BYTES, error);
    bool ok = built->contract && jk_model_file_read(&built->file, built->path.text, error) &&
              read_sources(built, project, error) && contract_names_files(built);
    return ok ||
           jk_fail(error,
                   "%s: it, its .tflite files and model_contract.json are damaged, or are not "
                   "from one build. %s",
                   built->path.text,
                   project->run.text[0]
                       ? "Restore them from git, and check that it does not ignore any."
                       : "Run `janken build`.");
}

static bool check_motions(const jk_built_model *built, const jk_project *project, jk_error *error)
{
    jk_string_list motions = jk_model_file_motions(&built->file);
    const bool are_same = jk_string_list_equal(&motions, &project->motions);
    jk_string_list_free(&motions);
    return are_same ||
           jk_fail(error,
                   "%s: was built for other motions than the project now has. Run `janken build`.",
                   built->path.text);
}

bool jk_built_model_open_matching(jk_built_model *built, const jk_project *project, jk_error *error)
{
    return jk_built_model_open(built, project, error) &&
           jk_model_file_check_task(&built->file, built->path.text, &project->classes,
                                    &project->sensor, error) &&
           check_motions(built, project, error);
}

static bool have_same_text(const json_t *a, const json_t *b, const char *key)
{
    return strcmp(jk_json_get_text(a, key, ""), jk_json_get_text(b, key, "")) == 0;
}

/* The same networks keep their date, so that building them again changes no byte. */
static void keep_date(json_t *contract, const char *earlier_path)
{
    jk_error absent;
    json_t *earlier = jk_json_read(earlier_path, CONTRACT_MAX_BYTES, &absent);
    const char *date = jk_json_get_text(earlier, "created_utc", NULL);
    if (date && have_same_text(contract, earlier, "model_sha256") &&
        have_same_text(contract, earlier, "motion_sha256")) {
        jk_json_set_text(contract, "created_utc", date);
    }
    json_decref(earlier);
}

static void complete_contract(jk_built_model *built, const jk_project *project)
{
    const jk_bytes *tflite = &built->tflite, *motion = &built->motion_tflite;
    json_t *contract = json_pack("{si ss ss ss sI}", "schema", CONTRACT_SCHEMA, "created_utc",
                                 jk_clock_utc().text, "jkm_sha256", built->file.sha256.hex,
                                 "model_sha256", jk_sha256(tflite->data, tflite->size).hex,
                                 "model_size_bytes", (json_int_t)tflite->size);
    if (motion->size > 0) {
        jk_json_set_text(contract, "motion_sha256", jk_sha256(motion->data, motion->size).hex);
    }
    keep_date(contract, jk_project_path(project, JK_CONTRACT_FILE).text);
    json_object_update_new(contract, built->contract);
    json_object_set_new(contract, "settings", jk_settings_of_stage(project, JK_STAGE_QUANTIZE));
    built->contract = contract;
}

bool jk_built_model_save(jk_built_model *built, const jk_project *project, jk_error *error)
{
    complete_contract(built, project);
    built->path = jk_project_path(project, JK_MODEL_FILE);
    const jk_path motion_path = jk_project_path(project, JK_MOTION_TFLITE_FILE);
    const jk_bytes *motion = &built->motion_tflite;
    return jk_file_replace(jk_project_path(project, JK_TFLITE_FILE).text, built->tflite.data,
                           built->tflite.size, error) &&
           (motion->size > 0 ? jk_file_replace(motion_path.text, motion->data, motion->size, error)
                             : jk_path_remove(motion_path.text, error)) &&
           jk_file_replace(built->path.text, built->file.jkm.data, built->file.jkm.size, error) &&
           jk_json_write(jk_project_path(project, JK_CONTRACT_FILE).text, built->contract, error);
}

void jk_built_model_close(jk_built_model *built)
{
    jk_model_file_free(&built->file);
    jk_bytes_free(&built->tflite);
    jk_bytes_free(&built->motion_tflite);
    json_decref(built->contract);
    built->contract = NULL;
}
