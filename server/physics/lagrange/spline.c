#include "lagrange/spline.h"

enum { DEGREE = 5, TAPS = DEGREE + 1 };

typedef struct taps {
    size_t samples[TAPS];
    double weights[TAPS];
} taps;

/* De Boor's recurrence raises the degree, and each order of the derivative replaces one of its steps by a difference.
 */
static taps taps_at(double place, uint32_t count, double spacing, uint32_t order)
{
    /* NaN goes to the near edge too. */
    double at = place / spacing > -TAPS ? place / spacing + TAPS : 0;
    at = at < count + 2.0 * TAPS ? at : count + 2.0 * TAPS;
    int64_t cell = (int64_t)at;
    double share = at - (double)cell;
    taps found = {.weights = {order <= DEGREE}};
    for (uint32_t degree = 1; degree <= DEGREE; degree++) {
        for (uint32_t i = degree + 1; i-- > 0;) {
            double left = i > 0 ? found.weights[i - 1] : 0;
            double right = found.weights[i];
            found.weights[i] = degree + order > DEGREE
                                   ? (left - right) / spacing
                                   : ((share + degree - i) * left + (i + 1 - share) * right) / degree;
        }
    }
    for (int64_t i = 0; i < TAPS; i++) {
        int64_t sample = cell - TAPS - DEGREE / 2 + i;
        sample = sample > 0 ? sample : 0;
        found.samples[i] = sample < count ? (size_t)sample : count - 1;
    }
    return found;
}

static double height_at(const void *context, uint32_t order_x, uint32_t order_z, double x, double z)
{
    const tl_heightfield *field = context;
    taps across = taps_at(x, field->columns, field->spacing, order_x);
    taps along = taps_at(z, field->rows, field->spacing, order_z);
    double sum = 0;
    for (int row = 0; row < TAPS; row++)
        for (int column = 0; column < TAPS; column++)
            sum += along.weights[row] * across.weights[column] *
                   field->heights[along.samples[row] * field->columns + across.samples[column]];
    return sum;
}

tl_surface tl_spline_over(const tl_heightfield *field)
{
    return (tl_surface){height_at, field};
}
