#include "bot.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "script.h"

/* It takes two in a room to compare. So they are evenly spread, and over several rooms, in pairs. */
static bool is_checker(const tl_arena *arena, uint32_t index)
{
    const tl_load_options *options = arena->options;
    uint32_t together = arena->venues.count > 1 ? 2 : 1;
    double wanted = options->decode > 0 ? fmax(round(options->decode * options->clients), 2) : 0;
    uint32_t chosen = (uint32_t)ceil(fmin(wanted, options->clients) / together);
    return index / together * chosen % ((options->clients + together - 1) / together) < chosen;
}

void tl_bot_start(tl_bot *bot, const tl_arena *arena, uint32_t index, tl_udp *udp, tl_address address, double when)
{
    const tl_load_options *options = arena->options;
    const tl_roster *roster = &arena->scout.roster;
    uint32_t venue = tl_venues_of_client(&arena->venues, index);
    uint32_t place = index - tl_venues_first_client(&arena->venues, venue);
    bool checks = is_checker(arena, index);
    *bot = (tl_bot){
        .index = index,
        .udp = udp,
        .address = address,
        .venue = &arena->venues.items[venue],
        .decodes = checks || (options->script && (place == 0 || !options->share_world)),
        .checks = checks,
        .next_turn = when,
        .timing = {options->seed, TL_DICE_TIMING, index, 0},
        .focus = roster->craft_count ? &roster->craft[place % roster->craft_count] : NULL,
        .pilot = {.craft = place < roster->craft_count ? &roster->craft[place] : NULL,
                  .flies = place < roster->craft_count,
                  .pattern.dice = {options->seed, TL_DICE_FLIGHT, index, 0}},
    };
}

/* Coming and going */

static void start_over(tl_bot *bot, double now)
{
    bot->joined = false;
    bot->dialed_at = now;
    bot->counted_undecodable = bot->checked_tick = 0;
    tl_pilot_start_over(bot, bot->remote.client->outbox.last_number);
}

static tl_client_role role_of_bots(const tl_arena *arena)
{
    if (arena->options->caller.role)
        return arena->options->caller.role;
    return arena->scout.role < TL_CLIENT_PLAYER ? arena->scout.role : TL_CLIENT_PLAYER;
}

static void dial(tl_bot *bot, const tl_arena *arena, double now)
{
    const tl_load_options *options = arena->options;
    bool seated = arena->scout.seats > 0, shares_token = !options->key && options->caller.token && options->clients > 1;
    char name[256];
    snprintf(name, sizeof name, "%.200s %" PRIu32, options->caller.name ? options->caller.name : arena->name,
             bot->index + 1);
    tl_client_options wishes = {
        .name = name,
        .plain = options->plain,
        .interest = {.radius = options->radius, .follow = seated || bot->pilot.craft, .budget = options->budget},
        .room = bot->venue->room,
        .seat = options->caller.seat,
        .role = role_of_bots(arena),
        .twin = shares_token ? bot->index + 1 : 0,
    };
    if (bot->focus)
        memcpy(wishes.interest.center, bot->focus->position, sizeof wishes.interest.center);
    tl_remote_dial(&bot->remote, bot->udp, bot->address, options, wishes, now);
    bot->remote.thin = !bot->decodes;
    bot->remote.reads_notices = arena->script && tl_script_reads_messages(arena->script);
    bot->remote.client->wants_properties = seated || arena->script;
    bot->generation = bot->venue->generation;
    bot->next_turn = now + tl_roll(&bot->timing, 0, 1 / options->input_rate);
    start_over(bot, now);
}

void tl_bot_leave(tl_bot *bot, const tl_arena *arena, double now)
{
    if (bot->remote.client)
        tl_connection_leave(bot->remote.client, now);
    else
        bot->ended |= arena->closing;
}

static tl_failure cause_of_end(const tl_remote *remote, const tl_client_event *last)
{
    if (remote->dismissed)
        return last->cause == TL_CLIENT_FULL ? TL_FAILURE_FULL : TL_FAILURE_DISMISSED;
    return remote->snapshot_rate > 0 ? TL_FAILURE_LOST : TL_FAILURE_NO_ANSWER;
}

static void end_stay(tl_bot *bot, tl_arena *arena, const tl_client_event *last, double now)
{
    bool room_ended = tl_venue_note_end(&arena->venues, bot->venue, bot->generation, last);
    bool failed = room_ended ? bot->venue->state == TL_VENUE_LOST : last->kind == TL_CLIENT_FAILED;
    tl_ledger_fail(&arena->ledger, cause_of_end(&bot->remote, last), failed, last->text);
    bot->ended = failed || arena->closing;
    tl_remote_part(&bot->remote, now);
}

static void miss_lost_room(tl_bot *bot, tl_arena *arena)
{
    if (bot->ended || bot->venue->state != TL_VENUE_LOST)
        return;
    tl_ledger_fail(&arena->ledger, TL_FAILURE_DISMISSED, 1, arena->venues.last_words.message);
    bot->ended = true;
}

