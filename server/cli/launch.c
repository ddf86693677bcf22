#include "launch.h"

#include <stdio.h>
#include <string.h>

#include "import/shipped.h"
#include "proto/text.h"
#include "saves.h"

static const char *const simd_names[] = {
    [TL_SIMD_AUTO] = "auto",
    [TL_SIMD_BASELINE] = "baseline",
    [TL_SIMD_AVX2] = "avx2",
    [TL_SIMD_AVX512] = "avx512",
};

const char *tl_simd_name(tl_simd level)
{
    return simd_names[level];
}

static bool read_threads(char *const *words, void *target, tl_error *error)
{
    uint64_t threads;
    if (!tl_cli_count(words, &threads, error) || threads > TL_MAX_THREADS)
        return tl_fail(error, "\"%s\" is not a whole number from 1 to %d", words[0], TL_MAX_THREADS);
    *(uint32_t *)target = (uint32_t)threads;
    return true;
}

static bool read_simd(char *const *words, void *target, tl_error *error)
{
    tl_suggestion suggestion = {.word = words[0]};
    for (size_t level = 0; level < sizeof simd_names / sizeof *simd_names; level++) {
        if (strcmp(words[0], simd_names[level]) == 0) {
            *(tl_simd *)target = (tl_simd)level;
            return true;
        }
        tl_suggestion_offer(&suggestion, simd_names[level]);
    }
    return tl_fail(error, "unknown level \"%s\"%s", words[0], tl_suggestion_hint(&suggestion, "there are"));
}

tl_cli_option tl_launch_threads_option(tl_launch *launch)
{
    return (tl_cli_option){"threads", "N", "spread each step over up to N threads (default: 1)", read_threads,
                           &launch->threads};
}

tl_cli_option tl_launch_simd_option(tl_launch *launch)
{
    return (tl_cli_option){"simd", "LEVEL", "auto (the default), baseline, avx2 or avx512", read_simd, &launch->simd};
}

static tl_room *create_room(const tl_scene_file *file, const tl_room_options *options)
{
    tl_error error;
    tl_room *room = tl_room_create(file->scene, options, &error);
    if (!room) {
        tl_located_error located;
        tl_scene_file_locate(file, &error, &located);
        (void)fprintf(stderr, "%s\n", located.text);
    }
    return room;
}

static bool open_room(tl_launch *launch, const tl_cli *cli, const char *scene)
{
    char shipped[PATH_MAX];
    tl_shipped_folder(shipped);
    tl_located_error located;
    if (!tl_scene_file_open(&launch->file, scene, shipped, &located)) {
        (void)fprintf(stderr, "%s\n", located.text);
        return false;
    }

    launch->workers = tl_workers_create(launch->threads);
    tl_room_options options = {.simd = launch->simd, .executor = tl_workers_executor(launch->workers)};
    launch->room = launch->restore ? tl_restore_room(launch, cli, &options) : create_room(&launch->file, &options);
    tl_scene_file_forget_lines(&launch->file);
    return launch->room != NULL;
}

bool tl_launch_open(tl_launch *launch, const tl_cli *cli, const char *scene)
{
    if (!tl_simd_supported(launch->simd)) {
        tl_cli_fail(cli, "this CPU lacks %s; leave out --simd for the best level that it has",
                    simd_names[launch->simd]);
        return false;
    }
    if (open_room(launch, cli, scene))
        return true;
    tl_launch_close(launch);
    return false;
}

void tl_launch_close(tl_launch *launch)
{
    tl_room_destroy(launch->room);
    tl_workers_destroy(launch->workers);
    tl_pool_free(&launch->saved);
    tl_scene_file_close(&launch->file);
}
