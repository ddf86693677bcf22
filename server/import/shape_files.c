#include "shape_files.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "height_image.h"
#include "level.h"
#include "model/model.h"
#include "proto/file.h"
#include "proto/names.h"
#include "side_file.h"

enum { MAX_PATH_SHOWN = 160 };

/* A few words of a scene can ask for a whole level or heightfield, again and again. */
enum { MAX_GEOMETRY_MIB = 2048 };

#define MIN_SCALE 1e-6
#define MAX_SCALE 1e6
#define MAX_HEIGHT 1e6

/* A file that has been read, or what a shape has taken from one. Only the member that its key speaks of is set. */
typedef struct entry {
    tl_level *level;
    tl_height_image image;
    tl_triangles triangles;
    float *heights;
} entry;

typedef struct loader {
    const Tl__Scene *scene;
    const char *scene_path;
    tl_pool *pool;
    tl_pool scratch;
    tl_names keys; /* Into `entries`, from 1. */
    entry **entries;
    size_t count, capacity;
    size_t geometry_bytes; /* Each use counts, as it does in a save. */
    tl_error *error;
} loader;

typedef struct source {
    const char *path;
    const char *identity; /* The same however the path is spelled. */
} source;

/* Zeroed the first time. */
static entry *entry_for(loader *load, const char *key)
{
    uint32_t number = tl_names_find(&load->keys, key);
    if (number > 0)
        return load->entries[number - 1];
    entry *added = tl_pool_allocate(&load->scratch, 1, sizeof *added);
    load->entries = tl_reserve(load->entries, &load->capacity, load->count + 1, sizeof(entry *));
    load->entries[load->count++] = added;
    tl_names_put(&load->keys, key, (uint32_t)load->count);
    return added;
}

/* Puts the file's path before the cause. */
static bool blame(loader *load, const source *file)
{
    tl_error cause = *load->error;
    size_t length = strlen(file->path);
    size_t cut = length > MAX_PATH_SHOWN ? length - MAX_PATH_SHOWN : 0;
    tl_fail(load->error, "%s%s: %s", cut ? "..." : "", file->path + cut, cause.message);
    return tl_fail_within(load->error, "%s", cause.path[0] ? cause.path : "file");
}

