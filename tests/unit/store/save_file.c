/* The file around a save. Any message will do for its contents. */
#define _GNU_SOURCE
#include <glob.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <xxhash.h>

#include "scene_text.h"
#include "scratch.h"
#include "store/replace.h"
#include "store/save_file.h"

enum { HEADER_BYTES = 32, FORMAT_AT = 12, SIZE_AT = 16, CHECKSUM_AT = 24 };

static bool write_rate(const char *path, double rate, tl_error *error)
{
    Tl__Scene scene = TL__SCENE__INIT;
    scene.has_rate = true;
    scene.rate = rate;
    return tl_save_file_write(path, &scene.base, error);
}

/* NaN on failure. */
static double read_rate(const char *path, tl_error *error)
{
    tl_pool pool = {0};
    const Tl__Scene *scene = (Tl__Scene *)tl_save_file_read(path, &tl__scene__descriptor, &pool, error);
    double rate = scene ? scene->rate : NAN;
    tl_pool_free(&pool);
    return rate;
}

static void assert_refused(const char *bytes, size_t size, const char *cause)
{
    tl_error error;
    save_bytes("bad", bytes, size);
    assert_true(isnan(read_rate("bad", &error)));
    assert_contains(error.message, cause);
}

static size_t good_file(char bytes[static 256])
{
    tl_error error;
    assert_true(write_rate("good", 0.1, &error));
    return load("good", bytes, 256);
}

/* By docs/saves.md alone. */
static size_t file_around(const char *frame, uint64_t size, char bytes[static 256])
{
    static const char start[SIZE_AT] = "\x89TLSAVE\r\n\x1a\n\0\1\0\0";
    memcpy(bytes, start, sizeof start);
    uint64_t checksum = XXH3_64bits(frame, size);
    for (int i = 0; i < 8; i++) {
        bytes[SIZE_AT + i] = (char)(size >> 8 * i);
        bytes[CHECKSUM_AT + i] = (char)(checksum >> 8 * i);
    }
    memcpy(bytes + HEADER_BYTES, frame, size);
    return HEADER_BYTES + size;
}

static void test_a_file_laid_out_as_documented_is_read(void **state)
{
    (void)state;
    /* A zstd frame of one raw block of 9 bytes: field 4, the double 2. */
    static const char frame[] = "\x28\xb5\x2f\xfd\x20\x09\x49\0\0\x21\0\0\0\0\0\0\0\x40";
    char bytes[256];
    save_bytes("made", bytes, file_around(frame, sizeof frame - 1, bytes));
    tl_error error;
    assert_near(read_rate("made", &error), 2, 0);
}

static void test_a_frame_is_bounded_and_checked_behind_a_good_checksum(void **state)
{
    (void)state;
    static const char terabyte[] = "\x28\xb5\x2f\xfd\xe0\0\0\0\0\0\1\0\0\x01\0\0";
    static const char no_message[] = "\x28\xb5\x2f\xfd\x20\x01\x09\0\0\x21";
    char bytes[256];
    assert_refused(bytes, file_around(terabyte, sizeof terabyte - 1, bytes), "limit of 1024 MiB");
    assert_refused(bytes, file_around(no_message, sizeof no_message - 1, bytes), "cannot be decoded");
}

static void test_every_truncation_is_named(void **state)
{
    (void)state;
    char bytes[256];
    size_t size = good_file(bytes);
    assert_refused(bytes, 0, "is empty");
    for (size_t cut = 1; cut < size; cut++)
        assert_refused(bytes, cut, "is truncated");
    assert_refused(bytes, size + 1, "is damaged");
}

static void test_every_flipped_bit_is_caught(void **state)
{
    (void)state;
    char bytes[256];
    size_t size = good_file(bytes);
    for (size_t bit = 0; bit < 8 * size; bit++) {
        size_t at = bit / 8;
        char before = bytes[at];
        bytes[at] = (char)(before ^ 1 << bit % 8);
        assert_refused(bytes, size, at < FORMAT_AT ? "not a Thrustline save" : at < CHECKSUM_AT ? "is " : "is damaged");
        bytes[at] = before;
    }
}

static void test_foreign_new_and_huge_files_are_named(void **state)
{
    (void)state;
    char bytes[256];
    size_t size = good_file(bytes);
    bytes[FORMAT_AT]++;
    assert_refused(bytes, size, "is too new: it has format 2");
    assert_refused("{}", 2, "is not a Thrustline save");

    tl_error error;
    assert_int_equal(truncate("good", TL_SAVE_MAX_BYTES + 1), 0);
    assert_true(isnan(read_rate("good", &error)));
    assert_contains(error.message, "larger than the limit");
}

static void test_a_failed_write_leaves_the_old_file_and_nothing_else(void **state)
{
    (void)state;
    tl_error error;
    assert_true(write_rate("room", 0.1, &error));
    struct rlimit before;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &before), 0);
    (void)signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){HEADER_BYTES, before.rlim_max}), 0);
    bool written = write_rate("room", 5, &error);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &before), 0);

    assert_false(written);
    assert_contains(error.message, "too large");
    assert_near(read_rate("room", &error), 0.1, 0);
    assert_true(tl_file_can_replace("other", &error));
    glob_t found;
    assert_int_equal(glob("{other,.[!.]*}", GLOB_BRACE, NULL, &found), GLOB_NOMATCH);
}

static void test_replacing_keeps_links_and_permissions(void **state)
{
    (void)state;
    save("room", "old");
    assert_int_equal(chmod("room", 0640), 0);
    assert_int_equal(symlink("room", "link"), 0);
    tl_error error;
    assert_true(write_rate("link", 5, &error));
    assert_near(read_rate("room", &error), 5, 0);
    struct stat status;
    assert_int_equal(stat("room", &status), 0);
    assert_int_equal(status.st_mode & ACCESSPERMS, 0640);
}

static void test_only_a_regular_file_in_a_folder_can_be_replaced(void **state)
{
    (void)state;
    assert_int_equal(mkfifo("pipe", 0600), 0);
    const char *cases[][2] = {
        {"nowhere/room", "No such file"},
        {"", "No such file"},
        {".", "directory"},
        {"new/", "directory"},
        {"pipe", "regular"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        tl_error error;
        assert_false(tl_file_can_replace(cases[i][0], &error));
        assert_contains(error.message, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(test_a_file_laid_out_as_documented_is_read),
        scratch_test(test_a_frame_is_bounded_and_checked_behind_a_good_checksum),
        scratch_test(test_every_truncation_is_named),
        scratch_test(test_every_flipped_bit_is_caught),
        scratch_test(test_foreign_new_and_huge_files_are_named),
        scratch_test(test_a_failed_write_leaves_the_old_file_and_nothing_else),
        scratch_test(test_replacing_keeps_links_and_permissions),
        scratch_test(test_only_a_regular_file_in_a_folder_can_be_replaced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
