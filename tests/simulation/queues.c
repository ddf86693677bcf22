/* Every queue keeps within its bound, which is the manual's where it has one, and all are empty in the end. */
#include "server/lobby/internal.h"
#include "server/net/state.h"
#include "server/replication/feed_state.h"
#include "simulation.h"

enum { KIB = 1 << 10, MIB = 1 << 20 };

static void bound(simulation *sim, const char *what, size_t length, size_t most)
{
    REQUIRE(sim, length <= most, "there are %zu %s, and the bound is %zu", length, what, most);
}

/* For those that the simulation's floods should fill. */
static void bound_tightly(simulation *sim, const char *what, size_t length, size_t most)
{
    bound(sim, what, length, most);
    sim->counts[FULL_QUEUES] += length == most;
}

static void check_feed(simulation *sim, const tl_feed *feed)
{
    bound(sim, "pending blocks", feed->pending.count, feed->frames->block_count);
    bound(sim, "blocks owed descriptions", feed->owing.count, feed->frames->block_count);
    bound(sim, "unsent departures", feed->departed_bodies.count + feed->departed_blocks.count, 0);
}

static void check_session(simulation *sim, const tl_session *session)
{
    const tl_controls *controls = &session->controls;
    bound_tightly(sim, "waiting actions", controls->waiting_count, 128);
    bound_tightly(sim, "waiting questions", session->questions.waiting.count, 256);
    bound_tightly(sim, "waiting fetches", session->shipment.count, 256);
    bound(sim, "waiting enclosures", controls->enclosures.count, 256);
    bound(sim, "bytes of enclosures", controls->enclosures.size, 256 * KIB);
    bound(sim, "settings", controls->settings.count, tl_room_last_body_id(session->stage->room));
    if (session->feed)
        check_feed(sim, session->feed);
}

static void check_hall(simulation *sim, const tl_hall *hall)
{
    size_t guests = 0;
    for (const tl_guest *guest = TAILQ_FIRST(&hall->guests); guest; guest = TAILQ_NEXT(guest, in_hall)) {
        guests++;
        if (guest->session)
            check_session(sim, guest->session);
    }
    bound(sim, "bytes in a room's inbox", hall->inbox.count * sizeof *hall->inbox.words,
          hall->is_lent ? guests * MIB : 0);
    bound(sim, "bytes in a room's outbox", hall->outbox.count * sizeof *hall->outbox.words,
          hall->is_lent ? guests * MIB : 0);
    if (!hall->server)
        return;
    bound(sim, "sessions", hall->server->session_count, guests);
    bound(sim, "players' sessions", hall->server->sessions_by_player.count, guests);
    bound(sim, "commands between ticks", hall->server->input_count, 64);
}

static void check_client(simulation *sim, const connection *link)
{
    const tl_client *client = link->client;
    const run *in = client->state == TL_CONNECTION_PLAYING ? run_shown_by(link) : NULL;
    const moment *last = in ? in->moments.items[in->moments.count - 1] : NULL;
    bound(sim, "inputs under way", client->outbox.count, 4096);
    bound_tightly(sim, "queries under way", client->queries.count, 256);
    bound_tightly(sim, "fetches under way", client->fetches.count, 256);
    if (!last)
        return;
    bound(sim, "bodies known to a mirror", client->mirror.bodies.count, last->last_id);
    bound(sim, "unsettled bodies", client->mirror.unsettled_bodies.count, client->mirror.bodies.count);
    bound(sim, "unsettled blocks", client->mirror.unsettled_blocks.count, client->mirror.blocks.count);
}

void check_queues(simulation *sim)
{
    each_item (connection, link, sim->connections) {
        if (link->client)
            check_client(sim, link);
        bound(sim, "unconfirmed bytes of answers", link->down.backlogs[TL_CHANNEL_CONTROL], 600 * KIB);
        bound(sim, "unconfirmed bytes of events", link->down.backlogs[TL_CHANNEL_EVENTS], 260 * KIB);
        bound(sim, "unconfirmed bytes of geometry", link->down.backlogs[TL_CHANNEL_GEOMETRY], 48 * KIB);
        bound(sim, "unconfirmed bytes of news", link->down.backlogs[TL_CHANNEL_DESCRIPTIONS], 4 * MIB);
    }
    const tl_lobby *lobby = sim->server.lobby;
    if (!lobby)
        return;
    bound(sim, "rooms", lobby->hall_count, MAX_ROOMS);
    bound(sim, "guests", tl_lobby_guest_count(lobby), sim->connections.count);
    for (size_t i = 0; i < lobby->hall_count; i++)
        check_hall(sim, lobby->halls[i]);
}

void check_emptiness(simulation *sim)
{
    const tl_lobby *lobby = sim->server.lobby;
    bound(sim, "guests in the end", tl_lobby_guest_count(lobby), 0);
    for (size_t i = 0; i < lobby->hall_count; i++) {
        const tl_hall *hall = lobby->halls[i];
        bound(sim, "clients of a room in the end", hall->state.clients, 0);
        const tl_player *player;
        for (size_t n = 0; hall->server && (player = tl_room_player_at(hall->opened.room, n)); n++)
            REQUIRE(sim, player->away, "%s is in room %s without a connection", player->name, hall->state.name);
    }
}
