/* The bytes that one client may be sent: a token bucket, whose rate backs off while many datagrams are lost. */
#ifndef TL_REPLICATION_BUDGET_H
#define TL_REPLICATION_BUDGET_H

#include <stdbool.h>
#include <stdint.h>

typedef struct tl_budget {
    double limit, least, rate; /* Bytes a second. */
    double tokens;             /* The sender takes off what it sends, and may run into debt. */
    double time, last_review;
    uint32_t judged, lost; /* Datagrams, since that review. */
} tl_budget;

/* It never backs off below `enough`, nor below a quarter of the limit if that is less. */
void tl_budget_set(tl_budget *budget, double limit, double enough);

void tl_budget_refill(tl_budget *budget, double now);

/* Whether it has been spent about as fast as it comes. */
bool tl_budget_is_tight(const tl_budget *budget);

void tl_budget_judge(tl_budget *budget, uint32_t datagrams, uint32_t lost);

#endif
