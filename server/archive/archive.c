#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "internal.h"
#include "proto/clock.h"

typedef struct kept_room {
    const tl_archive *archive;
    tl_opened_room inner;
    bool is_resumed;
    tl_pool memory;
    tl_journal *journal; /* Either may be NULL. */
    tl_checkpoints *checkpoints;
} kept_room;

tl_archive *tl_archive_create(const tl_archive_options *options, tl_error *error)
{
    tl_archive *archive = tl_allocate(1, sizeof *archive);
    archive->options = *options;
    archive->folder = archive->main_file.descriptor = -1;
    STAILQ_INIT(&archive->complaints);
    if (uv_mutex_init(&archive->lock) != 0)
        abort();
    if ((!options->checkpoints || tl_open_checkpoints(archive, error)) &&
        (!options->record || tl_open_recordings(archive, error)))
        return archive;
    tl_archive_destroy(archive);
    return NULL;
}

void tl_archive_finish(tl_archive *archive)
{
    tl_scribe_destroy(archive->journal_scribe);
    tl_scribe_destroy(archive->checkpoint_scribe);
    archive->journal_scribe = archive->checkpoint_scribe = NULL;
}

void tl_archive_destroy(tl_archive *archive)
{
    tl_archive_finish(archive);
    if (archive->main_file.descriptor >= 0)
        tl_chunk_file_close(&archive->main_file);
    if (archive->folder >= 0)
        (void)close(archive->folder);
    while (tl_archive_take_complaint(archive, &(tl_error){0}))
        continue;
    uv_mutex_destroy(&archive->lock);
    free(archive);
}

bool tl_archive_write_next(tl_archive *archive)
{
    bool has_recorded = tl_scribe_run_next(archive->journal_scribe);
    return tl_scribe_run_next(archive->checkpoint_scribe) || has_recorded;
}

bool tl_archive_has_checkpoints(const tl_archive *archive)
{
    return archive->options.checkpoints != NULL;
}

void tl_archive_preserve(tl_archive *archive)
{
    archive->is_preserving = true;
}

tl_archive_counts tl_archive_count(const tl_archive *archive)
{
    return (tl_archive_counts){archive->checkpoints, archive->recorded_bytes, archive->failures};
}

/* Complaints */

void tl_complain(tl_archive *archive, const char *format, ...)
{
    tl_complaint *complaint = tl_allocate(1, sizeof *complaint);
    char text[sizeof complaint->error.message];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    tl_fail(&complaint->error, "%s", text);
    uv_mutex_lock(&archive->lock);
    STAILQ_INSERT_TAIL(&archive->complaints, complaint, link);
    archive->complaint_count++;
    uv_mutex_unlock(&archive->lock);
}

bool tl_archive_take_complaint(tl_archive *archive, tl_error *complaint)
{
    if (archive->complaint_count == 0)
        return false;
    uv_mutex_lock(&archive->lock);
    tl_complaint *first = STAILQ_FIRST(&archive->complaints);
    STAILQ_REMOVE_HEAD(&archive->complaints, link);
    archive->complaint_count--;
    uv_mutex_unlock(&archive->lock);
    *complaint = first->error;
    free(first);
    return true;
}

/* Watching a room */

static double read_clock(const tl_archive *archive)
{
    const tl_archive_driver *driver = archive->options.driver;
    return driver ? driver->clock(driver->context) : tl_now();
}

/* Microseconds since 1970. */
static uint64_t read_date(const tl_archive *archive)
{
    const tl_archive_driver *driver = archive->options.driver;
    return (uint64_t)(1e6 * (driver ? driver->date(driver->context) : tl_date()));
}

static tl_moment moment_of(const tl_archive *archive, const tl_room *room)
{
    return (tl_moment){.archive = archive, .room = room, .now = read_clock(archive)};
}

Tl__SavedRoom *tl_moment_save(tl_moment *moment)
{
    if (moment->saved)
        return moment->saved;
    moment->saved = tl_room_save(moment->room, &moment->pool, &(tl_error){0});
    if (moment->saved)
        moment->saved->scene = NULL;
    moment->cost = read_clock(moment->archive) - moment->now;
    return moment->saved;
}

