#include "bot.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* Seconds. */
static const double check_interval = 0.1;
static const double settling_time = 1; /* For the view to follow to a craft that is not where the scout saw it. */
static const double sighting_life = 0.5;
static const double overdue = 1;

static uint32_t decoder_count(const tl_load_options *options)
{
    /* It takes two to compare. */
    double wanted = options->decode > 0 ? fmax(round(options->decode * options->clients), 2) : 0;
    return (uint32_t)fmin(wanted, options->clients);
}

void tl_bot_start(tl_bot *bot, const tl_arena *arena, uint32_t index, tl_udp *udp, tl_address address, double when)
{
    const tl_load_options *options = arena->options;
    const tl_roster *roster = &arena->roster;
    uint32_t decoders = decoder_count(options);
    *bot = (tl_bot){
        .index = index,
        .udp = udp,
        .address = address,
        .decodes = index * decoders % options->clients < decoders, /* Evenly spread. */
        .next_turn = when,
        .timing = {options->seed, TL_DICE_TIMING, index, 0},
        .craft = index < roster->craft_count ? &roster->craft[index] : NULL,
        .focus = roster->craft_count ? &roster->craft[index % roster->craft_count] : NULL,
        .pattern = {.dice = {options->seed, TL_DICE_FLIGHT, index, 0}},
    };
}

/* Coming and going */

static void dial(tl_bot *bot, const tl_load_options *options, double now)
{
    char name[32];
    snprintf(name, sizeof name, "load %" PRIu32, bot->index + 1);
    tl_client_options wishes = {
        .name = name,
        .plain = options->plain,
        .interest = {.radius = options->radius, .follow = bot->craft != NULL, .budget = options->budget},
    };
    if (bot->focus)
        memcpy(wishes.interest.center, bot->focus->position, sizeof wishes.interest.center);
    tl_remote_dial(&bot->remote, bot->udp, bot->address, options->address, &wishes, now);
    bot->remote.thin = !bot->decodes;
    bot->joined = false;
    bot->dialed_at = now;
    bot->next_turn = now + tl_roll(&bot->timing, 0, 1 / options->input_rate);
    bot->last_sent = bot->last_answered = bot->took_craft_after = bot->counted_undecodable = 0;
}

void tl_bot_leave(tl_bot *bot, const tl_arena *arena, double now)
{
    if (bot->remote.client)
        tl_connection_leave(bot->remote.client, now);
    else
        bot->ended |= arena->closing;
}

static tl_failure cause_of_end(const tl_remote *remote)
{
    if (remote->dismissed)
        return remote->dismissal == TL__DISMISSAL__CAUSE__FULL ? TL_FAILURE_FULL : TL_FAILURE_DISMISSED;
    return remote->snapshot_rate > 0 ? TL_FAILURE_LOST : TL_FAILURE_NO_ANSWER;
}

static void end_stay(tl_bot *bot, tl_arena *arena, const tl_client_event *last)
{
    if (last->kind == TL_CLIENT_FAILED)
        tl_ledger_fail(&arena->ledger, cause_of_end(&bot->remote), 1, last->text);
    bot->ended = last->kind == TL_CLIENT_FAILED || arena->closing;
    bot->settled_at = INFINITY;
    tl_remote_hang_up(&bot->remote);
}

/* Flying */

static void act(tl_bot *bot, const tl_load_options *options, double now)
{
    tl_client *client = bot->remote.client;
    if (now < bot->next_action || !client->clock.started || bot->last_sent - bot->last_answered >= TL_AWAITED_ACTIONS)
        return;
    double interval = 1 / options->action_rate;
    bool on_schedule = now - bot->next_action < interval;
    bot->next_action = on_schedule ? bot->next_action + interval : now + tl_roll(&bot->timing, 0.5, 1.5) * interval;

    tl_move move;
    tl_pattern_next(&bot->pattern, bot->craft, interval, tl_client_rate(client), &move);
    tl_client_input number = tl_outbox_add(&client->outbox, &move.action, 1, &client->error);
    if (number) {
        bot->last_sent = number;
        bot->sent_at[number % TL_AWAITED_ACTIONS] = now;
    }
}

