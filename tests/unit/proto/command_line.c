#include <stdlib.h>

#include "cli/cli.h"
#include "scene_text.h"

typedef struct seen {
    tl_cli_address server;
    tl_cli_vector at;
    double seconds;
    bool local;
    const char *words[4];
} seen;

static int run_push(tl_cli *cli)
{
    seen *got = cli->program->context;
    const tl_cli_option options[] = {
        {"at", "X Y Z", "where", tl_cli_xyz, &got->at},
        {"for", "TIME", "how long", tl_cli_time, &got->seconds},
        {"local", NULL, "which frame", tl_cli_flag, &got->local},
        {0},
    };
    if (!tl_cli_parse(cli, options, 1, 4))
        return cli->status;
    for (int i = 0; i < cli->word_count; i++)
        got->words[i] = cli->words[i];
    return TL_EXIT_THRESHOLD;
}

static int run_words(seen *got, char **argv)
{
    const tl_cli_command commands[] = {{"push", "BODY", "Push a body", run_push}, {0}};
    const tl_cli_option options[] = {{"server", "HOST:PORT", "whom to ask", tl_cli_endpoint, &got->server}, {0}};
    int argc = 0;
    while (argv[argc])
        argc++;
    return tl_cli_main(&(tl_cli_program){"program", "A test", commands, options, got, NULL, "TL_TEST"}, argc, argv);
}

#define RUN(got, ...) run_words(got, (char *[]){"program", __VA_ARGS__, NULL})

static void test_options_and_negative_numbers_mix_freely(void **state)
{
    (void)state;
    seen got = {0};
    assert_int_equal(RUN(&got, "--server", "localhost:9", "push", "crate", "-1", "--at", "-2", "-.5", "-3e1", "-inf",
                         "--for=500ms", "--local", "--", "--for"),
                     TL_EXIT_THRESHOLD);
    assert_string_equal(got.server.host, "localhost");
    assert_int_equal(got.server.port, 9);
    assert_memory_equal(got.at.values, ((double[]){-2, -0.5, -30}), sizeof got.at.values);
    assert_near(got.seconds, 0.5, 0);
    assert_true(got.local);
    assert_string_equal(got.words[1], "-1");
    assert_string_equal(got.words[2], "-inf");
    assert_string_equal(got.words[3], "--for");
}

static void test_bad_usage_has_status_2_and_help_has_0(void **state)
{
    (void)state;
    seen got = {0};
    assert_int_equal(RUN(&got, "shove"), TL_EXIT_USAGE);
    assert_int_equal(RUN(&got, "--server", "localhost:9"), TL_EXIT_USAGE);
    assert_int_equal(RUN(&got, "push"), TL_EXIT_USAGE);
    assert_int_equal(RUN(&got, "push", "1", "2", "3", "4", "5"), TL_EXIT_USAGE);
    assert_int_equal(RUN(&got, "push", "a", "--loc"), TL_EXIT_USAGE);
    assert_int_equal(RUN(&got, "push", "a", "-local"), TL_EXIT_USAGE);
    assert_int_equal(RUN(&got, "push", "a", "--local=1"), TL_EXIT_USAGE);
    assert_int_equal(RUN(&got, "push", "a", "--for"), TL_EXIT_USAGE);
    assert_int_equal(RUN(&got, "push", "a", "--at", "1", "2"), TL_EXIT_USAGE);
    assert_int_equal(RUN(&got, "--version"), TL_EXIT_DONE);
    assert_int_equal(RUN(&got, "push", "-h"), TL_EXIT_DONE);
}

static void test_times_have_units(void **state)
{
    (void)state;
    char *times[] = {"250ms", "1.5s", "5m", "2h"};
    const double want[] = {0.25, 1.5, 300, 7200};
    for (size_t i = 0; i < 4; i++) {
        double seconds = 0;
        tl_error error;
        assert_true(tl_cli_time(&times[i], &seconds, &error));
        assert_near(seconds, want[i], 0);
    }
}

static void test_a_bad_value_is_quoted(void **state)
{
    (void)state;
    const struct {
        tl_cli_reader *read;
        char *word;
    } cases[] = {
        {tl_cli_time, "5"},         {tl_cli_time, "-1s"},         {tl_cli_time, "0s"},        {tl_cli_time, "1e9h"},
        {tl_cli_time, "ms"},        {tl_cli_number, "nan"},       {tl_cli_whole, "1.5"},      {tl_cli_whole, "-1"},
        {tl_cli_whole, "1e30"},     {tl_cli_count, "0"},          {tl_cli_endpoint, "7777"},  {tl_cli_endpoint, ":1"},
        {tl_cli_endpoint, "host:"}, {tl_cli_endpoint, "h:65536"}, {tl_cli_endpoint, "::1:7"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        union {
            double number;
            tl_cli_address address;
        } target;
        tl_error error;
        assert_false(cases[i].read(&cases[i].word, &target, &error));
        assert_contains(error.message, cases[i].word);
    }
}

static void test_the_environment_gives_what_the_command_line_does_not(void **state)
{
    (void)state;
    setenv("TL_TEST_AT", " 1 -2  3\r", 1);
    setenv("TL_TEST_FOR", "2s", 1);
    setenv("TL_TEST_FOR_10", "4s", 1);
    setenv("TL_TEST_FOR_9", "3s", 1);
    setenv("TL_TEST_LOCAL", "True", 1);
    seen got = {0};
    assert_int_equal(RUN(&got, "push", "crate"), TL_EXIT_THRESHOLD);
    assert_memory_equal(got.at.values, ((double[]){1, -2, 3}), sizeof got.at.values);
    assert_near(got.seconds, 4, 0);
    assert_true(got.local);

    setenv("TL_TEST_AT", "", 1);
    setenv("TL_TEST_FOR", "never read", 1);
    setenv("TL_TEST_LOCAL", "0", 1);
    got = (seen){0};
    assert_int_equal(RUN(&got, "push", "crate", "--for", "1s"), TL_EXIT_THRESHOLD);
    assert_near(got.seconds, 1, 0);
    assert_false(got.at.given || got.local);

    setenv("TL_TEST_AT", "1 2", 1);
    assert_int_equal(RUN(&got, "push", "crate", "--for", "1s"), TL_EXIT_USAGE);
    clearenv();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_options_and_negative_numbers_mix_freely),
        cmocka_unit_test(test_bad_usage_has_status_2_and_help_has_0),
        cmocka_unit_test(test_times_have_units),
        cmocka_unit_test(test_a_bad_value_is_quoted),
        cmocka_unit_test(test_the_environment_gives_what_the_command_line_does_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
