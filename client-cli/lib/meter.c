#include "meter.h"

#include <math.h>

static const double ping_interval = 0.5, rate_interval = 0.5;    /* s */
static const double loss_memory = 0.9, round_trip_memory = 0.75; /* What is left of the past at each echo. */

static void send_counted(void *peer, tl_channel channel, const uint8_t *data, size_t size)
{
    tl_meter *meter = peer;
    meter->out.bytes += size;
    meter->out.datagrams += channel == TL_CHANNEL_STATE;
    meter->link.send(meter->link.peer, channel, data, size);
}

static size_t pass_on_backlog(void *peer, tl_channel channel)
{
    const tl_meter *meter = peer;
    return meter->link.backlog(meter->link.peer, channel);
}

static void pass_on_close(void *peer)
{
    const tl_meter *meter = peer;
    meter->link.close(meter->link.peer);
}

tl_link tl_meter_wrap(tl_meter *meter, tl_link link)
{
    meter->link = link;
    return (tl_link){meter, send_counted, pass_on_backlog, pass_on_close, link.overhead};
}

void tl_meter_note_arrival(tl_meter *meter, tl_channel channel, size_t size)
{
    meter->in.bytes += size;
    meter->in.datagrams += channel == TL_CHANNEL_STATE;
}

static void update_rate(tl_flow *flow, double seconds)
{
    flow->byte_rate = (double)(flow->bytes - flow->bytes_then) / seconds;
    flow->bytes_then = flow->bytes;
}

void tl_meter_note_input(tl_meter *meter, Tl__Input *input, double now)
{
    if (now - meter->rates_time >= rate_interval) {
        double seconds = meter->rates_time > 0 ? now - meter->rates_time : INFINITY;
        update_rate(&meter->in, seconds);
        update_rate(&meter->out, seconds);
        meter->rates_time = now;
    }
    if (!meter->pings || now < meter->next_ping)
        return;
    meter->next_ping = now + ping_interval;
    TL_PUT(*input, ping, ++meter->last_ping);
    meter->open[meter->last_ping % TL_OPEN_PINGS].time = now;
    meter->open[meter->last_ping % TL_OPEN_PINGS].datagrams = meter->out.datagrams;
}

/* A datagram that an echo has overtaken counts as lost, and is made up for at the next. */
static void count_losses(tl_flow *flow, uint64_t sent, uint64_t heard, bool has_counts)
{
    if (has_counts) {
        double more = (double)sent - (double)flow->sent_then;
        flow->sent = loss_memory * flow->sent + more;
        flow->lost = loss_memory * flow->lost + more - ((double)heard - (double)flow->heard_then);
    }
    flow->sent_then = sent;
    flow->heard_then = heard;
}

void tl_meter_take_echo(tl_meter *meter, const Tl__Echo *echo, double now)
{
    if (echo->ping <= meter->last_echo || echo->ping > meter->last_ping ||
        meter->last_ping - echo->ping >= TL_OPEN_PINGS)
        return;
    double took = now - meter->open[echo->ping % TL_OPEN_PINGS].time;
    meter->round_trip = took + (meter->last_echo ? round_trip_memory * (meter->round_trip - took) : 0);
    meter->last_echo = echo->ping;
    count_losses(&meter->out, meter->open[echo->ping % TL_OPEN_PINGS].datagrams, echo->heard, meter->has_counts);
    count_losses(&meter->in, echo->sent, meter->in.datagrams, meter->has_counts);
    meter->has_counts = true;
}

double tl_flow_loss(const tl_flow *flow)
{
    return flow->sent > 0 ? fmax(0, fmin(flow->lost / flow->sent, 1)) : 0;
}
