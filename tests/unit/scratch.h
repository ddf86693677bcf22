/* A scratch folder to run a test in, and whole files. Define _GNU_SOURCE before the first include. */
#ifndef TL_TESTS_SCRATCH_H
#define TL_TESTS_SCRATCH_H

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "testing.h"

static inline int enter_scratch(void **state)
{
    (void)state;
    char folder[] = "/tmp/thrustline-XXXXXX";
    return !mkdtemp(folder) || chdir(folder) != 0;
}

static inline int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

/* Removes the current folder, so a test must not leave it. */
static inline int leave_scratch(void **state)
{
    (void)state;
    char folder[PATH_MAX];
    return !getcwd(folder, sizeof folder) || strncmp(folder, "/tmp/thrustline-", 16) != 0 || chdir("/") != 0 ||
           nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS) != 0;
}

#define scratch_test(test) cmocka_unit_test_setup_teardown(test, enter_scratch, leave_scratch)

static inline void save_bytes(const char *path, const void *bytes, size_t size)
{
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

static inline void save(const char *path, const char *text)
{
    save_bytes(path, text, strlen(text));
}

/* Terminates what it read, and returns its size. */
static inline size_t load(const char *path, char *text, size_t capacity)
{
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    size_t size = fread(text, 1, capacity - 1, file);
    text[size] = '\0';
    (void)fclose(file);
    return size;
}

#endif
