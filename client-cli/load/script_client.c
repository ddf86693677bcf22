/* The methods of a script's client. They are thin wrappers of the library's public calls. */
#include <string.h>

#include "script_api.h"

enum { MAX_THROTTLES = 64 };

static tl_client *caller(lua_State *lua)
{
    return tl_script_caller(lua)->remote.client;
}

/* An empty text is left out. */
static void put_text(lua_State *lua, const char *key, const char *text)
{
    if (!*text)
        return;
    lua_pushstring(lua, text);
    lua_setfield(lua, -2, key);
}

static void put_integer(lua_State *lua, const char *key, lua_Integer value)
{
    lua_pushinteger(lua, value);
    lua_setfield(lua, -2, key);
}

static void put_vector(lua_State *lua, const char *key, const double *values, int count)
{
    tl_script_push_vector(lua, values, count);
    lua_setfield(lua, -2, key);
}

static void append(lua_State *lua)
{
    lua_rawseti(lua, -2, (lua_Integer)lua_rawlen(lua, -2) + 1);
}

void tl_script_push_client(lua_State *lua, const tl_bot *bot)
{
    tl_client_player self = tl_client_self(bot->remote.client);
    lua_newtable(lua);
    put_integer(lua, "index", (lua_Integer)bot->index + 1);
    put_text(lua, "name", self.name);
    put_text(lua, "room", tl_client_room_name(bot->remote.client));
    put_text(lua, "seat", self.seat);
}

/* Reading */

static void push_body(lua_State *lua, const tl_client_body *body)
{
    lua_createtable(lua, 0, 6);
    put_integer(lua, "id", body->id);
    put_text(lua, "name", body->name);
    put_vector(lua, "position", body->position, 3);
    put_vector(lua, "rotation", body->rotation, 4);
    put_vector(lua, "velocity", body->velocity, 3);
    put_vector(lua, "angular_velocity", body->angular_velocity, 3);
}

/* An argument that stands for a body or a player is its table or its name. */
static const char *name_at(lua_State *lua, int index)
{
    if (lua_istable(lua, index)) {
        lua_getfield(lua, index, "name");
        lua_replace(lua, index);
    }
    return luaL_checkstring(lua, index);
}

static int list_own(lua_State *lua)
{
    const tl_bot *bot = tl_script_caller(lua);
    tl_client_player self = tl_client_self(bot->remote.client);
    if (self.body_count == 0 && bot->pilot.craft) {
        self.bodies = &bot->pilot.craft->id;
        self.body_count = 1;
    }
    lua_newtable(lua);
    tl_client_body body;
    for (size_t i = 0; i < self.body_count; i++)
        if (tl_client_body_by_id(bot->remote.client, self.bodies[i], &body)) {
            push_body(lua, &body);
            append(lua);
        }
    return 1;
}

static int list_bodies(lua_State *lua)
{
    const tl_client *client = caller(lua);
    lua_newtable(lua);
    tl_client_body body;
    for (size_t i = 0; tl_client_body_at(client, i, &body); i++)
        if (body.motion != TL_CLIENT_STATIC) {
            push_body(lua, &body);
            append(lua);
        }
    return 1;
}

static int find_body(lua_State *lua)
{
    const tl_client *client = caller(lua);
    tl_client_body body;
    if (tl_client_body_by_name(client, name_at(lua, 2), &body))
        push_body(lua, &body);
    else
        lua_pushnil(lua);
    return 1;
}

static int list_players(lua_State *lua)
{
    const tl_client *client = caller(lua);
    lua_newtable(lua);
    tl_client_player player;
    for (size_t i = 0; tl_client_player_at(client, i, &player); i++) {
        lua_newtable(lua);
        put_text(lua, "name", player.name);
        put_text(lua, "seat", player.seat);
        append(lua);
    }
    return 1;
}

static int read_time(lua_State *lua)
{
    lua_pushnumber(lua, tl_client_time(caller(lua)));
    return 1;
}

static int room_property(lua_State *lua)
{
    const tl_client *client = caller(lua);
    tl_script_push_json(lua, tl_client_room_property(client, luaL_checkstring(lua, 2)));
    return 1;
}

static int player_property(lua_State *lua)
{
    const tl_client *client = caller(lua);
    const char *wanted = name_at(lua, 2), *name = luaL_checkstring(lua, 3), *value = NULL;
    tl_client_player player;
    for (size_t i = 0; !value && tl_client_player_at(client, i, &player); i++)
        value = strcmp(player.name, wanted) == 0 ? tl_client_player_property(client, player.id, name) : NULL;
    tl_script_push_json(lua, value);
    return 1;
}

