/* Every command and request in every role, against the tables of the manual. */
#include <stdlib.h>

#include "match.h"
#include "proto/file.h"
#include "room/hooks.h"
#include "rules/lua.h"
#include "trust/token.h"

enum { RULES = 3 }; /* Its column, after the three roles'. */

#define BODIES                          \
    "gravity: [0, 0, 0]\ngroups: [g]\n" \
    "bodies:\n"                         \
    "- {name: craft, shapes: [{sphere: {radius: 1}}], thrusters: [{name: t, direction: [0, 0, 1], max_force: 1}]}\n"

/* Each would be obeyed, if its issuer may issue it. */
static const char *const commands[][2] = {
    {"throttle", "{body: craft, thruster: t, value: 1}"},
    {"gimbal", "{body: craft, thruster: t, direction: [0, 0, 1]}"},
    {"force", "{body: craft, world: [1, 0, 0]}"},
    {"impulse", "{body: craft, world: [1, 0, 0]}"},
    {"take", "{body: craft}"},
    {"spawn", "{body: {position: [9, 0, 0], shapes: [{sphere: {radius: 1}}]}}"},
    {"remove", "{body: craft}"},
    {"set", "{body: craft, mass: 2}"},
    {"send", "{name: hello}"},
    {"tell", "{name: hello}"},
    {"property", "{name: score, value: 1}"},
    {"give", "{body: craft, player: other}"},
    {"show", "{player: other, groups: [g]}"},
    {"kick", "{player: other}"},
};

static const char *keys_for(const char *command)
{
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++)
        if (strcmp(commands[i][0], command) == 0)
            return commands[i][1];
    return "{}";
}

/* Reads one cell of the table whose first heading is given. */
static bool is_allowed(const char *heading, const char *name, int column)
{
    size_t size;
    char *manual = tl_file_read(MANUAL, 1 << 20, &size, &(tl_error){0});
    char start[64], quoted[64];
    snprintf(start, sizeof start, "| %s | Spectator | Player | Operator |", heading);
    snprintf(quoted, sizeof quoted, "`%s`", name);
    char *table = strstr(manual, start);
    assert_non_null(table);
    *strstr(table, "\n\n") = '\0';
    const char *cell = strstr(table, quoted);
    if (!cell)
        fail_msg("the manual does not say who may use %s", name);
    for (int i = 0; i <= column; i++)
        cell = strchr(cell, '|') + 1;
    bool allowed = strncmp(cell, " yes ", 5) == 0;
    assert_true(allowed || strncmp(cell, " no ", 4) == 0);
    free(manual);
    return allowed;
}

static guest *join_in_role(match **game, Tl__Role role)
{
    *game = match_start(BODIES "rules: {source: 'function on.message() end'}", 1);
    match_join_with(*game, CLEAR, (tl_client_options){.token = match_token(*game, "other", "main", TL__ROLE__PLAYER)});
    return match_join_with(*game, CLEAR, (tl_client_options){.token = match_token(*game, "me", TL_ANY_ROOM, role)});
}

static Tl__Command *command_named(tl_pool *pool, const char *name)
{
    char yaml[256];
    snprintf(yaml, sizeof yaml, "%s: %s", name, keys_for(name));
    return command_from(pool, yaml);
}

static bool is_obeyed_from_client(const char *name, Tl__Role role)
{
    match *game;
    guest *me = join_in_role(&game, role);
    assert_true(tl_connection_command(me->client, command_named(&game->pool, name), 1) > 0);
    match_run(game, 20);
    bool obeyed = me->counts[TL_CLIENT_APPLIED] || me->counts[TL_CLIENT_LEFT];
    assert_int_equal(me->counts[TL_CLIENT_REFUSED], !obeyed);
    match_end(game);
    return obeyed;
}

/* Rules that issue one command, and fail if it is refused. */
static void *open_rules(tl_room *room, const ProtobufCBinaryData *saved, tl_error *error)
{
    (void)saved, (void)error;
    return room;
}

