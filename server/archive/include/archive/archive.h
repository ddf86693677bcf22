/* Keeps a server's rooms on the disk: recordings of what they do, and checkpoints to resume them from.
 *
 * It stands between a source of rooms and the lobby. A room's own thread only packs bytes. Compressing and writing
 * them is left to threads of the archive's, and nothing that goes wrong there stops a room. */
#ifndef TL_ARCHIVE_ARCHIVE_H
#define TL_ARCHIVE_ARCHIVE_H

#include "room/source.h"

typedef struct tl_archive tl_archive;

/* Takes the place of the system's clocks and of the archive's threads, for a caller that must decide when things
 * happen. Nothing is then written but by tl_archive_write_next and tl_archive_finish, and only one thread may use the
 * archive. */
typedef struct tl_archive_driver {
    void *context;
    double (*clock)(void *context); /* Monotonic seconds. */
    double (*date)(void *context);  /* Seconds since 1970. */
} tl_archive_driver;

/* What it points to must outlive the archive. */
typedef struct tl_archive_options {
    const char *record;      /* A folder, for a file for each room; or a file, for the room "main"; or NULL. */
    const char *checkpoints; /* A folder, which is created if need be, or NULL. */
    tl_room_source source;
    tl_room_options room_options;    /* For the rooms that are resumed. */
    const tl_archive_driver *driver; /* Or NULL. */
} tl_archive_options;

/* Whether a path for `record` is a folder's, or by a last "/" asks for one to be created. */
bool tl_archive_names_folder(const char *path);

/* NULL if either place cannot be used. */
tl_archive *tl_archive_create(const tl_archive_options *options, tl_error *error);

/* Each waits until all has been written, so every room must have been closed. After the first, complaints can still be
 * taken. */
void tl_archive_finish(tl_archive *archive);
void tl_archive_destroy(tl_archive *archive);

/* With a driver: writes the next piece of the recordings, and of the checkpoints. False if neither had one waiting. */
bool tl_archive_write_next(tl_archive *archive);

/* The rooms that this source opens under a name are kept. */
tl_room_source tl_archive_source(tl_archive *archive);

/* Makes a room of the inner source into one of that. */
tl_opened_room tl_archive_adopt(tl_archive *archive, const Tl__CreateRoom *order, tl_opened_room opened);

/* Hands over each room that has a checkpoint, as one of that source. One that cannot be resumed gets a complaint, and
 * its files are left alone. */
typedef void tl_resumed_room(void *context, const Tl__CreateRoom *order, tl_opened_room opened);
void tl_archive_resume(tl_archive *archive, tl_resumed_room *take, void *context);

bool tl_archive_has_checkpoints(const tl_archive *archive);

/* From now on, a room that is closed gets a last checkpoint, where it would otherwise lose the one that it has. */
void tl_archive_preserve(tl_archive *archive);

/* Takes the oldest thing that has gone wrong and is yet to be told. While there is none, it costs next to nothing. */
bool tl_archive_take_complaint(tl_archive *archive, tl_error *complaint);

typedef struct tl_archive_counts {
    uint64_t checkpoints, recorded_bytes; /* Written. */
    uint64_t failures;
} tl_archive_counts;

tl_archive_counts tl_archive_count(const tl_archive *archive);

#endif
