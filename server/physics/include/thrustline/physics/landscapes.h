/* Vehicles that ride a smooth ground. A ride is a mechanism of a place and a heading, which tilts its vehicle with the
 * slope. It has no friction. Where the ground would have to pull, the vehicle takes off and is a free body, until it
 * meets the ground again about the right way up. */
#ifndef THRUSTLINE_PHYSICS_LANDSCAPES_H
#define THRUSTLINE_PHYSICS_LANDSCAPES_H

#include <thrustline/physics/expressions.h>
#include <thrustline/physics/world.h>

TL_BEGIN_API

typedef struct tl_ride_def {
    tl_body_id vehicle; /* As in a mechanism. Its y axis is up. */
    tl_body_id ground;  /* Static and not turned, with a heightfield that is not turned as its first shape. */
    /* The height above that shape's origin, by the x and z of the ground body's frame. If NULL, it is a spline over the
     * heightfield's samples. */
    const char *height;
    tl_parameters parameters;
    bool has_clearance; /* Without one, the vehicle's lowest point rides on the ground. */
    float clearance;    /* From the ground to the vehicle's origin, along the normal. */
    bool stick;         /* It never takes off, and goes on past the heightfield's edge. */
    bool keep_pose;     /* To rebuild a saved world. Otherwise it starts on the ground, over or under where it is. */
    uint64_t reserved[4];
} tl_ride_def;

/* The ride lasts as long as both bodies, and until then the ground takes no new definition. A vehicle that is
 * defined anew stays where it is put, unless that is on or under the ground: it then rides. */
tl_status tl_ride_create(tl_world *world, const tl_ride_def *def);

typedef struct tl_ride_state {
    bool riding;
    double heading; /* About the ground's normal, from +z toward +x. In the air, the last that it had. */
    tl_vec3 force;  /* Of the ground on the vehicle, as a mean over the last step. Zero in the air. */
    uint64_t reserved[3];
} tl_ride_state;

tl_status tl_ride_get_state(const tl_world *world, tl_body_id vehicle, tl_ride_state *state);

/* Fills `heights`, row by row, with an expression of x and z at x + column * spacing and z + row * spacing. */
tl_status tl_sample_height(const char *height, tl_parameters parameters, double x, double z, double spacing,
                           uint32_t columns, uint32_t rows, float *heights, tl_expression_error *error);

TL_END_API

#endif
