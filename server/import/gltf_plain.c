#include "gltf_plain.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <thrustline/physics/shapes.h>

#include "proto/memory.h"

/* The specification's numbers. */
enum { TRIANGLES = 4, UNSIGNED_BYTE = 5121, UNSIGNED_SHORT = 5123, FLOAT = 5126 };

#define JSON(...) #__VA_ARGS__

/* The keys that stay. The object under a key stands for each item, if the file has a list there. */
// clang-format off
static const char outline_text[] = JSON({
    "asset": {"version": 0},
    "extensionsUsed": 0,
    "scene": 0,
    "scenes": {"nodes": 0},
    "nodes": {"name": 0, "children": 0, "mesh": 0, "matrix": 0, "translation": 0, "rotation": 0, "scale": 0},
    "meshes": {"primitives": {
        "attributes": {"POSITION": 0}, "indices": 0, "mode": 0,
        "extensions": {"KHR_draco_mesh_compression": {"bufferView": 0, "attributes": {"POSITION": 0}}}}},
    "accessors": {
        "bufferView": 0, "byteOffset": 0, "componentType": 0, "count": 0, "type": 0,
        "sparse": {"count": 0, "indices": {"bufferView": 0, "byteOffset": 0, "componentType": 0},
                   "values": {"bufferView": 0, "byteOffset": 0}}},
    "bufferViews": {"buffer": 0, "byteOffset": 0, "byteLength": 0, "byteStride": 0},
    "buffers": {"uri": 0, "byteLength": 0}
});
// clang-format on

/* An index may be written as 3.0, which assimp would refuse or pass over. */
static json_t *copy_outlined(json_t *value, json_t *outline)
{
    double number = json_real_value(value);
    if (json_is_real(value) && number == floor(number) && fabs(number) < 0x1p53)
        return json_integer((json_int_t)number);
    if (!json_is_array(value) && !json_is_object(value))
        return json_incref(value);

    json_t *copy = json_is_array(value) ? json_array() : json_object();
    for (size_t i = 0; i < json_array_size(value); i++)
        json_array_append_new(copy, copy_outlined(json_array_get(value, i), outline));
    for (void *at = json_object_iter(outline); at; at = json_object_iter_next(outline, at)) {
        json_t *member = json_object_get(value, json_object_iter_key(at));
        if (member)
            json_object_set_new(copy, json_object_iter_key(at), copy_outlined(member, json_object_iter_value(at)));
    }
    return copy;
}

static double number_at(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

static bool has_text(const json_t *object, const char *key, const char *start)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text && strncmp(text, start, strlen(start)) == 0;
}

/* The item of one of the file's lists, or NULL. */
static json_t *item_of(const json_t *gltf, const char *list, const json_t *index)
{
    return json_is_integer(index) ? json_array_get(json_object_get(gltf, list), (size_t)json_integer_value(index))
                                  : NULL;
}

/* Nodes */

/* Assimp walks them by recursion, and copies a node for each way that leads to it. */
static bool check_nodes(const json_t *gltf, const json_t *indices, int depth, bool *is_reached, tl_error *error)
{
    for (size_t i = 0; i < json_array_size(indices); i++) {
        const json_t *node = item_of(gltf, "nodes", json_array_get(indices, i));
        json_int_t index = json_integer_value(json_array_get(indices, i));
        if (!node)
            return tl_fail(error, "is damaged: it refers to a node that it does not have");
        if (is_reached[index])
            return tl_fail(error, "is damaged: nodes[%lld] has two parents, or lies below itself", index);
        if (depth == TL_GLTF_MAX_DEPTH)
            return tl_fail(error, "has nodes that are nested more than %d deep", TL_GLTF_MAX_DEPTH);
        is_reached[index] = true;
        if (!check_nodes(gltf, json_object_get(node, "children"), depth + 1, is_reached, error))
            return false;
    }
    return true;
}

static bool check_scene(const json_t *gltf, tl_error *error)
{
    const json_t *chosen = json_object_get(gltf, "scene");
    const json_t *scene = chosen ? item_of(gltf, "scenes", chosen) : json_array_get(json_object_get(gltf, "scenes"), 0);
    if (!scene)
        return tl_fail(error, "has no scene");
    bool *is_reached = tl_allocate(json_array_size(json_object_get(gltf, "nodes")), sizeof *is_reached);
    bool sound = check_nodes(gltf, json_object_get(scene, "nodes"), 0, is_reached, error);
    free(is_reached);
    return sound;
}

/* Meshes */

static double component_size(const json_t *user)
{
    double type = number_at(user, "componentType");
    return type <= UNSIGNED_BYTE ? 1 : type <= UNSIGNED_SHORT ? 2 : 4;
}

/* Whether the buffer view that `user` names holds that many items from the user's offset on. */
static bool view_holds(const json_t *gltf, const json_t *user, double count, double item_size)
{
    const json_t *view = item_of(gltf, "bufferViews", json_object_get(user, "bufferView"));
    double stride = fmax(number_at(view, "byteStride"), item_size);
    return view && number_at(user, "byteOffset") + (count - 1) * stride + item_size <= number_at(view, "byteLength");
}