static double wait_for(const tl_bot *bot, uint64_t action, double now)
{
    return now - bot->sent_at[action % TL_AWAITED_ACTIONS];
}

/* An action that the outbox dropped for a newer one has waited as long as that. */
static void note_applied(tl_bot *bot, tl_arena *arena, uint64_t action, double now)
{
    while (bot->last_answered < action)
        tl_histogram_add(&arena->tally.input_latency, 1000 * wait_for(bot, ++bot->last_answered, now), 1);
    if (isinf(bot->settled_at) && bot->joined && action > bot->took_craft_after)
        bot->settled_at = now + settling_time;
}

/* Someone else may hold the craft, or it may be gone. The bot moves on to a spare one, or else watches. */
static void note_refusal(tl_bot *bot, tl_arena *arena, const tl_client_event *refusal)
{
    tl_ledger_fail(&arena->ledger, TL_FAILURE_REFUSED, 1, refusal->text);
    if (refusal->input > bot->last_answered && refusal->input <= bot->last_sent)
        bot->last_answered = refusal->input;
    if (refusal->input <= bot->took_craft_after || !bot->craft)
        return;
    bot->craft = arena->spare_craft < arena->roster.craft_count ? &arena->roster.craft[arena->spare_craft++] : NULL;
    bot->took_craft_after = bot->last_sent;
    bot->settled_at = INFINITY;
}

static void hear_news(tl_bot *bot, tl_arena *arena, double now)
{
    tl_client_event news;
    while (bot->remote.client && tl_events_pop(&bot->remote.client->events, &news)) {
        if (news.kind == TL_CLIENT_APPLIED)
            note_applied(bot, arena, news.input, now);
        else if (news.kind == TL_CLIENT_REFUSED)
            note_refusal(bot, arena, &news);
        else if (news.kind == TL_CLIENT_RELEASED)
            tl_ledger_fail(&arena->ledger, TL_FAILURE_RELEASED, 1, "the server heard nothing of a client for a second");
        else if (news.kind == TL_CLIENT_LEFT || news.kind == TL_CLIENT_FAILED)
            end_stay(bot, arena, &news);
    }
}

/* Checking a mirror */

static void compare_mirror(tl_bot *bot, tl_arena *arena)
{
    const tl_client *client = bot->remote.client;
    tl_client_body body;
    for (size_t i = 0; tl_client_body_at(client, i, &body); i++) {
        /* With what it had at its last check, it would only be compared with itself. */
        tl_agreement agreement = body.tick > bot->checked_tick ? tl_roster_note(&arena->roster, &body) : TL_UNCOMPARED;
        arena->ledger.compared_states += agreement != TL_UNCOMPARED;
        if (agreement != TL_DIFFERS)
            continue;
        char text[96];
        snprintf(text, sizeof text, "two clients differ on body %" PRIu32 " at tick %" PRIu64, body.id, body.tick);
        tl_ledger_fail(&arena->ledger, TL_FAILURE_MISMATCHED, 1, text);
    }
    bot->checked_tick = tl_client_tick(client);
}

/* NULL if it is not known. A bot that has lost its craft has no idea where the server thinks it is. */
static const double *place_of(const tl_bot *bot, const tl_roster *roster)
{
    static const double origin[3];
    if (bot->craft) {
        const tl_sighting *own = tl_roster_find(roster, bot->craft->id);
        return own->tick ? own->position : bot->craft->position;
    }
    if (bot->took_craft_after)
        return NULL;
    return bot->focus ? bot->focus->position : origin;
}

/* A body that the mirror lacks is as old as the bot's stay. */
static void age_nearest(const tl_bot *bot, tl_arena *arena, double now)
{
    const double *place = place_of(bot, &arena->roster);
    if (!place || now < bot->settled_at)
        return;
    double present = tl_scout_present(&arena->scout, now), rate = arena->scout.rate, oldest = 0;
    double radius = arena->options->radius > 0 ? arena->options->radius : INFINITY;
    double since = (double)tl_client_tick(bot->remote.client) - sighting_life * rate;
    uint32_t ids[TL_NEAREST];
    size_t count = tl_roster_nearest(&arena->roster, place, radius, since, ids);
    for (size_t i = 0; i < count; i++) {
        tl_client_body body;
        bool known = tl_client_body_by_id(bot->remote.client, ids[i], &body);
        arena->tally.nearest_missing += !known;
        oldest = fmax(oldest, known ? (present - (double)body.tick) / rate : now - bot->dialed_at);
    }
    tl_histogram_add(&arena->tally.nearest_age, 1000 * oldest, count > 0);
}

