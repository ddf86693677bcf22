#include "world/events.h"

#include "collide/approach.h"

/* A contact that has stopped pushing lasts until it is this far open, so that a rattle is one contact (m). */
#define PARTED_GAP (3 * TL_SLOP)

tl_event *tl_raise_event(tl_world *world, tl_event_kind kind, uint32_t a, uint32_t b)
{
    tl_event *event = tl_array_add(&world->events);
    *event = (tl_event){.kind = kind};
    if (a != TL_NONE) {
        event->a = tl_world_body_id(world, a);
        event->user_a = world->bodies.items[a].user;
    }
    if (b != TL_NONE) {
        event->b = tl_world_body_id(world, b);
        event->user_b = world->bodies.items[b].user;
    }
    return event;
}

void tl_publish_events(tl_world *world)
{
    world->sorted.count = 0;
    tl_array_each (event, &world->events) {
        bool of_joint = event->kind == TL_EVENT_JOINT_BROKEN;
        uint64_t key = of_joint ? 1ULL << 63 | event->joint.index : (uint64_t)event->a.index << 32 | event->b.index;
        *tl_array_add(&world->sorted) = (tl_keyed){.key = key, .item = event};
    }
    tl_sort_keyed(&world->sorted);
    world->published.count = 0;
    tl_array_each (event, &world->sorted)
        *tl_array_add(&world->published) = *(const tl_event *)event->item;
    world->events.count = 0;
}

const tl_event *tl_world_events(const tl_world *world, size_t *count)
{
    *count = world->published.count;
    return world->published.items;
}

static bool reports(const tl_world *world, const tl_pair *pair)
{
    return world->bodies.items[pair->a].report_contacts || world->bodies.items[pair->b].report_contacts;
}

void tl_watch_pair(tl_world *world, uint32_t index)
{
    const tl_pair *pair = &world->pairs.items[index];
    tl_watch *watch = &world->watches.items[index];
    bool eventful = reports(world, pair) || world->bodies.items[pair->a].has_sensor ||
                    world->bodies.items[pair->b].has_sensor || watch->touching || watch->inside[0] || watch->inside[1];
    if (!eventful || watch->slot != TL_NONE)
        return;
    watch->slot = world->watched.count;
    tl_indices_add(&world->watched, index);
}

static void leave_list(tl_world *world, tl_watch *watch)
{
    world->watches.items[tl_array_swap_remove(&world->watched, watch->slot)].slot = watch->slot;
    watch->slot = TL_NONE;
}

static void set_touching(tl_world *world, uint32_t index, bool touching, float impulse)
{
    const tl_pair *pair = &world->pairs.items[index];
    if (touching == world->watches.items[index].touching)
        return;
    world->watches.items[index].touching = touching;
    uint32_t first = pair->a < pair->b ? pair->a : pair->b;
    tl_raise_event(world, touching ? TL_EVENT_CONTACT_BEGIN : TL_EVENT_CONTACT_END, first, pair->a + pair->b - first)
        ->impulse = impulse;
}

/* `side` is 0 for A's sensors, and 1 for B's. */
static void set_inside(tl_world *world, uint32_t index, int side, bool inside)
{
    const tl_pair *pair = &world->pairs.items[index];
    if (inside == world->watches.items[index].inside[side])
        return;
    world->watches.items[index].inside[side] = inside;
    tl_raise_event(world, inside ? TL_EVENT_SENSOR_ENTER : TL_EVENT_SENSOR_EXIT, side ? pair->b : pair->a,
                   side ? pair->a : pair->b);
}

void tl_unwatch_pair(tl_world *world, uint32_t index)
{
    set_touching(world, index, false, 0);
    set_inside(world, index, 0, false);
    set_inside(world, index, 1, false);
    if (world->watches.items[index].slot != TL_NONE)
        leave_list(world, &world->watches.items[index]);
}

static void watch_contacts(tl_world *world, uint32_t index)
{
    const tl_pair *pair = &world->pairs.items[index];
    float impulse = 0;
    bool close = false;
    tl_each_contact (contact, world, pair) {
        impulse += contact->impulse;
        close |= contact->gap < PARTED_GAP;
    }
    if (!reports(world, pair) || (impulse == 0 && !close))
        set_touching(world, index, false, 0);
    else if (impulse > 0)
        set_touching(world, index, true, impulse);
}

static bool senses(const tl_body *carrier, const tl_body *visitor, const tl_approach *approach)
{
    for (const tl_shape *sensor = carrier->shapes; sensor < carrier->shapes + carrier->shape_count; sensor++)
        for (uint32_t i = 0; sensor->sensor && i < visitor->shape_count; i++)
            if (!visitor->shapes[i].sensor && tl_shapes_overlap(approach, sensor, &visitor->shapes[i]))
                return true;
    return false;
}

/* A body that went right through in one step enters and exits. That is found by going back along its path. */
static void watch_sensors(tl_world *world, uint32_t index, int side)
{
    const tl_pair *pair = &world->pairs.items[index];
    const tl_body *carrier = &world->bodies.items[side ? pair->b : pair->a];
    const tl_body *visitor = &world->bodies.items[side ? pair->a : pair->b];
    if (!carrier->has_sensor) {
        set_inside(world, index, side, false);
        return;
    }
    const tl_body_place *here = &world->places.items[side ? pair->b : pair->a];
    const tl_body_place *there = &world->places.items[side ? pair->a : pair->b];
    tl_pose seen = {tl_offset(here->center, there->center), there->rotation};
    tl_approach approach = {.start = tl_pose_seen_from((tl_pose){.rotation = here->rotation}, seen)};
    bool inside = senses(carrier, visitor, &approach);

    tl_vec3 back = tl_unrotate(here->rotation, tl_sub(here->travel, there->travel));
    float length = tl_length(back);
    if (!inside && !world->watches.items[index].inside[side] && length > TL_CONTACT_MARGIN) {
        /* The path's ends are left out: to stop within a hair of the sensor is not to have crossed it. */
        float trim = TL_CONTACT_MARGIN / 4 / length;
        approach.start.position = tl_add_scaled(approach.start.position, back, trim);
        approach.travel = tl_scale(back, 1 - 2 * trim);
        approach.margin = length;
        set_inside(world, index, side, senses(carrier, visitor, &approach));
    }
    set_inside(world, index, side, inside);
}

void tl_update_watches(tl_world *world)
{
    for (uint32_t slot = world->watched.count; slot-- > 0;) {
        uint32_t index = world->watched.items[slot];
        bool awake = world->pairs.items[index].awake_slot != TL_NONE;
        if (awake)
            watch_contacts(world, index);
        watch_sensors(world, index, 0);
        watch_sensors(world, index, 1);
        if (!awake)
            leave_list(world, &world->watches.items[index]);
    }
}
