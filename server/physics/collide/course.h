/* Following two convex things through a step. */
#ifndef TL_COLLIDE_COURSE_H
#define TL_COLLIDE_COURSE_H

#include "collide/approach.h"
#include "collide/triangle.h"

/* Two convex things on their way: B's shape, and A's shape or one triangle of it. */
typedef struct tl_course {
    const tl_approach *approach;
    const tl_shape *a, *b;
    float reach_a;
    tl_vec3 normal; /* Of their last contact, or zero. */
    const tl_triangle *triangle;
    /* With a triangle: B as the step starts, as tl_collide_triangle takes it. */
    tl_vec3 origin;
    const tl_convex *convex;
} tl_course;

TL_INLINE bool tl_is_turned(tl_quat rotation)
{
    return tl_length_squared(tl_imaginary(rotation)) > 0;
}

typedef struct tl_placing {
    tl_pose a, b;
    tl_vec3 arm; /* From B's center of mass to its shape. */
} tl_placing;

TL_INLINE tl_placing tl_place_at(const tl_course *way, float time)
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
    return (tl_placing){
        pose_a, {tl_add(body_b.position, arm), tl_compose(body_b.rotation, way->b->pose.rotation)}, arm};
}

TL_INLINE bool tl_is_fast(const tl_approach *approach)
{
    return approach->margin > 1.5F * TL_CONTACT_MARGIN;
}

/* Turns the contact at the start into that of the moment when they meet. False if there was no need to follow them. */
bool tl_follow(const tl_course *way, const tl_triangle_contact *start, tl_touch *touch);

/* Collides them after a share of the step. */
void tl_collide_at(const tl_course *way, float time, float margin, tl_triangle_contact *contact);

bool tl_overlaps_on(const tl_course *way);

/* These two are for an A that is a surface. */
void tl_meet_surface(tl_course *way, tl_meeting *meeting);
bool tl_overlaps_surface(const tl_course *way);

#endif
