/* What acts on the bodies that are in sight, and what joins them. Points are in the bodies' frames, so that they stay
 * in place on a body that is drawn between two ticks. */
#include <math.h>

#include "check.h"
#include "internal.h"
#include "write.h"

enum { MAX_LISTED = 2048 };

typedef struct survey {
    const tl_model *model;
    tl_pool *pool;
    Tl__Workings *workings;
} survey;

static float *list_of(const survey *on, tl_vec3 vector, size_t *count)
{
    float *list = tl_pool_allocate(on->pool, *count = 3, sizeof *list);
    list[0] = vector.x, list[1] = vector.y, list[2] = vector.z;
    return list;
}

/* Arrows */

static bool has_room(const survey *on)
{
    return on->workings->n_arrows < MAX_LISTED;
}

static void add_arrow(const survey *on, Tl__Arrow__Kind kind, const tl_model_body *body, tl_push push, double level)
{
    if (!has_room(on) || level == 0)
        return;
    Tl__Arrow *arrow = tl_pool_message(on->pool, &tl__arrow__descriptor);
    TL_GIVE(*arrow, kind, kind);
    TL_GIVE(*arrow, body, body->id);
    TL_GIVE(*arrow, local, push.local);
    TL_GIVE(*arrow, level, (float)level);
    arrow->at = list_of(on, push.point, &arrow->n_at);
    arrow->vector = list_of(on, push.vector, &arrow->n_vector);
    on->workings->arrows[on->workings->n_arrows++] = arrow;
}

static void add_force(const survey *on, Tl__Arrow__Kind kind, const tl_model_body *body, tl_push push)
{
    tl_body_mass mass;
    if (!tl_is_in_sight(on->model, body) || tl_body_get_mass(on->model->world, body->handle, &mass) != TL_OK ||
        mass.mass <= 0)
        return;
    push.point = push.has_point ? push.point : mass.center;
    add_arrow(on, kind, body, push, tl_length(push.vector.x, push.vector.y, push.vector.z) / mass.mass);
}

static tl_vec3 vector_of(const double *values, size_t count)
{
    return count == 3 ? (tl_vec3){(float)values[0], (float)values[1], (float)values[2]} : (tl_vec3){0};
}

/* A description's direction may be of any length, even one that no float holds. */
static tl_vec3 direction_of(const double *values, size_t count)
{
    tl_vec3 unit = {0};
    (void)tl_check_direction("", values, count, &unit, &(tl_error){0});
    return unit;
}

static tl_push along(tl_vec3 point, tl_vec3 direction, double size)
{
    float scale = (float)size;
    return (tl_push){{direction.x * scale, direction.y * scale, direction.z * scale}, true, true, point};
}

static void add_thrust(const survey *on, const tl_model_body *body, uint32_t index)
{
    const Tl__Thruster *thruster = body->description->thrusters[index];
    float throttle = 0;
    double fuel = 0;
    (void)tl_body_get_throttle(on->model->world, body->handle, index, &throttle);
    (void)tl_body_get_fuel(on->model->world, body->handle, &fuel);
    if (thruster->fuel_rate > 0 && fuel <= 0)
        return;
    tl_vec3 aim = tl_aim_of(body, index);
    tl_vec3 direction = aim.x != 0 || aim.y != 0 || aim.z != 0 ? aim : direction_of(TL_LIST(thruster, direction));
    add_arrow(on, TL__ARROW__KIND__THRUST, body,
              along(vector_of(TL_LIST(thruster, position)), direction, throttle * thruster->max_force),
              fabsf(throttle));
}

static void add_craft(const survey *on, const tl_model_body *body)
{
    const Tl__Body *description = body->description;
    for (uint32_t i = 0; i < description->n_thrusters; i++)
        add_thrust(on, body, i);
    if (description->n_rays == 0 && !body->rides)
        return;
    const Tl__BodyState *state = tl_report_body(on->model, body, on->pool);
    for (size_t i = 0; i < description->n_rays; i++) {
        const Tl__Ray *ray = description->rays[i];
        const Tl__RayReading *reading = state->rays->items[i];
        add_arrow(on, TL__ARROW__KIND__RAY, body,
                  along(vector_of(TL_LIST(ray, position)), direction_of(TL_LIST(ray, direction)), reading->distance),
                  reading->has_id);
    }
    if (state->ride)
        add_force(on, TL__ARROW__KIND__GROUND, body,
                  (tl_push){.vector = vector_of(TL_LIST(state->ride, ground_force))});
}

