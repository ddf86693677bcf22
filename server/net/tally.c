#include "net/tally.h"

#include <assert.h>

void tl_tally_dismissal(tl_tally *tally, Tl__Dismissal__Cause cause, bool was_in)
{
    assert((int)cause < TL_DISMISSAL_CAUSE_LIMIT);
    (was_in ? tally->dismissed : tally->turned_away)[cause]++;
    tally->has_any = true;
}

void tl_tally_refusal(tl_tally *tally, tl_fault fault)
{
    tally->refused[fault]++;
    tally->has_any = true;
}

void tl_tally_move(tl_tally *from, tl_tally *to)
{
    if (!from->has_any)
        return;
    for (size_t i = 0; i < TL_DISMISSAL_CAUSE_LIMIT; i++) {
        to->turned_away[i] += from->turned_away[i];
        to->dismissed[i] += from->dismissed[i];
    }
    for (size_t i = 0; i < TL_FAULT_COUNT; i++)
        to->refused[i] += from->refused[i];
    to->has_any = true;
    *from = (tl_tally){0};
}
