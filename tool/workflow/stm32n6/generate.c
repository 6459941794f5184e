#include "workflow/stm32n6/generate.h"

#include "base/process.h"
#include "base/progress.h"
#include "compiler/graph/tflite.h"
#include "compiler/npu/audit.h"
#include "compiler/npu/embed.h"
#include "device/stm32n6/vendor.h"
#include "janken/stm32n6_map.h"
#include "project/stages/pipeline.h"

#define STAGE "npu"
#define NETWORK "network"
#define OUTPUT_FOLDER "st_ai_output"

typedef struct {
    const jk_project *project;
    const jk_npu_settings *settings;
    jk_path compiler;
    jk_npu_contract contract;
    json_t *profile, *pools;
    jk_path work, output; /* temporary */
} job;

bool jk_npu_project_settings(jk_npu_settings *settings, const jk_project *project, jk_error *error)
{
    return jk_npu_settings_read(settings, jk_project_section(project, "npu"), error) ||
           jk_project_blame_settings(project, error);
}

/* The compiler passes its arguments on to other programs, so it runs in a temporary folder and gets
 * only fixed file names, never the user's paths. */
static bool prepare_work(job *work, jk_error *error)
{
    jk_path model = jk_project_path(work->project, JK_TFLITE_FILE);
    work->output = jk_path_join(work->work.text, OUTPUT_FOLDER);
    return jk_npu_copy_file(work->work.text, jk_path_parent(model.text).text,
                            jk_path_name(model.text), error) &&
           jk_json_write(jk_path_join(work->work.text, JK_NPU_PROFILE_FILE).text, work->profile,
                         error) &&
           jk_json_write(jk_path_join(work->work.text, JK_NPU_POOLS_FILE).text, work->pools, error);
}

static bool run_compiler(const job *work, jk_error *error)
{
    const char *const words[][2] = {
        {work->compiler.text, "generate"},
        {"--model", jk_path_name(JK_TFLITE_FILE)},
        {"--target", "stm32n6"},
        {"--st-neural-art", JK_NPU_PROFILE_NAME "@" JK_NPU_PROFILE_FILE},
        {"--name", NETWORK},
        {"--output", OUTPUT_FOLDER},
        {"--input-data-type", work->contract.input.type.text},
        {"--output-data-type", work->contract.output.type.text},
    };
    jk_string_list arguments = {0};
    for (size_t i = 0; i < JK_COUNT(words); i++) {
        jk_string_list_add(&arguments, words[i][0]);
        jk_string_list_add(&arguments, words[i][1]);
    }
    jk_note("Running %s", work->compiler.text);
    jk_path log = jk_project_path(work->project, JK_NPU_LOG_FILE);
    jk_bytes output = {0};
    int status = 0;
    bool ok = jk_process_run(&status, &output, arguments.items, work->work.text, error) &&
              jk_file_replace(log.text, output.data, output.size, error);
    if (ok && status != 0) {
        char *last_lines = jk_vendor_last_lines(&output);
        ok = jk_fail(error, "stedgeai failed with status %d; its output is in %s.%s%s", status,
                     log.text,
                     work->settings->weights == JK_WEIGHTS_IN_IMAGE
                         ? " If the weights do not fit, add --weights flash."
                         : " If the activations do not fit SRAM3, use a smaller network.",
                     last_lines);
        free(last_lines);
    }
    jk_bytes_free(&output);
    jk_string_list_free(&arguments);
    return ok;
}

static bool check_weights_place(const job *work, const jk_npu_network *network, jk_error *error)
{
    const jk_npu_pool *pool = jk_npu_weights_pool(network, error);
    bool wants_flash = work->settings->weights == JK_WEIGHTS_IN_FLASH;
    return pool && ((pool->range.address >= JK_N6_FLASH) == wants_flash ||
                    jk_fail(error,
                            "stedgeai put the weights in %s, against its profile. Check "
                            "npu.options in " JK_SETTINGS_FILE ".",
                            pool->name.text));
}

/* Without the Neural-ART component the compiler succeeds all the same, with code for the CPU. */
static bool accept_output(jk_npu_network *network, const job *work, jk_error *error)
{
    jk_path source = jk_path_join(work->output.text, NETWORK ".c");
    jk_error cause;
    if (!jk_npu_open(network, source.text, &cause) || network->format != JK_NPU_SOURCE) {
        return jk_fail(error,
                       "stedgeai wrote no whole LL_ATON network, so nothing would run on the NPU. "
                       "See %s, and check that its Neural-ART component is installed.",
                       jk_project_path(work->project, JK_NPU_LOG_FILE).text);
    }
    jk_npu_rules rules = {&work->contract, .allow_software = work->settings->allow_software};
    return jk_npu_demand(network, &rules,
                         "The network that stedgeai wrote is unfit for the board:", error) &&
           check_weights_place(work, network, error) &&
           jk_npu_embed(work->output.text, network, &work->contract, error) &&
           jk_npu_copy_file(work->output.text, work->work.text, JK_NPU_PROFILE_FILE, error) &&
           jk_npu_copy_file(work->output.text, work->work.text, JK_NPU_POOLS_FILE, error);
}

