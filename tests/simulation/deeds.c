/* What clients ask of the server, through the library's public calls. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "simulation.h"

enum { FLOOD_SIZE = 300 }; /* More than any window holds. */

double signature_of(const person *who)
{
    return (who->number + 1) / 32.0;
}

/* The hill stays, so that it can always be fetched. */
static const char *any_body(simulation *sim, const tl_client *client)
{
    tl_client_body body;
    bool is_found =
        tl_client_body_count(client) > 0 && tl_client_body_at(client, pick(sim, tl_client_body_count(client)), &body);
    return is_found && body.name[0] && strcmp(body.name, "hill") != 0 ? body.name : "craft2";
}

/* Mostly its own, if it has one, and else one that others want too. */
static const char *any_craft(simulation *sim, const tl_client *client)
{
    tl_client_player self = tl_client_self(client);
    tl_client_body body;
    if (self.body_count > 0 && chance(sim, 0.6) && tl_client_body_by_id(client, self.bodies[0], &body) && body.name[0])
        return body.name;
    return ONE_OF(sim, const char *, "bob", "craft1", "craft2", "craft3", "red1", "red2", "blue1");
}

static const char *any_person(simulation *sim)
{
    return sim->people[1 + pick(sim, sim->person_count - 1)].name;
}

/* Anybody's */

static void push(simulation *sim, connection *as)
{
    const char *body = any_craft(sim, as->client);
    tl_client_push marked = {.vector = {roll(sim, -3, 3), mark_of(next_serial(sim)), 0}};
    track(sim, as, CALL_MARKED,
          chance(sim, 0.5) ? tl_client_apply_impulse(as->client, body, &marked)
                           : tl_client_add_force(as->client, body, &marked, 1 + pick(sim, 20)));
}

static void throttle(simulation *sim, connection *as)
{
    const char *body = any_craft(sim, as->client);
    tl_client_throttle setting = {"main", signature_of(as->person)};
    track(sim, as, CALL_SETTING, tl_client_set_throttles(as->client, body, &setting, 1, ONE_OF(sim, int, 0, 3, 30)));
}

static void release(simulation *sim, connection *as)
{
    track(sim, as, CALL_OTHER, tl_client_release(as->client));
}

/* A long one goes in an enclosure. */
static void send_note(simulation *sim, connection *as)
{
    char data[2048];
    snprintf(data, sizeof data, "[%" PRIu32 ", \"%*s\"]", next_serial(sim), chance(sim, 0.15) ? 1500 : 0, "");
    track(sim, as, CALL_MARKED, tl_client_send(as->client, chance(sim, 0.5) ? "fire" : "note", data));
}

static void cast_ray(simulation *sim, connection *as)
{
    tl_client_path path = {{roll(sim, -20, 20), 30, 0}, {0, -1, 0}, 100};
    track(sim, as, CALL_OTHER, tl_client_cast_ray(as->client, &path, NULL));
}

static void fetch_hill(simulation *sim, connection *as)
{
    tl_client_shape hill;
    if (tl_client_body_shape(as->client, 1, 0, &hill))
        track(sim, as, CALL_FETCH, tl_client_fetch_geometry(as->client, hill.geometry));
}

static void look_elsewhere(simulation *sim, connection *as)
{
    tl_client_interest interest = {.radius = ONE_OF(sim, double, 0, 5, 30, 80)};
    interest.center[0] = ONE_OF(sim, double, 0, 0, -80, 150);
    interest.follow = chance(sim, 0.3);
    interest.budget = ONE_OF(sim, double, 0, 0, 3000, 20000);
    trace(sim, "%s looks %g m around %g%s, on %g bytes a second", as->person->name, interest.radius, interest.center[0],
          interest.follow ? " or its own" : "", interest.budget);
    tl_client_set_interest(as->client, &interest);
}

/* An operator's. Others try them too, now and then. */

static void spawn(simulation *sim, connection *as)
{
    char text[256];
    const char *template = ONE_OF(sim, const char *, "crate", "craft", "flail");
    snprintf(text, sizeof text, "{template: %s, name: s%" PRIu32 ", position: [%d, 3, 4], velocity: [0, %.17g, 0]}",
             template, next_serial(sim), (int)pick(sim, 200) - 100, mark_of(next_serial(sim)));
    track(sim, as, CALL_MARKED, tl_client_spawn(as->client, TL_CLIENT_INSTANCE, text));
}

static void remove_body(simulation *sim, connection *as)
{
    track(sim, as, CALL_OTHER, tl_client_remove(as->client, TL_CLIENT_BODY, any_body(sim, as->client)));
}

