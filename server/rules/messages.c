/* Tables into messages and back, by their descriptors alone, with the keys of a scene file. Reading is raw, so no code
 * of the script runs meanwhile. The room checks the ranges. */
#include <math.h>
#include <string.h>

#include "internal.h"
#include "proto/fields.h"
#include "proto/number.h"
#include "proto/text.h"

enum { POINT_COST = 50 }; /* A hull has to be built from them. */

static bool mismatch(lua_State *lua, const char *wanted, tl_error *error)
{
    return tl_fail(error, "expected %s, not %s%s", wanted, lua_isnil(lua, -1) ? "" : "a ", luaL_typename(lua, -1));
}

static bool read_number(lua_State *lua, double *value, tl_error *error)
{
    if (lua_type(lua, -1) != LUA_TNUMBER)
        return mismatch(lua, "a number", error);
    *value = lua_tonumber(lua, -1);
    return isfinite(*value) || tl_fail(error, "the number is not finite");
}

static bool read_whole(lua_State *lua, double most, double *value, tl_error *error)
{
    return read_number(lua, value, error) && ((*value >= 0 && *value <= most && *value == floor(*value)) ||
                                              tl_fail(error, "expected a whole number from 0 to %.0f", most));
}

/* A player or a body stands for its name. */
static bool read_string(lua_State *lua, const char **text, tl_error *error)
{
    if (lua_istable(lua, -1)) {
        tl_lua_unveil(lua, -1);
        lua_pushliteral(lua, "name");
        if (lua_rawget(lua, -2) == LUA_TSTRING)
            lua_copy(lua, -1, -2);
        lua_pop(lua, 1);
    }
    if (lua_type(lua, -1) != LUA_TSTRING)
        return mismatch(lua, "a string", error);
    size_t length;
    *text = lua_tolstring(lua, -1, &length);
    tl_lua_charge(lua, length / TL_LUA_BYTES_PER_INSTRUCTION);
    return strlen(*text) == length || tl_fail(error, "the string holds a zero byte");
}

static bool read_enum(lua_State *lua, const ProtobufCEnumDescriptor *descriptor, int *value, tl_error *error)
{
    tl_suggestion suggestion = {.word = ""};
    if (!read_string(lua, &suggestion.word, error))
        return false;
    tl_enum_name *names = tl_pool_allocate(&tl_lua_script(lua)->pool, descriptor->n_values, sizeof *names);
    for (unsigned i = 0; i < descriptor->n_values; i++) {
        names[i] = tl_enum_spelling(&descriptor->values[i]);
        *value = descriptor->values[i].value;
        if (strcmp(names[i].text, suggestion.word) == 0)
            return true;
        tl_suggestion_offer(&suggestion, names[i].text);
    }
    return tl_fail(error, "unknown value \"%s\"%s", suggestion.word, tl_suggestion_hint(&suggestion, "the values are"));
}

static bool read_value(lua_State *lua, const ProtobufCFieldDescriptor *field, void *value, tl_error *error)
{
    double number = 0;
    bool done;
    switch (field->type) {
    case PROTOBUF_C_TYPE_MESSAGE:
        *(void **)value = tl_pool_message(&tl_lua_script(lua)->pool, field->descriptor);
        return tl_lua_read_message(lua, *(ProtobufCMessage **)value, NULL, error);
    case PROTOBUF_C_TYPE_STRING:
        return read_string(lua, (const char **)value, error);
    case PROTOBUF_C_TYPE_ENUM:
        return read_enum(lua, field->descriptor, value, error);
    case PROTOBUF_C_TYPE_BOOL:
        *(protobuf_c_boolean *)value = lua_toboolean(lua, -1);
        return lua_isboolean(lua, -1) || mismatch(lua, "true or false", error);
    case PROTOBUF_C_TYPE_DOUBLE:
        return read_number(lua, value, error);
    case PROTOBUF_C_TYPE_FLOAT:
        done = read_number(lua, &number, error);
        *(float *)value = (float)number;
        return done;
    case PROTOBUF_C_TYPE_UINT32:
        done = read_whole(lua, UINT32_MAX, &number, error);
        *(uint32_t *)value = done ? (uint32_t)number : 0;
        return done;
    default:
        return tl_fail(error, "rules cannot give this key");
    }
}

