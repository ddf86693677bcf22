#include "solve/plan.h"

#include <string.h>

#include "lagrange/mechanisms.h"

#define SUBSTEP_RATE 240

/* A constraint gives by about its load times the substep squared. Past this, its island doubles its substeps (m). Equal
 * links share a load well, and may give more. */
#define MOST_GIVE 0.004F
#define MOST_GIVE_OF_EQUAL_LINKS 0.01F

/* How long a load is remembered (s). What hangs from joints swings, and its load comes back. */
#define LOAD_MEMORY 1.0F
#define SWINGING_LOAD_MEMORY 30.0F

enum { GROUP_SIZE = 768, SMALL_ISLAND = 64, LARGE_ISLAND_LEVELS = 5 };

void tl_plan_free(tl_plan *plan)
{
    tl_array_free(&plan->free_bodies);
    tl_array_free(&plan->islands);
    tl_array_free(&plan->groups);
    tl_array_free(&plan->bodies);
    tl_array_free(&plan->links);
}

static uint32_t root_of(tl_node *nodes, uint32_t body)
{
    if (nodes[body].parent == TL_NONE)
        nodes[body].parent = body;
    while (nodes[body].parent != body)
        body = nodes[body].parent = nodes[nodes[body].parent].parent;
    return body;
}

static uint32_t dynamic_end(const tl_link *link)
{
    return link->a < link->b ? link->a : link->b;
}

static void join(tl_node *nodes, uint32_t root, uint32_t body)
{
    uint32_t other = root_of(nodes, body);
    nodes[root < other ? other : root].parent = root < other ? root : other;
}

/* A mechanism is in the solver whole, or not at all. */
static void join_mechanism(tl_world *world, uint32_t index)
{
    tl_node *nodes = world->nodes.items;
    uint32_t touched = TL_NONE;
    for (uint32_t place = 0, body = 0; (body = tl_mechanism_body(world, index, place)) != TL_NONE; place++)
        touched = nodes[body].parent != TL_NONE ? body : touched;
    for (uint32_t place = 0, body = 0; touched != TL_NONE && (body = tl_mechanism_body(world, index, place)) != TL_NONE;
         place++)
        join(nodes, root_of(nodes, touched), body);
}

static void join_linked_bodies(tl_world *world)
{
    tl_node *nodes = world->nodes.items;
    tl_array_each (body, &world->awake) {
        nodes[*body].parent = nodes[*body].guided ? *body : TL_NONE;
        nodes[*body].island = TL_NONE;
        nodes[*body].links = 0;
    }
    tl_array_each (link, &world->links) {
        uint32_t a = root_of(nodes, dynamic_end(link));
        if (!((link->a | link->b) & TL_FIXED_END))
            join(nodes, a, link->a + link->b - dynamic_end(link));
    }
    for (uint32_t index = 0; index < world->mechanisms.count; index++)
        join_mechanism(world, index);
}

static void add_to_island(tl_world *world, uint32_t body)
{
    tl_node *node = &world->nodes.items[body];
    tl_node *root = &world->nodes.items[root_of(world->nodes.items, body)];
    if (root->island == TL_NONE) {
        root->island = world->plan.islands.count;
        *tl_array_add(&world->plan.islands) = (tl_island){.lightest = INFINITY};
    }
    node->island = root->island;
    tl_island *island = &world->plan.islands.items[node->island];
    node->slot = island->body_count++;
    island->past_load = tl_max(island->past_load, node->load);
    island->articulated |= node->mechanism != TL_NONE;
    island->lightest = tl_min(island->lightest, node->mass);
    island->heaviest = tl_max(island->heaviest, node->mass);
    island->level = node->level > island->level ? node->level : island->level;
}

static tl_island *island_of(const tl_world *world, const tl_link *link)
{
    return &world->plan.islands.items[world->nodes.items[dynamic_end(link)].island];
}

static void find_islands(tl_world *world)
{
    join_linked_bodies(world);
    tl_array_each (body, &world->awake) {
        tl_node *node = &world->nodes.items[*body];
        if (node->parent != TL_NONE) {
            add_to_island(world, *body);
        } else {
            node->level = 0;
            node->load = 0;
            if (node->mechanism == TL_NONE)
                tl_indices_add(&world->plan.free_bodies, *body);
        }
    }
    tl_array_each (link, &world->links) {
        tl_island *island = island_of(world, link);
        world->nodes.items[dynamic_end(link)].links++;
        island->link_count++;
        island->load = tl_max(island->load, link->load);
        island->bouncy |= link->bouncy;
        island->jointed |= link->joint_type != 0;
        island->untried |= link->load == TL_UNTRIED;
    }
}

static uint32_t substeps_at(const tl_world *world, uint32_t level)
{
    uint32_t usual = (uint32_t)(SUBSTEP_RATE / world->def.rate + 0.999);
    return (usual < 2 ? 2 : usual) << level;
}

