#include <string.h>

#include "collide/tree.h"
#include "worlds.h"

enum { COUNT = 600 };

static tl_box random_box(uint64_t *seed)
{
    tl_vec3 center = random_vector(seed, 20);
    double size = random_bits(seed) % 50 ? 2 : 60;
    return tl_box_around(center, tl_magnitudes(random_vector(seed, size)));
}

static void assert_query_matches(const tl_tree *tree, const tl_box *boxes, tl_box query)
{
    tl_indices found = {0};
    tl_tree_query(tree, query, &found);
    int times[COUNT] = {0};
    tl_array_each (id, &found)
        times[*id]++;
    for (int id = 0; id < COUNT; id++)
        assert_int_equal(times[id], tl_box_overlaps(boxes[id], query));
    tl_array_free(&found);
}

static void test_queries_match_brute_force_through_random_edits(void **unused)
{
    (void)unused;
    uint64_t seed = 3;
    tl_tree tree = {0};
    tl_box boxes[COUNT];
    for (int id = 0; id < COUNT; id++)
        boxes[id] = TL_EMPTY_BOX;
    for (int round = 0; round < 400; round++) {
        for (int edit = 0; edit < 20; edit++) {
            uint32_t id = random_bits(&seed) % COUNT;
            bool present = isfinite(boxes[id].low.x);
            boxes[id] = present && edit % 4 == 0 ? TL_EMPTY_BOX : random_box(&seed);
            if (!present)
                tl_tree_insert(&tree, id, boxes[id]);
            else if (edit % 4 == 0)
                tl_tree_remove(&tree, id);
            else
                tl_tree_move(&tree, id, boxes[id]);
        }
        tl_tree_settle(&tree);
        assert_query_matches(&tree, boxes, random_box(&seed));
    }
    tl_tree_free(&tree);
}

static void test_boxes_in_one_spot_or_ever_farther_out_are_all_found(void **unused)
{
    (void)unused;
    tl_tree tree = {0};
    tl_box boxes[COUNT];
    for (uint32_t id = 0; id < COUNT; id++) {
        boxes[id] = tl_box_around(tl_along(0, id % 2 ? 0 : powf(1.1F, (float)id)), tl_uniform(1));
        tl_tree_insert(&tree, id, boxes[id]);
        tl_tree_settle(&tree);
    }
    assert_query_matches(&tree, boxes, tl_box_around((tl_vec3){0}, tl_uniform(1e30F)));
    assert_query_matches(&tree, boxes, tl_box_around((tl_vec3){0}, tl_uniform(5)));
    tl_tree_free(&tree);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_queries_match_brute_force_through_random_edits),
        cmocka_unit_test(test_boxes_in_one_spot_or_ever_farther_out_are_all_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
