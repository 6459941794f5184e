#include "workflow/stm32n6/bootstrap.h"

#include <string.h>

#include "base/progress.h"
#include "compiler/model/footprint.h"
#include "data/dataset/store.h"
#include "device/stm32n6/debugger.h"
#include "device/stm32n6/stamp.h"
#include "device/stm32n6/vendor.h"
#include "janken/stm32n6_map.h"
#include "package/key.h"
#include "project/release_history.h"
#include "project/runs.h"
#include "project/stages/pipeline.h"
#include "workflow/stm32n6/generate.h"

typedef struct {
    const char *what, *default_path;
    jk_stm32_type type;
    uint32_t address, capacity_bytes;
} image_place;

static const image_place fsbl_place = {"the FSBL", "firmware/fsbl.bin", JK_STM32_FSBL,
                                       JK_N6_FSBL_IMAGE, JK_N6_FSBL_IMAGE_BYTES};
static const image_place secure_place = {"Secure", "firmware/secure.bin", JK_STM32_APPLICATION,
                                         JK_N6_SECURE_IMAGE, JK_N6_SECURE_IMAGE_BYTES};
static const image_place app_place = {"the application", "firmware/app.bin", JK_STM32_APPLICATION,
                                      JK_N6_APP_IMAGE, JK_N6_APP_IMAGE_BYTES};

/* One run of the command. */
typedef struct {
    const jk_project *project;
    const jk_bootstrap_request *request;
    jk_built_model built; /* empty if no model goes to the board */
    jk_bytes fsbl, secure, app;
    jk_write_plan plan;
    jk_programmer programmer;
    jk_debugger debugger;
    jk_string_list missing;
} bootstrap_job;

/* Inputs ------------------------------------------------------------------------------------ */

static jk_path input_path(const bootstrap_job *job, const char *named, const char *default_path)
{
    return named ? jk_path_join(".", named) : jk_project_path(job->project, default_path);
}

static bool read_image(bootstrap_job *job, jk_bytes *image, const char *named,
                       const image_place *place, jk_error *error)
{
    jk_path path = input_path(job, named, place->default_path);
    if (!jk_path_exists(path.text)) {
        jk_string_list_add(&job->missing, path.text);
        jk_image_make_empty(image, place->type, place->address);
        return job->request->is_dry_run ||
               jk_fail(error, "%s: does not exist. Build %s as docs/stm32n6.md describes.",
                       path.text, place->what);
    }
    return jk_image_read(image, path.text, place->type, place->address, error) &&
           jk_stamp_check(image, path.text, error) &&
           (image->size <= place->capacity_bytes ||
            jk_fail(error, "%s: makes an image of %s bytes, and %s has room for %s.", path.text,
                    jk_commas(image->size).text, place->what,
                    jk_commas(place->capacity_bytes).text));
}

/* The application still works in both cases, on the CPU, so the mistake would go unnoticed. */
static void warn_of_idle_npu(const bootstrap_job *job, const char *path)
{
    if (!jk_stamp_has_network(&job->app)) {
        if (jk_npu_project_state(job->project) == JK_NPU_CURRENT) {
            jk_warn(
                "%s: has no NPU network, so the model will run on the CPU. To use " JK_NPU_FOLDER
                ", see docs/stm32n6.md#the-npu.",
                path);
        }
        return;
    }
    const uint8_t *source = job->built.contract ? job->built.file.model.source_sha256 : NULL;
    if (source && !memmem(job->app.data, job->app.size, source, JK_SHA256_BYTES)) {
        jk_warn("%s: has the NPU network of another model, so this one will run on the CPU. Run "
                "`janken npu generate`, and rebuild the application.",
                path);
    }
}

static bool read_app(bootstrap_job *job, jk_error *error)
{
    jk_path path = input_path(job, job->request->app, app_place.default_path);
    bool ok = read_image(job, &job->app, job->request->app, &app_place, error);
    if (ok && jk_path_exists(path.text)) {
        warn_of_idle_npu(job, path.text);
    }
    return ok;
}

static bool read_key(const bootstrap_job *job, uint8_t key[JK_PUBLIC_KEY_BYTES], jk_error *error)
{
    jk_path path = input_path(job, job->request->key, JK_PUBLIC_KEY_FILE);
    if (!jk_path_exists(path.text)) {
        return jk_fail(error,
                       "%s: does not exist, and a board without a key takes no updates. Run "
                       "`janken keygen`, or name yours with --key.",
                       path.text);
    }
    return jk_key_read_public(key, path.text, error);
}

static bool read_recovery_key(const bootstrap_job *job, jk_factory *factory,
                              uint8_t key[JK_PUBLIC_KEY_BYTES], jk_error *error)
{
    jk_path path = jk_project_path(job->project, JK_RECOVERY_KEY_FILE);
    if (!jk_path_exists(path.text)) {
        jk_note("There is no recovery key, so no update can ever replace this board's key. "
                "`janken keygen --recovery FILE` makes one.");
        return true;
    }
    factory->recovery_key = key;
    return jk_key_read_public(key, path.text, error);
}

