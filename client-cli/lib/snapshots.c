#include "snapshots.h"

enum { ACKNOWLEDGMENT_REPEATS = 2 };

/* NULL if the snapshot is older than all that are open. */
static tl_assembly *assembly_for(tl_snapshots *snapshots, const Tl__Snapshot *part)
{
    tl_assembly *oldest = &snapshots->open[0];
    for (size_t i = 0; i < TL_OPEN_SNAPSHOTS; i++) {
        tl_assembly *assembly = &snapshots->open[i];
        if (assembly->tick == part->tick)
            return assembly;
        oldest = assembly->tick < oldest->tick ? assembly : oldest;
    }
    if (oldest->tick > part->tick)
        return NULL;
    *oldest = (tl_assembly){.tick = part->tick, .joining = part->joining};
    return oldest;
}

static bool publish(tl_snapshots *snapshots, tl_mirror *mirror, const tl_assembly *assembly, uint64_t true_at)
{
    if (assembly->joining || assembly->tick <= snapshots->published)
        return false;
    snapshots->published = assembly->tick;
    return tl_mirror_publish(mirror, assembly->tick, true_at);
}

/* One that was overtaken may need versions that have been dropped since, which is no fault. */
static bool decode(tl_snapshots *snapshots, tl_mirror *mirror, const Tl__Snapshot *part)
{
    if (tl_decoder_read(&snapshots->decoder, part, mirror)) {
        snapshots->undecodable = part->tick > snapshots->undecodable ? 0 : snapshots->undecodable;
        return true;
    }
    if ((!snapshots->newest || part->tick >= snapshots->newest->tick) && part->tick >= mirror->last_departure) {
        snapshots->undecodable = part->tick;
        snapshots->undecodable_count++;
        snapshots->unacknowledged = true;
    }
    return false;
}

bool tl_snapshots_receive(tl_snapshots *snapshots, tl_mirror *mirror, const Tl__Snapshot *part)
{
    if (part->tick == 0 || part->parts > TL_MAX_PARTS || part->part >= part->parts || part->lag > part->tick)
        return false;
    tl_assembly *assembly = assembly_for(snapshots, part);
    if (!assembly)
        return false;
    if (!decode(snapshots, mirror, part))
        return false;
    assembly->arrived |= UINT64_C(1) << part->part;
    assembly->repeats = ACKNOWLEDGMENT_REPEATS;
    snapshots->unacknowledged = true;

    const tl_assembly *previous = snapshots->newest;
    bool overtakes = previous && previous->tick < assembly->tick;
    if (!previous || overtakes)
        snapshots->newest = assembly;
    bool complete = assembly->arrived == UINT64_MAX >> (TL_MAX_PARTS - part->parts);
    if ((complete || assembly->joining) && assembly->tick > snapshots->last_complete)
        snapshots->last_complete = assembly->tick;
    if (complete)
        return publish(snapshots, mirror, assembly, part->departures > mirror->departures ? 0 : part->tick - part->lag);

    /* Under loss, a snapshot of many parts is seldom complete. A world in which some bodies lag beats a frozen one, and
     * there is nothing to wait for when the server itself has left some behind. */
    bool starved = (double)assembly->tick - (double)snapshots->last_complete > snapshots->patience;
    return overtakes && (starved || part->lag > 0) && publish(snapshots, mirror, previous, 0);
}

size_t tl_snapshots_acknowledge(tl_snapshots *snapshots, Tl__Acknowledgment acknowledgments[TL_OPEN_SNAPSHOTS])
{
    size_t count = 0;
    for (size_t i = 0; i < TL_OPEN_SNAPSHOTS; i++) {
        tl_assembly *assembly = &snapshots->open[i];
        if (assembly->repeats == 0)
            continue;
        assembly->repeats--;
        Tl__Acknowledgment acknowledgment = TL__ACKNOWLEDGMENT__INIT;
        TL_PUT(acknowledgment, tick, assembly->tick);
        TL_PUT(acknowledgment, parts, assembly->arrived);
        acknowledgments[count++] = acknowledgment;
    }
    snapshots->unacknowledged = false;
    return count;
}
