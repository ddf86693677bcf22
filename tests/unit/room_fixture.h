/* A room from a scene file, and all that is freed with it. */
#ifndef TL_TESTS_ROOM_FIXTURE_H
#define TL_TESTS_ROOM_FIXTURE_H

#include "import/scene_file.h"
#include "room/lines.h"

typedef struct fixture {
    tl_pool pool;
    tl_scene_file file;
    tl_room *room;
    tl_state_line line;
    tl_error error;
} fixture;

static inline int set_up(void **state)
{
    static fixture test;
    test = (fixture){0};
    *state = &test;
    return 0;
}

static inline int tear_down(void **state)
{
    fixture *test = *state;
    tl_state_line_clear(&test->line);
    tl_room_destroy(test->room);
    tl_scene_file_close(&test->file);
    tl_pool_free(&test->pool);
    return 0;
}

#endif
