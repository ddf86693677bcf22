/* Whatever a mirror shows of a body was true at the tick that it claims, and whatever a client draws is finite. */
#include <inttypes.h>
#include <string.h>

#include "simulation.h"

static tl_kinematics kinematics_of(const tl_client_body *body)
{
    tl_kinematics state = {.asleep = body->asleep, .frozen = body->frozen};
    memcpy(state.position, body->position, sizeof state.position);
    memcpy(state.rotation, body->rotation, sizeof state.rotation);
    memcpy(state.velocity, body->velocity, sizeof state.velocity);
    memcpy(state.angular_velocity, body->angular_velocity, sizeof state.angular_velocity);
    return state;
}

bool mirrors_moment(const tl_client_body *body, const moment *then)
{
    tl_kinematics state = kinematics_of(body);
    return body->id <= then->last_id && then->bodies[body->id] == hash_kinematics(&state);
}

/* In lockstep, a tick has a moment for each pass as well. */
static bool was_true(const run *in, const tl_client_body *body)
{
    for (size_t i = in->moments.count; i > 0; i--) {
        const moment *then = in->moments.items[i - 1];
        if (then->tick < body->tick)
            return false;
        if (then->tick == body->tick && mirrors_moment(body, then))
            return true;
    }
    return false;
}

void check_snapshot(simulation *sim, connection *viewer)
{
    const tl_client *client = viewer->client;
    const char *name = viewer->person->name;
    const run *in = run_shown_by(viewer);
    uint64_t tick = tl_client_tick(client);
    REQUIRE(sim, in, "%s shows a room that it was never in", name);
    REQUIRE(sim, tick + in->is_lockstep > viewer->last_snapshot, "%s has gone back to tick %" PRIu64, name, tick);
    viewer->last_snapshot = tick;
    count_kind encoding = client->options.plain ? PLAIN_SNAPSHOTS : PACKED_SNAPSHOTS;
    sim->counts[in->is_lockstep ? EXACT_SNAPSHOTS : encoding]++;
    tl_client_body body;
    for (size_t i = 0; tl_client_body_at(client, i, &body); i++) {
        REQUIRE(sim, was_true(in, &body), "at tick %" PRIu64 ", %s shows body %u (%s) as it was not at tick %" PRIu64,
                tick, name, body.id, body.name, body.tick);
        sim->counts[MIRRORED_BODIES]++;
        sim->counts[LAGGING_BODIES] += body.tick < tick;
    }
}

/* Any one body, and the player's own. */
void check_frame(simulation *sim, connection *viewer)
{
    tl_client *client = viewer->client;
    if (!(client->options.interpolate || client->options.predict) || tl_client_body_count(client) == 0)
        return;
    tl_connection_begin_frame(client, sim->now);
    tl_client_body body;
    tl_client_body_at(client, pick(sim, tl_client_body_count(client)), &body);
    tl_client_player self = tl_client_self(client);
    const uint32_t ids[] = {body.id, self.body_count ? self.bodies[0] : 0};
    for (size_t i = 0; i < 2 && tl_client_draw_body(client, ids[i], &body); i++) {
        tl_kinematics state = kinematics_of(&body);
        REQUIRE(sim, is_finite(&state), "%s draws body %u with a state that is not finite", viewer->person->name,
                body.id);
        sim->counts[DRAWN_BODIES]++;
    }
    tl_client_statistics all = tl_connection_statistics(client, sim->now);
    REQUIRE(sim,
            isfinite(tl_client_view_tick(client) + tl_client_server_time(client) + all.round_trip + all.loss_in +
                     all.loss_out + all.snapshot_age + all.interpolation_delay + all.prediction_lead +
                     all.peak_prediction_error),
            "%s has a clock or a statistic that is not finite", viewer->person->name);
}
