/* Damages good files at random. Under the sanitizers, a reader must accept or refuse each cleanly.
 */
#include <string.h>

#include "data/dataset/rows.h"
#include "data/import/decode.h"
#include "fixture.h"
#include "formats/png.h"

enum {
    TRIALS = 1500
};

static jk_error error;

/* The copy has no byte to spare, so that reading past it is caught. */
static uint8_t *damaged_copy(const jk_bytes *good, size_t *size, jk_random *random)
{
    static const char telling[] = "0123456789,;.\"\n\r (){}-e";
    *size =
        jk_random_chance(random, 0.3f) ? jk_random_below(random, (uint32_t)good->size) : good->size;
    uint8_t *copy = jk_copy(good->data, *size);
    for (uint32_t left = jk_random_below(random, 4); left > 0 && *size > 0; left--) {
        copy[jk_random_below(random, (uint32_t)*size)] =
            jk_random_chance(random, 0.5f)
                ? (uint8_t)telling[jk_random_below(random, sizeof telling)]
                : (uint8_t)jk_random_next(random);
    }
    return copy;
}

/* With `checksummed`, whatever is accepted must be the frame itself. */
static void damage_frame_file(jk_bytes *good, const uint16_t *depth_mm, bool checksummed)
{
    jk_random random = {good->size};
    size_t accepted = 0;
    for (size_t trial = 0; trial < TRIALS; trial++) {
        size_t size;
        uint8_t *bytes = damaged_copy(good, &size, &random);
        jk_sensor sensor = trial % 4 ? small_sensor : (jk_sensor){0};
        jk_source_options options = {.transpose = !checksummed && trial % 5 == 0};
        jk_frames frames;
        jk_reading reading = {
            &frames, "file", &sensor, &options, &(jk_vocabulary){.forced = JK_NO_LABEL}, NULL};
        if (jk_frames_decode(&reading, &(jk_bytes){jk_copy(bytes, size), .size = size}, &error)) {
            accepted++;
            assert_true(!checksummed || memcmp(frames.samples[0].depth_mm, depth_mm,
                                               ZONES * sizeof *depth_mm) == 0);
        } else {
            assert_true(jk_text_starts(error.message, "file:"));
        }
        jk_frames_free(&frames);
        free(bytes);
    }
    assert_in_range(accepted, 1, TRIALS - 1);
    jk_bytes_free(good);
}

static void files_of_frames(void **state)
{
    (void)state;
    uint16_t depth_mm[ZONES];
    random_frame(depth_mm, &(jk_random){1});
    jk_array array = {JK_DTYPE_UINT16, 2, {SIDE, SIDE}, depth_mm};
    jk_bytes file = {0};
    jk_npy_encode(&file, &array);
    damage_frame_file(&file, depth_mm, false);
    assert_true(jk_npz_encode(&file, &(jk_npz_entry){"depth_mm", array}, 1, &error));
    damage_frame_file(&file, depth_mm, true);
    jk_png_encode_grey16(&file, depth_mm, SIDE, SIDE);
    damage_frame_file(&file, depth_mm, true);
    jk_bytes_printf(&file, "A title\n;;;;;;;\n");
    for (size_t i = 0; i < ZONES; i++) {
        jk_bytes_printf(&file, "%d,5%s", depth_mm[i], i % SIDE == SIDE - 1 ? "\r\n" : ";");
    }
    damage_frame_file(&file, depth_mm, false);
}

static void rows_and_edits(void **state)
{
    (void)state;
    const char *folder = JK_SOURCE_DIR "/tests/samples/dataset/data";
    jk_bytes metadata, log;
    assert_true(jk_file_read(&metadata, jk_path_join(folder, "raw/sample/metadata.jsonl").text,
                             JK_MIB, &error));
    assert_true(jk_file_read(&log, jk_path_join(folder, "edits.jsonl").text, JK_MIB, &error));
    jk_random random = {2};
    size_t refused = 0;
    for (size_t trial = 0; trial < TRIALS; trial++) {
        size_t size;
        uint8_t *bytes = damaged_copy(&log, &size, &random);
        jk_edits edits;
        refused += !jk_edits_parse(&edits, bytes, size, "edits", &error);
        free(bytes);

        bytes = damaged_copy(&metadata, &size, &random);
        jk_rows rows = {0};
        jk_rows_parse(&rows, bytes, size, "sample", &edits);
        for (size_t i = 0; i < rows.count; i++) {
            assert_true(jk_text_starts(rows.items[i].sample.origin, "sample/"));
        }
        jk_rows_free(&rows);
        jk_edits_free(&edits);
        free(bytes);
    }
    assert_in_range(refused, 1, TRIALS - 1);
    jk_bytes_free(&metadata);
    jk_bytes_free(&log);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_of_frames),
        cmocka_unit_test(rows_and_edits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
