#include "collide/course.h"

enum { MAX_ADVANCES = 24 };

static void collide_triangle_at(const tl_course *way, const tl_placing *at, float time, float margin,
                                tl_triangle_contact *contact)
{
    if (time == 0) {
        tl_collide_triangle(way->a->geometry, way->triangle, way->origin, way->convex, margin, contact);
    } else {
        tl_pose seen = tl_pose_seen_from(at->a, at->b);
        tl_convex convex;
        tl_convex_of_shape(&convex, way->b, (tl_pose){.rotation = seen.rotation});
        tl_collide_triangle(way->a->geometry, way->triangle, seen.position, &convex, margin, contact);
    }
    if (tl_is_turned(at->a.rotation)) {
        tl_manifold_rotate(&contact->manifold, at->a.rotation);
        contact->axis = tl_rotate(at->a.rotation, contact->axis);
    }
}

void tl_collide_at(const tl_course *way, float time, float margin, tl_triangle_contact *contact)
{
    tl_manifold *manifold = &contact->manifold;
    tl_placing at = tl_place_at(way, time);
    if (way->triangle) {
        collide_triangle_at(way, &at, time, margin, contact);
    } else {
        if (way->a->kind == TL_SHAPE_HULL && tl_length_squared(way->normal) > 0)
            tl_collide_hull_again(way->a, at.a, way->b, at.b, way->normal, margin, manifold);
        else
            tl_collide_placed(way->a, at.a, way->b, at.b, margin, manifold);
        contact->axis = manifold->normal;
        contact->doubtful = false;
    }
    for (uint32_t i = 0; i < manifold->count; i++)
        manifold->points[i].anchor = tl_add(manifold->points[i].anchor, at.arm);
}

/* The most by which the gap along the axis can shrink in a whole step. */
static float closing(const tl_course *way, tl_vec3 axis)
{
    return tl_length(tl_cross(way->approach->turn_a, axis)) * way->reach_a +
           tl_length(tl_cross(way->approach->turn_b, axis)) * way->b->reach - tl_dot(way->approach->travel, axis);
}

/* Conservative advancement: the share of the step after which the gap is at most `goal`, or more than 1. */
static float time_of_impact(const tl_course *way, tl_triangle_contact at, float goal)
{
    float time = 0;
    for (int i = 0; i < MAX_ADVANCES && at.manifold.gap > goal; i++) {
        float rate = closing(way, at.axis);
        float room = at.manifold.gap - (goal - TL_SLOP / 2);
        if (rate * (1 - time) <= room)
            return INFINITY;
        time += room / rate;
        tl_collide_at(way, time, -INFINITY, &at);
    }
    return time;
}

static void rewind_separations(const tl_approach *approach, float time, tl_touch *touch)
{
    tl_manifold *manifold = &touch->manifold;
    tl_vec3 center_b = tl_add(approach->start.position, touch->shift);
    for (tl_manifold_point *point = manifold->points; point < manifold->points + manifold->count; point++) {
        tl_vec3 motion = tl_add(approach->travel, tl_sub(tl_cross(approach->turn_b, point->anchor),
                                                         tl_cross(approach->turn_a, tl_add(center_b, point->anchor))));
        point->separation = tl_max(point->separation - time * tl_dot(motion, manifold->normal), 0);
    }
}

bool tl_follow(const tl_course *way, const tl_triangle_contact *start, tl_touch *touch)
{
    const tl_approach *approach = way->approach;
    float gap = start->manifold.gap;
    *touch = (tl_touch){.manifold = start->manifold};
    if (!tl_is_fast(approach) || gap <= TL_SLOP || gap > approach->margin)
        return false;
    float time = time_of_impact(way, *start, TL_SLOP);
    if (time <= 1) {
        tl_triangle_contact met;
        tl_collide_at(way, time, approach->margin, &met);
        *touch = (tl_touch){met.manifold, tl_scale(approach->travel, time)};
        rewind_separations(approach, time, touch);
    } else if (gap > TL_CONTACT_MARGIN || -tl_dot(approach->travel, touch->manifold.normal) > gap) {
        /* A contact is a whole plane to the solver, and would stop a body that passes close by. */
        touch->manifold.count = 0;
    }
    return true;
}

void tl_approach_shapes(const tl_approach *approach, const tl_shape *a, const tl_shape *b, tl_vec3 last_normal,
                        tl_meeting *meeting)
{
    tl_course way = {approach, a, b, .reach_a = a->reach, .normal = last_normal};
    if (tl_shape_is_surface(a)) {
        tl_meet_surface(&way, meeting);
        return;
    }
    tl_triangle_contact start;
    tl_collide_at(&way, 0, approach->margin, &start);
    meeting->gap = start.manifold.gap;
    way.normal = start.axis;
    meeting->swept = tl_follow(&way, &start, meeting->touches);
    meeting->count = meeting->touches->manifold.count > 0;
}

bool tl_overlaps_on(const tl_course *way)
{
    tl_triangle_contact at;
    tl_collide_at(way, 0, -INFINITY, &at);
    float time = time_of_impact(way, at, 0);
    if (time > 0 && time <= 1)
        tl_collide_at(way, time, -INFINITY, &at);
    return time <= 1 && at.manifold.gap <= TL_SLOP;
}

static tl_approach seen_from_b(const tl_approach *approach)
{
    tl_quat rotation = approach->start.rotation;
    return (tl_approach){tl_pose_seen_from(approach->start, TL_NO_POSE),
                         tl_unrotate(rotation, tl_negate(approach->travel)), tl_unrotate(rotation, approach->turn_b),
                         tl_unrotate(rotation, approach->turn_a), approach->margin};
}

bool tl_shapes_overlap(const tl_approach *approach, const tl_shape *a, const tl_shape *b)
{
    if (tl_shape_is_surface(b)) {
        tl_approach back = seen_from_b(approach);
        return !tl_shape_is_surface(a) && tl_shapes_overlap(&back, b, a);
    }
    tl_course way = {approach, a, b, .reach_a = a->reach};
    return tl_shape_is_surface(a) ? tl_overlaps_surface(&way) : tl_overlaps_on(&way);
}
