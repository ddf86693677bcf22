#include "collide/patches.h"

#define SAME_COSINE 0.9995F
#define CROWDED_COSINE 0.98F
#define ROUGH_COSINE 0.7F

/* The reduction starts from the first of the deepest points. Seams leave points in the middle too, so an outer one is
 * put first. */
static void put_outer_first(tl_patch *patch)
{
    tl_vec3 middle = {0};
    for (uint32_t i = 0; i < patch->count; i++)
        middle = tl_add_scaled(middle, patch->points[i].anchor, 1 / (float)patch->count);
    uint32_t first = 0;
    float most = -1;
    for (uint32_t i = 0; i < patch->count; i++) {
        float distance = tl_length_squared(tl_sub(patch->points[i].anchor, middle));
        if (patch->points[i].separation <= patch->least + TL_SLOP / 4 && distance > most) {
            most = distance;
            first = i;
        }
    }
    tl_manifold_point outer = patch->points[first];
    patch->points[first] = patch->points[0];
    patch->points[0] = outer;
}

static void reduce(tl_patch *patch, tl_manifold *manifold)
{
    if (patch->count > TL_MAX_POINTS)
        put_outer_first(patch);
    manifold->normal = patch->normal;
    manifold->gap = patch->least;
    tl_manifold_reduce(manifold, patch->points, patch->count);
}

static void add_point(tl_patch *patch, tl_manifold_point point)
{
    /* Of two points that are almost one, only the deeper can bear. */
    float near = tl_min(0.01F * tl_length(point.anchor), 10 * TL_SLOP);
    for (tl_manifold_point *known = patch->points; known < patch->points + patch->count; known++) {
        if (tl_length_squared(tl_sub(known->anchor, point.anchor)) < near * near) {
            *known = point.separation < known->separation ? point : *known;
            return;
        }
    }
    if (patch->count == TL_PATCH_POINTS) {
        tl_manifold kept;
        reduce(patch, &kept);
        for (patch->count = 0; patch->count < kept.count; patch->count++)
            patch->points[patch->count] = kept.points[patch->count];
    }
    patch->points[patch->count++] = point;
}

static tl_patch *patch_for(tl_patches *patches, tl_vec3 normal, float least)
{
    bool full = patches->count == TL_MAX_TOUCHES;
    float most = full ? CROWDED_COSINE : SAME_COSINE;
    tl_patch *alike = NULL;
    tl_patch *farthest = patches->items;
    for (tl_patch *patch = patches->items; patch < patches->items + patches->count; patch++) {
        float cosine = tl_dot(patch->normal, normal);
        alike = cosine > most ? patch : alike;
        most = tl_max(cosine, most);
        farthest = patch->least > farthest->least ? patch : farthest;
    }
    if (alike || (full && farthest->least <= least))
        return alike;
    tl_patch *fresh = full ? farthest : &patches->items[patches->count++];
    fresh->count = 0;
    fresh->least = INFINITY;
    return fresh;
}

void tl_patches_add(tl_patches *patches, tl_vec3 normal, tl_vec3 shift, const tl_manifold_point *points, uint32_t count)
{
    float least = INFINITY;
    for (uint32_t i = 0; i < count; i++)
        least = tl_min(least, points[i].separation);
    tl_patch *patch = patch_for(patches, normal, least);
    if (!patch)
        return;
    if (patch->count == 0 || least < patch->least) {
        patch->normal = normal;
        patch->shift = shift;
        patch->least = least;
    }
    for (uint32_t i = 0; i < count; i++)
        add_point(patch, points[i]);
}

bool tl_patches_face(const tl_patches *patches, tl_vec3 direction)
{
    for (uint32_t i = 0; i < patches->count; i++)
        if (tl_dot(patches->items[i].normal, direction) > ROUGH_COSINE)
            return true;
    return false;
}

void tl_patches_finish(tl_patches *patches, tl_meeting *meeting)
{
    meeting->count = patches->count;
    for (uint32_t i = 0; i < patches->count; i++) {
        reduce(&patches->items[i], &meeting->touches[i].manifold);
        meeting->touches[i].shift = patches->items[i].shift;
    }
}
