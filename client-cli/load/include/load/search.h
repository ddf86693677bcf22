/* The search for the most clients that meet the requirements. */
#ifndef TL_LOAD_SEARCH_H
#define TL_LOAD_SEARCH_H

#include "load/requirements.h"

/* Set `limit`, and zero the rest. */
typedef struct tl_search {
    uint32_t limit;
    uint32_t passed; /* The most that have passed. */
    uint32_t failed; /* The fewest that have failed, or 0. */
} tl_search;

/* How many to try next: it doubles until one fails, and then bisects to within 1/32. 0 when the search is over. */
uint32_t tl_search_next(const tl_search *search);

/* Runs trials of up to `options->clients`. One passes if all of its clients stay and it meets the requirements. Returns
 * as tl_load_run does, with the report of the largest that passed, or else of the last. `tried`, if given,
 * hears of each. */
Tl__LoadReport *tl_load_find_max(const tl_load_options *options, const tl_requirements *requirements,
                                 void (*tried)(const Tl__LoadTrial *trial), tl_pool *pool, tl_error *error);

#endif
