/* The graph of the awake constraints. No two of one color share a dynamic body, so they can be solved in any order, and
 * side by side. A constraint keeps its color for life, whatever the width of the lanes. */
#ifndef TL_SOLVE_GRAPH_H
#define TL_SOLVE_GRAPH_H

#include "world/joint.h"
#include "world/pair.h"

#define TL_COLORS 64

/* For a body that has used up the others. These constraints are put in order anew in each step. */
#define TL_OVERFLOW_COLOR (TL_COLORS - 1)

/* Marks an end of a link that is static or kinematic. The world, which is TL_NONE, has it too. */
#define TL_FIXED_END 0x80000000U

/* The load of a constraint that has not yet been solved. */
#define TL_UNTRIED (-1.0F)

/* What planning needs to know of a body. */
typedef struct tl_node {
    uint32_t parent; /* Toward its island's root; TL_NONE while it is free. */
    uint32_t island;
    uint32_t slot;      /* In its batch. */
    uint32_t links;     /* While they are listed: how many it leads, and then where the next goes. */
    uint32_t mechanism; /* That places it, or TL_NONE. */
    float mass;
    float load;    /* The greatest in its island of late. */
    uint8_t level; /* Its island took 2^level times the usual substeps. */
    bool guided;   /* It has a locked turn, so the solver moves it even when it touches nothing. */
} tl_node;

/* What planning needs to know of a constraint. */
typedef struct tl_link {
    uint32_t a, b;
    uint32_t constraint;
    float load; /* Its force over the mass that feels it (m/s^2), which decides how far it gives. */
    uint8_t color;
    uint8_t points;     /* Of a contact. */
    uint8_t joint_type; /* Or 0 for a contact. */
    bool bouncy;
} tl_link;

uint32_t tl_take_color(tl_world *world, uint32_t a, uint32_t b);
void tl_return_color(tl_world *world, uint32_t a, uint32_t b, uint32_t color);

void tl_link_contact(tl_world *world, tl_contact *contact);
void tl_link_joint(tl_world *world, tl_joint *joint);

/* Takes a constraint's `link` field. */
void tl_unlink(tl_world *world, uint32_t *link);

#endif
