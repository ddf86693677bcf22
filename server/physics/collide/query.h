/* Ray casts for the step's own use. They only read, so any number of threads may cast at once. */
#ifndef TL_COLLIDE_QUERY_H
#define TL_COLLIDE_QUERY_H

#include "world/world.h"

typedef bool tl_body_predicate(const tl_world *world, uint32_t body, const void *context);

/* Both look for a hit on the way from `origin` to `origin + path` that comes before the one in `hit`, which is all
 * zeros for none. They replace it and return true if there is one. Of two at one distance, the lower body comes first.
 * Sensors are passed through. The tree must be settled. */
bool tl_cast_ray_at_body(const tl_world *world, uint32_t body, tl_point origin, tl_vec3 path, tl_hit *hit);
bool tl_cast_ray_in_tree(const tl_world *world, const tl_tree *tree, tl_point origin, tl_vec3 path,
                         tl_body_predicate *accepts, const void *context, tl_hit *hit);

#endif
