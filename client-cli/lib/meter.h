/* Measures a connection: its bytes, and by pings that the server echoes, its round trip and its losses. */
#ifndef TL_CLIENT_METER_H
#define TL_CLIENT_METER_H

#include <stdbool.h>

#include "wire/link.h"

enum { TL_OPEN_PINGS = 8 };

/* Of one direction. */
typedef struct tl_flow {
    uint64_t bytes, datagrams;
    uint64_t bytes_then; /* When `byte_rate` was last brought up to date. */
    double byte_rate;
    uint64_t sent_then, heard_then; /* Datagrams, as of the last echo. */
    double sent, lost;              /* Sums in which the past fades. */
} tl_flow;

/* Zero is the start. */
typedef struct tl_meter {
    tl_link link;
    tl_flow in, out;
    double rates_time;
    bool pings;
    double next_ping;
    uint32_t last_ping, last_echo;
    struct {
        double time;
        uint64_t datagrams;
    } open[TL_OPEN_PINGS];
    bool has_counts; /* From an echo of this epoch. */
    double round_trip;
} tl_meter;

/* Returns a link that counts what is sent on to `link`. The meter must stay where it is. */
tl_link tl_meter_wrap(tl_meter *meter, tl_link link);

void tl_meter_note_arrival(tl_meter *meter, tl_channel channel, size_t size);

/* For an input that is about to be sent. Puts a ping in it, if one is due. */
void tl_meter_note_input(tl_meter *meter, Tl__Input *input, double now);

void tl_meter_take_echo(tl_meter *meter, const Tl__Echo *echo, double now);

double tl_flow_loss(const tl_flow *flow);

#endif
