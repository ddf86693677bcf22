#include "launch.h"

#include <stdio.h>
#include <string.h>

#include "import/shipped.h"
#include "proto/fields.h"
#include "proto/text.h"
#include "rules/lua.h"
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
    if (!tl_cli_count_up_to(words[0], TL_MAX_THREADS, &threads, error))
        return false;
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

static bool read_override(char *const *words, void *target, tl_error *error)
{
    tl_launch *launch = target;
    char *equals = strchr(words[0], '=');
    if (!equals || equals == words[0] || equals[1] == '\0')
        return tl_fail(error, "\"%s\" is not NAME=VALUE, such as R=1.5", words[0]);
    if (launch->override_count == TL_MAX_OVERRIDES)
        return tl_fail(error, "it may be given at most %d times", TL_MAX_OVERRIDES);
    launch->overrides[launch->override_count++] = (tl_override){words[0], (size_t)(equals - words[0]), equals + 1};
    return true;
}

tl_cli_option tl_launch_set_option(tl_launch *launch)
{
    return (tl_cli_option){"set", "NAME=VALUE", "override a parameter of the scene; may be repeated", read_override,
                           launch};
}

static bool read_seed(char *const *words, void *target, tl_error *error)
{
    tl_launch *launch = target;
    return launch->has_seed = tl_cli_whole(words, &launch->seed, error);
}

tl_cli_option tl_launch_seed_option(tl_launch *launch)
{
    return (tl_cli_option){"seed", "N", "override the seed of the rules' random numbers", read_seed, launch};
}

tl_cli_option tl_launch_timeline_option(tl_launch *launch)
{
    return (tl_cli_option){"timeline", "FILE", "add the commands of a file's `timeline`, such as players' moves",
                           tl_cli_text, &launch->timeline};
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

static bool open_room(tl_launch *launch, const tl_cli *cli, const char *scene, const tl_room_options *options)
{
    char shipped[PATH_MAX];
    tl_shipped_folder(shipped);
    tl_located_error located;
    tl_overrides overrides = {launch->overrides, launch->override_count};
    if (!tl_scene_file_open_with(&launch->file, scene, shipped, overrides, &located) ||
        (launch->timeline && !tl_scene_file_add_timeline(&launch->file, launch->timeline, &located))) {
        (void)fprintf(stderr, "%s\n", located.text);
        return false;
    }
    if (launch->has_seed)
        TL_GIVE(*launch->file.scene, seed, launch->seed);
    launch->room = launch->restore ? tl_restore_room(launch, cli, options) : create_room(&launch->file, options);
    tl_scene_file_forget_lines(&launch->file);
    return launch->room != NULL;
}

bool tl_launch_prepare(tl_launch *launch, const tl_cli *cli, tl_room_options *options)
{
    if (!tl_simd_supported(launch->simd)) {
        tl_cli_say(cli, "this CPU lacks %s; leave out --simd for the best level that it has", simd_names[launch->simd]);
        return false;
    }
    launch->workers = tl_workers_create(launch->threads);
    *options = (tl_room_options){launch->simd, tl_workers_executor(launch->workers), tl_lua_engine()};
    return true;
}

bool tl_launch_open(tl_launch *launch, const tl_cli *cli, const char *scene)
{
    tl_room_options options;
    if (tl_launch_prepare(launch, cli, &options) && open_room(launch, cli, scene, &options))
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
