/* A scene's text, through the reader and the checks into a room that steps. */
#include "constants.h"
#include "rooms.h"
#include "rules_file.h"
#include "shape_files.h"

static tl_room *build(const tl_document *document, tl_pool *pool, tl_error *error)
{
    static const char path[] = SHIPPED_SCENES "/fuzzed.yaml";
    Tl__Scene *scene = tl_calculate_scene(document, (tl_overrides){0}, pool, error);
    if (!scene || !(is_modest(scene) || tl_fail(error, "would take long")) ||
        !tl_shape_files_load(scene, path, pool, error) || !tl_rules_file_load(scene, path, pool, error))
        return NULL;
    tl_room_options options = room_options();
    return tl_room_create(scene, &options, error);
}

static void try_scene(const char *text, size_t size, tl_pool *pool)
{
    tl_error error = {0};
    size_t line;
    tl_document *document = tl_document_parse(text, size, &error, &line);
    tl_room *room = document ? build(document, pool, &error) : NULL;
    if (room)
        exercise_room(room, 3, pool);
    else
        require_explained(&error);
    if (document && !room)
        REQUIRE(tl_document_line(document, error.path) <= size + 1);
    tl_room_destroy(room);
    tl_document_destroy(document);
}

static void sow(tl_pool *pool)
{
    for (const char *const *path = scene_paths(pool); *path; path++)
        add_text_seeds(WORDS(read_text(*path, pool)));
    add_text_seeds(WORDS(
        "{\"user\": {\"a\": [1e3, null, true, \"\\ud83d\\ude80\"]}, \"bodies\": [{\"shapes\": [{\"sphere\": "
        "{\"radius\": 1}}]}]}",
        "%YAML 1.1\n---\nuser: &a {b: &c [0x10, 0o7, .5, ~, !!str 1], <<: [{d: *c}]}\ndescription: >\n  folded\n...\n",
        "parameters: {a: 2, b: a^2}\nbodies:\n- mass: b\n  shapes: [{box: {size: [1, a, 1]}}]\n"));
}

const fuzz_target target = {
    .try_bytes = try_scene,
    .schema = &tl__scene__descriptor,
    .words = WORDS("&a ", "*a", "<<: ", "- ", "\n  ", "{}", "[]", "[0, 1, 0]", "null", "true", ".inf", ".nan", "1e999",
                   "0x", "!!str ", "---\n", "? ", "|\n", "\\u0000", "\\ud83d", "\xef\xbb\xbf", "\xff\xfe", "\xc2\xa0",
                   "\xe2\x80\x9c", "\r\n", "\t", "4294967296", "18446744073709551616"),
    .sow = sow,
};
