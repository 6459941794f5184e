#include "workflow/release/release.h"

#include <string.h>
#include <sys/stat.h>

#include "base/progress.h"
#include "device/link/emulator.h"
#include "device/stm32n6/stamp.h"
#include "package/bundle.h"
#include "package/key.h"
#include "package/pack.h"
#include "project/release_history.h"
#include "project/stages/pipeline.h"
#include "workflow/board/hil.h"
#include "workflow/release/nearby_packages.h"
#include "workflow/release/regression.h"

/* A package that is being made. */
typedef struct {
    const jk_release *release;
    const jk_project *project;
    const jk_target *target;
    jk_built_model built; /* the project's model, once it has been opened */
    jk_kept_runs runs;
    jk_kept_run *run; /* of the model in the package, or NULL */
    jk_bytes image;
    bool is_reissue; /* the image comes from an earlier package */
    bool was_judged; /* if so: its model had passed the gates and `hil` */
} package_job;

static bool open_built_model(package_job *job, jk_error *error)
{
    const char *otherwise = job->release->kind == JK_KIND_APP ? "--no-model" : "--image FILE";
    if (!job->project) {
        return jk_fail(error, "There is no project here to take a model from. Give -C DIR, or %s.",
                       otherwise);
    }
    if (!jk_built_model_exists(job->project)) {
        return jk_fail(error, "%s: does not exist yet. Run `janken build`, or give %s.%s",
                       jk_project_path(job->project, JK_MODEL_FILE).text, otherwise,
                       jk_built_model_alternative(job->project));
    }
    return jk_pipeline_open_to_ship(&job->built, job->project, job->release->is_unchecked, error);
}

static const jk_target *choose_target(const package_job *job, const jk_model_file *model)
{
    if (job->target) {
        return job->target;
    }
    for (const jk_target *const *target = jk_targets; job->project && *target; target++) {
        if (model->jkm.size &&
            jk_hil_has_passed(job->project, (*target)->name, model->sha256.hex)) {
            return *target;
        }
    }
    return &jk_target_an547;
}

/* Images ------------------------------------------------------------------------------------ */

static bool read_code(package_job *job, jk_error *error)
{
    const char *named = job->release->image_path;
    jk_path firmware;
    if (named) {
        return jk_image_read(&job->image, named, JK_STM32_APPLICATION, job->target->app_address,
                             error) &&
               (!jk_stamp_is_present(&job->image) || jk_stamp_check(&job->image, named, error));
    }
    if (job->target == &jk_target_host) {
        jk_image_make_empty(&job->image, JK_STM32_APPLICATION, 0);
        return true;
    }
    if (job->target != &jk_target_an547) {
        return jk_fail_usage(error,
                             "The %s application is built by your own project. Name its "
                             "binary with --image.",
                             job->target->name);
    }
    return jk_emulator_find_firmware(&firmware, error) &&
           jk_image_read(&job->image, jk_path_join(firmware.text, "app.bin").text,
                         JK_STM32_APPLICATION, job->target->app_address, error);
}

static uint32_t model_floor(const package_job *job)
{
    const jk_release *release = job->release;
    const jk_project *project = job->project;
    uint32_t floor = jk_releases_model_floor(project, job->target, release->version);
    if (release->model_floor || !project) {
        return release->model_floor ? release->model_floor : floor;
    }
    const uint32_t nearby =
        jk_nearby_model_floor(project, job->target, jk_path_parent(release->output_path).text);
    floor = JK_MAX(floor, nearby);
    if (release->version > 1 && jk_releases_highest(project, job->target, JK_KIND_APP) == 0 &&
        jk_releases_highest(project, job->target, JK_KIND_MODEL) == 0) {
        jk_warn(JK_RELEASES_FOLDER
                " has no earlier package, so this app refuses only models below "
                "version %u. If a later one was ever signed, give a higher --model-floor.",
                floor);
    }
    return floor;
}

static bool make_app(package_job *job, jk_error *error)
{
    const jk_release *release = job->release;
    /* Outside a project, a named application may be anyone's, and have no use for a model. */
    bool takes_model = !release->omits_model && (job->project || !release->image_path);
    if (takes_model && !open_built_model(job, error)) {
        return false;
    }
    if (!job->target && release->image_path) {
        job->target = jk_image_linked_target(release->image_path);
    }
    job->target = choose_target(job, &job->built.file);
    return read_code(job, error) &&
           (!takes_model ||
            jk_image_attach_model(&job->image, &job->built.file.model, model_floor(job), error));
}

