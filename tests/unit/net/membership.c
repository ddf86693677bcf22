/* Frames that gain, lose and redescribe bodies, fed straight to a client. */
#include <stdlib.h>

#include "feed_state.h"
#include "match.h"

enum { LAST_ID = 1500 };

static const tl_precision precision = {.position_step = 1, .rotation_bits = 8};

typedef struct rig {
    double now;
    lane up, down;
    tl_frames *frames;
    tl_feed *feed;
    tl_client *client;
    Tl__Body old_body, new_body;
    const Tl__Body *bodies[LAST_ID + 1]; /* NULL for one that is not there. */
} rig;

static void add_body(rig *test, uint32_t id)
{
    test->bodies[id] = &test->old_body;
    tl_frames_describe(test->frames, id, &test->old_body);
    tl_frames_set(test->frames, id, &(tl_kinematics){.position = {id}, .rotation = {0, 0, 0, 1}});
}

static rig *start_rig(uint64_t seed)
{
    rig *test = tl_allocate(1, sizeof *test);
    test->up = (lane){.now = &test->now, .seed = seed, .weather = STORM};
    test->down = (lane){.now = &test->now, .seed = ~seed, .weather = STORM};
    tl__body__init(&test->old_body);
    test->new_body = test->old_body;
    test->old_body.name = "old";
    test->new_body.name = "new";
    test->frames = tl_frames_create(precision, 60, (double[3]){0});
    tl_link link = lane_link(&test->down);
    test->feed = tl_feed_create(test->frames, link, &(tl_feed_options){.packed = seed % 2, .snapshot_rate = 60});
    test->client = tl_connection_create("server:1", NULL, 0);
    tl_connection_linked(test->client, lane_link(&test->up));

    Tl__Welcome welcome = TL__WELCOME__INIT;
    TL_PUT(welcome, version, TL_NEWEST_VERSION);
    TL_PUT(welcome, rate, 60);
    TL_PUT(welcome, snapshot_rate, 60);
    TL_PUT(welcome, position_step, precision.position_step);
    TL_PUT(welcome, rotation_bits, precision.rotation_bits);
    TL_SEND_TO_CLIENT(&link, TL_CHANNEL_DESCRIPTIONS, WELCOME, welcome, &welcome);
    return test;
}

static void end_rig(rig *test)
{
    tl_connection_destroy(test->client);
    tl_feed_destroy(test->feed);
    tl_frames_destroy(test->frames);
    lane_clear(&test->up);
    lane_clear(&test->down);
    free(test);
}

static void run_frame(rig *test)
{
    test->now += 1.0 / 60;
    tl_frames_commit(test->frames, tl_frames_tick(test->frames) + 1);
    tl_feed_follow(test->feed);
    tl_feed_describe(test->feed, test->now);
    tl_feed_send_snapshot(test->feed, &(Tl__Snapshot)TL__SNAPSHOT__INIT, test->now);

    for (parcel *m; (m = lane_take(&test->down)); free(m))
        tl_connection_receive(test->client, m->channel, m->data, m->size, test->now);
    tl_connection_send(test->client, test->now);
    for (parcel *m; (m = lane_take(&test->up)); free(m)) {
        Tl__Input *input = m->channel == TL_CHANNEL_STATE ? tl__input__unpack(NULL, m->size, m->data) : NULL;
        if (input)
            tl_feed_acknowledge(test->feed, input->acknowledgments, input->n_acknowledgments, input->undecodable);
        tl__input__free_unpacked(input, NULL);
    }

    /* A slot's new body is never shown with the state of the old one. */
    tl_client_body body;
    for (size_t i = 0; tl_client_body_at(test->client, i, &body); i++)
        assert_near(body.position[0], body.id, 0);
}

static void test_mirror_follows_bodies_that_come_go_and_change(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 4; seed++) {
        rig *test = start_rig(seed);
        uint64_t choices = seed;
        for (uint32_t id = 1; id <= LAST_ID; id++) {
            add_body(test, id);
            uint32_t other = id - (uint32_t)(random_bits(&choices) % (id < 40 ? id : 40));
            if (test->bodies[other] && id % 5) {
                test->bodies[other] = NULL;
                tl_frames_remove(test->frames, other);
            } else if (test->bodies[other]) {
                test->bodies[other] = &test->new_body;
                tl_frames_describe(test->frames, other, &test->new_body);
            }
            if (id % 4 == 0)
                run_frame(test);
        }
        for (int n = 0; n < 120; n++)
            run_frame(test);

        for (uint32_t id = 1; id <= LAST_ID; id++) {
            tl_client_body body;
            assert_int_equal(tl_client_body_by_id(test->client, id, &body), test->bodies[id] != NULL);
            if (test->bodies[id])
                assert_string_equal(body.name, test->bodies[id]->name);
        }
        end_rig(test);
    }
}

