#include "view.h"

#include <stdlib.h>

#include "proto/json.h"
#include "proto/memory.h"
#include "scoreboard.h"
#include "state.pb-c.h"

void tl_view_read(tl_view *view, const tl_client *client, char *const *names, size_t name_count)
{
    view->tick = tl_client_tick(client);
    view->time = tl_client_time(client);
    view->paused = tl_client_paused(client);
    view->client = client;
    view->has_velocities = tl_client_has_velocities(client);

    size_t wanted = name_count > 0 ? name_count : tl_client_body_count(client);
    view->bodies = tl_reserve(view->bodies, &view->capacity, wanted, sizeof *view->bodies);
    view->count = 0;
    for (size_t i = 0; i < wanted; i++) {
        tl_client_body *body = &view->bodies[view->count];
        if (name_count > 0 ? tl_client_body_by_name(client, names[i], body) : tl_client_body_at(client, i, body))
            view->count++;
    }
}

/* The message borrows the body's name and vectors. */
static void describe_body(Tl__BodyState *message, const tl_view *view, tl_client_body *body)
{
    tl__body_state__init(message);
    message->has_id = true;
    message->id = body->id;
    message->name = (char *)body->name;
    message->n_position = 3;
    message->position = body->position;
    message->n_rotation = 4;
    message->rotation = body->rotation;
    message->n_velocity = message->n_angular_velocity = view->has_velocities ? 3 : 0;
    message->velocity = body->velocity;
    message->angular_velocity = body->angular_velocity;
    message->has_asleep = true;
    message->asleep = body->asleep;
    message->has_frozen = message->frozen = body->frozen;
    message->has_tick = body->tick != view->tick;
    message->tick = body->tick;
}

void tl_view_print_json(const tl_view *view, FILE *out)
{
    const tl_client *client = view->client;
    tl_pool pool = {0};
    Tl__ClientState line = TL__CLIENT_STATE__INIT;
    line.has_tick = line.has_time = true;
    line.tick = view->tick;
    line.time = view->time;
    line.has_paused = line.paused = view->paused;
    line.n_bodies = view->count;
    line.bodies = (Tl__BodyState **)tl_pool_allocate(&pool, view->count, sizeof(Tl__BodyState *));
    for (size_t i = 0; i < view->count; i++) {
        line.bodies[i] = tl_pool_allocate(&pool, 1, sizeof(Tl__BodyState));
        describe_body(line.bodies[i], view, &view->bodies[i]);
        if (client)
            line.bodies[i]->properties =
                tl_describe_json(tl_client_body_property(client, view->bodies[i].id, NULL), &pool);
    }
    if (client) {
        line.players = tl_describe_players(client, &line.n_players, &pool);
        line.properties = tl_describe_json(tl_client_room_property(client, NULL), &pool);
    }
    tl_json_print(out, &line.base);
    fputc('\n', out);
    tl_pool_free(&pool);
}

void tl_view_free(tl_view *view)
{
    free(view->bodies);
    *view = (tl_view){0};
}