static bool make_model(package_job *job, jk_error *error)
{
    const char *named = job->release->image_path;
    bool is_the_projects =
        !named || (job->project && jk_built_model_exists(job->project) &&
                   jk_path_is_same(named, jk_project_model_path(job->project, JK_MODEL_FILE).text));
    jk_model_file other = {0};
    const jk_model_file *model = is_the_projects ? &job->built.file : &other;
    bool ok = (is_the_projects ? open_built_model(job, error)
                               : jk_model_file_read(&other, named, error)) &&
              jk_bundle_append(&job->image, &model->model, error);
    job->target = choose_target(job, model);
    jk_model_file_free(&other);
    return ok;
}

/* For a package without a model: the board on which the project's model has passed. */
static void target_of_project(package_job *job)
{
    jk_error ignored;
    if (job->project) {
        (void)jk_built_model_open(&job->built, job->project, &ignored);
    }
    job->target = choose_target(job, &job->built.file);
}

static bool make_data(package_job *job, jk_error *error)
{
    const char *named = job->release->image_path;
    if (!named && !job->project) {
        return jk_fail(error, "There is no project here to take " JK_PACK_FILE
                              " from. Give -C DIR, or --image FILE.");
    }
    jk_path path = named ? jk_path_join(".", named) : jk_project_path(job->project, JK_PACK_FILE);
    if (!named && !jk_path_exists(path.text)) {
        return jk_fail(error, "%s: does not exist yet. Run `janken pack`, or give --image FILE.",
                       path.text);
    }
    target_of_project(job);
    jk_tensor_pack pack;
    return jk_file_read(&job->image, path.text, JK_IMAGE_MAX_BYTES, error) &&
           jk_pack_parse(&pack, job->image.data, job->image.size, path.text, error);
}

static bool make_key(package_job *job, jk_error *error)
{
    const char *named = job->release->image_path;
    if (!named && !job->project) {
        return jk_fail(error, "There is no project here to take " JK_PUBLIC_KEY_FILE
                              " from. Give -C DIR, or --image FILE.");
    }
    jk_path path =
        named ? jk_path_join(".", named) : jk_project_path(job->project, JK_PUBLIC_KEY_FILE);
    target_of_project(job);
    return jk_key_read_public(jk_bytes_extend(&job->image, JK_PUBLIC_KEY_BYTES), path.text, error);
}

/* A pipe can be read only once, so it is never taken for a package. */
static bool names_package(const char *path)
{
    struct stat status;
    jk_bytes file = {0};
    jk_error ignored;
    bool is_package = path && stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
                      jk_file_read(&file, path, JK_IMAGE_MAX_BYTES, &ignored) &&
                      jk_text_starts(jk_bytes_text(&file), JK_MANIFEST_MAGIC);
    jk_bytes_free(&file);
    return is_package;
}

static bool check_earlier(const package_job *job, const jk_package *earlier, jk_error *error)
{
    const jk_release *release = job->release;
    const char *type = jk_kind_name(earlier->manifest.kind);
    if (earlier->manifest.kind != release->kind) {
        return jk_fail(error, "%s: is of type %s. Use `janken package %s`.", release->image_path,
                       type, type);
    }
    if (!earlier->target || (release->target && release->target != earlier->target)) {
        return jk_fail(error, "%s: was made for %s, and cannot be signed for another board.",
                       release->image_path,
                       earlier->target ? earlier->target->name : "an unknown board");
    }
    uint32_t product_id = earlier->manifest.product_id;
    return !product_id || product_id == jk_releases_product_id(job->project) ||
           jk_fail(error, "%s: is for another product. Sign it again in that product's project.",
                   release->image_path);
}

/* The code and the model stay as they were. An application's floor is brought up to date, since
 * the models that were signed meanwhile are the ones that it is meant to displace. */
