#include "world/joints.h"

#include "collide/pairs.h"
#include "world/activity.h"
#include "world/events.h"

tl_joint_def tl_joint_def_default(tl_joint_kind kind)
{
    return (tl_joint_def){.kind = kind,
                          .frame_a.rotation = TL_NO_ROTATION,
                          .frame_b.rotation = TL_NO_ROTATION,
                          .lower = -INFINITY,
                          .upper = INFINITY,
                          .cone = INFINITY,
                          .break_force = INFINITY,
                          .break_torque = INFINITY};
}

/* The least turn that takes x to the unit vector. */
static tl_quat turn_from_x(tl_vec3 axis)
{
    float across = axis.y * axis.y + axis.z * axis.z;
    if (axis.x < 0 && across < 1e-20F)
        return (tl_quat){0, 1, 0, 0};
    /* Near -x, 1 + x would lose its digits. */
    return tl_normalize((tl_quat){0, -axis.z, axis.y, axis.x < 0 ? across / (1 - axis.x) : 1 + axis.x});
}

tl_status tl_joint_frame_at(const tl_world *world, tl_body_id body, tl_point point, tl_vec3 axis, tl_joint_frame *frame)
{
    if (!tl_is_direction(axis) || !tl_point_within(point, TL_MAX_BOUND))
        return TL_INVALID;
    tl_quat rotation = turn_from_x(tl_unit(axis));
    if (body.generation == 0) {
        *frame = (tl_joint_frame){point, rotation};
        return TL_OK;
    }
    tl_body_state state;
    tl_status status = tl_body_get_state(world, body, &state);
    if (status == TL_OK) {
        tl_vec3 local = tl_unrotate(state.rotation, tl_offset(state.position, point));
        *frame = (tl_joint_frame){{local.x, local.y, local.z}, tl_compose(tl_inverse(state.rotation), rotation)};
    }
    return status;
}

static bool is_valid_frame(tl_joint_frame frame, tl_body_id body)
{
    return tl_is_rotation(frame.rotation) &&
           tl_point_within(frame.position, body.generation ? TL_MAX_LENGTH : TL_MAX_BOUND);
}

static bool is_valid(const tl_joint_def *def)
{
    bool rod = tl_joint_type(def) == TL_JOINT_TYPE(TL_JOINT_DISTANCE, 0);
    return def->kind <= TL_JOINT_DISTANCE && tl_joint_type(def) != TL_JOINT_TYPE(TL_JOINT_WELD, 1) &&
           is_valid_frame(def->frame_a, def->a) && is_valid_frame(def->frame_b, def->b) && def->lower <= def->upper &&
           def->lower <= TL_MAX_LENGTH && def->upper >= (def->kind == TL_JOINT_DISTANCE ? 0 : -TL_MAX_LENGTH) &&
           (def->cone == INFINITY || (def->kind == TL_JOINT_BALL && def->cone >= 0 && def->cone < TL_PI)) &&
           tl_in_range(def->stiffness, 0, TL_MAX_FORCE) && tl_in_range(def->damping, 0, TL_MAX_FORCE) &&
           tl_in_range(def->rest, rod ? 0 : -TL_MAX_LENGTH, TL_MAX_LENGTH) && def->break_force >= 0 &&
           def->break_torque >= 0;
}

bool tl_are_jointed(const tl_world *world, uint32_t body, uint32_t other)
{
    const tl_body *first = &world->bodies.items[body];
    const tl_body *second = &world->bodies.items[other];
    bool ask_first = first->joints.count <= second->joints.count;
    tl_array_each (tie, ask_first ? &first->joints : &second->joints)
        if (tie->body == (ask_first ? other : body) &&
            !(world->has_broken_joints && world->joints.items[tie->pair].def.broken))
            return true;
    return false;
}

static bool is_moved_by(const tl_world *world, uint32_t body)
{
    return body != TL_NONE && tl_world_is_dynamic(world, body);
}

void tl_joint_update_activity(tl_world *world, uint32_t index)
{
    tl_joint *joint = &world->joints.items[index];
    bool awake = joint->color != TL_NONE && ((is_moved_by(world, joint->a) && tl_world_is_awake(world, joint->a)) ||
                                             (is_moved_by(world, joint->b) && tl_world_is_awake(world, joint->b)));
    if (awake && joint->link == TL_NONE)
        tl_link_joint(world, joint);
    else if (!awake && joint->link != TL_NONE)
        tl_unlink(world, &joint->link);
}

