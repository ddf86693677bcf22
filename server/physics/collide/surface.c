/* A shape against the triangles along its way. */
#include "collide/course.h"
#include "collide/patches.h"
#include "collide/ray.h"
#include "collide/skim.h"

/* In a skim, corners move along straight lines (rad a step). */
#define MOST_SKIM_TURN 0.35F

/* B's shape as the step starts, along the axes of A's. */
typedef struct sighting {
    tl_placing at;
    tl_basis axes;
    tl_sweep sweep; /* Of all that comes within the margin of it on its way. */
    tl_slabs slabs;
    tl_convex convex; /* Made for the first triangle. */
} sighting;

/* The slabs are along B's own axes, and across the diagonals of a heightfield. */
TL_INLINE void bound_path(const tl_course *way, tl_vec3 path, float margin, sighting *view)
{
    tl_basis axes = view->axes;
    tl_vec3 center = way->origin;
    tl_vec3 half = way->b->half;
    if (way->b->geometry) {
        center = tl_add(center, tl_from_basis(axes, tl_box_center(way->b->geometry->bounds)));
        half = tl_box_half(way->b->geometry->bounds);
    }
    margin += way->b->radius + 0x1p-21F * tl_dot(tl_add(tl_magnitudes(center), tl_magnitudes(path)), tl_uniform(1));
    tl_slabs *slabs = &view->slabs;
    view->sweep = (tl_sweep){center, tl_add(tl_extent(axes, half), tl_uniform(margin)), path, 1, slabs};
    slabs->x = (tl_quad){axes.x.x, axes.y.x, axes.z.x, 0.7F};
    slabs->y = (tl_quad){axes.x.y, axes.y.y, axes.z.y, 0};
    slabs->z = (tl_quad){axes.x.z, axes.y.z, axes.z.z, -0.7F};
    tl_quad slant = (slabs->x - slabs->z) * 0.7F;
    tl_quad run = slabs->x * path.x + slabs->y * path.y + slabs->z * path.z;
    tl_quad width =
        (tl_quad){half.x, half.y, half.z, tl_dot(tl_magnitudes((tl_vec3){slant[0], slant[1], slant[2]}), half)} +
        margin;
    slabs->low = -(width + tl_quad_max(-run, (tl_quad){0}));
    slabs->high = width + tl_quad_max(run, (tl_quad){0});
}

TL_INLINE void sight(tl_course *way, float margin, sighting *view)
{
    const tl_approach *approach = way->approach;
    view->at = tl_place_at(way, 0);
    bool turned = tl_is_turned(view->at.a.rotation);
    tl_pose seen = turned ? tl_pose_seen_from(view->at.a, view->at.b)
                          : (tl_pose){tl_sub(view->at.b.position, view->at.a.position), view->at.b.rotation};
    view->axes = tl_basis_of(seen.rotation);
    way->origin = seen.position;
    float swing = tl_min(tl_length(approach->turn_b), 2) * way->b->reach;
    if (tl_length_squared(approach->turn_a) > 0) {
        way->reach_a = tl_min(way->a->reach, tl_length(approach->start.position) + tl_length(approach->travel) +
                                                 way->b->reach + way->b->radius);
        swing += tl_min(tl_length(approach->turn_a), 2) * way->reach_a;
    }
    bound_path(way, turned ? tl_unrotate(view->at.a.rotation, approach->travel) : approach->travel, margin + swing,
               view);
}

static void make_convex(tl_course *way, sighting *view)
{
    tl_convex_of_core(&view->convex, way->b);
    view->convex.basis = view->axes;
    view->convex.position = (tl_vec3){0};
    way->convex = &view->convex;
}

typedef struct gathering {
    tl_course *way;
    sighting view;
    bool skims;
    bool plunges; /* The center would cross the plane of a triangle within two steps. */
    tl_skim skim;
    tl_patches patches;
    tl_triangle_contact doubtful; /* The deepest such. */
} gathering;

/* The contacts of a slow pair are kept, so they must not depend on its motion. */
static bool begin_skim(gathering *all)
{
    const tl_approach *approach = all->way->approach;
    const tl_placing *at = &all->view.at;
    tl_skim *skim = &all->skim;
    skim->surface = all->way->a->geometry;
    skim->b = &all->view.convex;
    skim->origin = all->way->origin;
    skim->travel = skim->turn = (tl_vec3){0};
    skim->margin = approach->margin;
    skim->depth = tl_min(tl_shape_thickness(all->way->b) / 2, TL_CONTACT_MARGIN);
    skim->extent = all->way->b->extent;
    if (tl_is_fast(approach)) {
        skim->travel = tl_add(approach->travel,
                              tl_sub(tl_cross(approach->turn_b, at->arm), tl_cross(approach->turn_a, at->b.position)));
        skim->turn = tl_sub(approach->turn_b, approach->turn_a);
        skim->margin = TL_CONTACT_MARGIN;
    }
    if (tl_is_turned(at->a.rotation)) {
        skim->travel = tl_unrotate(at->a.rotation, skim->travel);
        skim->turn = tl_unrotate(at->a.rotation, skim->turn);
    }
    bool spins_in_place = all->way->b->reach == 0;
    return (spins_in_place || tl_length_squared(skim->turn) < MOST_SKIM_TURN * MOST_SKIM_TURN) && tl_skim_begin(skim);
}

