#include <stdio.h>
#include <stdlib.h>

#include "proto/json.h"
#include "proto/names.h"
#include "proto/number.h"
#include "proto/text.h"
#include "scene_text.h"
#include "state.pb-c.h"

static void assert_prints(const ProtobufCMessage *message, const char *want)
{
    char text[512] = "";
    FILE *out = fmemopen(text, sizeof text, "w");
    tl_json_print(out, message);
    assert_int_equal(fclose(out), 0);
    assert_string_equal(text, want);
}

static void test_numbers_read_back_to_the_same_bits(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 20000; i++) {
        uint64_t bits = random_bits(&seed);
        double value;
        memcpy(&value, &bits, sizeof value);
        if (i % 2)
            value = (float)random_between(&seed, -100, 100);
        if (!isfinite(value))
            continue;
        double back = NAN;
        assert_true(tl_number_parse(tl_number_format(value).text, &back));
        assert_memory_equal(&back, &value, sizeof value);
    }
}

static void test_round_numbers_print_short(void **state)
{
    (void)state;
    assert_string_equal(tl_number_format(0.1).text, "0.1");
    assert_string_equal(tl_number_format(-9.81).text, "-9.81");
    assert_string_equal(tl_number_format(5).text, "5");
    assert_string_equal(tl_number_format(-0.0).text, "-0.0");
}

static void test_only_finite_decimals_are_numbers(void **state)
{
    (void)state;
    const char *wrong[] = {"", "nan", "inf", "1e999", "0x10", "1,5", "1 ", " 1", "1e", "-", "1.2.3", "5kg"};
    double value;
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++)
        assert_false(tl_number_parse(wrong[i], &value));
}

static void test_json_omits_what_is_unset_but_keeps_empty_lists(void **state)
{
    (void)state;
    Tl__State line = TL__STATE__INIT;
    assert_prints(&line.base, "{\"bodies\": [], \"events\": [], \"joints\": [], \"mechanisms\": [], \"players\": []}");

    Tl__Event event = TL__EVENT__INIT;
    event.has_tick = event.has_kind = true;
    event.tick = UINT64_MAX;
    event.kind = TL__EVENT__KIND__OUT_OF_BOUNDS;
    assert_prints(&event.base, "{\"tick\": 18446744073709551615, \"kind\": \"out_of_bounds\"}");

    Tl__BodyState body = TL__BODY_STATE__INIT;
    body.position = (double[]){1.5, NAN, -2};
    body.n_position = 3;
    body.has_asleep = true;
    assert_prints(&body.base, "{\"position\": [1.5, null, -2], \"asleep\": false}");
}

static void test_json_strings_are_valid_and_inert(void **state)
{
    (void)state;
    Tl__Take take = TL__TAKE__INIT;
    take.body = "é😀\"\\\n\033\xc2\x9b\xff\xed\xa0\x80";
    assert_prints(&take.base, "{\"body\": \"é😀\\\"\\\\\\u000a\\u001b\\u009b\\ufffd\\ufffd\\ufffd\\ufffd\"}");
}

static void test_errors_hold_no_controls(void **state)
{
    (void)state;
    tl_error error;
    tl_fail(&error, "%s", "é\033[2J\xc0\x80\xe2\x82");
    tl_fail_within(&error, "a\nb");
    assert_string_equal(error.message, "é?[2J????");
    assert_string_equal(error.path, "a?b");
}

static void test_a_slip_is_named_and_a_wild_guess_gets_the_list(void **state)
{
    (void)state;
    const char *cases[][2] = {
        {"mas", "; did you mean \"mass\"?"},       {"MASS", "; did you mean \"mass\"?"},
        {"nmae", "; did you mean \"name\"?"},      {"force", "; did you mean \"max_force\"?"},
        {"color", " (try name, mass, max_force)"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        tl_suggestion suggestion = {.word = cases[i][0]};
        tl_suggestion_offer(&suggestion, "name");
        tl_suggestion_offer(&suggestion, "mass");
        tl_suggestion_offer(&suggestion, "max_force");
        assert_string_equal(tl_suggestion_hint(&suggestion, "try"), cases[i][1]);
    }
}

static void test_names_survive_the_table_growing(void **state)
{
    (void)state;
    static char words[5000][16];
    tl_names names = {0};
    assert_int_equal(tl_names_find(&names, "n0"), 0);
    for (uint32_t i = 0; i < 5000; i++) {
        (void)snprintf(words[i], sizeof words[i], "n%u", i);
        assert_int_equal(tl_names_put(&names, words[i], i + 1), 0);
    }
    for (uint32_t i = 0; i < 5000; i++)
        assert_int_equal(tl_names_find(&names, words[i]), i + 1);
    assert_int_equal(tl_names_put(&names, "n7", 99), 8);
    assert_int_equal(tl_names_find(&names, "n5000"), 0);
    tl_names_free(&names);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_numbers_read_back_to_the_same_bits),
        cmocka_unit_test(test_round_numbers_print_short),
        cmocka_unit_test(test_only_finite_decimals_are_numbers),
        cmocka_unit_test(test_json_omits_what_is_unset_but_keeps_empty_lists),
        cmocka_unit_test(test_json_strings_are_valid_and_inert),
        cmocka_unit_test(test_errors_hold_no_controls),
        cmocka_unit_test(test_a_slip_is_named_and_a_wild_guess_gets_the_list),
        cmocka_unit_test(test_names_survive_the_table_growing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
