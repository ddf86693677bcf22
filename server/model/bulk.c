/* How much a world may hold. Counts alone do not bound it, as each copy of a template can be large. */
#include <string.h>

#include "internal.h"

/* Estimates, so that every build refuses the same worlds. Geometry is left out, as copies share it. */
enum { BYTES_A_BODY = 1024, BYTES_A_PART = 256, BYTES_A_POSE = 40 };

tl_bulk tl_body_bulk(const tl_model *model, const Tl__Body *body)
{
    size_t parts = body->n_shapes + body->n_thrusters + body->n_fins + body->n_rays;
    size_t user = body->user && body->user->json ? strlen(body->user->json) : 0;
    size_t bytes = BYTES_A_BODY + parts * BYTES_A_PART + user + (size_t)model->history * BYTES_A_POSE;
    return (tl_bulk){.bodies = 1, .bytes = (double)bytes};
}

void tl_add_bulk(tl_bulk *sum, tl_bulk each, double copies)
{
    sum->bodies += each.bodies * copies;
    sum->joints += each.joints * copies;
    sum->bytes += each.bytes * copies;
}

bool tl_check_room_for(const tl_model *model, tl_bulk added, tl_error *error)
{
    if (model->body_count + added.bodies > TL_MAX_BODIES)
        return tl_fail(error, "a world holds at most %d bodies", TL_MAX_BODIES);
    if (model->joint_count + added.joints > TL_MAX_JOINTS)
        return tl_fail(error, "a world holds at most %d joints", TL_MAX_JOINTS);
    if (model->body_bytes + added.bytes > TL_MAX_WORLD_MIB * 0x1p20)
        return tl_fail(error,
                       "a world's bodies take at most %d MiB, with their shapes, thrusters, \"user\" and \"history\"",
                       TL_MAX_WORLD_MIB);
    return model->last_id + added.bodies < UINT32_MAX || tl_fail(error, "this room has used up its ids for bodies");
}
