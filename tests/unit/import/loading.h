/* Loading a scene from the scratch folder. */
#ifndef TL_TESTS_IMPORT_LOADING_H
#define TL_TESTS_IMPORT_LOADING_H

#include "import/scene_file.h"
#include "scene_text.h"
#include "scratch.h"

static inline void open_path(tl_scene_file *file, const char *path)
{
    tl_located_error error;
    if (!tl_scene_file_open(file, path, "", &error))
        fail_msg("%s", error.text);
}

/* The shape is on line 3. */
static inline void save_scene_of(const char *shape)
{
    char text[512];
    (void)snprintf(text, sizeof text, "bodies:\n  - shapes:\n      - %s\n", shape);
    save("scene.yaml", text);
}

static inline const Tl__Shape *open_shape(tl_scene_file *file, const char *shape)
{
    save_scene_of(shape);
    open_path(file, "scene.yaml");
    return file->scene->bodies[0]->shapes[0];
}

static inline void assert_refused(const char *shape, const char *message)
{
    save_scene_of(shape);
    tl_scene_file file;
    tl_located_error error;
    assert_false(tl_scene_file_open(&file, "scene.yaml", "", &error));
    assert_contains(error.text, "scene.yaml:3: bodies[0].shapes[0].");
    assert_contains(error.text, message);
}

#endif
