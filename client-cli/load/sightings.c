#include "sightings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "proto/memory.h"

/* A body that nobody has seen for this long may have been removed. */
enum { FORGOTTEN_AFTER_TICKS = 1000 };

void tl_sightings_free(tl_sightings *all)
{
    free(all->items);
    tl_map_free(&all->places);
    *all = (tl_sightings){0};
}

tl_sighting *tl_sightings_find(const tl_sightings *all, uint32_t id)
{
    const tl_map_value *place = tl_map_find(&all->places, id);
    return place ? &all->items[place->number] : NULL;
}

static void forget_the_stale(tl_sightings *all, uint64_t tick)
{
    size_t kept = 0;
    for (size_t i = 0; i < all->count; i++) {
        if (all->items[i].tick + FORGOTTEN_AFTER_TICKS < tick) {
            tl_map_remove(&all->places, all->items[i].id);
        } else {
            tl_map_enter(&all->places, all->items[i].id)->number = kept;
            all->items[kept++] = all->items[i];
        }
    }
    all->count = kept;
}

static tl_sighting *enter(tl_sightings *all, const tl_client_body *body)
{
    const tl_map_value *place = tl_map_find(&all->places, body->id);
    if (place)
        return &all->items[place->number];
    if (all->count == all->capacity) {
        forget_the_stale(all, body->tick);
        all->items = tl_reserve(all->items, &all->capacity, 2 * all->count + 1, sizeof *all->items);
    }
    tl_map_enter(&all->places, body->id)->number = all->count;
    all->items[all->count] = (tl_sighting){.id = body->id};
    return &all->items[all->count++];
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

tl_agreement tl_sightings_note(tl_sightings *all, const tl_client_body *body)
{
    if (body->motion == TL_CLIENT_STATIC || body->tick == 0)
        return TL_UNCOMPARED;
    tl_sighting *sighting = enter(all, body);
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

size_t tl_sightings_nearest(const tl_sightings *all, const double focus[3], double radius, double since,
                            uint32_t ids[TL_NEAREST])
{
    double squares[TL_NEAREST]; /* Of the distances, rising. */
    size_t count = 0;
    for (size_t i = 0; i < all->count; i++) {
        const tl_sighting *sighting = &all->items[i];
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