/* Readies the table on top of the stack for raw reading, if it has the keys 1 to `count` and no others. */
static bool open_list(lua_State *lua, const char *wanted, size_t *count, tl_error *error)
{
    if (!lua_istable(lua, -1))
        return mismatch(lua, wanted, error);
    tl_lua_unveil(lua, -1);
    *count = 0;
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1))
        ++*count;
    tl_lua_charge(lua, *count);
    return *count == lua_rawlen(lua, -1) || tl_fail(error, "expected %s, with no names and no holes", wanted);
}

static bool read_list(lua_State *lua, const ProtobufCFieldDescriptor *field, ProtobufCMessage *message, tl_error *error)
{
    bool is_vector = tl_field_is_vector(field);
    size_t count = 0, size = tl_field_size(field);
    if (!open_list(lua, is_vector ? "a list of numbers" : "a list", &count, error))
        return false;
    if (is_vector && count == 0)
        return tl_fail(error, "the list is empty; give its numbers, or remove the key");
    char *values = tl_pool_allocate(&tl_lua_script(lua)->pool, count, size);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(lua, -1, (lua_Integer)i + 1);
        if (!read_value(lua, field, values + i * size, error))
            return tl_fail_within(error, "[%zu]", i + 1);
        lua_pop(lua, 1);
    }
    tl_field_give_list(message, field, values, count);
    return true;
}

static bool read_points(lua_State *lua, Tl__Points *points, tl_error *error)
{
    size_t count = 0;
    if (!open_list(lua, "a list of points", &count, error))
        return false;
    tl_lua_charge(lua, POINT_COST * count);
    points->xyz = tl_pool_allocate(&tl_lua_script(lua)->pool, 3 * count, sizeof *points->xyz);
    for (size_t i = 1; i <= count; i++) {
        double point[3];
        lua_rawgeti(lua, -1, (lua_Integer)i);
        if (!tl_lua_to_vector(lua, -1, point, 3))
            return tl_fail(error, "expected a point, {x, y, z}") || tl_fail_within(error, "[%zu]", i);
        for (int axis = 0; axis < 3; axis++)
            points->xyz[points->n_xyz++] = (float)point[axis];
        lua_pop(lua, 1);
    }
    return true;
}

static bool read_field(lua_State *lua, const ProtobufCFieldDescriptor *field, ProtobufCMessage *message,
                       tl_error *error)
{
    if (field->label == PROTOBUF_C_LABEL_REPEATED)
        return read_list(lua, field, message, error);
    const ProtobufCFieldDescriptor *rival = tl_field_rival(message, field);
    if (rival)
        return tl_fail(error, "cannot stand beside \"%s\"", rival->name);
    return read_value(lua, field, tl_field_give(message, field), error);
}

static bool is_shared(const ProtobufCFieldDescriptor *field)
{
    return field && !(field->type == PROTOBUF_C_TYPE_MESSAGE && field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF);
}

static bool read_key(lua_State *lua, const char *key, ProtobufCMessage *message, ProtobufCMessage *outer,
                     tl_error *error)
{
    const ProtobufCFieldDescriptor *field = protobuf_c_message_descriptor_get_field_by_name(message->descriptor, key);
    if (field)
        return read_field(lua, field, message, error);
    field = outer ? protobuf_c_message_descriptor_get_field_by_name(outer->descriptor, key) : NULL;
    if (outer && is_shared(field))
        return read_field(lua, field, outer, error);

    tl_suggestion suggestion = {.word = key};
    for (unsigned i = 0; i < message->descriptor->n_fields; i++)
        tl_suggestion_offer(&suggestion, message->descriptor->fields[i].name);
    for (unsigned i = 0; outer && i < outer->descriptor->n_fields; i++)
        if (is_shared(&outer->descriptor->fields[i]))
            tl_suggestion_offer(&suggestion, outer->descriptor->fields[i].name);
    return tl_fail(error, "unknown key%s", tl_suggestion_hint(&suggestion, "the keys here are"));
}

