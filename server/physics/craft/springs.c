/* The rays' springs. Each pushes with one force through the step: that of its mean compression and rate, which depend
 * on the force in turn. So a craft's springs are solved together, and implicitly. Craft are solved apart from each
 * other, and one that shares a body with others counts on only its share of that body's mass. */
#include "collide/broad.h"
#include "craft/parts.h"
#include "math/matrix.h"
#include "world/activity.h"

enum { N = 6, CRAFT_PER_PIECE = 16 };

/* A spring that would change its own rate this many times over in one step is halfway to being treated as rigid. */
#define HALF_RIGID 4.0

/* No spring is more than this much stiffer than the mass behind it, which keeps the system well conditioned. */
#define MOST_RIGID 1e5

/* A support that is held up counts as giving only this share of what it would alone, until it yields at about this
 * speed (m/s). */
#define HELD_GIVE (1.0 / 32)
#define YIELDING_SPEED 0.5

/* A force and a torque, scaled by the root of a body's inverse mass. The dot product of two is the acceleration that
 * one causes along the other. */
typedef struct wrench {
    double at[N];
} wrench;

typedef struct mover {
    tl_vec3 root_inverse_mass, turn_freedom;
    double inertia_factor[9];
} mover;

/* Its force f meets `compliance * f = want - unit . (the sum of unit * f over the craft's springs)`. */
typedef struct spring {
    wrench unit;
    double want, compliance;
    tl_footing *footing;
} spring;

/* What a spring's two ends would do without it. Accelerations are those that part them. */
typedef struct ends {
    double acceleration;
    double give; /* The support's acceleration for each newton. */
} ends;

static double dot(const wrench *a, const wrench *b)
{
    double sum = 0;
    for (int i = 0; i < N; i++)
        sum += a->at[i] * b->at[i];
    return sum;
}

static mover mover_of(const tl_world *world, uint32_t body)
{
    const tl_body_dynamics *dynamics = &world->dynamics.items[body];
    tl_vec3 inverse = dynamics->inverse_mass;
    mover made = {{tl_sqrt(inverse.x), tl_sqrt(inverse.y), tl_sqrt(inverse.z)}, dynamics->turn_freedom, {0}};
    if (!tl_factor_inertia(world, body, made.inertia_factor))
        made = (mover){made.root_inverse_mass, {0, 0, 0}, {1, 0, 0, 0, 1, 0, 0, 0, 1}};
    return made;
}

static wrench wrench_on(const mover *body, tl_vec3 force, tl_vec3 torque)
{
    const double *factor = body->inertia_factor;
    force = tl_times(force, body->root_inverse_mass);
    torque = tl_times(torque, body->turn_freedom);
    double x = torque.x / factor[0];
    double y = (torque.y - factor[3] * x) / factor[4];
    return (wrench){{force.x, force.y, force.z, x, y, (torque.z - factor[6] * x - factor[7] * y) / factor[8]}};
}

/* Weight, thrust and the commanded forces. */
static wrench loads_on(const tl_world *world, uint32_t body, const mover *as_mover)
{
    const tl_body_dynamics *dynamics = &world->dynamics.items[body];
    const tl_push_sum *push = &world->pushes.items[dynamics->push];
    tl_quat rotation = world->places.items[body].rotation;
    tl_vec3 force = tl_add(tl_rotate(rotation, tl_add(dynamics->thrust, push->local_force)), push->world_force);
    tl_vec3 torque = tl_rotate(rotation, tl_add(dynamics->thrust_torque, push->local_torque));
    for (int axis = 0; axis < 3; axis++) {
        tl_vec3 lever = {push->levers[axis][0], push->levers[axis][1], push->levers[axis][2]};
        torque = tl_add(torque, tl_cross(tl_rotate(rotation, tl_along(axis, 1)), lever));
    }
    return wrench_on(as_mover, tl_add_scaled(force, tl_world_gravity_on(world, body), world->bodies.items[body].mass),
                     torque);
}

static tl_vec3 velocity_at(const tl_world *world, uint32_t body, tl_vec3 arm)
{
    return tl_add(world->speeds.items[body].velocity, tl_cross(world->speeds.items[body].spin, arm));
}

static tl_vec3 tip_of(const tl_craft_ray *ray, const tl_footing *footing)
{
    return tl_add_scaled(ray->arm, ray->direction, footing->distance);
}

