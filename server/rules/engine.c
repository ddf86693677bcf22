/* Loads a scene's script, and calls its hooks. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <jansson.h>
#include <xxhash.h>

#include "internal.h"
#include "proto/script.h"
#include "proto/text.h"
#include "rules/lua.h"

/* Walking `state` is too slow for every tick, but what cannot be saved should not wait for a save to be found. */
enum { TICKS_BETWEEN_AUDITS = 64 };

typedef enum hook { START, TICK, JOIN, LEAVE, CONTACT, SENSOR, MESSAGE, HOOK_COUNT } hook;
static const char *const hook_names[] = {"start", "tick", "join", "leave", "contact", "sensor", "message"};

static hook hook_named(const char *name)
{
    hook found = 0;
    while (found < HOOK_COUNT && strcmp(name, hook_names[found]) != 0)
        found++;
    return found;
}

static void refuse_hook(lua_State *lua, const char *name)
{
    tl_suggestion suggestion = {.word = name};
    for (hook i = 0; i < HOOK_COUNT; i++)
        tl_suggestion_offer(&suggestion, hook_names[i]);
    luaL_error(lua, "on.%s is not a hook%s", name, tl_suggestion_hint(&suggestion, "the hooks are"));
}

/* `function tick()` and `function on_tick()` are how other engines spell a hook. */
static void refuse_stray_hook(lua_State *lua, int globals, const char *name)
{
    for (int i = 0; i < 2; i++) {
        const char *stray = lua_pushfstring(lua, i ? "on_%s" : "%s", name);
        if (lua_getfield(lua, globals, stray) == LUA_TFUNCTION) {
            tl_lua_point_at(lua, -1);
            luaL_error(lua, "\"%s\" is not a hook; write function on.%s, or make it local", stray, name);
        }
        lua_pop(lua, 2);
    }
}

static void find_hooks(lua_State *lua)
{
    lua_pushglobaltable(lua);
    tl_lua_unveil(lua, -1);
    int globals = lua_gettop(lua), on = globals + 1;
    if (lua_getfield(lua, globals, "on") != LUA_TTABLE)
        luaL_error(lua, "\"on\" must stay a table, as it holds the hooks");
    tl_lua_unveil(lua, on);
    size_t count;
    const tl_lua_key *keys = tl_lua_sorted_keys(lua, on, &count);
    for (size_t i = 0; i < count; i++) {
        tl_lua_push_key(lua, &keys[i]);
        const char *name = tl_lua_push_text(lua, -1, NULL);
        lua_getfield(lua, on, name);
        tl_lua_point_at(lua, -1);
        if (hook_named(name) == HOOK_COUNT)
            refuse_hook(lua, name);
        if (!lua_isfunction(lua, -1))
            luaL_error(lua, "on.%s must be a function", name);
        lua_rawseti(lua, LUA_REGISTRYINDEX, TL_LUA_HOOKS + hook_named(name));
        lua_pop(lua, 2);
    }
    for (hook i = 0; i < HOOK_COUNT; i++) {
        if (lua_getfield(lua, on, hook_names[i]) == LUA_TNIL)
            refuse_stray_hook(lua, globals, hook_names[i]);
        lua_pop(lua, 1);
    }
}

static void open_libraries(lua_State *lua)
{
    tl_lua_open_base(lua);
    tl_lua_open_checked(lua);
    tl_lua_open_math(lua);
    tl_lua_open_strings(lua);
    tl_lua_open_tables(lua);
    tl_lua_open_vectors(lua);
    tl_lua_open_room(lua);
    tl_lua_number_libraries(lua);
    lua_newtable(lua);
    lua_setglobal(lua, "on");
    lua_newtable(lua);
    lua_setglobal(lua, "state");
}

static int load(lua_State *lua)
{
    tl_script *script = tl_lua_script(lua);
    const char *source = tl_script_code(lua_touserdata(lua, 1));
    open_libraries(lua);
    int status = luaL_loadbufferx(lua, source, strlen(source), lua_pushfstring(lua, "=%s", script->name), "t");
    tl_lua_pass_on_fatal(lua, status);
    if (status != LUA_OK) {
        lua_pushstring(lua, tl_script_advice(lua_tostring(lua, -1)));
        lua_concat(lua, 2);
        return lua_error(lua);
    }
    lua_call(lua, 0, 0);
    tl_lua_charge(lua, 0);

    script->line = 0;
    script->allowance = INT64_MAX; /* The rest is our work. */
    tl_lua_freeze(lua);
    find_hooks(lua);
    script->loaded = true;
    return 0;
}

static void close_script(void *rules)
{
    tl_script *script = rules;
    if (!script)
        return;
    if (script->lua)
        lua_close(script->lua);
    json_decref(script->parsed);
    tl_pool_free(&script->pool);
    free(script->spawns);
    free(script->output.text);
    free(script);
}

/* At tick 0, `state` is saved and restored too, so that it is just what it would be after any restore. */
static bool settle_state(tl_script *script, const ProtobufCBinaryData *saved, tl_error *error)
{
    if (saved)
        return tl_lua_restore(script, saved, error);
    return tl_lua_save(script, error) &&
           tl_lua_restore(script, &(ProtobufCBinaryData){script->output.length, (uint8_t *)script->output.text}, error);
}

