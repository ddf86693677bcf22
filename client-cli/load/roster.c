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
static bool can_be_driven(const Tl__Body *body)
{
    return body && body->motion == TL__BODY__MOTION__DYNAMIC && body->name && *body->name;
}

static tl_craft craft_of(tl_roster *roster, const Tl__Description *description)
{
    const Tl__Body *body = description->body;
    tl_craft craft = {.id = description->id, .name = keep(roster, body->name), .mass = mass_of(body)};
    for (size_t i = 0; i < body->n_thrusters && craft.thruster_count < TL_FLOWN_THRUSTERS; i++)
        if (*body->thrusters[i]->name)
            craft.thrusters[craft.thruster_count++] = keep(roster, body->thrusters[i]->name);
    return craft;
}

static int compare_craft(const void *left, const void *right)
{
    const tl_craft *a = left, *b = right;
    int by_kind = (b->thruster_count > 0) - (a->thruster_count > 0);
    return by_kind ? by_kind : (a->id > b->id) - (a->id < b->id);
}

void tl_roster_fill(tl_roster *roster, const tl_client *client)
{
    roster->craft = tl_pool_allocate(&roster->pool, tl_client_body_count(client), sizeof *roster->craft);
    tl_client_body body;
    for (size_t i = 0; tl_client_body_at(client, i, &body); i++) {
        const Tl__Description *description = tl_mirror_description(&client->mirror, i);
        roster->last_id = body.id;
        if (body.frozen || !can_be_driven(description->body))
            continue;
        tl_craft *craft = &roster->craft[roster->craft_count++];
        *craft = craft_of(roster, description);
        memcpy(craft->position, body.position, sizeof craft->position);
    }
    qsort(roster->craft, roster->craft_count, sizeof *roster->craft, compare_craft);
}

const tl_craft *tl_roster_find(const tl_roster *roster, uint32_t id)
{
    const tl_map_value *found = tl_map_find(&roster->described, id);
    return found ? found->pointer : NULL;
}

void tl_roster_learn(tl_roster *roster, const Tl__Description *description)
{
    if (!can_be_driven(description->body) || tl_roster_find(roster, description->id))
        return;
    tl_craft *craft = tl_pool_allocate(&roster->pool, 1, sizeof *craft);
    *craft = craft_of(roster, description);
    tl_map_enter(&roster->described, craft->id)->pointer = craft;
}

void tl_roster_free(tl_roster *roster)
{
    tl_map_free(&roster->described);
    tl_pool_free(&roster->pool);
    *roster = (tl_roster){0};
}
