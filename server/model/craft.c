/* Thrusters, fins, rays and fuel. */
#include <math.h>
#include <string.h>

#include "check.h"
#include "model/model.h"
#include "plan.h"

/* Lets a quarter turn be written with few digits. */
#define MAX_GIMBAL 1.5708

/* The names so far in one of a body's lists. */
typedef struct part_names {
    const char *key;
    const char *names[TL_MAX_THRUSTERS];
} part_names;

static bool begin_list(part_names *list, const char *key, size_t count, tl_error *error)
{
    list->key = key;
    return count <= TL_MAX_THRUSTERS ||
           tl_fail_at(error, key, "there are %zu; a body has at most %d", count, TL_MAX_THRUSTERS);
}

static bool add_name(part_names *list, size_t index, const char *name, tl_error *error)
{
    list->names[index] = name;
    for (size_t i = 0; i < index && name[0]; i++)
        if (strcmp(list->names[i], name) == 0)
            return tl_fail_at(error, "name", "\"%s\" is already the name of %s[%zu]", name, list->key, i);
    return tl_check_name(name, error);
}

static bool plan_thruster(const Tl__Thruster *thruster, tl_thruster_def *def, tl_error *error)
{
    *def = (tl_thruster_def){.gimbal_cone = (float)fmin(thruster->gimbal, M_PI_2)};
    return tl_check_offset("position", TL_LIST(thruster, position), &def->position, error) &&
           tl_check_direction("direction", TL_LIST(thruster, direction), &def->direction, error) &&
           tl_check_given("max_force", thruster->has_max_force, error) &&
           tl_check_float("max_force", thruster->max_force, 0, TL_MAX_FORCE, &def->max_force, error) &&
           tl_check_float("drag", thruster->drag, 0, TL_MAX_FORCE, &def->drag, error) &&
           tl_check_range("min_throttle", thruster->min_throttle, -1, 1, error) &&
           tl_check_float("throttle", thruster->throttle, thruster->min_throttle, 1, &def->throttle, error) &&
           tl_check_range("gimbal", thruster->gimbal, 0, MAX_GIMBAL, error) &&
           tl_check_float("fuel_rate", thruster->fuel_rate, 0, TL_MAX_MASS, &def->fuel_rate, error);
}

static bool plan_fin(const Tl__Fin *fin, tl_fin_def *def, tl_error *error)
{
    *def = (tl_fin_def){.rotation = {0, 0, 0, 1}};
    return tl_check_offset("position", TL_LIST(fin, position), &def->position, error) &&
           tl_check_rotation("rotation", TL_LIST(fin, rotation), &def->rotation, error) &&
           tl_check_given("drag", fin->n_drag > 0, error) &&
           tl_check_vector("drag", TL_LIST(fin, drag), 0, TL_MAX_FORCE, &def->drag, error);
}

static bool plan_ray(const Tl__Ray *ray, tl_ray_def *def, tl_error *error)
{
    *def = (tl_ray_def){0};
    return tl_check_offset("position", TL_LIST(ray, position), &def->position, error) &&
           tl_check_direction("direction", TL_LIST(ray, direction), &def->direction, error) &&
           tl_check_given("length", ray->has_length, error) &&
           tl_check_float("length", ray->length, TL_MIN_LENGTH, TL_MAX_LENGTH, &def->length, error) &&
           tl_check_float("stiffness", ray->stiffness, 0, TL_MAX_FORCE, &def->stiffness, error) &&
           tl_check_float("damping", ray->damping, 0, TL_MAX_FORCE, &def->damping, error);
}

static bool plan_thrusters(const Tl__Body *body, tl_body_plan *plan, tl_error *error)
{
    part_names list;
    if (!begin_list(&list, "thrusters", body->n_thrusters, error))
        return false;
    for (size_t i = 0; i < body->n_thrusters; i++)
        if (!add_name(&list, i, body->thrusters[i]->name, error) ||
            !plan_thruster(body->thrusters[i], &plan->thrusters[i], error))
            return tl_fail_within(error, "thrusters[%zu]", i);
    plan->def.thrusters = plan->thrusters;
    plan->def.thruster_count = plan->def.motion == TL_MOTION_DYNAMIC ? (uint32_t)body->n_thrusters : 0;
    return true;
}

static bool plan_fins(const Tl__Body *body, tl_body_plan *plan, tl_error *error)
{
    part_names list;
    if (!begin_list(&list, "fins", body->n_fins, error))
        return false;
    for (size_t i = 0; i < body->n_fins; i++)
        if (!add_name(&list, i, body->fins[i]->name, error) || !plan_fin(body->fins[i], &plan->fins[i], error))
            return tl_fail_within(error, "fins[%zu]", i);
    plan->def.craft.fins = plan->fins;
    plan->def.craft.fin_count = (uint32_t)body->n_fins;
    return true;
}

static bool plan_rays(const Tl__Body *body, tl_body_plan *plan, tl_error *error)
{
    part_names list;
    if (!begin_list(&list, "rays", body->n_rays, error))
        return false;
    for (size_t i = 0; i < body->n_rays; i++)
        if (!add_name(&list, i, body->rays[i]->name, error) || !plan_ray(body->rays[i], &plan->rays[i], error))
            return tl_fail_within(error, "rays[%zu]", i);
    plan->def.craft.rays = plan->rays;
    plan->def.craft.ray_count = (uint32_t)body->n_rays;
    return true;
}

bool tl_plan_craft(const Tl__Body *body, tl_body_plan *plan, tl_error *error)
{
    plan->def.craft.fuel = body->fuel;
    return tl_check_range("fuel", body->fuel, 0, TL_MAX_MASS, error) && plan_thrusters(body, plan, error) &&
           plan_fins(body, plan, error) && plan_rays(body, plan, error);
}
