#include "scenery.h"

#include <stdlib.h>
#include <string.h>

#include "connection.h"
#include "pose.h"
#include "proto/potentials.h"
#include "wire/reach.h"

enum { MAX_KEPT = 256, MAX_FETCHES = 16 };

static const double hull_guess = 20;                 /* m, for the reach of one that has not come yet. */
static const double margin = 0.5, acceleration = 50; /* m and m/s^2, for how far a body may stray from its course. */

typedef struct tl_kept_mold {
    uint64_t edition, round;
    tl_mold *mold;
} tl_kept_mold;

typedef struct tl_kept_geometry {
    uint64_t hash, round;
    Tl__Shape *shape; /* NULL until it has come. */
} tl_kept_geometry;

/* Drops what was last used before that round. */
static void forget(tl_scenery *scenery, uint64_t round)
{
    size_t kept = 0;
    for (size_t i = 0; i < scenery->mold_count; i++)
        if (scenery->molds[i].round >= round)
            scenery->molds[kept++] = scenery->molds[i];
        else
            tl_mold_destroy(scenery->molds[i].mold);
    scenery->mold_count = kept;
    kept = 0;
    for (size_t i = 0; i < scenery->geometry_count; i++)
        if (scenery->geometries[i].round >= round)
            scenery->geometries[kept++] = scenery->geometries[i];
        else
            tl__shape__free_unpacked(scenery->geometries[i].shape, NULL);
    scenery->geometry_count = kept;
}

void tl_scenery_free(tl_scenery *scenery)
{
    forget(scenery, UINT64_MAX);
    free(scenery->molds);
    free(scenery->geometries);
    *scenery = (tl_scenery){0};
}

/* Geometry */

static tl_kept_geometry *find_geometry(const tl_scenery *scenery, uint64_t hash)
{
    for (size_t i = 0; i < scenery->geometry_count; i++)
        if (scenery->geometries[i].hash == hash)
            return &scenery->geometries[i];
    return NULL;
}

void tl_scenery_take_geometry(tl_scenery *scenery, uint64_t hash, Tl__Shape *shape)
{
    tl_kept_geometry *kept = find_geometry(scenery, hash);
    if (kept && !kept->shape)
        kept->shape = shape;
    else
        tl__shape__free_unpacked(shape, NULL);
}

/* NULL until it has come. */
static const Tl__Shape *need_geometry(tl_scenery *scenery, tl_client *client, uint64_t hash)
{
    tl_kept_geometry *kept = find_geometry(scenery, hash);
    if (kept) {
        kept->round = scenery->round;
        return kept->shape;
    }
    if (client->fetches.count < MAX_FETCHES) {
        tl_fetches_ask(&client->fetches, &client->link, hash, 0);
        scenery->geometries =
            tl_reserve(scenery->geometries, &scenery->geometry_capacity, scenery->geometry_count + 1, sizeof *kept);
        scenery->geometries[scenery->geometry_count++] = (tl_kept_geometry){.hash = hash, .round = scenery->round};
    }
    return NULL;
}

/* Molds */

/* From the body's origin, to which it can touch or sense another. Below 0 if it touches nothing. A mesh or a
 * heightfield that has not come may be anywhere. */
static double reach_of(const Tl__Body *body)
{
    double reach = -1;
    for (size_t i = 0; i < body->n_shapes; i++) {
        const Tl__Shape *shape = body->shapes[i];
        double extent = tl_shape_reach(shape);
        if (extent == 0)
            extent = shape->kind_case == TL__SHAPE__KIND_HULL ? hull_guess : INFINITY;
        if (!shape->sensor)
            reach = fmax(reach, extent + tl_offset_length(shape->position, shape->n_position));
    }
    for (size_t i = 0; i < body->n_rays; i++) {
        const Tl__Ray *ray = body->rays[i];
        if (ray->stiffness > 0 || ray->damping > 0)
            reach = fmax(reach, ray->length + tl_offset_length(ray->position, ray->n_position));
    }
    return reach;
}

