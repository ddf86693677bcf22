/* A scene's parameters, and the constant expressions that stand for its numbers. */
#ifndef TL_IMPORT_CONSTANTS_H
#define TL_IMPORT_CONSTANTS_H

#include "import/scene_file.h"
#include "reader/reader.h"

/* Reads the document as a scene, in which every constant expression has become its value. */
Tl__Scene *tl_calculate_scene(const tl_document *document, tl_overrides overrides, tl_pool *pool, tl_error *error);

/* Likewise, with the parameters of a scene that has been read. */
Tl__Timeline *tl_calculate_timeline(const tl_document *document, const Tl__Scene *scene, tl_pool *pool,
                                    tl_error *error);

#endif
