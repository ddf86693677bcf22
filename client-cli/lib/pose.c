#include "pose.h"

#include <string.h>

static double dot4(const double a[4], const double b[4])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

void tl_align_turn(double rotation[4], const double like[4])
{
    double sign = dot4(rotation, like) < 0 ? -1 : 1;
    for (int i = 0; i < 4; i++)
        rotation[i] *= sign;
}

static void mix(double *a, const double *b, int count, double share)
{
    for (int i = 0; i < count; i++)
        a[i] += share * (b[i] - a[i]);
}

tl_kinematics tl_blend(const tl_kinematics *a, const tl_kinematics *b, double share)
{
    tl_kinematics result = *a;
    result.asleep = a->asleep && b->asleep;
    mix(result.position, b->position, 3, share);
    mix(result.velocity, b->velocity, 3, share);
    mix(result.angular_velocity, b->angular_velocity, 3, share);
    tl_align_turn(result.rotation, b->rotation);
    mix(result.rotation, b->rotation, 4, share);
    double length = sqrt(dot4(result.rotation, result.rotation));
    for (int i = 0; i < 4; i++)
        result.rotation[i] /= length;
    return result;
}

void tl_compose_turns(const double a[4], const double b[4], double result[4])
{
    const double product[] = {
        a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1],
        a[3] * b[1] + a[1] * b[3] + a[2] * b[0] - a[0] * b[2],
        a[3] * b[2] + a[2] * b[3] + a[0] * b[1] - a[1] * b[0],
        a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2],
    };
    memcpy(result, product, sizeof product);
}
