/* A saved room, with the physics' exact section and the rules' state: restored, stepped and saved again. */
#include "rooms.h"

static void try_save(void *message, tl_pool *pool)
{
    Tl__SavedRoom *saved = message;
    if (!is_modest(saved))
        return;
    mend_checksums(saved);
    tl_error error = {0};
    tl_room_options options = room_options();
    tl_room *room = tl_room_restore(saved, &options, &(bool){false}, &error);
    if (!room) {
        require_explained(&error);
        return;
    }
    exercise_room(room, 3, pool);
    tl_room_destroy(room);
}

static void sow(tl_pool *pool)
{
    for (const char *const *path = scene_paths(pool); *path; path++) {
        const Tl__Scene *scene = small_scene(*path, pool);
        for (int ticks = 2; scene && ticks < 100; ticks += 90)
            add_message_seed(saved_after(scene, ticks, pool));
    }
}

const fuzz_target target = {.try_message = try_save, .schema = &tl__saved_room__descriptor, .sow = sow};
