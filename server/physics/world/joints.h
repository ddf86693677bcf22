/* The lives of joints. */
#ifndef TL_WORLD_JOINTS_H
#define TL_WORLD_JOINTS_H

#include "world/world.h"

/* Where a joint's bodies are. The world counts as a body whose center is the joint's frame. */
typedef struct tl_joint_ends {
    tl_quat rotation_a, rotation_b;
    tl_vec3 offset; /* From A's center to B's. */
    float padding;
} tl_joint_ends;

static inline tl_joint_ends tl_joint_ends_of(const tl_world *world, const tl_joint *joint)
{
    const tl_body_place *b = &world->places.items[joint->b];
    if (joint->a == TL_NONE)
        return (tl_joint_ends){TL_NO_ROTATION, b->rotation, tl_offset(joint->def.frame_a.position, b->center), 0};
    const tl_body_place *a = &world->places.items[joint->a];
    return (tl_joint_ends){a->rotation, b->rotation, tl_offset(a->center, b->center), 0};
}

bool tl_are_jointed(const tl_world *world, uint32_t body, uint32_t other);

/* Links or unlinks the joint, as its bodies now are. */
void tl_joint_update_activity(tl_world *world, uint32_t index);

/* Take a joint out of the graph and put it back, around a change to one of its bodies. */
void tl_joint_leave_graph(tl_world *world, uint32_t index);
void tl_joint_enter_graph(tl_world *world, uint32_t index);

/* Breaks and reports one joint. */
void tl_joint_break(tl_world *world, uint32_t index);

/* Breaks the joints that the workers have listed as overloaded. */
void tl_break_overloaded_joints(tl_world *world);

/* Destroys the body's joints, the broken ones too. */
void tl_joints_destroy_all(tl_world *world, uint32_t body);

#endif
