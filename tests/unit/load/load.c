/* The parts of the load tester that need no server. */
#include <stdlib.h>
#include <string.h>

#include "histogram.h"
#include "load/print.h"
#include "load/search.h"
#include "proto/fields.h"
#include "sightings.h"
#include "testing.h"
#include "venue.h"

/* Histograms */

static int compare_doubles(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static void test_percentiles_are_never_low_and_at_most_a_64th_high(void **state)
{
    (void)state;
    enum { COUNT = 1000 };
    static tl_histogram halves[2];
    double values[COUNT];
    uint64_t seed = 1;
    for (int i = 0; i < COUNT; i++) {
        values[i] = exp(random_between(&seed, -5, 12));
        tl_histogram_add(&halves[i % 2], values[i], 1);
    }
    tl_histogram_merge(&halves[0], &halves[1]);
    qsort(values, COUNT, sizeof *values, compare_doubles);
    for (int rank = 1; rank <= COUNT; rank++) {
        double found = tl_histogram_percentile(&halves[0], (double)rank / COUNT);
        assert_at_least(found, values[rank - 1]);
        assert_at_most(found, values[rank - 1] * (1 + 1.0 / 64));
    }
    assert_near(tl_histogram_percentile(&halves[0], 1), values[COUNT - 1], 0);
}

static void test_histogram_takes_values_off_its_scale(void **state)
{
    (void)state;
    static tl_histogram histogram;
    tl_histogram_add(&histogram, -3, 99);
    tl_histogram_add(&histogram, 1e15, 0);
    assert_near(tl_histogram_percentile(&histogram, 1), 0, 0);
    tl_histogram_add(&histogram, 1e12, 1);
    assert_near(tl_histogram_percentile(&histogram, 0.99), 0, 0.001);
    assert_near(tl_histogram_percentile(&histogram, 1), 1e12, 0);
}

/* Requirements */

static bool meets(Tl__LoadReport *report, const char *text)
{
    static tl_requirements requirements;
    requirements.count = 0;
    tl_error error;
    if (!tl_requirements_add(&requirements, text, &error))
        fail_msg("%s", error.message);
    tl_pool pool = {0};
    bool met = !tl_requirements_judge(&requirements, report, &pool);
    tl_pool_free(&pool);
    return met;
}

static void test_requirements_compare_as_written(void **state)
{
    (void)state;
    Tl__Distribution latency = TL__DISTRIBUTION__INIT;
    Tl__TesterLoad tester = TL__TESTER_LOAD__INIT;
    Tl__LoadReport report = TL__LOAD_REPORT__INIT;
    TL_GIVE(latency, p99, 50);
    TL_GIVE(tester, bottleneck, false);
    TL_GIVE(report, clients, 7);
    report.input_latency_ms = &latency;
    report.tester = &tester;

    const char *met[] = {"input_latency_ms.p99 < 50.5",
                         "input_latency_ms.p99<=50",
                         " clients\t== 7 ",
                         "clients>=7e0",
                         "clients > -1",
                         "clients != 8",
                         "tester.bottleneck == false"};
    for (size_t i = 0; i < sizeof met / sizeof *met; i++)
        assert_true(meets(&report, met[i]));
    const char *missed[] = {"input_latency_ms.p99 < 50", "clients > 7", "clients != 7", "tester.bottleneck == true",
                            /* What was not measured meets nothing: */
                            "input_latency_ms.p50 < 1e9", "server.late_ticks == 0", "server.late_ticks != 1"};
    for (size_t i = 0; i < sizeof missed / sizeof *missed; i++)
        assert_false(meets(&report, missed[i]));
}

static void test_a_bad_requirement_names_its_fault(void **state)
{
    (void)state;
    const char *cases[][2] = {
        {"", "is not a figure"},
        {"clients", "is not a figure"},
        {"clients = 5", "is not a figure"},
        {"clients =< 5", "is not a figure"},
        {"clients < 5 < 6", "is not a figure"},
        {"clients < nan", "\"nan\""},
        {"input_latency_ms.p99 < 50ms", "\"50ms\""},
        {"input_latncy_ms.p99 < 50", "did you mean \"input_latency_ms\""},
        {"input_latency_ms < 50", "p99"},
        {"clients.p99 < 50", "\"clients.p99\""},
        {"timeline.time < 1", "no figure"},
    };
    static tl_requirements requirements;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        tl_error error;
        assert_false(tl_requirements_add(&requirements, cases[i][0], &error));
        if (!strstr(error.message, cases[i][1]))
            fail_msg("%s: %s", cases[i][0], error.message);
    }
    assert_int_equal(requirements.count, 0);
}

/* The search */

static void test_search_finds_any_capacity_in_few_trials(void **state)
{
    (void)state;
    const uint32_t limits[] = {1, 20, 1000, TL_MAX_LOAD_CLIENTS};
    for (size_t i = 0; i < sizeof limits / sizeof *limits; i++)
        for (uint32_t capacity = 0; capacity <= limits[i]; capacity++) {
            tl_search search = {.limit = limits[i]};
            int trials = 0;
            for (uint32_t clients; (clients = tl_search_next(&search)); trials++) {
                assert_in_range(clients, 1, limits[i]);
                assert_in_range(trials, 0, 15);
                *(clients <= capacity ? &search.passed : &search.failed) = clients;
            }
            assert_in_range(search.passed, capacity - capacity / 32, capacity);
        }
}

/* What the decoding clients know */