static void close_rules(void *room)
{
    (void)room;
}

static bool call_rules(void *room, const tl_hook *hook, tl_error *error)
{
    tl_pool pool = {0};
    bool obeyed = hook->kind != TL_HOOK_TICK ||
                  tl_room_obey(room, command_named(&pool, tl_room_scene(room)->rules->source), error);
    tl_pool_free(&pool);
    return obeyed;
}

static bool is_obeyed_from_rules(const char *name)
{
    static const tl_rules_engine engine = {.open = open_rules, .close = close_rules, .call = call_rules};
    char yaml[512];
    snprintf(yaml, sizeof yaml, BODIES "timeline: [{tick: 0, player: other, join: {}}]\nrules: {source: %s}", name);
    tl_pool pool = {0};
    tl_room *room = tl_room_create(scene_from(&pool, yaml), &(tl_room_options){.engine = &engine}, &(tl_error){0});
    tl_room_step(room, NULL, 0, NULL, NULL);
    bool obeyed = !tl_room_ending(room) || tl_room_ending(room)->cause == TL__ENDING__CAUSE__FINISHED;
    tl_room_destroy(room);
    tl_pool_free(&pool);
    return obeyed;
}

static void test_every_command_in_every_role(void **state)
{
    (void)state;
    for (unsigned i = 0; i < tl__command__descriptor.n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &tl__command__descriptor.fields[i];
        for (int column = 0; column <= RULES && field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF; column++) {
            bool obeyed =
                column == RULES ? is_obeyed_from_rules(field->name) : is_obeyed_from_client(field->name, column);
            if (obeyed != is_allowed("Command", field->name, column))
                fail_msg("%s in column %d is %s", field->name, column, obeyed ? "obeyed" : "refused");
        }
    }
}

static void test_scripts_have_a_function_for_just_what_rules_may_issue(void **state)
{
    (void)state;
    for (unsigned i = 0; i < tl__command__descriptor.n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &tl__command__descriptor.fields[i];
        if (!(field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF))
            continue;
        char yaml[128];
        snprintf(yaml, sizeof yaml, "rules: {source: 'assert(room.%s)'}", field->name);
        tl_pool pool = {0};
        tl_room *room =
            tl_room_create(scene_from(&pool, yaml), &(tl_room_options){.engine = tl_lua_engine()}, &(tl_error){0});
        if ((room != NULL) != is_allowed("Command", field->name, RULES))
            fail_msg("room.%s goes against the manual", field->name);
        tl_room_destroy(room);
        tl_pool_free(&pool);
    }
}

static bool is_carried_out(const char *name, Tl__Role role)
{
    match *game;
    guest *me = join_in_role(&game, role);
    char yaml[64];
    bool names_main = strcmp(name, "rooms") != 0 && strcmp(name, "scenes") != 0 && strcmp(name, "create") != 0;
    snprintf(yaml, sizeof yaml, "{number: 1, %s: {%s}}", name, names_main ? "room: main" : "");
    me->client->requests++;
    TL_SEND_TO_SERVER(&me->client->link, REQUEST, request, message_from(&game->pool, &tl__request__descriptor, yaml));
    match_run(game, 20);
    assert_int_equal(me->counts[TL_CLIENT_RESPONSE] + me->counts[TL_CLIENT_REFUSED], 1);
    bool done = me->counts[TL_CLIENT_RESPONSE] || !strstr(me->text, "only an operator");
    match_end(game);
    return done;
}

static void test_every_request_in_every_role(void **state)
{
    (void)state;
    for (unsigned i = 0; i < tl__request__descriptor.n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &tl__request__descriptor.fields[i];
        for (int role = 0; role < RULES && field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF; role++)
            if (is_carried_out(field->name, role) != is_allowed("Request", field->name, role))
                fail_msg("%s in column %d goes against the manual", field->name, role);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_every_command_in_every_role),
        cmocka_unit_test(test_scripts_have_a_function_for_just_what_rules_may_issue),
        cmocka_unit_test(test_every_request_in_every_role),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
