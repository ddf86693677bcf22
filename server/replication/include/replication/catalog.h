/* What a room's bodies are, packed once for all of its clients. Geometry is kept apart, once for each hash. */
#ifndef TL_REPLICATION_CATALOG_H
#define TL_REPLICATION_CATALOG_H

#include "wire/link.h"

typedef struct tl_catalog tl_catalog;

typedef struct tl_geometry {
    uint64_t hash;
    ProtobufCBinaryData packed;
    size_t users;
    double reach; /* From its origin (m). */
} tl_geometry;

/* One body's. */
typedef struct tl_entry {
    ProtobufCBinaryData packed; /* A Descriptions of one. Several, end to end, are a Descriptions too. */
    double reach;               /* Of its shapes, from the body's origin (m). */
    size_t shape_count;
    tl_geometry *geometries[]; /* By shape. NULL for one that needs none. */
} tl_entry;

tl_catalog *tl_catalog_create(void);

/* After every entry has been dropped, and every geometry returned. */
void tl_catalog_destroy(tl_catalog *catalog);

/* Copies the body's geometry. The entry has yet to be written. */
tl_entry *tl_catalog_add(tl_catalog *catalog, const Tl__Body *body);
void tl_catalog_drop(tl_catalog *catalog, tl_entry *entry); /* Takes NULL too. */

/* Packs the body, which has the shapes that it was added with. */
void tl_entry_write(tl_entry *entry, uint32_t id, const Tl__Body *body);

/* A geometry lasts until it is returned, even if its bodies go. NULL if there is none with that hash. */
tl_geometry *tl_catalog_borrow(tl_catalog *catalog, uint64_t hash);
void tl_catalog_return(tl_catalog *catalog, tl_geometry *geometry); /* Takes NULL too. */

#endif
