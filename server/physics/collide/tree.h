/* A four-way tree of bounding boxes, tested four at a time. Edits are cheap and let it decay; it is rebuilt once they
 * have added up. What a query finds does not depend on the tree's shape, but the order does. */
#ifndef TL_COLLIDE_TREE_H
#define TL_COLLIDE_TREE_H

#include "math/array.h"
#include "math/vec.h"

#define TL_TREE_LEAF 0x80000000U
#define TL_TREE_MAX_DEPTH 48

typedef struct tl_tree_node {
    tl_quad low[3], high[3]; /* By axis, then by child. An empty slot has an empty box. */
    uint32_t child[4];       /* A node, an id with TL_TREE_LEAF, or TL_NONE. */
    uint32_t parent_slot;    /* 4 * node + child, or TL_NONE at the root. */
    uint32_t padding[3];
} tl_tree_node;

typedef struct tl_tree_leaf {
    tl_box box;
    uint32_t id;
    uint32_t padding;
} tl_tree_leaf;

/* All zeros is an empty tree. */
typedef struct tl_tree {
    TL_ARRAY(tl_tree_node) nodes;
    TL_ARRAY(tl_tree_leaf) waiting; /* Inserted, and not yet placed. */
    tl_indices slots;               /* By id: 4 * node + child, or its place in `waiting` with TL_TREE_LEAF. */
    uint32_t leaf_count, edits;
} tl_tree;

void tl_tree_free(tl_tree *tree);

/* Ids are small numbers of the caller's choice. */
void tl_tree_insert(tl_tree *tree, uint32_t id, tl_box box);
void tl_tree_move(tl_tree *tree, uint32_t id, tl_box box);
void tl_tree_remove(tl_tree *tree, uint32_t id);

/* The node that holds a leaf, to prefetch it. */
static inline const tl_tree_node *tl_tree_node_of(const tl_tree *tree, uint32_t id)
{
    uint32_t slot = tree->slots.items[id];
    return slot & TL_TREE_LEAF ? tree->nodes.items : &tree->nodes.items[slot / 4];
}

/* Must come between the last edit and a query. */
void tl_tree_settle(tl_tree *tree);

/* Settles a tree that will never be edited again, and frees what only edits need. */
void tl_tree_seal(tl_tree *tree);

/* Appends the ids of the leaves that overlap the box. */
void tl_tree_query(const tl_tree *tree, tl_box box, tl_indices *found);

/* Bounds along four directions, one in each lane. */
typedef struct tl_slabs {
    tl_quad x, y, z;
    tl_quad low, high;
} tl_slabs;

/* A box that moves by up to `limit` times `path`. A visitor that can reach the sweep may lower the limit. */
typedef struct tl_sweep {
    tl_vec3 center, half, path;
    float limit;
    const tl_slabs *slabs; /* If given, all that matters lies within these too. They are measured from the center. */
} tl_sweep;

/* A bit for each side of a slab that the point is past. What has one such bit at all its corners is outside. */
TL_INLINE uint32_t tl_sides_past(const tl_sweep *sweep, tl_vec3 point)
{
    const tl_slabs *slabs = sweep->slabs;
    if (!slabs)
        return 0;
    tl_vec3 arm = tl_sub(point, sweep->center);
    tl_quad along = slabs->x * arm.x + slabs->y * arm.y + slabs->z * arm.z;
    return tl_quad_bits(along < slabs->low) | tl_quad_bits(along > slabs->high) << 4;
}

/* Enough more than `half` to cover the rounding of any test along the way. */
TL_INLINE tl_vec3 tl_sweep_padded_half(const tl_sweep *sweep)
{
    tl_vec3 size =
        tl_add_scaled(tl_add(tl_magnitudes(sweep->center), sweep->half), tl_magnitudes(sweep->path), sweep->limit);
    return tl_add_scaled(sweep->half, tl_add(size, tl_uniform(1)), 0x1p-21F);
}

/* The reciprocal of a component of a path, kept finite. */
TL_INLINE float tl_sweep_rate(float path)
{
    return tl_abs(path) > 1e-20F ? 1 / path : 1e20F;
}

typedef void tl_leaf_visitor(void *context, uint32_t id);

/* Visits the leaves that the sweep touches, the nearer ones mostly first. */
void tl_tree_sweep(const tl_tree *tree, const tl_sweep *sweep, tl_leaf_visitor *visit, void *context);

#endif
