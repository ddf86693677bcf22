/* The public calls that drive bodies. The server has the last word on each command. What is checked here is what lets a
 * call of several throttles or gimbals act as one. */
#include <math.h>
#include <string.h>

#include "connection.h"
#include "proto/text.h"

static const double cone_slack = 1e-6; /* rad, for a direction that was rounded at the edge of its cone. */

static const Tl__Body *find_body(tl_client *client, const char *name)
{
    if (!tl_connection_check_ready(client))
        return NULL;
    const tl_mirror *mirror = &client->mirror;
    const Tl__Description *found = tl_mirror_description(mirror, tl_mirror_find_name(mirror, name));
    if (found)
        return found->body;
    tl_suggestion suggestion = {.word = name ? name : ""};
    for (size_t i = 0; i < mirror->roster.count; i++)
        if (*tl_mirror_description(mirror, i)->body->name)
            tl_suggestion_offer(&suggestion, tl_mirror_description(mirror, i)->body->name);
    tl_fail(&client->error, "there is no body \"%.255s\"%s", suggestion.word,
            tl_suggestion_hint(&suggestion, "the world has"));
    return NULL;
}

/* Throttles and gimbals */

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

/* An action that is being put together. Its hold counts only if it has ticks. */
typedef struct draft {
    tl_pool pool;
    Tl__Action action;
    Tl__Hold hold;
    const Tl__Body *body; /* The one that it drives. */
    bool sound;           /* Nothing has been refused so far. */
} draft;

static draft start_draft(tl_client *client, const char *body, size_t count, uint32_t ticks)
{
    draft work = {.action = TL__ACTION__INIT, .hold = TL__HOLD__INIT, .body = find_body(client, body)};
    work.sound = work.body != NULL;
    work.action.commands = tl_pool_allocate(&work.pool, count, sizeof(Tl__Command *));
    work.hold.then = tl_pool_allocate(&work.pool, 3 * count, sizeof *work.hold.then);
    TL_PUT(work.hold, ticks, ticks);
    return work;
}

static Tl__Command *add_command(draft *work, Tl__Command__ActionCase kind)
{
    Tl__Command *command = tl_pool_allocate(&work->pool, 1, sizeof *command);
    tl__command__init(command);
    command->action_case = kind;
    return work->action.commands[work->action.n_commands++] = command;
}

static tl_client_input end_draft(tl_client *client, draft *work)
{
    uint32_t ticks = work->hold.ticks;
    work->action.hold = ticks ? &work->hold : NULL;
    tl_client_input input = work->sound ? tl_connection_act(client, &work->action, ticks ? ticks : 1) : 0;
    tl_pool_free(&work->pool);
    return input;
}

static bool add_throttle(draft *work, const Tl__Body *body, tl_client_throttle wish, tl_error *error)
{
    const Tl__Thruster *thruster = find_thruster(body, wish.thruster, error);
    if (!thruster)
        return false;
    if (!(wish.value >= thruster->min_throttle && wish.value <= 1))
        return tl_fail(error, "%s's thruster %s takes a throttle from %g to 1, not %.15g", body->name, thruster->name,
                       thruster->min_throttle, wish.value);

    Tl__Throttle *throttle = tl_pool_allocate(&work->pool, 1, sizeof *throttle);
    tl__throttle__init(throttle);
    throttle->body = body->name;
    throttle->thruster = thruster->name;
    throttle->has_value = true;
    throttle->value = wish.value;
    add_command(work, TL__COMMAND__ACTION_THROTTLE)->throttle = throttle;
    work->hold.then[work->hold.n_then++] = thruster->throttle;
    return true;
}

tl_client_input tl_client_set_throttles(tl_client *client, const char *body, const tl_client_throttle *throttles,
                                        size_t count, uint32_t ticks)
{
    if (!tl_connection_check_list(client, throttles, count, "throttles"))
        return 0;
    draft work = start_draft(client, body, count, ticks);
    for (size_t i = 0; work.sound && i < count; i++)
        work.sound = add_throttle(&work, work.body, throttles[i], &client->error);
    return end_draft(client, &work);
}

static double length_of(const double vector[3])
{
    return hypot(hypot(vector[0], vector[1]), vector[2]);
}

