/* Vectors, ids, statuses and limits. */
#ifndef THRUSTLINE_PHYSICS_VALUES_H
#define THRUSTLINE_PHYSICS_VALUES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* What stands between these two has C linkage, and is all that the library exports. */
#ifdef __cplusplus
#define TL_BEGIN_API                                   \
    _Pragma("GCC visibility push(default)") extern "C" \
    {
#define TL_END_API \
    }              \
    _Pragma("GCC visibility pop")
#else
#define TL_BEGIN_API _Pragma("GCC visibility push(default)")
#define TL_END_API _Pragma("GCC visibility pop")
#endif

TL_BEGIN_API

typedef struct tl_vec3 {
    float x, y, z;
} tl_vec3;

/* A place in the world. */
typedef struct tl_point {
    double x, y, z;
} tl_point;

/* A rotation. The library normalizes those that it is given. */
typedef struct tl_quat {
    float x, y, z, w;
} tl_quat;

/* `index` is small and is reused; `generation` tells the reuses apart. The zero id names nothing. */
typedef struct tl_body_id {
    uint32_t index, generation;
} tl_body_id;

typedef struct tl_joint_id {
    uint32_t index, generation;
} tl_joint_id;

typedef struct tl_mechanism_id {
    uint32_t index, generation;
} tl_mechanism_id;

typedef enum tl_status {
    TL_OK,
    TL_INVALID,        /* A value is not finite, or is out of its range. */
    TL_NOT_FOUND,      /* The id or index names nothing, or something that was destroyed. */
    TL_NOT_DYNAMIC,    /* Only a dynamic body takes forces. */
    TL_FROZEN,         /* The body has left the world's bounds. */
    TL_NO_MASS,        /* A dynamic body needs a shape with volume. */
    TL_UNSUPPORTED,    /* This CPU lacks the SIMD level. */
    TL_DEGENERATE,     /* The points span no volume, or the mesh has no triangle with an area. */
    TL_OTHER_REVISION, /* The save was made by another revision of the physics. */
    TL_NO_PATH,        /* Nothing was found that arrives in that time. */
} tl_status;

const char *tl_status_text(tl_status status);

/* The ranges that keep single-precision arithmetic finite. */
#define TL_MIN_LENGTH 1e-3 /* m, of a shape's radius or edge */
#define TL_MAX_LENGTH 1e6  /* m, of a shape, and of an offset within a body */
#define TL_MIN_MASS 1e-6   /* kg */
#define TL_MAX_MASS 1e15
#define TL_MAX_SPEED 1e6   /* m/s and rad/s */
#define TL_MAX_FORCE 1e15  /* N and N s; also N s/m, of drag */
#define TL_MAX_DAMPING 1e6 /* 1/s */
#define TL_MAX_FRICTION 1e6
#define TL_MAX_BOUND 1e9      /* m */
#define TL_MAX_SHAPES 256     /* on one body */
#define TL_MAX_INDEX 0x3fffff /* of a body or a joint */

/* Two bodies that each have this many near neighbors already do not become a pair, and pass through each other. */
#define TL_MAX_NEIGHBORS 128

TL_END_API

#endif
