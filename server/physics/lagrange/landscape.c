/* Rides. The coordinates are the x and z of the ground under the vehicle, from the first sample, and the heading. */
#include "collide/pairs.h"
#include "lagrange/mechanism.h"
#include "lagrange/mechanisms.h"
#include "lagrange/spline.h"
#include "lagrange/terms.h"

enum { X, Z, HEADING, COORDINATES, FOOTING_STEPS = 12 };

/* A vehicle lands if it is tilted against the ground by no more than this (rad), and else tumbles as any body does. */
#define MOST_LANDING_TILT 0.6F

static const tl_heightfield *field_of(const tl_world *world, uint32_t ground)
{
    return &world->bodies.items[ground].shapes->geometry->heightfield;
}

static tl_point first_sample(const tl_world *world, uint32_t ground)
{
    return tl_displace(world->places.items[ground].center, world->bodies.items[ground].shapes->pose.position);
}

static bool parse_height(tl_graph *graph, const char *text, tl_parameters parameters, double x, double z,
                         tl_term *height, tl_expression_error *error)
{
    const double offsets[] = {x, z};
    tl_term terms[2];
    for (uint32_t i = 0; i < 2; i++) {
        terms[i] = tl_term_input(graph, i);
        terms[i] = tl_term_add(graph, terms[i], tl_term_constant(graph, offsets[i]));
    }
    return tl_graph_parse(graph, text, &(tl_scope){parameters, (const char *[]){"x", "z"}, terms, 2}, height, error);
}

tl_status tl_sample_height(const char *height, tl_parameters parameters, double x, double z, double spacing,
                           uint32_t columns, uint32_t rows, float *heights, tl_expression_error *error)
{
    tl_graph graph;
    tl_graph_init(&graph);
    tl_term term = TL_TERM_ZERO;
    bool parsed = parse_height(&graph, height, parameters, x, z, &term, error);
    tl_tape tape = tl_tape_compile(&graph, 2, 2, &term, 1);
    tl_twin *registers = tl_allocate_aligned(tape.register_count * sizeof *registers);
    tl_tape_load_constants(&tape, (double *)registers, 2);
    for (uint32_t row = 0; parsed && row < rows; row++) {
        for (uint32_t column = 0; column < columns; column++) {
            registers[X] = tl_twin_of(column * spacing);
            registers[Z] = tl_twin_of(row * spacing);
            tl_tape_run(&tape, 0, tape.instructions.count, registers);
            *heights++ = fabs(registers[term][0]) <= TL_MAX_LENGTH ? (float)registers[term][0] : NAN;
        }
    }
    free(registers);
    tl_tape_free(&tape);
    tl_graph_free(&graph);
    return parsed ? TL_OK : TL_INVALID;
}

static void find_normal(tl_graph *graph, tl_term height, tl_term normal[3])
{
    tl_term slopes[2];
    tl_term squared = TL_TERM_ONE;
    for (uint32_t i = 0; i < 2; i++) {
        tl_graph_partial(graph, i, &height, 1, &slopes[i]);
        squared = tl_term_add(graph, squared, tl_term_multiply(graph, slopes[i], slopes[i]));
    }
    normal[1] = tl_term_divide(graph, TL_TERM_ONE, tl_term_apply(graph, TL_OP_SQRT, squared));
    for (size_t i = 0; i < 2; i++)
        normal[2 * i] = tl_term_multiply(graph, tl_term_apply(graph, TL_OP_NEGATE, slopes[i]), normal[1]);
}

/* The vehicle takes the least tilt from y to the normal, and then turns about its own y. */
static void draw_vehicle(tl_blueprint *blueprint, tl_term height, tl_point origin, double clearance)
{
    tl_graph *graph = &blueprint->graph;
    tl_term normal[3];
    find_normal(graph, height, normal);
    const double offsets[] = {origin.x, origin.y, origin.z};
    for (uint32_t axis = 0; axis < 3; axis++) {
        tl_term foot = axis == 1 ? height : tl_term_input(graph, axis / 2);
        foot = tl_term_add(graph, foot, tl_term_constant(graph, offsets[axis]));
        blueprint->bodies->position[axis] =
            tl_term_add(graph, foot, tl_term_multiply(graph, normal[axis], tl_term_constant(graph, clearance)));
    }
    tl_term upright = tl_term_add(graph, TL_TERM_ONE, normal[1]);
    tl_term norm = tl_term_apply(graph, TL_OP_SQRT, tl_term_add(graph, upright, upright));
    const tl_term tilt[] = {normal[2], TL_TERM_ZERO, tl_term_apply(graph, TL_OP_NEGATE, normal[0]), upright};
    for (int i = 0; i < 4; i++)
        blueprint->bodies->rotation[i] = tl_term_divide(graph, tilt[i], norm);
    tl_terms_turn(graph, blueprint->bodies->rotation, (tl_point){0, 1, 0}, tl_term_input(graph, HEADING));
}