static void count_undecodable(tl_bot *bot, tl_arena *arena)
{
    uint64_t count = bot->remote.client->snapshots.undecodable_count;
    if (count > bot->counted_undecodable)
        tl_ledger_fail(&arena->ledger, TL_FAILURE_UNDECODABLE, count - bot->counted_undecodable,
                       "a snapshot was malformed, or failed its checksum");
    bot->counted_undecodable = count;
}

/* The two ways in */

void tl_bot_handle(tl_bot *bot, tl_arena *arena, const tl_udp_event *event, double now)
{
    tl_remote *remote = &bot->remote;
    arena->tally.snapshots += tl_remote_handle(remote, event, now);
    bot->admitted |= remote->snapshot_rate > 0;
    if (remote->has_world && !bot->joined) {
        bot->joined = true;
        tl_histogram_add(&arena->ledger.join_time, 1000 * (now - bot->dialed_at), 1);
    }
    if (bot->decodes) {
        count_undecodable(bot, arena);
        tl_remote_send(remote, now);
    }
    hear_news(bot, arena, now);
}

static void observe(tl_bot *bot, tl_arena *arena, double now)
{
    double ticks = tl_scout_present(&arena->scout, now) - (double)bot->remote.newest_tick;
    tl_histogram_add(&arena->tally.snapshot_age, 1000 * ticks / arena->scout.rate, 1);
    if (!bot->decodes || now < bot->next_check)
        return;
    bot->next_check = now + tl_roll(&bot->timing, 0.5, 1.5) * check_interval;
    compare_mirror(bot, arena);
    age_nearest(bot, arena, now);
}

void tl_bot_take_turn(tl_bot *bot, tl_arena *arena, double now)
{
    if (!bot->remote.client) {
        dial(bot, arena->options, now);
        return;
    }
    /* Turns are a little uneven, or each bot would keep to one phase of the server's tick, and see only that. */
    double interval = tl_roll(&bot->timing, 0.9, 1.1) / arena->options->input_rate;
    tl_histogram_add(&arena->tally.lag, 1000 * (now - bot->next_turn), 1);
    bot->next_turn = fmax(bot->next_turn, now - interval) + interval;

    tl_client *client = bot->remote.client;
    if (client->state == TL_CONNECTION_PLAYING) {
        act(bot, arena->options, now);
        tl_remote_send(&bot->remote, now);
        if (bot->joined && bot->remote.newest_tick)
            observe(bot, arena, now);
    }
    tl_connection_check_deadline(client, now);
    hear_news(bot, arena, now);
}

bool tl_bot_settle(tl_bot *bot, tl_arena *arena, double now)
{
    const tl_client *client = bot->remote.client;
    if (bot->ended || !client || client->state != TL_CONNECTION_PLAYING)
        return !bot->ended && bot->admitted; /* One that is being replaced has kept its place. */

    /* Leaving out the inputs that are still waiting would hide the worst. */
    for (uint64_t action = bot->last_answered + 1; action <= bot->last_sent; action++)
        tl_histogram_add(&arena->tally.input_latency, 1000 * wait_for(bot, action, now),
                         wait_for(bot, action, now) > overdue);
    bool served = tl_remote_is_served(&bot->remote, now);
    tl_ledger_fail(&arena->ledger, TL_FAILURE_LOST, !served, "snapshots had stopped coming");
    tl_ledger_fail(&arena->ledger, TL_FAILURE_UNFINISHED_JOIN,
                   served && !bot->joined && now - bot->dialed_at > arena->join_patience,
                   "the world had yet to arrive");
    return served;
}
