/* At a message's first fragment, ENet 1.3.17 sets aside a bit for each that it is told will follow, and counts that
 * toward no limit: up to 128 KiB for 25 bytes, from a client that has shown no token yet. */
#ifndef TL_WIRE_FRAGMENTS_H
#define TL_WIRE_FRAGMENTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Whether ENet would find in the datagram a fragment of a message that has more fragments than bytes. */
bool tl_has_false_fragment(const uint8_t *datagram, size_t size);

#endif
