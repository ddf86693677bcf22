#include "saves.h"

#include <sys/stat.h>

#include "store/replace.h"
#include "store/same_scene.h"
#include "store/save_file.h"

static const Tl__SavedRoom *read_save(tl_launch *launch, tl_error *error)
{
    const Tl__SavedRoom *saved =
        (Tl__SavedRoom *)tl_save_file_read(launch->restore, &tl__saved_room__descriptor, &launch->saved, error);
    tl_error difference;
    if (!saved || !saved->scene || tl_same_scene(launch->file.scene, saved->scene, &difference))
        return saved;
    tl_located_error located;
    tl_scene_file_locate(&launch->file, &difference, &located);
    tl_fail(error, "is a save of a different scene (%s)", located.text);
    return NULL;
}

tl_room *tl_restore_room(tl_launch *launch, const tl_cli *cli, const tl_room_options *options)
{
    tl_error error;
    bool exact = false;
    const Tl__SavedRoom *saved = read_save(launch, &error);
    tl_room *room = saved ? tl_room_restore(saved, options, &exact, &error) : NULL;
    if (!room)
        tl_cli_say(cli, "cannot restore %s: %s", launch->restore, tl_error_format(&error).text);
    else if (!exact)
        tl_cli_say(cli, "warning: %s %s, so it goes on, but not bit for bit", launch->restore,
                   saved->paused && !saved->has_physics ? "was saved after a command in a pause"
                                                        : "is from another revision of the physics");
    return room;
}

static bool refuse(const tl_cli *cli, const char *path, const char *cause)
{
    tl_cli_say(cli, "cannot save to %s: %s", path, cause);
    return false;
}

static bool same_file(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool tl_can_save(const tl_launch *launch, const tl_cli *cli, const char *path)
{
    if (same_file(path, launch->file.path))
        return refuse(cli, path, "it is the scene file");
    tl_error error;
    return tl_file_can_replace(path, &error) || refuse(cli, path, error.message);
}

bool tl_save(const tl_launch *launch, const tl_cli *cli, const char *path)
{
    tl_pool pool = {0};
    tl_error error;
    const Tl__SavedRoom *saved = tl_room_save(launch->room, &pool, &error);
    bool written = saved && tl_save_file_write(path, &saved->base, &error);
    tl_pool_free(&pool);
    return written || refuse(cli, path, error.message);
}
