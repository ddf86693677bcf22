/* A ridge or a peak can push only in the directions in which the surface does not rise from it. What is nearly such a
 * direction is turned into one: a body that is about to lie there then does not rock, and one that slides does not hop.
 */
#include "collide/ridges.h"

#define NEARLY_LEVEL 0.045F

typedef struct ridge {
    tl_vec3 from, along;
    tl_vec3 slopes[2]; /* Unit vectors down each of its faces. */
} ridge;

TL_INLINE tl_vec3 across(tl_vec3 v, tl_vec3 line)
{
    return tl_add_scaled(v, line, -tl_dot(v, line) / tl_length_squared(line));
}

/* `rise` is the normal's part along the steepest slope. */
TL_INLINE bool level_out(tl_vec3 *normal, tl_vec3 slope, float rise)
{
    if (rise > 0 && rise <= NEARLY_LEVEL)
        *normal = tl_unit(tl_add_scaled(*normal, slope, -rise));
    return rise <= NEARLY_LEVEL;
}

TL_INLINE bool fit_to_ridge(const ridge *crest, tl_vec3 *normal)
{
    float rises[] = {tl_dot(*normal, crest->slopes[0]), tl_dot(*normal, crest->slopes[1])};
    int side = rises[1] > rises[0];
    return level_out(normal, crest->slopes[side], rises[side]);
}

/* A point that starts at `*offset` from a ball's center and moves by `motion`. If it comes near, leaves it where it
 * counts, and gives the time of that. */
TL_INLINE bool near_ball(tl_vec3 *offset, tl_vec3 motion, float radius, float reach, float *time)
{
    float distance = tl_length(*offset);
    float gap = distance - radius;
    float closing = -tl_dot(*offset, motion);
    *time = 0;
    if (gap <= TL_SLOP || closing <= gap * distance)
        return distance > 0 && (gap - reach) * distance <= tl_max(closing, 0);
    float room = gap * (distance + radius);
    float squared = closing * closing - tl_length_squared(motion) * room;
    if (squared < 0)
        return false;
    *time = tl_min(room / (closing + tl_sqrt(squared)), 1);
    *offset = tl_add_scaled(*offset, motion, *time);
    return true;
}

static void meet_round_end(tl_skim *skim, tl_facet *facet, const ridge *crest, uint32_t corner)
{
    tl_vec3 at = tl_block_item(skim->corners, corner);
    tl_vec3 motion = tl_block_item(skim->motions, corner);
    tl_vec3 start = tl_sub(at, crest->from);
    tl_vec3 offset = across(start, crest->along);
    float time = 0;
    if (!near_ball(&offset, across(motion, crest->along), skim->b->radius, facet->reach, &time))
        return;
    float place = tl_dot(tl_add_scaled(start, motion, time), crest->along);
    tl_vec3 normal = tl_unit(offset);
    if (place >= 0 && place <= tl_length_squared(crest->along) && tl_dot(normal, facet->triangle->normal) > 0 &&
        fit_to_ridge(crest, &normal))
        tl_skim_add(skim, facet, normal, at, tl_dot(start, normal) - skim->b->radius, time);
}

static void meet_edge(tl_skim *skim, tl_facet *facet, const ridge *crest, uint32_t first, uint32_t second)
{
    tl_vec3 at = tl_block_item(skim->corners, first);
    tl_vec3 run = tl_sub(tl_block_item(skim->corners, second), at);
    tl_vec3 axis = tl_cross(crest->along, run);
    float squared = tl_length_squared(axis);
    if (squared <= 1e-6F * tl_length_squared(crest->along) * tl_length_squared(run))
        return;
    float scale = 1 / tl_sqrt(squared);
    tl_vec3 normal = tl_scale(axis, tl_dot(axis, facet->triangle->normal) < 0 ? -scale : scale);
    tl_vec3 offset = tl_sub(at, crest->from);
    float gap = tl_dot(offset, normal) - skim->b->radius;
    tl_vec3 fitted = normal;
    if (!fit_to_ridge(crest, &fitted))
        return;

    /* Dotted with the offset, these give the lines' closest points as shares of B's edge and of the ridge. */
    tl_vec3 on_edge = tl_scale(tl_cross(crest->along, axis), scale * scale);
    tl_vec3 on_ridge = tl_scale(tl_cross(run, axis), scale * scale);
    tl_vec3 motion = tl_lerp(tl_block_item(skim->motions, first), tl_block_item(skim->motions, second),
                             tl_clamp(tl_dot(offset, on_edge), 0, 1));
    float closing = -tl_dot(motion, normal);
    float time = tl_closing_time(gap, closing);
    offset = tl_add_scaled(offset, motion, time);
    float share = tl_dot(offset, on_edge);
    if (gap - tl_max(closing, 0) <= facet->reach && tl_in_range(share, 0, 1) &&
        tl_in_range(tl_dot(offset, on_ridge), 0, 1))
        tl_skim_add(skim, facet, fitted, tl_add_scaled(at, run, share), gap, time);
}

