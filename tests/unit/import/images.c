/* Heightfields from images. */
#define _GNU_SOURCE
#include "loading.h"

/* 16-bit gray, with the rows 0 1 258 and 40000 65534 65535. */
static const char deep_png[] =
    "\x89\x50\x4e\x47\x0d\x0a\x1a\x0a\x00\x00\x00\x0d\x49\x48\x44\x52\x00\x00\x00\x03\x00\x00\x00\x02\x10\x00"
    "\x00\x00\x00\xe8\x8f\xe5\x85\x00\x00\x00\x16\x49\x44\x41\x54\x78\x9c\x63\x60\x60\x60\x60\x64\x64\x62\x98"
    "\xe3\xf0\xff\xdf\xff\xff\x00\x0f\x0c\x04\xdc\xcd\xdc\x81\x04\x00\x00\x00\x00\x49\x45\x4e\x44\xae\x42\x60"
    "\x82";

/* Both have the rows 0 51 and 102 255. A TGA stores the bottom one first. */
static const char gray_pgm[] = "P5 2 2 255\n\x00\x33\x66\xff";
static const char gray_tga[] = "\0\0\2\0\0\0\0\0\0\0\0\0\2\0\2\0\x18\0"
                               "\x66\x66\x66\xff\xff\xff\0\0\0\x33\x33\x33";

#define SAVE_LITERAL(literal) save_bytes("image", literal, sizeof(literal) - 1)
#define PLAIN "heightfield: {file: image}"

static void assert_heights(const char *shape, uint32_t columns, const double *heights)
{
    tl_scene_file file;
    const Tl__Heightfield *field = open_shape(&file, shape)->heightfield;
    assert_int_equal(field->columns, columns);
    assert_int_equal(field->rows, 2);
    assert_int_equal(field->n_heights, 2 * columns);
    for (size_t i = 0; i < field->n_heights; i++)
        assert_near(field->heights[i], heights[i], 1e-7);
    tl_scene_file_close(&file);
}

static void test_sixteen_bits_keep_every_step(void **state)
{
    (void)state;
    SAVE_LITERAL(deep_png);
    assert_heights("heightfield: {file: image, height_range: [-1, 65534]}", 3,
                   (double[]){-1, 0, 257, 39999, 65533, 65534});
}

static void test_eight_bits_span_the_range_from_the_top_row_down(void **state)
{
    (void)state;
    SAVE_LITERAL(gray_pgm);
    assert_heights(PLAIN, 2, (double[]){0, 0.2, 0.4, 1});
    SAVE_LITERAL(gray_tga);
    assert_heights(PLAIN, 2, (double[]){0, 0.2, 0.4, 1});
}

static void assert_every_cut_is_refused(const char *bytes, size_t size, size_t header_size)
{
    for (size_t cut = 1; cut < size; cut++) {
        save_bytes("image", bytes, cut);
        assert_refused(PLAIN, cut < header_size ? "heightfield.file: image: " : "image: is truncated");
    }
}

static void test_a_truncated_image_is_refused(void **state)
{
    (void)state;
    assert_every_cut_is_refused(deep_png, sizeof deep_png - 1, 4);
    assert_every_cut_is_refused(gray_pgm, sizeof gray_pgm - 1, 11);
    assert_every_cut_is_refused(gray_tga, sizeof gray_tga - 1, 18);
}

static void test_an_image_that_is_no_height_map_is_refused(void **state)
{
    (void)state;
    const char *cases[][2] = {
        {"P6 2 2 255\naaabbbcccdde", "has color, at column 1 of row 1"},
        {"P5 2 2 65535\naabbccdd", "save it as a 16-bit PNG"},
        {"P5 2 2 # was 255\n100\nabcd", "other than 255 for white"},
        {"P5 4 1 # a comment\n255\nabcd", "is 4 by 1 pixels"},
        {"P5 9000 9000 255\nabcd", "is 9000 by 9000 pixels"},
        {"1, 2, 3, 4", "is not a PNG"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        save("image", cases[i][0]);
        assert_refused(PLAIN, cases[i][1]);
    }
    assert_refused("heightfield: {file: image, height_range: [5]}", "height_range: needs two numbers");
    assert_refused("heightfield: {file: image, rows: 2}", "rows: comes from the \"file\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(test_sixteen_bits_keep_every_step),
        scratch_test(test_eight_bits_span_the_range_from_the_top_row_down),
        scratch_test(test_a_truncated_image_is_refused),
        scratch_test(test_an_image_that_is_no_height_map_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
