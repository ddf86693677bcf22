#include "collide/tree.h"

#include <string.h>

/* Splitting space in the middle can be lopsided. Past this depth the count is split, which ends within 16 more. */
enum { LOPSIDED_DEPTH = 24 };

/* A rebuild costs about as much as one query for each leaf, and is due after this many edits for each. */
enum { EDITS_PER_LEAF = 2 };

typedef struct span {
    tl_tree_leaf *leaves;
    uint32_t count;
} span;

void tl_tree_free(tl_tree *tree)
{
    tl_array_free(&tree->nodes);
    tl_array_free(&tree->waiting);
    tl_array_free(&tree->slots);
}

static tl_box box_at(const tl_tree *tree, uint32_t slot)
{
    const tl_tree_node *node = &tree->nodes.items[slot / 4];
    uint32_t i = slot % 4;
    return (tl_box){{node->low[0][i], node->low[1][i], node->low[2][i]},
                    {node->high[0][i], node->high[1][i], node->high[2][i]}};
}

static void set_box(tl_tree *tree, uint32_t slot, tl_box box)
{
    tl_tree_node *node = &tree->nodes.items[slot / 4];
    for (int axis = 0; axis < 3; axis++) {
        node->low[axis][slot % 4] = tl_component(box.low, axis);
        node->high[axis][slot % 4] = tl_component(box.high, axis);
    }
}

static uint32_t *child_at(tl_tree *tree, uint32_t slot)
{
    return &tree->nodes.items[slot / 4].child[slot % 4];
}

static void place_leaf(tl_tree *tree, uint32_t slot, uint32_t id, tl_box box)
{
    *child_at(tree, slot) = id | TL_TREE_LEAF;
    set_box(tree, slot, box);
    tree->slots.items[id] = slot;
}

static uint32_t add_node(tl_tree *tree, uint32_t parent_slot)
{
    tl_tree_node *node = tl_array_add(&tree->nodes);
    for (int axis = 0; axis < 3; axis++) {
        node->low[axis] = (tl_quad){INFINITY, INFINITY, INFINITY, INFINITY};
        node->high[axis] = -node->low[axis];
    }
    memset(node->child, 0xff, sizeof node->child);
    node->parent_slot = parent_slot;
    if (parent_slot != TL_NONE)
        *child_at(tree, parent_slot) = tree->nodes.count - 1;
    return tree->nodes.count - 1;
}

/* Building */

/* Twice the center, in the first three floats. */
static tl_quad doubled_center(const tl_tree_leaf *leaf)
{
    tl_quad high = *(const tl_quad *)&leaf->box.high;
    return *(const tl_quad *)&leaf->box.low + (tl_quad)((tl_quad_mask)high & (tl_quad_mask){-1, -1, -1, 0});
}

