/* Who comes, where to and when, and what they make of what they hear. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "simulation.h"
#include "trust/token.h"

/* s of outages and stalls in all. With less, no connection has a reason to be lost. */
static const double bearable_disturbance = 3;

static void invent_person(simulation *sim, person *who)
{
    snprintf(who->name, sizeof who->name, "p%d", who->number);
    tl_client_options *options = &who->options;
    options->role = ONE_OF(sim, tl_client_role, TL_CLIENT_SPECTATOR, TL_CLIENT_PLAYER, TL_CLIENT_PLAYER,
                           TL_CLIENT_PLAYER, TL_CLIENT_PLAYER, TL_CLIENT_OPERATOR, TL_CLIENT_OPERATOR);
    options->name = chance(sim, 0.9) ? who->name : NULL;
    options->room = room_name(pick(sim, sim->room_count));
    options->visitor = chance(sim, 0.1);
    options->plain = chance(sim, 0.4);
    options->world_events = chance(sim, 0.5);
    options->interpolate = chance(sim, 0.4);
    options->predict = chance(sim, 0.2);
    options->interest.radius = ONE_OF(sim, double, 0, 0, 0, 30);
    options->interest.budget = ONE_OF(sim, double, 0, 0, 0, 6000);
    who->next_deed = sim->now + roll(sim, 0.1, 1.5);
}

void invent_people(simulation *sim)
{
    sim->server.keys.count = chance(sim, 0.4);
    memset(sim->server.keys.keys[0].text, 'a', TL_KEY_LENGTH);
    sim->counts[KEYED_SEEDS] += sim->server.keys.count;
    sim->server.has_main = chance(sim, 0.7);
    sim->room_count = 1 + (int)pick(sim, MAX_ROOMS);
    sim->person_count = chance(sim, 0.1) ? MAX_PEOPLE : 4 + (int)pick(sim, 6);
    sim->people[0] = (person){.name = "the backend", .options = {.role = TL_CLIENT_OPERATOR, .lobby = true}};
    for (int i = 1; i < sim->person_count; i++) {
        sim->people[i].number = i;
        invent_person(sim, &sim->people[i]);
    }
}

/* Coming and going */

static char *mint_token(const simulation *sim, const person *who)
{
    tl_claims claims = {.player = who->name,
                        .room = who->options.lobby ? TL_ANY_ROOM : who->options.room,
                        .role = (Tl__Role)(who->options.role - TL_CLIENT_SPECTATOR),
                        .expires = FIRST_DATE + round(sim->now) + 60};
    return tl_token_mint(&sim->server.keys.keys[0], &claims, &(tl_error){0});
}

void reconnect(simulation *sim, person *who)
{
    if (!who->options.lobby && chance(sim, 0.15))
        who->options.room = room_name(pick(sim, sim->room_count));
    tl_client_options options = who->options;
    options.seat = chance(sim, 0.08) ? "red" : NULL;
    char *token = sim->server.keys.count ? mint_token(sim, who) : NULL;
    options.token = token;
    trace(sim, "%s dials %s, in role %d%s%s", who->name, options.lobby ? "the lobby" : options.room, options.role,
          options.visitor ? ", to visit" : "", options.seat ? ", for a seat" : "");
    dial(sim, who, &options);
    free(token);
    who->connection->leaves_at = sim->phase == STORM && chance(sim, 0.06) ? sim->now + roll(sim, 0, 0.15) : 0;
}

void leave(simulation *sim, connection *leaving)
{
    trace(sim, "%s leaves", leaving->person->name);
    leaving->is_leaving = true;
    tl_connection_leave(leaving->client, sim->now);
}

/* Hearing */

static void check_last_event(simulation *sim, const connection *at, const tl_client_event *event)
{
    bool is_turned_away = strstr(event->text, "has no seat") != NULL;
    bool is_lost = at->disturbed > bearable_disturbance;
    if (event->cause == TL_CLIENT_NO_CAUSE)
        REQUIRE(sim, at->is_leaving || is_turned_away || is_lost, "%s has lost a sound connection: %s",
                at->person->name, event->text);
    REQUIRE(sim, !strstr(event->text, "too many") && !strstr(event->text, "token"), "%s is honest, and hears: %s",
            at->person->name, event->text);
    REQUIRE(sim, event->cause != TL_CLIENT_FULL || !at->seat, "%s has lost its seat in a reset", at->person->name);
    sim->counts[TAKEOVERS] += event->cause == TL_CLIENT_REPLACED;
    sim->counts[ENDINGS] += event->cause == TL_CLIENT_ROOM_ENDED;
}

static void take_event(simulation *sim, connection *at, const tl_client_event *event)
{
    note(sim, event->kind ^ event->tick << 8 ^ event->input << 32);
    if (event->input)
        check_outcome(sim, at, event);
    if (event->kind == TL_CLIENT_SNAPSHOT) {
        check_snapshot(sim, at);
    } else if (event->kind == TL_CLIENT_RESET) {
        trace(sim, "%s sees a reset", at->person->name);
        sim->counts[RESETS]++;
        at->last_snapshot = 0;
    } else if (event->kind == TL_CLIENT_LEFT || event->kind == TL_CLIENT_FAILED) {
        trace(sim, "%s has ended: %s", at->person->name, event->text);
        check_last_event(sim, at, event);
        if (at->person->connection == at)
            at->person->next_deed = sim->now + roll(sim, 0, 1);
        close_client(sim, at, true);
    }
}

void take_events(simulation *sim, connection *at)
{
    for (tl_client_event event; at->client && tl_events_pop(&at->client->events, &event);)
        take_event(sim, at, &event);
}

/* Acting */

/* In the calm, a player in lockstep steps on until its actions, which wait for a step, have all acted. */
static void step_if_due(simulation *sim, connection *as)
{
    const tl_client *client = as->client;
    bool is_wanted = sim->phase == STORM ? chance(sim, 0.5) : client->outbox.count > 0;
    if (client->lockstep.is_on && !client->lockstep.step.number && is_wanted)
        track(sim, as, CALL_OTHER, tl_client_step(as->client, 1 + pick(sim, 3)));
}

static void run_person(simulation *sim, person *who)
{
    connection *as = who->connection;
    if (sim->now < who->next_deed || (as && sim->now < as->stall_ends))
        return;
    who->next_deed = sim->now + roll(sim, 0, who->options.lobby ? 0.4 : 0.25);
    if (!as && (sim->phase == STORM || who->options.lobby))
        reconnect(sim, who);
    else if (as && as->client->state == TL_CONNECTION_LOBBY)
        manage_rooms(sim, as);
    else if (as && sim->phase == STORM && tl_connection_check_ready(as->client))
        do_something(sim, as);
}

void run_people(simulation *sim)
{
    if (sim->phase == FAREWELL)
        return;
    for (int i = 0; i < sim->person_count; i++)
        run_person(sim, &sim->people[i]);
    each_item (connection, each, sim->connections) {
        if (!each->client || sim->now < each->stall_ends)
            continue;
        if (each->leaves_at && sim->now >= each->leaves_at && !each->is_leaving)
            leave(sim, each);
        step_if_due(sim, each);
        check_frame(sim, each);
    }
}