static uint32_t footings_on(const tl_craft *craft, uint32_t support, uint32_t end)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < end; i++)
        count += craft->footings.items[i].body == support;
    return count;
}

static bool has_springs(const tl_world *world, uint32_t body)
{
    const tl_craft *craft = world->bodies.items[body].craft;
    return craft && craft->footings.count > 0;
}

static uint32_t sharers_of(const tl_world *world, uint32_t body)
{
    return world->fleet.riders.items[body] + has_springs(world, body);
}

/* A support that something holds up is expected to bear `weight` without moving. Otherwise a craft would sink lower
 * over a plank than over the ground beneath it. */
static ends support_end(const tl_world *world, const tl_craft *craft, const tl_footing *footing, double weight)
{
    uint32_t support = footing->body;
    if (!tl_world_is_dynamic(world, support))
        return (ends){0};
    mover as_mover = mover_of(world, support);
    wrench unit = wrench_on(&as_mover, tl_negate(footing->push), tl_cross(footing->push, footing->arm));
    double give = dot(&unit, &unit) * sharers_of(world, support) * footings_on(craft, support, craft->footings.count);
    if (has_springs(world, support))
        return (ends){-give * weight, give};
    if (world->speeds.items[support].borne > 0) {
        double yielding = tl_dot(velocity_at(world, support, footing->arm), footing->push) / YIELDING_SPEED;
        give *= (HELD_GIVE + yielding * yielding) / (1 + yielding * yielding);
        return (ends){-give * weight, give};
    }
    wrench loads = loads_on(world, support, &as_mover);
    return (ends){dot(&unit, &loads), give};
}

/* A soft spring follows the trapezoid rule, which keeps its energy. That would leave a stiff one ringing, so towards
 * `rigid` = 1 the weights become those that bring it to rest in two steps. */
static void set_law(spring *made, const tl_craft_ray *ray, double rate, ends unsprung, double mobility, double dt)
{
    double compression = (double)ray->length - made->footing->distance;
    double damping = compression > 0 ? ray->damping : 0;
    double speed = mobility * dt * (ray->stiffness * dt + damping) / HALF_RIGID;
    double rigid = speed * speed / (1 + speed * speed);

    double force = ray->stiffness * (compression - (0.5 + rigid) * dt * rate) - damping * rate;
    double inertia = ray->stiffness * (0.25 + 0.75 * rigid) * dt * dt + damping * (0.5 + 0.5 * rigid) * dt;
    made->want = force / inertia - unsprung.acceleration;
    made->compliance = 1 / inertia + unsprung.give + mobility / MOST_RIGID;
}

static uint32_t gather_springs(const tl_world *world, uint32_t body, spring *springs)
{
    tl_craft *craft = world->bodies.items[body].craft;
    tl_quat rotation = world->places.items[body].rotation;
    uint32_t standing = craft->footings.count - footings_on(craft, TL_NONE, craft->footings.count);
    mover as_mover = mover_of(world, body);
    wrench loads = loads_on(world, body, &as_mover);
    double root_sharers = sqrt(sharers_of(world, body));
    uint32_t count = 0;
    for (uint32_t i = 0; i < craft->footings.count; i++) {
        const tl_craft_ray *ray = &craft->rays.items[i];
        tl_footing *footing = &craft->footings.items[i];
        if (footing->body == TL_NONE)
            continue;
        tl_vec3 push = footing->push;
        tl_vec3 tip = tl_rotate(rotation, tip_of(ray, footing));
        float fall = tl_max(-tl_dot(tl_world_gravity_on(world, body), push), 0) / tl_length_squared(push);
        ends unsprung = support_end(world, craft, footing, world->bodies.items[body].mass * fall / (float)standing);

        spring *made = &springs[count++];
        *made = (spring){.unit = wrench_on(&as_mover, push, tl_cross(tip, push)), .footing = footing};
        unsprung.acceleration += dot(&made->unit, &loads);
        for (int k = 0; k < N; k++)
            made->unit.at[k] *= root_sharers;
        tl_vec3 parting = tl_sub(velocity_at(world, body, tip), velocity_at(world, footing->body, footing->arm));
        double mobility = standing * dot(&made->unit, &made->unit) + unsprung.give;
        set_law(made, ray, tl_dot(parting, push), unsprung, mobility, world->dt);
    }
    return count;
}

