#include <stdlib.h>
#include <string.h>

#include "testing.h"
#include "wire/packed.h"

enum { BLOCK = 5, RATE = 60, BLOCK_BYTES = TL_BLOCK_SLOTS * sizeof(tl_slot) };

static const double gravity[3] = {0, -9.81, 0};
static const tl_precision with_velocities = {0x1p-10, 12, 0x1p-8}, poses_only = {0x1p-10, 12, 0};

static const tl_history *find_history(void *context, uint32_t block)
{
    (void)block;
    return context;
}

static tl_version *add_version(tl_history *history, uint64_t tick)
{
    tl_version *version = tl_history_add(history, tick, TL_BLOCK_SLOTS);
    version->missing = 0;
    return version;
}

/* The `count` versions before the newest. */
static tl_references latest_references(const tl_history *history, size_t count)
{
    tl_references references = {0};
    for (size_t i = 0; i < count && i + 1 < history->count; i++)
        references.versions[i] = history->versions[history->count - 2 - i];
    return references;
}

/* Sends the newest version, and checks that its slices, each alone and the last first, give the same slots. Each is
 * followed by other bytes, as in a datagram. Returns their size. */
static size_t round_trip(const tl_packing *packing, tl_history *history, size_t reference_count, uint64_t delay)
{
    const tl_version *version = history->versions[history->count - 1];
    tl_references references = latest_references(history, reference_count);
    tl_pool pool = {0};
    tl_encoding encoding;
    tl_packed_encode(packing, BLOCK, version->tick + delay, version, &references, &pool, &encoding);
    assert_in_range(encoding.slice_count, 1, TL_MAX_SLICES);
    size_t total = 0;
    uint32_t end = TL_BLOCK_SLOTS;
    for (size_t i = encoding.slice_count; i-- > 0;) {
        uint8_t bytes[TL_MAX_SLICE + 8];
        assert_at_most(encoding.sizes[i], TL_MAX_SLICE);
        memset(bytes, version->tick % 2 ? 0xff : 0, sizeof bytes);
        memcpy(bytes, encoding.slices[i], encoding.sizes[i]);
        tl_slice slice;
        uint32_t checksum;
        size_t size = tl_packed_decode(packing, bytes, sizeof bytes, version->tick + delay, find_history, history,
                                       &slice, &checksum);
        assert_int_equal(size, encoding.sizes[i]);
        assert_int_equal(checksum, encoding.checksums[i]);
        assert_true(slice.block == BLOCK && slice.began == version->tick && slice.end == end);
        for (uint32_t slot = slice.first; slot < slice.end; slot++)
            assert_memory_equal(&slice.slots[slot], tl_version_slot(version, slot), sizeof(tl_slot));
        end = slice.first;
        total += size;
    }
    assert_int_equal(end, 0);
    tl_pool_free(&pool);
    return total;
}

/* A body that spins steadily under a constant acceleration. */
static tl_kinematics flight(uint64_t seed, double time, bool sliding)
{
    tl_kinematics state = {0};
    double axis[3] = {0.48, 0.6, -0.64}, spin = random_between(&seed, -4, 4);
    double angle = random_between(&seed, 0, 6) + spin * time, heading = random_between(&seed, 0, 6);
    double way[3] = {cos(heading), 0, sin(heading)}, speed = random_between(&seed, 8, 15);
    for (int i = 0; i < 3; i++) {
        double acceleration = sliding ? -3 * way[i] : gravity[i];
        state.position[i] = random_between(&seed, -90, 90) + (speed * way[i] + acceleration * time / 2) * time;
        state.velocity[i] = speed * way[i] + acceleration * time;
        state.rotation[i] = axis[i] * sin(angle / 2);
        state.angular_velocity[i] = axis[i] * spin;
    }
    state.rotation[3] = cos(angle / 2);
    return state;
}

static void add_flights(tl_history *history, const tl_precision *precision, uint64_t tick, bool sliding)
{
    tl_version *version = add_version(history, tick);
    for (uint32_t i = 0; i < TL_BLOCK_SLOTS; i++) {
        tl_kinematics state = flight(i, (double)tick / RATE, sliding);
        version->slots[i] = tl_quantize(precision, 100 + i, &state);
    }
}

static void add_four_flights(tl_history *history, const tl_precision *precision, bool sliding)
{
    static const uint64_t ticks[] = {10, 16, 20, 26};
    for (size_t i = 0; i < 4; i++)
        add_flights(history, precision, ticks[i], sliding);
}

