#include "collide/approach.h"

enum { MAX_ADVANCES = 24 };

/* Collides the shapes after a share of the step. */
static void collide_at(const tl_approach *approach, const tl_shape *a, const tl_shape *b, float time, float margin,
                       tl_manifold *manifold)
{
    tl_pose body_b = approach->start;
    tl_pose pose_a = a->pose;
    if (time > 0) {
        body_b.position = tl_add_scaled(body_b.position, approach->travel, time);
        body_b.rotation = tl_compose(tl_rotation_by(tl_scale(approach->turn_b, time)), body_b.rotation);
        pose_a = tl_pose_compose((tl_pose){.rotation = tl_rotation_by(tl_scale(approach->turn_a, time))}, pose_a);
    }
    tl_vec3 arm = tl_rotate(body_b.rotation, b->pose.position);
    tl_pose pose_b = {tl_add(body_b.position, arm), tl_compose(body_b.rotation, b->pose.rotation)};
    tl_collide_placed(a, pose_a, b, pose_b, margin, manifold);
    for (uint32_t i = 0; i < manifold->count; i++)
        manifold->points[i].anchor = tl_add(manifold->points[i].anchor, arm);
}

/* The most by which the gap along the normal can shrink in a whole step. */
static float closing(const tl_approach *approach, const tl_shape *a, const tl_shape *b, tl_vec3 normal)
{
    return tl_length(tl_cross(approach->turn_a, normal)) * a->reach +
           tl_length(tl_cross(approach->turn_b, normal)) * b->reach - tl_dot(approach->travel, normal);
}

/* Conservative advancement: the share of the step after which the shapes are about to touch, or more than 1. */
static float time_of_impact(const tl_approach *approach, const tl_shape *a, const tl_shape *b, tl_manifold at)
{
    float time = 0;
    for (int i = 0; i < MAX_ADVANCES && at.gap > TL_SLOP; i++) {
        float rate = closing(approach, a, b, at.normal);
        float room = at.gap - TL_SLOP / 2;
        if (rate * (1 - time) <= room)
            return INFINITY;
        time += room / rate;
        collide_at(approach, a, b, time, -INFINITY, &at);
    }
    return time;
}

static void rewind_separations(const tl_approach *approach, float time, tl_meeting *meeting)
{
    tl_manifold *manifold = &meeting->manifold;
    tl_vec3 center_b = tl_add(approach->start.position, meeting->shift);
    for (tl_manifold_point *point = manifold->points; point < manifold->points + manifold->count; point++) {
        tl_vec3 motion = tl_add(approach->travel, tl_sub(tl_cross(approach->turn_b, point->anchor),
                                                         tl_cross(approach->turn_a, tl_add(center_b, point->anchor))));
        point->separation = tl_max(point->separation - time * tl_dot(motion, manifold->normal), 0);
    }
}

void tl_approach_shapes(const tl_approach *approach, const tl_shape *a, const tl_shape *b, tl_meeting *meeting)
{
    tl_manifold *manifold = &meeting->manifold;
    collide_at(approach, a, b, 0, approach->margin, manifold);
    float gap = manifold->gap;
    meeting->shift = (tl_vec3){0};
    meeting->swept = approach->margin > 1.5F * TL_CONTACT_MARGIN && gap > TL_SLOP && gap <= approach->margin;
    if (!meeting->swept)
        return;

    float time = time_of_impact(approach, a, b, *manifold);
    if (time <= 1) {
        collide_at(approach, a, b, time, approach->margin, manifold);
        meeting->shift = tl_scale(approach->travel, time);
        rewind_separations(approach, time, meeting);
        manifold->gap = gap;
    } else if (gap > TL_CONTACT_MARGIN || -tl_dot(approach->travel, manifold->normal) > gap) {
        /* A contact is a whole plane to the solver, and would stop a body that passes close by. */
        manifold->count = 0;
    }
}

bool tl_shapes_overlap(const tl_approach *approach, const tl_shape *a, const tl_shape *b)
{
    tl_manifold manifold;
    collide_at(approach, a, b, 0, 0, &manifold);
    return manifold.gap <= 0 || (manifold.gap > TL_SLOP && time_of_impact(approach, a, b, manifold) <= 1);
}
