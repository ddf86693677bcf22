#include "scribe.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>
#include <uv.h>

/* Errands are left to gather for this long, since waking a thread costs more than most of them do. */
enum { REST_NANOSECONDS = 250 * 1000 * 1000 };

struct tl_scribe {
    bool has_thread;
    uv_thread_t thread;
    tl_compressor *compressor;
    int folder;
    atomic_size_t backlog;

    uv_mutex_t lock; /* Of the rest. */
    uv_cond_t alarm;
    tl_errand *errands;
    size_t count, capacity;
    bool is_idle, is_stopping;
};

static void run_errand(tl_scribe *scribe, const tl_errand *errand)
{
    errand->run(errand, scribe->compressor);
    scribe->backlog -= errand->bytes.len;
    free(errand->bytes.data);
}

bool tl_scribe_run_next(tl_scribe *scribe)
{
    if (!scribe || scribe->count == 0)
        return false;
    run_errand(scribe, scribe->errands);
    memmove(scribe->errands, scribe->errands + 1, --scribe->count * sizeof *scribe->errands);
    return true;
}

static void run_waiting(tl_scribe *scribe)
{
    tl_errand *errands = scribe->errands;
    size_t count = scribe->count;
    scribe->errands = NULL;
    scribe->count = scribe->capacity = 0;
    uv_mutex_unlock(&scribe->lock);
    for (const tl_errand *errand = errands; errand < errands + count; errand++)
        run_errand(scribe, errand);
    free(errands);
    if (scribe->folder >= 0)
        (void)fsync(scribe->folder);
    uv_mutex_lock(&scribe->lock);
}

static void work(void *argument)
{
    tl_scribe *scribe = argument;
    if (scribe->has_thread)
        (void)prctl(PR_SET_NAME, "scribe");
    uv_mutex_lock(&scribe->lock);
    while (scribe->count > 0 || !scribe->is_stopping) {
        scribe->is_idle = scribe->count == 0;
        if (scribe->is_idle) {
            uv_cond_wait(&scribe->alarm, &scribe->lock);
            continue;
        }
        run_waiting(scribe);
        if (!scribe->is_stopping)
            (void)uv_cond_timedwait(&scribe->alarm, &scribe->lock, REST_NANOSECONDS);
    }
    uv_mutex_unlock(&scribe->lock);
}

tl_scribe *tl_scribe_create(int folder, bool has_thread)
{
    tl_scribe *scribe = tl_allocate(1, sizeof *scribe);
    scribe->compressor = tl_compressor_create();
    scribe->folder = folder;
    scribe->has_thread = has_thread;
    if (uv_mutex_init(&scribe->lock) != 0 || uv_cond_init(&scribe->alarm) != 0 ||
        (has_thread && uv_thread_create(&scribe->thread, work, scribe) != 0))
        abort();
    return scribe;
}

void tl_scribe_destroy(tl_scribe *scribe)
{
    if (!scribe)
        return;
    uv_mutex_lock(&scribe->lock);
    scribe->is_stopping = true;
    uv_mutex_unlock(&scribe->lock);
    uv_cond_signal(&scribe->alarm);
    if (scribe->has_thread)
        uv_thread_join(&scribe->thread);
    else
        work(scribe);
    free(scribe->errands);
    uv_cond_destroy(&scribe->alarm);
    uv_mutex_destroy(&scribe->lock);
    tl_compressor_destroy(scribe->compressor);
    free(scribe);
}

void tl_scribe_give(tl_scribe *scribe, tl_errand errand)
{
    scribe->backlog += errand.bytes.len;
    uv_mutex_lock(&scribe->lock);
    scribe->errands = tl_reserve(scribe->errands, &scribe->capacity, scribe->count + 1, sizeof errand);
    scribe->errands[scribe->count++] = errand;
    if (scribe->is_idle)
        uv_cond_signal(&scribe->alarm);
    scribe->is_idle = false;
    uv_mutex_unlock(&scribe->lock);
}

size_t tl_scribe_backlog(tl_scribe *scribe)
{
    return scribe->backlog;
}