/* A new project has no model because it needs the board to record with. An older project without a
 * model is probably a fresh clone that has not been built. */
static bool is_new_project(const jk_project *project)
{
    jk_string_list sessions = {0};
    jk_error ignored;
    jk_folder_list(&sessions, jk_project_path(project, JK_SESSIONS_FOLDER).text, &ignored);
    bool is_new =
        sessions.count == 0 && !jk_path_exists(jk_project_path(project, JK_RELEASES_FOLDER).text);
    jk_string_list_free(&sessions);
    return is_new;
}

/* Every mode checks the model, since an application can hold its NPU network. */
static bool open_model(bootstrap_job *job, jk_error *error)
{
    if (job->request->omits_model) {
        return true;
    }
    if (jk_built_model_exists(job->project)) {
        return jk_pipeline_open_to_ship(&job->built, job->project, job->request->is_unchecked,
                                        error);
    }
    if (job->request->mode != JK_BOOTSTRAP_FACTORY) {
        return true;
    }
    if (!is_new_project(job->project)) {
        return jk_fail(error, "%s: does not exist yet. Run `janken build`, or give --no-model.",
                       jk_project_path(job->project, JK_MODEL_FILE).text);
    }
    jk_note("There is no model yet. The board will stream depth, for `janken capture`.");
    return true;
}

static bool attach_model(bootstrap_job *job, jk_error *error)
{
    const jk_model *model = &job->built.file.model;
    size_t memory_bytes = jk_model_footprint(model).memory_bytes;
    if (model->size_bytes > JK_N6_MODEL_BANKS_BYTES || memory_bytes > JK_N6_CPU_WINDOW_BYTES) {
        return jk_fail(error,
                       "%s: has %s bytes and needs an arena of %s, and the board has %d and %d "
                       "KiB. Use a smaller network, or give --no-model.",
                       job->built.path.text, jk_commas(model->size_bytes).text,
                       jk_commas(memory_bytes).text, JK_N6_MODEL_BANKS_BYTES / 1024,
                       JK_N6_CPU_WINDOW_BYTES / 1024);
    }
    if (model->size_bytes > JK_N6_MODEL_BYTES) {
        return jk_fail(error,
                       "%s: has %s bytes, and the factory application carries up to %d KiB. Give "
                       "--no-model, and send it afterwards with `janken package model`.",
                       job->built.path.text, jk_commas(model->size_bytes).text,
                       JK_N6_MODEL_BYTES / 1024);
    }
    uint32_t floor = job->request->model_floor;
    floor = floor ? floor : jk_releases_model_floor(job->project, &jk_target_stm32n6, 0);
    return jk_image_attach_model(&job->app, model, floor, error);
}

/* Plans ------------------------------------------------------------------------------------- */

static bool plan_weights(bootstrap_job *job, jk_error *error)
{
    jk_path path;
    jk_bytes weights = {0};
    if (!jk_npu_flash_weights(&path, job->project)) {
        return job->request->mode != JK_BOOTSTRAP_WEIGHTS ||
               jk_fail(error, "The project has no NPU weights for the flash. Run `janken npu "
                              "generate --weights flash` first.");
    }
    if (jk_npu_project_state(job->project) != JK_NPU_CURRENT) {
        return jk_fail(error,
                       "%s: are the weights of an earlier model. Run `janken npu generate "
                       "--weights flash`, and rebuild the application.",
                       path.text);
    }
    if (!jk_file_read(&weights, path.text, JK_N6_FLASH_END - JK_N6_FLASH_WEIGHTS, error)) {
        return false;
    }
    jk_write_plan_add(&job->plan, "npu-weights", JK_N6_FLASH_WEIGHTS, &weights);
    return true;
}

static bool plan_factory(bootstrap_job *job, jk_error *error)
{
    const jk_bootstrap_request *request = job->request;
    uint8_t key[JK_PUBLIC_KEY_BYTES], recovery_key[JK_PUBLIC_KEY_BYTES];
    jk_factory factory = {&jk_target_stm32n6, &job->secure, &job->app, key,
                          .product_id = jk_releases_product_id(job->project)};
    jk_flash_piece pieces[JK_FACTORY_PIECES];
    if (!read_key(job, key, error) ||
        !read_image(job, &job->fsbl, request->fsbl, &fsbl_place, error) ||
        !read_image(job, &job->secure, request->secure, &secure_place, error) ||
        !read_app(job, error) || (job->built.contract && !attach_model(job, error)) ||
        !read_recovery_key(job, &factory, recovery_key, error) ||
        !jk_factory_make(pieces, &factory, error)) {
        return false;
    }
    for (size_t i = 0; i < JK_FACTORY_PIECES; i++) {
        jk_write_plan_add(&job->plan, pieces[i].name, JK_N6_FLASH + pieces[i].address,
                          &pieces[i].contents);
    }
    bool ok = request->omits_model || plan_weights(job, error);
    jk_write_plan_add(&job->plan, "fsbl", JK_N6_FLASH + jk_standard_layout.boot, &job->fsbl);
    return ok;
}