static void test_frames_share_what_has_not_changed(void **state)
{
    (void)state;
    rig *test = start_rig(1);
    for (uint32_t id = 1; id <= 3 * TL_BLOCK_SLOTS; id++)
        add_body(test, id);
    run_frame(test);
    tl_frames_set(test->frames, 1, &(tl_kinematics){.position = {1.2}, .rotation = {0, 0, 0, 1}});
    tl_frames_set(test->frames, 70, &(tl_kinematics){.position = {70, 5}, .rotation = {0, 0, 0, 1}});
    run_frame(test);

    assert_int_equal(test->frames->changed.count, 1);
    assert_int_equal(test->frames->changed.items[0], 1);
    const tl_history *history = &test->frames->blocks[1].history;
    const tl_encoding *shared = tl_frames_encode(test->frames, 1, true, &(tl_baselines){{1}});
    assert_ptr_not_equal(tl_frames_encode(test->frames, 1, true, &(tl_baselines){{0}}), shared);
    assert_ptr_not_equal(tl_frames_encode(test->frames, 1, false, &(tl_baselines){{1}}), shared);
    assert_ptr_equal(tl_frames_encode(test->frames, 1, true, &(tl_baselines){{1}}), shared);

    for (int n = 0; n < 2 * TL_HISTORY_LENGTH; n++)
        run_frame(test);
    assert_int_equal(history->count, 1);
    end_rig(test);
}

static void run_frames(rig *test, int count)
{
    while (count-- > 0)
        run_frame(test);
}

static bool has_body(const rig *test, uint32_t id)
{
    return tl_client_body_by_id(test->client, id, &(tl_client_body){0});
}

static void test_body_is_seen_only_while_it_is_in_a_group_that_the_client_sees(void **unused)
{
    (void)unused;
    for (uint64_t seed = 0; seed < 4; seed++) {
        rig *test = start_rig(seed);
        tl_feed_set_groups(test->feed, 1 << 0 | 1 << 2);
        for (uint32_t id = 1; id <= 200; id++) {
            add_body(test, id);
            tl_frames_set_group(test->frames, id, id % 2);
        }
        for (int frame = 0; frame < 90; frame++) {
            run_frame(test);
            for (size_t i = 0; i < test->client->mirror.bodies.count; i++)
                assert_int_equal(((tl_mirror_body *)test->client->mirror.bodies.items[i])->id % 2, 0);
        }
        assert_int_equal(tl_client_body_count(test->client), 100);

        tl_frames_set_group(test->frames, 7, 2);
        tl_frames_set_group(test->frames, 8, 1);
        tl_frames_set_group(test->frames, 10, 2);
        for (int frame = 0; frame < 90; frame++) {
            run_frame(test);
            assert_true(has_body(test, 10));
        }
        assert_true(has_body(test, 7) && !has_body(test, 8));

        tl_feed_set_groups(test->feed, 1 << 1);
        run_frames(test, 90);
        assert_int_equal(tl_client_body_count(test->client), 100);
        assert_true(has_body(test, 8) && !has_body(test, 7));
        end_rig(test);
    }
}

/* Each new body takes the slot and the index that the last has left, while snapshots of that one are still on their
 * way. */
static void test_reused_slots_and_indices_never_mix_bodies_up(void **unused)
{
    (void)unused;
    for (uint64_t seed = 0; seed < 4; seed++) {
        rig *test = start_rig(seed);
        add_body(test, 1);
        for (uint32_t id = 2; id <= 300; id++) {
            run_frame(test);
            tl_frames_remove(test->frames, id - 1);
            add_body(test, id);
        }
        run_frames(test, 90);
        assert_int_equal(test->frames->block_count, 1);
        assert_int_equal(test->frames->member_count, 2);
        assert_int_equal(test->client->mirror.bodies.count, 1);
        assert_true(has_body(test, 300));
        end_rig(test);
    }
}

static void test_acknowledgments_of_what_was_never_sent_change_nothing(void **unused)
{
    (void)unused;
    rig *test = start_rig(1);
    test->down.cut = true;
    add_body(test, 1);
    run_frames(test, 3);
    const uint64_t claims[][2] = {{0, 1}, {4, 1}, {UINT64_MAX, UINT64_MAX}, {3, UINT64_MAX - 1}};
    for (size_t i = 0; i < 4; i++) {
        Tl__Acknowledgment claim = {.tick = claims[i][0], .parts = claims[i][1]};
        tl_feed_acknowledge(test->feed, (Tl__Acknowledgment *[]){&claim}, 1, 99);
    }
    run_frame(test);
    assert_false(test->feed->views[0].arrived);
    test->down.cut = false;
    run_frames(test, 60);
    assert_true(has_body(test, 1));
    end_rig(test);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_mirror_follows_bodies_that_come_go_and_change),
        cmocka_unit_test(test_frames_share_what_has_not_changed),
        cmocka_unit_test(test_body_is_seen_only_while_it_is_in_a_group_that_the_client_sees),
        cmocka_unit_test(test_reused_slots_and_indices_never_mix_bodies_up),
        cmocka_unit_test(test_acknowledgments_of_what_was_never_sent_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
