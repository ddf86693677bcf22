/* Potentials, which add to gravity and act at each dynamic body's center of mass. */
#ifndef THRUSTLINE_PHYSICS_POTENTIALS_H
#define THRUSTLINE_PHYSICS_POTENTIALS_H

#include <thrustline/physics/expressions.h>
#include <thrustline/physics/world.h>

TL_BEGIN_API

#define TL_MAX_POTENTIALS 256

/* V is per kilogram, or per unit of a body's charge. Where it or its slope is not finite, it adds nothing. */
typedef struct tl_potential_def {
    const char *expression; /* V(x, y, z, t). If NULL, V is that of a point mass: -gm / r. */
    tl_parameters parameters;
    double gm;
    tl_point position;  /* Of a point mass that no body carries. */
    tl_body_id carrier; /* Carries it at its center of mass and feels the reaction. It ends with that body. */
    bool on_charge;
    uint64_t reserved[4];
} tl_potential_def;

/* Wakes every body. None sleeps while a potential is carried or depends on the time.
 *
 * A carried expression measures x, y and z from its carrier, along the world's axes. A carrier does not feel its own
 * potential. Two dynamic carriers, both on mass or both on charge, take half of each other's, so that with gm = G m
 * they attract by Newton's law.
 *
 * Fails with TL_NOT_FOUND for a carrier that is gone, and with TL_INVALID past the limit, for a number out of range,
 * or for an expression that tl_expression_check refuses or whose derivatives are too large. */
tl_status tl_world_add_potential(tl_world *world, const tl_potential_def *def);

TL_END_API

#endif