static int body_property(lua_State *lua)
{
    const tl_client *client = caller(lua);
    const char *wanted = name_at(lua, 2), *name = luaL_checkstring(lua, 3);
    tl_client_body body;
    bool found = tl_client_body_by_name(client, wanted, &body);
    tl_script_push_json(lua, found ? tl_client_body_property(client, body.id, name) : NULL);
    return 1;
}

/* Acting */

static int check_input(lua_State *lua, const tl_client *client, tl_client_input input)
{
    return input ? 0 : luaL_error(lua, "%s", tl_client_error(client));
}

static int set_throttles(lua_State *lua)
{
    tl_client *client = caller(lua);
    const char *body = name_at(lua, 2);
    luaL_checktype(lua, 3, LUA_TTABLE);
    tl_client_throttle throttles[MAX_THROTTLES];
    size_t count = 0;
    for (lua_pushnil(lua); lua_next(lua, 3); lua_pop(lua, 1)) {
        if (count == MAX_THROTTLES || lua_type(lua, -2) != LUA_TSTRING || lua_type(lua, -1) != LUA_TNUMBER)
            return luaL_error(lua, "throttles are up to %d numbers by name, such as {left = 1}", MAX_THROTTLES);
        throttles[count++] = (tl_client_throttle){lua_tostring(lua, -2), lua_tonumber(lua, -1)};
    }
    return check_input(lua, client, tl_client_set_throttles(client, body, throttles, count, 0));
}

static void read_push_key(lua_State *lua, const char *key, tl_client_push *push, lua_Integer *ticks)
{
    if (strcmp(key, "world") == 0 || strcmp(key, "local") == 0) {
        push->local = key[0] == 'l';
        tl_script_read_vector(lua, -1, key, push->vector);
    } else if (strcmp(key, "at_world") == 0 || strcmp(key, "at_local") == 0) {
        push->has_point = true;
        push->local_point = strcmp(key, "at_local") == 0;
        tl_script_read_vector(lua, -1, key, push->point);
    } else if (ticks && strcmp(key, "ticks") == 0) {
        *ticks = lua_tointeger(lua, -1);
        if (*ticks < 1 || *ticks > UINT32_MAX)
            luaL_error(lua, "ticks must be a whole number from 1");
    } else {
        luaL_error(lua, "unknown key \"%s\" (there are world, local, at_world, at_local%s)", key,
                   ticks ? ", ticks" : "");
    }
}

static bool has_key(lua_State *lua, const char *key)
{
    bool has = lua_getfield(lua, 3, key) != LUA_TNIL;
    lua_pop(lua, 1);
    return has;
}

/* From the keys of a timeline's force. `ticks` is NULL for an impulse. */
static tl_client_push read_push(lua_State *lua, lua_Integer *ticks)
{
    luaL_checktype(lua, 3, LUA_TTABLE);
    if (has_key(lua, "world") == has_key(lua, "local") || (has_key(lua, "at_world") && has_key(lua, "at_local")))
        luaL_error(lua, "a push has one of world and local, and at most one of at_world and at_local");
    tl_client_push push = {0};
    for (lua_pushnil(lua); lua_next(lua, 3); lua_pop(lua, 1))
        read_push_key(lua, lua_type(lua, -2) == LUA_TSTRING ? lua_tostring(lua, -2) : "", &push, ticks);
    return push;
}

static int add_force(lua_State *lua)
{
    tl_client *client = caller(lua);
    const char *body = name_at(lua, 2);
    lua_Integer ticks = 1;
    tl_client_push push = read_push(lua, &ticks);
    return check_input(lua, client, tl_client_add_force(client, body, &push, (uint32_t)ticks));
}

static int apply_impulse(lua_State *lua)
{
    tl_client *client = caller(lua);
    const char *body = name_at(lua, 2);
    tl_client_push push = read_push(lua, NULL);
    return check_input(lua, client, tl_client_apply_impulse(client, body, &push));
}

static int send_message(lua_State *lua)
{
    tl_client *client = caller(lua);
    const char *name = luaL_checkstring(lua, 2), *data = lua_isnoneornil(lua, 3) ? NULL : tl_script_to_json(lua, 3);
    return check_input(lua, client, tl_client_send(client, name, data));
}

const luaL_Reg tl_script_methods[] = {
    {"own", list_own},
    {"bodies", list_bodies},
    {"body", find_body},
    {"players", list_players},
    {"time", read_time},
    {"room_property", room_property},
    {"player_property", player_property},
    {"body_property", body_property},
    {"throttle", set_throttles},
    {"force", add_force},
    {"impulse", apply_impulse},
    {"send", send_message},
    {NULL, NULL},
};