static bool lies_in_its_views(const json_t *gltf, const json_t *accessor, int components)
{
    double size = components * component_size(accessor);
    if (json_object_get(accessor, "bufferView") && !view_holds(gltf, accessor, number_at(accessor, "count"), size))
        return false;
    const json_t *sparse = json_object_get(accessor, "sparse"), *indices = json_object_get(sparse, "indices");
    double count = number_at(sparse, "count");
    return !sparse || (count >= 1 && view_holds(gltf, indices, count, component_size(indices)) &&
                       view_holds(gltf, json_object_get(sparse, "values"), count, size));
}

static const json_t *positions_of(const json_t *gltf, const json_t *primitive)
{
    return item_of(gltf, "accessors", json_object_get(json_object_get(primitive, "attributes"), "POSITION"));
}

/* Keeps the primitive if it has a triangle. */
static bool sift_primitive(const json_t *gltf, json_t *primitive, json_t *kept, tl_error *error)
{
    const json_t *position = json_object_get(json_object_get(primitive, "attributes"), "POSITION");
    if (!position || (json_object_get(primitive, "mode") && number_at(primitive, "mode") < TRIANGLES))
        return true;
    const json_t *vertices = positions_of(gltf, primitive);
    const json_t *indices = item_of(gltf, "accessors", json_object_get(primitive, "indices"));
    if (number_at(vertices, "componentType") != FLOAT || !has_text(vertices, "type", "VEC3"))
        return tl_fail(error, "is damaged: a mesh's positions are not three floats each");
    if (!lies_in_its_views(gltf, vertices, 3) || !lies_in_its_views(gltf, indices, 1))
        return tl_fail(error, "is damaged: a mesh's data runs past the end of its buffer view");
    if (number_at(indices ? indices : vertices, "count") >= 3)
        json_array_append(kept, primitive);
    return true;
}

static bool sift_meshes(const json_t *gltf, tl_error *error)
{
    const json_t *meshes = json_object_get(gltf, "meshes");
    bool sound = true;
    for (size_t i = 0; sound && i < json_array_size(meshes); i++) {
        json_t *mesh = json_array_get(meshes, i), *all = json_object_get(mesh, "primitives"), *kept = json_array();
        for (size_t j = 0; sound && j < json_array_size(all); j++)
            sound = sift_primitive(gltf, json_array_get(all, j), kept, error);
        json_object_set_new(mesh, "primitives", kept);
    }
    return sound;
}

/* Assimp unpacks every mesh in full, though many may share their data, and a sparse accessor needs next to none. */
static bool check_size(const json_t *gltf, tl_error *error)
{
    const json_t *meshes = json_object_get(gltf, "meshes");
    double vertex_count = 0, triangle_count = 0;
    for (size_t i = 0; i < json_array_size(meshes); i++) {
        const json_t *primitives = json_object_get(json_array_get(meshes, i), "primitives");
        for (size_t j = 0; j < json_array_size(primitives); j++) {
            const json_t *primitive = json_array_get(primitives, j), *vertices = positions_of(gltf, primitive);
            const json_t *indices = item_of(gltf, "accessors", json_object_get(primitive, "indices"));
            double corners = number_at(indices ? indices : vertices, "count");
            vertex_count += fabs(number_at(vertices, "count"));
            triangle_count += number_at(primitive, "mode") > TRIANGLES ? corners - 2 : floor(corners / 3);
        }
    }
    return (triangle_count <= TL_MAX_TRIANGLES && vertex_count <= 3.0 * TL_MAX_TRIANGLES) ||
           tl_fail(error, "has %.0f triangles on %.0f vertices, and the most is %d on %d; export only what collides",
                   triangle_count, vertex_count, TL_MAX_TRIANGLES, 3 * TL_MAX_TRIANGLES);
}

/* The file */

/* Assimp would try each of its other readers on anything else. */
static bool check_version(const json_t *gltf, tl_error *error)
{
    return has_text(json_object_get(gltf, "asset"), "version", "2.") ||
           tl_fail(error, "does not say that it is glTF 2; export it as that");
}

/* A byte order mark may come before the JSON, and a GLB's padding after it. */
static json_t *read_outlined(const char *json, size_t size, tl_error *error)
{
    size_t mark = size >= 3 && memcmp(json, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    json_error_t fault;
    json_t *whole =
        json_loadb(json + mark, size - mark, JSON_DISABLE_EOF_CHECK | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &fault);
    if (!whole) {
        tl_fail(error, "is not valid glTF: it is truncated, damaged or something else (line %d: %s)", fault.line,
                fault.text);
        return NULL;
    }
    json_t *outline = json_loads(outline_text, 0, NULL), *gltf = copy_outlined(whole, outline);
    json_decref(outline);
    json_decref(whole);
    return gltf;
}

char *tl_gltf_make_plain(const char *json, size_t size, const char *own_buffer, tl_error *error)
{
    json_t *gltf = read_outlined(json, size, error);
    char *plain = NULL;
    if (gltf && check_version(gltf, error) && check_scene(gltf, error) && sift_meshes(gltf, error) &&
        check_size(gltf, error)) {
        json_t *first = json_array_get(json_object_get(gltf, "buffers"), 0);
        if (own_buffer && !json_object_get(first, "uri"))
            json_object_set_new(first, "uri", json_string(own_buffer));
        plain = json_dumps(gltf, JSON_COMPACT);
        if (!plain)
            tl_fail(error, "is too large for the memory that is left");
    }
    json_decref(gltf);
    return plain;
}
