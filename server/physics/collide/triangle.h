/* One triangle of a surface against something convex. */
#ifndef TL_COLLIDE_TRIANGLE_H
#define TL_COLLIDE_TRIANGLE_H

#include "collide/convex.h"

typedef struct tl_triangle_contact {
    tl_manifold manifold;
    tl_vec3 axis; /* Along which the manifold's gap is measured. At a seam it is not the normal. */
    /* The points are deep, though the shortest way out is sideways over a seam. Either B has sunk into the surface, or
     * it only grazes this triangle while it leans on another that faces along the axis. */
    bool doubtful;
} tl_triangle_contact;

/* How B parts from a lone triangle, from either side. */
tl_parting tl_part_from_triangle(const tl_convex *triangle, const tl_convex *b, float enough);

/* B is placed along the surface's axes, at zero. `origin` is where that lies in the surface's frame. */
void tl_collide_triangle(const tl_geometry *surface, const tl_triangle *triangle, tl_vec3 origin, const tl_convex *b,
                         float margin, tl_triangle_contact *contact);

#endif
