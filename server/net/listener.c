#include "net/listener.h"

enum { MAX_EVENTS = 8192 };

void tl_listener_pump(tl_udp *udp, tl_server *server, double now)
{
    tl_udp_event event;
    for (int i = 0; i < MAX_EVENTS && tl_udp_next(udp, &event); i++) {
        tl_session *session = *event.user;
        if (event.kind == TL_UDP_CONNECTED) {
            *event.user = tl_server_accept(server, event.link, now);
        } else if (session && event.kind == TL_UDP_RECEIVED) {
            tl_session_receive(session, event.channel, event.data, event.size);
        } else if (session) {
            tl_server_drop(server, session);
            *event.user = NULL;
        }
    }
}
