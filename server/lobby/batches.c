/* A guest's batch, and the jobs that open and step it. */
#include <stdlib.h>

#include "batch/batch.h"
#include "internal.h"

/* s. A step that is likely to be this quick is not worth another thread, unless there are rooms for it to delay. */
static const double quick = 200e-6;

typedef struct tl_batch_job {
    tl_job job;
    tl_lobby *lobby;
    tl_guest *guest; /* NULL once it has gone. */
    bool is_busy;
    size_t rooms;        /* As they count toward the server's limit. */
    double tick_seconds; /* In the last step. */

    /* The job's, while it is busy: */
    tl_room_batch *batch;
    Tl__ClientMessage *request; /* NULL to close the batch. */
    bool is_done;
    tl_error error;
} tl_batch_job;

static uint64_t number_of(const Tl__ClientMessage *request)
{
    return request->kind_case == TL__CLIENT_MESSAGE__KIND_OPEN_BATCH ? request->open_batch->number
                                                                     : request->step_batch->number;
}

static void send_state(tl_guest *guest, const Tl__ClientMessage *request, Tl__BatchState state)
{
    TL_PUT(state, number, number_of(request));
    if (!guest->is_closed)
        TL_SEND_TO_CLIENT(&guest->link, TL_CHANNEL_CONTROL, BATCH, batch, &state);
    guest->lobby->has_unsent = true;
}

static void refuse(tl_guest *guest, const Tl__ClientMessage *request, const tl_error *error)
{
    tl_error_text reason = tl_error_format(error);
    Tl__BatchState state = TL__BATCH_STATE__INIT;
    state.reason = reason.text;
    send_state(guest, request, state);
}

static void count_rooms(tl_batch_job *work, size_t rooms)
{
    work->lobby->batch_rooms += rooms - work->rooms;
    work->rooms = rooms;
}

/* The job */

static void run(tl_job *job)
{
    tl_batch_job *work = (tl_batch_job *)job;
    const Tl__ClientMessage *request = work->request;
    if (request && request->kind_case == TL__CLIENT_MESSAGE__KIND_STEP_BATCH) {
        double start = tl_lobby_now(work->lobby);
        work->is_done = tl_room_batch_step(work->batch, request->step_batch, &work->error);
        if (work->is_done && request->step_batch->ticks > 0)
            work->tick_seconds = (tl_lobby_now(work->lobby) - start) / request->step_batch->ticks;
        return;
    }
    tl_room_batch_close(work->batch);
    work->batch = request ? tl_room_batch_open(&work->lobby->options.source, request->open_batch, &work->error) : NULL;
    work->is_done = work->batch != NULL;
    work->tick_seconds = quick;
}

static void answer(tl_batch_job *work)
{
    if (!work->is_done) {
        refuse(work->guest, work->request, &work->error);
        return;
    }
    Tl__BatchState state = tl_room_batch_state(work->batch);
    if (work->request->kind_case == TL__CLIENT_MESSAGE__KIND_OPEN_BATCH)
        state.layout = tl_room_batch_layout(work->batch);
    send_state(work->guest, work->request, state);
}

static void wind_up(tl_batch_job *work)
{
    work->is_busy = work->batch != NULL;
    if (work->is_busy)
        tl_lobby_submit(work->lobby, &work->job);
    else
        free(work);
}

static void finish(tl_job *job)
{
    tl_batch_job *work = (tl_batch_job *)job;
    if (work->guest)
        answer(work);
    tl__client_message__free_unpacked(work->request, NULL);
    work->request = NULL;
    work->is_busy = false;
    if (!work->batch)
        count_rooms(work, 0);
    if (!work->guest)
        wind_up(work);
}

/* Requests */

static bool check_request(const tl_guest *guest, const Tl__ClientMessage *request, tl_error *error)
{
    const tl_batch_job *work = guest->batch;
    const tl_lobby *lobby = guest->lobby;
    if (guest->role != TL__ROLE__OPERATOR || !tl_guest_may_enter(guest, TL_ANY_ROOM))
        return tl_fail(error, "only an operator with a token for all rooms may have a batch");
    if (work && work->is_busy)
        return tl_fail(error, "the batch is still busy with the call before");
    if (request->kind_case == TL__CLIENT_MESSAGE__KIND_STEP_BATCH)
        return (work && work->batch) || tl_fail(error, "the client has no batch");
    /* The main room and those that are resumed open even past the limit. */
    size_t others = tl_lobby_room_count(lobby) - (work ? work->rooms : 0);
    size_t space = others < lobby->options.max_rooms ? lobby->options.max_rooms - others : 0;
    if (!tl_lobby_check_open(lobby, error))
        return false;
    return request->open_batch->rooms <= space ||
           tl_fail(error, "the server has space for %zu more rooms, not %u; see its --max-rooms", space,
                   request->open_batch->rooms);
}

static bool is_quick(const tl_batch_job *work)
{
    const Tl__ClientMessage *request = work->request;
    return request->kind_case == TL__CLIENT_MESSAGE__KIND_STEP_BATCH && request->step_batch->n_resets == 0 &&
           work->tick_seconds * request->step_batch->ticks < quick && work->lobby->hall_count <= 1;
}

void tl_answer_batch(tl_guest *guest, Tl__ClientMessage *request)
{
    tl_error error;
    if (!check_request(guest, request, &error)) {
        refuse(guest, request, &error);
        tl__client_message__free_unpacked(request, NULL);
        return;
    }
    if (!guest->batch) {
        guest->batch = tl_allocate(1, sizeof *guest->batch);
        *guest->batch = (tl_batch_job){.job = {.run = run, .finish = finish}, .lobby = guest->lobby, .guest = guest};
    }
    tl_batch_job *work = guest->batch;
    work->request = request;
    work->is_busy = true;
    if (request->kind_case == TL__CLIENT_MESSAGE__KIND_OPEN_BATCH)
        count_rooms(work, request->open_batch->rooms);
    if (is_quick(work)) {
        run(&work->job);
        finish(&work->job);
    } else {
        tl_lobby_submit(work->lobby, &work->job);
    }
}

void tl_drop_batch(tl_guest *guest)
{
    tl_batch_job *work = guest->batch;
    guest->batch = NULL;
    if (!work)
        return;
    work->guest = NULL;
    if (!work->is_busy)
        wind_up(work);
}
