/* One step's events, and who may hear of each. */
#ifndef TL_ROOM_NEWS_H
#define TL_ROOM_NEWS_H

#include "proto/memory.h"
#include "state.pb-c.h"

/* All zeros is everybody. */
typedef struct tl_audience {
    uint32_t groups; /* It sees all of these. */
    Tl__Role least_role;
    const char *player; /* If set, it is that name alone. */
} tl_audience;

/* Zero is empty. */
typedef struct tl_news {
    Tl__Event *events;
    tl_audience *audiences;
    size_t count, capacity, audience_capacity;
    size_t told_bytes, log_count;
    tl_pool pool; /* What they point to, but for the names of the model's things. */
} tl_news;

/* The event stays where it is until the next is raised. */
Tl__Event *tl_news_raise(tl_news *news, uint64_t tick, Tl__Event__Kind kind, tl_audience audience);

void tl_news_clear(tl_news *news);
void tl_news_free(tl_news *news);

#endif