static void name_script(tl_script *script, const char *file)
{
    const char *name = file && *file ? file : "rules";
    if (strlen(name) >= sizeof script->name && strrchr(name, '/'))
        name = strrchr(name, '/') + 1;
    (void)snprintf(script->name, sizeof script->name, "%s", name);
}

static bool check_limits(const Tl__Rules *rules, tl_error *error)
{
    if (rules->instructions < 1000 || rules->instructions > 1000000000)
        return tl_fail_at(error, "instructions", "must be from 1000 to 1e9, not %u", rules->instructions);
    return (rules->memory >= 1 && rules->memory <= 1024) ||
           tl_fail_at(error, "memory", "must be from 1 to 1024 MiB, not %g", rules->memory);
}

static void *open_script(tl_room *room, const ProtobufCBinaryData *saved, tl_error *error)
{
    const Tl__Scene *scene = tl_room_scene(room);
    if (!check_limits(scene->rules, error))
        return NULL;
    tl_script *script = tl_allocate(1, sizeof *script);
    *script = (tl_script){.room = room, .random = scene->seed, .tick = UINT64_MAX, .memory_limit = SIZE_MAX};
    name_script(script, scene->rules->file);
    script->lua = lua_newstate(tl_lua_allocate, script);
    if (!script->lua)
        abort(); /* As for any other allocation of ours. */
    *(tl_script **)lua_getextraspace(script->lua) = script;
    tl_lua_renew_limits(script);
    if (tl_lua_run(script, load, scene->rules->source ? scene->rules->source : "", error) &&
        settle_state(script, saved, error))
        return script;
    close_script(script);
    return NULL;
}

static hook hook_for(const tl_hook *call)
{
    static const hook by_kind[] = {[TL_HOOK_START] = START,
                                   [TL_HOOK_TICK] = TICK,
                                   [TL_HOOK_JOIN] = JOIN,
                                   [TL_HOOK_LEAVE] = LEAVE,
                                   [TL_HOOK_MESSAGE] = MESSAGE};
    if (call->kind != TL_HOOK_EVENT)
        return by_kind[call->kind];
    Tl__Event__Kind kind = call->event->kind;
    return kind == TL__EVENT__KIND__SENSOR_ENTER || kind == TL__EVENT__KIND__SENSOR_EXIT ? SENSOR : CONTACT;
}

/* The script does not pay for these, or a player could spend its instructions by sending long messages. */
static void push_arguments(lua_State *lua, const tl_hook *call)
{
    tl_script *script = tl_lua_script(lua);
    int64_t allowance = script->allowance;
    script->allowance = INT64_MAX;
    if (call->kind == TL_HOOK_EVENT)
        tl_lua_push_message(lua, &call->event->base);
    else if (call->kind != TL_HOOK_START && call->kind != TL_HOOK_TICK)
        tl_lua_push_player(lua, call->player);
    if (call->kind == TL_HOOK_MESSAGE) {
        lua_pushstring(lua, call->message->name ? call->message->name : "");
        tl_lua_push_json(lua, call->message->data ? call->message->data->json : NULL);
    }
    script->allowance = allowance;
}

static int run_hook(lua_State *lua)
{
    const tl_hook *call = lua_touserdata(lua, 1);
    hook which = hook_for(call);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, TL_LUA_HOOKS + which);
    lua_pushvalue(lua, 2);
    push_arguments(lua, call);
    lua_call(lua, lua_gettop(lua) - 3, 0);
    /* An audit finds the same, but cannot name the hook. After a room's first moments, that is not worth the time. */
    if (tl_room_tick(tl_lua_script(lua)->room) < TICKS_BETWEEN_AUDITS) {
        tl_lua_point_at(lua, 2);
        tl_lua_check_locals(lua, TL_LUA_SIMPLE_LOCALS, hook_names[which]);
    }
    return 0;
}

static bool is_defined(const tl_script *script, hook which)
{
    bool defined = lua_rawgeti(script->lua, LUA_REGISTRYINDEX, TL_LUA_HOOKS + which) != LUA_TNIL;
    lua_pop(script->lua, 1);
    return defined;
}

static bool call_hook(void *rules, const tl_hook *call, tl_error *error)
{
    tl_script *script = rules;
    if (script->tick != tl_room_tick(script->room)) {
        script->tick = tl_room_tick(script->room);
        tl_lua_renew_limits(script);
    }
    if (is_defined(script, hook_for(call)) && !tl_lua_run(script, run_hook, call, error))
        return false;
    bool audit = call->kind == TL_HOOK_TICK && tl_room_world_tick(script->room) % TICKS_BETWEEN_AUDITS == 0;
    return !audit || tl_lua_save(script, error);
}

static bool save_script(void *rules, tl_pool *pool, ProtobufCBinaryData *saved, tl_error *error)
{
    tl_script *script = rules;
    if (!tl_lua_save(script, error))
        return false;
    saved->len = script->output.length;
    saved->data = (uint8_t *)tl_pool_copy_text(pool, script->output.text, script->output.length);
    return true;
}

/* A state that cannot be saved adds nothing. The next audit ends its room. */
static uint64_t hash_script(void *rules, uint64_t seed)
{
    tl_script *script = rules;
    tl_error error;
    return tl_lua_save(script, &error) ? XXH3_64bits_withSeed(script->output.text, script->output.length, seed) : seed;
}

const tl_rules_engine *tl_lua_engine(void)
{
    static const tl_rules_engine engine = {open_script, close_script, call_hook, save_script, hash_script};
    return &engine;
}
