/* Writes one run of a recording. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "internal.h"
#include "proto/fields.h"

enum { MOST_TURN_BYTES = 1 << 20, MOST_BACKLOG = 256 << 20 };

/* s */
static const double flush_interval = 1, keyframe_interval = 10;

static const double keyframe_share = 0.005; /* Of a core, at most. A large room's keyframes come less often. */

struct tl_journal {
    tl_archive *archive;
    uint64_t run;
    char *room;
    atomic_bool has_failed;

    /* The room's: */
    ProtobufCBinaryData turns; /* Packed Turns, end to end, are Turns too. */
    size_t capacity;
    double next_flush, keyframe_time;
    uint64_t keyframe_tick;

    /* The scribe's: */
    char *path;
    tl_chunk_file own_file, *file; /* NULL until it is open. */
};

bool tl_archive_names_folder(const char *path)
{
    struct stat status;
    return (path[0] && path[strlen(path) - 1] == '/') || (stat(path, &status) == 0 && S_ISDIR(status.st_mode));
}

bool tl_open_recordings(tl_archive *archive, tl_error *error)
{
    const char *path = archive->options.record;
    bool is_folder = tl_archive_names_folder(path);
    tl_error cause;
    if (is_folder && ((mkdir(path, ACCESSPERMS) != 0 && errno != EEXIST) || access(path, W_OK | X_OK) != 0))
        return tl_fail(error, "cannot record in %s: %s", path, strerror(errno));
    if (!is_folder && !tl_chunk_file_open_to_append(&archive->main_file, path, &cause))
        return tl_fail(error, "cannot record to %s: %s", path, cause.message);
    archive->journal_scribe = tl_scribe_create(-1, !archive->options.driver);
    return true;
}

/* The scribe's errands */

static void give_up(tl_journal *journal, uint64_t tick, const char *cause)
{
    if (atomic_exchange(&journal->has_failed, true))
        return;
    journal->archive->failures++;
    tl_complain(journal->archive, "the recording of room %s in %s stops before tick %" PRIu64 ": %s", journal->room,
                journal->archive->options.record, tick, cause);
}

static bool open_file(tl_journal *journal, tl_error *error)
{
    if (!journal->file && tl_chunk_file_open_to_append(&journal->own_file, journal->path, error))
        journal->file = &journal->own_file;
    return journal->file != NULL;
}

static void write_chunk(const tl_errand *errand, tl_compressor *compressor)
{
    tl_journal *journal = errand->subject;
    if (journal->has_failed)
        return;
    tl_error error;
    bool is_open = open_file(journal, &error);
    uint64_t before = is_open ? journal->file->end : 0;
    if (is_open && tl_chunk_file_append(journal->file, errand->chunk, errand->bytes, compressor, &error))
        journal->archive->recorded_bytes += journal->file->end - before;
    else
        give_up(journal, errand->chunk.tick, error.message);
}

static void close_journal(const tl_errand *errand, tl_compressor *compressor)
{
    (void)compressor;
    tl_journal *journal = errand->subject;
    if (journal->file == &journal->own_file)
        tl_chunk_file_close(journal->file);
    free(journal->room);
    free(journal->path);
    free(journal);
}

/* The room's side */

static void give_chunk(tl_journal *journal, tl_chunk_kind kind, const tl_room *room, ProtobufCBinaryData bytes)
{
    tl_scribe *scribe = journal->archive->journal_scribe;
    if (tl_scribe_backlog(scribe) > MOST_BACKLOG)
        give_up(journal, tl_room_tick(room), "the disk cannot keep up");
    tl_chunk chunk = {.kind = kind, .run = journal->run, .tick = tl_room_tick(room)};
    tl_scribe_give(scribe, (tl_errand){write_chunk, journal, chunk, bytes});
}

static void flush_turns(tl_journal *journal, const tl_moment *moment)
{
    journal->next_flush = moment->now + flush_interval;
    if (journal->turns.len == 0)
        return;
    give_chunk(journal, TL_CHUNK_TURNS, moment->room, journal->turns);
    journal->turns = (ProtobufCBinaryData){0};
    journal->capacity = 0;
}