/* NaN if either is zero, or is not finite. */
static double angle_between(const double a[3], const double b[3])
{
    double sum[3], difference[3];
    for (int i = 0; i < 3; i++) {
        sum[i] = a[i] / length_of(a) + b[i] / length_of(b);
        difference[i] = a[i] / length_of(a) - b[i] / length_of(b);
    }
    return 2 * atan2(length_of(difference), length_of(sum));
}

static bool add_gimbal(draft *work, const Tl__Body *body, const tl_client_gimbal *wish, tl_error *error)
{
    const Tl__Thruster *thruster = find_thruster(body, wish->thruster, error);
    if (!thruster)
        return false;
    double angle = thruster->n_direction == 3 ? angle_between(wish->direction, thruster->direction) : NAN;
    if (isnan(angle))
        return tl_fail(error, "%s's thruster %s needs a direction that is finite and not zero", body->name,
                       thruster->name);
    if (angle > thruster->gimbal + cone_slack)
        return tl_fail(error, "%s's thruster %s swings at most %g rad from [%g, %g, %g], not %g", body->name,
                       thruster->name, thruster->gimbal, thruster->direction[0], thruster->direction[1],
                       thruster->direction[2], angle);

    Tl__Gimbal *gimbal = tl_pool_allocate(&work->pool, 1, sizeof *gimbal);
    tl__gimbal__init(gimbal);
    gimbal->body = body->name;
    gimbal->thruster = thruster->name;
    gimbal->n_direction = 3;
    gimbal->direction = (double *)wish->direction;
    add_command(work, TL__COMMAND__ACTION_GIMBAL)->gimbal = gimbal;
    memcpy(&work->hold.then[work->hold.n_then], thruster->direction, sizeof wish->direction);
    work->hold.n_then += 3;
    return true;
}

tl_client_input tl_client_set_gimbals(tl_client *client, const char *body, const tl_client_gimbal *gimbals,
                                      size_t count, uint32_t ticks)
{
    if (!tl_connection_check_list(client, gimbals, count, "gimbals"))
        return 0;
    draft work = start_draft(client, body, count, ticks);
    for (size_t i = 0; work.sound && i < count; i++)
        work.sound = add_gimbal(&work, work.body, &gimbals[i], &client->error);
    return end_draft(client, &work);
}

/* Forces and impulses */

static bool check_push(tl_client *client, const tl_client_push *push, const char *name)
{
    if (!tl_connection_check_given(client, push, name))
        return false;
    for (int i = 0; i < 3; i++)
        if (!isfinite(push->vector[i]) || (push->has_point && !isfinite(push->point[i])))
            return tl_fail(&client->error, "the %s and its point must be finite", name);
    return true;
}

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
    if (!check_push(client, force, "force"))
        return 0;
    tl_client_push wish = *force;
    Tl__Push push = describe_push(body, &wish);
    TL_PUT(push, ticks, ticks);
    Tl__Command command = TL_COMMAND_OF(FORCE, force, &push);
    return find_body(client, body) ? tl_connection_command(client, &command, ticks) : 0;
}

tl_client_input tl_client_apply_impulse(tl_client *client, const char *body, const tl_client_push *impulse)
{
    if (!check_push(client, impulse, "impulse"))
        return 0;
    tl_client_push wish = *impulse;
    Tl__Push push = describe_push(body, &wish);
    Tl__Command command = TL_COMMAND_OF(IMPULSE, impulse, &push);
    return find_body(client, body) ? tl_connection_command(client, &command, 1) : 0;
}

/* Holding */

tl_client_input tl_client_take(tl_client *client, const char *body)
{
    if (!client)
        return 0;
    Tl__Take take = TL__TAKE__INIT;
    take.body = (char *)body;
    Tl__Command command = TL_COMMAND_OF(TAKE, take, &take);
    return find_body(client, body) ? tl_connection_command(client, &command, 1) : 0;
}

tl_client_input tl_client_release(tl_client *client)
{
    if (!client)
        return 0;
    Tl__Release release = TL__RELEASE__INIT;
    Tl__Command command = TL_COMMAND_OF(RELEASE, release, &release);
    return tl_connection_command(client, &command, 1);
}