static float natural_clearance(const tl_body *vehicle)
{
    float lowest = vehicle->shape_count ? INFINITY : -vehicle->center_of_mass.y;
    for (uint32_t i = 0; i < vehicle->shape_count; i++)
        lowest = vehicle->shapes[i].sensor ? lowest : tl_min(lowest, vehicle->shapes[i].box.low.y);
    return isfinite(lowest) ? -(lowest + vehicle->center_of_mass.y) : 0;
}

static tl_mechanism *compile_ride(const tl_world *world, const tl_ride_def *def)
{
    const tl_body *ground = &world->bodies.items[def->ground.index];
    tl_blueprint blueprint = {.coordinate_count = COORDINATES, .body_count = 1, .bodies[0].body = def->vehicle.index};
    tl_graph *graph = &blueprint.graph;
    tl_graph_init(graph);
    tl_term height = tl_term_input(graph, X);
    height = tl_term_surface(graph, 0, height, tl_term_input(graph, Z));
    blueprint.surface = tl_spline_over(field_of(world, def->ground.index));
    tl_vec3 corner = tl_add(ground->shapes->pose.position, ground->center_of_mass);
    tl_expression_error error;
    tl_mechanism *ride = NULL;
    if (!def->height || parse_height(graph, def->height, def->parameters, corner.x, corner.z, &height, &error)) {
        draw_vehicle(&blueprint, height, first_sample(world, def->ground.index),
                     def->has_clearance ? def->clearance : natural_clearance(&world->bodies.items[def->vehicle.index]));
        ride = tl_mechanism_compile(world, &blueprint);
    }
    tl_graph_free(graph);
    return ride;
}

static tl_vec3 up_of(const tl_mechanism *ride)
{
    return tl_mean3(tl_member_rotate(ride, ride->members, 1, tl_twin3_of(tl_along(1, 1))));
}

/* How a free vehicle stands against the ground. */
typedef struct footing {
    float height; /* Above where it would ride. */
    float tilt;
} footing;

/* Finds the q that is nearest to the vehicle's pose, by way of the normal or straight down, and configures there. */
static footing find_footing(const tl_world *world, tl_mechanism *ride, bool along_normal)
{
    const tl_body_place *place = &world->places.items[ride->members->body];
    tl_point origin = first_sample(world, ride->ground);
    ride->q[X] = tl_twin_of(place->center.x - origin.x);
    ride->q[Z] = tl_twin_of(place->center.z - origin.z);
    ride->q[HEADING] = tl_twin_of(ride->values[HEADING]);
    tl_weigh_members(world, ride);
    for (int step = 0;; step++) {
        tl_configure(ride, ride->q, (tl_twin){0});
        tl_twin3 center = tl_output3(ride, ride->members->outputs);
        tl_vec3 miss = tl_offset((tl_point){center.x[0], center.y[0], center.z[0]}, place->center);
        tl_quat turn = tl_compose(tl_inverse(tl_member_rotation(ride, ride->members)), place->rotation);
        float height = tl_dot(miss, up_of(ride));
        miss = tl_add_scaled(miss, up_of(ride), along_normal ? -height : 0);
        float twist = tl_angle_of(turn.y, turn.w);
        if (step == FOOTING_STEPS || tl_abs(miss.x) + tl_abs(miss.z) + tl_abs(twist) < 1e-5F)
            return (footing){height, tl_angle_of(tl_sqrt(turn.x * turn.x + turn.z * turn.z),
                                                 tl_sqrt(turn.y * turn.y + turn.w * turn.w))};
        ride->q[X] += (double)miss.x;
        ride->q[Z] += (double)miss.z;
        ride->q[HEADING] += (double)twist;
    }
}

/* The ride takes what it can of the vehicle's momentum, and the ground the rest. False if it has no finite place. */
static bool set_down(tl_world *world, tl_mechanism *ride)
{
    const tl_member *vehicle = ride->members;
    const tl_body_speed *speed = &world->speeds.items[vehicle->body];
    tl_twin6 own = {tl_twin3_of(speed->velocity), tl_member_rotate(ride, vehicle, -1, tl_twin3_of(speed->spin))};
    for (int i = 0; i < COORDINATES; i++)
        ride->p[i] = (tl_twin){0};
    tl_member_project(ride, vehicle, tl_member_momentum(vehicle, own), ride->p);
    tl_rates_from(ride, ride->p, ride->v);
    if (!tl_mechanism_conclude(ride, 0))
        return false;
    tl_mechanism_place(world, ride);
    return true;
}

static bool is_ground(const tl_world *world, tl_body_id id)
{
    if (tl_world_find_body(world, id) == TL_NONE)
        return false;
    const tl_body *ground = &world->bodies.items[id.index];
    return ground->motion == TL_MOTION_STATIC && ground->shape_count > 0 &&
           ground->shapes->kind == TL_SHAPE_HEIGHTFIELD && tl_within(tl_imaginary(ground->shapes->pose.rotation), 0) &&
           tl_within(tl_imaginary(world->places.items[id.index].rotation), 0);
}

