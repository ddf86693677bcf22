#include "lobby/listener.h"

enum { MAX_EVENTS = 8192 };

void tl_listener_pump(tl_udp *udp, tl_lobby *lobby)
{
    tl_udp_event event;
    for (int i = 0; i < MAX_EVENTS && tl_udp_next(udp, &event); i++) {
        tl_guest *guest = *event.user;
        if (event.kind == TL_UDP_CONNECTED) {
            *event.user = tl_lobby_accept(lobby, event.link, tl_udp_cut);
        } else if (guest && event.kind == TL_UDP_RECEIVED) {
            tl_guest_receive(guest, event.channel, event.data, event.size);
        } else if (guest) {
            tl_guest_drop(guest);
            *event.user = NULL;
        }
    }
}
