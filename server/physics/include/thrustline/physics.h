/* Thrustline's rigid-body physics.
 *
 * SI units, radians, right-handed. The library has no I/O, clock or global state. A world belongs to one thread at a
 * time. The same calls give the same bits for every SIMD level, thread count, compiler and CPU.
 *
 * A function that returns a status changes nothing unless it returns TL_OK. Definitions are copied, so the caller keeps
 * what it passes. Running out of memory aborts.
 *
 * A program keeps working with later releases of the same soname. Start each struct that you fill from its `_default`
 * function, or from zeros if it has none: new fields will take the place of `reserved`. A struct without that never
 * changes. Enums gain values at their ends, so ignore an event of a kind that you do not know, and take any status but
 * TL_OK for a failure.
 */
#ifndef THRUSTLINE_PHYSICS_H
#define THRUSTLINE_PHYSICS_H

#include <thrustline/physics/aim.h>
#include <thrustline/physics/bodies.h>
#include <thrustline/physics/control.h>
#include <thrustline/physics/events.h>
#include <thrustline/physics/expressions.h>
#include <thrustline/physics/joints.h>
#include <thrustline/physics/landscapes.h>
#include <thrustline/physics/mechanisms.h>
#include <thrustline/physics/potentials.h>
#include <thrustline/physics/queries.h>
#include <thrustline/physics/shapes.h>
#include <thrustline/physics/values.h>
#include <thrustline/physics/world.h>

#endif
