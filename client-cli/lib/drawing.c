/* The public calls that tell of one frame, and of the state of the connection. */
#include <math.h>

#include "connection.h"
#include "track.h"

static bool is_drawing(const tl_client *client)
{
    return client->mirror.whole && client->clock.started;
}

static double server_tick_at(const tl_client *client, double now)
{
    if (!is_drawing(client))
        return (double)tl_client_tick(client);
    double tick = tl_clock_arriving(&client->clock, now) + client->meter.round_trip / 2 * client->clock.rate;
    return fmax(tick, (double)client->mirror.tick);
}

void tl_connection_begin_frame(tl_client *client, double now)
{
    client->frame_tick = server_tick_at(client, now);
    if (!is_drawing(client))
        return;
    if (client->mirror.keeps_tracks)
        tl_playback_advance(&client->playback, &client->clock, &client->mirror, now);
    if (client->predictor && client->state == TL_CONNECTION_PLAYING)
        tl_predictor_advance(client->predictor, client, tl_clock_present(&client->clock, now), now);
}

static void put_state(tl_client_body *body, const tl_kinematics *state, uint64_t tick)
{
    tl_mirror_put_state(body, state);
    body->tick = tick;
}

tl_client_source tl_client_draw_body(const tl_client *client, uint32_t id, tl_client_body *body)
{
    if (!client || !body)
        return TL_CLIENT_NO_BODY;
    size_t index = tl_mirror_find_id(&client->mirror, id);
    if (!tl_mirror_read(&client->mirror, index, body))
        return TL_CLIENT_NO_BODY;
    tl_kinematics state;
    uint64_t tick;
    if (client->predictor && tl_predictor_draw(client->predictor, id, &state, &tick)) {
        put_state(body, &state, tick);
        return TL_CLIENT_PREDICTED;
    }
    if (!client->playback.started)
        return TL_CLIENT_MIRRORED;
    body->tick = (uint64_t)tl_track_read(&client->mirror, tl_mirror_body_at(&client->mirror, index), &state);
    tl_mirror_put_state(body, &state);
    return TL_CLIENT_INTERPOLATED;
}

bool tl_client_predicted_body(const tl_client *client, uint32_t id, tl_client_body *body)
{
    tl_kinematics state;
    uint64_t tick;
    if (!client || !client->predictor || !tl_predictor_read(client->predictor, id, &state, &tick) ||
        !tl_client_body_by_id(client, id, body))
        return false;
    put_state(body, &state, tick);
    return true;
}

double tl_client_view_tick(const tl_client *client)
{
    return client && client->playback.started ? client->mirror.view : (double)tl_client_tick(client);
}

double tl_client_server_tick(const tl_client *client)
{
    return client ? fmax(client->frame_tick, (double)tl_client_tick(client)) : 0;
}

double tl_client_server_time(const tl_client *client)
{
    if (!client || !client->mirror.whole)
        return 0;
    double tick = tl_client_server_tick(client), whole = floor(tick);
    double run = tl_sheets_ticks_run(&client->sheets, (uint64_t)whole);
    return (run + (tl_client_paused(client) ? 0 : tick - whole)) / client->clock.rate;
}

tl_client_statistics tl_connection_statistics(const tl_client *client, double now)
{
    const tl_meter *meter = &client->meter;
    tl_client_statistics statistics = {
        .round_trip = meter->round_trip,
        .loss_in = tl_flow_loss(&meter->in),
        .loss_out = tl_flow_loss(&meter->out),
        .bytes_in = meter->in.bytes,
        .bytes_out = meter->out.bytes,
        .byte_rate_in = meter->in.byte_rate,
        .byte_rate_out = meter->out.byte_rate,
    };
    if (!is_drawing(client))
        return statistics;
    double rate = client->clock.rate;
    statistics.snapshot_age = (server_tick_at(client, now) - (double)client->mirror.tick) / rate;
    statistics.interpolation_delay = client->playback.delay / rate;
    if (client->predictor) {
        statistics.prediction_lead = client->clock.lead / rate;
        tl_predictor_report(client->predictor, &statistics);
    }
    return statistics;
}
