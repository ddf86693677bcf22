#include <stdio.h>
#include <stdlib.h>

#include "proto/json.h"
#include "scene_text.h"

typedef struct outcome {
    char json[1024]; /* The scene, if it was read. */
    tl_error error;
    size_t line;
} outcome;

static outcome read_bytes(const char *text, size_t size)
{
    outcome result = {0};
    tl_pool pool = {0};
    tl_document *document = tl_document_parse(text, size, &result.error, &result.line);
    ProtobufCMessage *scene =
        document ? tl_document_read(document, &tl__scene__descriptor, &pool, &result.error) : NULL;
    if (scene) {
        FILE *out = fmemopen(result.json, sizeof result.json, "w");
        tl_json_print(out, scene);
        assert_int_equal(fclose(out), 0);
    } else if (document) {
        result.line = tl_document_line(document, result.error.path);
    }
    tl_document_destroy(document);
    tl_pool_free(&pool);
    return result;
}

static outcome read_text(const char *text)
{
    return read_bytes(text, strlen(text));
}

static const char clean[] =
    "{\"rate\": 30, \"sleep\": false, \"bodies\": [{\"name\": \"😀\", \"motion\": \"static\", "
    "\"position\": [0, 1.5, 0], \"shapes\": [], \"thrusters\": [], \"fins\": [], \"rays\": []}], "
    "\"timeline\": [], \"layers\": [], \"joints\": [], \"templates\": [], \"instances\": []}";

static void test_spellings_of_one_scene_agree(void **state)
{
    (void)state;
    const char *spellings[] = {
        clean,
        "rate: 30\nsleep: false\nbodies:\n  - name: 😀\n    motion: static\n    position: [0, 1.5, 0]\n",
        "\xef\xbb\xbf---\r\nrate: 3e1\r\nsleep: No\r\nbodies: [{name: 😀, motion: static, position: "
        "[0,1.5,0]}]\r\n---\r\n",
        "{rate: '30', sleep: off, timeline: , bodies: [{name: '😀', motion: Static, position: [&o 0, +1.50, *o,]}]}",
        "{rate: 30, sleep: false, bodies: [{<<: [{name: 😀}, {name: b, motion: dynamic, position: [0, 1.5, 0]}],"
        " motion: static}]}",
        ("{\n\t\"rate\":30.0,\n\t\"sleep\":false,\n\t\"bodies\":[{\"name\":\"\\ud83d\\uDE00\",\"motion\":\"static\","
         "\"position\":[0,15E-1,0]}]\n}"),
    };
    /* The JSON goes on with every list that the scene left empty. */
    outcome expected = read_text(clean);
    assert_contains(expected.json,
                    "{\"rate\": 30, \"sleep\": false, \"bodies\": [{\"name\": \"😀\", \"motion\": \"static\", "
                    "\"position\": [0, 1.5, 0], ");
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++) {
        outcome result = read_text(spellings[i]);
        assert_string_equal(result.error.message, "");
        assert_string_equal(result.json, expected.json);
    }
}

static void test_surrogate_pairs_are_joined_in_utf16_too(void **state)
{
    (void)state;
    const char json[] = "{\"description\": \"\\\"\\ud83d\\ude00 \\\\ud83d\"}";
    for (size_t big = 0; big < 2; big++) {
        unsigned char wide[2 * sizeof json] = {big ? 0xfe : 0xff, big ? 0xff : 0xfe};
        for (size_t i = 0; json[i]; i++)
            wide[2 + 2 * i + big] = (unsigned char)json[i];
        outcome result = read_bytes((const char *)wide, sizeof wide);
        assert_contains(result.json, "\"\\\"😀 \\\\ud83d\"");
    }
}

static void test_user_data_is_kept_as_json(void **state)
{
    (void)state;
    outcome result = read_text("user: {a: [1.50, 007, '2', ~, True], 3: {<<: {x: y}}}");
    assert_contains(result.json, "\"user\": {\"a\": [1.50, \"007\", \"2\", null, true], \"3\": {\"x\": \"y\"}}");
}

