/* Vectors, rotations and lists. Each is a plain table, as in a scene file, with a metatable that tells its kind. */
#include <math.h>
#include <string.h>

#include <sleef.h>

#include "internal.h"

typedef struct numbers {
    double at[4];
} numbers;

void tl_lua_push_vector(lua_State *lua, const double *values, int count)
{
    lua_createtable(lua, count, 0);
    for (int i = 0; i < count; i++) {
        lua_pushnumber(lua, values[i]);
        lua_rawseti(lua, -2, i + 1);
    }
    lua_rawgeti(lua, LUA_REGISTRYINDEX, count == 3 ? TL_LUA_VECTOR : TL_LUA_ROTATION);
    lua_setmetatable(lua, -2);
}

bool tl_lua_to_vector(lua_State *lua, int index, double *values, int count)
{
    if (!lua_istable(lua, index))
        return false;
    int top = lua_gettop(lua);
    lua_pushvalue(lua, index);
    tl_lua_unveil(lua, -1);
    bool fits = lua_rawgeti(lua, top + 1, count + 1) == LUA_TNIL;
    for (int i = 0; i < count; i++) {
        fits &= lua_rawgeti(lua, top + 1, i + 1) == LUA_TNUMBER;
        values[i] = fits ? lua_tonumber(lua, -1) : 0;
    }
    lua_settop(lua, top);
    return fits;
}

static numbers argument(lua_State *lua, int index, int count)
{
    numbers read = {0};
    if (!tl_lua_to_vector(lua, index, read.at, count))
        luaL_typeerror(lua, index, count == 3 ? "vector of 3 numbers" : "rotation of 4 numbers");
    return read;
}

static int result(lua_State *lua, numbers value, int count)
{
    tl_lua_push_vector(lua, value.at, count);
    return 1;
}

static numbers add_scaled(numbers a, double scale, numbers b)
{
    for (int i = 0; i < 4; i++)
        a.at[i] += scale * b.at[i];
    return a;
}

static numbers scaled(numbers a, double scale)
{
    return add_scaled((numbers){0}, scale, a);
}

static numbers divided(numbers a, double divisor)
{
    for (int i = 0; i < 4; i++)
        a.at[i] /= divisor;
    return a;
}

/* Of the first three. */
static double dot(numbers a, numbers b)
{
    return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2];
}

static numbers cross(numbers a, numbers b)
{
    return (numbers){{a.at[1] * b.at[2] - a.at[2] * b.at[1], a.at[2] * b.at[0] - a.at[0] * b.at[2],
                      a.at[0] * b.at[1] - a.at[1] * b.at[0]}};
}

/* Zero stays zero. Dividing by the largest part first keeps the squares in range. */
static numbers unit(numbers a)
{
    double largest = fmax(fmax(fabs(a.at[0]), fabs(a.at[1])), fmax(fabs(a.at[2]), fabs(a.at[3])));
    if (largest == 0)
        return a;
    a = divided(a, largest);
    return divided(a, sqrt(dot(a, a) + a.at[3] * a.at[3]));
}

/* From its numbers, from a list of them, or from nothing. */
static numbers gather(lua_State *lua, int count, numbers otherwise)
{
    if (lua_gettop(lua) == 1)
        return argument(lua, 1, count);
    for (int i = 0; lua_gettop(lua) > 0 && i < count; i++)
        otherwise.at[i] = luaL_checknumber(lua, i + 1);
    return otherwise;
}

static int new_vector(lua_State *lua)
{
    return result(lua, gather(lua, 3, (numbers){0}), 3);
}

static int new_rotation(lua_State *lua)
{
    if (lua_gettop(lua) != 2)
        return result(lua, unit(gather(lua, 4, (numbers){{0, 0, 0, 1}})), 4);
    double half = luaL_checknumber(lua, 2) / 2;
    numbers rotation = scaled(unit(argument(lua, 1, 3)), Sleef_cinz_sind1_u10purec(half));
    rotation.at[3] = Sleef_cinz_cosd1_u10purec(half);
    return result(lua, rotation, 4);
}

static int vector_add(lua_State *lua)
{
    numbers a = argument(lua, 1, 3);
    return result(lua, add_scaled(a, 1, argument(lua, 2, 3)), 3);
}

static int vector_subtract(lua_State *lua)
{
    numbers a = argument(lua, 1, 3);
    return result(lua, add_scaled(a, -1, argument(lua, 2, 3)), 3);
}

static int vector_negate(lua_State *lua)
{
    return result(lua, scaled(argument(lua, 1, 3), -1), 3);
}

static int vector_multiply(lua_State *lua)
{
    int vector = lua_istable(lua, 1) ? 1 : 2;
    numbers a = argument(lua, vector, 3);
    return result(lua, scaled(a, luaL_checknumber(lua, 3 - vector)), 3);
}

static int vector_divide(lua_State *lua)
{
    numbers a = argument(lua, 1, 3);
    return result(lua, divided(a, luaL_checknumber(lua, 2)), 3);
}

static int vector_length(lua_State *lua)
{
    numbers a = argument(lua, 1, 3);
    lua_pushnumber(lua, sqrt(dot(a, a)));
    return 1;
}

static int vector_unit(lua_State *lua)
{
    return result(lua, unit(argument(lua, 1, 3)), 3);
}

