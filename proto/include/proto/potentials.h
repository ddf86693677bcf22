/* Reading a scene's potentials. */
#ifndef TL_PROTO_POTENTIALS_H
#define TL_PROTO_POTENTIALS_H

#include "lagrange.pb-c.h"

/* The body that carries it, or NULL. */
static inline const char *tl_carrier_name(const Tl__Potential *potential)
{
    return potential->kind_case == TL__POTENTIAL__KIND_POINT_MASS ? potential->point_mass->body : NULL;
}

#endif
