/* The geometry that one client has asked for, on its way. */
#ifndef TL_REPLICATION_SHIPMENT_H
#define TL_REPLICATION_SHIPMENT_H

#include "replication/catalog.h"
#include "replication/pace.h"

typedef struct tl_shipment {
    tl_catalog *catalog;
    tl_link link;
    tl_pace pace;

    size_t first, count;
    tl_geometry *current; /* That of the first hash, once it has begun. */
    size_t sent;
    uint64_t hashes[TL_WINDOW_COUNT]; /* A ring. */
} tl_shipment;

tl_shipment tl_shipment_make(tl_link link);

/* It sends from this catalog, until it is given another. It must have NULL before that catalog or it is gone. */
void tl_shipment_use(tl_shipment *shipment, tl_catalog *catalog);

/* False if the client has overrun its window. */
bool tl_shipment_add(tl_shipment *shipment, uint64_t hash);

/* Sends the parts that are due. `now` is in seconds. */
void tl_shipment_send(tl_shipment *shipment, double now);

#endif