static void test_mistakes_have_a_line_a_path_and_a_cause(void **state)
{
    (void)state;
    const struct {
        const char *text;
        size_t line;
        const char *path, *cause;
    } mistakes[] = {
        {"bodies:\n- {}\n- name: a\n  mas: 1", 4, "bodies[1].mas", "did you mean \"mass\"?"},
        {"bodies:\n- radius: 1", 2, "bodies[0].radius", "the keys here are name, motion"},
        {"bodies:\n- friction: 1", 2, "bodies[0].friction", "under \"shapes\""},
        {"bodies:\n- {mass:1}", 2, "bodies[0].mass:1", "space after the colon"},
        {"rate: 1\nrate.x: 2", 2, "rate.x", "unknown key"},
        {"rate: 1\nsleep: true\nrate: 2", 3, "rate", "already on line 1"},
        {"user:\n  a: 1\n  a: 1", 3, "a", "repeated"},
        {"gravity:\n- 0\n- 1,5\n- 0", 3, "gravity[1]", "decimal point"},
        {"gravity: []", 1, "gravity", "empty"},
        {"gravity: -9.81", 1, "gravity", "list of numbers"},
        {"rate: .inf", 1, "rate", "finite"},
        {"rate:", 1, "rate", "no value"},
        {"rate: [1]", 1, "rate", "not a list"},
        {"sleep: maybe", 1, "sleep", "true or false"},
        {"portals: []\nparameters: [1]\nversion: 2", 3, "version", "too new: it has version 2"},
        {"version: 0", 1, "version", "version 1"},
        {"version: 1.5", 1, "version", "whole"},
        {"version: 4294967297", 1, "version", "out of range"},
        {"timeline: [{tick: -1}]", 1, "timeline[0].tick", "out of range"},
        {"bodies: [{motion: statik}]", 1, "bodies[0].motion", "did you mean \"static\"?"},
        {"bodies:\n- shapes:\n  - box: {}\n    sphere: {}", 4, "bodies[0].shapes[0].sphere", "beside \"box\""},
        {"bodies: {name: a}", 1, "bodies", "a list"},
        {"user: &a\n  mas: 1\nbodies:\n- <<: *a", 2, "bodies[0].mas", "unknown key"},
        {"bodies:\n- <<: 3", 2, "<<", "merge"},
        {"rate: *fast", 1, "", "no anchor"},
        {"user: &a [*a]", 1, "", "its own anchor"},
        {"user: {[a]: 1}", 1, "", "a key"},
        {"rate: !include x", 1, "", "!include"},
        {"description: \"a\\0b\"", 1, "", "null character"},
        {"rate: 1\n---\nrate: 2", 3, "", "second document"},
        {"bodies:\n\t- name: a", 2, "", "spaces"},
        {"rate: 1\ndescription: caf\xe9 noir", 2, "", "UTF-8"},
        {"gravity: [0, 1, 0\nrate: 1", 2, "", "starts on line 1"},
        {"# nothing\n", 1, "", "empty"},
        {"```yaml\nrate: 1\n```", 1, "", "Markdown"},
        {"// A yard\n{\n  \"rate\": 1}", 3, "", "line 1 has a comment"},
        {"rate:\u00a01\nsleep: true", 2, "", "line 1 has a no-break space"},
        {"\u00a0rate: 1", 1, "\u00a0rate", "no-break space"},
        {"- 1", 1, "", "keys and values"},
    };
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
        outcome result = read_text(mistakes[i].text);
        assert_contains(result.error.message, mistakes[i].cause);
        assert_string_equal(result.error.path, mistakes[i].path);
        assert_int_equal(result.line, mistakes[i].line);
    }
}

static outcome read_chain(int copies, int links)
{
    char text[8192];
    FILE *out = fmemopen(text, sizeof text, "w");
    (void)fputs("user:\n- &a0 1\n", out);
    for (int i = 0; i < links; i++) {
        (void)fprintf(out, "- &a%d [", i + 1);
        for (int copy = 0; copy < copies; copy++)
            (void)fprintf(out, "*a%d, ", i);
        (void)fputs("]\n", out);
    }
    assert_int_equal(fclose(out), 0);
    return read_text(text);
}

static void test_runaway_nesting_and_aliases_are_refused(void **state)
{
    (void)state;
    static char brackets[200000];
    memset(brackets, '[', sizeof brackets);
    outcome results[] = {read_bytes(brackets, sizeof brackets), read_chain(1, 100), read_chain(2, 60)};
    assert_contains(results[0].error.message, "nested");
    assert_contains(results[1].error.message, "nested");
    assert_contains(results[2].error.message, "aliases expand");
}

static void test_damaged_text_is_read_or_refused_with_a_line(void **state)
{
    (void)state;
    static const char sound[] =
        "user: &u {name: \"a\\u00e9\"}\nbodies:\n- <<: *u\n  shapes: [{box: {size: [1, 2, 3]}}]\n";
    static const char symbols[] = "{}[]:,-*&!\"'\\\n \t<?|>\xff~";
    uint64_t seed = 2;
    for (int i = 0; i < 5000; i++) {
        char text[sizeof clean];
        size_t size = (size_t)snprintf(text, sizeof text, "%s", i % 2 ? clean : sound);
        for (int damage = 0; damage < 3; damage++)
            text[random_bits(&seed) % size] = symbols[random_bits(&seed) % sizeof symbols];
        outcome result = read_bytes(text, size);
        assert_true(result.json[0] || (result.line > 0 && result.error.message[0]));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_spellings_of_one_scene_agree),
        cmocka_unit_test(test_surrogate_pairs_are_joined_in_utf16_too),
        cmocka_unit_test(test_user_data_is_kept_as_json),
        cmocka_unit_test(test_mistakes_have_a_line_a_path_and_a_cause),
        cmocka_unit_test(test_runaway_nesting_and_aliases_are_refused),
        cmocka_unit_test(test_damaged_text_is_read_or_refused_with_a_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
