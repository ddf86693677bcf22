/* Rooms from the checkpoints that a server finds as it starts. */
#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "internal.h"
#include "proto/names.h"
#include "proto/text.h"
#include "store/replace.h"
#include "store/save_file.h"

typedef struct resumption {
    tl_archive *archive;
    tl_resumed_room *take;
    void *context;
    tl_names rooms; /* Those that have been resumed. */
    tl_pool names;
} resumption;

/* 0 unless the name is a serial and that suffix. */
static uint64_t serial_of(const char *file, const char *suffix)
{
    size_t digits = strspn(file, "0123456789abcdef");
    uint64_t serial = digits == 16 && strcmp(file + digits, suffix) == 0 ? strtoull(file, NULL, 16) : 0;
    return serial <= INT64_MAX ? serial : 0; /* The serials of later rooms must have space to rise. */
}

/* Opening a pipe would wait for ever. */
static void *read_file(tl_checkpoint_path path, const ProtobufCMessageDescriptor *descriptor, tl_pool *pool,
                       tl_error *error)
{
    struct stat status;
    if (stat(path.text, &status) != 0 || S_ISREG(status.st_mode))
        return tl_save_file_read(path.text, descriptor, pool, error);
    tl_fail(error, "is not a regular file");
    return NULL;
}

static Tl__Checkpoint *read_checkpoint(const tl_archive *archive, uint64_t serial, tl_pool *pool, tl_error *error)
{
    Tl__Checkpoint *checkpoint =
        read_file(tl_checkpoint_file(archive, serial, TL_ROOM_SUFFIX), &tl__checkpoint__descriptor, pool, error);
    if (!checkpoint)
        return NULL;
    const Tl__CreateRoom *order = checkpoint->order;
    if (!checkpoint->room || !order || !order->room || !order->scene || !tl_text_is_printable(order->room) ||
        (order->lockstep && !(order->lockstep->players > 0 && order->lockstep->timeout > 0))) {
        tl_fail(error, "is not a checkpoint");
        return NULL;
    }
    tl_error cause;
    checkpoint->room->scene =
        read_file(tl_checkpoint_file(archive, serial, TL_SCENE_SUFFIX), &tl__scene__descriptor, pool, &cause);
    if (!checkpoint->room->scene)
        tl_fail(error, "its " TL_SCENE_SUFFIX " file: %s", cause.message);
    return checkpoint->room->scene ? checkpoint : NULL;
}

/* A crash in the middle of a reset leaves two of one name, of which the newer has had its turn by now. */
static bool resume_room(resumption *all, uint64_t serial, tl_pool *pool, tl_error *error)
{
    const Tl__Checkpoint *checkpoint = read_checkpoint(all->archive, serial, pool, error);
    if (!checkpoint)
        return false;
    const Tl__CreateRoom *order = checkpoint->order;
    if (tl_names_find(&all->rooms, order->room)) {
        tl_checkpoint_remove(all->archive, serial);
        return true;
    }
    tl_opened_room opened = {.scene = order->scene};
    opened.room = tl_room_restore(checkpoint->room, &all->archive->options.room_options, &(bool){0}, error);
    if (!opened.room)
        return false;
    tl_names_put(&all->rooms, tl_pool_keep(&all->names, order->room), 1);
    all->take(all->context, order, tl_keep_room(all->archive, order, opened, &(tl_resumed){serial, *pool}));
    *pool = (tl_pool){0};
    return true;
}

static void take_file(resumption *all, const char *file)
{
    tl_archive *archive = all->archive;
    uint64_t serial = serial_of(file, TL_ROOM_SUFFIX), scene = serial_of(file, TL_SCENE_SUFFIX);
    bool is_orphan =
        scene && access(tl_checkpoint_file(archive, scene, TL_ROOM_SUFFIX).text, F_OK) != 0 && errno == ENOENT;
    if (is_orphan || fnmatch(TL_DRAFT_PREFIX "*", file, 0) == 0)
        (void)unlinkat(archive->folder, file, 0);
    if (!serial)
        return;
    archive->last_serial = serial > archive->last_serial ? serial : archive->last_serial;
    tl_pool pool = {0};
    tl_error error;
    if (!resume_room(all, serial, &pool, &error))
        tl_complain(archive, "cannot resume %s/%s: %s", archive->options.checkpoints, file,
                    tl_error_format(&error).text);
    tl_pool_free(&pool);
}

void tl_archive_resume(tl_archive *archive, tl_resumed_room *take, void *context)
{
    struct dirent **entries = NULL;
    int count = archive->options.checkpoints ? scandir(archive->options.checkpoints, &entries, NULL, alphasort) : 0;
    resumption all = {archive, take, context, {0}, {0}};
    for (int i = count; i > 0; i--) {
        take_file(&all, entries[i - 1]->d_name);
        free(entries[i - 1]);
    }
    free(entries);
    tl_names_free(&all.rooms);
    tl_pool_free(&all.names);
}
