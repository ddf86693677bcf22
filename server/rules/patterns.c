/* string.find, match, gmatch and gsub, on our own matcher. */
#include <string.h>

#include "matcher.h"

static void prepare(tl_matcher *matcher, lua_State *lua, int text, int pattern)
{
    size_t length;
    matcher->lua = lua;
    matcher->capture_count = 0;
    matcher->text = luaL_checklstring(lua, text, &length);
    matcher->text_end = matcher->text + length;
    matcher->pattern = luaL_checklstring(lua, pattern, &length);
    matcher->pattern_end = matcher->pattern + length;
}

static bool take_anchor(tl_matcher *matcher)
{
    bool anchored = *matcher->pattern == '^';
    matcher->pattern += anchored;
    return anchored;
}

/* Where the third argument says to start, from 0. It may lie past the end. */
static lua_Integer start_offset(const tl_matcher *matcher)
{
    lua_Integer start = luaL_optinteger(matcher->lua, 3, 1), length = matcher->text_end - matcher->text;
    if (start > 0)
        return start - 1;
    return start == 0 || start < -length ? 0 : length + start;
}

/* Without captures, the whole match stands for the first. */
static void push_capture(const tl_matcher *matcher, int index, const char *start, const char *end)
{
    if (index > 0 && index >= matcher->capture_count)
        luaL_error(matcher->lua, "the pattern has no capture %d", index + 1);
    tl_capture capture = matcher->capture_count ? matcher->captures[index] : (tl_capture){start, end - start};
    if (capture.length == TL_CAPTURE_OPEN)
        luaL_error(matcher->lua, "malformed pattern: a ( lacks its )");
    if (capture.length == TL_CAPTURE_POSITION)
        lua_pushinteger(matcher->lua, capture.start - matcher->text + 1);
    else
        lua_pushlstring(matcher->lua, capture.start, (size_t)capture.length);
}

static int push_captures(const tl_matcher *matcher, const char *start, const char *end)
{
    int count = matcher->capture_count ? matcher->capture_count : 1;
    luaL_checkstack(matcher->lua, count + 2, NULL);
    for (int i = 0; i < count; i++)
        push_capture(matcher, i, start, end);
    return count;
}

static const char *match_plain(const tl_matcher *matcher, const char *at)
{
    size_t length = (size_t)(matcher->pattern_end - matcher->pattern);
    tl_lua_charge(matcher->lua, 1 + length / TL_LUA_BYTES_PER_INSTRUCTION);
    return (size_t)(matcher->text_end - at) >= length && memcmp(at, matcher->pattern, length) == 0 ? at + length : NULL;
}

static int search(lua_State *lua, bool wants_place)
{
    tl_matcher matcher;
    prepare(&matcher, lua, 1, 2);
    bool plain = wants_place && lua_toboolean(lua, 4), anchored = !plain && take_anchor(&matcher);
    for (lua_Integer offset = start_offset(&matcher); offset <= matcher.text_end - matcher.text; offset++) {
        const char *start = matcher.text + offset;
        const char *end = plain ? match_plain(&matcher, start) : tl_match_at(&matcher, start);
        if (end && !wants_place)
            return push_captures(&matcher, start, end);
        if (end) {
            lua_pushinteger(lua, offset + 1);
            lua_pushinteger(lua, end - matcher.text);
            return 2 + (matcher.capture_count ? push_captures(&matcher, start, end) : 0);
        }
        if (anchored)
            break;
    }
    lua_pushnil(lua);
    return 1;
}

static int find(lua_State *lua)
{
    return search(lua, true);
}

static int match(lua_State *lua)
{
    return search(lua, false);
}

