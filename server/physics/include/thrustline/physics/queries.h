/* Ray casts, shape casts and overlaps, against the world as it is now. A query changes no result of a step. */
#ifndef THRUSTLINE_PHYSICS_QUERIES_H
#define THRUSTLINE_PHYSICS_QUERIES_H

#include <thrustline/physics/shapes.h>
#include <thrustline/physics/world.h>

TL_BEGIN_API

typedef struct tl_body_pose {
    tl_body_id body;
    tl_point position; /* Of its origin. */
    tl_quat rotation;  /* Of unit length. */
} tl_body_pose;

typedef struct tl_query_filter {
    uint32_t mask;     /* Finds the bodies that are on one of these layers. */
    tl_body_id ignore; /* Passes through this body. */
    bool sensors;      /* Finds sensors too. */

    /* Unless NULL, it is asked about each body that passes the above, and must leave the world alone. */
    bool (*accepts)(void *context, tl_body_id body);
    void *context;

    /* For a look into the past: these bodies, listed by rising index, are taken to lie here. */
    const tl_body_pose *poses;
    size_t pose_count;
    uint64_t reserved[4];
} tl_query_filter;

/* All layers, no sensors. A NULL filter means the same. */
tl_query_filter tl_query_filter_default(void);

typedef struct tl_hit {
    tl_body_id body; /* Zero for a miss. */
    uint32_t shape;  /* In the order of the body's definition. */
    float distance;  /* Along the path. */
    tl_point point;
    tl_vec3 normal; /* Of the surface that was hit. */
    uint64_t reserved[2];
} tl_hit;

/* The first surface on the way from `origin` to `origin + path`. A ray passes out of a shape that it starts in, and
 * through the back of a triangle. */
tl_status tl_world_cast_ray(tl_world *world, tl_point origin, tl_vec3 path, const tl_query_filter *filter, tl_hit *hit);

/* The same for a sphere, capsule, box or hull, placed by its own position and rotation from `origin`. What it overlaps
 * at the start is hit at distance 0. */
tl_status tl_world_cast_shape(tl_world *world, const tl_shape_def *shape, tl_point origin, tl_vec3 path,
                              const tl_query_filter *filter, tl_hit *hit);

/* The bodies that such a shape overlaps, by rising index. The array is the world's, and lasts until its next call. */
tl_status tl_world_overlap(tl_world *world, const tl_shape_def *shape, tl_point origin, const tl_query_filter *filter,
                           const tl_body_id **bodies, size_t *count);

TL_END_API

#endif
