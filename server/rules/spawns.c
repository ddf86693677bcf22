/* The bodies that a script spawns take memory outside the interpreter, so they have a limit of the same size. */
#include "internal.h"

void tl_lua_note_spawn(tl_script *script, tl_lua_spawn spawn)
{
    script->spawns = tl_reserve(script->spawns, &script->spawn_capacity, script->spawn_count + 1, sizeof spawn);
    script->spawns[script->spawn_count++] = spawn;
    script->spawned_bytes += spawn.bytes;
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

void tl_lua_pay_for_spawn(lua_State *lua, const Tl__Spawn *spawn, tl_id_range bodies)
{
    /* These are estimates, as true sizes differ between builds. A mesh grows a tree, and a hull its faces. */
    enum { BYTES_A_BODY = 1024, GROWTH = 4 };
    tl_script *script = tl_lua_script(lua);
    size_t own = spawn->kind_case == TL__SPAWN__KIND_BODY ? GROWTH * tl__spawn__get_packed_size(spawn) : 0;
    for (uint32_t i = 0; i < bodies.count; i++)
        tl_lua_note_spawn(script, (tl_lua_spawn){bodies.first + i, own > BYTES_A_BODY ? own : BYTES_A_BODY});
    if (script->spawned_bytes > script->memory_limit)
        tl_lua_forget_removed(script);
    if (script->spawned_bytes > script->memory_limit)
        tl_lua_exceed(lua, tl_room_scene(script->room)->rules->memory, "MiB for spawned bodies (see rules.memory)");
    tl_lua_charge(lua, (uint64_t)bodies.count * TL_LUA_SPAWN_COST);
}
