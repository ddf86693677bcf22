#define _GNU_SOURCE
#include <sys/stat.h>

#include "scratch.h"
#include "trust/keys.h"

#define HALF "00112233445566778899aabbccddeeff"
#define KEY HALF HALF
#define OTHER HALF "FFEEDDCCBBAA99887766554433221100"

static bool load_one(tl_keyring *ring, const char *path, tl_error *error)
{
    return tl_keyring_load(ring, &path, 1, error);
}

static void test_a_new_key_is_private_fresh_and_replaces_nothing(void **state)
{
    (void)state;
    tl_error error;
    tl_keyring ring, again;
    struct stat status;
    assert_true(tl_key_create_file("a", &error) && tl_key_create_file("b", &error));
    assert_int_equal(stat("a", &status), 0);
    assert_int_equal(status.st_mode & 0777, 0600);
    assert_true(tl_keyring_load(&ring, (const char *[]){"a", "b"}, 2, &error));
    assert_string_not_equal(ring.keys[0].text, ring.keys[1].text);

    assert_false(tl_key_create_file("a", &error));
    assert_non_null(strstr(error.message, "a: already exists"));
    assert_true(load_one(&again, "a", &error));
    assert_string_equal(again.keys[0].text, ring.keys[0].text);
}

static void assert_holds_the_key(const char *path)
{
    tl_error error;
    tl_keyring ring;
    assert_true(load_one(&ring, path, &error));
    assert_int_equal(ring.count, 1);
    assert_string_equal(ring.keys[0].text, KEY);
}

static void test_a_key_reads_the_same_however_it_was_saved(void **state)
{
    (void)state;
    const char *texts[] = {KEY, KEY "\n", KEY "\r\n\r\n", "\xef\xbb\xbf" KEY "\r\n", "\n \t" KEY "  \n"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        save("key", texts[i]);
        assert_holds_the_key("key");
    }
    save_bytes("key", u"\ufeff" KEY "\r\n", 2 * (size_t)(1 + TL_KEY_LENGTH + 2));
    assert_holds_the_key("key");
}

static void test_a_bad_key_is_named_but_not_quoted_and_the_ring_stays(void **state)
{
    (void)state;
    tl_error error;
    tl_keyring ring = {{{OTHER}}, 1};
    const char *texts[] = {"", HALF, KEY "0", HALF " " HALF, KEY "\n" KEY, "key=" KEY};
    save("good", KEY);
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        save("bad", texts[i]);
        assert_false(tl_keyring_load(&ring, (const char *[]){"good", "bad"}, 2, &error));
        assert_non_null(strstr(error.message, "bad: "));
        assert_null(strstr(error.message, HALF));
        assert_string_equal(ring.keys[0].text, OTHER);
    }
    assert_false(load_one(&ring, KEY, &error));
    assert_null(strstr(error.message, HALF));
}

static void test_the_environment_stands_in_for_files(void **state)
{
    (void)state;
    tl_error error;
    tl_keyring ring;
    unsetenv("THRUSTLINE_KEY");
    setenv("THRUSTLINE_OLD_KEY", "", 1);
    assert_true(tl_keyring_load(&ring, NULL, 0, &error));
    assert_int_equal(ring.count, 0);

    setenv("THRUSTLINE_OLD_KEY", KEY, 1);
    assert_false(tl_keyring_load(&ring, NULL, 0, &error));
    setenv("THRUSTLINE_KEY", "", 1);
    assert_false(tl_keyring_load(&ring, NULL, 0, &error));
    setenv("THRUSTLINE_KEY", OTHER "\n", 1);
    assert_true(tl_keyring_load(&ring, NULL, 0, &error));
    assert_int_equal(ring.count, 2);
    assert_string_equal(ring.keys[0].text, OTHER);
    assert_string_equal(ring.keys[1].text, KEY);

    save("key", KEY);
    assert_holds_the_key("key");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(test_a_new_key_is_private_fresh_and_replaces_nothing),
        scratch_test(test_a_key_reads_the_same_however_it_was_saved),
        scratch_test(test_a_bad_key_is_named_but_not_quoted_and_the_ring_stays),
        scratch_test(test_the_environment_stands_in_for_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