static float give_at(const tl_world *world, float load, uint32_t level)
{
    float substep = world->dt / (float)substeps_at(world, level);
    return load * substep * substep;
}

/* The lowest at which the load gives no more than `most`, up to `top`. */
static uint8_t level_for(const tl_world *world, float load, float most, uint8_t top)
{
    uint8_t level = 0;
    while (level < top && give_at(world, load, level) > most)
        level++;
    return level;
}

/* A blow is a large load too, but a brief one, so a load counts only as far as weight could explain it. A large island
 * spreads its weight over many paths, and there only a heavy body on a light one counts. A small one that has a new
 * constraint is ready for that before it has felt it.
 *
 * Stiffening a pressed constraint adds energy, so an island must not rock between two levels. The way down is slow,
 * and has a lower threshold. But a large one takes nothing over from the small ones that join it. */
static void choose_level(const tl_world *world, tl_island *island)
{
    float heavy_on_light = 2 * tl_max(tl_length(world->def.gravity), 10) * (island->heaviest / island->lightest);
    float most = island->jointed && island->heaviest < 2 * island->lightest ? MOST_GIVE_OF_EQUAL_LINKS : MOST_GIVE;
    float fading = tl_min(world->dt / (island->jointed ? SWINGING_LOAD_MEMORY : LOAD_MEMORY), 1);
    float lasting =
        tl_max(tl_min(island->load, heavy_on_light * (float)island->body_count), island->untried ? heavy_on_light : 0);
    uint8_t top = TL_LEVELS - 1;
    if (island->link_count > SMALL_ISLAND) {
        island->load = tl_min(tl_max(island->load, island->past_load * (1 - fading)), heavy_on_light);
        top = level_for(world, heavy_on_light, most, LARGE_ISLAND_LEVELS - 1);
    } else {
        island->load = tl_max(lasting, island->past_load * (1 - fading));
    }
    uint8_t least = level_for(world, island->load, most, top);
    uint8_t kept = level_for(world, island->load, most / 4, island->level < top ? island->level : top);
    island->level = kept > least ? kept : least;
}

static void pack_islands(tl_world *world)
{
    tl_plan *plan = &world->plan;
    uint32_t open[TL_LEVELS][2][2];
    memset(open, 0xff, sizeof open);
    tl_array_each (island, &plan->islands) {
        choose_level(world, island);
        uint32_t *index = &open[island->level][island->bouncy][island->articulated];
        if (*index == TL_NONE || plan->groups.items[*index].body_count + plan->groups.items[*index].link_count +
                                         island->body_count + island->link_count >
                                     GROUP_SIZE) {
            *index = plan->groups.count;
            *tl_array_add(&plan->groups) = (tl_group){.substeps = substeps_at(world, island->level),
                                                      .bouncy = island->bouncy,
                                                      .articulated = island->articulated};
        }
        tl_group *group = &plan->groups.items[*index];
        island->group = *index;
        island->first_body = group->body_count;
        group->body_count += island->body_count;
        group->link_count += island->link_count;
    }
}

static void list_bodies(tl_world *world)
{
    tl_plan *plan = &world->plan;
    uint32_t bodies = 0;
    uint32_t links = 0;
    tl_array_each (group, &plan->groups) {
        group->first_body = bodies;
        group->first_link = links;
        bodies += group->body_count;
        links += group->link_count;
    }
    tl_array_resize(&plan->bodies, bodies);

    tl_array_each (island, &plan->islands)
        island->first_body += plan->groups.items[island->group].first_body;

    tl_array_each (body, &world->awake) {
        tl_node *node = &world->nodes.items[*body];
        if (node->parent == TL_NONE)
            continue;
        const tl_island *island = &plan->islands.items[node->island];
        plan->bodies.items[island->first_body + node->slot] = *body;
        node->slot += island->first_body - plan->groups.items[island->group].first_body;
        node->level = island->level;
        node->load = island->load;
    }
}

/* In the order of their bodies, a pass reads those in order too, and each thread keeps to its own. */
static void list_links(tl_world *world)
{
    tl_plan *plan = &world->plan;
    uint32_t count = 0;
    tl_array_each (body, &plan->bodies) {
        tl_node *node = &world->nodes.items[*body];
        uint32_t own = node->links;
        node->links = count;
        count += own;
    }
    tl_array_resize(&plan->links, count);
    tl_array_each (link, &world->links)
        plan->links.items[world->nodes.items[dynamic_end(link)].links++] = *link;
}

void tl_plan_islands(tl_world *world)
{
    world->plan.free_bodies.count = 0;
    world->plan.islands.count = 0;
    world->plan.groups.count = 0;
    find_islands(world);
    pack_islands(world);
    list_bodies(world);
    list_links(world);
}
