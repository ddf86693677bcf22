/* A bot's actions, from the pattern or the script, and what comes back of them. */
#include <math.h>

#include "bot.h"
#include "script.h"

/* Seconds. */
static const double settling_time = 1; /* For the view to follow to a craft that is not where the scout saw it. */
static const double overdue = 1;
static const double doubt_life = 2; /* For the news of a lost body to catch up with a refusal. */

void tl_pilot_start_over(tl_bot *bot, uint64_t last_action)
{
    tl_pilot *pilot = &bot->pilot;
    pilot->last_sent = pilot->last_answered = pilot->changed_after = last_action;
    pilot->took_craft_after = pilot->doubts = 0;
    pilot->introduced = false;
    bot->settled_at = INFINITY;
}

const tl_craft *tl_pilot_craft(const tl_bot *bot)
{
    const tl_craft *craft = bot->pilot.craft;
    if (bot->remote.seats == 0 || !bot->in_step)
        return craft;
    tl_client_player self = tl_client_self(bot->remote.client);
    for (size_t i = 0; i < self.body_count && !(craft && craft->thruster_count > 0); i++) {
        const tl_craft *own = tl_roster_find(&bot->venue->roster, self.bodies[i]);
        craft = own && (!craft || own->thruster_count > 0) ? own : craft;
    }
    return craft;
}

/* A game takes bodies away, and an action that was then on its way is refused through nobody's fault. */
static void follow_own_bodies(tl_bot *bot, tl_arena *arena, double now)
{
    tl_pilot *pilot = &bot->pilot;
    tl_client_player self = tl_client_self(bot->remote.client);
    uint64_t digest = 0;
    for (size_t i = 0; i < self.body_count; i++)
        digest = digest * UINT32_MAX + self.bodies[i];
    pilot->flies |= self.body_count > 0;
    if (digest != pilot->bodies) {
        pilot->bodies = digest;
        pilot->changed_after = pilot->last_sent;
        pilot->doubts = 0;
    } else if (pilot->doubts > 0 && now > pilot->doubted_at + doubt_life) {
        tl_ledger_fail(&arena->ledger, TL_FAILURE_REFUSED, pilot->doubts, pilot->doubt.message);
        pilot->doubts = 0;
    }
}

/* Acting */

static void fly_pattern(tl_bot *bot, const tl_craft *craft, double interval)
{
    tl_client *client = bot->remote.client;
    tl_move move;
    tl_pattern_next(&bot->pilot.pattern, craft, interval, tl_client_rate(client), &move);
    for (size_t i = 0; client->has_history && i < move.action.n_commands; i++)
        TL_PUT(move.commands[i], seen, (double)bot->remote.newest_tick);
    tl_outbox_add(&client->outbox, &move.action, 1, &client->error);
}

static void note_sent(tl_bot *bot, double now)
{
    tl_pilot *pilot = &bot->pilot;
    while (pilot->last_sent < bot->remote.client->outbox.last_number)
        pilot->sent_at[++pilot->last_sent % TL_AWAITED_ACTIONS] = now;
    if (pilot->last_sent - pilot->last_answered > TL_AWAITED_ACTIONS)
        pilot->last_answered = pilot->last_sent - TL_AWAITED_ACTIONS;
}

void tl_pilot_join(tl_bot *bot, tl_arena *arena, double now)
{
    if (arena->script)
        tl_script_join(arena->script, bot, &arena->failure);
    note_sent(bot, now);
}

void tl_pilot_act(tl_bot *bot, tl_arena *arena, double now)
{
    tl_pilot *pilot = &bot->pilot;
    const tl_client *client = bot->remote.client;
    if (now < pilot->next_action || !client->clock.started ||
        pilot->last_sent - pilot->last_answered >= TL_AWAITED_ACTIONS)
        return;
    double interval = 1 / arena->options->action_rate;
    bool on_schedule = now - pilot->next_action < interval;
    pilot->next_action = on_schedule ? pilot->next_action + interval : now + tl_roll(&bot->timing, 0.5, 1.5) * interval;

    if (bot->remote.seats > 0)
        follow_own_bodies(bot, arena, now);
    if (arena->script && bot->joined)
        tl_script_act(arena->script, bot, interval, &arena->failure);
    if (client->outbox.last_number == pilot->last_sent)
        fly_pattern(bot, arena->script ? NULL : tl_pilot_craft(bot), interval);
    note_sent(bot, now);
}