static bool plan_ram(bootstrap_job *job, jk_error *error)
{
    bool ok =
        read_image(job, &job->fsbl, job->request->fsbl, &fsbl_place, error) && read_app(job, error);
    jk_write_plan_add(&job->plan, "app", JK_N6_STAGED_APP, &job->app);
    jk_write_plan_add(&job->plan, "fsbl", JK_N6_FSBL_IMAGE, &job->fsbl);
    return ok;
}

/* Running ----------------------------------------------------------------------------------- */

/* A dry run goes on without the program, and lists it as missing. */
static bool find_program(bootstrap_job *job, jk_path *path, const jk_vendor_program *program,
                         const char *chosen, jk_error *error)
{
    if (jk_vendor_find(path, program, chosen, error)) {
        return true;
    }
    *path = jk_path_join(".", program->name);
    jk_string_list_add(&job->missing, program->name);
    return job->request->is_dry_run;
}

static bool find_programs(bootstrap_job *job, jk_error *error)
{
    const jk_bootstrap_request *request = job->request;
    jk_programmer *programmer = &job->programmer;
    if (!find_program(job, &programmer->program, &jk_cube_programmer, request->programmer, error)) {
        return false;
    }
    programmer->loader = request->loader ? jk_path_join(".", request->loader)
                                         : jk_programmer_loader(programmer->program.text);
    programmer->probe = request->probe;
    programmer->folder = jk_project_path(job->project, "build/bootstrap");
    job->debugger.programmer = programmer;
    return request->mode != JK_BOOTSTRAP_RAM ||
           (find_program(job, &job->debugger.server, &jk_gdb_server, request->gdb_server, error) &&
            find_program(job, &job->debugger.gdb, &jk_arm_gdb, request->gdb, error));
}

static bool get_command(jk_string_list *words, const bootstrap_job *job, size_t index)
{
    return job->request->mode == JK_BOOTSTRAP_RAM
               ? jk_debugger_command(words, &job->debugger, index)
               : jk_programmer_command(words, &job->programmer, &job->plan, index);
}

static bool run_commands(bootstrap_job *job, jk_error *error)
{
    const uint32_t fsbl_vectors = JK_N6_FSBL_IMAGE + JK_N6_HEADER_BYTES;
    return job->request->mode == JK_BOOTSTRAP_RAM
               ? jk_debugger_run(&job->debugger, &job->plan, fsbl_vectors, error)
               : jk_programmer_run(&job->programmer, &job->plan, error);
}

static void describe_job(json_t *facts, const bootstrap_job *job)
{
    json_t *writes = json_array(), *commands = json_array();
    for (size_t i = 0; i < job->plan.count; i++) {
        const jk_flash_piece *write = &job->plan.writes[i];
        json_array_append_new(
            writes, json_pack("{sssIsIss}", "name", write->name, "address",
                              (json_int_t)write->address, "bytes", (json_int_t)write->contents.size,
                              "sha256", jk_sha256(write->contents.data, write->contents.size).hex));
    }
    jk_string_list words = {0};
    for (size_t i = 0; get_command(&words, job, i); i++) {
        json_array_append_new(commands, jk_json_string_list(&words));
    }
    json_object_set_new(facts, "writes", writes);
    json_object_set_new(facts, "commands", commands);
    if (job->built.contract) {
        jk_json_set_text(facts, "model_sha256", job->built.file.sha256.hex);
    }
    if (job->request->is_dry_run) {
        json_object_set_new(facts, "missing", jk_json_string_list(&job->missing));
    }
}

static bool keep_run(const bootstrap_job *job, jk_error *error)
{
    if (job->request->mode != JK_BOOTSTRAP_FACTORY || !job->built.contract) {
        return true;
    }
    jk_kept_runs runs;
    bool ok = jk_kept_runs_read(&runs, job->project, error);
    jk_kept_run *run = jk_kept_runs_holding(&runs, job->project, &job->built);
    ok = ok && (!run || jk_kept_run_note_shipped(run, error));
    jk_kept_runs_free(&runs);
    return ok;
}

bool jk_bootstrap(json_t *facts, const jk_project *project, const jk_bootstrap_request *request,
                  jk_error *error)
{
    static bool (*const planners[])(bootstrap_job *, jk_error *) = {
        [JK_BOOTSTRAP_FACTORY] = plan_factory,
        [JK_BOOTSTRAP_RAM] = plan_ram,
        [JK_BOOTSTRAP_WEIGHTS] = plan_weights,
    };
    bootstrap_job job = {.project = project, .request = request};
    bool ok = open_model(&job, error) && planners[request->mode](&job, error) &&
              find_programs(&job, error);
    if (ok) {
        describe_job(facts, &job);
    }
    ok = ok && (request->is_dry_run || (run_commands(&job, error) && keep_run(&job, error)));
    jk_built_model_close(&job.built);
    jk_bytes_free(&job.fsbl);
    jk_bytes_free(&job.secure);
    jk_bytes_free(&job.app);
    jk_write_plan_free(&job.plan);
    jk_string_list_free(&job.missing);
    return ok;
}