/* Links */

/* NULL if it is not to be listed. */
static Tl__Link *add_link(const survey *on, const char *kind, const tl_model_body *a, const tl_model_body *b)
{
    if (on->workings->n_links == MAX_LISTED || (a && !tl_is_in_sight(on->model, a)) || !tl_is_in_sight(on->model, b))
        return NULL;
    Tl__Link *link = tl_pool_message(on->pool, &tl__link__descriptor);
    link->kind = (char *)kind;
    TL_GIVE(*link, a, a ? a->id : 0);
    TL_GIVE(*link, b, b->id);
    return on->workings->links[on->workings->n_links++] = link;
}

static tl_vec3 x_axis_of(tl_quat q)
{
    return (tl_vec3){1 - 2 * (q.y * q.y + q.z * q.z), 2 * (q.x * q.y + q.w * q.z), 2 * (q.x * q.z - q.w * q.y)};
}

static void add_joint(const survey *on, const tl_model_joint *joint)
{
    const Tl__Joint *description = joint->description;
    tl_joint_state state;
    if (tl_joint_get_state(on->model->world, joint->handle, &state) != TL_OK || state.broken)
        return;
    const char *kind = protobuf_c_message_descriptor_get_field(&tl__joint__descriptor, description->kind_case)->name;
    Tl__Link *link = add_link(on, kind, joint->a.body, joint->b.body);
    if (!link)
        return;
    TL_GIVE_VECTOR(on->pool, link, at_a, joint->frame_a.position);
    TL_GIVE_VECTOR(on->pool, link, at_b, joint->frame_b.position);
    if (description->kind_case == TL__JOINT__KIND_HINGE || description->kind_case == TL__JOINT__KIND_SLIDER)
        link->axis = list_of(on, x_axis_of(joint->frame_a.rotation), &link->n_axis);
    TL_GIVE(*link, spring, description->kind_case == TL__JOINT__KIND_DISTANCE && description->distance->spring);
}

static void add_mechanism(const survey *on, const tl_model_mechanism *mechanism)
{
    tl_mechanism_state state;
    (void)tl_mechanism_get_state(on->model->world, mechanism->handle, &state);
    for (size_t i = 0; i < mechanism->description->n_bodies; i++) {
        add_force(on, TL__ARROW__KIND__CONSTRAINT, mechanism->bodies[i], (tl_push){.vector = state.forces[i]});
        if (i > 0)
            add_link(on, "mechanism", mechanism->bodies[i - 1], mechanism->bodies[i]);
    }
}

/* The whole */

/* The energy would tell of the bodies that are hidden. */
static bool hides_any(const tl_model *model)
{
    return model->hidden & (UINT32_MAX >> (31 - model->scene->n_groups));
}

Tl__Workings *tl_report_workings(const tl_model *model, tl_pool *pool)
{
    const survey on = {model, pool, tl_pool_message(pool, &tl__workings__descriptor)};
    on.workings->energy = hides_any(model) ? NULL : tl_model_report_energy(model, pool);
    on.workings->arrows = tl_pool_allocate(pool, MAX_LISTED, sizeof(Tl__Arrow *));
    on.workings->links = tl_pool_allocate(pool, MAX_LISTED, sizeof(Tl__Link *));
    for (size_t i = 0; i < model->exerted_count && has_room(&on); i++)
        add_force(&on, TL__ARROW__KIND__FORCE, tl_body_with_id(model, model->exerted[i].body), model->exerted[i].push);
    for (const tl_model_body *body = TAILQ_FIRST(&model->bodies); body && has_room(&on); body = TAILQ_NEXT(body, link))
        if (tl_is_in_sight(model, body))
            add_craft(&on, body);
    for (const tl_model_joint *joint = TAILQ_FIRST(&model->joints); joint; joint = TAILQ_NEXT(joint, link))
        add_joint(&on, joint);
    for (size_t i = 0; i < model->scene->n_mechanisms; i++)
        if (tl_is_mechanism_shown(model, &model->mechanisms[i]))
            add_mechanism(&on, &model->mechanisms[i]);
    return on.workings;
}
