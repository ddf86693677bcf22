#include <string.h>

#include "testing.h"
#include "wire/plain.h"

/* Gives a share of the values a random one of up to `bits` bits. */
static void scramble(tl_version *version, uint64_t *seed, double share, int bits)
{
    for (int slot = 0; slot < TL_BLOCK_SLOTS; slot++) {
        for (int i = 0; i < TL_SLOT_VALUES; i++)
            if (random_between(seed, 0, 1) < share)
                version->slots[slot].values[i] = (int64_t)random_bits(seed) >> (64 - bits);
        version->slots[slot].values[TL_SLOT_ID] &= UINT32_MAX;
    }
}

static bool receive(const Tl__Slice *message, uint64_t tick, tl_history *history)
{
    tl_slice slice;
    bool decoded = tl_plain_decode(message, tick, history, &slice);
    if (decoded)
        tl_history_store(history, &slice, tick);
    return decoded;
}

static bool decode(const tl_encoding *encoding, size_t index, uint64_t tick, tl_history *history)
{
    assert_at_most(encoding->sizes[index], TL_MAX_SLICE);
    Tl__Snapshot *snapshot = tl__snapshot__unpack(NULL, encoding->sizes[index], encoding->slices[index]);
    assert_int_equal(snapshot->n_slices, 1);
    bool decoded = receive(snapshot->slices[0], tick, history);
    tl__snapshot__free_unpacked(snapshot, NULL);
    return decoded;
}

static void test_any_block_survives_with_its_slices_in_reverse(void **state)
{
    (void)state;
    uint64_t seed = 1;
    tl_history history = {0};
    tl_history sent = {0};
    tl_version *version = tl_history_add(&sent, UINT64_C(1) << 62, TL_BLOCK_SLOTS);
    for (int n = 0; n < 256; n++) {
        const tl_version *baseline = version;
        version =
            tl_history_add(&sent, baseline->tick + 1 + random_bits(&seed) % (UINT64_C(1) << n % 56), TL_BLOCK_SLOTS);
        memcpy(version->slots, baseline->slots, TL_BLOCK_SLOTS * sizeof(tl_slot));
        scramble(version, &seed, n % 3 ? random_between(&seed, 0, 0.2) : 1, 1 + n % 64);

        tl_pool pool = {0};
        tl_encoding encoding;
        uint64_t tick = version->tick + n % 4;
        tl_plain_encode(TL_MAX_BLOCKS - 1, tick, version, n % 10 ? baseline : NULL, &pool, &encoding);
        for (size_t i = encoding.slice_count; i > 0; i--) {
            const tl_version *whole = tl_history_at(&history, tick);
            assert_true(!whole || whole->tick < version->tick);
            assert_true(decode(&encoding, i - 1, tick, &history));
        }
        for (uint32_t slot = 0; slot < TL_BLOCK_SLOTS; slot++)
            assert_memory_equal(tl_version_slot(tl_history_at(&history, version->tick), slot), &version->slots[slot],
                                sizeof(tl_slot));
        tl_pool_free(&pool);
    }
    tl_history_clear(&sent);
    tl_history_clear(&history);
}

static void test_longest_header_fits_its_allowance(void **state)
{
    (void)state;
    Tl__Receipt receipt = TL__RECEIPT__INIT;
    TL_PUT(receipt, action, UINT64_MAX);
    TL_PUT(receipt, tick, UINT64_MAX);
    TL_PUT(receipt, outcomes, UINT64_MAX);
    Tl__Snapshot header = TL__SNAPSHOT__INIT;
    header.receipt = &receipt;
    TL_PUT(header, epoch, UINT32_MAX);
    TL_PUT(header, tick, UINT64_MAX);
    TL_PUT(header, part, TL_MAX_PARTS - 1);
    TL_PUT(header, parts, TL_MAX_PARTS);
    TL_PUT(header, lag, UINT64_MAX);
    TL_PUT(header, joining, true);
    TL_PUT(header, departures, UINT64_MAX);
    TL_PUT(header, earliness, INT64_MIN);
    header.has_packed = true;
    header.packed = (ProtobufCBinaryData){200, (uint8_t[200]){0}};
    assert_at_most(tl__snapshot__get_packed_size(&header) - (200 - sizeof(uint32_t)), TL_MAX_SNAPSHOT_HEADER);
}

/* Slot 2 holds body 7, at (1, -2, 3) steps. */
static Tl__Slice sound_slice(void)
{
    static uint32_t slots[] = {2}, fields[] = {1 | 4};
    static int64_t deltas[] = {7, 1, -2, 3};
    Tl__Slice slice = TL__SLICE__INIT;
    slice.slots = slots;
    slice.fields = fields;
    slice.deltas = deltas;
    slice.n_slots = slice.n_fields = 1;
    slice.n_deltas = 4;
    return slice;
}

static void test_slice_means_what_the_schema_says(void **state)
{
    (void)state;
    tl_history history = {0};
    Tl__Slice slice = sound_slice();
    slice.age = 3;
    assert_true(receive(&slice, 10, &history));
    slice.age = 0;
    slice.baseline = 5;
    assert_true(receive(&slice, 12, &history));
    assert_null(tl_history_at(&history, 6));
    assert_memory_equal(&tl_history_at(&history, 11)->slots[2], (&(tl_slot){{7, 0, 1, -2, 3}}), sizeof(tl_slot));
    assert_memory_equal(&tl_history_at(&history, 12)->slots[2], (&(tl_slot){{14, 0, 2, -4, 6}}), sizeof(tl_slot));
    tl_history_clear(&history);
}

static void test_malformed_slice_changes_nothing(void **state)
{
    (void)state;
    Tl__Slice bad[10];
    for (size_t i = 0; i < 10; i++)
        bad[i] = sound_slice();
    bad[0].end = 65;
    bad[1].first = 3;
    bad[2].first = bad[2].end = 2;
    bad[3].n_deltas = 3;
    bad[4].n_fields = 0;
    bad[5].age = 11;
    bad[6].baseline = 1;
    bad[7].fields = (uint32_t[]){1 | 4 | 64};
    bad[8].fields = (uint32_t[]){1};
    bad[9].deltas = (int64_t[]){-1, 0, 0, 0};
    tl_history history = {0};
    for (size_t i = 0; i < 10; i++)
        assert_false(receive(&bad[i], 10, &history));
    assert_int_equal(history.count, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_any_block_survives_with_its_slices_in_reverse),
        cmocka_unit_test(test_longest_header_fits_its_allowance),
        cmocka_unit_test(test_slice_means_what_the_schema_says),
        cmocka_unit_test(test_malformed_slice_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