static void wake_bodies(tl_world *world, const tl_joint *joint)
{
    if (joint->a != TL_NONE)
        tl_wake(world, joint->a);
    tl_wake(world, joint->b);
}

static bool is_frozen(const tl_world *world, uint32_t body)
{
    return body != TL_NONE && world->bodies.items[body].frozen;
}

static tl_vec3 arm_of(const tl_world *world, uint32_t body, tl_joint_frame frame)
{
    if (body == TL_NONE)
        return (tl_vec3){0};
    return tl_sub(tl_offset((tl_point){0}, frame.position), world->bodies.items[body].center_of_mass);
}

void tl_joint_enter_graph(tl_world *world, uint32_t index)
{
    tl_joint *joint = &world->joints.items[index];
    joint->arm_a = arm_of(world, joint->a, joint->def.frame_a);
    joint->arm_b = arm_of(world, joint->b, joint->def.frame_b);
    if (joint->def.broken || !(is_moved_by(world, joint->a) || is_moved_by(world, joint->b)))
        return;
    wake_bodies(world, joint);
    joint->color = tl_take_color(world, joint->a == TL_NONE ? joint->b : joint->a, joint->b);
    tl_joint_update_activity(world, index);
}

void tl_joint_leave_graph(tl_world *world, uint32_t index)
{
    tl_joint *joint = &world->joints.items[index];
    if (joint->color == TL_NONE)
        return;
    wake_bodies(world, joint);
    tl_return_color(world, joint->a == TL_NONE ? joint->b : joint->a, joint->b, joint->color);
    joint->color = TL_NONE;
    tl_joint_update_activity(world, index);
}

/* The coordinate as the bodies' poses give it, within half a turn of zero. */
static float measure(const tl_world *world, const tl_joint *joint)
{
    tl_joint_ends ends = tl_joint_ends_of(world, joint);
    tl_vec3 gap =
        tl_add(ends.offset, tl_sub(tl_rotate(ends.rotation_b, joint->arm_b), tl_rotate(ends.rotation_a, joint->arm_a)));
    tl_quat frame_a = tl_compose(ends.rotation_a, joint->frame_a);
    tl_quat relative = tl_compose(tl_inverse(frame_a), tl_compose(ends.rotation_b, joint->frame_b));
    if (joint->def.kind == TL_JOINT_DISTANCE)
        return tl_length(gap);
    return joint->def.kind == TL_JOINT_SLIDER ? tl_unrotate(frame_a, gap).x : tl_angle_of(relative.x, relative.w);
}

static tl_joint joint_from(const tl_joint_def *def, uint32_t a)
{
    return (tl_joint){.lower = tl_max(def->lower, -TL_NO_LIMIT),
                      .upper = tl_min(def->upper, TL_NO_LIMIT),
                      .frame_a = tl_normalize(def->frame_a.rotation),
                      .frame_b = tl_normalize(def->frame_b.rotation),
                      .stiffness = def->stiffness,
                      .damping = def->damping,
                      .rest = def->rest,
                      .cone = tl_min(def->cone, TL_NO_LIMIT),
                      .memory.load = TL_UNTRIED,
                      .a = a,
                      .b = def->b.index,
                      .link = TL_NONE,
                      .color = TL_NONE,
                      .break_force = def->break_force,
                      .break_torque = def->break_torque,
                      .def = *def};
}

static void tie(tl_world *world, uint32_t index)
{
    const tl_joint *joint = &world->joints.items[index];
    world->has_broken_joints |= joint->def.broken;
    *tl_array_add(&world->bodies.items[joint->b].joints) = (tl_neighbor){joint->a, index};
    if (joint->a == TL_NONE)
        return;
    *tl_array_add(&world->bodies.items[joint->a].joints) = (tl_neighbor){joint->b, index};
    uint32_t pair = joint->def.broken ? TL_NONE : tl_pair_find(world, joint->a, joint->b);
    if (pair != TL_NONE)
        tl_pair_destroy(world, pair);
}

