/* Keeps neighbors in the same block. Many new bodies are cut into blocks by halving their space. From then on, a body
 * goes over to a block whose middle is clearly nearer than its own, and a block that overflows is halved. */
#include <math.h>
#include <stdlib.h>

#include "frames_state.h"

enum {
    FRAMES_A_ROUND = 16,         /* In which every moving block is looked at, */
    DISTANCES_A_FRAME = 1 << 17, /* unless that would take more than these. */
};

/* Of the squared distances. Without it, a body between two blocks would go back and forth. */
static const double clearly_nearer = 0.7;

typedef struct spot {
    uint32_t member;
    uint32_t class; /* As one number. */
    double at[3];
    double key;
} spot;

static bool is_same(tl_class a, tl_class b)
{
    return a.kind == b.kind && a.group == b.group;
}

static spot spot_of(const tl_frames *frames, uint32_t member)
{
    tl_class class = frames->members[member].class;
    spot found = {.member = member, .class = class.kind * TL_GROUPS + class.group};
    for (int axis = 0; axis < 3; axis++)
        found.at[axis] =
            (double)tl_member_state(frames, member)->values[TL_SLOT_POSITION + axis] * frames->precision.position_step;
    return found;
}

static int compare_spots(const void *a, const void *b)
{
    const spot *left = a, *right = b;
    if (left->class != right->class)
        return left->class < right->class ? -1 : 1;
    if (left->key != right->key)
        return left->key < right->key ? -1 : 1;
    return (left->member > right->member) - (left->member < right->member);
}

static void sort_lengthwise(spot *spots, size_t count)
{
    int longest = 0;
    double most = 0;
    for (int axis = 0; axis < 3; axis++) {
        double low = INFINITY, high = -INFINITY;
        for (size_t i = 0; i < count; i++) {
            low = fmin(low, spots[i].at[axis]);
            high = fmax(high, spots[i].at[axis]);
        }
        longest = high - low > most ? axis : longest;
        most = fmax(most, high - low);
    }
    for (size_t i = 0; i < count; i++)
        spots[i].key = spots[i].at[longest];
    qsort(spots, count, sizeof *spots, compare_spots);
}

static void fill_block(tl_frames *frames, const spot *spots, size_t count)
{
    uint32_t block = tl_block_open(frames, frames->members[spots->member].class);
    for (size_t i = 0; i < count; i++)
        tl_member_move(frames, spots[i].member, block);
    tl_block_measure(frames, block);
}

static void cut_into_blocks(tl_frames *frames, spot *spots, size_t count, size_t blocks) // NOLINT(misc-no-recursion)
{
    sort_lengthwise(spots, count);
    if (blocks == 1) {
        fill_block(frames, spots, count);
        return;
    }
    size_t first = count * (blocks / 2) / blocks;
    cut_into_blocks(frames, spots, first, blocks / 2);
    cut_into_blocks(frames, spots + first, count - first, blocks - blocks / 2);
}

static uint32_t population(const tl_outline *outline)
{
    return (uint32_t)__builtin_popcountll(outline->occupied);
}

static bool is_full(const tl_outline *outline)
{
    return population(outline) == tl_block_capacity(outline->class);
}

static double squared_distance(const tl_outline *outline, const spot *from)
{
    double x = outline->middle[0] - from->at[0], y = outline->middle[1] - from->at[1],
           z = outline->middle[2] - from->at[2];
    return x * x + y * y + z * z;
}

/* Of the member's class, and other than its own. TL_NO_BLOCK if none is within the squared distance `limit`. */
static uint32_t nearest_block(const tl_frames *frames, const spot *from, double limit, bool with_room)
{
    const tl_member *member = &frames->members[from->member];
    uint32_t nearest = TL_NO_BLOCK;
    for (uint32_t i = 0; i < frames->block_count; i++) {
        const tl_outline *outline = &frames->outlines[i];
        double distance = squared_distance(outline, from);
        if (distance < limit && i != member->block && outline->occupied && is_same(outline->class, member->class) &&
            !(with_room && is_full(outline))) {
            limit = distance;
            nearest = i;
        }
    }
    return nearest;
}

static void place_class(tl_frames *frames, spot *spots, size_t count)
{
    size_t capacity = tl_block_capacity(frames->members[spots->member].class);
    if (count >= capacity) {
        cut_into_blocks(frames, spots, count, (count + capacity - 1) / capacity);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t block = nearest_block(frames, &spots[i], INFINITY, true);
        if (block == TL_NO_BLOCK)
            fill_block(frames, &spots[i], 1);
        else
            tl_member_move(frames, spots[i].member, block);
    }
}

void tl_place_arrivals(tl_frames *frames)
{
    if (frames->arrival_count == 0)
        return;
    spot *spots = tl_allocate(frames->arrival_count, sizeof *spots);
    size_t count = 0;
    for (size_t i = 0; i < frames->arrival_count; i++)
        if (!frames->members[frames->arrivals[i].member].removed)
            spots[count++] = spot_of(frames, frames->arrivals[i].member);
    qsort(spots, count, sizeof *spots, compare_spots);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && spots[end].class == spots[first].class)
            end++;
        place_class(frames, spots + first, end - first);
    }
    free(spots);
    free(frames->arrivals);
    frames->arrivals = NULL;
    frames->arrival_count = frames->arrival_capacity = 0;
}

static void halve(tl_frames *frames, uint32_t block)
{
    spot spots[TL_BLOCK_SLOTS];
    size_t count = 0;
    tl_each_slot (slot, frames->outlines[block].occupied)
        spots[count++] = spot_of(frames, frames->blocks[block].members[slot]);
    sort_lengthwise(spots, count);
    fill_block(frames, spots + count / 2, count - count / 2);
    tl_block_measure(frames, block);
}

/* A block that has dwindled gives its bodies to any that they lie about within. */
static void find_better_block(tl_frames *frames, uint32_t member)
{
    spot from = spot_of(frames, member);
    const tl_outline *own = &frames->outlines[frames->members[member].block];
    bool dwindled = 4 * population(own) <= tl_block_capacity(own->class);
    double distance = squared_distance(own, &from);
    uint32_t block = nearest_block(frames, &from, dwindled ? INFINITY : clearly_nearer * distance, dwindled);
    if (block == TL_NO_BLOCK)
        return;
    const tl_outline *other = &frames->outlines[block];
    if (squared_distance(other, &from) > fmax(clearly_nearer * distance, 4.0 * other->spread * other->spread))
        return;
    if (is_full(other))
        halve(frames, block);
    else
        tl_member_move(frames, member, block);
}

void tl_regroup(tl_frames *frames)
{
    size_t moving = frames->changed.count;
    size_t distances = 0;
    for (size_t turn = 0; turn * FRAMES_A_ROUND < moving && distances < DISTANCES_A_FRAME; turn++) {
        /* The order of the changed blocks varies, but that of all does not. */
        do
            frames->next_regrouped = (frames->next_regrouped + 1) % frames->block_count;
        while (!frames->blocks[frames->next_regrouped].draft);
        size_t block = frames->next_regrouped;
        tl_each_slot (slot, frames->outlines[block].occupied) {
            find_better_block(frames, frames->blocks[block].members[slot]);
            distances += frames->block_count;
        }
    }
}
