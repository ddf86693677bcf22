/* The version of the scene format. docs/compatibility.md tells when it rises. */
#ifndef TL_PROTO_SCENE_VERSION_H
#define TL_PROTO_SCENE_VERSION_H

#include "proto/error.h"
#include "scene.pb-c.h"

enum { TL_SCENE_VERSION = 1 };

static inline bool tl_check_scene_version(const Tl__Scene *scene, tl_error *error)
{
    if (scene->version > TL_SCENE_VERSION)
        return tl_fail_at(error, "version",
                          "the scene is too new: it has version %u, and this program reads version %d", scene->version,
                          TL_SCENE_VERSION);
    return scene->version > 0 || tl_fail_at(error, "version", "the first is version 1");
}

#endif
