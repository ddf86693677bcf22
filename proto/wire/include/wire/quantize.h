/* A body's state as the integers that travel. Both ends hold the same integers, so differences never drift. */
#ifndef TL_WIRE_QUANTIZE_H
#define TL_WIRE_QUANTIZE_H

#include <stdbool.h>
#include <stdint.h>

typedef struct tl_precision {
    double position_step;   /* m */
    uint32_t rotation_bits; /* For each of a quaternion's three smallest components. */
    double velocity_step;   /* m/s and rad/s; 0 leaves velocities out. */
} tl_precision;

bool tl_precision_valid(const tl_precision *precision);

typedef struct tl_kinematics {
    double position[3];
    double rotation[4];
    double velocity[3];
    double angular_velocity[3];
    bool asleep, frozen;
} tl_kinematics;

/* Where each field starts among a slot's values. */
enum {
    TL_SLOT_ID = 0,
    TL_SLOT_FLAGS = 1,
    TL_SLOT_POSITION = 2,
    TL_SLOT_ROTATION = 5,
    TL_SLOT_VELOCITY = 8,
    TL_SLOT_ANGULAR_VELOCITY = 11,
    TL_SLOT_VALUES = 14,
};

/* The bits of the flags. The low two tell which component of the rotation is left out. */
enum { TL_FLAG_OMITTED = 3, TL_FLAG_ASLEEP = 4, TL_FLAG_FROZEN = 8 };

/* All zero when empty. */
typedef struct tl_slot {
    int64_t values[TL_SLOT_VALUES];
} tl_slot;

tl_slot tl_quantize(const tl_precision *precision, uint32_t id, const tl_kinematics *state);

/* Overwrites `state`. Of q and -q, the rotation becomes the one nearer to what `state` held. Any slot gives finite
 * values and a unit quaternion. */
void tl_dequantize(const tl_precision *precision, const tl_slot *slot, tl_kinematics *state);

#endif
