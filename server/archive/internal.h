/* The archive's state, and what its files ask of each other. */
#ifndef TL_ARCHIVE_INTERNAL_H
#define TL_ARCHIVE_INTERNAL_H

#include <limits.h>
#include <stdatomic.h>
#include <sys/queue.h>
#include <uv.h>

#include "archive.pb-c.h"
#include "archive/archive.h"
#include "scribe.h"
#include "wire/link.h"

typedef struct tl_complaint {
    STAILQ_ENTRY(tl_complaint) link;
    tl_error error;
} tl_complaint;

struct tl_archive {
    tl_archive_options options;
    atomic_uint_fast64_t last_serial;
    bool is_preserving;

    /* Each has its own scribe, as a checkpoint waits for the disk. */
    tl_scribe *journal_scribe, *checkpoint_scribe;
    tl_chunk_file main_file; /* Open if the recording is one file. */
    int folder;              /* Of the checkpoints. It holds their lock. */
    size_t failing_rooms;    /* Those whose last checkpoint could not be written. The scribe's. */

    atomic_uint_fast64_t checkpoints, recorded_bytes, failures;
    atomic_size_t complaint_count;
    uv_mutex_t lock; /* Of the complaints. */
    STAILQ_HEAD(, tl_complaint) complaints;
};

/* A room between two turns, which is saved when that is first asked for. */
typedef struct tl_moment {
    const tl_archive *archive;
    const tl_room *room;
    double now;
    tl_pool pool;
    Tl__SavedRoom *saved;
    double cost; /* Of saving it, in s. */
} tl_moment;

/* archive.c */

/* Without its scene. NULL if its rules cannot be saved, which will end it. */
Tl__SavedRoom *tl_moment_save(tl_moment *moment);

/* From any thread. */
void tl_complain(tl_archive *archive, const char *format, ...) __attribute__((format(printf, 2, 3)));

typedef struct tl_resumed {
    uint64_t serial; /* Of its checkpoint. */
    tl_pool memory;  /* Holds its save, and is taken over. */
} tl_resumed;

/* `resumed` is NULL for a room of the inner source. */
tl_opened_room tl_keep_room(tl_archive *archive, const Tl__CreateRoom *order, tl_opened_room opened,
                            const tl_resumed *resumed);

/* journal.c: one run of a recording. */

typedef struct tl_journal tl_journal;

bool tl_open_recordings(tl_archive *archive, tl_error *error);

/* NULL if that room is not recorded. */
tl_journal *tl_journal_begin(tl_archive *archive, uint64_t serial, const Tl__CreateRoom *order, tl_moment *moment);
void tl_journal_note(tl_journal *journal, const tl_room_turn *turn, tl_moment *moment);
void tl_journal_end(tl_journal *journal, tl_moment *moment);

/* checkpoints.c: one room's. */

typedef struct tl_checkpoints tl_checkpoints;

bool tl_open_checkpoints(tl_archive *archive, tl_error *error);

typedef struct tl_checkpoint_path {
    char text[PATH_MAX];
} tl_checkpoint_path;

#define TL_ROOM_SUFFIX ".room"
#define TL_SCENE_SUFFIX ".scene"
tl_checkpoint_path tl_checkpoint_file(const tl_archive *archive, uint64_t serial, const char *suffix);
void tl_checkpoint_remove(const tl_archive *archive, uint64_t serial);

tl_checkpoints *tl_checkpoints_begin(tl_archive *archive, uint64_t serial, const Tl__CreateRoom *order, bool is_written,
                                     tl_moment *moment);
void tl_checkpoints_note(tl_checkpoints *room, bool has_changed, tl_moment *moment);
void tl_checkpoints_end(tl_checkpoints *room, tl_moment *moment);

#endif