tl_status tl_ride_create(tl_world *world, const tl_ride_def *def)
{
    uint32_t index = tl_slot_choose(&world->mechanism_slots, 0, 0);
    bool valid = index != TL_NONE && is_ground(world, def->ground) && tl_can_join_mechanism(world, def->vehicle) &&
                 tl_abs(def->clearance) <= TL_MAX_LENGTH;
    tl_mechanism *ride = valid ? compile_ride(world, def) : NULL;
    if (!ride)
        return TL_INVALID;
    ride->ground = def->ground.index;
    ride->sticks = def->stick;
    if (!def->keep_pose)
        find_footing(world, ride, false);
    if (!def->keep_pose && !set_down(world, ride)) {
        tl_mechanism_free(ride);
        return TL_INVALID;
    }
    tl_mechanism_adopt(world, ride, index, 0);
    tl_mechanism_engage(world, index, !def->keep_pose);
    return TL_OK;
}

tl_status tl_ride_get_state(const tl_world *world, tl_body_id vehicle, tl_ride_state *state)
{
    uint32_t index =
        tl_world_find_body(world, vehicle) == TL_NONE ? TL_NONE : world->bodies.items[vehicle.index].mechanism;
    if (index == TL_NONE || world->mechanisms.items[index].mechanism->ground == TL_NONE)
        return TL_NOT_FOUND;
    const tl_mechanism *ride = world->mechanisms.items[index].mechanism;
    *state = (tl_ride_state){.riding = ride->engaged,
                             .heading = ride->values[HEADING],
                             .force = ride->engaged ? *ride->forces : (tl_vec3){0}};
    return TL_OK;
}

static bool is_over_ground(const tl_world *world, const tl_mechanism *ride)
{
    const tl_heightfield *field = field_of(world, ride->ground);
    return tl_in_range(ride->q[X][0] / field->spacing, 0, field->columns - 1) &&
           tl_in_range(ride->q[Z][0] / field->spacing, 0, field->rows - 1);
}

bool tl_ride_takes_off(const tl_world *world, const tl_mechanism *ride)
{
    if (ride->ground == TL_NONE || ride->sticks)
        return false;
    /* The least pull is that of rounding, on level ground without gravity. */
    float least = -1e-4F * world->bodies.items[ride->members->body].mass;
    return ride->singular || !is_over_ground(world, ride) || tl_dot(*ride->forces, up_of(ride)) < least;
}

static bool bears_on_ground(const tl_world *world, const tl_mechanism *ride)
{
    uint32_t pair = tl_pair_find(world, ride->members->body, ride->ground);
    return pair != TL_NONE && tl_pair_pushes(world, pair);
}

/* The ground's force in this step is that of the blow. */
static void land(tl_world *world, uint32_t index)
{
    tl_mechanism *ride = world->mechanisms.items[index].mechanism;
    tl_vec3 before = world->speeds.items[ride->members->body].velocity;
    if (!set_down(world, ride))
        return;
    *ride->forces = tl_scale(tl_sub(ride->members->end_velocity, before), (float)ride->members->mass[0] / world->dt);
    tl_mechanism_engage(world, index, true);
}

/* The samples are only an outline of the smooth ground, and the vehicle's shapes dig into a slope that bends. So they
 * collide only while it tumbles. */
void tl_ride_follow_flight(tl_world *world, uint32_t index)
{
    tl_mechanism *ride = world->mechanisms.items[index].mechanism;
    uint32_t vehicle = ride->members->body;
    if (!tl_world_is_awake(world, vehicle))
        return;
    footing found = find_footing(world, ride, true);
    const tl_body_bounds *bounds = &world->bounds.items[vehicle];
    float slack = bounds->reach + bounds->radius + tl_length(world->places.items[vehicle].travel);
    bool sunk = found.height < -TL_SLOP;
    bool meets = (sunk || bears_on_ground(world, ride)) && tl_abs(found.height) < slack;
    /* A ball is the right way up however it is turned. */
    bool ready = is_over_ground(world, ride) && (found.tilt < MOST_LANDING_TILT || bounds->reach == 0);
    if (ride->sticks || (meets && ready) || (sunk && ride->glides && is_over_ground(world, ride))) {
        land(world, index);
    } else if (ride->glides != (ready && !sunk)) {
        ride->glides = !ride->glides;
        tl_mechanism_review_pairs(world, ride);
    }
}

void tl_ride_reseat(tl_world *world, uint32_t index)
{
    tl_mechanism *ride = world->mechanisms.items[index].mechanism;
    bool low = find_footing(world, ride, false).height < 10 * TL_SLOP && is_over_ground(world, ride);
    tl_mechanism_engage(world, index, (low || ride->sticks) && set_down(world, ride));
}

bool tl_mechanism_is_ride(const tl_world *world, uint32_t index)
{
    return world->mechanisms.items[index].mechanism->ground != TL_NONE;
}

uint32_t tl_find_ride_on(const tl_world *world, uint32_t ground)
{
    for (uint32_t i = 0; i < world->mechanisms.count && world->bodies.items[ground].motion == TL_MOTION_STATIC; i++)
        if (world->mechanisms.items[i].mechanism && world->mechanisms.items[i].mechanism->ground == ground)
            return i;
    return TL_NONE;
}