static void witness(void *context, const tl_room *room, const tl_room_turn *turn)
{
    const kept_room *kept = context;
    tl_moment moment = moment_of(kept->archive, room);
    if (kept->checkpoints)
        tl_checkpoints_note(kept->checkpoints, turn != NULL, &moment);
    if (kept->journal)
        tl_journal_note(kept->journal, turn, &moment);
    tl_pool_free(&moment.pool);
}

/* The date, unless the clock has been put back. They rise from one server to the next. */
static uint64_t next_serial(tl_archive *archive)
{
    uint64_t least = read_date(archive), serial;
    uint_fast64_t last = archive->last_serial;
    do
        serial = last < least ? least : last + 1;
    while (!atomic_compare_exchange_weak(&archive->last_serial, &last, serial));
    return serial;
}

tl_opened_room tl_keep_room(tl_archive *archive, const Tl__CreateRoom *order, tl_opened_room opened,
                            const tl_resumed *resumed)
{
    kept_room *kept = tl_allocate(1, sizeof *kept);
    *kept = (kept_room){.archive = archive,
                        .inner = opened,
                        .is_resumed = resumed != NULL,
                        .memory = resumed ? resumed->memory : (tl_pool){0}};
    opened.keep = kept;
    if (!order->room)
        return opened;
    Tl__CreateRoom whole = *order;
    whole.scene = (char *)opened.scene;
    uint64_t serial = next_serial(archive);
    tl_moment moment = moment_of(archive, opened.room);
    if (archive->checkpoint_scribe)
        kept->checkpoints =
            tl_checkpoints_begin(archive, resumed ? resumed->serial : serial, &whole, kept->is_resumed, &moment);
    if (archive->journal_scribe)
        kept->journal = tl_journal_begin(archive, serial, &whole, &moment);
    tl_pool_free(&moment.pool);
    if (kept->checkpoints || kept->journal)
        tl_room_set_witness(opened.room, witness, kept);
    return opened;
}

tl_opened_room tl_archive_adopt(tl_archive *archive, const Tl__CreateRoom *order, tl_opened_room opened)
{
    return tl_keep_room(archive, order, opened, NULL);
}

/* As a source */

static const tl_room_source *inner_of(void *archive)
{
    return &((const tl_archive *)archive)->options.source;
}

static bool open_room(void *archive, const Tl__CreateRoom *order, tl_opened_room *opened, tl_error *error)
{
    if (!inner_of(archive)->open(inner_of(archive)->context, order, opened, error))
        return false;
    *opened = tl_keep_room(archive, order, *opened, NULL);
    return true;
}

static void close_room(void *archive, tl_opened_room opened)
{
    kept_room *kept = opened.keep;
    tl_moment moment = moment_of(archive, opened.room);
    if (kept->checkpoints)
        tl_checkpoints_end(kept->checkpoints, &moment);
    if (kept->journal)
        tl_journal_end(kept->journal, &moment);
    tl_pool_free(&moment.pool);
    if (kept->is_resumed)
        tl_room_destroy(opened.room);
    else
        inner_of(archive)->close(inner_of(archive)->context, kept->inner);
    tl_pool_free(&kept->memory);
    free(kept);
}

static const char *const *list_scenes(void *archive, tl_pool *pool, size_t *count)
{
    return inner_of(archive)->list(inner_of(archive)->context, pool, count);
}

/* Only rooms without a name are renewed. */
static bool renew_room(void *archive, tl_opened_room *opened, uint64_t seed, tl_error *error)
{
    kept_room *kept = opened->keep;
    bool is_renewed = inner_of(archive)->renew(inner_of(archive)->context, &kept->inner, seed, error);
    opened->room = kept->inner.room;
    return is_renewed;
}

tl_room_source tl_archive_source(tl_archive *archive)
{
    return (tl_room_source){archive, open_room, close_room, list_scenes, renew_room, archive->options.source.executor};
}