/* Both of a ridge's triangles come to it, unless B's origin is behind the other. */
static bool is_left_to_neighbor(const ridge *crest, tl_vec3 toward_neighbor)
{
    tl_vec3 along = crest->along;
    bool runs_back = along.x != 0 ? along.x < 0 : along.z != 0 ? along.z < 0 : along.y < 0;
    return runs_back && tl_dot(tl_cross(toward_neighbor, along), crest->from) <
                            -TL_SLOP * tl_length(along) * tl_length(toward_neighbor);
}

void tl_skim_ridge(tl_skim *skim, tl_facet *facet, int edge, uint64_t beyond)
{
    const tl_triangle *triangle = facet->triangle;
    ridge crest = {.from = facet->corners[edge],
                   .along = tl_sub(triangle->corners[(edge + 1) % 3], triangle->corners[edge])};
    tl_vec3 toward_neighbor = tl_sub(triangle->beyond[edge], triangle->corners[edge]);
    if (is_left_to_neighbor(&crest, toward_neighbor))
        return;
    crest.slopes[0] = tl_unit(tl_cross(triangle->normal, crest.along));
    crest.slopes[1] = tl_unit(across(toward_neighbor, crest.along));
    const tl_polytope *core = &skim->b->core;
    uint64_t before =
        tl_corners_under(skim, crest.slopes[1], tl_dot(crest.from, crest.slopes[1]) + NEARLY_LEVEL * skim->b->radius);
    if (!before)
        return;
    if (skim->b->radius > 0)
        tl_each_bit (corner, beyond & before)
            meet_round_end(skim, facet, &crest, (uint32_t)corner);
    for (const tl_edge *own = core->edges; own < core->edges + core->edge_count; own++)
        if ((beyond >> own->from & before >> own->to & 1) | (beyond >> own->to & before >> own->from & 1))
            meet_edge(skim, facet, &crest, own->from, own->to);
}

typedef struct summit {
    tl_vec3 peak, normal;
    tl_vec3 slope;
    float rise;
} summit;

static void try_slope(summit *top, tl_vec3 neighbor)
{
    tl_vec3 run = tl_sub(neighbor, top->peak);
    if (tl_dot(run, top->normal) <= 0)
        return;
    tl_vec3 slope = tl_unit(run);
    if (tl_dot(slope, top->normal) > top->rise) {
        top->rise = tl_dot(slope, top->normal);
        top->slope = slope;
    }
}

static void try_triangle(void *context, const tl_triangle *triangle)
{
    summit *top = context;
    for (int i = 0; i < 3; i++)
        if (tl_within(tl_sub(triangle->corners[i], top->peak), 0))
            try_slope(top, triangle->corners[(i + 1) % 3]);
}

static bool fit_to_peak(const tl_skim *skim, const tl_triangle *triangle, int corner, tl_vec3 *normal)
{
    summit top = {.peak = triangle->corners[corner], .normal = *normal};
    try_slope(&top, triangle->corners[(corner + 1) % 3]);
    if (top.rise > NEARLY_LEVEL || tl_dot(*normal, triangle->normal) <= 0)
        return false;
    if (skim->surface->kind == TL_SHAPE_MESH) {
        tl_mesh_sweep(skim->surface, &(tl_sweep){.center = top.peak, .half = tl_uniform(TL_SLOP)}, try_triangle, &top);
    } else {
        tl_vec3 neighbors[6];
        for (uint32_t i = tl_heightfield_neighbors(skim->surface, top.peak, neighbors); i-- > 0;)
            try_slope(&top, neighbors[i]);
    }
    return level_out(normal, top.slope, top.rise);
}

