/* What a script adds to the world takes memory outside the interpreter, so it has a limit of the same size. */
#include <string.h>

#include "internal.h"

/* These are estimates, as true sizes differ between builds. A mesh grows a tree, and a hull its faces. */
enum {
    BYTES_A_BODY = 1024,
    BYTES_A_JOINT = 1024,
    BYTES_A_FORCE = 128,
    BYTES_A_PART = 256,
    BYTES_A_POSE = 40,
    GROWTH = 4
};

void tl_lua_note_spawn(tl_script *script, tl_lua_spawn spawn)
{
    size_t place = script->spawn_count;
    while (place > 0 && script->spawns[place - 1].body >= spawn.body)
        place--;
    if (place == script->spawn_count || script->spawns[place].body != spawn.body) {
        script->spawns = tl_reserve(script->spawns, &script->spawn_capacity, script->spawn_count + 1, sizeof spawn);
        memmove(script->spawns + place + 1, script->spawns + place, (script->spawn_count++ - place) * sizeof spawn);
        script->spawns[place] = (tl_lua_spawn){spawn.body, 0};
    }
    tl_lua_spawn *noted = &script->spawns[place];
    if (spawn.bytes > noted->bytes) {
        script->spawned_bytes += spawn.bytes - noted->bytes;
        noted->bytes = spawn.bytes;
    }
}

void tl_lua_forget_removed(tl_script *script)
{
    size_t kept = 0;
    for (size_t i = 0; i < script->spawn_count; i++) {
        if (tl_room_body_revision(script->room, script->spawns[i].body))
            script->spawns[kept++] = script->spawns[i];
        else
            script->spawned_bytes -= script->spawns[i].bytes;
    }
    script->spawn_count = kept;
}

static bool is_over_limit(const tl_script *script)
{
    uint64_t joints = tl_room_added_joints(script->room), forces = tl_room_rules_forces(script->room);
    return script->spawned_bytes + joints * BYTES_A_JOINT + forces * BYTES_A_FORCE > script->memory_limit;
}

void tl_lua_check_additions(lua_State *lua)
{
    tl_script *script = tl_lua_script(lua);
    if (is_over_limit(script))
        tl_lua_forget_removed(script);
    if (is_over_limit(script))
        tl_lua_exceed(lua, tl_room_scene(script->room)->rules->memory,
                      "MiB for spawned bodies, joints and forces (see rules.memory)");
}

static size_t bytes_of(const Tl__FreeForm *user)
{
    return user && user->json ? strlen(user->json) : 0;
}

/* `own` is what the body does not share with a template or the scene. */
static void weigh(tl_script *script, uint32_t body, size_t own)
{
    size_t trail = (size_t)tl_room_history(script->room) * BYTES_A_POSE;
    tl_lua_note_spawn(script, (tl_lua_spawn){body, (own > BYTES_A_BODY ? own : BYTES_A_BODY) + trail});
}

void tl_lua_pay_for_spawn(lua_State *lua, const Tl__Spawn *spawn, tl_id_range bodies)
{
    tl_script *script = tl_lua_script(lua);
    for (uint32_t id = bodies.first; id < bodies.first + bodies.count; id++)
        weigh(script, id,
              spawn->kind_case == TL__SPAWN__KIND_BODY ? GROWTH * tl__spawn__get_packed_size(spawn)
                                                       : bytes_of(tl_room_body_description(script->room, id)->user));
    tl_lua_check_additions(lua);
    tl_lua_charge(lua, (uint64_t)bodies.count * TL_LUA_SPAWN_COST);
}

void tl_lua_pay_for_set(lua_State *lua, const Tl__Set *set)
{
    tl_script *script = tl_lua_script(lua);
    uint32_t id = tl_room_body_named(script->room, set->body);
    if (set->user) {
        weigh(script, id, bytes_of(set->user));
        tl_lua_check_additions(lua);
    }
    /* It may have copied the description, and the old one stays for a few ticks. */
    const Tl__Body *body = tl_room_body_description(script->room, id);
    size_t parts = body->n_shapes + body->n_thrusters + body->n_fins + body->n_rays;
    tl_lua_charge(lua, (bytes_of(body->user) + parts * BYTES_A_PART) / TL_LUA_BYTES_PER_INSTRUCTION);
}
