/* Puts what a parser accepted to use, for the targets that have this in common. */
#include "base/random.h"
#include "compiler/model/description.h"
#include "compiler/model/host/host_model.h"
#include "data/import/decode.h"
#include "fuzz.h"
#include "janken/bundle.h"

#define MAX_ARENA_BYTES 16384

void fuzz_paint(uint16_t *frame_mm, size_t width, size_t height, uint64_t key)
{
    jk_random random = {key};
    size_t left = jk_random_below(&random, (uint32_t)width);
    size_t top = jk_random_below(&random, (uint32_t)height);
    size_t right = left + jk_random_below(&random, (uint32_t)width);
    size_t bottom = top + jk_random_below(&random, (uint32_t)height);
    uint32_t blob_mm = jk_random_below(&random, 16u << jk_random_below(&random, 11));
    uint32_t noise_mm = 1u << jk_random_below(&random, 9);
    for (size_t i = 0; i < width * height; i++) {
        size_t x = i % width, y = i / width;
        bool inside = x >= left && x <= right && y >= top && y <= bottom;
        uint32_t mm = (inside ? blob_mm : 3 * blob_mm) + jk_random_below(&random, noise_mm);
        frame_mm[i] = jk_random_chance(&random, 0.03f) ? JK_NO_RETURN : (uint16_t)mm;
    }
}

uint32_t fuzz_run_model(const jk_model *model, uint8_t filler)
{
    jk_model_description description = jk_model_describe(model);
    jk_model_description_free(&description);
    if (JK_MAX(model->arena_bytes, model->state_bytes) > MAX_ARENA_BYTES) {
        return 0;
    }
    void *arena = fuzz_allocate(model->arena_bytes, filler);
    void *state = model->state_bytes > 0 ? fuzz_allocate(model->state_bytes, filler) : NULL;
    jk_runner runner;
    fuzz_require(jk_runner_init_with_state(&runner, model, arena, model->arena_bytes, state,
                                           model->state_bytes, NULL) == JK_OK);
    uint32_t answer = jk_known_answer(&runner, 1, NULL);
    for (uint32_t i = 0; i < model->output_count; i++) {
        jk_buffer output = jk_model_output(model, i);
        void *elements = fuzz_allocate(jk_buffer_bytes(&output), 0);
        jk_runner_read_output(&runner, i, elements);
        free(elements);
    }
    free(arena);
    free(state);

    /* A forged plan may overlap its operands in ways that give the host's kernels other results. */
    runner = jk_host_runner_open(model);
    jk_runner_run(&runner);
    jk_host_runner_close(&runner);
    return answer;
}

bool fuzz_decode_frames(const uint8_t *data, size_t size)
{
    static const struct {
        jk_sensor sensor;
        jk_source_options options;
    } cases[] = {
        {{0}, {0}},
        {{.width = 5, .height = 4}, {0}},
        {{.width = 4, .height = 5}, {.transpose = true, .mm_per_unit = 1000, .skip_bad = true}},
        {{.width = 4, .height = 4}, {.from_column = 2, .key = "depth", .no_return = 4000}},
    };
    static char rock[] = "rock", paper[] = "paper", *words[] = {rock, paper, NULL};
    const jk_vocabulary vocabulary = {{words, 2, 3}, (int[]){0, 1}, JK_NO_LABEL};
    bool accepted = false;
    for (size_t i = 0; i < JK_COUNT(cases); i++) {
        jk_sensor sensor = cases[i].sensor;
        jk_frames frames;
        jk_error error = {0};
        jk_reading reading = {&frames, "input", &sensor, &cases[i].options, &vocabulary, NULL};
        bool ok =
            jk_frames_decode(&reading, &(jk_bytes){jk_copy(data, size), .size = size}, &error);
        if (fuzz_verdict(ok, &error) && frames.count > 0) {
            fuzz_require(JK_MIN(sensor.width, sensor.height) >= JK_SENSOR_MIN_SIDE &&
                         JK_MAX(sensor.width, sensor.height) <= JK_SENSOR_MAX_SIDE);
            accepted = true;
        }
        jk_frames_free(&frames);
    }
    return accepted;
}