/* Finds the point of a segment's core that the peak comes near. */
static bool peak_near_round(const tl_skim *skim, float reach, tl_vec3 peak, tl_vec3 motion, tl_skim_point *met)
{
    tl_vec3 half = tl_block_item(skim->corners, 1);
    float share = 0;
    if (skim->b->core.corner_count > 1) {
        tl_vec3 offset = across(peak, half);
        if (!near_ball(&offset, across(motion, half), skim->b->radius, reach, &met->time))
            return false;
        share = tl_dot(tl_add_scaled(peak, motion, met->time), half) / tl_length_squared(half);
        met->normal = tl_negate(tl_unit(offset));
    }
    tl_vec3 on_core = tl_scale(half, tl_clamp(share, -1, 1));
    if (skim->b->core.corner_count == 1 || tl_abs(share) > 1) {
        tl_vec3 offset = tl_sub(peak, on_core);
        if (!near_ball(&offset, motion, skim->b->radius, reach, &met->time))
            return false;
        met->normal = tl_negate(tl_unit(offset));
    }
    met->point = (tl_manifold_point){on_core, tl_dot(tl_sub(on_core, peak), met->normal) - skim->b->radius};
    return true;
}

/* Finds the face through which the peak enters, were it to rise by `lift` on its way. If it is inside already, it is
 * the one through which it would have risen. */
static bool peak_near_solid(const tl_skim *skim, tl_vec3 lift, tl_vec3 peak, tl_vec3 motion, tl_skim_point *met)
{
    const tl_convex *b = skim->b;
    tl_vec3 start = tl_into_basis(b->basis, peak);
    tl_vec3 up = tl_into_basis(b->basis, lift);
    tl_vec3 path = tl_add(tl_into_basis(b->basis, motion), up);
    const tl_plane *entered = NULL;
    const tl_plane *risen = NULL;
    float entry = 0;
    float exit = 1;
    float least = INFINITY;
    for (const tl_plane *plane = b->core.planes; plane < b->core.planes + b->core.face_count; plane++) {
        float height = tl_height_over(*plane, start);
        float closing = -tl_dot(plane->normal, path);
        float rising = -tl_dot(plane->normal, up);
        if (height > 0 && closing <= height)
            return false;
        if (height > 0 && height >= entry * closing) {
            entry = height / closing;
            entered = plane;
        } else if (height <= 0 && closing < height) {
            exit = tl_min(exit, height / closing);
        }
        if (height <= 0 && rising > 0 && -height < least * rising) {
            least = -height / rising;
            risen = plane;
        }
    }
    const tl_plane *face = entered ? entered : risen;
    if (!face || entry > exit)
        return false;
    float gap = tl_height_over(*face, start);
    met->normal = tl_negate(tl_from_basis(b->basis, face->normal));
    met->time = tl_closing_time(gap, tl_dot(motion, met->normal));
    met->point = (tl_manifold_point){
        tl_add_scaled(tl_add_scaled(peak, motion, met->time), met->normal, met->time > 0 ? 0 : gap), gap};
    return true;
}

static bool is_new_peak(tl_skim *skim, tl_vec3 peak)
{
    for (uint32_t i = 0; i < skim->peak_count; i++)
        if (tl_within(tl_sub(skim->peaks[i], peak), 0))
            return false;
    if (skim->peak_count < TL_SKIM_PEAKS)
        skim->peaks[skim->peak_count++] = peak;
    return true;
}

void tl_skim_peak(tl_skim *skim, tl_facet *facet, int corner)
{
    tl_vec3 peak = facet->corners[corner];
    if (!is_new_peak(skim, peak))
        return;
    tl_vec3 motion = tl_negate(tl_add(skim->travel, tl_cross(skim->turn, peak)));
    tl_skim_point met = {0};
    bool near = skim->b->radius > 0
                    ? peak_near_round(skim, facet->reach, peak, motion, &met)
                    : peak_near_solid(skim, tl_scale(facet->triangle->normal, facet->reach), peak, motion, &met);
    if (near && fit_to_peak(skim, facet->triangle, corner, &met.normal))
        tl_skim_add(skim, facet, met.normal, met.point.anchor, met.point.separation, met.time);
}
