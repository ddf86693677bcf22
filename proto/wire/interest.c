#include "wire/interest.h"

#include <math.h>

static const double farthest = 1e9;
static const double least_budget = 2000, most_budget = 1e9;

bool tl_interest_check(const Tl__Interest *interest, tl_error *error)
{
    if (!(interest->radius >= 0 && interest->radius <= farthest))
        return tl_fail_at(error, "radius", "a radius of %g m is out of range; it takes from 0 to %g", interest->radius,
                          farthest);
    if (interest->budget != 0 && !(interest->budget >= least_budget && interest->budget <= most_budget))
        return tl_fail_at(error, "budget",
                          "a budget of %g bytes a second is out of range; it takes from %g to %g, or 0",
                          interest->budget, least_budget, most_budget);
    if (interest->n_center != 0 && interest->n_center != 3)
        return tl_fail_at(error, "center", "a center has 3 numbers, not %zu", interest->n_center);
    for (size_t i = 0; i < interest->n_center; i++)
        if (!(fabs(interest->center[i]) <= farthest))
            return tl_fail_at(error, "center", "a center at %g m is out of range; it takes from %g to %g",
                              interest->center[i], -farthest, farthest);
    return true;
}
