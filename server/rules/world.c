/* The `room` table, and those of its functions that read. What they return is a copy, which the script may keep. */
#include <string.h>

#include "internal.h"
#include "proto/fields.h"

enum { RECORD_COST = 4 * TL_LUA_TABLE_COST };

tl_room *tl_lua_room(lua_State *lua)
{
    tl_script *script = tl_lua_script(lua);
    if (!script->loaded)
        luaL_error(lua, "this works only inside a hook; move it to on.start");
    return script->room;
}

/* An empty text leaves the key out. */
static void set_text(lua_State *lua, const char *key, const char *text)
{
    if (!text || !*text)
        return;
    lua_pushstring(lua, text);
    lua_setfield(lua, -2, key);
}

static void set_integer(lua_State *lua, const char *key, lua_Integer value)
{
    lua_pushinteger(lua, value);
    lua_setfield(lua, -2, key);
}

static void set_flag(lua_State *lua, const char *key, bool value)
{
    lua_pushboolean(lua, value);
    lua_setfield(lua, -2, key);
}

static void set_vector(lua_State *lua, const char *key, double x, double y, double z)
{
    tl_lua_push_vector(lua, (double[]){x, y, z}, 3);
    lua_setfield(lua, -2, key);
}

static void push_object(lua_State *lua, const char *json)
{
    tl_lua_push_json(lua, json);
    if (!lua_istable(lua, -1)) {
        lua_pop(lua, 1);
        lua_newtable(lua);
    }
}

