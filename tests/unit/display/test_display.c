#include <limits.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

#include "label.h"
#include "table.h"
#include "testing.h"

enum { TEXT_SIZE = 4096 };

static FILE *open_text(char *text)
{
    text[0] = '\0';
    FILE *out = fmemopen(text, TEXT_SIZE, "w");
    assert_non_null(out);
    return out;
}

static tl_client_body body_named(const char *name)
{
    return (tl_client_body){.id = 7, .name = name, .rotation = {0, 0, 0, 1}};
}

static tl_view view_of(tl_client_body *bodies, size_t count)
{
    return (tl_view){.has_velocities = true, .bodies = bodies, .count = count};
}

static void print_table(char *text, const tl_view *view, int room)
{
    tl_table table = {0};
    tl_table_lay_out(&table, view, view->count, room);
    FILE *out = open_text(text);
    tl_table_print_heading(&table, out, "\n");
    tl_table_print_rows(&table, view, view->count, out, "\n");
    fclose(out);
}

static void expect_label(const char *label, int room, const char *want, int want_width)
{
    char text[TEXT_SIZE];
    FILE *out = open_text(text);
    assert_int_equal(tl_label_print(out, label, room), want_width);
    fclose(out);
    assert_string_equal(text, want);
}

static void test_labels_are_measured_in_cells(void **state)
{
    (void)state;
    assert_int_equal(tl_label_width("heli"), 4);
    assert_int_equal(tl_label_width("вертолёт"), 8);
    assert_int_equal(tl_label_width("直升机"), 6);
    assert_int_equal(tl_label_width("🚁"), 2);
    assert_int_equal(tl_label_width("e\u0301"), 1);
}

static void test_controls_and_bad_bytes_become_question_marks(void **state)
{
    (void)state;
    expect_label("a\033[2J\n\xc2\x9b\xff", 20, "a?[2J???", 8);
}

static void test_a_label_is_cut_between_characters(void **state)
{
    (void)state;
    expect_label("直升机", 6, "直升机", 6);
    expect_label("直升机", 5, "直升…", 5);
    expect_label("直升机", 4, "直…", 3);
    expect_label("直升机", 0, "", 0);
}

static void test_lines_align_whatever_the_script(void **state)
{
    (void)state;
    tl_client_body bodies[] = {body_named("heli"), body_named("直升机"), body_named("e\u0301"), body_named("")};
    bodies[1].position[0] = -12345.678;
    tl_view view = view_of(bodies, 4);
    char text[TEXT_SIZE];
    print_table(text, &view, INT_MAX);
    assert_non_null(strstr(text, "-12345.68"));
    assert_non_null(strstr(text, "\n#7 "));

    int width = tl_label_width(strtok(text, "\n"));
    int lines = 1;
    for (const char *line; (line = strtok(NULL, "\n")); lines++)
        assert_int_equal(tl_label_width(line), width);
    assert_int_equal(lines, TL_TABLE_HEADING_LINES + 4);
}

static void test_no_line_is_wider_than_the_room(void **state)
{
    (void)state;
    tl_client_body body = body_named("a name that is far too long for a narrow window");
    body.position[2] = -2e7;
    tl_view view = view_of(&body, 1);
    for (int room = 0; room < 160; room++) {
        char text[TEXT_SIZE];
        print_table(text, &view, room);
        assert_true(room < 40 || strstr(text, "-20000000.00"));
        for (const char *line = strtok(text, "\n"); line; line = strtok(NULL, "\n"))
            assert_at_most(tl_label_width(line), room);
    }
}

static void expect_angles(const double *rotation, const char *want)
{
    tl_client_body body = body_named("heli");
    memcpy(body.rotation, rotation, sizeof body.rotation);
    tl_view view = view_of(&body, 1);
    view.has_velocities = false; /* The angles then end the row. */
    char text[TEXT_SIZE];
    print_table(text, &view, INT_MAX);
    assert_string_equal(text + strlen(text) - strlen(want), want);
}

static void test_rotations_read_as_yaw_pitch_and_roll(void **state)
{
    (void)state;
    double sine = sin(M_PI / 12), cosine = cos(M_PI / 12), half = sqrt(0.5);
    expect_angles((double[]){0, sine, 0, cosine}, " 30     0    0\n");
    expect_angles((double[]){-sine, 0, 0, cosine}, "  0   -30    0\n");
    expect_angles((double[]){0, 0, sine, cosine}, "  0     0   30\n");
    expect_angles((double[]){half * sine, half * cosine, -half * sine, half * cosine}, " 90    30    0\n");
    expect_angles((double[]){half * cosine, half * sine, -half * sine, half * cosine}, " 30    90    0\n");
}

static void test_zero_has_no_sign(void **state)
{
    (void)state;
    tl_client_body body = body_named("heli");
    body.velocity[1] = -0.004;
    tl_view view = view_of(&body, 1);
    char text[TEXT_SIZE];
    print_table(text, &view, INT_MAX);
    assert_null(strchr(text, '-'));
}

static void test_columns_widen_and_never_shrink(void **state)
{
    (void)state;
    tl_client_body body = body_named("heli");
    tl_view view = view_of(&body, 1);
    tl_table table = {0};
    assert_true(tl_table_lay_out(&table, &view, 1, INT_MAX));
    assert_false(tl_table_lay_out(&table, &view, 1, INT_MAX));
    body.position[0] = 1e6;
    assert_true(tl_table_lay_out(&table, &view, 1, INT_MAX));
    body.position[0] = 0;
    assert_false(tl_table_lay_out(&table, &view, 1, INT_MAX));
}

static void test_json_marks_only_the_bodies_that_lag_or_are_frozen(void **state)
{
    (void)state;
    tl_client_body bodies[] = {body_named("current"), body_named("late")};
    bodies[0].tick = 60;
    bodies[1].tick = 58;
    bodies[1].frozen = true;
    tl_view view = {.tick = 60, .time = 1, .bodies = bodies, .count = 2};
    char text[TEXT_SIZE];
    FILE *out = open_text(text);
    tl_view_print_json(&view, out);
    fclose(out);

    const char *current = strstr(text, "\"current\""), *late = strstr(text, "\"late\"");
    assert_true(current && late);
    assert_true(strstr(current, "\"tick\"") > late);
    assert_true(strstr(current, "\"frozen\"") > late);
    assert_null(strstr(text, "velocity"));
}

int main(void)
{
    setlocale(LC_CTYPE, "C.UTF-8");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_labels_are_measured_in_cells),
        cmocka_unit_test(test_controls_and_bad_bytes_become_question_marks),
        cmocka_unit_test(test_a_label_is_cut_between_characters),
        cmocka_unit_test(test_lines_align_whatever_the_script),
        cmocka_unit_test(test_no_line_is_wider_than_the_room),
        cmocka_unit_test(test_rotations_read_as_yaw_pitch_and_roll),
        cmocka_unit_test(test_zero_has_no_sign),
        cmocka_unit_test(test_columns_widen_and_never_shrink),
        cmocka_unit_test(test_json_marks_only_the_bodies_that_lag_or_are_frozen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
