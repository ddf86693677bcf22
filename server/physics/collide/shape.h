/* A shape is a core (a point, a segment, a box or a hull) grown by a radius, or else a surface of triangles. */
#ifndef TL_COLLIDE_SHAPE_H
#define TL_COLLIDE_SHAPE_H

#include "geometry/geometry.h"

typedef struct tl_shape {
    tl_shape_kind kind; /* The kinds run from round to flat. */
    tl_pose pose;       /* In the body's frame, from its center of mass. */
    tl_vec3 half;       /* The core's half extents, unless it has a geometry. */
    float radius;
    float reach;  /* How far the core extends from the body's center of mass. */
    float extent; /* And how far from its own origin. */
    float friction, restitution;
    bool sensor;
    tl_geometry *geometry;
    tl_box box; /* Around it, in the same frame as `pose`. */
} tl_shape;

static inline bool tl_shape_is_surface(const tl_shape *shape)
{
    return shape->kind >= TL_SHAPE_MESH;
}

typedef struct tl_solid {
    double mass;
    tl_vec3 center;    /* In the frame that the shape is placed in. */
    tl_tensor inertia; /* About that center. */
} tl_solid;

bool tl_shape_def_is_valid(const tl_shape_def *def);
tl_solid tl_shape_def_solid(const tl_shape_def *def);
tl_shape tl_shape_make(const tl_shape_def *def, tl_vec3 center_of_mass);

/* Gives up what tl_shape_make took hold of. */
void tl_shape_release(tl_shape *shape);

/* Mixes in all that the shape is, and nothing of where it is stored. */
uint64_t tl_shape_hash(const tl_shape *shape, uint64_t seed);

/* The radius of a ball that fits inside. A surface sets no bound. */
float tl_shape_thickness(const tl_shape *shape);

static inline tl_box tl_shape_core_bounds(const tl_shape *shape)
{
    return shape->geometry ? shape->geometry->bounds : tl_box_around((tl_vec3){0}, shape->half);
}

/* The box around the shape, when that is placed at `pose`. */
tl_box tl_shape_box(const tl_shape *shape, tl_pose pose);

#endif
