/* A joint's description. */
#include "check.h"
#include "model/model.h"
#include "plan.h"

#define MAX_CONE 3.14

/* What the kinds that have a coordinate may put on it. */
typedef struct freedom {
    const Tl__Range *limit;
    const Tl__Spring *spring;
    double least; /* Of the coordinate. */
} freedom;

static bool read_limit(const Tl__Range *limit, double least, tl_joint_def *def, tl_error *error)
{
    if (!limit->has_min && !limit->has_max)
        return tl_fail(error, "a limit needs \"min\", \"max\" or both");
    return (!limit->has_min || tl_check_float("min", limit->min, least, TL_MAX_LENGTH, &def->lower, error)) &&
           (!limit->has_max ||
            tl_check_float("max", limit->max, limit->has_min ? limit->min : least, TL_MAX_LENGTH, &def->upper, error));
}

static bool read_spring(const Tl__Spring *spring, double least, tl_joint_def *def, tl_error *error)
{
    if (spring->stiffness == 0 && spring->damping == 0)
        return tl_fail(error, "a spring needs a \"stiffness\" or a \"damping\" above 0");
    return tl_check_float("stiffness", spring->stiffness, 0, TL_MAX_FORCE, &def->stiffness, error) &&
           tl_check_float("damping", spring->damping, 0, TL_MAX_FORCE, &def->damping, error) &&
           (!spring->has_rest || tl_check_float("rest", spring->rest, least, TL_MAX_LENGTH, &def->rest, error));
}

static bool read_freedom(freedom keys, tl_joint_def *def, tl_error *error)
{
    if (keys.limit && !read_limit(keys.limit, keys.least, def, error))
        return tl_fail_within(error, "limit");
    return !keys.spring || read_spring(keys.spring, keys.least, def, error) || tl_fail_within(error, "spring");
}

static bool read_shared_point(const double *at, size_t count, tl_joint_plan *plan, tl_error *error)
{
    plan->at_origin = count == 0;
    if (!tl_check_place("at", at, count, &plan->at_a, error))
        return false;
    plan->at_b = plan->at_a;
    return true;
}

static bool plan_ball(const Tl__Ball *ball, tl_joint_plan *plan, tl_error *error)
{
    plan->def = tl_joint_def_default(TL_JOINT_BALL);
    if (ball->spring && ball->spring->has_rest)
        return tl_fail_at(error, "spring.rest", "a ball's spring always rests where the joint begins");
    bool has_axis = ball->n_axis > 0 || ball->limit || ball->has_cone;
    return tl_check_given("at", ball->n_at > 0, error) && read_shared_point(TL_LIST(ball, at), plan, error) &&
           (!has_axis || tl_check_direction("axis", TL_LIST(ball, axis), &plan->axis, error)) &&
           (!ball->has_cone || tl_check_float("cone", ball->cone, 0, MAX_CONE, &plan->def.cone, error)) &&
           read_freedom((freedom){ball->limit, ball->spring, -TL_MAX_LENGTH}, &plan->def, error);
}

static bool plan_hinge(const Tl__Hinge *hinge, tl_joint_plan *plan, tl_error *error)
{
    plan->def = tl_joint_def_default(TL_JOINT_HINGE);
    return tl_check_given("at", hinge->n_at > 0, error) && read_shared_point(TL_LIST(hinge, at), plan, error) &&
           tl_check_direction("axis", TL_LIST(hinge, axis), &plan->axis, error) &&
           read_freedom((freedom){hinge->limit, hinge->spring, -TL_MAX_LENGTH}, &plan->def, error);
}

static bool plan_slider(const Tl__Slider *slider, tl_joint_plan *plan, tl_error *error)
{
    plan->def = tl_joint_def_default(TL_JOINT_SLIDER);
    return read_shared_point(TL_LIST(slider, at), plan, error) &&
           tl_check_direction("axis", TL_LIST(slider, axis), &plan->axis, error) &&
           read_freedom((freedom){slider->limit, slider->spring, -TL_MAX_LENGTH}, &plan->def, error);
}

static bool plan_weld(const Tl__Weld *weld, tl_joint_plan *plan, tl_error *error)
{
    plan->def = tl_joint_def_default(TL_JOINT_WELD);
    return read_shared_point(TL_LIST(weld, at), plan, error);
}

static bool plan_distance(const Tl__Distance *distance, tl_joint_plan *plan, tl_error *error)
{
    plan->def = tl_joint_def_default(TL_JOINT_DISTANCE);
    if (!tl_check_given("at_a", distance->n_at_a > 0, error) || !tl_check_given("at_b", distance->n_at_b > 0, error) ||
        !tl_check_place("at_a", TL_LIST(distance, at_a), &plan->at_a, error) ||
        !tl_check_place("at_b", TL_LIST(distance, at_b), &plan->at_b, error))
        return false;
    double length = tl_length(plan->at_b.x - plan->at_a.x, plan->at_b.y - plan->at_a.y, plan->at_b.z - plan->at_a.z);
    if (length > TL_MAX_LENGTH)
        return tl_fail(error, "its points are %g m apart; the most is %g", length, TL_MAX_LENGTH);
    if ((float)length < (float)TL_MIN_LENGTH && !distance->limit && !distance->spring)
        return tl_fail(error, "a rod is at least %g m long; to share one point, use a ball", TL_MIN_LENGTH);
    plan->def.rest = (float)length;
    return read_freedom((freedom){distance->limit, distance->spring, 0}, &plan->def, error);
}

static bool plan_kind(const Tl__Joint *joint, tl_joint_plan *plan, tl_error *error)
{
    switch (joint->kind_case) {
    case TL__JOINT__KIND_BALL:
        return plan_ball(joint->ball, plan, error) || tl_fail_within(error, "ball");
    case TL__JOINT__KIND_HINGE:
        return plan_hinge(joint->hinge, plan, error) || tl_fail_within(error, "hinge");
    case TL__JOINT__KIND_SLIDER:
        return plan_slider(joint->slider, plan, error) || tl_fail_within(error, "slider");
    case TL__JOINT__KIND_WELD:
        return plan_weld(joint->weld, plan, error) || tl_fail_within(error, "weld");
    case TL__JOINT__KIND_DISTANCE:
        return plan_distance(joint->distance, plan, error) || tl_fail_within(error, "distance");
    default:
        return tl_fail(error, "a joint needs one of ball, hinge, slider, weld and distance");
    }
}

static bool read_strength(const char *key, bool given, double value, float *strength, tl_error *error)
{
    return !given || tl_check_float(key, value, 0, TL_MAX_FORCE, strength, error);
}

bool tl_plan_joint(const Tl__Joint *joint, tl_joint_plan *plan, tl_error *error)
{
    *plan = (tl_joint_plan){.axis = {1, 0, 0}};
    return tl_check_name(joint->name, error) && plan_kind(joint, plan, error) &&
           read_strength("break_force", joint->has_break_force, joint->break_force, &plan->def.break_force, error) &&
           read_strength("break_torque", joint->has_break_torque, joint->break_torque, &plan->def.break_torque, error);
}
