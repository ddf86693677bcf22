#include "own.h"

#include <stdlib.h>
#include <string.h>

#include "proto/potentials.h"
#include "room/views.h"

enum { FAREWELLS = 8 };

struct tl_own {
    uint32_t held[TL_MAX_OWN_BODIES]; /* Ids. The player may have let go of some since. */
    size_t held_count;
    int farewells; /* How many more times to say that there are no bodies. */
    tl_pool pool;
};

tl_own *tl_own_create(void)
{
    return tl_allocate(1, sizeof(tl_own));
}

void tl_own_destroy(tl_own *own)
{
    if (own)
        tl_pool_free(&own->pool);
    free(own);
}

static bool sees(const tl_room *room, const tl_player *self, uint32_t id)
{
    return id && tl_room_sight(room, self) >> tl_room_body_group(room, id) & 1;
}

Tl__Scene *tl_own_setting(tl_own *own, const tl_room *room, const tl_player *self)
{
    const Tl__Scene *scene = tl_room_scene(room);
    Tl__Scene *setting = tl_pool_message(&own->pool, &tl__scene__descriptor);
    TL_PUT(*setting, rate, scene->rate);
    TL_PUT(*setting, sleep, scene->sleep);
    setting->gravity = scene->gravity;
    setting->n_gravity = scene->n_gravity;
    setting->bounds = scene->bounds;
    setting->limits = scene->limits;
    setting->layers = scene->layers;
    setting->n_layers = scene->n_layers;
    setting->parameters = scene->parameters;
    setting->n_parameters = scene->n_potentials > 0 ? scene->n_parameters : 0;
    setting->potentials = tl_pool_allocate(&own->pool, scene->n_potentials, sizeof(Tl__Potential *));
    for (size_t i = 0; i < scene->n_potentials; i++) {
        const char *carrier = tl_carrier_name(scene->potentials[i]);
        if (!carrier || sees(room, self, tl_room_body_named(room, carrier)))
            setting->potentials[setting->n_potentials++] = scene->potentials[i];
    }
    return tl__scene__get_packed_size(setting) <= TL_MAX_MESSAGE / 2 ? setting : NULL;
}

static void forget_released(tl_own *own, const tl_room *room, const tl_player *self)
{
    size_t kept = 0;
    for (size_t i = 0; i < own->held_count; i++)
        if (tl_room_body_holder(room, own->held[i]) == self->id)
            own->held[kept++] = own->held[i];
    own->held_count = kept;
}

void tl_own_note_orders(tl_own *own, const tl_controls *controls, const tl_player *self)
{
    forget_released(own, controls->room, self);
    for (size_t i = 0; i < controls->order_count && own->held_count < TL_MAX_OWN_BODIES; i++) {
        uint32_t id = tl_room_driven_body(controls->room, controls->orders[i].command);
        bool is_new = id && tl_room_body_holder(controls->room, id) == self->id;
        for (size_t n = 0; n < own->held_count; n++)
            is_new &= own->held[n] != id;
        if (is_new)
            own->held[own->held_count++] = id;
    }
}

static void add_hold_ends(Tl__OwnBody *body, const tl_settings *settings, tl_pool *pool)
{
    body->hold_ends = tl_pool_allocate(pool, settings->count, sizeof(Tl__HoldEnd *));
    for (const tl_setting *setting = settings->items; setting && setting < settings->items + settings->count;
         setting++) {
        if (setting->body != body->id || setting->until == UINT64_MAX)
            continue;
        Tl__HoldEnd *end = tl_pool_message(pool, &tl__hold_end__descriptor);
        TL_PUT(*end, tick, setting->until);
        end->command = tl_command_with_values(setting->command, setting->then, pool);
        body->hold_ends[body->n_hold_ends++] = end;
    }
}

static bool sees_all(const tl_room *room, const tl_player *self, const Tl__OwnState *state)
{
    bool all = true;
    for (size_t i = 0; i < state->n_bodies; i++)
        all &= sees(room, self, state->bodies[i]->id);
    for (size_t i = 0; i < state->n_joints; i++) {
        uint32_t a = state->joints[i]->a->body;
        all &= (!a || sees(room, self, a)) && sees(room, self, state->joints[i]->b->body);
    }
    return all;
}

/* A body is left out, with all that is joined to it, if the player may not see them or they overfill the datagram. */
static void add_body(Tl__Snapshot *snapshot, uint32_t id, const tl_controls *controls, const tl_player *self,
                     tl_pool *pool)
{
    Tl__OwnState *state = snapshot->own, before = *state;
    bool sound =
        tl_room_report_own(controls->room, id, TL_MAX_OWN_BODIES, pool, state) && sees_all(controls->room, self, state);
    for (size_t i = before.n_bodies; sound && i < state->n_bodies; i++)
        add_hold_ends(state->bodies[i], &controls->settings, pool);
    if (!sound || tl__snapshot__get_packed_size(snapshot) > TL_MAX_PAYLOAD)
        *state = before;
}

void tl_own_send(tl_own *own, const tl_controls *controls, const tl_player *self, tl_feed *feed, uint32_t epoch)
{
    const tl_room *room = controls->room;
    if (!tl_feed_can_spare(feed))
        return;
    tl_pool_clear(&own->pool);
    Tl__OwnBody *bodies[TL_MAX_OWN_BODIES];
    Tl__SavedJoint *joints[TL_MAX_OWN_BODIES];
    Tl__OwnState state = TL__OWN_STATE__INIT;
    state.bodies = bodies;
    state.joints = joints;
    TL_PUT(state, action, controls->receipt.action);
    TL_PUT(state, still_ticks, tl_room_tick(room) - tl_room_world_tick(room));
    TL_PUT(state, paused, tl_room_is_paused(room));
    Tl__Snapshot snapshot = TL__SNAPSHOT__INIT;
    TL_PUT(snapshot, epoch, epoch);
    TL_PUT(snapshot, tick, tl_room_tick(room));
    snapshot.own = &state;

    for (size_t i = 0; i < self->body_count && i < TL_MAX_OWN_BODIES; i++)
        add_body(&snapshot, self->bodies[i], controls, self, &own->pool);
    for (size_t i = 0; i < own->held_count; i++)
        add_body(&snapshot, own->held[i], controls, self, &own->pool);
    if (state.n_bodies == 0 && own->farewells == 0)
        return;
    own->farewells = state.n_bodies > 0 ? FAREWELLS : own->farewells - 1;
    tl_feed_send_aside(feed, &snapshot);
}