static void scramble(tl_version *version, uint64_t *seed, double share, int bits)
{
    for (int slot = 0; slot < TL_BLOCK_SLOTS; slot++) {
        for (int i = 0; i < TL_SLOT_VALUES; i++)
            if (random_between(seed, 0, 1) < (i == TL_SLOT_ID ? share / 8 : share))
                version->slots[slot].values[i] = (int64_t)random_bits(seed) >> (64 - bits);
        version->slots[slot].values[TL_SLOT_ID] &= UINT32_MAX;
        if (random_between(seed, 0, 1) < 0.02)
            version->slots[slot] = (tl_slot){0};
    }
}

static tl_packing junk_packing(uint64_t *seed)
{
    int shift = (int)(random_bits(seed) % 64);
    tl_packing packing = {.rotation_bits = (uint32_t)(random_bits(seed) % 40), .has_velocities = random_bits(seed) & 1};
    packing.travel = random_bits(seed) >> shift;
    packing.turn = random_bits(seed) >> shift;
    for (int i = 0; i < 3; i++) {
        packing.fall[i] = (int64_t)random_bits(seed) >> shift;
        packing.gain[i] = (int64_t)random_bits(seed) >> shift;
    }
    return packing;
}

static void test_any_values_survive_with_any_constants_and_references(void **state)
{
    (void)state;
    uint64_t seed = 1;
    tl_history history = {0};
    const tl_version *before = add_version(&history, UINT64_C(1) << 62);
    for (int n = 0; n < 640; n++) {
        tl_version *version = add_version(&history, before->tick + 1 + random_bits(&seed) % (UINT64_C(1) << n % 53));
        memcpy(version->slots, before->slots, BLOCK_BYTES);
        scramble(version, &seed, n % 3 ? random_between(&seed, 0, 0.2) : n % 2 * 7 + 1, 1 + n % 64);
        tl_packing packing = junk_packing(&seed);
        round_trip(&packing, &history, random_bits(&seed) % 4, n % 5 ? 0 : random_bits(&seed) >> 4);
        before = version;
    }
    tl_history_clear(&history);
}

static void test_motion_survives_at_every_precision_and_age(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (uint32_t bits = 2; bits <= 32; bits++) {
        tl_precision precision = {ldexp(1, -(int)(bits % 20)), bits, bits % 3 ? 0 : ldexp(1, -(int)(bits % 16))};
        tl_packing packing = tl_packing_for(&precision, RATE, gravity);
        tl_history history = {0};
        for (uint64_t tick = 1; tick < 240; tick += 1 + random_bits(&seed) % 30) {
            add_flights(&history, &precision, tick, bits % 2);
            round_trip(&packing, &history, 3, 0);
        }
        tl_history_clear(&history);
    }
}

/* What is left of a motion that the encoding knows is rounding: a step or so, which takes about two bits. */
static void test_falling_sliding_and_spinning_leave_only_rounding(void **state)
{
    (void)state;
    for (int n = 0; n < 4; n++) {
        const tl_precision *precision = n % 2 ? &with_velocities : &poses_only;
        tl_packing packing = tl_packing_for(precision, RATE, gravity);
        tl_history history = {0};
        add_four_flights(&history, precision, n / 2);
        assert_at_most(8.0 * (double)round_trip(&packing, &history, 3, 0) / TL_BLOCK_SLOTS, 2.5 * (n % 2 ? 12 : 6));
        tl_history_clear(&history);
    }
}

static void test_a_sleeping_block_takes_a_few_bytes_whatever_its_length(void **state)
{
    (void)state;
    tl_packing packing = tl_packing_for(&with_velocities, RATE, gravity);
    tl_history history = {0};
    for (uint32_t length = 40; length <= TL_BLOCK_SLOTS; length += 12) {
        tl_version *version = tl_history_add(&history, length, length);
        version->missing = 0;
        for (uint32_t i = 0; i < 40; i++) {
            tl_kinematics body = flight(i, 0, false);
            body.asleep = true;
            version->slots[i] = tl_quantize(&with_velocities, 1 + i, &body);
        }
    }
    assert_at_most(round_trip(&packing, &history, 2, 0), 4);
    tl_history_add(&history, 70, 3)->missing = 0;
    round_trip(&packing, &history, 3, 0);
    tl_history_clear(&history);
}

typedef struct sample {
    tl_packing packing;
    tl_history history;
    tl_pool pool;
    tl_encoding encoding;
} sample;

