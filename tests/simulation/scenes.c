/* The scenes that a seed's server offers. */
#define _GNU_SOURCE
#include "proto/fields.h"
#include "rules/lua.h"
#include "scene_text.h"
#include "scratch.h"
#include "simulation.h"

enum { HILL_SAMPLES = 32 }; /* Along each side, so that fetching it takes several messages. */

static const char *const common_keys =
    "groups: [red, blue, vault]\n"
    "templates:\n"
    "- {name: craft, bodies: [{mass: 2, report_contacts: true, linear_damping: 0.3, shapes: [{sphere: {radius: 0.5}}],"
    "   thrusters: [{name: main, direction: [0.3, 1, 0], max_force: 90}]}]}\n"
    "- {name: crate, bodies: [{mass: 1, shapes: [{sphere: {radius: 0.4}}]}]}\n"
    "- name: flail\n"
    "  bodies:\n"
    "  - {name: handle, mass: 1, shapes: [{box: {size: [0.2, 1, 0.2]}}]}\n"
    "  - {name: head, mass: 1, position: [0, 1, 0], shapes: [{sphere: {radius: 0.2}}]}\n"
    "  joints: [{name: chain, a: handle, b: head, ball: {at: [0, 0.6, 0]}}]\n"
    "bodies:\n"
    "- {name: hill, motion: static, position: [-16, 0.1, 10],"
    "   shapes: [{heightfield: {columns: 2, rows: 2, heights: [0, 0, 0, 0]}}]}\n"
    "- {name: ground, motion: static, position: [0, -1, 0], shapes: [{box: {size: [120, 2, 120]}}]}\n"
    "- {name: flag, group: red, position: [0, 2, -8], shapes: [{box: {size: [1, 1, 1]}}]}\n"
    "- {name: gold, group: vault, position: [4, 2, -8], shapes: [{sphere: {radius: 0.5}}]}\n"
    "- {name: bob, shapes: [{sphere: {radius: 0.2}}]}\n";

const char *scene_name(size_t index)
{
    static const char *const names[SCENE_COUNT] = {"first", "second"};
    return names[index];
}

const char *room_name(size_t index)
{
    static const char *const names[MAX_ROOMS] = {TL_MAIN_ROOM, "north", "south", "west"};
    return names[index];
}

static void write_pace(simulation *sim, FILE *out)
{
    fprintf(out, "rate: %d\n", ONE_OF(sim, int, 10, 20, 20, 30, 30, 60));
    fprintf(out, "replication:\n  rate: %d\n", ONE_OF(sim, int, 7, 20, 60, 60));
    fprintf(out, "  rotation_bits: %d\n", ONE_OF(sim, int, 6, 12, 12, 20));
    fprintf(out, "  position_step: %g\n", ONE_OF(sim, double, 0.01, 0.001, 0.00001));
    fprintf(out, "  velocity_step: %g\n", ONE_OF(sim, double, 0, 0.004, 0.004));
    fprintf(out, "  budget: %d\n", ONE_OF(sim, int, 0, 0, 0, 12000));
    fprintf(out, "grace: %g\n", ONE_OF(sim, double, 0, 1, 10, 10));
    fprintf(out, "history: %g\n", ONE_OF(sim, double, 0, 0.2));
}

static void write_world(simulation *sim, FILE *out)
{
    fputs(common_keys, out);
    if (chance(sim, 0.3))
        fputs("mechanisms: [{name: swing, coordinates: [{name: a, value: 1}],"
              " bodies: [{body: bob, position: [sin(a), 9 - cos(a), 0]}]}]\n",
              out);
    fputs("instances:\n- {template: craft, name: craft, position: [0, 1, 0],"
          " grid: {count: [3, 1, 1], spacing: [3, 0, 0]}}\n",
          out);
    /* The crowd needs several blocks, and several datagrams. It is wide, so much of it falls past the ground. */
    if (chance(sim, 0.12))
        fputs("- {template: crate, position: [-90, 2, -20], angular_velocity: [1, 2, 3], velocity: [2, 0, 0],"
              " grid: {count: [20, 1, 5], spacing: [15, 0, 1.5]}}\n",
              out);
    if (chance(sim, 0.3))
        fputs("bounds: {min: [-500, -60, -500], max: [500, 500, 500]}\n", out);
}

static void write_seats(simulation *sim, FILE *out)
{
    fprintf(out,
            "seats:\n"
            "- {name: red, template: craft, count: %u, position: [-20, 1, 0], spacing: [0, 0, 2], sees: [red]}\n"
            "- {name: blue, template: craft, count: 3, position: [20, 1, 0], spacing: [0, 0, 2], sees: [blue]}\n"
            "- {name: keeper, body: craft1}\n",
            1 + pick(sim, 4));
}

static void raise_hill(simulation *sim, Tl__Heightfield *hill)
{
    hill->columns = hill->rows = HILL_SAMPLES;
    hill->n_heights = (size_t)HILL_SAMPLES * HILL_SAMPLES;
    hill->heights = tl_pool_allocate(&sim->pool, hill->n_heights, sizeof(float));
    for (size_t i = 0; i < hill->n_heights; i++)
        hill->heights[i] = (float)roll(sim, 0, 0.3);
}

static Tl__Rules *read_rules(simulation *sim)
{
    enum { MOST_BYTES = 8 << 10 };
    Tl__Rules *rules = tl_pool_message(&sim->pool, &tl__rules__descriptor);
    rules->source = tl_pool_allocate(&sim->pool, MOST_BYTES, 1);
    load(RULES, rules->source, MOST_BYTES);
    return rules;
}

static Tl__Scene *invent_scene(simulation *sim)
{
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    fprintf(out, "parameters: {length: %g}\n", ONE_OF(sim, double, 0.3, 3, 1000, 1000, 1000, 1000, 1000, 1000));
    write_pace(sim, out);
    write_world(sim, out);
    if (chance(sim, 0.6))
        write_seats(sim, out);
    fclose(out);
    Tl__Scene *scene = scene_from(&sim->pool, text);
    raise_hill(sim, scene->bodies[0]->shapes[0]->heightfield);
    scene->rules = chance(sim, 0.6) ? read_rules(sim) : NULL;
    trace(sim, "a scene %s rules:\n%s", scene->rules ? "with" : "without", text);
    free(text);
    return scene;
}

void invent_scenes(simulation *sim)
{
    for (size_t i = 0; i < SCENE_COUNT; i++)
        sim->scenes[i] = invent_scene(sim);
}

/* As a source of rooms */

tl_room_options room_options(void)
{
    return (tl_room_options){.engine = tl_lua_engine()};
}

static bool open_room(void *context, const Tl__CreateRoom *order, tl_opened_room *opened, tl_error *error)
{
    simulation *sim = context;
    size_t index = order->scene && strcmp(order->scene, scene_name(1)) == 0;
    Tl__Scene *scene = tl_pool_allocate(&sim->pool, 1, sizeof *scene);
    *scene = *sim->scenes[index];
    TL_GIVE(*scene, seed, order->seed);
    tl_room_options options = room_options();
    *opened = (tl_opened_room){.room = tl_room_create(scene, &options, error), .scene = scene_name(index)};
    REQUIRE(sim, opened->room, "a scene is refused: %s: %s", error->path, error->message);
    return true;
}

static void close_room(void *context, tl_opened_room opened)
{
    (void)context;
    tl_room_destroy(opened.room);
}

tl_room_source scene_source(simulation *sim)
{
    return (tl_room_source){.context = sim, .open = open_room, .close = close_room};
}
