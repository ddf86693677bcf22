/* The server's process: a lobby and an archive, put together as `serve` does, with jobs in place of its threads. */
#include <stdlib.h>
#include <string.h>

#include "simulation.h"

enum { MAX_PLAYERS = 64, MOST_ROUNDS_AN_INSTANT = 1000 };

static const double empty_for = 6;

typedef struct errand {
    tl_job *job;
    double runs_at, finishes_at;
    bool has_run, is_stalled;
} errand;

static double read_clock(void *context)
{
    return ((const simulation *)context)->now;
}

static double read_date(void *context)
{
    return FIRST_DATE + read_clock(context);
}

static void log_line(void *context, tl_log_level level, const char *room, const char *text)
{
    trace(context, "log: %s: %s", room ? room : "", text);
    REQUIRE(context, level != TL_LOG_ERROR, "the server logs an error: %s", text);
}

/* Jobs */

static void submit(void *context, tl_job *job)
{
    simulation *sim = context;
    double stall = sim->server.next_job_stall;
    sim->server.next_job_stall = 0;
    sim->counts[JOB_STALLS] += stall > 0;
    double length = stall + (chance(sim, 0.3) ? roll(sim, 0, 0.02) : 0);
    errand *waiting = tl_allocate(1, sizeof *waiting);
    *waiting = (errand){job, sim->now + (chance(sim, 0.5) ? length : 0), sim->now + length, false, stall > 0};
    list_add(&sim->server.jobs, waiting);
}

/* Returns whether any finished. */
static bool advance_jobs(simulation *sim, double until)
{
    list *jobs = &sim->server.jobs;
    size_t kept = 0, count = jobs->count;
    for (size_t i = 0; i < count; i++) {
        errand *each = jobs->items[i];
        if (!each->has_run && each->runs_at <= until) {
            each->job->run(each->job);
            each->has_run = true;
        }
        if (each->finishes_at > until) {
            jobs->items[kept++] = each;
            continue;
        }
        each->job->finish(each->job);
        free(each);
    }
    for (size_t i = count; i < jobs->count; i++)
        jobs->items[kept + i - count] = jobs->items[i];
    jobs->count -= count - kept;
    return kept < count;
}

bool server_has_stalled_job(const simulation *sim)
{
    each_item (errand, each, sim->server.jobs)
        if (each->is_stalled)
            return true;
    return false;
}

/* The archive's rooms, each with its chronicle */

static bool open_room(void *context, const Tl__CreateRoom *order, tl_opened_room *opened, tl_error *error)
{
    simulation *sim = context;
    tl_room_source inner = tl_archive_source(sim->server.archive);
    return inner.open(inner.context, order, opened, error) && begin_run(sim, order, opened->room);
}

static void close_room(void *context, tl_opened_room opened)
{
    simulation *sim = context;
    tl_room_source inner = tl_archive_source(sim->server.archive);
    end_run(sim, opened.room);
    inner.close(inner.context, opened);
}

static void take_resumed_room(void *context, const Tl__CreateRoom *order, tl_opened_room opened)
{
    simulation *sim = context;
    check_resumed(sim, begin_run(sim, order, opened.room));
    tl_lobby_add_room(sim->server.lobby, order, opened);
}

static void hear_complaints(simulation *sim)
{
    tl_error complaint;
    if (tl_archive_take_complaint(sim->server.archive, &complaint))
        violate(sim, "the archive complains: %s", complaint.message);
}

/* The process */

void start_server(simulation *sim)
{
    trace(sim, "the server starts");
    server *self = &sim->server;
    self->driver = (tl_archive_driver){sim, read_clock, read_date};
    tl_error error;
    self->archive = tl_archive_create(&(tl_archive_options){.record = RECORDINGS,
                                                            .checkpoints = CHECKPOINTS,
                                                            .source = scene_source(sim),
                                                            .room_options = room_options(),
                                                            .driver = &self->driver},
                                      &error);
    REQUIRE(sim, self->archive, "%s", error.message);
    self->lobby =
        tl_lobby_create(&(tl_lobby_options){.max_players = MAX_PLAYERS,
                                            .max_rooms = MAX_ROOMS,
                                            .empty_for = empty_for,
                                            .keys = &self->keys,
                                            .source = {.context = sim, .open = open_room, .close = close_room},
                                            .context = sim,
                                            .clock = read_clock,
                                            .date = read_date,
                                            .submit = submit,
                                            .log = log_line});
    if (self->has_main)
        tl_lobby_set_main(self->lobby, &(Tl__CreateRoom)TL__CREATE_ROOM__INIT);
    tl_archive_resume(self->archive, take_resumed_room, sim);
    hear_complaints(sim);
    check_all_resumed(sim);
}

bool server_is_running(const simulation *sim)
{
    return sim->server.lobby && sim->now >= sim->server.stall_ends;
}

static void write_all(const server *self)
{
    while (tl_archive_write_next(self->archive))
        continue;
}

void run_server(simulation *sim)
{
    server *self = &sim->server;
    if (!self->lobby && sim->now >= self->back_at)
        start_server(sim);
    if (!server_is_running(sim))
        return;
    int rounds = 0;
    do {
        REQUIRE(sim, ++rounds < MOST_ROUNDS_AN_INSTANT, "the server spins");
        tl_lobby_run(self->lobby);
        tl_lobby_note_sent(self->lobby);
    } while (advance_jobs(sim, sim->now) || tl_lobby_deadline(self->lobby) <= sim->now);
    if (sim->now >= self->disk_stall_ends)
        write_all(self);
    hear_complaints(sim);
}

static void finish_jobs(simulation *sim)
{
    tl_lobby_stop(sim->server.lobby);
    advance_jobs(sim, INFINITY);
}

static void end_process(simulation *sim)
{
    server *self = &sim->server;
    tl_lobby_destroy(self->lobby);
    tl_archive_finish(self->archive);
    hear_complaints(sim);
    tl_archive_destroy(self->archive);
    self->lobby = NULL;
    self->archive = NULL;
    self->stall_ends = self->disk_stall_ends = 0;
}

void stop_server(simulation *sim)
{
    trace(sim, "the server stops");
    finish_jobs(sim);
    expect_records(sim, STOPPED);
    tl_lobby_dismiss_all(sim->server.lobby, "the server has stopped");
    forget_guests(sim, false);
    tl_archive_preserve(sim->server.archive);
    end_process(sim);
}

/* The process has to be taken apart in good order, so the disk is then put back as it was at the moment of death. */
void kill_server(simulation *sim)
{
    bool is_all_written = chance(sim, 0.6);
    if (is_all_written)
        write_all(&sim->server);
    for (uint32_t pieces = pick(sim, 4); pieces > 0; pieces--)
        tl_archive_write_next(sim->server.archive);
    trace(sim, "the server is killed%s", is_all_written ? "" : " while it writes");
    expect_records(sim, is_all_written ? KILLED_WITH_ALL_WRITTEN : KILLED_WHILE_WRITING);
    list frozen = freeze_disk(sim);
    forget_guests(sim, true);
    finish_jobs(sim);
    end_process(sim);
    each_item (run, each, sim->runs)
        each->is_settled = true; /* Nothing is due of those that have opened since the kill. */
    thaw_disk(sim, frozen);
}