static void add_skimmed(gathering *all)
{
    const tl_placing *at = &all->view.at;
    for (tl_skim_point *found = all->skim.points; found < all->skim.points + all->skim.count; found++) {
        if (tl_is_turned(at->a.rotation)) {
            found->normal = tl_rotate(at->a.rotation, found->normal);
            found->point.anchor = tl_rotate(at->a.rotation, found->point.anchor);
        }
        found->point.anchor = tl_add(found->point.anchor, at->arm);
        tl_patches_add(&all->patches, found->normal, tl_scale(all->way->approach->travel, found->time), &found->point,
                       1);
    }
}

TL_OUTLINE void search_triangle(gathering *all, const tl_triangle *triangle)
{
    tl_course *way = all->way;
    way->triangle = triangle;
    tl_triangle_contact start;
    tl_collide_at(way, 0, way->approach->margin, &start);
    if (start.doubtful && start.manifold.count > 0) {
        if (start.manifold.gap <= all->doubtful.manifold.gap)
            all->doubtful = start;
        return;
    }
    tl_touch touch;
    tl_follow(way, &start, &touch);
    if (touch.manifold.count > 0)
        tl_patches_add(&all->patches, touch.manifold.normal, touch.shift, touch.manifold.points, touch.manifold.count);
}

static void meet_triangle(void *context, const tl_triangle *triangle)
{
    gathering *all = context;
    float height = tl_dot(tl_sub(all->way->origin, triangle->corners[0]), triangle->normal);
    if (height < 0)
        return;
    all->plunges |= height < -2 * tl_dot(all->view.sweep.path, triangle->normal);
    if (!all->way->convex) {
        make_convex(all->way, &all->view);
        all->skims = begin_skim(all);
    }
    if (all->skims && tl_skim_triangle(&all->skim, triangle))
        add_skimmed(all);
    else
        search_triangle(all, triangle);
}

/* A blow to one corner sets B spinning, and need not stop its center, behind which the surface would let it go. And a
 * ball that skims rough ground can first touch a triangle at a seam, which gives no point. So a smaller ball inside B
 * gets a contact of its own, where the center is headed through a face. */
static void hold_center(const tl_course *way, tl_meeting *meeting)
{
    float thickness = tl_shape_thickness(way->b);
    float travel = tl_length(way->approach->travel);
    if (travel < thickness / 2)
        return;
    tl_placing at = tl_place_at(way, 0);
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
void tl_meet_surface(tl_course *way, tl_meeting *meeting)
{
    gathering all;
    all.way = way;
    all.plunges = false;
    all.patches.count = 0;
    all.doubtful.manifold.count = 0;
    all.doubtful.manifold.gap = 0;
    meeting->swept = tl_is_fast(way->approach);
    meeting->gap = 0;
    sight(way, meeting->swept ? TL_CONTACT_MARGIN : way->approach->margin, &all.view);

    tl_surface_sweep(way->a->geometry, &all.view.sweep, meet_triangle, &all);
    if (all.doubtful.manifold.count > 0 && !tl_patches_face(&all.patches, all.doubtful.axis))
        tl_patches_add(&all.patches, all.doubtful.manifold.normal, (tl_vec3){0}, all.doubtful.manifold.points,
                       all.doubtful.manifold.count);
    tl_patches_finish(&all.patches, meeting);
    if (meeting->swept && all.plunges)
        hold_center(way, meeting);
}

typedef struct overlap_search {
    tl_course way;
    bool found;
} overlap_search;

static void overlap_triangle(void *context, const tl_triangle *triangle)
{
    overlap_search *search = context;
    search->way.triangle = triangle;
    search->found = search->found || tl_overlaps_on(&search->way);
}

bool tl_overlaps_surface(const tl_course *way)
{
    overlap_search search = {.way = *way};
    sighting view;
    sight(&search.way, 0, &view);
    make_convex(&search.way, &view);
    tl_surface_sweep(way->a->geometry, &view.sweep, overlap_triangle, &search);
    return search.found;
}
