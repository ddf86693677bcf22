#include "news.h"

#include <stdlib.h>

#include "proto/fields.h"

Tl__Event *tl_news_raise(tl_news *news, uint64_t tick, Tl__Event__Kind kind, tl_audience audience)
{
    size_t index = news->count++;
    news->events = tl_reserve(news->events, &news->capacity, news->count, sizeof *news->events);
    news->audiences = tl_reserve(news->audiences, &news->audience_capacity, news->count, sizeof audience);
    news->audiences[index] = audience;
    Tl__Event *event = &news->events[index];
    tl__event__init(event);
    TL_GIVE(*event, tick, tick);
    TL_GIVE(*event, kind, kind);
    return event;
}

void tl_news_clear(tl_news *news)
{
    news->count = news->told_bytes = news->log_count = 0;
    tl_pool_free(&news->pool);
}

void tl_news_free(tl_news *news)
{
    tl_pool_free(&news->pool);
    free(news->events);
    free(news->audiences);
}
