/* The bodies that a mirror shows. */
#include <stdlib.h>
#include <string.h>

#include "mirror.h"

static int compare_ids(const void *a, const void *b)
{
    uint32_t left = ((const tl_mirror_body *)*(void *const *)a)->id,
             right = ((const tl_mirror_body *)*(void *const *)b)->id;
    return (left > right) - (left < right);
}

void tl_mirror_list_roster(tl_mirror *mirror)
{
    mirror->roster.count = 0;
    for (size_t i = 0; i < mirror->bodies.count; i++)
        if (((const tl_mirror_body *)mirror->bodies.items[i])->listed)
            tl_mirror_list_add(&mirror->roster, mirror->bodies.items[i]);
    if (mirror->roster.count > 0)
        qsort(mirror->roster.items, mirror->roster.count, sizeof *mirror->roster.items, compare_ids);
    mirror->roster_stale = false;
}

size_t tl_mirror_find_id(const tl_mirror *mirror, uint32_t id)
{
    if (mirror->roster.count == 0)
        return 0;
    void *wanted = &(tl_mirror_body){.id = id};
    void **found = bsearch(&wanted, mirror->roster.items, mirror->roster.count, sizeof wanted, compare_ids);
    return found ? (size_t)(found - mirror->roster.items) : mirror->roster.count;
}

const Tl__Description *tl_mirror_description(const tl_mirror *mirror, size_t index)
{
    return index < mirror->roster.count ? ((const tl_mirror_body *)mirror->roster.items[index])->shown : NULL;
}

size_t tl_mirror_find_name(const tl_mirror *mirror, const char *name)
{
    for (size_t index = 0; name && *name && index < mirror->roster.count; index++)
        if (strcmp(tl_mirror_description(mirror, index)->body->name, name) == 0)
            return index;
    return mirror->roster.count;
}

void tl_mirror_put_state(tl_client_body *body, const tl_kinematics *state)
{
    memcpy(body->position, state->position, sizeof body->position);
    memcpy(body->rotation, state->rotation, sizeof body->rotation);
    memcpy(body->velocity, state->velocity, sizeof body->velocity);
    memcpy(body->angular_velocity, state->angular_velocity, sizeof body->angular_velocity);
    body->asleep = state->asleep;
    body->frozen = state->frozen;
}

/* A motion of a newer server counts as kinematic: the body may move, and nothing here can tell how. */
static tl_client_motion motion_of(const Tl__Body *body)
{
    return (unsigned)body->motion < TL_CLIENT_KINEMATIC ? (tl_client_motion)body->motion : TL_CLIENT_KINEMATIC;
}

bool tl_mirror_read(const tl_mirror *mirror, size_t index, tl_client_body *body)
{
    if (index >= mirror->roster.count)
        return false;
    const tl_mirror_body *found = mirror->roster.items[index];
    *body = (tl_client_body){
        .id = found->id,
        .name = found->shown->body->name,
        .motion = motion_of(found->shown->body),
        .thruster_count = (uint32_t)found->shown->body->n_thrusters,
        .shape_count = (uint32_t)found->shown->body->n_shapes,
        .tick = tl_mirror_true_at(mirror, found),
    };
    tl_mirror_put_state(body, &found->state);
    return true;
}