static int vector_dot(lua_State *lua)
{
    numbers a = argument(lua, 1, 3);
    lua_pushnumber(lua, dot(a, argument(lua, 2, 3)));
    return 1;
}

static int vector_cross(lua_State *lua)
{
    numbers a = argument(lua, 1, 3);
    return result(lua, cross(a, argument(lua, 2, 3)), 3);
}

static int rotation_multiply(lua_State *lua)
{
    numbers q = argument(lua, 1, 4), other = {0};
    if (tl_lua_to_vector(lua, 2, other.at, 4)) {
        numbers product = add_scaled(add_scaled(cross(q, other), q.at[3], other), other.at[3], q);
        product.at[3] = q.at[3] * other.at[3] - dot(q, other);
        return result(lua, product, 4);
    }
    numbers v = argument(lua, 2, 3), twice = scaled(cross(q, v), 2);
    return result(lua, add_scaled(add_scaled(v, q.at[3], twice), 1, cross(q, twice)), 3);
}

static int rotation_inverse(lua_State *lua)
{
    numbers inverse = scaled(argument(lua, 1, 4), -1);
    inverse.at[3] = -inverse.at[3];
    return result(lua, inverse, 4);
}

/* Replaces a key of x, y, z or w with its index. */
static bool name_to_index(lua_State *lua)
{
    static const char names[] = {'x', 'y', 'z', 'w'};
    size_t length = 0;
    const char *key = lua_type(lua, 2) == LUA_TSTRING ? lua_tolstring(lua, 2, &length) : NULL;
    const char *found = length == 1 ? memchr(names, *key, sizeof names) : NULL;
    if (found) {
        lua_pushinteger(lua, found - names + 1);
        lua_replace(lua, 2);
    }
    return found;
}

/* Its upvalue holds the methods. */
static int read_part(lua_State *lua)
{
    tl_lua_unveil(lua, 1);
    lua_rawget(lua, name_to_index(lua) ? 1 : lua_upvalueindex(1));
    return 1;
}

static int write_part(lua_State *lua)
{
    name_to_index(lua);
    lua_rawset(lua, 1);
    return 0;
}

static int are_equal(lua_State *lua)
{
    numbers a = {0}, b = {0};
    int count = tl_lua_to_vector(lua, 1, a.at, 4) ? 4 : 3;
    bool equal = tl_lua_to_vector(lua, 1, a.at, count) && tl_lua_to_vector(lua, 2, b.at, count);
    for (int i = 0; i < count; i++)
        equal &= a.at[i] == b.at[i];
    lua_pushboolean(lua, equal);
    return 1;
}

static int to_text(lua_State *lua)
{
    numbers a;
    if (tl_lua_to_vector(lua, 1, a.at, 4)) {
        lua_pushfstring(lua, "[%f, %f, %f, %f]", a.at[0], a.at[1], a.at[2], a.at[3]);
    } else {
        a = argument(lua, 1, 3);
        lua_pushfstring(lua, "[%f, %f, %f]", a.at[0], a.at[1], a.at[2]);
    }
    return 1;
}

static void define(lua_State *lua, int slot, const luaL_Reg *operators, const luaL_Reg *methods)
{
    lua_newtable(lua);
    luaL_setfuncs(lua, operators, 0);
    luaL_setfuncs(lua, (luaL_Reg[]){{"__eq", are_equal}, {"__newindex", write_part}, {"__tostring", to_text}, {0}}, 0);
    lua_newtable(lua);
    luaL_setfuncs(lua, methods, 0);
    lua_pushcclosure(lua, read_part, 1);
    lua_setfield(lua, -2, "__index");
    lua_rawseti(lua, LUA_REGISTRYINDEX, slot);
}

void tl_lua_push_list(lua_State *lua, size_t capacity)
{
    lua_createtable(lua, (int)capacity, 0);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, TL_LUA_LIST);
    lua_setmetatable(lua, -2);
}

static int new_list(lua_State *lua)
{
    int count = lua_gettop(lua);
    tl_lua_charge(lua, (uint64_t)count);
    tl_lua_push_list(lua, (size_t)count);
    lua_insert(lua, 1);
    for (int i = count; i > 0; i--)
        lua_rawseti(lua, 1, i);
    return 1;
}

void tl_lua_open_vectors(lua_State *lua)
{
    static const luaL_Reg operators[] = {
        {"__add", vector_add},      {"__sub", vector_subtract}, {"__unm", vector_negate},
        {"__mul", vector_multiply}, {"__div", vector_divide},   {0},
    };
    static const luaL_Reg methods[] = {
        {"cross", vector_cross}, {"dot", vector_dot}, {"length", vector_length}, {"unit", vector_unit}, {0},
    };
    define(lua, TL_LUA_VECTOR, operators, methods);
    define(lua, TL_LUA_ROTATION, (luaL_Reg[]){{"__mul", rotation_multiply}, {0}},
           (luaL_Reg[]){{"inverse", rotation_inverse}, {0}});
    lua_newtable(lua);
    lua_rawseti(lua, LUA_REGISTRYINDEX, TL_LUA_LIST);
    lua_register(lua, "vec", new_vector);
    lua_register(lua, "quat", new_rotation);
    lua_register(lua, "list", new_list);
}
