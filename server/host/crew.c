#include "host/crew.h"

#include <math.h>
#include <stdlib.h>
#include <uv.h>

#include "proto/clock.h"
#include "proto/memory.h"

enum { MAX_HANDS = 256 };

/* s. A job that has waited this long gets another thread, and a thread that has been at one job this long counts as
 * stuck. */
static const double patience = 0.002;

typedef struct job_list {
    tl_job *first, *last;
} job_list;

typedef struct hand {
    tl_crew *crew;
    uv_thread_t thread;
    uv_cond_t alarm;
    bool is_awake;
    double busy_since;
} hand;

struct tl_crew {
    void (*wake)(void *context);
    void *context;
    size_t cores;
    job_list submitted;

    uv_mutex_t lock; /* Of the rest. */
    job_list waiting, done;
    bool is_stopping;
    size_t hand_count;
    hand hands[MAX_HANDS];
};

static void append(job_list *list, job_list more)
{
    if (!more.first)
        return;
    *(list->first ? &list->last->next : &list->first) = more.first;
    list->last = more.last;
}

static job_list alone(tl_job *job)
{
    job->next = NULL;
    return (job_list){job, job};
}

static void run_next(hand *self)
{
    tl_crew *crew = self->crew;
    tl_job *job = crew->waiting.first;
    crew->waiting.first = job->next;
    self->busy_since = tl_now();
    uv_mutex_unlock(&crew->lock);
    job->run(job);
    uv_mutex_lock(&crew->lock);
    append(&crew->done, alone(job));
}

static void work(void *argument)
{
    hand *self = argument;
    tl_crew *crew = self->crew;
    uv_mutex_lock(&crew->lock);
    while (crew->waiting.first || !crew->is_stopping) {
        while (crew->waiting.first)
            run_next(self);
        self->is_awake = false;
        uv_mutex_unlock(&crew->lock);
        crew->wake(crew->context);
        uv_mutex_lock(&crew->lock);
        while (!self->is_awake && !crew->is_stopping)
            uv_cond_wait(&self->alarm, &crew->lock);
    }
    uv_mutex_unlock(&crew->lock);
}

/* If the system refuses a thread, the others do its share. */
static void hire(tl_crew *crew)
{
    hand *newcomer = &crew->hands[crew->hand_count];
    *newcomer = (hand){.crew = crew, .is_awake = true, .busy_since = tl_now()};
    if (uv_cond_init(&newcomer->alarm) != 0)
        abort();
    if (uv_thread_create(&newcomer->thread, work, newcomer) == 0)
        crew->hand_count++;
    else
        uv_cond_destroy(&newcomer->alarm);
}

/* The first that sleeps is the likeliest to have a warm cache. */
static hand *choose_hand(tl_crew *crew, double now)
{
    size_t lively = 0;
    hand *sleeper = NULL;
    for (hand *each = crew->hands; each < crew->hands + crew->hand_count; each++) {
        lively += each->is_awake && now - each->busy_since < patience;
        sleeper = sleeper || each->is_awake ? sleeper : each;
    }
    if (lively >= crew->cores || (lively > 0 && now - crew->waiting.first->queued_at < patience))
        return NULL;
    if (sleeper) {
        sleeper->is_awake = true;
        sleeper->busy_since = now;
    } else if (crew->hand_count < MAX_HANDS) {
        hire(crew);
    }
    return sleeper;
}

tl_crew *tl_crew_create(void (*wake)(void *context), void *context)
{
    tl_crew *crew = tl_allocate(1, sizeof *crew);
    crew->wake = wake;
    crew->context = context;
    crew->cores = uv_available_parallelism();
    if (uv_mutex_init(&crew->lock) != 0)
        abort();
    return crew;
}

void tl_crew_destroy(tl_crew *crew)
{
    uv_mutex_lock(&crew->lock);
    append(&crew->waiting, crew->submitted);
    crew->is_stopping = true;
    while (crew->waiting.first)
        run_next(&(hand){.crew = crew});
    uv_mutex_unlock(&crew->lock);
    for (hand *each = crew->hands; each < crew->hands + crew->hand_count; each++) {
        uv_cond_signal(&each->alarm);
        uv_thread_join(&each->thread);
        uv_cond_destroy(&each->alarm);
    }
    tl_crew_finish(crew);
    uv_mutex_destroy(&crew->lock);
    free(crew);
}

void tl_crew_submit(tl_crew *crew, tl_job *job)
{
    job->queued_at = tl_now();
    append(&crew->submitted, alone(job));
}

double tl_crew_dispatch(tl_crew *crew)
{
    uv_mutex_lock(&crew->lock);
    append(&crew->waiting, crew->submitted);
    crew->submitted = (job_list){0};
    bool is_busy = crew->waiting.first || crew->done.first;
    double now = is_busy ? tl_now() : INFINITY;
    hand *sleeper = crew->waiting.first ? choose_hand(crew, now) : NULL;
    uv_mutex_unlock(&crew->lock);
    if (sleeper)
        uv_cond_signal(&sleeper->alarm);
    return now + patience;
}

void tl_crew_finish(tl_crew *crew)
{
    uv_mutex_lock(&crew->lock);
    tl_job *job = crew->done.first;
    crew->done = (job_list){0};
    uv_mutex_unlock(&crew->lock);
    for (tl_job *next; job; job = next) {
        next = job->next;
        job->finish(job);
    }
}
