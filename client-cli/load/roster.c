#include "roster.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "connection.h"

/* m³. A hull's points are not in its description, and too weak a push does less harm than too strong a one. */
static const double hull_volume = 0.01;

static double volume_of(const Tl__Shape *shape)
{
    switch (shape->kind_case) {
    case TL__SHAPE__KIND_BOX:
        return shape->box->n_size == 3 ? shape->box->size[0] * shape->box->size[1] * shape->box->size[2] : 0;
    case TL__SHAPE__KIND_SPHERE:
        return 4 * M_PI / 3 * pow(shape->sphere->radius, 3);
    case TL__SHAPE__KIND_CAPSULE:
        return M_PI * pow(shape->capsule->radius, 2) * (shape->capsule->length + 4 * shape->capsule->radius / 3);
    default:
        return hull_volume;
    }
}

static double mass_of(const Tl__Body *body)
{
    double mass = 0;
    for (size_t i = 0; i < body->n_shapes; i++)
        mass += body->shapes[i]->sensor ? 0 : body->shapes[i]->density * volume_of(body->shapes[i]);
    return body->has_mass ? body->mass : mass;
}

static char *keep(tl_roster *roster, const char *text)
{
    return tl_pool_copy_text(&roster->pool, text, strlen(text));
}

/* Commands address bodies and thrusters by name. */
static void add_craft(tl_roster *roster, const tl_client_body *body, const Tl__Body *description)
{
    if (body->motion != TL_CLIENT_DYNAMIC || body->frozen || !*body->name)
        return;
    tl_craft *craft = &roster->craft[roster->craft_count++];
    *craft = (tl_craft){.id = body->id, .name = keep(roster, body->name), .mass = mass_of(description)};
    memcpy(craft->position, body->position, sizeof craft->position);
    for (size_t i = 0; i < description->n_thrusters && craft->thruster_count < TL_FLOWN_THRUSTERS; i++)
        if (*description->thrusters[i]->name)
            craft->thrusters[craft->thruster_count++] = keep(roster, description->thrusters[i]->name);
}

static int compare_craft(const void *left, const void *right)
{
    const tl_craft *a = left, *b = right;
    int by_kind = (b->thruster_count > 0) - (a->thruster_count > 0);
    return by_kind ? by_kind : (a->id > b->id) - (a->id < b->id);
}

void tl_roster_fill(tl_roster *roster, const tl_client *client)
{
    size_t count = tl_client_body_count(client);
    roster->craft = tl_pool_allocate(&roster->pool, count, sizeof *roster->craft);
    roster->sightings = tl_pool_allocate(&roster->pool, count, sizeof *roster->sightings);
    tl_client_body body;
    for (size_t i = 0; tl_client_body_at(client, i, &body); i++) {
        add_craft(roster, &body, tl_mirror_description(&client->mirror, i)->body);
        if (body.motion != TL_CLIENT_STATIC)
            roster->sightings[roster->sighting_count++].id = body.id;
    }
    qsort(roster->craft, roster->craft_count, sizeof *roster->craft, compare_craft);
}

/* Sightings */

static int compare_with_id(const void *key, const void *item)
{
    uint32_t id = *(const uint32_t *)key, other = ((const tl_sighting *)item)->id;
    return (id > other) - (id < other);
}

tl_sighting *tl_roster_find(const tl_roster *roster, uint32_t id)
{
    return bsearch(&id, roster->sightings, roster->sighting_count, sizeof *roster->sightings, compare_with_id);
}

/* Whether a mirror shows q or -q depends on when it joined, and the products of the components do not. Adding zero
 * turns -0 into 0. */
static uint64_t digest_of(const tl_client_body *body)
{
    double values[3 * 3 + 4 * 4 + 1], *next = values;
    for (int i = 0; i < 3; i++) {
        *next++ = body->position[i];
        *next++ = body->velocity[i];
        *next++ = body->angular_velocity[i];
    }
    for (int i = 0; i < 4 * 4; i++)
        *next++ = body->rotation[i / 4] * body->rotation[i % 4] + 0.0;
    *next = body->asleep + 2 * body->frozen;
    return XXH3_64bits(values, sizeof values);
}

tl_agreement tl_roster_note(tl_roster *roster, const tl_client_body *body)
{
    tl_sighting *sighting = tl_roster_find(roster, body->id);
    if (!sighting || body->tick == 0)
        return TL_UNCOMPARED;
    if (body->tick > sighting->tick) {
        sighting->tick = body->tick;
        memcpy(sighting->position, body->position, sizeof sighting->position);
    }
    size_t slot = body->tick % TL_REMEMBERED_TICKS;
    if (sighting->states[slot].tick == body->tick)
        return sighting->states[slot].digest == digest_of(body) ? TL_AGREES : TL_DIFFERS;
    sighting->states[slot].tick = body->tick;
    sighting->states[slot].digest = digest_of(body);
    return TL_UNCOMPARED;
}

size_t tl_roster_nearest(const tl_roster *roster, const double focus[3], double radius, double since,
                         uint32_t ids[TL_NEAREST])
{
    double squares[TL_NEAREST]; /* Of the distances, rising. */
    size_t count = 0;
    for (size_t i = 0; i < roster->sighting_count; i++) {
        const tl_sighting *sighting = &roster->sightings[i];
        double square = 0;
        for (int axis = 0; axis < 3; axis++)
            square += pow(sighting->position[axis] - focus[axis], 2);
        if ((double)sighting->tick <= fmax(since, 0) ||
            square >= (count == TL_NEAREST ? squares[TL_NEAREST - 1] : radius * radius))
            continue;
        count += count < TL_NEAREST;
        size_t place = count - 1;
        for (; place > 0 && squares[place - 1] > square; place--) {
            squares[place] = squares[place - 1];
            ids[place] = ids[place - 1];
        }
        squares[place] = square;
        ids[place] = sighting->id;
    }
    return count;
}
