/* A room's checkpoint is two files: its scene, which is written once, and all the rest. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "internal.h"
#include "room/game.h"
#include "store/replace.h"
#include "store/save_file.h"

static const double interval = 4.5; /* s. With the time to write it, a checkpoint is then never 5 s old. */

struct tl_checkpoints {
    tl_archive *archive;
    uint64_t serial;
    Tl__CreateRoom *order;
    double next;
    bool is_stale;
    atomic_bool is_waiting; /* For the scribe, so that another would only pile up. */
    atomic_bool has_failed; /* The last was not written, so another is due though nothing has changed. */

    /* The scribe's, while a checkpoint is waiting: */
    ProtobufCBinaryData scene; /* Until it has been written. */
    bool has_lost_scene;       /* Somebody has removed its file, without which the other is of no use. */
};

tl_checkpoint_path tl_checkpoint_file(const tl_archive *archive, uint64_t serial, const char *suffix)
{
    tl_checkpoint_path path;
    (void)snprintf(path.text, sizeof path.text, "%s/%016" PRIx64 "%s", archive->options.checkpoints, serial, suffix);
    return path;
}

void tl_checkpoint_remove(const tl_archive *archive, uint64_t serial)
{
    (void)unlink(tl_checkpoint_file(archive, serial, TL_ROOM_SUFFIX).text);
    (void)unlink(tl_checkpoint_file(archive, serial, TL_SCENE_SUFFIX).text);
}

static bool take_folder(tl_archive *archive, tl_error *error)
{
    const char *path = archive->options.checkpoints;
    if ((mkdir(path, ACCESSPERMS) != 0 && errno != EEXIST) ||
        (archive->folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC)) < 0)
        return tl_fail_with_errno(error);
    if (flock(archive->folder, LOCK_EX | LOCK_NB) != 0)
        return tl_fail(error, "another server keeps its checkpoints there");
    return tl_file_can_replace(tl_checkpoint_file(archive, 0, TL_ROOM_SUFFIX).text, error);
}

bool tl_open_checkpoints(tl_archive *archive, tl_error *error)
{
    tl_error cause;
    if (!take_folder(archive, &cause))
        return tl_fail(error, "cannot keep checkpoints in %s: %s", archive->options.checkpoints, cause.message);
    archive->checkpoint_scribe = tl_scribe_create(archive->folder, !archive->options.driver);
    return true;
}

/* The scribe's errands */

static bool write_files(tl_checkpoints *room, ProtobufCBinaryData checkpoint, tl_compressor *compressor,
                        tl_error *error)
{
    tl_checkpoint_path scene = tl_checkpoint_file(room->archive, room->serial, TL_SCENE_SUFFIX);
    room->has_lost_scene = !room->scene.data && access(scene.text, F_OK) != 0;
    if (room->has_lost_scene)
        return tl_fail(error, "its " TL_SCENE_SUFFIX " file: %s", strerror(errno));
    if (room->scene.data && !tl_save_file_write_packed(scene.text, room->scene, compressor, error))
        return false;
    free(room->scene.data);
    room->scene.data = NULL;
    return tl_save_file_write_packed(tl_checkpoint_file(room->archive, room->serial, TL_ROOM_SUFFIX).text, checkpoint,
                                     compressor, error);
}

/* A full disk fails every room every few seconds, so only the first to fail and the last to recover are told of. */
static void note_failure(tl_checkpoints *room, const tl_error *error)
{
    tl_archive *archive = room->archive;
    archive->failures++;
    if (!atomic_exchange(&room->has_failed, true) && archive->failing_rooms++ == 0)
        tl_complain(archive, "cannot write a checkpoint of room %s in %s: %s; the last good one stays",
                    room->order->room, archive->options.checkpoints, error->message);
}

static void note_success(tl_checkpoints *room)
{
    tl_archive *archive = room->archive;
    archive->checkpoints++;
    if (atomic_exchange(&room->has_failed, false) && --archive->failing_rooms == 0)
        tl_complain(archive, "checkpoints are being written again");
}

static void write_checkpoint(const tl_errand *errand, tl_compressor *compressor)
{
    tl_checkpoints *room = errand->subject;
    tl_error error;
    if (write_files(room, errand->bytes, compressor, &error))
        note_success(room);
    else
        note_failure(room, &error);
    room->is_waiting = false;
}

static void forget_room(const tl_errand *errand, tl_compressor *compressor)
{
    (void)compressor;
    tl_checkpoints *room = errand->subject;
    room->archive->failing_rooms -= room->has_failed;
    tl__create_room__free_unpacked(room->order, NULL);
    free(room->scene.data);
    free(room);
}

static void remove_files(const tl_errand *errand, tl_compressor *compressor)
{
    const tl_checkpoints *room = errand->subject;
    tl_checkpoint_remove(room->archive, room->serial);
    forget_room(errand, compressor);
}

/* The room's side */

static void take_checkpoint(tl_checkpoints *room, tl_moment *moment)
{
    room->next = moment->now + interval;
    room->is_stale = false;
    Tl__Checkpoint checkpoint = TL__CHECKPOINT__INIT;
    checkpoint.order = room->order;
    checkpoint.room = tl_moment_save(moment);
    if (!checkpoint.room)
        return;
    if (!room->is_waiting && room->has_lost_scene)
        room->scene = tl_pack(&tl_room_scene(moment->room)->base);
    room->is_waiting = true;
    tl_scribe_give(room->archive->checkpoint_scribe,
                   (tl_errand){write_checkpoint, room, .bytes = tl_pack(&checkpoint.base)});
}

tl_checkpoints *tl_checkpoints_begin(tl_archive *archive, uint64_t serial, const Tl__CreateRoom *order, bool is_written,
                                     tl_moment *moment)
{
    tl_checkpoints *room = tl_allocate(1, sizeof *room);
    room->archive = archive;
    room->serial = serial;
    room->order = tl_message_copy(&order->base);
    room->next = moment->now + interval;
    if (is_written)
        return room;
    room->scene = tl_pack(&tl_room_scene(moment->room)->base);
    take_checkpoint(room, moment);
    return room;
}

void tl_checkpoints_note(tl_checkpoints *room, bool has_changed, tl_moment *moment)
{
    room->is_stale |= has_changed;
    bool is_due = moment->now >= room->next && !room->is_waiting && (room->is_stale || room->has_failed);
    if (is_due && !tl_room_ending(moment->room))
        take_checkpoint(room, moment);
}

void tl_checkpoints_end(tl_checkpoints *room, tl_moment *moment)
{
    bool goes_on = room->archive->is_preserving && !tl_room_ending(moment->room);
    if (goes_on)
        take_checkpoint(room, moment);
    tl_scribe_give(room->archive->checkpoint_scribe, (tl_errand){.run = goes_on ? forget_room : remove_files, room});
}
