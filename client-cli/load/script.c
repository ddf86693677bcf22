#include "script.h"

#include <lualib.h>
#include <stdlib.h>
#include <string.h>

#include "proto/script.h"
#include "proto/text.h"
#include "script_api.h"

enum { MAX_INSTRUCTIONS = 100000000 }; /* Of one call. */

/* These stay at the bottom of the stack. */
enum { LOCATOR = 1, HOOKS, CLIENTS, METATABLE };

struct tl_script {
    lua_State *lua;
    tl_bot *bot;
    const void *client; /* That bot's table. */
};

/* One call of a hook. */
typedef struct call {
    const char *hook;
    double seconds;
    const tl_client_event *message;
} call;

static tl_script **script_of(lua_State *lua)
{
    return (tl_script **)lua_getextraspace(lua);
}

tl_bot *tl_script_caller(lua_State *lua)
{
    const tl_script *script = *script_of(lua);
    if (!script->bot || lua_topointer(lua, 1) != script->client)
        luaL_error(lua, "call this with a colon, on the client that the hook was given, as in client:own()");
    return script->bot;
}

/* Errors */

static void stop_runaway(lua_State *lua, lua_Debug *place)
{
    (void)place;
    luaL_where(lua, 0);
    lua_pushfstring(lua, "%sran for %d instructions without returning", lua_tostring(lua, -1), MAX_INSTRUCTIONS);
    lua_error(lua);
}

/* An error that is not a string, or was raised at level 0, has no place of its own. */
static int locate_error(lua_State *lua)
{
    const char *message = luaL_tolstring(lua, 1, NULL);
    lua_Debug place;
    for (int level = 1; lua_getstack(lua, level, &place) && lua_getinfo(lua, "Sl", &place); level++) {
        if (place.currentline <= 0)
            continue;
        if (strncmp(message, place.short_src, strlen(place.short_src)) != 0)
            lua_pushfstring(lua, "%s:%d: %s", place.short_src, place.currentline, message);
        break;
    }
    return 1;
}

static bool run(lua_State *lua, int arguments, tl_error *error)
{
    lua_sethook(lua, stop_runaway, LUA_MASKCOUNT, MAX_INSTRUCTIONS);
    bool ran = lua_pcall(lua, arguments, 0, LOCATOR) == LUA_OK || tl_fail(error, "%s", lua_tostring(lua, -1));
    lua_settop(lua, METATABLE);
    return ran;
}

/* Loading */

/* Standard output is the report's, and what is printed may be other players' words. */
static int print_aside(lua_State *lua)
{
    for (int i = 1, count = lua_gettop(lua); i <= count; i++) {
        char *text = strdup(luaL_tolstring(lua, i, NULL));
        tl_text_make_printable(text);
        fprintf(stderr, "%s%s", i > 1 ? "\t" : "", text);
        free(text);
        lua_pop(lua, 1);
    }
    fputc('\n', stderr);
    return 0;
}

static int define_hook(lua_State *lua)
{
    static const char *const names[] = {"join", "act", "message"};
    tl_suggestion suggestion = {.word = luaL_checkstring(lua, 2)};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (strcmp(suggestion.word, names[i]) == 0) {
            lua_rawset(lua, 1);
            return 0;
        }
        tl_suggestion_offer(&suggestion, names[i]);
    }
    return luaL_error(lua, "there is no hook on.%s%s", suggestion.word, tl_suggestion_hint(&suggestion, "there are"));
}

static void furnish(lua_State *lua, uint64_t seed)
{
    luaL_openlibs(lua);
    lua_gc(lua, LUA_GCGEN, 0, 0);
    lua_register(lua, "print", print_aside);
    lua_getglobal(lua, "math");
    lua_getfield(lua, -1, "randomseed");
    lua_pushinteger(lua, (lua_Integer)seed);
    lua_call(lua, 1, 0);
    lua_settop(lua, 0);

    lua_pushcfunction(lua, locate_error);
    lua_newtable(lua); /* HOOKS */
    lua_newtable(lua);
    lua_pushcfunction(lua, define_hook);
    lua_setfield(lua, -2, "__newindex");
    lua_setmetatable(lua, HOOKS);
    lua_pushvalue(lua, HOOKS);
    lua_setglobal(lua, "on");
    lua_newtable(lua); /* CLIENTS */
    lua_newtable(lua); /* METATABLE */
    lua_newtable(lua);
    luaL_setfuncs(lua, tl_script_methods, 0);
    lua_setfield(lua, METATABLE, "__index");
}

