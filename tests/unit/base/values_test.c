#include "unit.h"

#include "base/random.h"
#include "base/section.h"
#include "janken/crc.h"

#include <string.h>
#include <zlib.h>

static void commas_group_thousands(void **state)
{
    (void)state;
    assert_string_equal(jk_commas(0).text, "0");
    assert_string_equal(jk_commas(999).text, "999");
    assert_string_equal(jk_commas(48596).text, "48,596");
    assert_string_equal(jk_commas(UINT64_MAX).text, "18,446,744,073,709,551,615");
}

static void suggestions_are_near_or_absent(void **state)
{
    (void)state;
    const char *const choices[] = {"train", "quantize", "status"};
    assert_string_equal(jk_did_you_mean("trian", choices, 3).text, " Did you mean \"train\"?");
    assert_string_equal(jk_did_you_mean("QUANTISE", choices, 3).text,
                        " Did you mean \"quantize\"?");
    assert_string_equal(jk_did_you_mean("stat", choices, 3).text, " Did you mean \"status\"?");
    assert_string_equal(jk_did_you_mean("flash", choices, 3).text, "");
}

static void plain_text_has_no_controls_or_broken_utf8(void **state)
{
    (void)state;
    assert_true(jk_text_is_plain("\xE3\x82\xB0\xE3\x83\xBC & <rock>"));
    assert_false(jk_text_is_plain("a\033[2J"));
    assert_false(jk_text_is_plain("a\xC2\x9B"));
    assert_false(jk_text_is_plain("caf\xE9"));
}

static void a_section_keeps_its_first_fault_and_refuses_unknown_keys(void **state)
{
    (void)state;
    jk_error error;
    json_t *object = json_pack("{sf si}", "epochs", 2.5, "bacth", 8);
    jk_section section = jk_section_open(object, "train", &error);
    assert_int_equal(jk_section_int(&section, "epochs", 40, 1, 100), 40);
    assert_false(jk_section_close(&section));
    assert_string_equal(error.message, "train.epochs: must be a whole number from 1 to 100.");

    json_object_del(object, "epochs");
    section = jk_section_open(object, "train", &error);
    assert_int_equal(jk_section_int(&section, "batch", 32, 1, 100), 32);
    assert_false(jk_section_close(&section));
    assert_non_null(strstr(error.message, "Did you mean \"batch\"?"));
    json_decref(object);
}

static void a_message_cannot_command_the_terminal(void **state)
{
    (void)state;
    jk_error error;
    jk_error_set(&error, false, "%s:\n\tunknown", "\033[2J\r");
    assert_string_equal(error.message, "?[2J?:\n\tunknown");
}

static json_t *random_value(jk_random *random, int depth)
{
    uint32_t kind = jk_random_below(random, depth ? 4 : 2);
    if (kind < 2) {
        return kind ? json_integer(jk_random_below(random, 1u << 30)) : json_string("a \"b\"\n");
    }
    json_t *container = kind == 2 ? json_array() : json_object();
    for (uint32_t i = jk_random_below(random, 9); i > 0; i--) {
        json_t *item = random_value(random, depth - 1);
        const char key[] = {'"', (char)('a' + i), '\0'};
        int failed = kind == 2 ? json_array_append_new(container, item)
                               : json_object_set_new(container, key, item);
        assert_false(failed);
    }
    return container;
}

static void indented_json_reads_back_equal(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 200; seed++) {
        jk_random random = jk_random_keyed(seed, "json", 0, 0);
        json_t *value = random_value(&random, 4);
        char *text = jk_json_text(value);
        json_t *again = json_loads(text, JSON_DECODE_ANY, NULL);
        assert_true(json_equal(value, again));
        json_decref(again);
        json_decref(value);
        free(text);
    }
}

static void crc32_equals_zlibs_in_any_pieces(void **state)
{
    (void)state;
    jk_random random = jk_random_keyed(1, "crc", 0, 0);
    uint8_t data[4096];
    for (size_t i = 0; i < sizeof data; i++) {
        data[i] = (uint8_t)jk_random_next(&random);
    }
    for (int round = 0; round < 100; round++) {
        uint32_t size = jk_random_below(&random, sizeof data);
        uint32_t cut = jk_random_below(&random, size + 1);
        assert_int_equal(jk_crc32(jk_crc32(0, data, cut), data + cut, size - cut),
                         crc32(0, data, size));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(commas_group_thousands),
        cmocka_unit_test(suggestions_are_near_or_absent),
        cmocka_unit_test(plain_text_has_no_controls_or_broken_utf8),
        cmocka_unit_test(a_section_keeps_its_first_fault_and_refuses_unknown_keys),
        cmocka_unit_test(a_message_cannot_command_the_terminal),
        cmocka_unit_test(indented_json_reads_back_equal),
        cmocka_unit_test(crc32_equals_zlibs_in_any_pieces),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
