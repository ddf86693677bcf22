/* A sphere or capsule against a sphere, a capsule or a box. B's core is the segment `position` + share * `half`. */
#include "collide/manifold.h"

/* Cores closer than this give no direction. */
#define COINCIDENT 1e-6F

/* A second point joins a manifold only if its own normal is about the same. */
#define SAME_NORMAL_COSINE 0.995F

typedef struct segment {
    tl_vec3 center, half;
    float radius;
} segment;

typedef struct interval {
    float low, high;
} interval;

static segment core_of(const tl_shape *shape, tl_pose pose)
{
    return (segment){pose.position, tl_rotate(pose.rotation, shape->half), shape->radius};
}

static tl_vec3 point_at(segment core, float share)
{
    return tl_add_scaled(core.center, core.half, share);
}

/* From the nearest point of A's core, which is a box, flat or not. */
static tl_vec3 away_from(const tl_shape *a, tl_vec3 point)
{
    return tl_sub(point, tl_lower(tl_upper(point, tl_negate(a->half)), a->half));
}

static void add_point(tl_manifold *manifold, segment core, float share, float separation)
{
    tl_vec3 anchor = tl_add_scaled(tl_scale(core.half, share), manifold->normal, -core.radius);
    manifold->points[manifold->count++] = (tl_manifold_point){anchor, separation};
}

/* The stretch of the segment that lies over the face or edge of A's core that the normal leaves from. */
static interval stretch_over(const tl_shape *a, segment core, tl_vec3 normal)
{
    interval stretch = {-1, 1};
    for (int axis = 0; axis < 3; axis++) {
        float extent = tl_component(a->half, axis);
        float run = tl_component(core.half, axis);
        if (extent == 0 || tl_abs(run) < COINCIDENT || tl_abs(tl_component(normal, axis)) > 0.3F)
            continue;
        float middle = -tl_component(core.center, axis) / run;
        stretch.low = tl_max(stretch.low, middle - extent / tl_abs(run));
        stretch.high = tl_min(stretch.high, middle + extent / tl_abs(run));
    }
    return stretch;
}

/* A capsule that lies along a face or another capsule rests on both ends of the stretch that they share. */
static void add_ends(const tl_shape *a, segment core, float closest, float margin, tl_manifold *manifold)
{
    interval stretch = stretch_over(a, core, manifold->normal);
    float length = tl_length(core.half);
    bool covered = false;
    for (int i = 0; i < 2 && (stretch.high - stretch.low) * length > 4 * TL_SLOP; i++) {
        float share = i ? stretch.high : stretch.low;
        tl_vec3 away = away_from(a, point_at(core, share));
        float distance = tl_length(away);
        float separation = distance - a->radius - core.radius;
        if (separation > margin || tl_dot(away, manifold->normal) < SAME_NORMAL_COSINE * distance)
            continue;
        add_point(manifold, core, share, separation);
        covered |= tl_abs(share - closest) * length < TL_SLOP;
    }
    if (manifold->count == 2)
        covered |=
            tl_min(manifold->points[0].separation, manifold->points[1].separation) < manifold->gap + TL_SLOP / 10;
    if (!covered)
        add_point(manifold, core, closest, manifold->gap);
}

/* For cores that are apart, with `away` between their closest points. */
static void collide_apart(const tl_shape *a, segment core, float closest, tl_vec3 away, float margin,
                          tl_manifold *manifold)
{
    float distance = tl_length(away);
    manifold->normal = tl_over(away, tl_uniform(distance));
    manifold->gap = distance - a->radius - core.radius;
    if (manifold->gap > margin)
        return;
    if (a->half.y > 0 && tl_length_squared(core.half) > 0)
        add_ends(a, core, closest, margin, manifold);
    else
        add_point(manifold, core, closest, manifold->gap);
}

