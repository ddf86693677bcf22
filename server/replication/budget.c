#include "budget.h"

#include <math.h>

enum { FEWEST_JUDGED = 48 };

static const double burst_seconds = 0.1, review_seconds = 0.25;

/* A radio link loses this much however little is sent. */
static const double bearable_loss = 0.12;

static const double back_off = 0.7, recovery = 1.15;

void tl_budget_set(tl_budget *budget, double limit, double enough)
{
    bool backed_off = budget->rate < budget->limit;
    budget->limit = limit;
    budget->least = fmin(limit / 4, enough);
    budget->rate = backed_off ? fmax(fmin(budget->rate, limit), budget->least) : limit;
}

void tl_budget_refill(tl_budget *budget, double now)
{
    double tokens = budget->tokens + (now - budget->time) * budget->rate, most = burst_seconds * budget->rate;
    budget->tokens = tokens < most ? tokens : most;
    budget->time = now;
}

bool tl_budget_is_tight(const tl_budget *budget)
{
    return budget->tokens < burst_seconds * budget->rate / 2;
}

void tl_budget_judge(tl_budget *budget, uint32_t datagrams, uint32_t lost)
{
    budget->judged += datagrams;
    budget->lost += lost;
    if (budget->judged < FEWEST_JUDGED || budget->time - budget->last_review < review_seconds)
        return;
    double change = budget->lost > bearable_loss * budget->judged ? back_off : recovery;
    budget->rate = fmax(budget->least, fmin(budget->rate * change, budget->limit));
    budget->judged = budget->lost = 0;
    budget->last_review = budget->time;
}
