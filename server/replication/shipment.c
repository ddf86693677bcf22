#include "replication/shipment.h"

enum { PART_BYTES = TL_MAX_PAYLOAD - 32 }; /* With the other fields, a part fits a datagram. */

tl_shipment tl_shipment_make(tl_link link)
{
    return (tl_shipment){.link = link, .pace = tl_pace_make(TL_CHANNEL_GEOMETRY)};
}

/* The same hash means the same bytes, so one that is half sent goes on where it was. */
void tl_shipment_use(tl_shipment *shipment, tl_catalog *catalog)
{
    tl_catalog_return(shipment->catalog, shipment->current);
    shipment->current = NULL;
    shipment->catalog = catalog;
}

bool tl_shipment_add(tl_shipment *shipment, uint64_t hash)
{
    if (shipment->count == TL_WINDOW_COUNT)
        return false;
    shipment->hashes[(shipment->first + shipment->count++) % TL_WINDOW_COUNT] = hash;
    return true;
}

static void send_part(tl_shipment *shipment)
{
    Tl__GeometryPart part = TL__GEOMETRY_PART__INIT;
    TL_PUT(part, hash, shipment->hashes[shipment->first]);
    if (!shipment->current)
        shipment->current = tl_catalog_borrow(shipment->catalog, part.hash);
    if (shipment->current) {
        ProtobufCBinaryData whole = shipment->current->packed;
        size_t left = whole.len - shipment->sent;
        TL_PUT(part, size, whole.len);
        part.has_data = true;
        part.data = (ProtobufCBinaryData){left < PART_BYTES ? left : PART_BYTES, whole.data + shipment->sent};
    }
    TL_SEND_TO_CLIENT(&shipment->link, TL_CHANNEL_GEOMETRY, GEOMETRY, geometry, &part);
    shipment->pace.allowance -= (double)tl_nested_size(&part.base);
    shipment->sent += part.data.len;
    if (shipment->sent < part.size)
        return;

    tl_catalog_return(shipment->catalog, shipment->current);
    shipment->current = NULL;
    shipment->sent = 0;
    shipment->first = (shipment->first + 1) % TL_WINDOW_COUNT;
    shipment->count--;
}

void tl_shipment_send(tl_shipment *shipment, double now)
{
    while (shipment->count > 0 && tl_pace_allows(&shipment->pace, &shipment->link, now))
        send_part(shipment);
}
