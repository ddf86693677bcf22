/* What Linux tells about a socket. The server and the load tester ask, and the client library does not. */
#include <linux/sock_diag.h>

#include "host.h"

size_t tl_udp_receive_buffer(const tl_udp *udp)
{
    int size = 0;
    getsockopt(udp->host->socket, SOL_SOCKET, SO_RCVBUF, &size, &(socklen_t){sizeof size});
    return (size_t)size;
}

uint32_t tl_socket_drops(int socket)
{
    uint32_t memory[SK_MEMINFO_VARS] = {0};
    getsockopt(socket, SOL_SOCKET, SO_MEMINFO, memory, &(socklen_t){sizeof memory});
    return memory[SK_MEMINFO_DROPS];
}

static uint32_t take(enet_uint32 *counter)
{
    uint32_t count = *counter;
    *counter = 0;
    return count;
}

void tl_udp_count_traffic(tl_udp *udp, tl_udp_traffic *sum)
{
    sum->received_bytes += take(&udp->host->totalReceivedData);
    sum->received_datagrams += take(&udp->host->totalReceivedPackets);
    sum->sent_bytes += take(&udp->host->totalSentData);
    sum->sent_datagrams += take(&udp->host->totalSentPackets);

    uint32_t drops = tl_socket_drops(udp->host->socket);
    sum->overflows += drops - udp->counted_overflows;
    udp->counted_overflows = drops;
}