static double known_reach(tl_mirror_body *body)
{
    if (body->reach == 0)
        body->reach = reach_of(body->shown->body);
    return body->reach;
}

/* NULL while some of its geometry is missing. */
static tl_mold *make_mold(tl_scenery *scenery, tl_client *client, tl_mirror_body *body)
{
    const Tl__Description *description = body->shown;
    Tl__Body whole = *description->body;
    if (whole.n_shapes > TL_MAX_SHAPES)
        return NULL;
    Tl__Shape shapes[TL_MAX_SHAPES], *list[TL_MAX_SHAPES];
    for (size_t i = 0; i < whole.n_shapes; i++) {
        shapes[i] = *whole.shapes[i];
        list[i] = &shapes[i];
    }
    whole.shapes = list;
    bool complete = true;
    for (size_t i = 0; i < description->n_geometries; i++) {
        const Tl__GeometryName *name = description->geometries[i];
        const Tl__Shape *geometry = name->shape < whole.n_shapes ? need_geometry(scenery, client, name->hash) : NULL;
        complete &= geometry != NULL;
        if (geometry) {
            shapes[name->shape].kind_case = geometry->kind_case;
            shapes[name->shape].box = geometry->box; /* Any member of the union stands for all. */
        }
    }
    if (!complete)
        return NULL;
    body->reach = reach_of(&whole);
    return tl_mold_create(&whole);
}

static tl_mold *mold_of(tl_scenery *scenery, tl_client *client, tl_mirror_body *body)
{
    for (size_t i = 0; i < scenery->mold_count; i++) {
        if (scenery->molds[i].edition == body->edition) {
            scenery->molds[i].round = scenery->round;
            return scenery->molds[i].mold;
        }
    }
    tl_mold *mold = make_mold(scenery, client, body);
    if (mold) {
        scenery->molds =
            tl_reserve(scenery->molds, &scenery->mold_capacity, scenery->mold_count + 1, sizeof *scenery->molds);
        scenery->molds[scenery->mold_count++] = (tl_kept_mold){body->edition, scenery->round, mold};
    }
    return mold;
}

/* Casting */

typedef struct troupe {
    tl_scenery *scenery;
    tl_client *client;
    const tl_casting *casting;
    tl_excerpt_body *cast;
    tl_mirror_body *bodies[TL_MAX_CAST];
    size_t count, own_count;
} troupe;

/* The nearest so far, in order. */
typedef struct shortlist {
    size_t count, limit;
    double gaps[TL_MAX_FIXTURES];
    tl_mirror_body *bodies[TL_MAX_FIXTURES];
} shortlist;

static void consider(shortlist *list, tl_mirror_body *body, double gap)
{
    if (list->count == list->limit && gap >= list->gaps[list->count - 1])
        return;
    list->count += list->count < list->limit;
    size_t at = list->count - 1;
    for (; at > 0 && list->gaps[at - 1] > gap; at--) {
        list->gaps[at] = list->gaps[at - 1];
        list->bodies[at] = list->bodies[at - 1];
    }
    list->gaps[at] = gap;
    list->bodies[at] = body;
}

static tl_vec3 narrowed(const double v[3])
{
    return (tl_vec3){(float)v[0], (float)v[1], (float)v[2]};
}

/* The mirror may be some ticks behind the own state, or ahead of it. */
static tl_body_state state_at(const tl_mirror *mirror, const tl_mirror_body *body, uint64_t tick, bool paused)
{
    double seconds = paused ? 0 : ((double)tick - (double)tl_mirror_true_at(mirror, body)) / mirror->rate;
    const double *p = body->state.position, *v = body->state.velocity, *q = body->state.rotation;
    return (tl_body_state){.position = {p[0] + seconds * v[0], p[1] + seconds * v[1], p[2] + seconds * v[2]},
                           .rotation = {(float)q[0], (float)q[1], (float)q[2], (float)q[3]},
                           .velocity = narrowed(v),
                           .angular_velocity = narrowed(body->state.angular_velocity)};
}

