/* The least that a server on ENet can spend. It wakes once a tick, reads its inputs, throws them away and sends each
 * peer some zeros. Its clients are a second process, which behaves as the load tester's do.
 *
 *     fleet_floor CLIENTS SECONDS BYTES_OUT BYTES_IN INPUTS
 *
 * The last three are for each client and second, and bytes are UDP payload. It prints a line of JSON. */
#include <enet/enet.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "proto/clock.h"
#include "proto/memory.h"
#include "proto/number.h"
#include "wire/udp.h"

enum { RATE = 60, CLIENTS_A_SOCKET = 64, JOIN_TICKS = 20 * RATE, WARMUP_TICKS = RATE };
enum { ENET_HEADERS = 10 }; /* Of a datagram with one unsequenced packet. */

static const uint8_t zeros[TL_MAX_PAYLOAD];

typedef struct workload {
    double clients, seconds, bytes_out, bytes_in, inputs;
} workload;

static void sleep_until(double time)
{
    double seconds, fraction = modf(time, &seconds);
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &(struct timespec){(time_t)seconds, (long)(fraction * 1e9)}, NULL);
}

static size_t payload_of(double datagram_bytes)
{
    return (size_t)fmax(1, fmin(round(datagram_bytes) - ENET_HEADERS, TL_MAX_PAYLOAD));
}

/* The clients */

typedef struct player {
    tl_link link;
    double next_input;
} player;

static void play_squad(tl_udp *udp, player *squad, size_t count, const workload *work)
{
    tl_udp_event event;
    while (tl_udp_next(udp, &event))
        if (event.kind == TL_UDP_CONNECTED)
            ((player *)*event.user)->link = event.link;
    double now = tl_now();
    for (player *one = squad; one < squad + count; one++) {
        if (now < one->next_input)
            continue;
        one->next_input += 1 / work->inputs;
        if (one->link.peer)
            one->link.send(one->link.peer, TL_CHANNEL_STATE, zeros, payload_of(work->bytes_in / work->inputs));
    }
    tl_udp_flush(udp);
}

static _Noreturn void play(tl_address server, const workload *work, pid_t parent)
{
    size_t count = (size_t)work->clients, sockets = (count + CLIENTS_A_SOCKET - 1) / CLIENTS_A_SOCKET;
    player *players = tl_allocate(sockets * CLIENTS_A_SOCKET, sizeof *players);
    tl_udp **udps = tl_allocate(sockets, sizeof(tl_udp *));
    for (size_t i = 0; i < count; i++) {
        tl_udp **udp = &udps[i / CLIENTS_A_SOCKET];
        tl_error error;
        *udp = *udp ? *udp : tl_udp_open(CLIENTS_A_SOCKET, &error);
        if (!*udp || !tl_udp_dial(*udp, server, &players[i]))
            _exit(1);
        players[i].next_input = tl_now() + (double)i / work->clients / work->inputs;
    }
    while (getppid() == parent) {
        double began = tl_now();
        for (size_t i = 0; i < sockets; i++)
            play_squad(udps[i], &players[i * CLIENTS_A_SOCKET], CLIENTS_A_SOCKET, work);
        sleep_until(began + 0.001);
    }
    _exit(0);
}

/* The server */

static void tick(ENetHost *host, double bytes)
{
    ENetEvent event;
    while (enet_host_service(host, &event, 0) > 0)
        enet_packet_destroy(event.packet);
    int datagrams = (int)ceil(bytes / (TL_MAX_PAYLOAD + ENET_HEADERS));
    for (ENetPeer *peer = host->peers; peer < host->peers + host->peerCount; peer++)
        for (int i = 0; i < datagrams && peer->state == ENET_PEER_STATE_CONNECTED; i++)
            enet_peer_send(peer, TL_CHANNEL_STATE,
                           enet_packet_create(zeros, payload_of(bytes / datagrams), ENET_PACKET_FLAG_UNSEQUENCED));
    enet_host_flush(host);
}

static bool serve(ENetHost *host, const workload *work)
{
    for (int i = 0, settled = 0; i < JOIN_TICKS && settled < WARMUP_TICKS; i++) {
        sleep_until(tl_now() + 1.0 / RATE);
        tick(host, work->bytes_out / RATE);
        settled += host->connectedPeers == host->peerCount;
    }
    double start = tl_now(), ticks = ceil(work->seconds * RATE), sent = 0, received = 0;
    clock_t cpu_before = clock();
    for (int i = 1; i <= ticks; i++) {
        sleep_until(start + (double)i / RATE);
        host->totalSentData = host->totalReceivedData = 0;
        tick(host, work->bytes_out / RATE);
        sent += host->totalSentData;
        received += host->totalReceivedData;
    }
    double cpu_seconds = (double)(clock() - cpu_before) / CLOCKS_PER_SEC, client_ticks = ticks * work->clients;
    printf("{\"clients\": %zu, \"ticks_per_second\": %g, \"cpu_us_per_client_tick\": %g, "
           "\"received_bytes_per_second\": %g, \"sent_bytes_per_second\": %g}\n",
           host->connectedPeers, ticks / (tl_now() - start), 1e6 * cpu_seconds / client_ticks,
           RATE * sent / client_ticks, RATE * received / client_ticks);
    return host->connectedPeers == host->peerCount;
}

static bool read_workload(int argc, char **argv, workload *work)
{
    double *values[] = {&work->clients, &work->seconds, &work->bytes_out, &work->bytes_in, &work->inputs};
    bool sound = argc == 1 + sizeof values / sizeof *values;
    for (int i = 1; sound && i < argc; i++)
        sound = tl_number_parse(argv[i], values[i - 1]) && *values[i - 1] >= 1 && *values[i - 1] <= 1e7;
    return sound;
}

int main(int argc, char **argv)
{
    workload work;
    if (!read_workload(argc, argv, &work)) {
        fputs("usage: fleet_floor CLIENTS SECONDS BYTES_OUT BYTES_IN INPUTS\n", stderr);
        return 2;
    }
    ENetAddress loopback = {.host = htonl(INADDR_LOOPBACK)};
    ENetHost *host =
        enet_initialize() == 0 ? enet_host_create(&loopback, (size_t)work.clients, TL_CHANNEL_COUNT, 0, 0) : NULL;
    pid_t parent = getpid(), child = host ? fork() : -1;
    if (child < 0) {
        fputs("fleet_floor: cannot start a server for that many clients\n", stderr);
        return 1;
    }
    if (child == 0)
        play((tl_address){{127, 0, 0, 1}, host->address.port}, &work, parent);

    enet_socket_set_option(host->socket, ENET_SOCKOPT_RCVBUF, TL_SOCKET_BUFFER);
    enet_socket_set_option(host->socket, ENET_SOCKOPT_SNDBUF, TL_SOCKET_BUFFER);
    bool all_stayed = serve(host, &work);
    kill(child, SIGKILL);
    waitpid(child, NULL, 0);
    enet_host_destroy(host);
    return !all_stayed;
}
