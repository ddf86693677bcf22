/* The inside of a world. No result depends on the order of any list here, nor on the shape of the trees. */
#ifndef TL_WORLD_WORLD_H
#define TL_WORLD_WORLD_H

#include <stdatomic.h>

#include "collide/tree.h"
#include "craft/fleet.h"
#include "math/slots.h"
#include "math/sort.h"
#include "solve/batch.h"
#include "solve/graph.h"
#include "solve/plan.h"
#include "world/body.h"
#include "world/joint.h"
#include "world/pair.h"

/* What one thread finds during a stage, and the memory that it works in. */
typedef struct tl_worker {
    _Alignas(TL_CACHE_LINE) atomic_uint next_piece;         /* Of its share of a job. Others take from it too. */
    _Alignas(TL_CACHE_LINE) TL_ARRAY(tl_tree_leaf) escapes; /* Bodies that need a new box, with what it must hold. */
    tl_indices lost;                                        /* Bodies to freeze. */
    tl_indices strays;     /* Bodies that the solver took far off their predicted path. */
    tl_indices overloaded; /* Joints to break. */
    tl_indices found;
    tl_indices parted;           /* Pairs to destroy. */
    tl_keyed_array candidates;   /* Pairs to create. */
    TL_ARRAY(tl_contact) births; /* Contacts to create. */
    tl_indices bereft;           /* Pairs with contacts to destroy. */
    TL_ARRAY(double) registers;  /* Room for any potential's tape. */
    tl_batch batch;
} tl_worker;

typedef struct tl_stray {
    uint32_t body;
    float overshoot;
} tl_stray;

typedef struct tl_mechanism_slot {
    struct tl_mechanism *mechanism; /* Or NULL. */
    uint32_t generation;
} tl_mechanism_slot;

typedef struct tl_field {
    TL_ARRAY(struct tl_potential) potentials;
    bool carried, timed; /* Whether any of them is. Then nothing sleeps. */
    bool all_stale;
    tl_indices stale; /* Bodies whose pull must be found before the next step. Some may be gone. */
} tl_field;

struct tl_world {
    tl_world_def def;
    float dt;
    bool stepped;
    const struct tl_kernels *kernels;
    TL_ARRAY(tl_worker) workers;

    tl_slots body_slots;
    TL_ARRAY(tl_body) bodies;
    TL_ARRAY(tl_body_place) places;
    TL_ARRAY(tl_body_speed) speeds;
    TL_ARRAY(tl_body_dynamics) dynamics;
    TL_ARRAY(tl_body_bounds) bounds;
    TL_ARRAY(tl_node) nodes;
    TL_ARRAY(tl_pull) pulls;
    tl_field field;
    TL_ARRAY(tl_push_sum) pushes;
    TL_ARRAY(tl_drag) drags;
    tl_fleet fleet;
    tl_indices awake; /* Dynamic bodies that do not sleep, and kinematic ones that move. */

    tl_point origin;      /* Of the broad phase's floats. It lies near the first body. */
    tl_tree moving_tree;  /* The awake bodies. */
    tl_tree resting_tree; /* The others, unless frozen. */
    bool boxes_may_lag;   /* Bodies have moved since their boxes were checked. */
    tl_indices newcomers; /* Bodies that must look for neighbors though they have not moved. Some may be gone. */

    TL_ARRAY(tl_pair) pairs;
    TL_ARRAY(tl_watch) watches; /* One for each pair. */
    tl_indices watched;         /* The pairs to look at for events. */
    tl_indices spare_pairs;
    tl_indices awake_pairs; /* Those with an awake body. */
    TL_ARRAY(tl_contact) contacts;
    tl_indices spare_contacts;
    tl_slots joint_slots;
    TL_ARRAY(tl_joint) joints;
    bool has_broken_joints; /* Or had. Until then, the broad phase need not read a joint. */
    tl_slots mechanism_slots;
    TL_ARRAY(tl_mechanism_slot) mechanisms;
    TL_ARRAY(tl_link) links;
    tl_plan plan;

    tl_keyed_array sorted;     /* Scratch. */
    tl_indices pending;        /* Scratch. */
    TL_ARRAY(tl_stray) strays; /* Scratch. */
    tl_indices stopped;        /* Bodies that fell asleep or froze in the last step. */
    TL_ARRAY(tl_body_id) moved;
    TL_ARRAY(tl_body_id) overlapped;
    TL_ARRAY(tl_event) events; /* Not yet published. */
    TL_ARRAY(tl_event) published;
};

/* The body's index, or TL_NONE if the id names none. */
uint32_t tl_world_find_body(const tl_world *world, tl_body_id id);

static inline tl_body_id tl_world_body_id(const tl_world *world, uint32_t body)
{
    return (tl_body_id){body, world->bodies.items[body].generation};
}

/* The time (s) so many steps after the start of the one that is under way, or comes next. */
static inline double tl_world_time(const tl_world *world, double steps)
{
    return ((double)world->def.steps_taken + steps) / world->def.rate;
}

static inline bool tl_world_is_awake(const tl_world *world, uint32_t body)
{
    return world->bodies.items[body].awake_slot != TL_NONE;
}

static inline bool tl_world_is_dynamic(const tl_world *world, uint32_t body)
{
    return world->bodies.items[body].motion == TL_MOTION_DYNAMIC;
}

/* Gravity, with what the potentials add to it for this body. */
static inline tl_vec3 tl_world_gravity_on(const tl_world *world, uint32_t body)
{
    if (world->field.potentials.count == 0)
        return world->def.gravity;
    return tl_add(world->def.gravity, world->pulls.items[body].acceleration);
}

#define tl_each_contact(contact, world, pair)                                                \
    for (tl_contact * (contact) = tl_world_contact(world, (pair)->first_contact); (contact); \
         (contact) = tl_world_contact(world, (contact)->next))

static inline tl_contact *tl_world_contact(const tl_world *world, uint32_t index)
{
    return index == TL_NONE ? NULL : &world->contacts.items[index];
}

/* Works on the items from `first` up to `end`. */
typedef void tl_job(tl_world *world, tl_worker *worker, void *context, uint32_t first, uint32_t end);

/* Runs a job over `count` items on the world's threads, in pieces of `grain`. */
void tl_world_spread(tl_world *world, uint32_t count, uint32_t grain, tl_job *job, void *context);

#endif
