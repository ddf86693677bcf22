/* The `math` library, with the same bits on every CPU and C library. What Lua keeps of its own is exact. */
#include <lualib.h>
#include <sleef.h>

#include "internal.h"

#define PORTABLE(name) Sleef_cinz_##name##d1_u10purec

#define UNARY(name)                                                    \
    static int math_##name(lua_State *lua)                             \
    {                                                                  \
        lua_pushnumber(lua, PORTABLE(name)(luaL_checknumber(lua, 1))); \
        return 1;                                                      \
    }

UNARY(acos)
UNARY(asin)
UNARY(cos)
UNARY(exp)
UNARY(sin)
UNARY(tan)

/* Scripts expect 10^3 and 2^10 to be exact, which SLEEF does not promise. */
double tl_lua_power(double base, double exponent)
{
    double power = PORTABLE(pow)(base, exponent);
    if (base > -0x1p53 && base < 0x1p53 && base == (double)(int64_t)base && exponent >= 0 && exponent <= 53 &&
        exponent == (int)exponent && power >= -0x1p53 && power <= 0x1p53) {
        power = 1;
        for (int i = 0; i < (int)exponent; i++)
            power *= base;
    }
    return power;
}

static int math_atan(lua_State *lua)
{
    lua_pushnumber(lua, PORTABLE(atan2)(luaL_checknumber(lua, 1), luaL_optnumber(lua, 2, 1)));
    return 1;
}

static int math_log(lua_State *lua)
{
    double x = luaL_checknumber(lua, 1), base = luaL_optnumber(lua, 2, 0);
    if (lua_isnoneornil(lua, 2))
        lua_pushnumber(lua, PORTABLE(log)(x));
    else if (base == 2)
        lua_pushnumber(lua, PORTABLE(log2)(x));
    else if (base == 10)
        lua_pushnumber(lua, PORTABLE(log10)(x));
    else
        lua_pushnumber(lua, PORTABLE(log)(x) / PORTABLE(log)(base));
    return 1;
}

static int math_clamp(lua_State *lua)
{
    for (int i = 1; i <= 3; i++)
        luaL_checknumber(lua, i);
    int nearest = lua_compare(lua, 3, 1, LUA_OPLT) ? 3 : 1;
    lua_pushvalue(lua, lua_compare(lua, 2, 1, LUA_OPLE) ? nearest : 2);
    return 1;
}

/* SplitMix64, whose one word of state is saved. */
static uint64_t random_bits(lua_State *lua)
{
    uint64_t bits = tl_lua_script(lua)->random += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

static int math_random(lua_State *lua)
{
    int count = lua_gettop(lua);
    luaL_argcheck(lua, count <= 2, 3, "too many arguments");
    if (count == 0) {
        lua_pushnumber(lua, (double)(random_bits(lua) >> 11) * 0x1p-53);
        return 1;
    }
    lua_Integer low = count == 2 ? luaL_checkinteger(lua, 1) : 1, high = luaL_checkinteger(lua, count);
    luaL_argcheck(lua, low <= high, count, "interval is empty");
    uint64_t span = (uint64_t)high - (uint64_t)low, mask = UINT64_MAX >> __builtin_clzll(span | 1), offset;
    do
        offset = random_bits(lua) & mask;
    while (offset > span);
    uint64_t drawn = (uint64_t)low + offset;
    lua_pushinteger(lua, (lua_Integer)drawn);
    return 1;
}

static int math_randomseed(lua_State *lua)
{
    tl_lua_script(lua)->random = (uint64_t)luaL_checkinteger(lua, 1);
    return 0;
}

void tl_lua_open_math(lua_State *lua)
{
    static const luaL_Reg functions[] = {
        {"acos", math_acos},   {"asin", math_asin},     {"atan", math_atan},
        {"clamp", math_clamp}, {"cos", math_cos},       {"exp", math_exp},
        {"log", math_log},     {"random", math_random}, {"randomseed", math_randomseed},
        {"sin", math_sin},     {"tan", math_tan},       {0},
    };
    luaopen_math(lua);
    /* Debian builds these in for Lua 5.3's sake. */
    tl_lua_withhold(lua, (const char *[]){"cosh", "frexp", "ldexp", "log10", "pow", "sinh", "tanh", NULL});
    luaL_setfuncs(lua, functions, 0);
    tl_lua_meter(lua, (const char *[]){"max", "min", NULL});
    lua_setglobal(lua, "math");
}
