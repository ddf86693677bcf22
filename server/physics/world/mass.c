#include "world/mass.h"

#include "collide/shape.h"

/* Single precision cannot tell a smaller moment from the rounding of the largest. */
#define LEAST_MOMENT_SHARE 2e-6

/* With a full tank, as fuel adds inertia in proportion to the mass. No body's shapes come near it. */
#define MOST_MOMENT_SUM 1e30

static tl_solid combine_shapes(const tl_body_def *def)
{
    tl_solid whole = {0};
    tl_point moment = {0};
    for (uint32_t i = 0; i < def->shape_count; i++) {
        tl_solid part = tl_shape_def_solid(&def->shapes[i]);
        whole.mass += part.mass;
        moment.x += part.mass * part.center.x;
        moment.y += part.mass * part.center.y;
        moment.z += part.mass * part.center.z;
    }
    if (whole.mass == 0)
        return whole;
    whole.center =
        (tl_vec3){(float)(moment.x / whole.mass), (float)(moment.y / whole.mass), (float)(moment.z / whole.mass)};

    for (uint32_t i = 0; i < def->shape_count; i++) {
        tl_solid part = tl_shape_def_solid(&def->shapes[i]);
        for (int row = 0; row < 3; row++) {
            for (int column = 0; column < 3; column++)
                whole.inertia.at[row][column] += part.inertia.at[row][column];
            /* The parallel-axis theorem. */
            tl_tensor_add_outer(&whole.inertia, tl_cross(tl_along(row, 1), tl_sub(part.center, whole.center)),
                                part.mass);
        }
    }
    return whole;
}

/* Free rotation is split about the middle axis. A cyclic renaming brings it to y, and is exact in floats. */
static void set_principal(tl_body_mass *mass, tl_quat axes, const double moments[3])
{
    const tl_quat renamings[] = {{0, 0, 0, 1}, {0.5F, 0.5F, 0.5F, 0.5F}, {-0.5F, -0.5F, -0.5F, 0.5F}};
    int shift = 0;
    while (shift < 2 &&
           (moments[(shift + 1) % 3] - moments[shift]) * (moments[(shift + 1) % 3] - moments[(shift + 2) % 3]) > 0)
        shift++;
    mass->principal_axes = tl_compose(axes, renamings[shift]);
    tl_vec3 values = {(float)moments[shift], (float)moments[(shift + 1) % 3], (float)moments[(shift + 2) % 3]};
    float least = (float)LEAST_MOMENT_SHARE * tl_max(values.x, values.z);
    mass->principal_moments = tl_upper(values, tl_uniform(least));
}

static tl_tensor tensor_of(tl_inertia given)
{
    return (tl_tensor){
        {{given.xx, given.xy, given.xz}, {given.xy, given.yy, given.yz}, {given.xz, given.yz, given.zz}}};
}

/* No principal moment of a real body is above the sum of the other two. Published figures are rounded, though. */
static bool could_be_real(const double moments[3])
{
    double sum = moments[0] + moments[1] + moments[2];
    for (int axis = 0; axis < 3; axis++)
        if (!tl_in_range(moments[axis], 1e-15, 1e28) || moments[axis] > 0.505 * sum)
            return false;
    return true;
}

tl_status tl_mass_of(const tl_body_def *def, tl_body_mass *mass)
{
    tl_solid solid = combine_shapes(def);
    *mass = (tl_body_mass){.center = def->has_center_of_mass ? def->center_of_mass : solid.center,
                           .principal_axes = TL_NO_ROTATION};
    if (def->motion != TL_MOTION_DYNAMIC)
        return TL_OK;
    if (solid.mass == 0 && !(def->has_inertia && def->mass > 0))
        return TL_NO_MASS;
    double total = def->mass > 0 ? def->mass : solid.mass;
    if (!tl_in_range(total, TL_MIN_MASS * 0.999, TL_MAX_MASS * 1.001))
        return TL_INVALID;

    double moments[3];
    tl_quat axes = tl_tensor_principal_axes(def->has_inertia ? tensor_of(def->inertia) : solid.inertia, moments);
    for (int axis = 0; axis < 3 && !def->has_inertia; axis++)
        moments[axis] *= total / solid.mass;
    if (def->has_inertia && !could_be_real(moments))
        return TL_INVALID;
    mass->mass = (float)total;
    set_principal(mass, axes, moments);
    double fueled = (moments[0] + moments[1] + moments[2]) * (1 + def->craft.fuel / total);
    return fueled <= MOST_MOMENT_SUM ? TL_OK : TL_INVALID;
}