static void change_body(simulation *sim, connection *as)
{
    const char *body = (chance(sim, 0.5) ? any_craft : any_body)(sim, as->client);
    const char *change = ONE_OF(sim, const char *, "{group: red}", "{group: vault}", "{group: default}", "{mass: 5}",
                                "{position: [150, 9, 0]}", "{position: [0, 4, 0]}", "{velocity: [-70, 5, 0]}",
                                "{motion: static}", "{motion: dynamic}");
    trace(sim, "%s sets %s of %s", as->person->name, change, body);
    track(sim, as, CALL_OTHER, tl_client_set(as->client, body, change));
}

static void give(simulation *sim, connection *as)
{
    const char *body = any_craft(sim, as->client);
    track(sim, as, CALL_OTHER, tl_client_give(as->client, body, chance(sim, 0.8) ? any_person(sim) : NULL));
}

static void show(simulation *sim, connection *as)
{
    const char *groups[] = {ONE_OF(sim, const char *, "red", "blue")}, *player = any_person(sim);
    track(sim, as, CALL_OTHER, tl_client_show(as->client, player, groups, pick(sim, 2)));
}

static void set_score(simulation *sim, connection *as)
{
    const char *player = chance(sim, 0.3) ? any_person(sim) : NULL;
    const char *body = !player && chance(sim, 0.7) ? any_body(sim, as->client) : NULL;
    const char *value = ONE_OF(sim, const char *, NULL, "1", "[2, 3]");
    track(sim, as, CALL_OTHER, tl_client_set_property(as->client, player, body, "score", value));
}

static void kick(simulation *sim, connection *as)
{
    if (chance(sim, 0.2))
        track(sim, as, CALL_OTHER, tl_client_kick(as->client, any_person(sim), "for no reason"));
}

typedef void (*deed)(simulation *sim, connection *as);

void do_something(simulation *sim, connection *as)
{
    bool edits = chance(sim, as->client->role == TL_CLIENT_OPERATOR ? 0.5 : 0.02);
    deed chosen =
        edits ? ONE_OF(sim, deed, spawn, spawn, remove_body, change_body, change_body, give, show, set_score, kick)
              : ONE_OF(sim, deed, push, push, push, throttle, throttle, release, send_note, send_note, cast_ray,
                       fetch_hill, look_elsewhere);
    chosen(sim, as);
}

void flood(simulation *sim, connection *from)
{
    deed chosen = ONE_OF(sim, deed, push, release, throttle, send_note, cast_ray, fetch_hill);
    for (int i = 0; i < FLOOD_SIZE; i++)
        chosen(sim, from);
}

/* The backend's */

static const run *open_run_named(const simulation *sim, const char *name)
{
    const run *newest = NULL;
    each_item (run, each, sim->runs)
        newest = each->room && strcmp(each->name, name) == 0 ? each : newest;
    return newest;
}

static tl_client_input create_room(simulation *sim, tl_client *client, const char *name)
{
    uint64_t seed = pick(sim, 1000);
    tl_client_room_options options = {.name = name, .seed = &seed, .step_timeout = 0.3};
    options.scene = scene_name(pick(sim, SCENE_COUNT));
    options.lockstep = chance(sim, 0.2);
    return tl_client_create_room(client, &options);
}

static tl_client_input disturb_room(simulation *sim, tl_client *client, const run *open)
{
    if (tl_room_is_paused(open->room) && chance(sim, 0.4))
        return tl_client_resume_room(client, open->name);
    if (!chance(sim, 0.1 * sim->roughness / sim->room_count))
        return 0;
    if (chance(sim, 0.5))
        return tl_client_reset_room(client, open->name, NULL);
    return (chance(sim, 0.7) ? tl_client_pause_room : tl_client_close_room)(client, open->name);
}

/* A mirror can be held against a world that stands still. In lockstep, that is one whose players have stopped. */
static tl_client_input still_room(tl_client *client, const run *open)
{
    if (tl_room_is_paused(open->room) != open->is_lockstep)
        return 0;
    return (open->is_lockstep ? tl_client_resume_room : tl_client_pause_room)(client, open->name);
}

void manage_rooms(simulation *sim, connection *backend)
{
    for (int i = 0; i < sim->room_count; i++) {
        const run *open = open_run_named(sim, room_name(i));
        if (open && sim->phase == STORM)
            track(sim, backend, CALL_OTHER, disturb_room(sim, backend->client, open));
        else if (open)
            track(sim, backend, CALL_OTHER, still_room(backend->client, open));
        else if (sim->phase == STORM && !(i == 0 && sim->server.has_main))
            track(sim, backend, CALL_OTHER, create_room(sim, backend->client, room_name(i)));
    }
}
