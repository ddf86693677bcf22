#include "lockstep.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "connection.h"

enum { STATE_NUMBERS = 13 };

static void drop_parts(tl_lockstep *lockstep)
{
    while (lockstep->part_count > 0)
        tl__exact_state__free_unpacked(lockstep->parts[--lockstep->part_count], NULL);
}

void tl_lockstep_free(tl_lockstep *lockstep)
{
    drop_parts(lockstep);
    free((void *)lockstep->parts);
    *lockstep = (tl_lockstep){0};
}

bool tl_client_is_lockstep(const tl_client *client)
{
    return client && client->lockstep.is_on;
}

static bool check_step(tl_client *client, uint32_t ticks)
{
    if (!tl_connection_check_ready(client))
        return false;
    if (!client->lockstep.is_on)
        return tl_fail(&client->error, "the room follows the clock, and is not in lockstep");
    if (client->options.visitor || client->role == TL_CLIENT_SPECTATOR)
        return tl_fail(&client->error, "only the room's players step it, and not a visitor or a spectator");
    if (client->lockstep.step.number)
        return tl_fail(&client->error, "a step is under way already");
    return ticks > 0 || tl_fail(&client->error, "a step takes at least one tick");
}

tl_client_input tl_client_step(tl_client *client, uint32_t ticks)
{
    if (!client)
        return 0;
    if (!check_step(client, ticks))
        return 0;
    Tl__Step step = TL__STEP__INIT;
    TL_PUT(step, action, client->outbox.last_action);
    TL_PUT(step, ticks, ticks);
    TL_PUT(step, number, ++client->outbox.last_number);
    client->lockstep.step = step;
    client->lockstep.is_unsent = true;
    return step.number;
}

void tl_lockstep_abandon(tl_client *client, const char *reason)
{
    if (client->lockstep.step.number)
        tl_events_refuse(&client->events, client->lockstep.step.number, reason, NULL);
    tl_lockstep_free(&client->lockstep);
}

/* Receiving */

static tl_kinematics read_state(const double *numbers, uint32_t flags)
{
    tl_kinematics state = {.asleep = flags & 1, .frozen = flags >> 1 & 1};
    memcpy(state.position, numbers, sizeof state.position);
    memcpy(state.rotation, numbers + 3, sizeof state.rotation);
    memcpy(state.velocity, numbers + 7, sizeof state.velocity);
    memcpy(state.angular_velocity, numbers + 10, sizeof state.angular_velocity);
    return state;
}

static bool is_sound(const Tl__ExactState *part)
{
    bool sound = tl_is_possible_tick(part->tick) && part->n_flags == part->n_ids &&
                 part->n_states == STATE_NUMBERS * part->n_ids;
    for (size_t i = 0; sound && i < part->n_states; i++)
        sound = isfinite(part->states[i]);
    return sound;
}

static void apply(tl_mirror *mirror, Tl__ExactState *part)
{
    for (size_t i = 0; i < part->n_departures; i++)
        tl_mirror_put(mirror, part->departures[i], NULL);
    for (size_t i = 0; i < part->n_descriptions; i++)
        tl_mirror_describe(mirror, part->descriptions[i]);
    part->n_descriptions = 0;
    for (size_t i = 0; i < part->n_ids; i++) {
        tl_kinematics state = read_state(part->states + STATE_NUMBERS * i, part->flags[i]);
        tl_mirror_put(mirror, part->ids[i], &state);
    }
}

static void publish(tl_client *client, const Tl__ExactState *last)
{
    client->deadline = INFINITY; /* The room may rightly be silent for ever, and the transport notices a dead server. */
    client->server_tick = last->tick;
    if (tl_mirror_publish(&client->mirror, last->tick, last->tick)) {
        tl_events_push_snapshot(&client->events, last->tick);
        tl_events_move(&client->early, &client->events);
    }
    if (last->receipt)
        tl_outbox_note_receipt(&client->outbox, last->receipt);
    tl_outbox_report(&client->outbox, last->tick, &client->events);
    Tl__Step *step = &client->lockstep.step;
    if (step->number == 0 || last->step != step->number)
        return;
    tl_events_push(&client->events,
                   (tl_client_event){.kind = TL_CLIENT_STEPPED, .tick = last->tick, .input = last->step});
    step->number = 0;
}

void tl_lockstep_receive(tl_client *client, Tl__ExactState *part)
{
    tl_lockstep *lockstep = &client->lockstep;
    if (!lockstep->is_on || !is_sound(part)) {
        tl__exact_state__free_unpacked(part, NULL);
        return;
    }
    lockstep->parts = (Tl__ExactState **)tl_reserve((void *)lockstep->parts, &lockstep->part_capacity,
                                                    lockstep->part_count + 1, sizeof(Tl__ExactState *));
    lockstep->parts[lockstep->part_count++] = part;
    if (part->more)
        return;
    for (size_t i = 0; i < lockstep->part_count; i++)
        apply(&client->mirror, lockstep->parts[i]);
    publish(client, part);
    drop_parts(lockstep);
}
