/* The public calls that spawn, remove and change bodies. Only keys and types are checked here. The rest is the
 * server's to judge, as an edit may name what an earlier one makes. */
#include <string.h>

#include "connection.h"
#include "text.h"

static bool refuse_thing(tl_client_thing thing, tl_error *error)
{
    return tl_fail(error, "%d is not a tl_client_thing", (int)thing);
}

static bool read_spawn(Tl__Spawn *spawn, tl_client_thing thing, const char *text, tl_pool *pool, tl_error *error)
{
    switch (thing) {
    case TL_CLIENT_BODY:
        spawn->kind_case = TL__SPAWN__KIND_BODY;
        spawn->body = tl_read_text(text, &tl__body__descriptor, pool, error);
        return spawn->body != NULL;
    case TL_CLIENT_INSTANCE:
        spawn->kind_case = TL__SPAWN__KIND_INSTANCE;
        spawn->instance = tl_read_text(text, &tl__instance__descriptor, pool, error);
        return spawn->instance != NULL;
    case TL_CLIENT_JOINT:
        spawn->kind_case = TL__SPAWN__KIND_JOINT;
        spawn->joint = tl_read_text(text, &tl__joint__descriptor, pool, error);
        return spawn->joint != NULL;
    }
    return refuse_thing(thing, error);
}

tl_client_input tl_client_spawn(tl_client *client, tl_client_thing thing, const char *text)
{
    if (!client)
        return 0;
    Tl__Spawn spawn = TL__SPAWN__INIT;
    Tl__Command command = TL_COMMAND_OF(SPAWN, spawn, &spawn);
    tl_pool pool = {0};
    tl_client_input input =
        read_spawn(&spawn, thing, text, &pool, &client->error) ? tl_connection_command(client, &command, 1) : 0;
    tl_pool_free(&pool);
    return input;
}

static tl_client_input submit_removal(tl_client *client, Tl__Remove *removal)
{
    Tl__Command command = TL_COMMAND_OF(REMOVE, remove, removal);
    return tl_connection_command(client, &command, 1);
}

tl_client_input tl_client_remove(tl_client *client, tl_client_thing thing, const char *name)
{
    if (!client)
        return 0;
    Tl__Remove removal = TL__REMOVE__INIT;
    char *given = (char *)(name ? name : "");
    if (thing == TL_CLIENT_BODY) {
        removal.kind_case = TL__REMOVE__KIND_BODY;
        removal.body = given;
    } else if (thing == TL_CLIENT_INSTANCE) {
        removal.kind_case = TL__REMOVE__KIND_INSTANCE;
        removal.instance = given;
    } else if (thing == TL_CLIENT_JOINT) {
        removal.kind_case = TL__REMOVE__KIND_JOINT;
        removal.joint = given;
    } else {
        return refuse_thing(thing, &client->error);
    }
    return submit_removal(client, &removal);
}

tl_client_input tl_client_remove_by_id(tl_client *client, uint32_t body_id)
{
    if (!client)
        return 0;
    Tl__Remove removal = TL__REMOVE__INIT;
    removal.kind_case = TL__REMOVE__KIND_ID;
    removal.id = body_id;
    return submit_removal(client, &removal);
}

static tl_client_input submit_set(tl_client *client, const char *body, Tl__Set *set)
{
    if (set->body && body && strcmp(set->body, body) != 0)
        return tl_fail(&client->error, "body: the text names \"%.200s\", but the body to change is \"%.200s\"",
                       set->body, body);
    set->body = (char *)body;
    Tl__Command command = TL_COMMAND_OF(SET, set, set);
    return tl_connection_command(client, &command, 1);
}

tl_client_input tl_client_set(tl_client *client, const char *body, const char *text)
{
    if (!client)
        return 0;
    tl_pool pool = {0};
    Tl__Set *set = tl_read_text(text, &tl__set__descriptor, &pool, &client->error);
    tl_client_input input = set ? submit_set(client, body, set) : 0;
    tl_pool_free(&pool);
    return input;
}
