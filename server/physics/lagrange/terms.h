/* Quaternions of terms, as x, y, z, w. A result may be one of the operands. */
#ifndef TL_LAGRANGE_TERMS_H
#define TL_LAGRANGE_TERMS_H

#include "lagrange/graph.h"

void tl_terms_inverse(tl_graph *graph, const tl_term q[4], tl_term inverse[4]);

/* Turns by `b`, then by `a`. */
void tl_terms_compose(tl_graph *graph, const tl_term a[4], const tl_term b[4], tl_term product[4]);

/* Turns the rotation further, about one of its own axes. */
void tl_terms_turn(tl_graph *graph, tl_term rotation[4], tl_point axis, tl_term angle);

#endif
