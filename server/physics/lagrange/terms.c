#include "lagrange/terms.h"

#include <math.h>
#include <string.h>

void tl_terms_inverse(tl_graph *graph, const tl_term q[4], tl_term inverse[4])
{
    for (int i = 0; i < 4; i++)
        inverse[i] = i < 3 ? tl_term_apply(graph, TL_OP_NEGATE, q[i]) : q[i];
}

void tl_terms_compose(tl_graph *graph, const tl_term a[4], const tl_term b[4], tl_term product[4])
{
    tl_term sums[4] = {[3] = tl_term_multiply(graph, a[3], b[3])};
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3;
        int k = (i + 2) % 3;
        sums[i] = tl_term_multiply(graph, a[3], b[i]);
        sums[i] = tl_term_add(graph, sums[i], tl_term_multiply(graph, a[i], b[3]));
        sums[i] = tl_term_add(graph, sums[i], tl_term_multiply(graph, a[j], b[k]));
        sums[i] = tl_term_subtract(graph, sums[i], tl_term_multiply(graph, a[k], b[j]));
        sums[3] = tl_term_subtract(graph, sums[3], tl_term_multiply(graph, a[i], b[i]));
    }
    memcpy(product, sums, sizeof sums);
}

void tl_terms_turn(tl_graph *graph, tl_term rotation[4], tl_point axis, tl_term angle)
{
    double length = sqrt(axis.x * axis.x + axis.y * axis.y + axis.z * axis.z);
    const double along[] = {axis.x / length, axis.y / length, axis.z / length};
    tl_term half = tl_term_multiply(graph, angle, tl_term_constant(graph, 0.5));
    tl_term sine = tl_term_apply(graph, TL_OP_SIN, half);
    tl_term turn[4] = {[3] = tl_term_apply(graph, TL_OP_COS, half)};
    for (int i = 0; i < 3; i++)
        turn[i] = tl_term_multiply(graph, sine, tl_term_constant(graph, along[i]));
    tl_terms_compose(graph, rotation, turn, rotation);
}