static bool find_source(loader *load, const char *name, source *file)
{
    *file = (source){tl_side_file_path(load->scene_path, name, &load->scratch), ""};
    if (name[0] == '\0')
        return tl_fail_at(load->error, "file", "is empty");
    struct stat status;
    if (!tl_side_file_check(file->path, &status, load->error))
        return blame(load, file);
    file->identity = tl_pool_format(&load->scratch, "%ju:%ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
    return true;
}

static char *read_source(const source *file, size_t *size, tl_error *error)
{
    static const char lfs_pointer[] = "version https://git-lfs.";
    char *bytes = tl_file_read(file->path, TL_SIDE_FILE_MAX_BYTES, size, error);
    if (!bytes || strncmp(bytes, lfs_pointer, sizeof lfs_pointer - 1) != 0)
        return bytes;
    tl_fail(error, "is a Git LFS pointer; fetch the file with \"git lfs pull\"");
    free(bytes);
    return NULL;
}

static const tl_level *level_in(loader *load, const source *file)
{
    entry *known = entry_for(load, tl_pool_format(&load->scratch, "level %s", file->identity));
    if (!known->level) {
        size_t size;
        char *bytes = read_source(file, &size, load->error);
        known->level = bytes ? tl_level_read(file->path, bytes, size, load->error) : NULL;
        free(bytes);
    }
    return known->level;
}

static const tl_height_image *image_in(loader *load, const source *file)
{
    entry *known = entry_for(load, tl_pool_format(&load->scratch, "image %s", file->identity));
    if (!known->image.samples) {
        size_t size;
        char *bytes = read_source(file, &size, load->error);
        if (bytes)
            tl_height_image_read(&known->image, bytes, size, load->error);
        free(bytes);
    }
    return known->image.samples ? &known->image : NULL;
}

static bool count_geometry(loader *load, size_t numbers)
{
    load->geometry_bytes += numbers * sizeof(float);
    return load->geometry_bytes <= (size_t)MAX_GEOMETRY_MIB << 20 ||
           tl_fail(load->error,
                   "the scene's points, indices and heights come to more than %d MiB; put what repeats in a template",
                   MAX_GEOMETRY_MIB);
}

static bool take_triangles(loader *load, const char *name, const char *nodes, double scale, tl_triangles *triangles)
{
    if (!(scale >= MIN_SCALE && scale <= MAX_SCALE))
        return tl_fail_at(load->error, "scale", "%g is out of range; it must be from %g to %g", scale, MIN_SCALE,
                          MAX_SCALE);
    source file;
    if (!find_source(load, name, &file))
        return false;
    entry *known = entry_for(
        load, tl_pool_format(&load->scratch, "triangles %s %a %d%s", file.identity, scale, !nodes, nodes ? nodes : ""));
    if (!known->triangles.indices) {
        const tl_level *level = level_in(load, &file);
        if (!level || !tl_level_gather(level, nodes, scale, load->pool, &known->triangles, load->error))
            return blame(load, &file);
    }
    *triangles = known->triangles;
    return count_geometry(load, triangles->vertices.n_xyz + triangles->index_count);
}

static bool needs_file(loader *load, const char *key, bool given)
{
    return !given || tl_fail_at(load->error, key, "applies only to a \"file\"");
}

static bool excludes_file(loader *load, const char *key, bool given)
{
    return !given || tl_fail_at(load->error, key, "comes from the \"file\"; give one or the other");
}

static bool load_hull(loader *load, Tl__Hull *hull)
{
    if (!hull->file)
        return needs_file(load, "nodes", hull->nodes) && needs_file(load, "scale", hull->has_scale);
    tl_triangles triangles;
    if (!excludes_file(load, "points", hull->points) ||
        !take_triangles(load, hull->file, hull->nodes, hull->scale, &triangles))
        return false;
    hull->points = tl_pool_copy(load->pool, &triangles.vertices, 1, sizeof triangles.vertices);
    return true;
}

static bool load_mesh(loader *load, Tl__Mesh *mesh)
{
    if (!mesh->file)
        return needs_file(load, "nodes", mesh->nodes) && needs_file(load, "scale", mesh->has_scale);
    tl_triangles triangles = {0};
    if (!excludes_file(load, "vertices", mesh->vertices) || !excludes_file(load, "indices", mesh->n_indices > 0) ||
        !take_triangles(load, mesh->file, mesh->nodes, mesh->scale, &triangles))
        return false;
    mesh->vertices = tl_pool_copy(load->pool, &triangles.vertices, 1, sizeof triangles.vertices);
    mesh->indices = triangles.indices;
    mesh->n_indices = triangles.index_count;
    return true;
}

static bool take_heights(loader *load, Tl__Heightfield *field, double black, double white)
{
    source file;
    if (!find_source(load, field->file, &file))
        return false;
    const tl_height_image *image = image_in(load, &file);
    if (!image)
        return blame(load, &file);
    field->has_columns = field->has_rows = true;
    field->columns = image->columns;
    field->rows = image->rows;
    field->n_heights = (size_t)image->columns * image->rows;

    entry *known = entry_for(load, tl_pool_format(&load->scratch, "heights %s %a %a", file.identity, black, white));
    if (!known->heights) {
        known->heights = tl_pool_allocate(load->pool, field->n_heights, sizeof *known->heights);
        for (size_t i = 0; i < field->n_heights; i++)
            known->heights[i] = (float)(black + (white - black) * image->samples[i] / UINT16_MAX);
    }
    field->heights = known->heights;
    return count_geometry(load, field->n_heights);
}

static bool load_heightfield(loader *load, Tl__Shape *shape)
{
    Tl__Heightfield *field = shape->heightfield;
    if (field->expression &&
        !(tl_sample_heightfield(load->scene, shape, load->pool, load->error) && count_geometry(load, field->n_heights)))
        return false;
    if (!field->file)
        return needs_file(load, "height_range", field->n_height_range > 0);
    const double *range = field->n_height_range > 0 ? field->height_range : (const double[]){0, 1};
    if (field->n_height_range > 0 && field->n_height_range != 2)
        return tl_fail_at(load->error, "height_range", "needs two numbers: the heights of black and of white");
    if (!(fabs(range[0]) <= MAX_HEIGHT && fabs(range[1]) <= MAX_HEIGHT))
        return tl_fail_at(load->error, "height_range", "is out of range; a height must be from %g to %g", -MAX_HEIGHT,
                          MAX_HEIGHT);
    return excludes_file(load, "columns", field->has_columns) && excludes_file(load, "rows", field->has_rows) &&
           excludes_file(load, "heights", field->n_heights > 0) && take_heights(load, field, range[0], range[1]);
}

static bool load_shape(loader *load, Tl__Shape *shape)
{
    switch (shape->kind_case) {
    case TL__SHAPE__KIND_HULL:
        return load_hull(load, shape->hull) || tl_fail_within(load->error, "hull");
    case TL__SHAPE__KIND_MESH:
        return load_mesh(load, shape->mesh) || tl_fail_within(load->error, "mesh");
    case TL__SHAPE__KIND_HEIGHTFIELD:
        return load_heightfield(load, shape) || tl_fail_within(load->error, "heightfield");
    default:
        return true;
    }
}

static bool load_body(loader *load, Tl__Body *body)
{
    for (size_t i = 0; i < body->n_shapes; i++)
        if (!load_shape(load, body->shapes[i]))
            return tl_fail_within(load->error, "shapes[%zu]", i);
    return true;
}

static bool load_bodies(loader *load, Tl__Body **bodies, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!load_body(load, bodies[i]))
            return tl_fail_within(load->error, "bodies[%zu]", i);
    return true;
}

static bool load_scene(loader *load, Tl__Scene *scene)
{
    for (size_t i = 0; i < scene->n_templates; i++)
        if (!load_bodies(load, scene->templates[i]->bodies, scene->templates[i]->n_bodies))
            return tl_fail_within(load->error, "templates[%zu]", i);
    if (!load_bodies(load, scene->bodies, scene->n_bodies))
        return false;
    for (size_t i = 0; i < scene->n_timeline; i++) {
        const Tl__Command *command = scene->timeline[i];
        if (command->action_case == TL__COMMAND__ACTION_SPAWN && command->spawn->kind_case == TL__SPAWN__KIND_BODY &&
            !load_body(load, command->spawn->body))
            return tl_fail_within(load->error, "timeline[%zu].spawn.body", i);
    }
    return true;
}

bool tl_shape_files_load(Tl__Scene *scene, const char *scene_path, tl_pool *pool, tl_error *error)
{
    loader load = {.scene = scene, .scene_path = scene_path, .pool = pool, .error = error};
    bool loaded = load_scene(&load, scene);
    for (size_t i = 0; i < load.count; i++) {
        tl_level_close(load.entries[i]->level);
        tl_height_image_free(&load.entries[i]->image);
    }
    free(load.entries);
    tl_names_free(&load.keys);
    tl_pool_free(&load.scratch);
    return loaded;
}
