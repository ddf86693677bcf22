/* A checkpoint's two files, which have the form of a save's: resumed into a lobby, and joined by a client. */
#include "damage.h"
#include "stage.h"
#include "store/save_file.h"

static void take_room(void *context, const Tl__CreateRoom *order, tl_opened_room opened)
{
    stage *server = context;
    tl_lobby_add_room(server->lobby, order, opened);
    caller_connect(server->callers);
    caller_greet(server->callers, order->room);
}

static void try_checkpoint(void *message, tl_pool *pool)
{
    const Fuzz__Checkpoint *input = message;
    if (!input->room || !input->scene || !is_modest(message))
        return;
    mend_checksums(message);
    tl_error error = {0};
    const char *path = scratch_path("0000000000000001.room", pool);
    REQUIRE(tl_save_file_write(path, &input->room->base, &error));
    REQUIRE(tl_save_file_write(scratch_path("0000000000000001.scene", pool), &input->scene->base, &error));
    damage_file(path, input->damage);

    tl_shelf shelf = own_shelf();
    tl_archive *archive = open_archive(&shelf, NULL, scratch_path(".", pool));
    tl_room_source source = tl_archive_source(archive);
    stage *server = stage_open(&source, false, pool);
    tl_archive_resume(archive, take_room, server);
    REQUIRE(server->callers->guest || tl_archive_take_complaint(archive, &error));
    stage_run(server, 4);
    stage_close(server);
    tl_archive_destroy(archive);
}

static void sow(tl_pool *pool)
{
    for (const char *const *path = scene_paths(pool); *path; path++) {
        Fuzz__Checkpoint seed = FUZZ__CHECKPOINT__INIT;
        seed.scene = small_scene(*path, pool);
        if (!seed.scene)
            continue;
        const char *order =
            seed.scene->rules ? "order: {room: r, scene: game, lockstep: {}}" : "order: {room: r, scene: parts}";
        seed.room = from_yaml(&tl__checkpoint__descriptor, order, pool);
        seed.room->room = saved_after(seed.scene, 2, pool);
        seed.room->room->scene = NULL;
        add_message_seed(&seed);
    }
}

const fuzz_target target = {.try_message = try_checkpoint, .schema = &fuzz__checkpoint__descriptor, .sow = sow};
