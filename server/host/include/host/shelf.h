/* The scenes that a server offers, as files. Each room reads its own afresh. */
#ifndef TL_HOST_SHELF_H
#define TL_HOST_SHELF_H

#include <pthread.h>

#include "import/scene_file.h"
#include "lobby/lobby.h"

/* All that it points to must outlive it. */
typedef struct tl_shelf {
    const char *path; /* Of a folder, or of the one scene. */
    bool is_folder;
    tl_overrides overrides; /* A room's own come after these. */
    tl_room_options options;
    pthread_mutex_t lock; /* Scene files are read by one thread at a time, as assimp's log and errors are global. */
} tl_shelf;

/* The caller closes the room through the source. */
bool tl_shelf_open(tl_shelf *shelf, const Tl__CreateRoom *order, tl_opened_room *opened, tl_located_error *error);

tl_room_source tl_shelf_source(tl_shelf *shelf);

#endif
