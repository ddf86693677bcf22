/* The exact state of a world, as its own records. Their layout belongs to one revision of the physics. */
#ifndef TL_WORLD_SAVED_H
#define TL_WORLD_SAVED_H

#include "world/world.h"

/* Raise this with any change to a record below, or to the result of a step. */
enum { TL_REVISION = 3 };

/* After it come the bodies, the joints and the pairs, each pair followed by its contacts, and last the mechanisms. */
typedef struct tl_saved_header {
    uint64_t checksum; /* Of all that follows it. */
    uint32_t revision;
    uint32_t bodies, joints, pairs;
    tl_point origin;
} tl_saved_header;

typedef struct tl_saved_body {
    tl_point center;
    tl_quat rotation;
    tl_body_speed speed;
    tl_box box;
    float load;
    uint32_t index;
    uint16_t level, asleep, frozen, newcomer;
} tl_saved_body;

typedef struct tl_saved_joint {
    tl_joint_memory memory;
    uint32_t index, color;
} tl_saved_joint;

typedef struct tl_saved_pair {
    uint32_t a, b;
    float leeway, clearance;
    tl_pose seen;
    uint32_t contacts;
    uint8_t touching, inside[2], padding;
} tl_saved_pair;

uint64_t tl_save_checksum(const char *all, size_t size);

#endif