static bool is_cast(const troupe *players, const tl_mirror_body *body)
{
    for (size_t i = 0; i < players->count; i++)
        if (players->bodies[i] == body)
            return true;
    return false;
}

static void engage(troupe *players, tl_mirror_body *body, const Tl__OwnBody *own)
{
    tl_mold *mold = body && !is_cast(players, body) ? mold_of(players->scenery, players->client, body) : NULL;
    if (!mold)
        return;
    const tl_casting *casting = players->casting;
    players->bodies[players->count] = body;
    players->cast[players->count++] =
        (tl_excerpt_body){.mold = mold,
                          .own = own,
                          .server_id = body->id,
                          .state = state_at(&players->client->mirror, body, casting->tick, casting->own->paused)};
}

/* How far the body stays from every own body at the least. Below 0 they may touch. */
static double gap_to(const troupe *players, tl_mirror_body *body)
{
    double seconds = players->casting->seconds, gap = INFINITY;
    double range = known_reach(body) + margin + (tl_norm(body->state.velocity) + acceleration * seconds / 2) * seconds;
    for (size_t i = 0; i < players->own_count; i++) {
        tl_mirror_body *own = players->bodies[i];
        gap = fmin(gap, tl_separation(players->cast[i].own->position, body->state.position) - range - own->reach -
                            tl_norm(own->state.velocity) * seconds);
    }
    return gap;
}

static void engage_neighbors(troupe *players)
{
    const tl_mirror_list *roster = &players->client->mirror.roster;
    shortlist fixtures = {.limit = TL_MAX_FIXTURES}, bystanders = {.limit = TL_MAX_BYSTANDERS};
    for (size_t i = 0; i < roster->count; i++) {
        tl_mirror_body *body = roster->items[i];
        double gap = gap_to(players, body);
        if (gap < 0 && body->reach > 0 && !body->state.frozen && !is_cast(players, body))
            consider(body->shown->body->motion == TL__BODY__MOTION__DYNAMIC ? &bystanders : &fixtures, body, gap);
    }
    for (size_t i = 0; i < fixtures.count; i++)
        engage(players, fixtures.bodies[i], NULL);
    for (size_t i = 0; i < bystanders.count; i++)
        engage(players, bystanders.bodies[i], NULL);
}

static void engage_partner(troupe *players, size_t index)
{
    if (players->count < players->own_count + TL_MAX_PARTNERS)
        engage(players, tl_mirror_body_at(&players->client->mirror, index), NULL);
}

/* These act from any distance. */
static void engage_partners(troupe *players)
{
    const tl_mirror *mirror = &players->client->mirror;
    const tl_casting *casting = players->casting;
    for (size_t i = 0; i < casting->own->n_joints; i++) {
        const Tl__SavedJoint *joint = casting->own->joints[i];
        if (joint->a && joint->b) {
            engage_partner(players, tl_mirror_find_id(mirror, joint->a->body));
            engage_partner(players, tl_mirror_find_id(mirror, joint->b->body));
        }
    }
    for (size_t i = 0; i < casting->potential_count; i++)
        engage_partner(players, tl_mirror_find_name(mirror, tl_carrier_name(casting->potentials[i])));
}

size_t tl_scenery_cast(tl_scenery *scenery, tl_client *client, const tl_casting *casting,
                       tl_excerpt_body cast[TL_MAX_CAST])
{
    if (scenery->mold_count + scenery->geometry_count > MAX_KEPT)
        forget(scenery, scenery->round);
    scenery->round++;
    const tl_mirror *mirror = &client->mirror;
    troupe players = {.scenery = scenery, .client = client, .casting = casting, .cast = cast};
    for (size_t i = 0; i < casting->own->n_bodies && i < TL_MAX_OWN_BODIES; i++) {
        const Tl__OwnBody *own = casting->own->bodies[i];
        if (own->n_position == 3)
            engage(&players, tl_mirror_body_at(mirror, tl_mirror_find_id(mirror, own->id)), own);
    }
    players.own_count = players.count;
    if (players.count == 0)
        return 0;
    engage_partners(&players);
    engage_neighbors(&players);
    return players.count;
}
