/* Copies of descriptions. However large a body's shapes are, a copy of it is small. */
#ifndef TL_MODEL_DESCRIPTION_H
#define TL_MODEL_DESCRIPTION_H

#include "body.pb-c.h"
#include "proto/memory.h"

/* Shares the body's memory, but has no pose or velocities. */
Tl__Body tl_without_state(const Tl__Body *body);

/* Shares the body's memory, but has no state, and its shapes have their places and materials alone. */
Tl__Body *tl_description_outline(const Tl__Body *body, tl_pool *pool);

/* A deep copy of the outline, whose shapes borrow their kinds from those of `source`. The two have as many shapes, and
 * at most TL_MAX_SHAPES. */
Tl__Body *tl_description_copy(const Tl__Body *body, const Tl__Body *source);
void tl_description_free(Tl__Body *copy);

/* A hash of the outline. */
uint64_t tl_description_digest(const Tl__Body *body);

#endif
