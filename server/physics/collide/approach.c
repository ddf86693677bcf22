#include "collide/approach.h"

#include "collide/patches.h"
#include "collide/ray.h"
#include "collide/triangle.h"

enum { MAX_ADVANCES = 24 };

/* Two convex things on their way: B's shape, and A's shape or one triangle of it. */
typedef struct course {
    const tl_approach *approach;
    const tl_shape *a, *b;
    float reach_a;
    const tl_triangle *triangle;
    /* With a triangle: B as the step starts, as tl_collide_triangle takes it. */
    tl_vec3 origin;
    const tl_convex *convex;
} course;

typedef struct placing {
    tl_pose a, b;
    tl_vec3 arm; /* From B's center of mass to its shape. */
} placing;

TL_INLINE placing place_at(const course *way, float time)
{
    const tl_approach *approach = way->approach;
    tl_pose body_b = approach->start;
    tl_pose pose_a = way->a->pose;
    if (time > 0) {
        body_b.position = tl_add_scaled(body_b.position, approach->travel, time);
        body_b.rotation = tl_compose(tl_rotation_by(tl_scale(approach->turn_b, time)), body_b.rotation);
        pose_a = tl_pose_compose((tl_pose){.rotation = tl_rotation_by(tl_scale(approach->turn_a, time))}, pose_a);
    }
    tl_vec3 arm = tl_rotate(body_b.rotation, way->b->pose.position);
    return (placing){pose_a, {tl_add(body_b.position, arm), tl_compose(body_b.rotation, way->b->pose.rotation)}, arm};
}

static void collide_triangle_at(const course *way, const placing *at, float time, float margin,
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
    if (tl_length_squared(tl_imaginary(at->a.rotation)) > 0) {
        tl_manifold_rotate(&contact->manifold, at->a.rotation);
        contact->axis = tl_rotate(at->a.rotation, contact->axis);
    }
}

/* Collides them after a share of the step. */
static void collide_at(const course *way, float time, float margin, tl_triangle_contact *contact)
{
    tl_manifold *manifold = &contact->manifold;
    placing at = place_at(way, time);
    if (way->triangle) {
        collide_triangle_at(way, &at, time, margin, contact);
    } else {
        tl_collide_placed(way->a, at.a, way->b, at.b, margin, manifold);
        contact->axis = manifold->normal;
        contact->doubtful = false;
    }
    for (uint32_t i = 0; i < manifold->count; i++)
        manifold->points[i].anchor = tl_add(manifold->points[i].anchor, at.arm);
}

/* The most by which the gap along the axis can shrink in a whole step. */
static float closing(const course *way, tl_vec3 axis)
{
    return tl_length(tl_cross(way->approach->turn_a, axis)) * way->reach_a +
           tl_length(tl_cross(way->approach->turn_b, axis)) * way->b->reach - tl_dot(way->approach->travel, axis);
}