void tl_lua_push_player(lua_State *lua, const tl_player *player)
{
    const tl_room *room = tl_lua_room(lua);
    tl_lua_charge(lua, RECORD_COST + player->body_count);
    lua_createtable(lua, 0, 10);
    set_integer(lua, "id", player->id);
    set_text(lua, "name", player->name);
    tl_enum_name role =
        tl_enum_spelling(protobuf_c_enum_descriptor_get_value(&tl__role__descriptor, (int)player->role));
    set_text(lua, "role", role.text);
    set_flag(lua, "away", player->away);
    lua_pushnumber(lua, player->lag);
    lua_setfield(lua, -2, "lag");
    if (player->seat) {
        set_text(lua, "seat", player->seat->name);
        set_integer(lua, "seat_number", player->seat_number);
    }
    push_object(lua, player->claims);
    lua_setfield(lua, -2, "claims");
    tl_lua_push_list(lua, 0);
    for (size_t i = 0; i < player->body_count; i++) {
        lua_pushinteger(lua, player->bodies[i]);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    lua_setfield(lua, -2, "bodies");
    if (player->body_count > 0)
        set_text(lua, "body", tl_room_body_description(room, player->bodies[0])->name);
}

static void push_body(lua_State *lua, const tl_room *room, uint32_t id)
{
    tl_body_state state;
    if (!id || !tl_room_body_state(room, id, &state)) {
        lua_pushnil(lua);
        return;
    }
    const Tl__Body *description = tl_room_body_description(room, id);
    const tl_player *owner = tl_room_body_owner(room, id);
    tl_lua_charge(lua, RECORD_COST);
    lua_createtable(lua, 0, 12);
    set_integer(lua, "id", id);
    set_text(lua, "name", description->name);
    set_vector(lua, "position", state.position.x, state.position.y, state.position.z);
    tl_lua_push_vector(lua, (double[]){state.rotation.x, state.rotation.y, state.rotation.z, state.rotation.w}, 4);
    lua_setfield(lua, -2, "rotation");
    set_vector(lua, "velocity", state.velocity.x, state.velocity.y, state.velocity.z);
    set_vector(lua, "angular_velocity", state.angular_velocity.x, state.angular_velocity.y, state.angular_velocity.z);
    set_flag(lua, "asleep", state.asleep);
    set_flag(lua, "frozen", state.frozen);
    set_text(lua, "group", description->group ? description->group : "default");
    set_text(lua, "owner", owner ? owner->name : NULL);
    if (description->user) {
        tl_lua_push_json(lua, description->user->json);
        lua_setfield(lua, -2, "user");
    }
}

/* Reads a name, an id, or a table that has an id. What can name nothing gives an id of 0 and no name. */
static uint32_t identify(lua_State *lua, int index, const char **name)
{
    *name = NULL;
    if (lua_istable(lua, index)) {
        lua_getfield(lua, index, "id");
        lua_replace(lua, index);
    }
    if (lua_type(lua, index) == LUA_TSTRING) {
        size_t length;
        const char *text = lua_tolstring(lua, index, &length);
        tl_lua_charge(lua, length / TL_LUA_BYTES_PER_INSTRUCTION);
        *name = length > 0 && strlen(text) == length ? text : NULL;
        return 0;
    }
    lua_Integer id = lua_tointeger(lua, index);
    return id > 0 && id <= UINT32_MAX ? (uint32_t)id : 0;
}

static uint32_t body_at(lua_State *lua, const tl_room *room, int index)
{
    const char *name;
    uint32_t id = identify(lua, index, &name);
    if (name)
        return tl_room_body_named(room, name);
    return id && tl_room_body_description(room, id) ? id : 0;
}

static const tl_player *player_at(lua_State *lua, const tl_room *room, int index)
{
    const char *name;
    uint32_t id = identify(lua, index, &name);
    const tl_player *player = name ? tl_room_player_named(room, name) : tl_room_player(room, id);
    return player && !player->visitor ? player : NULL;
}

static int get_body(lua_State *lua)
{
    const tl_room *room = tl_lua_room(lua);
    push_body(lua, room, body_at(lua, room, 1));
    return 1;
}

static int get_bodies(lua_State *lua)
{
    const tl_room *room = tl_lua_room(lua);
    lua_Integer count = 0;
    tl_lua_push_list(lua, 0);
    for (uint32_t id = tl_room_next_body_id(room, 0); id; id = tl_room_next_body_id(room, id)) {
        push_body(lua, room, id);
        lua_rawseti(lua, -2, ++count);
    }
    return 1;
}

static int get_player(lua_State *lua)
{
    const tl_player *player = player_at(lua, tl_lua_room(lua), 1);
    if (player)
        tl_lua_push_player(lua, player);
    else
        lua_pushnil(lua);
    return 1;
}

static int get_players(lua_State *lua)
{
    const tl_room *room = tl_lua_room(lua);
    lua_Integer count = 0;
    tl_lua_push_list(lua, 0);
    for (size_t i = 0; tl_room_player_at(room, i); i++) {
        if (!tl_room_player_at(room, i)->visitor) {
            tl_lua_push_player(lua, tl_room_player_at(room, i));
            lua_rawseti(lua, -2, ++count);
        }
    }
    return 1;
}

/* From {body = ...} or {player = ...}. False if there is no such body or player. */
static bool read_subject(lua_State *lua, const tl_room *room, tl_subject *subject)
{
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_settop(lua, 1);
    bool of_body = lua_getfield(lua, 1, "body") != LUA_TNIL, of_player = lua_getfield(lua, 1, "player") != LUA_TNIL;
    bool has_id = lua_getfield(lua, 1, "id") != LUA_TNIL; /* A player itself has a `body` too. */
    luaL_argcheck(lua, of_body != of_player && !has_id, 1, "expected {body = NAME} or {player = NAME}");
    const tl_player *player = of_player ? player_at(lua, room, 3) : NULL;
    *subject = (tl_subject){player ? player->id : 0, of_body ? body_at(lua, room, 2) : 0};
    return subject->player || subject->body;
}

static int get_properties(lua_State *lua)
{
    const tl_room *room = tl_lua_room(lua);
    tl_subject subject = {0};
    if (lua_gettop(lua) > 0 && !read_subject(lua, room, &subject)) {
        lua_pushnil(lua);
        return 1;
    }
    tl_pool *pool = &tl_lua_script(lua)->pool;
    tl_pool_clear(pool);
    push_object(lua, tl_room_properties(room, subject, pool));
    return 1;
}

static int get_tick(lua_State *lua)
{
    lua_pushinteger(lua, (lua_Integer)tl_room_world_tick(tl_lua_room(lua)));
    return 1;
}

static int get_time(lua_State *lua)
{
    const tl_room *room = tl_lua_room(lua);
    lua_pushnumber(lua, (double)tl_room_world_tick(room) / tl_room_scene(room)->rate);
    return 1;
}

void tl_lua_open_room(lua_State *lua)
{
    static const luaL_Reg functions[] = {
        {"bodies", get_bodies},         {"body", get_body}, {"player", get_player}, {"players", get_players},
        {"properties", get_properties}, {"tick", get_tick}, {"time", get_time},     {0},
    };
    const Tl__Scene *scene = tl_room_scene(tl_lua_script(lua)->room);
    lua_createtable(lua, 0, 32);
    luaL_setfuncs(lua, functions, 0);
    tl_lua_add_commands(lua);
    tl_lua_push_plain_number(lua, scene->rate);
    lua_setfield(lua, -2, "rate");
    tl_lua_push_json(lua, scene->user ? scene->user->json : NULL);
    lua_setfield(lua, -2, "user");
    lua_newtable(lua);
    for (size_t i = 0; i < scene->n_parameters; i++) {
        tl_lua_push_plain_number(lua, scene->parameters[i]->value);
        lua_setfield(lua, -2, scene->parameters[i]->name);
    }
    lua_setfield(lua, -2, "parameters");
    lua_setglobal(lua, "room");
}
