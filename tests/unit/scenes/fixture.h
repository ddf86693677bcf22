/* A room of a shipped scene. */
#ifndef TL_TESTS_SCENES_FIXTURE_H
#define TL_TESTS_SCENES_FIXTURE_H

#include <stdio.h>

#include "import/scene_file.h"
#include "room/lines.h"
#include "room_fixture.h"
#include "rules/lua.h"
#include "scene_text.h"

static inline fixture *open_scene_with(void **state, const char *name, tl_overrides overrides)
{
    fixture *test = *state;
    tl_located_error located;
    if (!tl_scene_file_open_with(&test->file, name, SCENES, overrides, &located))
        fail_msg("%s", located.text);
    tl_error error;
    test->room = tl_room_create(test->file.scene, &(tl_room_options){.engine = tl_lua_engine()}, &error);
    assert_non_null(test->room);
    return test;
}

static inline fixture *open_scene(void **state, const char *name)
{
    return open_scene_with(state, name, (tl_overrides){0});
}

static inline tl_body_state body(const fixture *test, uint32_t id)
{
    tl_body_state state;
    assert_true(tl_room_body_state(test->room, id, &state));
    return state;
}

/* Returns the first body's state. */
static inline tl_body_state run_to(fixture *test, uint64_t tick)
{
    while (tl_room_tick(test->room) < tick) {
        tl_room_step(test->room, NULL, 0, NULL, NULL);
        tl_state_line_gather(&test->line, test->room);
    }
    return body(test, 1);
}

/* As a client does it: a player joins, and sends the command. */
static inline void drive(fixture *test, tl_player_id player, const char *command)
{
    tl_room_input inputs[] = {{player, command_from(&test->file.pool, "join: {name: pilot}")},
                              {player, command_from(&test->file.pool, command)}};
    tl_room_step(test->room, inputs, 2, NULL, NULL);
}

#endif