/* Hearing back */

static double wait_for(const tl_pilot *pilot, uint64_t action, double now)
{
    return now - pilot->sent_at[action % TL_AWAITED_ACTIONS];
}

/* An action that the outbox dropped for a newer one has waited as long as that. */
static void note_applied(tl_bot *bot, tl_arena *arena, uint64_t action, double now)
{
    tl_pilot *pilot = &bot->pilot;
    while (pilot->last_answered < action)
        tl_histogram_add(&arena->tally.input_latency, 1000 * wait_for(pilot, ++pilot->last_answered, now), 1);
    if (isinf(bot->settled_at) && bot->joined && action > pilot->took_craft_after)
        bot->settled_at = now + settling_time;
}

/* Someone else may hold the craft, or it may be gone. The bot moves on to a spare one, or else watches. */
static void take_spare_craft(tl_bot *bot, const tl_arena *arena)
{
    const tl_venues *venues = &arena->venues;
    const tl_roster *roster = &arena->scout.roster;
    uint32_t number = (uint32_t)(bot->venue - venues->items);
    size_t spare = tl_venues_first_client(venues, number + 1) - tl_venues_first_client(venues, number) +
                   bot->venue->spares_taken++;
    bot->pilot.craft = spare < roster->craft_count ? &roster->craft[spare] : NULL;
    bot->pilot.flies = bot->pilot.craft != NULL;
    bot->pilot.took_craft_after = bot->pilot.last_sent;
    bot->settled_at = INFINITY;
}

static void note_refusal(tl_bot *bot, tl_arena *arena, const tl_client_event *refusal, double now)
{
    tl_pilot *pilot = &bot->pilot;
    if (refusal->input > pilot->last_answered && refusal->input <= pilot->last_sent)
        pilot->last_answered = refusal->input;
    if (refusal->input > 0 && refusal->input <= pilot->changed_after)
        return;
    if (bot->remote.seats == 0) {
        tl_ledger_fail(&arena->ledger, TL_FAILURE_REFUSED, 1, refusal->text);
        if (pilot->craft && refusal->input > pilot->took_craft_after && !arena->script)
            take_spare_craft(bot, arena);
    } else if (pilot->doubts++ == 0) {
        pilot->doubted_at = now;
        tl_fail(&pilot->doubt, "%s", refusal->text);
    }
}

void tl_pilot_hear(tl_bot *bot, tl_arena *arena, const tl_client_event *news, double now)
{
    if (news->kind == TL_CLIENT_APPLIED) {
        note_applied(bot, arena, news->input, now);
    } else if (news->kind == TL_CLIENT_REFUSED) {
        note_refusal(bot, arena, news, now);
    } else if (news->kind == TL_CLIENT_RELEASED) {
        tl_ledger_fail(&arena->ledger, TL_FAILURE_RELEASED, 1, "the server heard nothing of a client for a second");
    } else if (news->kind == TL_CLIENT_MESSAGE && bot->joined) {
        tl_script_message(arena->script, bot, news, &arena->failure);
        note_sent(bot, now);
    }
}

/* Leaving out the inputs that are still waiting would hide the worst. */
void tl_pilot_settle(const tl_bot *bot, tl_arena *arena, double now)
{
    const tl_pilot *pilot = &bot->pilot;
    for (uint64_t action = pilot->last_answered + 1; action <= pilot->last_sent; action++)
        tl_histogram_add(&arena->tally.input_latency, 1000 * wait_for(pilot, action, now),
                         wait_for(pilot, action, now) > overdue);

    /* One may just have lost its body, but a series has another cause. */
    bool is_series = pilot->doubts > 1 && now > pilot->doubted_at + doubt_life / 4;
    tl_ledger_fail(&arena->ledger, TL_FAILURE_REFUSED, is_series ? pilot->doubts : 0, pilot->doubt.message);
}
