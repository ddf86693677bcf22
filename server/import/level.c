#include "level.h"

#include <assimp/cimport.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <thrustline/physics/shapes.h>

#include "formats.h"
#include "node_pattern.h"

#define MAX_VERTICES (3 * (size_t)TL_MAX_TRIANGLES)

/* A scene may pick each of thousands of nodes by its name, and cannot afford a walk through all for each. */
struct tl_level {
    const struct aiScene *scene;
    tl_names names;                 /* Into `branches`, from 1. */
    const struct aiNode **branches; /* For each name, its node, or the root if several nodes have it. */
    size_t capacity;
    tl_pool pool;
};

/* In doubles, so that a chain of nodes rounds a vertex only once. The last column is the translation. */
typedef struct transform {
    double m[3][4];
} transform;

/* One use of a mesh by a node. */
typedef struct piece {
    const struct aiMesh *mesh;
    const char *node_name;
    transform place;
} piece;

typedef struct selection {
    const tl_level *level;
    tl_node_pattern pattern;
    piece *pieces;
    size_t count, capacity;
    size_t vertex_count, face_count;
} selection;

static const struct aiScene *import(const char *path, const char *bytes, size_t size, tl_error *error)
{
    const char *suffix = strrchr(path, '.');
    if (suffix && strcasecmp(suffix, ".glb") == 0)
        return tl_glb_read(path, bytes, size, error);
    if (suffix && strcasecmp(suffix, ".gltf") == 0)
        return tl_gltf_read(path, bytes, size, error);
    if (suffix && strcasecmp(suffix, ".obj") == 0)
        return tl_obj_read(bytes, size, error);
    tl_fail(error, "is not a .gltf, .glb or .obj file; export it as one of those");
    return NULL;
}

static void index_names(tl_level *level, const struct aiNode *node)
{
    char *rest = tl_pool_keep(&level->pool, node->mName.data);
    for (char *name = strtok_r(rest, "\t", &rest); name; name = strtok_r(NULL, "\t", &rest)) {
        uint32_t known = tl_names_find(&level->names, name), number = known ? known : (uint32_t)level->names.count + 1;
        level->branches = tl_reserve(level->branches, &level->capacity, number, sizeof(struct aiNode *));
        level->branches[number - 1] = known ? level->scene->mRootNode : node;
        tl_names_put(&level->names, name, number);
    }
    for (unsigned i = 0; i < node->mNumChildren; i++)
        index_names(level, node->mChildren[i]);
}

tl_level *tl_level_read(const char *path, const char *bytes, size_t size, tl_error *error)
{
    const struct aiScene *scene = import(path, bytes, size, error);
    if (!scene)
        return NULL;
    tl_level *level = tl_allocate(1, sizeof *level);
    level->scene = scene;
    if (scene->mRootNode)
        index_names(level, scene->mRootNode);
    return level;
}

void tl_level_close(tl_level *level)
{
    if (!level)
        return;
    aiReleaseImport(level->scene);
    tl_names_free(&level->names);
    tl_pool_free(&level->pool);
    free(level->branches);
    free(level);
}

static transform compose(const transform *outer, const struct aiMatrix4x4 *n)
{
    const double inner[3][4] = {
        {n->a1, n->a2, n->a3, n->a4}, {n->b1, n->b2, n->b3, n->b4}, {n->c1, n->c2, n->c3, n->c4}};
    transform both;
    for (int row = 0; row < 3; row++) {
        const double *o = outer->m[row];
        for (int column = 0; column < 4; column++)
            both.m[row][column] = o[0] * inner[0][column] + o[1] * inner[1][column] + o[2] * inner[2][column];
        both.m[row][3] += o[3];
    }
    return both;
}

static bool mirrors(const transform *place)
{
    const double *x = place->m[0];
    const double *y = place->m[1];
    const double *z = place->m[2];
    double determinant =
        x[0] * (y[1] * z[2] - y[2] * z[1]) + x[1] * (y[2] * z[0] - y[0] * z[2]) + x[2] * (y[0] * z[1] - y[1] * z[0]);
    return determinant < 0;
}

/* Assimp puts this above a glTF scene that has more than one root. */
static bool is_made_up(const struct aiNode *node)
{
    return !node->mParent && node->mNumChildren != 1 && node->mNumMeshes == 0 && strcmp(node->mName.data, "ROOT") == 0;
}

