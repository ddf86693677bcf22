/* The public calls that drive bodies. The server has the last word on each command. What is checked here is what lets a
 * call of several throttles act as one. */
#include <string.h>

#include "connection.h"
#include "proto/text.h"

const char *tl_client_error(const tl_client *client)
{
    return client->error.message;
}

static bool check_ready(tl_client *client)
{
    if (client->state > TL_CONNECTION_PLAYING)
        return tl_fail(&client->error, "the connection to %s has ended", client->address);
    return client->mirror.whole || tl_fail(&client->error, "the world has not arrived yet");
}

static const Tl__Body *find_body(tl_client *client, const char *name)
{
    if (!check_ready(client))
        return NULL;
    const tl_mirror *mirror = &client->mirror;
    const Tl__Body *body = tl_mirror_description(mirror, tl_mirror_find_name(mirror, name));
    if (body)
        return body;
    tl_suggestion suggestion = {.word = name ? name : ""};
    for (size_t i = 0; i < mirror->body_count; i++)
        if (*tl_mirror_description(mirror, i)->name)
            tl_suggestion_offer(&suggestion, tl_mirror_description(mirror, i)->name);
    tl_fail(&client->error, "there is no body \"%.255s\"%s", suggestion.word,
            tl_suggestion_hint(&suggestion, "the world has"));
    return NULL;
}

static tl_client_input submit(tl_client *client, Tl__Command *command, uint32_t ticks)
{
    Tl__Action action = TL__ACTION__INIT;
    action.n_commands = 1;
    action.commands = &command;
    return tl_outbox_add(&client->outbox, &action, ticks, &client->error);
}

/* Throttles */

static const Tl__Thruster *find_thruster(const Tl__Body *body, const char *name, tl_error *error)
{
    tl_suggestion suggestion = {.word = name ? name : ""};
    for (size_t i = 0; i < body->n_thrusters; i++) {
        const Tl__Thruster *thruster = body->thrusters[i];
        if (*thruster->name && strcmp(thruster->name, suggestion.word) == 0)
            return thruster;
    }
    for (size_t i = 0; i < body->n_thrusters; i++)
        if (*body->thrusters[i]->name)
            tl_suggestion_offer(&suggestion, body->thrusters[i]->name);
    tl_fail(error, "%s has no thruster \"%.255s\"%s", body->name, suggestion.word,
            body->n_thrusters ? tl_suggestion_hint(&suggestion, "it has") : " (it has none)");
    return NULL;
}

static bool add_throttle(Tl__Action *action, const Tl__Body *body, tl_client_throttle wish, tl_pool *pool,
                         tl_error *error)
{
    const Tl__Thruster *thruster = find_thruster(body, wish.thruster, error);
    if (!thruster)
        return false;
    if (!(wish.value >= thruster->min_throttle && wish.value <= 1))
        return tl_fail(error, "%s's thruster %s takes a throttle from %g to 1, not %.15g", body->name, thruster->name,
                       thruster->min_throttle, wish.value);

    Tl__Command *command = tl_pool_allocate(pool, 1, sizeof *command);
    tl__command__init(command);
    command->action_case = TL__COMMAND__ACTION_THROTTLE;
    command->throttle = tl_pool_allocate(pool, 1, sizeof *command->throttle);
    tl__throttle__init(command->throttle);
    command->throttle->body = body->name;
    command->throttle->thruster = thruster->name;
    command->throttle->has_value = true;
    command->throttle->value = wish.value;
    action->commands[action->n_commands++] = command;
    if (action->hold)
        action->hold->then[action->hold->n_then++] = thruster->throttle;
    return true;
}

tl_client_input tl_client_set_throttles(tl_client *client, const char *body, const tl_client_throttle *throttles,
                                        size_t count, uint32_t ticks)
{
    const Tl__Body *description = find_body(client, body);
    if (!description)
        return 0;
    tl_pool pool = {0};
    Tl__Hold hold = TL__HOLD__INIT;
    TL_PUT(hold, ticks, ticks);
    hold.then = tl_pool_allocate(&pool, count, sizeof *hold.then);
    Tl__Action action = TL__ACTION__INIT;
    action.commands = tl_pool_allocate(&pool, count, sizeof(Tl__Command *));
    action.hold = ticks ? &hold : NULL;

    bool sound = true;
    for (size_t i = 0; sound && i < count; i++)
        sound = add_throttle(&action, description, throttles[i], &pool, &client->error);
    tl_client_input input = sound ? tl_outbox_add(&client->outbox, &action, ticks ? ticks : 1, &client->error) : 0;
    tl_pool_free(&pool);
    return input;
}

/* Forces and impulses */

static Tl__Push describe_push(const char *body, tl_client_push *wish)
{
    Tl__Push push = TL__PUSH__INIT;
    push.body = (char *)body;
    push.world = push.local = wish->vector;
    push.at_world = push.at_local = wish->point;
    *(wish->local ? &push.n_local : &push.n_world) = 3;
    *(wish->local_point ? &push.n_at_local : &push.n_at_world) = wish->has_point ? 3 : 0;
    return push;
}

tl_client_input tl_client_add_force(tl_client *client, const char *body, const tl_client_push *force, uint32_t ticks)
{
    tl_client_push wish = *force;
    Tl__Push push = describe_push(body, &wish);
    TL_PUT(push, ticks, ticks);
    Tl__Command command = TL__COMMAND__INIT;
    command.action_case = TL__COMMAND__ACTION_FORCE;
    command.force = &push;
    return find_body(client, body) ? submit(client, &command, ticks) : 0;
}

tl_client_input tl_client_apply_impulse(tl_client *client, const char *body, const tl_client_push *impulse)
{
    tl_client_push wish = *impulse;
    Tl__Push push = describe_push(body, &wish);
    Tl__Command command = TL__COMMAND__INIT;
    command.action_case = TL__COMMAND__ACTION_IMPULSE;
    command.impulse = &push;
    return find_body(client, body) ? submit(client, &command, 1) : 0;
}

/* Holding */

tl_client_input tl_client_take(tl_client *client, const char *body)
{
    Tl__Take take = TL__TAKE__INIT;
    take.body = (char *)body;
    Tl__Command command = TL__COMMAND__INIT;
    command.action_case = TL__COMMAND__ACTION_TAKE;
    command.take = &take;
    return find_body(client, body) ? submit(client, &command, 1) : 0;
}

tl_client_input tl_client_release(tl_client *client)
{
    Tl__Release release = TL__RELEASE__INIT;
    Tl__Command command = TL__COMMAND__INIT;
    command.action_case = TL__COMMAND__ACTION_RELEASE;
    command.release = &release;
    return check_ready(client) ? submit(client, &command, 1) : 0;
}
