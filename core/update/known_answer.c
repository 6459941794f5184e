/* Shipped packages hold answers that were computed this way, so it can never change. */
#include "janken/bundle.h"

#include <string.h>

#include "janken/crc.h"
#include "janken/endian.h"

static uint8_t next_byte(uint32_t *state)
{
    *state = *state * 1664525u + 1013904223u;
    return (uint8_t)(*state >> 24);
}

static void fill_row(uint8_t *row, const jk_buffer *input, uint32_t *state)
{
    if (input->type != JK_ELEMENT_FLOAT32) {
        for (uint32_t i = 0; i < input->row_bytes; i++) {
            row[i] = next_byte(state);
        }
        return;
    }
    for (uint32_t i = 0; i < input->row_bytes; i += sizeof(float)) {
        float value = (float)(next_byte(state) - 128) / 128; /* exact on every machine */
        memcpy(row + i, &value, sizeof value);
    }
}

uint32_t jk_known_answer(jk_runner *runner, uint32_t seed)
{
    jk_runner_restart(runner);
    for (uint32_t i = 0; i < runner->model->input_count; i++) {
        jk_buffer input = jk_runner_input(runner, i);
        for (size_t row = 0; row < input.rows; row++) {
            fill_row(input.address + row * input.row_stride_bytes, &input, &seed);
        }
    }
    if (runner->cache) {
        runner->cache->clean(runner->cache->context, runner->arena, runner->model->arena_bytes);
    }
    uint32_t answer = 0;
    jk_step step;
    do {
        step = jk_runner_step(runner);
        uint8_t checksum[4];
        jk_store_u32(checksum, jk_runner_checksum(runner));
        answer = jk_crc32(answer, checksum, sizeof checksum);
    } while (step == JK_STEP_MORE);
    return answer;
}