static sample make_sample(const tl_precision *precision)
{
    sample made = {.packing = tl_packing_for(precision, RATE, gravity)};
    add_four_flights(&made.history, precision, true);
    tl_references references = latest_references(&made.history, 3);
    tl_packed_encode(&made.packing, BLOCK, 26, made.history.versions[3], &references, &made.pool, &made.encoding);
    return made;
}

static void free_sample(sample *made)
{
    tl_history_clear(&made->history);
    tl_pool_free(&made->pool);
}

/* Whether the first `size` bytes decode, and to the right checksum. They are copied so that ASan guards their end. */
static bool is_accepted(sample *made, size_t size)
{
    uint8_t *bytes = memcpy(tl_allocate(size, 1), made->encoding.slices[0], size);
    tl_slice slice;
    uint32_t checksum;
    size_t used = tl_packed_decode(&made->packing, bytes, size, 26, find_history, &made->history, &slice, &checksum);
    free(bytes);
    assert_at_most(used, size);
    if (used)
        assert_true(slice.first < slice.end && slice.end <= TL_BLOCK_SLOTS && slice.block < TL_MAX_BLOCKS);
    return used && checksum == made->encoding.checksums[0];
}

static void test_a_wrong_or_missing_reference_is_noticed(void **state)
{
    (void)state;
    sample made = make_sample(&with_velocities);
    size_t size = made.encoding.sizes[0];
    assert_true(is_accepted(&made, size));
    for (int i = 0; i < TL_SLOT_VALUES; i++) {
        made.history.versions[2]->slots[9].values[i] ^= 64;
        assert_false(is_accepted(&made, size));
        made.history.versions[2]->slots[9].values[i] ^= 64;
    }
    made.history.versions[0]->missing = 1;
    assert_false(is_accepted(&made, size));
    tl_history_forget(&made.history, 16, 0);
    assert_false(is_accepted(&made, size));
    free_sample(&made);
}

static void test_cut_and_corrupt_slices_are_refused(void **state)
{
    (void)state;
    uint64_t seed = 3;
    for (int n = 0; n < 2; n++) {
        sample made = make_sample(n ? &with_velocities : &poses_only);
        size_t size = made.encoding.sizes[0];
        uint8_t *bytes = made.encoding.slices[0];
        for (size_t cut = 0; cut < size; cut++)
            assert_false(is_accepted(&made, cut));
        /* From the end back, so that the header lasts longest, and the junk reaches the bodies. */
        for (size_t start = size - 4; start-- > 0;) {
            for (int round = 0; round < 8; round++) {
                for (size_t i = start; i < size; i++)
                    bytes[i] = (uint8_t)random_bits(&seed);
                made.packing = round % 2 ? junk_packing(&seed) : tl_packing_for(&poses_only, RATE, gravity);
                assert_false(is_accepted(&made, size));
            }
        }
        free_sample(&made);
    }
}

/* Clients that are in use have the tables and the predictions built in, so these bytes must always mean the same. */
static void test_recorded_slices_still_decode(void **state)
{
    (void)state;
    static const uint8_t recorded[2][64] = {{0x53, 0x3d, 0x06, 0xff, 0x9c, 0xda, 0x95, 0x8c, 0x98, 0x3a, 0x12, 0x2f},
                                            {0x53, 0x3c, 0xf0, 0x98, 0x38, 0x51, 0xff, 0x7e, 0xad, 0x90, 0xf3}};
    for (int n = 0; n < 2; n++) {
        sample made = make_sample(n ? &with_velocities : &poses_only);
        for (size_t i = 0; i < made.history.count; i++)
            made.history.versions[i]->length = 8;
        tl_slice slice;
        uint32_t checksum;
        assert_true(tl_packed_decode(&made.packing, recorded[n], sizeof recorded[n], 26, find_history, &made.history,
                                     &slice, &checksum));
        assert_memory_equal(slice.slots, made.history.versions[3]->slots, 8 * sizeof(tl_slot));
        free_sample(&made);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_any_values_survive_with_any_constants_and_references),
        cmocka_unit_test(test_motion_survives_at_every_precision_and_age),
        cmocka_unit_test(test_falling_sliding_and_spinning_leave_only_rounding),
        cmocka_unit_test(test_a_sleeping_block_takes_a_few_bytes_whatever_its_length),
        cmocka_unit_test(test_a_wrong_or_missing_reference_is_noticed),
        cmocka_unit_test(test_cut_and_corrupt_slices_are_refused),
        cmocka_unit_test(test_recorded_slices_still_decode),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
