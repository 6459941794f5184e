/* The host's model is a copy of the file, in which layers with weights name another kernel and
 * other parameters. The core's runner steps through it as through any model. */
#include "compiler/model/host/host_model.h"

#include <assert.h>
#include <string.h>
#ifdef __aarch64__
#include <sys/auxv.h>
#endif

#include "base/memory.h"
#include "compiler/model/host/host_layer.h"

#define SHARED_ROOM_BYTES (16u << 20)

typedef struct {
    jk_model model;
    uint8_t *image;        /* the file, then `layers` */
    jk_host_layer *layers; /* one for each of the model's; all 0 where the core's kernel runs */
    const jk_kernel **kernels;
} host_model;

/* NULL for the core's portable kernels. */
static const jk_host_kernels *choose_kernels(void)
{
    const char *ceiling = getenv("JANKEN_SIMD");
    if (ceiling && strcmp(ceiling, "portable") == 0) {
        return NULL;
    }
#if defined(__x86_64__)
    return __builtin_cpu_supports("avx2") ? &jk_host_kernels_avx2 : NULL;
#elif defined(__aarch64__)
    return getauxval(AT_HWCAP) & HWCAP_ASIMDDP ? &jk_host_kernels_neon_dot : &jk_host_kernels_neon;
#else
    return NULL;
#endif
}

const char *jk_host_kernel_set(void)
{
    const jk_host_kernels *kernels = choose_kernels();
    return kernels ? kernels->name : jk_model_kernel_set();
}

/* The runner takes the first kernel that has a layer's number, so ours go ahead of the core's. */
static void list_kernels(host_model *host, const jk_host_kernels *kernels)
{
    size_t core_count = 0;
    while (host->model.kernels[core_count]) {
        core_count++;
    }
    host->kernels = jk_alloc(kernels->count + core_count + 1, sizeof(const jk_kernel *));
    for (size_t i = 0; i < kernels->count + core_count; i++) {
        host->kernels[i] =
            i < kernels->count ? &kernels->list[i] : host->model.kernels[i - kernels->count];
    }
    host->model.kernels = host->kernels;
}

/* Returns the size of the scratch that the new layers share, at `scratch_offset` of the arena. */
static uint32_t repack_layers(host_model *host, const jk_host_kernels *kernels,
                              uint32_t scratch_offset)
{
    jk_layer_record *records = (jk_layer_record *)jk_layers_of(host->image);
    uint32_t scratch_bytes = 0;
    /* Layers may share their weights, and so a small file could otherwise ask for any amount. */
    uint64_t room_bytes = 2 * (uint64_t)host->model.size_bytes + SHARED_ROOM_BYTES;
    for (uint32_t i = 0; i < host->model.layer_count; i++) {
        jk_layer_record *record = &records[i];
        assert(record->kernel != JK_KERNEL_HOST_WEIGHTED); /* it would lose its weights */
        jk_host_layer *layer = &host->layers[i];
        const jk_tensor_record *second =
            record->input_count > 1 ? &jk_tensors_of(host->image)[record->inputs[1]] : NULL;
        const uint64_t bytes = (uint64_t)record->params.bytes + (second ? second->place.bytes : 0);
        jk_plain_layer plain;
        if (bytes > room_bytes || (second && second->storage != JK_STORAGE_FILE) ||
            !jk_plain_layer_unpack(&plain, record->kernel, host->image + record->params.offset,
                                   second ? host->image + second->place.offset : NULL)) {
            continue;
        }
        room_bytes -= bytes;
        if (jk_host_layer_pack(layer, &plain, kernels)) {
            record->kernel = JK_KERNEL_HOST_WEIGHTED;
            record->params.offset = (uint32_t)((uint8_t *)layer - host->image);
            record->scratch = (jk_span){scratch_offset, layer->scratch_bytes};
            scratch_bytes = JK_MAX(scratch_bytes, layer->scratch_bytes);
        }
        jk_plain_layer_free(&plain);
    }

    const jk_extension_record *extension = jk_extension_of(host->image);
    for (uint32_t i = 0; i < extension->step_count; i++) {
        jk_step_record *step = (jk_step_record *)(extension + 1) + i;
        if (records[step->layer].kernel == JK_KERNEL_HOST_WEIGHTED) {
            step->scratch = scratch_offset;
        }
    }
    return scratch_bytes;
}

/* A second network keeps its own packing, but our kernels without weights run it too. */
static void add_slack_to_second_state(host_model *host)
{
    jk_model second;
    if (jk_model_open_second(&second, &host->model) && second.state_bytes > 0) {
        ((jk_extension_record *)jk_extension_of(second.bytes))->state_bytes += JK_HOST_SLACK_BYTES;
    }
}

const jk_model *jk_host_model_make(const jk_model *original)
{
    host_model *host = jk_alloc(1, sizeof *host);
    host->model = *original;
    const jk_host_kernels *kernels = choose_kernels();
    if (kernels) {
        size_t file_bytes = jk_round_up(original->size_bytes + JK_HOST_SLACK_BYTES, 16);
        host->image =
            jk_alloc_aligned(file_bytes + original->layer_count * sizeof *host->layers, 1);
        host->layers = (void *)(host->image + file_bytes);
        host->model.bytes = memcpy(host->image, original->bytes, original->size_bytes);
        list_kernels(host, kernels);
        host->model.state_bytes += original->state_bytes > 0 ? JK_HOST_SLACK_BYTES : 0;
        add_slack_to_second_state(host);
        uint32_t scratch_offset = original->arena_bytes + JK_HOST_SLACK_BYTES;
        host->model.arena_bytes = jk_round_up(
            scratch_offset + repack_layers(host, kernels, scratch_offset), JK_ARENA_ALIGNMENT);
    }
    return &host->model;
}

void jk_host_model_free(const jk_model *model)
{
    host_model *host = (host_model *)model;
    if (host) {
        for (uint32_t i = 0; host->layers && i < model->layer_count; i++) {
            jk_host_layer_free(&host->layers[i]);
        }
        free(host->image);
        free((void *)host->kernels);
        free(host);
    }
}

jk_runner jk_host_runner_open(const jk_model *original)
{
    const jk_model *model = jk_host_model_make(original);
    jk_runner runner;
    uint8_t *memory = jk_alloc_aligned((size_t)model->arena_bytes + model->state_bytes, 1);
    jk_runner_init_with_state(&runner, model, memory, model->arena_bytes,
                              memory + model->arena_bytes, model->state_bytes, NULL);
    return runner;
}

void jk_host_runner_close(jk_runner *runner)
{
    jk_host_model_free(runner->model);
    free(runner->arena);
    *runner = (jk_runner){0};
}
