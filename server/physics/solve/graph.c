#include "world/world.h"

/* Contacts with the ground and walls are solved after the others, so that they have the last word. */
enum { FIRST_FIXED_COLOR = 48 };

uint32_t tl_take_color(tl_world *world, uint32_t a, uint32_t b)
{
    tl_body *first = &world->bodies.items[tl_world_is_dynamic(world, a) ? a : b];
    tl_body *second = &world->bodies.items[tl_world_is_dynamic(world, b) ? b : a];
    uint64_t unused = ~(first->colors | second->colors | 1ULL << TL_OVERFLOW_COLOR);
    uint64_t late = unused >> FIRST_FIXED_COLOR << FIRST_FIXED_COLOR;
    if (first == second && late)
        unused = late;
    if (!unused)
        return TL_OVERFLOW_COLOR;
    uint32_t color = (uint32_t)__builtin_ctzll(unused);
    first->colors |= 1ULL << color;
    second->colors |= 1ULL << color;
    return color;
}

void tl_return_color(tl_world *world, uint32_t a, uint32_t b, uint32_t color)
{
    world->bodies.items[a].colors &= ~(1ULL << color);
    world->bodies.items[b].colors &= ~(1ULL << color);
}

static uint32_t end_at(const tl_world *world, uint32_t body)
{
    return body == TL_NONE || tl_world_is_dynamic(world, body) ? body : body | TL_FIXED_END;
}

void tl_link_contact(tl_world *world, tl_contact *contact)
{
    const tl_pair *pair = &world->pairs.items[contact->pair];
    contact->link = world->links.count;
    *tl_array_add(&world->links) = (tl_link){
        .a = end_at(world, pair->a),
        .b = end_at(world, pair->b),
        .constraint = (uint32_t)(contact - world->contacts.items),
        .load = contact->load,
        .color = (uint8_t)contact->color,
        .points = (uint8_t)contact->count,
        .bouncy = contact->restitution > 0,
    };
}

void tl_link_joint(tl_world *world, tl_joint *joint)
{
    joint->link = world->links.count;
    *tl_array_add(&world->links) = (tl_link){
        .a = end_at(world, joint->a),
        .b = end_at(world, joint->b),
        .constraint = joint->def.id.index,
        .load = joint->memory.load,
        .color = (uint8_t)joint->color,
        .joint_type = (uint8_t)tl_joint_type(&joint->def),
    };
}

void tl_unlink(tl_world *world, uint32_t *link)
{
    tl_link moved = tl_array_swap_remove(&world->links, *link);
    if (moved.joint_type)
        world->joints.items[moved.constraint].link = *link;
    else
        world->contacts.items[moved.constraint].link = *link;
    *link = TL_NONE;
}