static bool make_reissue(package_job *job, jk_error *error)
{
    jk_bytes file = {0};
    jk_package earlier;
    bool ok = jk_package_read(&earlier, &file, job->release->image_path, error) &&
              check_earlier(job, &earlier, error);
    if (ok) {
        job->target = earlier.target;
        job->was_judged = jk_releases_was_judged(job->project, &earlier);
        jk_bytes_append(&job->image, file.data + JK_MANIFEST_BYTES, earlier.manifest.image_bytes);
    }
    if (ok && earlier.model && earlier.manifest.kind == JK_KIND_APP) {
        jk_image_attach_bundle(&job->image, earlier.model - JK_BUNDLE_HEADER_BYTES,
                               JK_BUNDLE_HEADER_BYTES + earlier.bundle.model_bytes,
                               model_floor(job));
    }
    jk_bytes_free(&file);
    return ok;
}

/* Checks. They look at the finished package, so they cover a model however it got there ----- */

static bool check_task(const jk_package *package, jk_error *error)
{
    jk_model_file model;
    bool has_task = jk_package_open_model(&model, package) && model.gesture_status == JK_OK;
    jk_model_file_free(&model);
    return has_task ||
           jk_fail(error,
                   "This model (%.12s) has no task section, so a board that runs it recognises no "
                   "gestures. Package the model that `janken build` makes, or give --no-task if it "
                   "is meant for tensors alone.",
                   package->model_sha256.hex);
}

static bool check_judged(package_job *job, const jk_package *package, jk_error *error)
{
    bool is_built = job->project && jk_built_model_exists(job->project);
    if (is_built && !job->built.contract && !open_built_model(job, error)) {
        return false;
    }
    return strcmp(job->built.file.sha256.hex, package->model_sha256.hex) == 0 ||
           jk_fail(
               error,
               "%s: holds model %.12s, which is not the built model of a project here%s, so the "
               "gates and `janken hil` have not judged it. Name its run with --run; or, to sign it "
               "anyway, give --unchecked.",
               job->release->image_path, package->model_sha256.hex,
               job->is_reissue ? ", and has no pass on record in " JK_RELEASES_FOLDER : "");
}

static bool check_hil(const package_job *job, const jk_package *package, jk_error *error)
{
    return jk_hil_has_passed(job->project, job->target->name, package->model_sha256.hex) ||
           jk_fail(error,
                   "This model (%.12s) has not passed `hil` on the %s board. Run `janken hil "
                   "--port %s%s%s` first, or give --unchecked.",
                   package->model_sha256.hex, job->target->name,
                   job->target == &jk_target_an547  ? "emu"
                   : job->target == &jk_target_host ? "host"
                                                    : "DEVICE",
                   job->project->run.text[0] ? " --run " : "", job->project->run.text);
}

static bool find_run(package_job *job, const jk_package *package, jk_error *error)
{
    if (!job->project) {
        return true;
    }
    const char *sha256 = package->model_sha256.hex;
    bool ok = jk_kept_runs_read(&job->runs, job->project, error);
    jk_kept_run *run = strcmp(job->built.file.sha256.hex, sha256) == 0
                           ? jk_kept_runs_holding(&job->runs, job->project, &job->built)
                           : NULL;
    job->run = run ? run : jk_kept_runs_of_hash(&job->runs, sha256);
    return ok;
}

/* Signing an earlier package again is how one goes back on purpose, so it is not compared. */
static bool check_model(json_t *facts, package_job *job, const jk_package *package, jk_error *error)
{
    const jk_release *release = job->release;
    if (!release->allows_no_task && !check_task(package, error)) {
        return false;
    }
    if (release->is_unchecked || job->was_judged) {
        return find_run(job, package, error);
    }
    return check_judged(job, package, error) && check_hil(job, package, error) &&
           find_run(job, package, error) &&
           (job->run || jk_fail(error,
                                "This model (%.12s) has no run in " JK_RUNS_FOLDER
                                "/. Run `janken build`, which keeps one.",
                                package->model_sha256.hex)) &&
           (release->allows_worse ||
            jk_regression_check(facts, job->project, &job->runs, job->run, error));
}

static bool keep_run(const package_job *job, jk_error *error)
{
    const bool is_judged = !job->release->is_unchecked && !job->was_judged;
    return !job->run || job->run->fault ||
           ((!is_judged || jk_kept_run_set_note(job->run, JK_NOTE_PASSED, json_true(), error)) &&
            jk_kept_run_note_shipped(job->run, error));
}