static void test_mirrors_must_agree_on_a_body_at_a_tick(void **state)
{
    (void)state;
    tl_sightings all = {0};
    tl_client_body body = {.id = 4, .tick = 9, .position = {1, 2, 3}, .rotation = {0, 0.6, 0, 0.8}};
    assert_int_equal(tl_sightings_note(&all, &body), TL_UNCOMPARED);
    body.rotation[1] = -0.6, body.rotation[3] = -0.8;
    assert_int_equal(tl_sightings_note(&all, &body), TL_AGREES);
    body.rotation[1] = 0.6;
    assert_int_equal(tl_sightings_note(&all, &body), TL_DIFFERS);
    body.tick++;
    assert_int_equal(tl_sightings_note(&all, &body), TL_UNCOMPARED);
    body.velocity[2] = 1.0 / 256;
    assert_int_equal(tl_sightings_note(&all, &body), TL_DIFFERS);
    tl_sightings_free(&all);
}

static void test_bodies_that_come_and_go_are_forgotten(void **state)
{
    (void)state;
    tl_sightings all = {0};
    for (uint32_t tick = 1; tick <= 20000; tick++) {
        tl_sightings_note(&all, &(tl_client_body){.id = 1 + tick, .tick = tick});
        tl_sightings_note(&all, &(tl_client_body){.id = 1, .tick = tick});
    }
    assert_at_most((double)all.count, 5000);
    assert_null(tl_sightings_find(&all, 2));
    assert_int_equal(tl_sightings_find(&all, 1)->tick, 20000);
    assert_int_equal(tl_sightings_find(&all, 19500)->tick, 19499);
    tl_sightings_free(&all);
}

static void test_nearest_are_in_order_within_the_radius_and_lately_seen(void **state)
{
    (void)state;
    /* Body n lies n meters out, and they are listed in a jumble. */
    static tl_sighting sightings[100];
    for (uint32_t i = 0; i < 100; i++) {
        uint32_t n = i * 37 % 100 + 1;
        sightings[i] = (tl_sighting){.id = n, .tick = n == 1 ? 5 : 50, .position = {0, 0, 7.0 + n}};
    }
    tl_sightings all = {.items = sightings, .count = 100};
    const double focus[] = {0, 0, 7};
    uint32_t ids[TL_NEAREST];
    assert_int_equal(tl_sightings_nearest(&all, focus, 10.5, 0, ids), 10);
    assert_int_equal(tl_sightings_nearest(&all, focus, INFINITY, 20, ids), TL_NEAREST);
    for (uint32_t i = 0; i < TL_NEAREST; i++)
        assert_int_equal(ids[i], i + 2);
}

/* Rooms */

static void test_clients_are_spread_evenly_and_in_runs(void **state)
{
    (void)state;
    for (uint32_t rooms = 1; rooms <= 23; rooms++) {
        tl_venues all;
        tl_venues_init(&all, &(tl_load_options){.clients = 23, .rooms = rooms});
        for (uint32_t room = 0; room < rooms; room++) {
            uint32_t first = tl_venues_first_client(&all, room), end = tl_venues_first_client(&all, room + 1);
            assert_in_range(end - first, 23 / rooms, (23 + rooms - 1) / rooms);
            assert_int_equal(tl_venues_of_client(&all, first), room);
            assert_int_equal(tl_venues_of_client(&all, end - 1), room);
        }
        tl_venues_free(&all);
    }
}

static void test_late_news_of_a_finished_room_leaves_its_successor_alone(void **state)
{
    (void)state;
    tl_venues all;
    tl_venues_init(&all, &(tl_load_options){.clients = 2, .rooms = 1});
    tl_client_event last = {
        .text = "", .cause = TL_CLIENT_ROOM_ENDED, .ending = &(tl_client_ending){.cause = "finished"}};
    tl_venue_open(&all, all.items, "first");
    assert_true(tl_venue_note_end(&all, all.items, 0, &last));
    assert_int_equal(all.wanted, 1);
    tl_venue_open(&all, all.items, "second");
    assert_true(tl_venue_note_end(&all, all.items, 0, &last));
    assert_false(tl_venue_follow(all.items, 0, 0));
    assert_true(all.items->state == TL_VENUE_OPEN && all.finished == 1 && all.wanted == 0);
    tl_venues_free(&all);
}

/* The page */

static void test_a_servers_words_stay_text_on_the_page(void **state)
{
    (void)state;
    Tl__LoadReport report = TL__LOAD_REPORT__INIT;
    report.tester = &(Tl__TesterLoad)TL__TESTER_LOAD__INIT;
    report.failures = &(Tl__LoadFailures)TL__LOAD_FAILURES__INIT;
    report.notes = (char *[]){"<script>a & \"b\"\x1b\xff"};
    report.n_notes = 1;
    char *page;
    size_t size;
    FILE *out = open_memstream(&page, &size);
    tl_load_print_html(out, &report, &(tl_load_options){.address = "<img>:1"});
    fclose(out);
    assert_non_null(strstr(page, "&#60;script&#62;a &#38; &#34;b&#34;?"));
    assert_null(strstr(page, "<img"));
    assert_null(strpbrk(page, "\x1b\xff"));
    free(page);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_percentiles_are_never_low_and_at_most_a_64th_high),
        cmocka_unit_test(test_histogram_takes_values_off_its_scale),
        cmocka_unit_test(test_requirements_compare_as_written),
        cmocka_unit_test(test_a_bad_requirement_names_its_fault),
        cmocka_unit_test(test_search_finds_any_capacity_in_few_trials),
        cmocka_unit_test(test_mirrors_must_agree_on_a_body_at_a_tick),
        cmocka_unit_test(test_bodies_that_come_and_go_are_forgotten),
        cmocka_unit_test(test_nearest_are_in_order_within_the_radius_and_lately_seen),
        cmocka_unit_test(test_clients_are_spread_evenly_and_in_runs),
        cmocka_unit_test(test_late_news_of_a_finished_room_leaves_its_successor_alone),
        cmocka_unit_test(test_a_servers_words_stay_text_on_the_page),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
