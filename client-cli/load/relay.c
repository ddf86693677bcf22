#include "relay.h"

#include <errno.h>
#include <netinet/in.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>
#include <sys/socket.h>
#include <unistd.h>

enum { MAX_HELD = 1 << 16, MAX_READS = 1024, LARGEST_DATAGRAM = 4096 };

typedef struct held {
    TAILQ_ENTRY(held) link;
    double due;
    int exit; /* A socket. */
    size_t size;
    uint8_t data[];
} held;

struct tl_relay {
    int inner, outer; /* Sockets, toward the tester and the server. */
    bool met_tester;
    tl_impairment impairment;
    tl_dice dice;
    TAILQ_HEAD(held_list, held) queue; /* By when they are due. */
    size_t held_count;
    uint64_t overflows;
    uint32_t counted_drops;
};

static int open_socket(void)
{
    int descriptor = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (descriptor >= 0)
        setsockopt(descriptor, SOL_SOCKET, SO_RCVBUF, &(int){TL_SOCKET_BUFFER}, sizeof(int));
    return descriptor;
}

tl_relay *tl_relay_create(tl_address server, tl_impairment impairment, tl_dice dice, tl_error *error)
{
    tl_relay *relay = tl_allocate(1, sizeof *relay);
    *relay = (tl_relay){.inner = open_socket(), .outer = open_socket(), .impairment = impairment, .dice = dice};
    TAILQ_INIT(&relay->queue);
    struct sockaddr_in near = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    struct sockaddr_in far = {.sin_family = AF_INET, .sin_port = htons(server.port)};
    memcpy(&far.sin_addr, server.host, sizeof server.host);
    if (relay->inner >= 0 && relay->outer >= 0 && bind(relay->inner, (struct sockaddr *)&near, sizeof near) == 0 &&
        connect(relay->outer, (struct sockaddr *)&far, sizeof far) == 0)
        return relay;
    tl_fail(error, "cannot open a socket for the simulated network: %s", strerror(errno));
    tl_relay_destroy(relay);
    return NULL;
}

void tl_relay_destroy(tl_relay *relay)
{
    if (!relay)
        return;
    for (held *datagram = TAILQ_FIRST(&relay->queue), *next; datagram; datagram = next) {
        next = TAILQ_NEXT(datagram, link);
        free(datagram);
    }
    close(relay->inner);
    close(relay->outer);
    free(relay);
}

tl_address tl_relay_address(const tl_relay *relay)
{
    struct sockaddr_in near = {0};
    getsockname(relay->inner, (struct sockaddr *)&near, &(socklen_t){sizeof near});
    return (tl_address){{127, 0, 0, 1}, ntohs(near.sin_port)};
}

static void hold(tl_relay *relay, int exit, const uint8_t *data, size_t size, double now)
{
    if (relay->held_count == MAX_HELD) {
        relay->overflows++;
        return;
    }
    held *datagram = tl_allocate(1, sizeof *datagram + size);
    datagram->due = now + relay->impairment.delay + tl_roll(&relay->dice, 0, relay->impairment.jitter);
    datagram->exit = exit;
    datagram->size = size;
    memcpy(datagram->data, data, size);
    relay->held_count++;

    held *before = TAILQ_LAST(&relay->queue, held_list);
    while (before && before->due > datagram->due)
        before = TAILQ_PREV(before, held_list, link);
    if (before)
        TAILQ_INSERT_AFTER(&relay->queue, before, datagram, link);
    else
        TAILQ_INSERT_HEAD(&relay->queue, datagram, link);
}

static void take_in(tl_relay *relay, int entrance, int exit, double now)
{
    for (int i = 0; i < MAX_READS; i++) {
        uint8_t data[LARGEST_DATAGRAM];
        struct sockaddr_in sender;
        ssize_t size =
            recvfrom(entrance, data, sizeof data, 0, (struct sockaddr *)&sender, &(socklen_t){sizeof sender});
        if (size < 0)
            return;
        if (entrance == relay->inner && !relay->met_tester)
            relay->met_tester = connect(entrance, (struct sockaddr *)&sender, sizeof sender) == 0;
        if (tl_roll(&relay->dice, 0, 1) >= relay->impairment.loss)
            hold(relay, exit, data, (size_t)size, now);
    }
}

void tl_relay_pump(tl_relay *relay, double now)
{
    take_in(relay, relay->inner, relay->outer, now);
    take_in(relay, relay->outer, relay->inner, now);
    for (held *datagram = TAILQ_FIRST(&relay->queue), *next; datagram && datagram->due <= now; datagram = next) {
        next = TAILQ_NEXT(datagram, link);
        send(datagram->exit, datagram->data, datagram->size, 0);
        TAILQ_REMOVE(&relay->queue, datagram, link);
        relay->held_count--;
        free(datagram);
    }
}

uint64_t tl_relay_take_overflows(tl_relay *relay)
{
    uint32_t drops = tl_socket_drops(relay->inner) + tl_socket_drops(relay->outer);
    uint64_t overflows = relay->overflows + (drops - relay->counted_drops);
    relay->counted_drops = drops;
    relay->overflows = 0;
    return overflows;
}