/* Release 0.1 recorded no packages, so only their files tell which versions it used. */
static void warn_of_unrecorded_model(const package_job *job)
{
    const jk_release *release = job->release;
    if (!job->project || release->kind != JK_KIND_MODEL) {
        return;
    }
    const uint32_t highest = jk_nearby_model_floor(job->project, job->target,
                                                   jk_path_parent(release->output_path).text) -
                             1;
    if (highest >= release->version &&
        highest > jk_releases_highest(job->project, job->target, JK_KIND_MODEL)) {
        jk_warn("A signed package here has model version %u. A board that took it needs a "
                "--version above that.",
                highest);
    }
}

/* An unchecked package is an experiment, so it may take the version of an earlier one. */
static bool check_version(const package_job *job, const jk_package *package, jk_error *error)
{
    warn_of_unrecorded_model(job);
    return job->release->allows_any_version ||
           (jk_releases_check_jump(job->project, package, error) &&
            (job->release->is_unchecked || jk_releases_check_reuse(job->project, package, error)));
}

/* Another key is not refused: boards that have yet to get a key package trust an earlier one. */
static bool sign(jk_manifest *manifest, const package_job *job, jk_error *error)
{
    const char *path = job->release->key_path;
    if (!job->project) {
        return jk_key_sign(manifest, path, error);
    }
    const jk_path public_path = jk_project_path(job->project, jk_key_file_for(manifest->kind));
    uint8_t key[JK_PUBLIC_KEY_BYTES];
    jk_error ignored;
    bool has_public_key = jk_key_read_public(key, public_path.text, &ignored);
    if (has_public_key && !jk_path_exists(path)) {
        return jk_fail(error,
                       "%s: does not exist. Name the private half of %s with --key; or give "
                       "--unsigned, and then use `janken sign`.",
                       path, public_path.text);
    }
    bool ok = jk_key_sign(manifest, path, error);
    if (ok && has_public_key && !jk_key_signed(key, manifest)) {
        jk_warn("%s is not the private half of %s, so boards that trust that key will refuse this "
                "package.",
                path, public_path.text);
    }
    return ok;
}

/* The checks come first, so that nobody types a passphrase for a package that is refused. */
static bool sign_and_write(json_t *facts, package_job *job, jk_error *error)
{
    const jk_release *release = job->release;
    jk_manifest manifest;
    if (!jk_manifest_make(&manifest, job->target, release->kind, release->version, &job->image,
                          error)) {
        return false;
    }
    manifest.product_id = release->omits_product ? 0 : jk_releases_product_id(job->project);
    jk_bytes file = {0};
    jk_manifest_encode(jk_bytes_extend(&file, JK_MANIFEST_BYTES), &manifest);
    jk_bytes_append(&file, job->image.data, job->image.size);
    jk_package package;
    bool ok = jk_package_parse(&package, file.data, file.size, release->output_path, error) &&
              (!package.model || check_model(facts, job, &package, error)) &&
              check_version(job, &package, error) &&
              (!release->key_path || sign(&manifest, job, error));
    jk_manifest_encode(file.data, &manifest);
    ok = ok && jk_file_write(release->output_path, file.data, file.size, error);
    if (ok) {
        jk_package_describe(facts, &package);
        jk_releases_warn_below_floor(job->project, &package);
        jk_releases_warn_of_classes(job->project, &package, facts);
        bool is_judged = package.model && (job->was_judged || !release->is_unchecked);
        ok = jk_releases_add(job->project, &package, is_judged, error) && keep_run(job, error);
        if (job->run) {
            jk_json_set_text(facts, "run", job->run->id.text);
        }
    }
    jk_bytes_free(&file);
    return ok;
}

bool jk_release_write(json_t *facts, const jk_release *release, const jk_project *project,
                      jk_error *error)
{
    static bool (*const makers[])(package_job *, jk_error *) = {
        [JK_KIND_APP] = make_app,
        [JK_KIND_MODEL] = make_model,
        [JK_KIND_DATA] = make_data,
        [JK_KIND_KEY] = make_key,
    };
    package_job job = {.release = release, .project = project, .target = release->target};
    job.is_reissue = names_package(release->image_path);
    bool ok = (job.is_reissue ? make_reissue : makers[release->kind])(&job, error) &&
              sign_and_write(facts, &job, error);
    jk_built_model_close(&job.built);
    jk_kept_runs_free(&job.runs);
    jk_bytes_free(&job.image);
    return ok;
}