static bool read_fields(lua_State *lua, ProtobufCMessage *message, ProtobufCMessage *outer, tl_error *error)
{
    if (!lua_istable(lua, -1))
        return mismatch(lua, "a table", error);
    tl_lua_unveil(lua, -1);
    size_t count;
    const tl_lua_key *keys = tl_lua_sorted_keys(lua, -1, &count);
    if (!keys || (count > 0 && keys[0].kind != TL_KEY_STRING))
        return tl_fail(error, "expected a table of names and values, such as {key = value}");
    for (size_t i = 0; i < count; i++) {
        tl_lua_push_key(lua, &keys[i]);
        lua_rawget(lua, -3);
        if (!read_key(lua, keys[i].text, message, outer, error))
            return tl_fail_within(error, "%s", keys[i].text);
        lua_pop(lua, 1);
    }
    lua_pop(lua, 1);
    return true;
}

bool tl_lua_read_message(lua_State *lua, ProtobufCMessage *message, ProtobufCMessage *outer, tl_error *error)
{
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    tl_lua_charge(lua, TL_LUA_TABLE_COST);
    if (message->descriptor == &tl__free_form__descriptor) {
        ((Tl__FreeForm *)message)->json = tl_lua_to_json(lua, error);
        return ((Tl__FreeForm *)message)->json != NULL;
    }
    if (message->descriptor == &tl__points__descriptor)
        return read_points(lua, (Tl__Points *)message, error);
    const ProtobufCFieldDescriptor *list = tl_wrapped_list(message->descriptor);
    return list ? read_list(lua, list, message, error) : read_fields(lua, message, outer, error);
}

static void push_value(lua_State *lua, const ProtobufCFieldDescriptor *field, const void *value)
{
    switch (field->type) {
    case PROTOBUF_C_TYPE_MESSAGE:
        tl_lua_push_message(lua, *(const ProtobufCMessage *const *)value);
        break;
    case PROTOBUF_C_TYPE_STRING:
        lua_pushstring(lua, *(const char *const *)value);
        break;
    case PROTOBUF_C_TYPE_ENUM: {
        tl_enum_name name =
            tl_enum_spelling(protobuf_c_enum_descriptor_get_value(field->descriptor, *(const int *)value));
        lua_pushstring(lua, name.text);
        break;
    }
    case PROTOBUF_C_TYPE_BOOL:
        lua_pushboolean(lua, *(const protobuf_c_boolean *)value);
        break;
    case PROTOBUF_C_TYPE_DOUBLE:
        lua_pushnumber(lua, *(const double *)value);
        break;
    case PROTOBUF_C_TYPE_UINT32:
        lua_pushinteger(lua, *(const uint32_t *)value);
        break;
    case PROTOBUF_C_TYPE_UINT64:
        lua_pushinteger(lua, (lua_Integer) * (const uint64_t *)value);
        break;
    default: /* No answer or event has another type. */
        lua_pushnil(lua);
    }
}

static void push_list(lua_State *lua, const ProtobufCMessage *message, const ProtobufCFieldDescriptor *field)
{
    size_t count;
    const char *values = tl_field_values(message, field, &count);
    if (tl_field_is_vector(field) && (count == 3 || count == 4)) {
        tl_lua_push_vector(lua, (const double *)values, (int)count);
        return;
    }
    tl_lua_push_list(lua, count);
    for (size_t i = 0; i < count; i++) {
        push_value(lua, field, values + i * tl_field_size(field));
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
}

void tl_lua_push_message(lua_State *lua, const ProtobufCMessage *message)
{
    const ProtobufCMessageDescriptor *descriptor = message->descriptor;
    luaL_checkstack(lua, 8, NULL);
    tl_lua_charge(lua, TL_LUA_TABLE_COST);
    if (descriptor == &tl__free_form__descriptor) {
        tl_lua_push_json(lua, ((const Tl__FreeForm *)message)->json);
        return;
    }
    if (tl_wrapped_list(descriptor)) {
        push_list(lua, message, descriptor->fields);
        return;
    }
    lua_createtable(lua, 0, descriptor->n_fields < 8 ? (int)descriptor->n_fields : 8);
    for (unsigned i = 0; i < descriptor->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &descriptor->fields[i];
        size_t count;
        const void *value = tl_field_values(message, field, &count);
        if (field->label == PROTOBUF_C_LABEL_REPEATED && (count > 0 || !tl_field_is_vector(field)))
            push_list(lua, message, field);
        else if (count > 0)
            push_value(lua, field, value);
        else
            continue;
        lua_setfield(lua, -2, field->name);
    }
}
