/* room.spawn, room.ray and the like: one function for each command that rules may issue, and for each query. */
#include <stdlib.h>
#include <string.h>

#include "internal.h"
#include "proto/fields.h"

static const ProtobufCFieldDescriptor *own_field(lua_State *lua)
{
    return lua_touserdata(lua, lua_upvalueindex(1));
}

static int raise_error(lua_State *lua, const tl_error *error)
{
    const char *name = own_field(lua)->name;
    lua_settop(lua, 1);
    return luaL_error(lua, "room.%s: %s", name, tl_error_format(error).text);
}

/* The room's path starts with the command's name and counts from 0, where a script counts from 1. */
static int raise_refusal(lua_State *lua, const tl_error *error)
{
    const char *name = own_field(lua)->name, *path = error->path;
    size_t length = strlen(name);
    if (strncmp(path, name, length) == 0 && (path[length] == '.' || !path[length]))
        path += length + (path[length] == '.');
    tl_error translated = *error;
    char *out = translated.path, *end = out + sizeof translated.path - 24;
    while (*path && out < end) {
        *out++ = *path++;
        if (path[-1] == '[' && *path >= '0' && *path <= '9')
            out += snprintf(out, 22, "%lu", strtoul(path, (char **)&path, 10) + 1);
    }
    *out = 0;
    return raise_error(lua, &translated);
}

/* Reads the argument into this function's own member of the oneof in `outer`. */
static void read_argument(lua_State *lua, ProtobufCMessage *outer, bool shares_keys)
{
    const ProtobufCFieldDescriptor *field = own_field(lua);
    tl_pool *pool = &tl_lua_script(lua)->pool;
    if (lua_gettop(lua) == 0)
        lua_newtable(lua);
    luaL_argcheck(lua, lua_gettop(lua) == 1, 2, "it takes one table of keys");
    tl_pool_clear(pool);
    ProtobufCMessage *message = tl_pool_message(pool, field->descriptor);
    *(ProtobufCMessage **)tl_field_give(outer, field) = message;
    tl_error error;
    if (!tl_lua_read_message(lua, message, shares_keys ? outer : NULL, &error))
        raise_error(lua, &error);
}

static int issue_command(lua_State *lua)
{
    tl_room *room = tl_lua_room(lua);
    Tl__Command command = TL__COMMAND__INIT;
    read_argument(lua, &command.base, false);
    tl_lua_charge(lua, TL_LUA_COMMAND_COST);
    uint32_t last = tl_room_last_body_id(room);
    tl_error error;
    if (!tl_room_obey(room, &command, &error))
        return raise_refusal(lua, &error);
    tl_id_range spawned = {last + 1, tl_room_last_body_id(room) - last};
    if (command.action_case == TL__COMMAND__ACTION_SPAWN)
        tl_lua_pay_for_spawn(lua, command.spawn, spawned);
    else if (command.action_case == TL__COMMAND__ACTION_SET)
        tl_lua_pay_for_set(lua, command.set);
    else if (command.action_case == TL__COMMAND__ACTION_FORCE)
        tl_lua_check_additions(lua);
    if (spawned.count == 0)
        return 0;
    lua_pushinteger(lua, spawned.first);
    return 1;
}

/* Returns the member of the answer's oneof, or nil. */
static int ask_query(lua_State *lua)
{
    tl_room *room = tl_lua_room(lua);
    Tl__Query query = TL__QUERY__INIT;
    read_argument(lua, &query.base, true);
    tl_lua_charge(lua, TL_LUA_QUERY_COST);
    if (query.when_case == TL__QUERY__WHEN_TICK) /* A script's ticks leave out the pauses. */
        query.tick += (double)(tl_room_tick(room) - tl_room_world_tick(room));
    tl_error error;
    const Tl__Answer *answer = tl_room_query(room, &query, &tl_lua_script(lua)->pool, &error);
    if (!answer)
        return raise_refusal(lua, &error);
    const ProtobufCFieldDescriptor *kind =
        protobuf_c_message_descriptor_get_field(&tl__answer__descriptor, answer->kind_case);
    if (!kind) {
        lua_pushnil(lua);
        return 1;
    }
    if (answer->kind_case == TL__ANSWER__KIND_OVERLAP)
        tl_lua_charge(lua, answer->overlap->count);
    size_t count;
    tl_lua_push_message(lua, *(const ProtobufCMessage *const *)tl_field_values(&answer->base, kind, &count));
    if (answer->mechanism) {
        tl_lua_push_message(lua, &answer->mechanism->base);
        lua_setfield(lua, -2, "mechanism");
    }
    return 1;
}

static void add(lua_State *lua, const ProtobufCMessageDescriptor *outer, const char *const *names, lua_CFunction run)
{
    for (; *names; names++) {
        lua_pushlightuserdata(lua, (void *)protobuf_c_message_descriptor_get_field_by_name(outer, *names));
        lua_pushcclosure(lua, run, 1);
        lua_setfield(lua, -2, *names);
    }
}

void tl_lua_add_commands(lua_State *lua)
{
    static const char *const commands[] = {"throttle", "gimbal", "force",    "impulse", "spawn", "remove",
                                           "set",      "tell",   "property", "give",    "show",  "kick",
                                           "finish",   "pause",  "resume",   NULL};
    static const char *const queries[] = {"ray", "cast", "overlap", "inspect", "mechanisms", "field", NULL};
    add(lua, &tl__command__descriptor, commands, issue_command);
    add(lua, &tl__query__descriptor, queries, ask_query);
}