/* The binding is written last, so that a half-written folder fails to link. */
static bool publish(jk_string_list *outputs, const job *work, const char *blob, jk_error *error)
{
    const char *const names[] = {
        NETWORK ".c",           NETWORK ".h", NETWORK "_ecblobs.h", NETWORK "_generate_report.txt",
        NETWORK "_c_info.json", blob,         JK_NPU_PROFILE_FILE,  JK_NPU_POOLS_FILE,
        JK_NPU_BINDING_FILE,
    };
    jk_path folder = jk_project_path(work->project, JK_NPU_FOLDER);
    bool ok = jk_path_remove(jk_path_join(folder.text, JK_NPU_BINDING_FILE).text, error) &&
              jk_path_remove(folder.text, error);
    for (size_t i = 0; ok && i < JK_COUNT(names); i++) {
        if (jk_path_exists(jk_path_join(work->output.text, names[i]).text)) {
            ok = jk_npu_copy_file(folder.text, work->output.text, names[i], error);
            jk_string_list_add(outputs, jk_path_join(JK_NPU_FOLDER, names[i]).text);
        }
    }
    return ok;
}

static bool publish_and_record(const job *work, const jk_stage *stage,
                               const jk_npu_network *network, jk_error *error)
{
    const char *blob = jk_npu_weights_pool(network, error)->blob_name.text;
    json_t *findings = json_pack("{ssssss}", "model_sha256", work->contract.source.hex, "weights",
                                 jk_npu_weights_names[work->settings->weights], "blob", blob);
    jk_string_list outputs = {0};
    bool ok = publish(&outputs, work, blob, error) &&
              jk_stage_record(stage, (const char *const *)outputs.items, findings, error);
    jk_string_list_free(&outputs);
    json_decref(findings);
    return ok;
}

static bool run_stage(job *work, const jk_stage *stage, jk_error *error)
{
    if (!jk_folder_make_temporary(&work->work, error)) {
        return false;
    }
    jk_npu_network network = {0};
    bool ok = prepare_work(work, error) && run_compiler(work, error) &&
              accept_output(&network, work, error) &&
              publish_and_record(work, stage, &network, error);
    jk_npu_free(&network);
    jk_error ignored;
    jk_path_remove(work->work.text, &ignored);
    return ok;
}

/* The compiler is identified by its file's hash, because asking for its version takes seconds. */
static void add_compiler_input(jk_stage *stage, const char *path)
{
    jk_bytes program = {0};
    jk_error ignored;
    jk_file_read(&program, path, 256 * JK_MIB, &ignored);
    char *identity = jk_text_format("%s %s", path, jk_sha256(program.data, program.size).hex);
    jk_stage_input_text(stage, "ST's compiler", identity);
    free(identity);
    jk_bytes_free(&program);
}

bool jk_npu_generate(bool *ran, const jk_project *project, const jk_npu_request *request,
                     jk_error *error)
{
    job work = {.project = project, .settings = &request->settings};
    jk_built_model built = {0};
    bool is_ready =
        jk_project_need_postures(project, "the NPU", error) &&
        jk_vendor_find(&work.compiler, &jk_stedgeai, request->compiler, error) &&
        jk_pipeline_open_model(&built, project, JK_DEMAND_PASSED, error) &&
        jk_npu_contract_read(&work.contract, jk_project_path(project, JK_TFLITE_FILE).text, error);
    jk_built_model_close(&built);
    if (!is_ready) {
        return false;
    }
    work.profile = jk_npu_profile(work.settings);
    work.pools = jk_npu_pools(work.settings);

    jk_stage stage = jk_stage_begin(project, STAGE);
    jk_stage_input_file(&stage, JK_TFLITE_FILE);
    jk_stage_input_json(&stage, "the compiler's options", work.profile);
    jk_stage_input_json(&stage, "the memory pools", work.pools);
    jk_stage_input_json(&stage, "allow_software", json_boolean(work.settings->allow_software));
    add_compiler_input(&stage, work.compiler.text);
    *ran = request->force || !jk_stage_is_fresh(&stage, NULL);
    bool ok = !*ran || run_stage(&work, &stage, error);

    jk_stage_end(&stage);
    json_decref(work.profile);
    json_decref(work.pools);
    return ok;
}

static json_t *recall(const jk_project *project)
{
    jk_path binding = jk_project_path(project, JK_NPU_FOLDER "/" JK_NPU_BINDING_FILE);
    return jk_path_exists(binding.text) ? jk_stage_recall(project, STAGE) : NULL;
}

jk_npu_state jk_npu_project_state(const jk_project *project)
{
    json_t *findings = recall(project);
    if (!findings) {
        return JK_NPU_ABSENT;
    }
    jk_bytes model = {0};
    jk_error ignored;
    jk_file_read(&model, jk_project_path(project, JK_TFLITE_FILE).text, JK_TFLITE_MAX_BYTES,
                 &ignored);
    bool same = jk_json_has_text(findings, "model_sha256", jk_sha256(model.data, model.size).hex);
    jk_bytes_free(&model);
    json_decref(findings);
    return same ? JK_NPU_CURRENT : JK_NPU_STALE;
}

const char *jk_npu_state_text(jk_npu_state state)
{
    static const char *const texts[] = {
        [JK_NPU_ABSENT] = "There is no NPU network, so an STM32N6 runs this model on Helium.",
        [JK_NPU_STALE] = "The NPU network is of another model, so an STM32N6 runs this one on "
                         "Helium. Run `janken npu generate`, and rebuild the application.",
        [JK_NPU_CURRENT] = "The NPU network is of this model, so an STM32N6 application built "
                           "with it uses the NPU.",
    };
    return texts[state];
}

bool jk_npu_flash_weights(jk_path *path, const jk_project *project)
{
    json_t *findings = recall(project);
    bool in_flash =
        jk_json_has_text(findings, "weights", jk_npu_weights_names[JK_WEIGHTS_IN_FLASH]);
    *path = jk_path_join(jk_project_path(project, JK_NPU_FOLDER).text,
                         jk_path_name(jk_json_get_text(findings, "blob", "")));
    json_decref(findings);
    return in_flash;
}
