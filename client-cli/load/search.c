#include "load/search.h"

#include "proto/fields.h"

enum { FIRST_TRIAL = 32, RESOLUTION = 32, MAX_TRIALS = 64 };

uint32_t tl_search_next(const tl_search *search)
{
    if (search->failed) {
        uint32_t gap = search->failed - search->passed;
        return gap <= 1 || gap <= search->passed / RESOLUTION ? 0 : search->passed + gap / 2;
    }
    if (search->passed == search->limit)
        return 0;
    uint32_t doubled = search->passed ? 2 * search->passed : FIRST_TRIAL;
    return doubled < search->limit ? doubled : search->limit;
}

static Tl__LoadTrial *judge_trial(Tl__LoadReport *report, const tl_requirements *requirements, tl_pool *pool)
{
    const Tl__Verdict *miss = tl_requirements_judge(requirements, report, pool);
    Tl__LoadTrial *trial = tl_pool_message(pool, &tl__load_trial__descriptor);
    if (report->clients < report->requested_clients)
        trial->missed = "all clients stay";
    else if (miss)
        trial->missed = miss->requirement;
    TL_GIVE(*trial, clients, report->requested_clients);
    TL_GIVE(*trial, passed, !trial->missed);
    TL_GIVE(*trial, tester_bottleneck, report->tester->bottleneck);
    return trial;
}

Tl__LoadReport *tl_load_find_max(const tl_load_options *options, const tl_requirements *requirements,
                                 void (*tried)(const Tl__LoadTrial *trial), tl_pool *pool, tl_error *error)
{
    Tl__LoadTrial **trials = tl_pool_allocate(pool, MAX_TRIALS, sizeof(Tl__LoadTrial *));
    size_t count = 0;
    Tl__LoadReport *best = NULL;
    tl_search search = {.limit = options->clients};
    tl_load_options attempt = *options;
    while ((attempt.clients = tl_search_next(&search))) {
        Tl__LoadReport *report = tl_load_run(&attempt, pool, error);
        if (!report || (options->interrupted && options->interrupted()))
            break;
        Tl__LoadTrial *trial = trials[count++] = judge_trial(report, requirements, pool);
        if (tried)
            tried(trial);
        *(trial->passed ? &search.passed : &search.failed) = attempt.clients;
        if (trial->passed || !search.passed)
            best = report;
        /* A server that buckled has only failed this trial. The next finds out whether it is still there. */
        *error = (tl_error){0};
    }
    if (best) {
        TL_GIVE(*best, max_clients, search.passed);
        best->trials = trials;
        best->n_trials = count;
    }
    return best;
}
