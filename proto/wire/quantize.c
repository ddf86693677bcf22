#include "wire/quantize.h"

#include <math.h>

bool tl_precision_valid(const tl_precision *precision)
{
    return precision->position_step > 0 && precision->position_step < 1e9 && precision->velocity_step >= 0 &&
           precision->velocity_step < 1e9 && precision->rotation_bits >= 2 && precision->rotation_bits <= 32;
}

/* No component but the largest exceeds 1 / sqrt(2). The grid is symmetric, so that zero and right angles are exact. */
static double rotation_step(const tl_precision *precision)
{
    return sqrt(0.5) / (double)((UINT64_C(1) << (precision->rotation_bits - 1)) - 1);
}

static void round_vector(const double vector[3], double step, int64_t steps[3])
{
    for (int i = 0; i < 3; i++)
        steps[i] = step > 0 ? llrint(vector[i] / step) : 0;
}

static void scale_vector(const int64_t steps[3], double step, double vector[3])
{
    for (int i = 0; i < 3; i++)
        vector[i] = (double)steps[i] * step;
}

tl_slot tl_quantize(const tl_precision *precision, uint32_t id, const tl_kinematics *state)
{
    const double *q = state->rotation;
    int largest = 0;
    for (int i = 1; i < 4; i++)
        largest = fabs(q[i]) > fabs(q[largest]) ? i : largest;
    double smallest[3];
    for (int i = 0; i < 3; i++)
        smallest[i] = copysign(1, q[largest]) * q[i + (i >= largest)];

    tl_slot slot;
    slot.values[TL_SLOT_ID] = id;
    slot.values[TL_SLOT_FLAGS] = largest | (state->asleep ? TL_FLAG_ASLEEP : 0) | (state->frozen ? TL_FLAG_FROZEN : 0);
    round_vector(state->position, precision->position_step, &slot.values[TL_SLOT_POSITION]);
    round_vector(smallest, rotation_step(precision), &slot.values[TL_SLOT_ROTATION]);
    round_vector(state->velocity, precision->velocity_step, &slot.values[TL_SLOT_VELOCITY]);
    round_vector(state->angular_velocity, precision->velocity_step, &slot.values[TL_SLOT_ANGULAR_VELOCITY]);
    return slot;
}

static void restore_rotation(const tl_precision *precision, const tl_slot *slot, double rotation[4])
{
    int largest = (int)(slot->values[TL_SLOT_FLAGS] & TL_FLAG_OMITTED);
    double smallest[3], q[4], squares = 0;
    scale_vector(&slot->values[TL_SLOT_ROTATION], rotation_step(precision), smallest);
    for (int i = 0; i < 3; i++) {
        q[i + (i >= largest)] = smallest[i];
        squares += smallest[i] * smallest[i];
    }
    q[largest] = sqrt(fmax(1 - squares, 0));

    double alignment = 0;
    for (int i = 0; i < 4; i++)
        alignment += q[i] * rotation[i];
    double scale = (alignment < 0 ? -1 : 1) / sqrt(fmax(squares, 1));
    for (int i = 0; i < 4; i++)
        rotation[i] = q[i] * scale + 0.0; /* The sum turns -0 into 0. */
}

void tl_dequantize(const tl_precision *precision, const tl_slot *slot, tl_kinematics *state)
{
    scale_vector(&slot->values[TL_SLOT_POSITION], precision->position_step, state->position);
    restore_rotation(precision, slot, state->rotation);
    scale_vector(&slot->values[TL_SLOT_VELOCITY], precision->velocity_step, state->velocity);
    scale_vector(&slot->values[TL_SLOT_ANGULAR_VELOCITY], precision->velocity_step, state->angular_velocity);
    state->asleep = slot->values[TL_SLOT_FLAGS] & TL_FLAG_ASLEEP;
    state->frozen = slot->values[TL_SLOT_FLAGS] & TL_FLAG_FROZEN;
}