/* A save without the physics' own section could not go on exactly, so its hash stands alone. */
static void add_keyframe(tl_journal *journal, tl_moment *moment)
{
    flush_turns(journal, moment);
    Tl__SavedRoom *saved = tl_moment_save(moment);
    Tl__Keyframe keyframe = TL__KEYFRAME__INIT;
    TL_GIVE(keyframe, hash, tl_room_hash(moment->room));
    keyframe.room = saved && saved->has_physics ? saved : NULL;
    give_chunk(journal, keyframe.room ? TL_CHUNK_KEYFRAME : TL_CHUNK_HASH, moment->room, tl_pack(&keyframe.base));
    journal->keyframe_time = moment->now + moment->cost / keyframe_share;
    journal->keyframe_tick =
        tl_room_tick(moment->room) + (uint64_t)(keyframe_interval * tl_room_scene(moment->room)->rate);
}

/* The room's name keeps only what is safe in any file's. */
static char *path_in_folder(const char *folder, const char *room, uint64_t serial)
{
    char name[64], date[32], path[PATH_MAX];
    (void)snprintf(name, sizeof name, "%s", room);
    for (char *at = name; *at; at++)
        if (!strchr("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-", *at))
            *at = '_';
    (void)strftime(date, sizeof date, "%Y%m%dT%H%M%S",
                   gmtime_r(&(time_t){(time_t)(serial / 1000000)}, &(struct tm){0}));
    (void)snprintf(path, sizeof path, "%s/%s.%06dZ-%s.tlrec", folder, date, (int)(serial % 1000000), name);
    return tl_copy_text(path);
}

tl_journal *tl_journal_begin(tl_archive *archive, uint64_t serial, const Tl__CreateRoom *order, tl_moment *moment)
{
    bool has_one_file = archive->main_file.descriptor >= 0;
    if (has_one_file && strcmp(order->room, TL_MAIN_ROOM) != 0)
        return NULL;
    tl_journal *journal = tl_allocate(1, sizeof *journal);
    journal->archive = archive;
    journal->run = serial;
    journal->room = tl_copy_text(order->room);
    journal->file = has_one_file ? &archive->main_file : NULL;
    journal->path = has_one_file ? NULL : path_in_folder(archive->options.record, order->room, serial);

    Tl__RunHeading heading = TL__RUN_HEADING__INIT;
    heading.room = order->room;
    heading.scene_name = order->scene;
    heading.scene = (Tl__Scene *)tl_room_scene(moment->room);
    TL_GIVE(heading, date, (double)serial * 1e-6);
    TL_GIVE(heading, revision, tl_room_revision());
    give_chunk(journal, TL_CHUNK_HEADING, moment->room, tl_pack(&heading.base));
    add_keyframe(journal, moment);
    return journal;
}

static void add_turn(tl_journal *journal, const tl_room_turn *turn, tl_moment *moment)
{
    Tl__RecordedTurn message = TL__RECORDED_TURN__INIT;
    message.has_pass = message.pass = !turn->is_step;
    TL_GIVE(message, digest, tl_room_digest(moment->room));
    message.inputs = turn->count ? tl_pool_allocate(&moment->pool, turn->count, sizeof(Tl__RecordedInput *)) : NULL;
    for (; message.n_inputs < turn->count; message.n_inputs++) {
        Tl__RecordedInput *input = tl_pool_message(&moment->pool, &tl__recorded_input__descriptor);
        TL_GIVE(*input, player, turn->inputs[message.n_inputs].player);
        input->command = (Tl__Command *)turn->inputs[message.n_inputs].command;
        message.inputs[message.n_inputs] = input;
    }
    Tl__Turns one = TL__TURNS__INIT;
    one.turns = (Tl__RecordedTurn *[]){&message};
    one.n_turns = 1;
    ProtobufCBinaryData *turns = &journal->turns;
    turns->data = tl_reserve(turns->data, &journal->capacity, turns->len + tl__turns__get_packed_size(&one), 1);
    turns->len += tl__turns__pack(&one, turns->data + turns->len);
}

void tl_journal_note(tl_journal *journal, const tl_room_turn *turn, tl_moment *moment)
{
    if (journal->has_failed)
        return;
    if (turn)
        add_turn(journal, turn, moment);
    if (turn && turn->is_step && tl_room_tick(moment->room) >= journal->keyframe_tick &&
        moment->now >= journal->keyframe_time)
        add_keyframe(journal, moment);
    else if (moment->now >= journal->next_flush || journal->turns.len >= MOST_TURN_BYTES)
        flush_turns(journal, moment);
}

void tl_journal_end(tl_journal *journal, tl_moment *moment)
{
    add_keyframe(journal, moment);
    tl_scribe_give(journal->archive->journal_scribe, (tl_errand){.run = close_journal, journal});
}