tl_status tl_joint_create(tl_world *world, const tl_joint_def *def, tl_joint_id *joint)
{
    uint32_t a = tl_world_find_body(world, def->a);
    if ((a == TL_NONE && def->a.generation != 0) || tl_world_find_body(world, def->b) == TL_NONE)
        return TL_NOT_FOUND;
    if (!def->broken && (is_frozen(world, a) || is_frozen(world, def->b.index)))
        return TL_FROZEN;
    uint32_t index = tl_slot_choose(&world->joint_slots, def->id.index, def->id.generation);
    if (index == TL_NONE || a == def->b.index || !is_valid(def))
        return TL_INVALID;

    tl_slot_take(&world->joint_slots, index);
    while (world->joints.count <= index)
        *tl_array_add(&world->joints) = (tl_joint){.def.id.generation = 1};
    *joint =
        (tl_joint_id){index, def->id.generation ? def->id.generation : world->joints.items[index].def.id.generation};
    world->joints.items[index] = joint_from(def, a);
    world->joints.items[index].def.id = *joint;
    tie(world, index);
    tl_joint_enter_graph(world, index);
    return TL_OK;
}

static void untie(tl_world *world, uint32_t body, uint32_t index)
{
    if (body == TL_NONE)
        return;
    tl_body *owner = &world->bodies.items[body];
    uint32_t slot = owner->joints.count - 1;
    while (owner->joints.items[slot].pair != index)
        slot--;
    tl_array_swap_remove(&owner->joints, slot);
}

/* Its bodies may collide from now on. */
static void let_go(tl_world *world, uint32_t index)
{
    tl_joint *joint = &world->joints.items[index];
    tl_joint_leave_graph(world, index);
    if (!joint->def.broken && joint->a != TL_NONE)
        tl_indices_add(&world->newcomers, joint->b);
    joint->def.broken = world->has_broken_joints = true;
}

static void destroy(tl_world *world, uint32_t index)
{
    tl_joint *joint = &world->joints.items[index];
    let_go(world, index);
    untie(world, joint->a, index);
    untie(world, joint->b, index);
    joint->def.id.generation = tl_next_generation(joint->def.id.generation);
    tl_slot_release(&world->joint_slots, index);
}

static bool exists(const tl_world *world, tl_joint_id joint)
{
    return tl_slot_is_used(&world->joint_slots, joint.index) &&
           world->joints.items[joint.index].def.id.generation == joint.generation;
}

tl_status tl_joint_destroy(tl_world *world, tl_joint_id joint)
{
    if (!exists(world, joint))
        return TL_NOT_FOUND;
    destroy(world, joint.index);
    return TL_OK;
}

void tl_joints_destroy_all(tl_world *world, uint32_t body)
{
    const tl_body *owner = &world->bodies.items[body];
    while (owner->joints.count > 0)
        destroy(world, owner->joints.items[owner->joints.count - 1].pair);
}

void tl_joint_break(tl_world *world, uint32_t index)
{
    tl_joint *joint = &world->joints.items[index];
    if (joint->def.broken)
        return;
    let_go(world, index);
    joint->memory = (tl_joint_memory){0};
    tl_raise_event(world, TL_EVENT_JOINT_BROKEN, joint->a, joint->b)->joint = joint->def.id;
}

void tl_break_overloaded_joints(tl_world *world)
{
    tl_array_each (worker, &world->workers) {
        tl_array_each (joint, &worker->overloaded)
            tl_joint_break(world, *joint);
        worker->overloaded.count = 0;
    }
}

tl_status tl_joint_get_state(const tl_world *world, tl_joint_id joint, tl_joint_state *state)
{
    if (!exists(world, joint))
        return TL_NOT_FOUND;
    const tl_joint *found = &world->joints.items[joint.index];
    float coordinate = measure(world, found);
    if (found->def.kind <= TL_JOINT_HINGE)
        coordinate = tl_angle_near(coordinate, found->memory.angle);
    *state = (tl_joint_state){
        .force = found->memory.force,
        .torque = found->memory.torque,
        .coordinate = coordinate,
        .broken = found->def.broken,
        .user = found->def.user,
    };
    return TL_OK;
}