static bool compile(lua_State *lua, const char *path, tl_error *error)
{
    tl_error cause;
    char *text = tl_script_read(path, &cause);
    if (!text)
        return tl_fail(error, "%s: %s", path, cause.message);
    const char *code = tl_script_code(text);
    int status = luaL_loadbufferx(lua, code, strlen(code), lua_pushfstring(lua, "@%s", path), "t");
    lua_remove(lua, -2);
    free(text);
    return status == LUA_OK || tl_fail(error, "%s%s", lua_tostring(lua, -1), tl_script_advice(lua_tostring(lua, -1)));
}

static bool check_hooks(lua_State *lua, const char *path, tl_error *error)
{
    lua_pushnil(lua);
    bool any = lua_next(lua, HOOKS);
    lua_settop(lua, METATABLE);
    return any || tl_fail(error, "%s: defines no hook; write one such as `function on.act(client) ... end`", path);
}

tl_script *tl_script_open(const char *path, uint64_t seed, tl_error *error)
{
    tl_script *script = tl_allocate(1, sizeof *script);
    lua_State *lua = script->lua = luaL_newstate();
    *script_of(lua) = script;
    furnish(lua, seed);
    if (compile(lua, path, error) && run(lua, 0, error) && check_hooks(lua, path, error))
        return script;
    tl_script_close(script);
    return NULL;
}

void tl_script_close(tl_script *script)
{
    if (script)
        lua_close(script->lua);
    free(script);
}

/* Hooks */

bool tl_script_reads_messages(const tl_script *script)
{
    bool defined = lua_getfield(script->lua, HOOKS, "message") != LUA_TNIL;
    lua_pop(script->lua, 1);
    return defined;
}

static int push_arguments(lua_State *lua, const call *asked)
{
    if (asked->message) {
        lua_pushstring(lua, asked->message->name);
        tl_script_push_json(lua, asked->message->data);
        return 2;
    }
    if (asked->seconds > 0)
        lua_pushnumber(lua, asked->seconds);
    return asked->seconds > 0;
}

static void call_hook(tl_script *script, tl_bot *bot, call asked, tl_error *failure)
{
    lua_State *lua = script->lua;
    if (*failure->message || !asked.hook || lua_getfield(lua, HOOKS, asked.hook) == LUA_TNIL) {
        lua_settop(lua, METATABLE);
        return;
    }
    lua_rawgeti(lua, CLIENTS, bot->index + 1);
    script->bot = bot;
    script->client = lua_topointer(lua, -1);
    run(lua, 1 + push_arguments(lua, &asked), failure);
    script->bot = NULL;
}

static void introduce(tl_script *script, tl_bot *bot, tl_error *failure)
{
    bot->pilot.introduced = true;
    tl_script_push_client(script->lua, bot);
    lua_pushvalue(script->lua, METATABLE);
    lua_setmetatable(script->lua, -2);
    lua_rawseti(script->lua, CLIENTS, bot->index + 1);
    call_hook(script, bot, (call){.hook = "join"}, failure);
}

/* NULL while there is none. */
static const tl_mirror *world_of(const tl_bot *bot)
{
    const tl_client *client = bot->remote.client;
    const tl_bot *eyes = bot->decodes ? bot : bot->venue->eyes;
    const tl_client *seer = eyes && eyes->generation == bot->generation ? eyes->remote.client : NULL;
    bool has_world =
        client->state == TL_CONNECTION_PLAYING && seer && seer->epoch == client->epoch && seer->mirror.whole;
    return has_world ? &seer->mirror : NULL;
}

/* The library's calls only read a mirror, so a thin client can borrow one for as long as a hook runs. */
static void call_in_world(tl_script *script, tl_bot *bot, call asked, tl_error *failure)
{
    const tl_mirror *world = world_of(bot);
    if (!world)
        return;
    tl_mirror *mirror = &bot->remote.client->mirror, own = *mirror;
    if (world != mirror)
        *mirror = *world;
    if (!bot->pilot.introduced)
        introduce(script, bot, failure);
    call_hook(script, bot, asked, failure);
    *mirror = own;
}

void tl_script_join(tl_script *script, tl_bot *bot, tl_error *failure)
{
    call_in_world(script, bot, (call){0}, failure);
}

void tl_script_act(tl_script *script, tl_bot *bot, double seconds, tl_error *failure)
{
    call_in_world(script, bot, (call){.hook = "act", .seconds = seconds}, failure);
}

void tl_script_message(tl_script *script, tl_bot *bot, const tl_client_event *message, tl_error *failure)
{
    call_in_world(script, bot, (call){.hook = "message", .message = message}, failure);
}
