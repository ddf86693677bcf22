/* An IPv4 address with a port. */
#ifndef TL_WIRE_ADDRESS_H
#define TL_WIRE_ADDRESS_H

#include <stdint.h>

#include "proto/error.h"

typedef struct tl_address {
    uint8_t host[4];
    uint16_t port;
} tl_address;

/* Reads "HOST:PORT". A HOST that is a name, other than "localhost", is looked up, which blocks. The first refuses such
 * a name unless `look_up` is set. */
bool tl_address_read(const char *text, bool look_up, tl_address *address, tl_error *error);
bool tl_address_parse(const char *text, tl_address *address, tl_error *error);
bool tl_address_is_loopback(tl_address address);

typedef struct tl_address_text {
    char text[sizeof "255.255.255.255:65535"];
} tl_address_text;

tl_address_text tl_address_format(tl_address address);

#endif