/* Its upvalues are the text, the pattern, where to go on, and where the last match ended. */
static int next_match(lua_State *lua)
{
    tl_matcher matcher;
    prepare(&matcher, lua, lua_upvalueindex(1), lua_upvalueindex(2));
    lua_Integer offset = lua_tointeger(lua, lua_upvalueindex(3));
    for (; offset <= matcher.text_end - matcher.text; offset++) {
        const char *end = tl_match_at(&matcher, matcher.text + offset);
        if (end && end - matcher.text != lua_tointeger(lua, lua_upvalueindex(4))) {
            lua_pushinteger(lua, end - matcher.text);
            lua_copy(lua, -1, lua_upvalueindex(3));
            lua_replace(lua, lua_upvalueindex(4));
            return push_captures(&matcher, matcher.text + offset, end);
        }
    }
    return 0;
}

static int each_match(lua_State *lua)
{
    tl_matcher matcher;
    prepare(&matcher, lua, 1, 2);
    lua_Integer offset = start_offset(&matcher);
    lua_settop(lua, 2);
    lua_pushinteger(lua, offset);
    lua_pushinteger(lua, -1);
    lua_pushcclosure(lua, next_match, 4);
    return 1;
}

static void add_template(const tl_matcher *matcher, luaL_Buffer *out, const char *start, const char *end)
{
    size_t length;
    const char *text = lua_tolstring(matcher->lua, 3, &length);
    tl_lua_charge(matcher->lua, length);
    for (size_t i = 0; i < length; i++) {
        if (text[i] != '%' || text[++i] == '%') {
            luaL_addchar(out, text[i]);
        } else if (text[i] == '0') {
            luaL_addlstring(out, start, (size_t)(end - start));
        } else {
            luaL_argcheck(matcher->lua, text[i] >= '1' && text[i] <= '9', 3, "a % needs a digit or another % after it");
            push_capture(matcher, text[i] - '1', start, end);
            luaL_addvalue(out);
        }
    }
}

static void add_replacement(const tl_matcher *matcher, luaL_Buffer *out, const char *start, const char *end)
{
    lua_State *lua = matcher->lua;
    if (lua_isfunction(lua, 3)) {
        lua_pushvalue(lua, 3);
        lua_call(lua, push_captures(matcher, start, end), 1);
    } else if (lua_istable(lua, 3)) {
        push_capture(matcher, 0, start, end);
        lua_gettable(lua, 3);
    } else {
        add_template(matcher, out, start, end);
        return;
    }
    if (!lua_toboolean(lua, -1)) {
        lua_pop(lua, 1);
        lua_pushlstring(lua, start, (size_t)(end - start));
    } else if (!lua_isstring(lua, -1)) {
        luaL_error(lua, "a replacement must be a string or a number, not a %s", luaL_typename(lua, -1));
    }
    luaL_addvalue(out);
}

static int substitute(lua_State *lua)
{
    tl_matcher matcher;
    prepare(&matcher, lua, 1, 2);
    luaL_argexpected(lua, lua_isstring(lua, 3) || lua_isfunction(lua, 3) || lua_istable(lua, 3), 3,
                     "string, function or table");
    lua_Integer most = luaL_optinteger(lua, 4, LUA_MAXINTEGER), count = 0;
    bool anchored = take_anchor(&matcher);
    const char *at = matcher.text, *last_end = NULL;
    luaL_Buffer out;
    luaL_buffinit(lua, &out);
    while (count < most) {
        const char *end = tl_match_at(&matcher, at);
        if (end && end != last_end) {
            add_replacement(&matcher, &out, at, end);
            count++;
            at = last_end = end;
        } else if (at < matcher.text_end) {
            luaL_addlstring(&out, at++, 1);
        } else {
            break;
        }
        if (anchored)
            break;
    }
    luaL_addlstring(&out, at, (size_t)(matcher.text_end - at));
    luaL_pushresult(&out);
    lua_pushinteger(lua, count);
    return 2;
}

void tl_lua_add_patterns(lua_State *lua)
{
    luaL_setfuncs(lua,
                  (luaL_Reg[]){{"find", find}, {"gmatch", each_match}, {"gsub", substitute}, {"match", match}, {0}}, 0);
}
