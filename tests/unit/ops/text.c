#include <stdlib.h>
#include <unistd.h>

#include "exposition.h"
#include "ops/logger.h"
#include "scene_text.h"

enum { TIME_LENGTH = sizeof "2000-01-01T00:00:00.000Z" - 1 };

typedef struct piped_log {
    tl_logger *logger;
    FILE *reader;
    int writer;
    char line[4096];
} piped_log;

static piped_log open_log(tl_logger_options options)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    return (piped_log){.logger = tl_logger_create(ends[1], options), .reader = fdopen(ends[0], "r"), .writer = ends[1]};
}

static const char *next_line(piped_log *log)
{
    assert_non_null(fgets(log->line, sizeof log->line, log->reader));
    return log->line;
}

static void close_log(piped_log *log)
{
    tl_logger_destroy(log->logger);
    close(log->writer);
    fclose(log->reader);
}

static void test_no_name_or_message_forges_a_line_or_a_field(void **state)
{
    (void)state;
    piped_log log = open_log((tl_logger_options){TL_LOG_TEXT, TL_LOG_WARNING});
    tl_log(log.logger, TL_LOG_INFO, NULL, "below the level");
    tl_log(log.logger, TL_LOG_ERROR, "a\" b", "%s", "c\n\033[2J\xff");
    assert_string_equal(next_line(&log) + TIME_LENGTH, " error room=\"a\\\" b\" c??[2J?\n");
    close_log(&log);

    log = open_log((tl_logger_options){TL_LOG_JSON, TL_LOG_INFO});
    tl_log(log.logger, TL_LOG_INFO, NULL, "\",\"room\":\"\\");
    assert_contains(next_line(&log), "Z\",\"level\":\"info\",\"message\":\"\\\",\\\"room\\\":\\\"\\\\\"}\n");
    close_log(&log);
}

static void test_each_line_is_written_or_owned_up_to(void **state)
{
    (void)state;
    enum { WIDTH = 1000, LINES = 4 * TL_LOG_BACKLOG / WIDTH };
    piped_log log = open_log((tl_logger_options){0});
    for (int i = 0; i < LINES; i++)
        tl_log(log.logger, TL_LOG_INFO, NULL, "%*d", WIDTH, i);
    long missing = 0;
    for (long next = 0; next < LINES;) {
        const char *gap = strstr(next_line(&log), ", so ");
        long count = gap ? strtol(gap + strlen(", so "), NULL, 10) : 0;
        if (!gap)
            assert_int_equal(strtol(log.line + TIME_LENGTH + strlen(" info"), NULL, 10), next++);
        next += count;
        missing += count;
    }
    assert_true(missing > 0);
    assert_int_equal(tl_logger_dropped(log.logger), missing);
    close_log(&log);
}

static void test_a_label_holds_any_name(void **state)
{
    (void)state;
    tl_writer out = {0};
    tl_expose_sample(&out, "rooms", "scene", "é\"\\\n\xff", 2);
    assert_string_equal(out.text, "rooms{scene=\"é\\\"\\\\\\\\x0a\\\\xff\"} 2\n");
    free(out.text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_no_name_or_message_forges_a_line_or_a_field),
        cmocka_unit_test(test_each_line_is_written_or_owned_up_to),
        cmocka_unit_test(test_a_label_holds_any_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
