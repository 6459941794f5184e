/* fuzz NAME [FILE...]
 *
 * Runs a target on its seeds and on a fixed series of mutations of them, with any compiler. Given
 * files, runs it on those alone. */
#include <ctype.h>
#include <stdio.h>

#include "base/random.h"
#include "fuzz.h"
#include "janken/endian.h"

static size_t below(jk_random *random, size_t bound)
{
    return jk_random_below(random, (uint32_t)bound);
}

static void replace(jk_bytes *input, size_t start, size_t end, const void *data, size_t size)
{
    jk_bytes result = {0};
    jk_bytes_append(&result, input->data, start);
    jk_bytes_append(&result, data, size);
    jk_bytes_append(&result, input->data + end, input->size - end);
    jk_bytes_free(input);
    *input = result;
}

static void change_word(jk_random *random, uint8_t word[4])
{
    uint32_t old = jk_load_u32(word), small = jk_random_below(random, 9);
    uint32_t power = 1u << jk_random_below(random, 32);
    const uint32_t values[] = {small, -small, old + small - 4, old * small, power, power - 1};
    jk_store_u32(word, values[below(random, JK_COUNT(values))]);
}

/* Replaces the first number in text from `start` on. */
static void change_number(jk_random *random, jk_bytes *input, size_t start)
{
    static const char *const numbers[] = {
        "0",    "1",     "-1",   "255",        "65536", "2147483647",           "4294967296",
        "1e30", "1e-30", "null", "0xFFFFFFFF", "",      "18446744073709551615",
    };
    while (start < input->size && !isdigit(input->data[start])) {
        start++;
    }
    size_t end = start;
    while (end < input->size && isalnum(input->data[end])) {
        end++;
    }
    const char *number = numbers[below(random, JK_COUNT(numbers))];
    replace(input, start, end, number, strlen(number));
}

static void mutate(jk_random *random, jk_bytes *input, const jk_bytes *other)
{
    if (input->size < 4) {
        return;
    }
    size_t at = below(random, input->size), from = below(random, other->size);
    size_t length = 1 + below(random, 32);
    switch (below(random, 10)) {
    case 0:
        replace(input, at, input->size, "", 0);
        break;
    case 1:
        replace(input, at, JK_MIN(at + length, input->size), "", 0);
        break;
    case 2:
        replace(input, at, at, other->data + from, JK_MIN(length, other->size - from));
        break;
    case 3:
    case 4:
        change_number(random, input, at);
        break;
    case 5:
    case 6:
        input->data[at] ^= (uint8_t)(1 << below(random, 8));
        break;
    default:
        change_word(random, input->data + 4 * below(random, input->size / 4));
    }
}

/* The input is on disk while it runs, so it is there however the program ends. */
static bool run_on_record(const fuzz_target *target, const jk_bytes *input, const char *path)
{
    FILE *file = fopen(path, "wb");
    fuzz_require(file && fwrite(jk_bytes_text(input), 1, input->size, file) == input->size &&
                 fclose(file) == 0);
    bool accepted = fuzz_run(target, input->data, input->size);
    remove(path);
    return accepted;
}

static void run_quickly(const char *name)
{
    const fuzz_target *target = fuzz_find(name);
    fuzz_seeds seeds = fuzz_seeds_of(name);
    char *path = jk_text_format("%s/%s.input", FUZZ_BINARY_DIR, name);
    fprintf(stderr, "An input that fails is left in %s\n", path);
    size_t accepted = 0, runs = seeds.count + target->quick_runs;
    for (size_t run = 0; run < runs; run++) {
        jk_random random = jk_random_keyed(0, name, run, 0);
        const jk_bytes *seed = &seeds.items[run % seeds.count];
        jk_bytes input = {0};
        jk_bytes_append(&input, seed->data, seed->size);
        for (size_t left = run < seeds.count ? 0 : 1 + below(&random, 3); left > 0; left--) {
            mutate(&random, &input, &seeds.items[below(&random, seeds.count)]);
        }
        accepted += run_on_record(target, &input, path);
        jk_bytes_free(&input);
    }
    fprintf(stderr, "%s: %zu of %zu inputs were accepted\n", name, accepted, runs);
    /* Otherwise a format has moved on from its seeds, or from the repair of its checksum. */
    fuzz_require(accepted > seeds.count);
    free(path);
    fuzz_seeds_free(&seeds);
}

int main(int argc, char **argv)
{
    const fuzz_target *target = fuzz_find(argc > 1 ? argv[1] : "");
    if (argc == 2) {
        run_quickly(argv[1]);
    }
    for (int i = 2; i < argc; i++) {
        jk_bytes input = {0};
        jk_error error;
        if (!jk_file_read(&input, argv[i], JK_MIB, &error)) {
            fprintf(stderr, "%s\n", error.message);
            return 2;
        }
        printf("%s: %s\n", argv[i],
               fuzz_run(target, input.data, input.size) ? "accepted" : "refused");
        jk_bytes_free(&input);
    }
    return 0;
}