static tl_box spread_of_centers(span all)
{
    tl_quad low = doubled_center(all.leaves);
    tl_quad high = low;
    for (uint32_t i = 1; i < all.count; i++) {
        tl_quad center = doubled_center(&all.leaves[i]);
        for (int k = 0; k < 4; k++) {
            low[k] = tl_min(low[k], center[k]);
            high[k] = tl_max(high[k], center[k]);
        }
    }
    return (tl_box){{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
}

/* Moves the leaves below the middle of the widest axis to the front, and counts them. */
static uint32_t partition(span all)
{
    tl_box spread = spread_of_centers(all);
    int axis = tl_largest_axis(tl_box_half(spread));
    float middle = tl_component(tl_box_center(spread), axis);
    uint32_t below = 0;
    for (uint32_t i = 0; i < all.count; i++) {
        /* Swapping every time is faster than a branch that cannot be predicted. */
        bool is_below = doubled_center(&all.leaves[i])[axis] < middle;
        tl_tree_leaf leaf = all.leaves[i];
        all.leaves[i] = all.leaves[below];
        all.leaves[below] = leaf;
        below += is_below;
    }
    return below;
}

/* Splits the largest part in two. */
static void split_largest(span *parts, uint32_t count, uint32_t depth)
{
    span *largest = parts;
    for (span *part = parts + 1; part < parts + count; part++)
        largest = part->count > largest->count ? part : largest;
    uint32_t below = depth < LOPSIDED_DEPTH ? partition(*largest) : 0;
    if (below == 0 || below == largest->count)
        below = largest->count / 2;
    parts[count] = (span){largest->leaves + below, largest->count - below};
    largest->count = below;
}

static tl_box build(tl_tree *tree, span all, uint32_t parent_slot, uint32_t depth) // NOLINT(misc-no-recursion)
{
    span parts[4] = {all};
    uint32_t count = all.count < 4 ? all.count : 4;
    for (uint32_t i = 0; i < count; i++) {
        if (all.count <= 4)
            parts[i] = (span){all.leaves + i, 1};
        else if (i > 0)
            split_largest(parts, i, depth);
    }

    uint32_t node = add_node(tree, parent_slot);
    tl_box whole = TL_EMPTY_BOX;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t slot = 4 * node + i;
        if (parts[i].count == 1)
            place_leaf(tree, slot, parts[i].leaves->id, parts[i].leaves->box);
        else
            set_box(tree, slot, build(tree, parts[i], slot, depth + 1));
        whole = tl_box_union(whole, box_at(tree, slot));
    }
    return whole;
}

static void rebuild(tl_tree *tree)
{
    for (uint32_t slot = 0; slot < 4 * tree->nodes.count; slot++) {
        uint32_t child = *child_at(tree, slot);
        if (child != TL_NONE && child & TL_TREE_LEAF)
            *tl_array_add(&tree->waiting) = (tl_tree_leaf){.box = box_at(tree, slot), .id = child & ~TL_TREE_LEAF};
    }
    tree->nodes.count = 0;
    build(tree, (span){tree->waiting.items, tree->waiting.count}, TL_NONE, 0);
    tree->waiting.count = 0;
    tree->edits = 0;
}

/* Editing */

static void enlarge_ancestors(tl_tree *tree, uint32_t slot, tl_box box)
{
    while ((slot = tree->nodes.items[slot / 4].parent_slot) != TL_NONE && !tl_box_contains(box_at(tree, slot), box))
        set_box(tree, slot, tl_box_union(box_at(tree, slot), box));
}

static float girth(tl_box box)
{
    return tl_dot(tl_box_half(box), tl_uniform(1));
}

/* An empty slot of the node, or else the one that is smallest with the box in it. */
static uint32_t best_slot(tl_tree *tree, uint32_t node, tl_box box)
{
    uint32_t best = 4 * node;
    float least = INFINITY;
    for (uint32_t slot = 4 * node; slot < 4 * node + 4; slot++) {
        if (*child_at(tree, slot) == TL_NONE)
            return slot;
        float cost = girth(tl_box_union(box_at(tree, slot), box)) - 0.9F * girth(box_at(tree, slot));
        if (cost < least) {
            least = cost;
            best = slot;
        }
    }
    return best;
}

/* False if the tree would grow too deep. */
static bool graft(tl_tree *tree, tl_tree_leaf leaf)
{
    uint32_t node = 0;
    for (uint32_t depth = 1; depth < TL_TREE_MAX_DEPTH; depth++) {
        uint32_t slot = best_slot(tree, node, leaf.box);
        uint32_t child = *child_at(tree, slot);
        if (child == TL_NONE) {
            place_leaf(tree, slot, leaf.id, leaf.box);
            enlarge_ancestors(tree, slot, leaf.box);
            return true;
        }
        node = child;
        if (child & TL_TREE_LEAF) {
            node = add_node(tree, slot);
            place_leaf(tree, 4 * node, child & ~TL_TREE_LEAF, box_at(tree, slot));
        }
    }
    return false;
}

void tl_tree_insert(tl_tree *tree, uint32_t id, tl_box box)
{
    if (id >= tree->slots.count)
        tl_array_resize(&tree->slots, id + 1);
    tree->slots.items[id] = tree->waiting.count | TL_TREE_LEAF;
    *tl_array_add(&tree->waiting) = (tl_tree_leaf){.box = box, .id = id};
    tree->leaf_count++;
    /* A graft is a rougher edit than a move. */
    tree->edits += 4 * EDITS_PER_LEAF;
}

void tl_tree_move(tl_tree *tree, uint32_t id, tl_box box)
{
    uint32_t slot = tree->slots.items[id];
    if (slot & TL_TREE_LEAF) {
        tree->waiting.items[slot & ~TL_TREE_LEAF].box = box;
        return;
    }
    set_box(tree, slot, box);
    enlarge_ancestors(tree, slot, box);
    tree->edits++;
}

void tl_tree_remove(tl_tree *tree, uint32_t id)
{
    uint32_t slot = tree->slots.items[id];
    if (slot & TL_TREE_LEAF) {
        tree->slots.items[tl_array_swap_remove(&tree->waiting, slot & ~TL_TREE_LEAF).id] = slot;
    } else {
        *child_at(tree, slot) = TL_NONE;
        set_box(tree, slot, TL_EMPTY_BOX);
    }
    tree->leaf_count--;
    tree->edits++;
}

void tl_tree_settle(tl_tree *tree)
{
    bool sound = tree->nodes.count > 0 && tree->edits <= EDITS_PER_LEAF * tree->leaf_count;
    while (sound && tree->waiting.count > 0) {
        sound = graft(tree, tree->waiting.items[tree->waiting.count - 1]);
        tree->waiting.count -= sound;
    }
    if (!sound)
        rebuild(tree);
}

void tl_tree_seal(tl_tree *tree)
{
    tl_tree_settle(tree);
    tl_array_free(&tree->waiting);
    tl_array_free(&tree->slots);
    *tree = (tl_tree){.nodes = tree->nodes, .leaf_count = tree->leaf_count};
}

void tl_tree_query(const tl_tree *tree, tl_box box, tl_indices *found)
{
    uint32_t stack[3 * TL_TREE_MAX_DEPTH + 4];
    uint32_t height = 0;
    stack[height++] = 0;
    while (height > 0) {
        const tl_tree_node *node = &tree->nodes.items[stack[--height]];
        tl_quad_mask hit = (node->low[0] <= box.high.x) & (node->low[1] <= box.high.y) & (node->low[2] <= box.high.z) &
                           (node->high[0] >= box.low.x) & (node->high[1] >= box.low.y) & (node->high[2] >= box.low.z);
        tl_array_reserve(found, found->count + 4);
        /* Each child is written to both lists, and kept by at most one, so that nothing here branches. */
        uint32_t count = found->count;
        uint32_t below = height;
        for (int i = 0; i < 4; i++) {
            uint32_t child = node->child[i];
            uint32_t is_leaf = child >> 31;
            stack[height] = child;
            height += (uint32_t)hit[i] & (is_leaf ^ 1);
            found->items[count] = child & ~TL_TREE_LEAF;
            count += (uint32_t)hit[i] & is_leaf;
        }
        found->count = count;
        for (uint32_t i = below; i + 1 < height; i++)
            tl_prefetch(&tree->nodes.items[stack[i]], sizeof *node);
    }
}

typedef struct pending_child {
    uint32_t child;
    float entry;
} pending_child;

/* Pushes the children that the sweep enters, with the nearest on top. */
static uint32_t push_entered(const tl_tree_node *node, tl_quad entry, tl_quad_mask entered, pending_child *stack)
{
    uint32_t count = 0;
    for (int i = 0; i < 4; i++) {
        if (!entered[i])
            continue;
        uint32_t at = count++;
        for (; at > 0 && stack[at - 1].entry < entry[i]; at--)
            stack[at] = stack[at - 1];
        stack[at] = (pending_child){node->child[i], entry[i]};
    }
    return count;
}

void tl_tree_sweep(const tl_tree *tree, const tl_sweep *sweep, tl_leaf_visitor *visit, void *context)
{
    tl_box box = tl_box_around(sweep->center, tl_sweep_padded_half(sweep));
    const float rates[] = {tl_sweep_rate(sweep->path.x), tl_sweep_rate(sweep->path.y), tl_sweep_rate(sweep->path.z)};
    pending_child stack[3 * TL_TREE_MAX_DEPTH + 4];
    stack[0] = (pending_child){0};
    for (uint32_t height = tree->nodes.count > 0; height > 0;) {
        pending_child next = stack[--height];
        if (next.entry > sweep->limit)
            continue;
        if (next.child & TL_TREE_LEAF) {
            visit(context, next.child & ~TL_TREE_LEAF);
            continue;
        }
        const tl_tree_node *node = &tree->nodes.items[next.child];
        tl_quad entry = {0};
        tl_quad minus_exit = entry - sweep->limit;
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            tl_quad at_low = (node->low[axis] - tl_component(box.high, axis)) * rates[axis];
            tl_quad at_high = (node->high[axis] - tl_component(box.low, axis)) * rates[axis];
            entry = tl_quad_max(entry, rates[axis] > 0 ? at_low : at_high);
            minus_exit = tl_quad_max(minus_exit, rates[axis] > 0 ? -at_high : -at_low);
        }
        height += push_entered(node, entry, entry <= -minus_exit, stack + height);
    }
}