/* Conservative advancement: the share of the step after which the gap is at most `goal`, or more than 1. */
static float time_of_impact(const course *way, tl_triangle_contact at, float goal)
{
    float time = 0;
    for (int i = 0; i < MAX_ADVANCES && at.manifold.gap > goal; i++) {
        float rate = closing(way, at.axis);
        float room = at.manifold.gap - (goal - TL_SLOP / 2);
        if (rate * (1 - time) <= room)
            return INFINITY;
        time += room / rate;
        collide_at(way, time, -INFINITY, &at);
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

static bool is_fast(const tl_approach *approach)
{
    return approach->margin > 1.5F * TL_CONTACT_MARGIN;
}

/* Turns the contact at the start into that of the moment when they meet. False if there was no need to follow them. */
static bool follow(const course *way, const tl_triangle_contact *start, tl_touch *touch)
{
    const tl_approach *approach = way->approach;
    float gap = start->manifold.gap;
    *touch = (tl_touch){.manifold = start->manifold};
    if (!is_fast(approach) || gap <= TL_SLOP || gap > approach->margin)
        return false;
    float time = time_of_impact(way, *start, TL_SLOP);
    if (time <= 1) {
        tl_triangle_contact met;
        collide_at(way, time, approach->margin, &met);
        *touch = (tl_touch){met.manifold, tl_scale(approach->travel, time)};
        rewind_separations(approach, time, touch);
    } else if (gap > TL_CONTACT_MARGIN || -tl_dot(approach->travel, touch->manifold.normal) > gap) {
        /* A contact is a whole plane to the solver, and would stop a body that passes close by. */
        touch->manifold.count = 0;
    }
    return true;
}

/* Visits the triangles that come within `margin` of B's shape on its way. */
static void sweep_surface(course *way, float margin, tl_triangle_visitor *visit, void *context)
{
    const tl_approach *approach = way->approach;
    placing at = place_at(way, 0);
    tl_pose seen = tl_pose_seen_from(at.a, at.b);
    tl_convex convex;
    tl_convex_of_shape(&convex, way->b, (tl_pose){.rotation = seen.rotation});
    way->origin = seen.position;
    way->convex = &convex;
    way->reach_a = tl_min(way->a->reach, tl_length(approach->start.position) + tl_length(approach->travel) +
                                             way->b->reach + way->b->radius);
    float swing =
        tl_min(tl_length(approach->turn_a), 2) * way->reach_a + tl_min(tl_length(approach->turn_b), 2) * way->b->reach;
    tl_box box = tl_box_inflate(tl_shape_box(way->b, seen), margin + swing);
    tl_sweep sweep = {tl_box_center(box), tl_box_half(box), tl_unrotate(at.a.rotation, approach->travel), 1};
    tl_surface_sweep(way->a->geometry, &sweep, visit, context);
    way->convex = NULL;
    way->triangle = NULL;
}

typedef struct gathering {
    course way;
    tl_patches patches;
    tl_triangle_contact doubtful; /* The deepest such. */
} gathering;

static void meet_triangle(void *context, const tl_triangle *triangle)
{
    gathering *all = context;
    course *way = &all->way;
    if (tl_dot(tl_sub(way->origin, triangle->corners[0]), triangle->normal) < 0)
        return;
    way->triangle = triangle;
    tl_triangle_contact start;
    collide_at(way, 0, way->approach->margin, &start);
    if (start.doubtful && start.manifold.count > 0) {
        if (start.manifold.gap <= all->doubtful.manifold.gap)
            all->doubtful = start;
        return;
    }
    tl_touch touch;
    follow(way, &start, &touch);
    if (touch.manifold.count > 0)
        tl_patches_add(&all->patches, &touch);
}

/* A blow to one corner sets B spinning, and need not stop its center, behind which the surface would let it go. And a
 * ball that skims rough ground can first touch a triangle at a seam, which gives no point. So a smaller ball inside B
 * gets a contact of its own, where the center is headed through a face. */
static void hold_center(const course *way, tl_meeting *meeting)
{
    float thickness = tl_shape_thickness(way->b);
    float travel = tl_length(way->approach->travel);
    if (travel < thickness / 2)
        return;
    placing at = place_at(way, 0);
    tl_sweep ray = {.center = tl_pose_seen_from(at.a, at.b).position,
                    .path = tl_unrotate(at.a.rotation, tl_unit(way->approach->travel)),
                    .limit = travel + thickness / 2};
    tl_vec3 normal;
    if (!tl_shape_cast_ray(way->a, &ray, &normal))
        return;
    /* Half as thick, so that it bears only when the shape's own points have failed. */
    float separation = tl_max(-ray.limit * tl_dot(ray.path, normal) - thickness / 2, 0);
    normal = tl_rotate(at.a.rotation, normal);
    meeting->count += meeting->count < TL_MAX_TOUCHES;
    meeting->touches[meeting->count - 1] =
        (tl_touch){{normal, .count = 1, .points = {{tl_add_scaled(at.arm, normal, -thickness / 2), separation}}},
                   tl_scale(way->approach->travel, ray.limit / travel)};
}

/* Only the triangles along the way are looked at, so all that is known of the rest is that they are not yet close. */
static void meet_surface(const course *way, tl_meeting *meeting)
{
    gathering all;
    all.way = *way;
    all.patches.count = 0;
    all.doubtful = (tl_triangle_contact){0};
    meeting->swept = is_fast(way->approach);
    meeting->gap = 0;
    sweep_surface(&all.way, meeting->swept ? TL_CONTACT_MARGIN : way->approach->margin, meet_triangle, &all);
    if (all.doubtful.manifold.count > 0 && !tl_patches_face(&all.patches, all.doubtful.axis))
        tl_patches_add(&all.patches, &(tl_touch){.manifold = all.doubtful.manifold});
    tl_patches_finish(&all.patches, meeting);
    if (meeting->swept)
        hold_center(way, meeting);
}

void tl_approach_shapes(const tl_approach *approach, const tl_shape *a, const tl_shape *b, tl_meeting *meeting)
{
    course way = {approach, a, b, .reach_a = a->reach};
    if (tl_shape_is_surface(a)) {
        meet_surface(&way, meeting);
        return;
    }
    tl_triangle_contact start;
    collide_at(&way, 0, approach->margin, &start);
    meeting->gap = start.manifold.gap;
    meeting->swept = follow(&way, &start, meeting->touches);
    meeting->count = meeting->touches->manifold.count > 0;
}

static bool overlaps_on(const course *way)
{
    tl_triangle_contact at;
    collide_at(way, 0, -INFINITY, &at);
    float time = time_of_impact(way, at, 0);
    if (time > 0 && time <= 1)
        collide_at(way, time, -INFINITY, &at);
    return time <= 1 && at.manifold.gap <= TL_SLOP;
}

typedef struct overlap_search {
    course way;
    bool found;
} overlap_search;

static void overlap_triangle(void *context, const tl_triangle *triangle)
{
    overlap_search *search = context;
    search->way.triangle = triangle;
    search->found = search->found || overlaps_on(&search->way);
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
    overlap_search search = {.way = {approach, a, b, .reach_a = a->reach}};
    if (!tl_shape_is_surface(a))
        return overlaps_on(&search.way);
    sweep_surface(&search.way, 0, overlap_triangle, &search);
    return search.found;
}
