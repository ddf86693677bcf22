/* What a decoding client finds out from its mirror. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "bot.h"

static const double check_interval = 0.1, sighting_life = 0.5; /* s */

static void compare_mirror(tl_bot *bot, tl_arena *arena)
{
    const tl_client *client = bot->remote.client;
    tl_client_body body;
    for (size_t i = 0; tl_client_body_at(client, i, &body); i++) {
        /* With what it had at its last check, it would only be compared with itself. */
        tl_agreement agreement =
            body.tick > bot->checked_tick ? tl_sightings_note(&bot->venue->sightings, &body) : TL_UNCOMPARED;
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
static const double *place_of(const tl_bot *bot)
{
    static const double origin[3];
    const tl_craft *craft = tl_pilot_craft(bot);
    if (craft) {
        const tl_sighting *own = tl_sightings_find(&bot->venue->sightings, craft->id);
        return own ? own->position : craft->position;
    }
    if (bot->pilot.took_craft_after || bot->pilot.flies)
        return NULL;
    return bot->focus ? bot->focus->position : origin;
}

/* A body that the mirror lacks is as old as the bot's stay, unless a game may have removed or hidden it. */
static void age_nearest(const tl_bot *bot, tl_arena *arena, double now)
{
    const double *place = place_of(bot);
    if (!place || now < bot->settled_at)
        return;
    double rate = arena->scout.rate, present = tl_venue_present(bot->venue, rate, now), oldest = 0;
    double radius = arena->options->radius > 0 ? arena->options->radius : INFINITY;
    double since = (double)tl_client_tick(bot->remote.client) - sighting_life * rate;
    uint32_t ids[TL_NEAREST];
    size_t count = tl_sightings_nearest(&bot->venue->sightings, place, radius, since, ids);
    for (size_t i = 0; i < count; i++) {
        tl_client_body body;
        bool known = tl_client_body_by_id(bot->remote.client, ids[i], &body);
        if (!known && ids[i] > arena->scout.roster.last_id)
            continue;
        arena->tally.nearest_missing += !known;
        oldest = fmax(oldest, known ? (present - (double)body.tick) / rate : now - bot->dialed_at);
    }
    tl_histogram_add(&arena->tally.nearest_age, 1000 * oldest, count > 0);
}

void tl_check_decoding(tl_bot *bot, tl_arena *arena)
{
    uint64_t count = bot->remote.client->snapshots.undecodable_count;
    if (count > bot->counted_undecodable)
        tl_ledger_fail(&arena->ledger, TL_FAILURE_UNDECODABLE, count - bot->counted_undecodable,
                       "a snapshot was malformed, or failed its checksum");
    bot->counted_undecodable = count;
}

void tl_check_mirror(tl_bot *bot, tl_arena *arena, double now)
{
    if (now < bot->next_check)
        return;
    bot->next_check = now + tl_roll(&bot->timing, 0.5, 1.5) * check_interval;
    compare_mirror(bot, arena);
    age_nearest(bot, arena, now);
}