static void hear_news(tl_bot *bot, tl_arena *arena, double now)
{
    tl_client_event news;
    while (bot->remote.client && tl_events_pop(&bot->remote.client->events, &news)) {
        if (news.kind == TL_CLIENT_LEFT || news.kind == TL_CLIENT_FAILED)
            end_stay(bot, arena, &news, now);
        else
            tl_pilot_hear(bot, arena, &news, now);
    }
}

/* The two ways in */

static void learn_craft(tl_bot *bot, const tl_udp_event *event)
{
    Tl__ServerMessage *message = tl__server_message__unpack(NULL, event->size, event->data);
    bool describes = message && message->kind_case == TL__SERVER_MESSAGE__KIND_DESCRIPTIONS;
    for (size_t i = 0; describes && i < message->descriptions->n_descriptions; i++)
        tl_roster_learn(&bot->venue->roster, message->descriptions->descriptions[i]);
    tl__server_message__free_unpacked(message, NULL);
}

static void follow_room(tl_bot *bot, tl_arena *arena, const tl_udp_event *event, double now)
{
    const tl_remote *remote = &bot->remote;
    bot->in_step = tl_venue_follow(bot->venue, bot->generation, remote->client->epoch);
    if (bot->in_step && bot->venue != arena->scout.venue)
        tl_venue_keep_time(bot->venue, remote->newest_tick, arena->scout.rate, now - arena->options->impairment.delay);
    if (bot->in_step && remote->seats > 0 && tl_message_kind(event) == TL__SERVER_MESSAGE__KIND_DESCRIPTIONS)
        learn_craft(bot, event);
    if (bot->in_step && bot->decodes && remote->has_world)
        bot->venue->eyes = bot;
}

void tl_bot_handle(tl_bot *bot, tl_arena *arena, const tl_udp_event *event, double now)
{
    tl_remote *remote = &bot->remote;
    if (remote->snapshot_rate > 0 && tl_message_kind(event) == TL__SERVER_MESSAGE__KIND_WELCOME)
        start_over(bot, now);
    arena->tally.snapshots += tl_remote_handle(remote, event, now);
    bot->admitted |= remote->snapshot_rate > 0;
    follow_room(bot, arena, event, now);
    if (remote->has_world && !bot->joined) {
        bot->joined = true;
        tl_histogram_add(&arena->ledger.join_time, 1000 * (now - bot->dialed_at), 1);
        tl_pilot_join(bot, arena, now);
    }
    if (bot->decodes)
        tl_check_decoding(bot, arena);
    if (bot->checks)
        tl_remote_send(remote, now);
    hear_news(bot, arena, now);
}

static void observe(tl_bot *bot, tl_arena *arena, double now)
{
    if (!bot->joined || !bot->remote.newest_tick || !bot->venue->newest_tick ||
        !tl_venue_follow(bot->venue, bot->generation, bot->remote.client->epoch))
        return;
    double ticks = tl_venue_present(bot->venue, arena->scout.rate, now) - (double)bot->remote.newest_tick;
    tl_histogram_add(&arena->tally.snapshot_age, 1000 * ticks / arena->scout.rate, 1);
    if (bot->checks)
        tl_check_mirror(bot, arena, now);
}

void tl_bot_take_turn(tl_bot *bot, tl_arena *arena, double now)
{
    if (!bot->remote.client) {
        miss_lost_room(bot, arena);
        if (bot->venue->state == TL_VENUE_OPEN && tl_remote_is_idle(&bot->remote, now))
            dial(bot, arena, now);
        return;
    }
    /* Turns are a little uneven, or each bot would keep to one phase of the server's tick, and see only that. */
    double interval = tl_roll(&bot->timing, 0.9, 1.1) / arena->options->input_rate;
    tl_histogram_add(&arena->tally.lag, 1000 * (now - bot->next_turn), 1);
    bot->next_turn = fmax(bot->next_turn, now - interval) + interval;

    tl_client *client = bot->remote.client;
    if (client->state == TL_CONNECTION_PLAYING) {
        tl_pilot_act(bot, arena, now);
        tl_remote_send(&bot->remote, now);
        observe(bot, arena, now);
    }
    tl_connection_check_deadline(client, now);
    hear_news(bot, arena, now);
}

bool tl_bot_settle(tl_bot *bot, tl_arena *arena, double now)
{
    const tl_client *client = bot->remote.client;
    miss_lost_room(bot, arena);
    if (bot->ended || !client || client->state != TL_CONNECTION_PLAYING)
        return !bot->ended && bot->admitted; /* One that is being replaced has kept its place. */

    tl_pilot_settle(bot, arena, now);
    bool served = tl_remote_is_served(&bot->remote, now);
    tl_ledger_fail(&arena->ledger, TL_FAILURE_LOST, !served, "snapshots had stopped coming");
    tl_ledger_fail(&arena->ledger, TL_FAILURE_UNFINISHED_JOIN,
                   served && !bot->joined && now - bot->dialed_at > arena->join_patience,
                   "the world had yet to arrive");
    return served;
}
