#include "rooms.h"

#include <glob.h>
#include <string.h>

#include "import/scene_file.h"
#include "proto/json.h"
#include "room/lines.h"
#include "rules/lua.h"
#include "wire.pb-c.h"
#include "world/saved.h"

enum { MOST_TICKS = 16, MOST_COPIES = 64, MOST_INDEX = 4096, MOST_SAMPLES = 128 * 128, MOST_INSTRUCTIONS = 1000000 };

static bool stays_in_folder(const char *path)
{
    return !path || (path[0] != '/' && !strstr(path, ".."));
}

/* What is far too much is refused at once, and that is worth trying too. */
static bool is_little_or_absurd(double amount, double most)
{
    return amount <= most || amount > INT32_MAX;
}

static bool is_modest_part(void *context, ProtobufCMessage *message)
{
    (void)context;
    const ProtobufCMessageDescriptor *type = message->descriptor;
    const ProtobufCFieldDescriptor *file = protobuf_c_message_descriptor_get_field_by_name(type, "file");
    if (file && !stays_in_folder(*(char **)((char *)message + file->offset)))
        return false;
    if (type == &tl__grid__descriptor) {
        const Tl__Grid *grid = (Tl__Grid *)message;
        double copies = 1;
        for (size_t i = 0; i < grid->n_count; i++)
            copies *= grid->count[i];
        return is_little_or_absurd(copies, MOST_COPIES);
    }
    if (type == &tl__heightfield__descriptor) {
        const Tl__Heightfield *field = (Tl__Heightfield *)message;
        return !field->expression || is_little_or_absurd((double)field->columns * field->rows, MOST_SAMPLES);
    }
    if (type == &tl__handle__descriptor)
        return is_little_or_absurd(((Tl__Handle *)message)->index, MOST_INDEX);
    /* Any number is legal here. It is the clock that ends a room's turn, and a stage's stands still meanwhile. */
    if (type == &tl__step__descriptor)
        return ((Tl__Step *)message)->ticks <= MOST_TICKS;
    if (type == &tl__step_batch__descriptor)
        return is_little_or_absurd(((Tl__StepBatch *)message)->ticks, MOST_TICKS);
    return type != &tl__rules__descriptor || ((Tl__Rules *)message)->instructions <= MOST_INSTRUCTIONS;
}

bool is_modest(void *message)
{
    return each_message(message, is_modest_part, NULL);
}

tl_room_options room_options(void)
{
    return (tl_room_options){.simd = TL_SIMD_BASELINE, .engine = tl_lua_engine()};
}

void exercise_room(tl_room *room, int ticks, tl_pool *pool)
{
    tl_state_line line = {0};
    for (int tick = 0; tick < ticks; tick++) {
        tl_room_step(room, NULL, 0, NULL, NULL);
        tl_state_line_gather(&line, room);
    }
    tl_writer text = {0};
    tl_json_write(&text, &tl_state_line_finish(&line, room)->base);
    tl_writer_finish(&text, pool);
    tl_state_line_clear(&line);
    tl_error error;
    if (!tl_room_save(room, pool, &error))
        require_explained(&error);
}

static bool mend_checksum(void *context, ProtobufCMessage *message)
{
    (void)context;
    const Tl__SavedRoom *saved = (Tl__SavedRoom *)message;
    if (message->descriptor == &tl__saved_room__descriptor && saved->physics.len >= sizeof(tl_saved_header)) {
        uint64_t checksum = tl_save_checksum((const char *)saved->physics.data, saved->physics.len);
        memcpy(saved->physics.data + offsetof(tl_saved_header, checksum), &checksum, sizeof checksum);
    }
    return true;
}

void mend_checksums(void *message)
{
    each_message(message, mend_checksum, NULL);
}

Tl__SavedRoom *saved_after(const Tl__Scene *scene, int ticks, tl_pool *pool)
{
    tl_error error;
    tl_room_options options = room_options();
    tl_room *room = tl_room_create(scene, &options, &error);
    if (!room)
        report_broken(error.message, __FILE__, __LINE__);
    exercise_room(room, ticks, pool);
    ProtobufCBinaryData packed = pack(tl_room_save(room, pool, &error), pool);
    tl_room_destroy(room);
    return unpack(&tl__saved_room__descriptor, packed.data, packed.len, pool);
}

const char *const *scene_paths(tl_pool *pool)
{
    glob_t found;
    REQUIRE(glob(SHIPPED_SCENES "/*.yaml", 0, NULL, &found) == 0);
    REQUIRE(glob(OWN_SCENES "/*.yaml", GLOB_APPEND, NULL, &found) == 0);
    const char **paths = tl_pool_allocate(pool, found.gl_pathc + 1, sizeof *paths);
    for (size_t i = 0; i < found.gl_pathc; i++)
        paths[i] = tl_pool_keep(pool, found.gl_pathv[i]);
    globfree(&found);
    return paths;
}

Tl__Scene *small_scene(const char *path, tl_pool *pool)
{
    tl_scene_file file;
    tl_located_error error;
    if (!tl_scene_file_open(&file, path, SHIPPED_SCENES, &error))
        report_broken(error.text, __FILE__, __LINE__);
    ProtobufCBinaryData packed = pack(file.scene, pool);
    tl_scene_file_close(&file);
    Tl__Scene *scene = unpack(&tl__scene__descriptor, packed.data, packed.len, pool);
    return packed.len <= MOST_SEED_BYTES && is_modest(scene) ? scene : NULL;
}