/* The sum of all the springs' wrenches, if they could pull as well as push. */
static wrench total_of(const spring *springs, uint32_t count)
{
    double matrix[N * N] = {0};
    wrench total = {0};
    for (int row = 0; row < N; row++) {
        matrix[row * N + row] = 1;
        for (const spring *each = springs; each < springs + count; each++) {
            double weight = each->unit.at[row] / each->compliance;
            total.at[row] += weight * each->want;
            for (int column = 0; column <= row; column++)
                matrix[row * N + column] += weight * each->unit.at[column];
        }
    }
    if (!tl_cholesky_factor(matrix, N))
        return (wrench){0};
    tl_cholesky_solve(matrix, N, total.at);
    return total;
}

/* Lets go of the spring that pulls hardest, until none pulls. */
static void find_forces(spring *springs, uint32_t count)
{
    while (count > 0) {
        wrench total = total_of(springs, count);
        spring *weakest = springs;
        for (spring *each = springs; each < springs + count; each++) {
            each->footing->force = (float)((each->want - dot(&each->unit, &total)) / each->compliance);
            weakest = each->footing->force < weakest->footing->force ? each : weakest;
        }
        if (weakest->footing->force >= 0)
            return;
        weakest->footing->force = 0;
        *weakest = springs[--count];
    }
}

static void cast_some(tl_world *world, tl_worker *worker, void *context, uint32_t first, uint32_t end)
{
    (void)worker;
    (void)context;
    for (uint32_t i = first; i < end; i++)
        tl_find_footings(world, world->fleet.active.items[i].index);
}

static void solve_some(tl_world *world, tl_worker *worker, void *context, uint32_t first, uint32_t end)
{
    (void)worker;
    (void)context;
    spring springs[TL_MAX_THRUSTERS];
    for (uint32_t i = first; i < end; i++)
        if (has_springs(world, world->fleet.active.items[i].index))
            find_forces(springs, gather_springs(world, world->fleet.active.items[i].index, springs));
}

static void count_riders(tl_world *world)
{
    tl_indices *riders = &world->fleet.riders;
    while (riders->count < world->bodies.count)
        tl_indices_add(riders, 0);
    tl_array_each (active, &world->fleet.active) {
        const tl_craft *craft = world->bodies.items[active->index].craft;
        for (uint32_t i = 0; i < craft->footings.count; i++) {
            uint32_t support = craft->footings.items[i].body;
            if (support != TL_NONE && footings_on(craft, support, i) == 0)
                riders->items[support]++;
        }
    }
}

static void apply_forces(tl_world *world, uint32_t body)
{
    const tl_craft *craft = world->bodies.items[body].craft;
    for (uint32_t i = 0; i < craft->footings.count; i++) {
        const tl_craft_ray *ray = &craft->rays.items[i];
        const tl_footing *footing = &craft->footings.items[i];
        if (footing->body != TL_NONE)
            world->fleet.riders.items[footing->body] = 0;
        if (!(footing->force > 0))
            continue;
        tl_vec3 force = tl_scale(footing->push, footing->force);
        tl_add_world_force(world, body, force, tip_of(ray, footing));
        if (tl_world_is_dynamic(world, footing->body)) {
            tl_wake(world, footing->body);
            tl_add_world_force(world, footing->body, tl_negate(force),
                               tl_unrotate(world->places.items[footing->body].rotation, footing->arm));
        }
    }
}

void tl_push_springs(tl_world *world)
{
    tl_broad_refresh(world);
    tl_world_spread(world, world->fleet.active.count, CRAFT_PER_PIECE, cast_some, NULL);
    count_riders(world);
    tl_world_spread(world, world->fleet.active.count, CRAFT_PER_PIECE, solve_some, NULL);
    tl_array_each (active, &world->fleet.active)
        apply_forces(world, active->index);
}

/* Nothing would wake a craft whose support had gone, or a support whose load had changed. */
void tl_keep_springs_awake(tl_world *world, uint32_t body)
{
    tl_array_each (footing, &world->bodies.items[body].craft->footings)
        if (footing->force > 0)
            world->speeds.items[body].rest_time = world->speeds.items[footing->body].rest_time = 0;
}