void tl_collide_rounds(const tl_shape *a, const tl_shape *b, tl_pose pose, float margin, tl_manifold *manifold)
{
    segment core = core_of(b, pose);
    float share_a = 0;
    float share_b = 0;
    tl_closest_on_segments(a->half, core.half, core.center, &share_a, &share_b);
    tl_vec3 away = away_from(a, point_at(core, share_b));
    if (tl_length_squared(away) > COINCIDENT * COINCIDENT) {
        collide_apart(a, core, share_b, away, margin, manifold);
        return;
    }
    tl_vec3 across = tl_cross(a->half, core.half);
    manifold->normal = tl_length(across) > COINCIDENT ? tl_unit(across) : tl_along(a->half.y > 0 ? 0 : 1, 1);
    manifold->gap = -a->radius - b->radius;
    add_point(manifold, core, share_b, manifold->gap);
}

/* Half the derivative of the squared distance to the box: piecewise linear, and rising along the segment. */
static float slope_at(const tl_shape *box, segment core, float share)
{
    return tl_dot(away_from(box, point_at(core, share)), core.half);
}

static float closest_to_box(const tl_shape *box, segment core)
{
    interval bracket = {-1, 1};
    interval slopes = {slope_at(box, core, -1), slope_at(box, core, 1)};
    if (slopes.low >= 0 || slopes.high <= 0)
        return slopes.low >= 0 ? -1 : 1;
    /* The slope bends only where the segment crosses the plane of a face. */
    for (int plane = 0; plane < 6; plane++) {
        int axis = plane / 2;
        float extent = tl_component(box->half, axis);
        float share =
            ((plane % 2 ? extent : -extent) - tl_component(core.center, axis)) / tl_component(core.half, axis);
        if (!(share > bracket.low && share < bracket.high))
            continue;
        float slope = slope_at(box, core, share);
        *(slope < 0 ? &bracket.low : &bracket.high) = share;
        *(slope < 0 ? &slopes.low : &slopes.high) = slope;
    }
    return bracket.low + (bracket.high - bracket.low) * slopes.low / (slopes.low - slopes.high);
}

/* Adopts the direction if it parts the box and the core sooner than the manifold's normal does. */
static bool try_way_out(const tl_shape *box, segment core, tl_vec3 direction, float handicap, tl_manifold *manifold)
{
    float along = tl_dot(core.center, direction);
    float gap = tl_abs(along) - tl_dot(tl_magnitudes(direction), box->half) - tl_abs(tl_dot(core.half, direction)) -
                core.radius;
    if (gap <= manifold->gap + handicap)
        return false;
    manifold->gap = gap;
    manifold->normal = tl_scale(direction, tl_sign(along));
    return true;
}

static void collide_inside_box(const tl_shape *box, segment core, float inside, tl_manifold *manifold)
{
    manifold->gap = -INFINITY;
    for (int axis = 0; axis < 3; axis++)
        try_way_out(box, core, tl_along((axis + 1) % 3, 1), 0, manifold);
    bool over_edge = false;
    for (int axis = 0; axis < 3; axis++) {
        tl_vec3 across = tl_cross(tl_along(axis, 1), core.half);
        if (tl_length(across) > TL_SLOP)
            over_edge |= try_way_out(box, core, tl_unit(across), TL_SLOP, manifold);
    }
    interval stretch = stretch_over(box, core, manifold->normal);
    if (over_edge || (stretch.high - stretch.low) * tl_length(core.half) < 4 * TL_SLOP) {
        add_point(manifold, core, inside, manifold->gap);
        return;
    }
    float surface = tl_dot(tl_magnitudes(manifold->normal), box->half) + core.radius;
    add_point(manifold, core, stretch.low, tl_dot(point_at(core, stretch.low), manifold->normal) - surface);
    add_point(manifold, core, stretch.high, tl_dot(point_at(core, stretch.high), manifold->normal) - surface);
}

void tl_collide_box_round(const tl_shape *a, const tl_shape *b, tl_pose pose, float margin, tl_manifold *manifold)
{
    segment core = core_of(b, pose);
    float closest = b->half.y > 0 ? closest_to_box(a, core) : 0;
    tl_vec3 away = away_from(a, point_at(core, closest));
    float noise = COINCIDENT * (1 + b->half.y);
    if (tl_length_squared(away) > noise * noise)
        collide_apart(a, core, closest, away, margin, manifold);
    else
        collide_inside_box(a, core, closest, manifold);
}