static void select_node(selection *found, const struct aiNode *node, const transform *parent, bool picked)
{
    transform place = compose(parent, &node->mTransformation);
    if (!is_made_up(node))
        picked = tl_node_pattern_picks(&found->pattern, node->mName.data, picked);
    for (unsigned i = 0; picked && i < node->mNumMeshes; i++) {
        const struct aiMesh *mesh = found->level->scene->mMeshes[node->mMeshes[i]];
        if (!(mesh->mPrimitiveTypes & aiPrimitiveType_TRIANGLE) || !mesh->mVertices)
            continue;
        found->pieces = tl_reserve(found->pieces, &found->capacity, found->count + 1, sizeof *found->pieces);
        found->pieces[found->count++] = (piece){mesh, node->mName.data, place};
        found->vertex_count += mesh->mNumVertices;
        found->face_count += mesh->mNumFaces;
    }
    for (unsigned i = 0; i < node->mNumChildren; i++)
        select_node(found, node->mChildren[i], &place, picked);
}

/* A node under which lies all that the pattern can pick. */
static const struct aiNode *branch_for(const tl_level *level, const char *nodes)
{
    uint32_t number = nodes && tl_node_pattern_is_name(nodes) ? tl_names_find(&level->names, nodes) : 0;
    return number ? level->branches[number - 1] : level->scene->mRootNode;
}

static transform place_of(const struct aiNode *node, double scale)
{
    if (!node)
        return (transform){{{scale, 0, 0, 0}, {0, scale, 0, 0}, {0, 0, scale, 0}}};
    transform parent = place_of(node->mParent, scale);
    return compose(&parent, &node->mTransformation);
}

static bool check_selection(const selection *found, tl_error *error)
{
    if (!tl_node_pattern_check(&found->pattern, error))
        return tl_fail_within(error, "nodes");
    if (found->face_count > TL_MAX_TRIANGLES || found->vertex_count > MAX_VERTICES)
        return tl_fail(error, "has %zu triangles on %zu vertices, and the most is %d on %zu; pick fewer with \"nodes\"",
                       found->face_count, found->vertex_count, TL_MAX_TRIANGLES, MAX_VERTICES);
    if (found->face_count > 0)
        return true;
    if (found->pattern.count == 0)
        return tl_fail(error, "has no triangles");
    tl_fail(error, "has no triangles in the nodes that this picks");
    return tl_fail_within(error, "nodes");
}

static bool append_vertices(const piece *part, Tl__Points *vertices, tl_error *error)
{
    for (unsigned i = 0; i < part->mesh->mNumVertices; i++) {
        struct aiVector3D v = part->mesh->mVertices[i];
        for (int axis = 0; axis < 3; axis++) {
            const double *row = part->place.m[axis];
            float placed = (float)(row[0] * v.x + row[1] * v.y + row[2] * v.z + row[3]);
            if (!isfinite(placed))
                return tl_fail(error, "node \"%.100s\" has a vertex that is not finite", part->node_name);
            vertices->xyz[vertices->n_xyz++] = placed;
        }
    }
    return true;
}

/* A mirror turns a triangle's back outward, and swapping two corners turns it again. */
static bool append_piece(const piece *part, tl_triangles *triangles, tl_error *error)
{
    static const int corners[2][3] = {{0, 1, 2}, {0, 2, 1}};
    const int *order = corners[mirrors(&part->place)];
    uint32_t first = (uint32_t)(triangles->vertices.n_xyz / 3);
    for (unsigned i = 0; i < part->mesh->mNumFaces; i++) {
        const struct aiFace *face = &part->mesh->mFaces[i];
        for (int corner = 0; face->mNumIndices == 3 && corner < 3; corner++) {
            unsigned index = face->mIndices[order[corner]];
            if (index >= part->mesh->mNumVertices)
                return tl_fail(error, "node \"%.100s\" has an index out of range", part->node_name);
            triangles->indices[triangles->index_count++] = first + index;
        }
    }
    return append_vertices(part, &triangles->vertices, error);
}

bool tl_level_gather(const tl_level *level, const char *nodes, double scale, tl_pool *pool, tl_triangles *triangles,
                     tl_error *error)
{
    selection found = {.level = level, .pattern = tl_node_pattern_parse(nodes)};
    const struct aiNode *branch = branch_for(level, nodes);
    if (branch) {
        transform parent = place_of(branch->mParent, scale);
        select_node(&found, branch, &parent, found.pattern.picks_by_default);
    }

    bool sound = check_selection(&found, error);
    if (sound) {
        *triangles = (tl_triangles){.vertices = TL__POINTS__INIT};
        triangles->vertices.xyz = tl_pool_allocate(pool, 3 * found.vertex_count, sizeof(float));
        triangles->indices = tl_pool_allocate(pool, 3 * found.face_count, sizeof(uint32_t));
    }
    for (size_t i = 0; sound && i < found.count; i++)
        sound = append_piece(&found.pieces[i], triangles, error);
    free(found.pieces);
    tl_node_pattern_free(&found.pattern);
    return sound;
}
