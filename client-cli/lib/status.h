#ifndef TL_CLIENT_STATUS_H
#define TL_CLIENT_STATUS_H

#include "thrustline/client.h"
#include "wire.pb-c.h"

void tl_status_receive(tl_client *client, const Tl__Status *message);

#endif
