/* Meshes and hulls from glTF, GLB and OBJ. */
#define _GNU_SOURCE
#include <sys/stat.h>

#include "loading.h"

/* Half a unit square that faces up, and the same with an index past its end. */
static const struct {
    float vertices[9];
    uint32_t indices[6];
} buffer = {{0, 0, 0, 0, 0, 1, 1, 0, 0}, {0, 1, 2, 0, 1, 3}};

/* Mesh 0 is the triangle, 1 has the bad index too, and 2 is lines and points. */
static void describe_gltf(char json[static 2048], const char *uri, const char *rest)
{
    (void)snprintf(
        json, 2048,
        "{'asset': {'version': '2.0'}, 'scene': 0, 'buffers': [{%s 'byteLength': 60}],"
        "'bufferViews': [{'buffer': 0, 'byteLength': 36}, {'buffer': 0, 'byteOffset': 36, 'byteLength': 24}],"
        "'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 3, 'type': 'VEC3'},"
        "  {'bufferView': 1, 'componentType': 5125, 'count': 6, 'type': 'SCALAR'}],"
        "'images': [{'uri': 'missing.png'}], 'textures': [{'source': 0}],"
        "'materials': [{'emissiveTexture': {'index': 0}}],"
        "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'material': 0}]},"
        "  {'primitives': [{'attributes': {'POSITION': 0}, 'indices': 1}]},"
        "  {'primitives': [{'attributes': {'POSITION': 0}, 'mode': 3},"
        "    {'attributes': {'POSITION': 0}, 'mode': 0}]}], %s}",
        uri, rest);
    for (char *quote = strchr(json, '\''); quote; quote = strchr(quote, '\''))
        *quote = '"';
}

static void save_gltf(const char *rest)
{
    char json[2048];
    describe_gltf(json, "'uri': 'my%20level.bin',", rest);
    save("level.gltf", json);
    save_bytes("my level.bin", &buffer, sizeof buffer);
}

static size_t save_glb(const char *rest)
{
    struct {
        uint32_t header[5];
        char json[2048];
        uint32_t binary_header[2];
        char binary[sizeof buffer];
    } file = {{0x46546c67, 2, sizeof file, sizeof file.json, 0x4e4f534a}, "", {sizeof buffer, 0x4e4942}, ""};
    describe_gltf(file.json, "", rest);
    size_t length = strlen(file.json);
    memset(file.json + length, ' ', sizeof file.json - length);
    memcpy(file.binary, &buffer, sizeof buffer);
    save_bytes("level.glb", &file, sizeof file);
    return sizeof file;
}

static const float *corner(const Tl__Mesh *mesh, size_t index)
{
    assert_in_range(index, 0, mesh->n_indices - 1);
    return &mesh->vertices->xyz[3 * (size_t)mesh->indices[index]];
}

static void assert_corner(const Tl__Mesh *mesh, size_t index, double x, double y, double z)
{
    assert_near(corner(mesh, index)[0], x, 1e-5);
    assert_near(corner(mesh, index)[1], y, 1e-5);
    assert_near(corner(mesh, index)[2], z, 1e-5);
}

/* Seen from above, and negative if it faces down. */
static double area_of(const Tl__Mesh *mesh, size_t triangle)
{
    const float *a = corner(mesh, 3 * triangle);
    const float *b = corner(mesh, 3 * triangle + 1);
    const float *c = corner(mesh, 3 * triangle + 2);
    return ((b[2] - a[2]) * (c[0] - a[0]) - (b[0] - a[0]) * (c[2] - a[2])) / 2;
}

/* Every triangle must face up. */
static double floor_area(const char *shape)
{
    tl_scene_file file;
    const Tl__Mesh *mesh = open_shape(&file, shape)->mesh;
    double area = 0;
    for (size_t i = 0; i < mesh->n_indices / 3; i++) {
        assert_at_least(area_of(mesh, i), 0);
        area += area_of(mesh, i);
    }
    tl_scene_file_close(&file);
    return area;
}

static void test_nested_and_instanced_nodes_are_placed_and_scaled(void **state)
{
    (void)state;
    const char *nodes = "'scenes': [{'nodes': [0, 2]}], 'nodes': ["
                        "{'translation': [10, 0, 0], 'rotation': [0, 0.70710678, 0, 0.70710678], 'children': [1]},"
                        "{'translation': [1, 2, 0], 'scale': [3, 1, 1], 'mesh': 0},"
                        "{'matrix': [1,0,0,0, 0,1,0,0, 0,0,1,0, 0,-4,0,1], 'mesh': 0}]";
    save_gltf(nodes);
    save_glb(nodes);
    for (int binary = 0; binary < 2; binary++) {
        tl_scene_file file;
        const Tl__Mesh *mesh =
            open_shape(&file, binary ? "mesh: {file: level.glb, scale: 2}" : "mesh: {file: level.gltf, scale: 2}")
                ->mesh;
        assert_int_equal(mesh->n_indices, 6);
        /* A quarter turn about y takes x to -z, and z to x. */
        assert_corner(mesh, 0, 20, 4, -2);
        assert_corner(mesh, 1, 22, 4, -2);
        assert_corner(mesh, 2, 20, 4, -8);
        assert_corner(mesh, 5, 2, -8, 0);
        tl_scene_file_close(&file);
    }
}

static void test_mirrored_nodes_still_face_out(void **state)
{
    (void)state;
    save_gltf("'scenes': [{'nodes': [0]}], 'nodes': [{'scale': [-2, 1, 1], 'mesh': 0, 'children': [1, 2]},"
              "{'scale': [1, 1, -1], 'mesh': 0}, {'mesh': 0}]");
    assert_near(floor_area("mesh: {file: level.gltf}"), 3, 1e-6);
}

static void test_a_pattern_picks_nodes_with_what_is_below_them(void **state)
{
    (void)state;
    save_gltf(
        "'scenes': [{'nodes': [0, 3, 4]}], 'nodes': [{'name': 'house', 'children': [1, 2]},"
        "{'name': 'wall[1]', 'mesh': 0, 'scale': [2, 1, 1]}, {'name': 'lamp-deco', 'mesh': 0, 'scale': [4, 1, 1]},"
        "{'name': 'ROAD', 'mesh': 0, 'scale': [8, 1, 1]}, {'name': 'wire', 'mesh': 2}]");
    assert_near(floor_area("mesh: {file: level.gltf}"), 7, 0);
    assert_near(floor_area("mesh: {file: level.gltf, nodes: house}"), 3, 0);
    assert_near(floor_area("mesh: {file: level.gltf, nodes: 'RO*'}"), 4, 0);
    assert_near(floor_area("mesh: {file: level.gltf, nodes: 'wall[1]|ROAD'}"), 5, 0);
    assert_near(floor_area("mesh: {file: level.gltf, nodes: '!*-deco'}"), 5, 0);
    assert_near(floor_area("mesh: {file: level.gltf, nodes: 'house|!*-deco'}"), 1, 0);
    assert_refused("mesh: {file: level.gltf, nodes: 'ROAD|horse'}",
                   "mesh.nodes: level.gltf: no node matches \"horse\" (it has house, wall[1], lamp-deco, ROAD, wire)");
    assert_refused("mesh: {file: level.gltf, nodes: wire}", "mesh.nodes: level.gltf: has no triangles");
}

static void test_a_faulty_gltf_is_named(void **state)
{
    (void)state;
    const char *shape = "mesh: {file: level.gltf}";
    save_gltf("'scenes': [{'nodes': [0]}], 'nodes': [{'mesh': 1}]");
    assert_refused(shape, "mesh.file: level.gltf: has a face with an index out of range");
    save_gltf("'scenes': [{'nodes': [0]}], 'nodes': [{'mesh': 0}], 'extensionsUsed': ['EXT_mesh_gpu_instancing']");
    assert_refused(shape, "EXT_mesh_gpu_instancing");
    save_gltf("'scenes': [{'nodes': [0]}], 'nodes': [{'mesh': 0}]");
    assert_int_equal(truncate("my level.bin", 20), 0);
    assert_refused(shape, "truncated");
    assert_int_equal(unlink("my level.bin"), 0);
    assert_refused(shape, "level.gltf: its buffer my level.bin: No such file");
    assert_int_equal(truncate("level.gltf", 300), 0);
    assert_refused(shape, "truncated");

    for (off_t size = (off_t)save_glb("'scenes': [{'nodes': [0]}], 'nodes': [{'mesh': 0}]") - 1; size > 0; size /= 2) {
        assert_int_equal(truncate("level.glb", size), 0);
        assert_refused("mesh: {file: level.glb}", "level.glb: is truncated");
    }
}

/* One triangle of area 0.5, but for the keys in `changes`: of two equal keys, the later holds. */
static void save_changed_gltf(const char *changes)
{
    char rest[1024];
    (void)snprintf(rest, sizeof rest, "'scenes': [{'nodes': [0]}], 'nodes': [{'mesh': 0}], %s", changes);
    save_gltf(rest);
}

static void test_legal_gltf_that_assimp_cannot_take_as_it_is_reads_the_same(void **state)
{
    (void)state;
    const char *const changes[] = {
        "'skins': [{'joints': [1]}], 'nodes': [{'mesh': 0, 'skin': 0, 'children': [1]}, {}]",
        "'nodes': [{'mesh': 0, 'extras': [18446744073709551616, 'any JSON']}]",
        "'nodes': [{'children': [1.0]}, {'mesh': 0e0}]",
        "'meshes': [{'primitives': [{'attributes': {'NORMAL': 0}}, {'attributes': {'POSITION': 0}}]}]",
        ("'meshes': [{'primitives': [{'attributes': {'POSITION': 0, 'TEXCOORD_1': 0}, 'targets': [{'POSITION': 1}]}]}],"
         "'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 3, 'type': 'VEC3'},"
         "  {'componentType': 5126, 'count': 3, 'type': 'VEC3'}]"),
    };
    for (size_t i = 0; i < sizeof changes / sizeof *changes; i++) {
        save_changed_gltf(changes[i]);
        assert_near(floor_area("mesh: {file: level.gltf}"), 0.5, 0);
    }
    char marked[3 + 2048] = "\xef\xbb\xbf";
    describe_gltf(marked + 3, "'uri': 'my%20level.bin',", "'scenes': [{'nodes': [0]}], 'nodes': [{'mesh': 0}]");
    save("level.gltf", marked);
    assert_near(floor_area("mesh: {file: level.gltf}"), 0.5, 0);
}

static void test_damage_that_assimp_would_trust_is_refused(void **state)
{
    (void)state;
    const char *const cases[][2] = {
        {"'nodes': [{'children': [1, 1]}, {'mesh': 0}]", "nodes[1] has two parents"},
        {"'nodes': [{'children': [-1], 'mesh': 0}]", "a node that it does not have"},
        {"'asset': {'version': '1.0'}", "glTF 2"},
        {"'accessors': [{'bufferView': 0, 'componentType': 5122, 'count': 3, 'type': 'VEC3'}]", "three floats"},
        {"'accessors': [{'bufferView': 0, 'byteOffset': 4, 'componentType': 5126, 'count': 3, 'type': 'VEC3'}]",
         "runs past the end"},
        {"'accessors': [{'componentType': 5126, 'count': 3, 'type': 'VEC3', 'sparse': {'count': 1}}]",
         "runs past the end"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        save_changed_gltf(cases[i][0]);
        assert_refused("mesh: {file: level.gltf}", cases[i][1]);
    }
    save("level.gltf", "solid a\nfacet normal 0 1 0\nouter loop\nvertex 0 0 0\nvertex 0 0 1\nvertex 1 0 0\n"
                       "endloop\nendfacet\nendsolid a\n");
    assert_refused("mesh: {file: level.gltf}", "is not valid glTF");
}

static void save_chain_of_nodes(int count)
{
    char json[2048];
    describe_gltf(json, "'uri': 'my%20level.bin',", "'scenes': [{'nodes': [0]}], 'nodes': [");
    FILE *file = fopen("level.gltf", "w");
    (void)fprintf(file, "%.*s", (int)strlen(json) - 1, json);
    for (int i = 1; i < count; i++)
        (void)fprintf(file, "{\"children\": [%d]},", i);
    (void)fputs("{\"mesh\": 0}]}", file);
    assert_int_equal(fclose(file), 0);
}

static void test_a_gltf_cannot_nest_deep_enough_to_overflow_the_stack(void **state)
{
    (void)state;
    save_bytes("my level.bin", &buffer, sizeof buffer);
    save_chain_of_nodes(1000);
    assert_near(floor_area("mesh: {file: level.gltf}"), 0.5, 0);
    save_chain_of_nodes(1001);
    assert_refused("mesh: {file: level.gltf}", "nested more than 1000 deep");
    static char brackets[1 << 20];
    save_bytes("level.gltf", memset(brackets, '[', sizeof brackets), sizeof brackets);
    assert_refused("mesh: {file: level.gltf}", "depth");
}

static void test_an_obj_reads_the_same_however_it_is_written(void **state)
{
    (void)state;
    const char *spellings[] = {
        "v .5 0 0\nv .5 0 2\nv 1.5 0 2\nv 1.5 0 0\nv 9 9 9\nf 1 2 3 4",
        "\xef\xbb\xbfv 0.5 0 0\r\nv 0.5 0 2\r\nv 1.5 0 2\r\nv 1.5 0 0\r\nv 9 9 9\r\nf 1 2 3 4\r\n",
        "# C:\\levels\\\n  v 5e-1 0 0 # one\n\tv .5 0 2 1 1 1 1\nv +1.5 0 2\nv 1.5 0 0\n  f -4 -3 \\\n -2 -1 # two\n",
        "mtllib gone.mtl\rusemtl stone\rf 1/1/1 2//1 3/1 4\rv .5 0 0\rv .5 0 2\rv 1.5 0 2\rv 1.5 0 0\rl 1 3\rp 2\r",
    };
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++) {
        save("LEVEL.OBJ", spellings[i]);
        assert_near(floor_area("mesh: {file: LEVEL.OBJ}"), 2, 1e-6);
    }
}

static void test_a_concave_polygon_keeps_its_outline(void **state)
{
    (void)state;
    save("l.obj", "v 0 0 0\nv 0 0 2\nv 1 0 2\nv 1 0 1\nv 2 0 1\nv 2 0 0\nf 3 4 5 6 1 2\n");
    assert_near(floor_area("mesh: {file: l.obj}"), 3, 0);
}

static void test_an_objs_objects_and_groups_are_its_nodes(void **state)
{
    (void)state;
    save("level.obj", "v 0 0 0\nv 0 0 2\nv 1 0 0\nv 2 0 0\nv 4 0 0\nv 8 0 0\nf 1 2 6\n"
                      "o main hall \nf 1 2 3\no yard\ng grass\nf 1 2 4\no main hall\ng stone\nf 1 2 5\n");
    assert_near(floor_area("mesh: {file: level.obj, nodes: main hall}"), 5, 0);
    assert_near(floor_area("mesh: {file: level.obj, nodes: yard}"), 2, 0);
    assert_near(floor_area("mesh: {file: level.obj, nodes: 'main*|!stone'}"), 1, 0);
    assert_refused("mesh: {file: level.obj, nodes: '*.obj'}", "(it has default, main hall, yard, grass, stone)");
}

static void test_a_faulty_obj_is_named_with_its_line(void **state)
{
    (void)state;
    const char *cases[][2] = {
        {"f 1 2 4\n", "line 4: the index 4 is out of range"},
        {"f 1 2 0\n", "line 4: \"0\" is an index out of range"},
        {"f 1 2 -4\n", "line 4: \"-4\" is an index out of range"},
        {"f 1 2 3\nf 1 2", "line 5: a face needs three corners; the file is truncated"},
        {"v 1 2", "line 4: a vertex needs three coordinates; the file is truncated"},
        {"v 1,5 2 3\n", "line 4: \"1,5\" is not a finite number"},
        {"v nan 2 3\n", "line 4: \"nan\" is not a finite number"},
        {"l 1 2\n", "has no faces"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char text[128];
        (void)snprintf(text, sizeof text, "v 0 0 0\nv 0 0 1\nv 1 0 0\n%s", cases[i][0]);
        save("level.obj", text);
        assert_refused("mesh: {file: level.obj}", cases[i][1]);
    }
}

static void test_a_file_that_cannot_be_read_is_named(void **state)
{
    (void)state;
    assert_refused("mesh: {file: gone.glb}", "mesh.file: gone.glb: No such file");
    assert_refused("hull: {file: .}", "hull.file: .: Is a directory");
    assert_refused("mesh: {file: scene.yaml}", "is not a .gltf, .glb or .obj file");
    assert_int_equal(mkfifo("pipe.obj", 0600), 0);
    assert_refused("mesh: {file: pipe.obj}", "is not a regular file");
    save("level.glb", "version https://git-lfs.github.com/spec/v1\n");
    assert_refused("mesh: {file: level.glb}", "Git LFS");
    save("level.glb", "");
    assert_refused("mesh: {file: level.glb}", "is empty");
    assert_int_equal(truncate("level.glb", (1 << 30) + 1), 0);
    assert_refused("mesh: {file: level.glb}", "larger than the limit");
}

static void test_keys_that_would_be_ignored_are_refused(void **state)
{
    (void)state;
    assert_refused("mesh: {file: a.obj, indices: [0, 1, 2]}", "mesh.indices: comes from the \"file\"");
    assert_refused("hull: {points: [[0, 0, 0]], scale: 2}", "hull.scale: applies only to a \"file\"");
    assert_refused("mesh: {file: a.obj, scale: -1}", "mesh.scale: -1 is out of range");
}

static void test_a_file_beside_the_scene_is_shared_by_every_use(void **state)
{
    (void)state;
    assert_int_equal(mkdir("game", 0700), 0);
    save("game/rock.obj", "v 0 0 0\nv 0 0 1\nv 1 0 0\nv 0 1 0\nf 1 2 3\nf 1 4 2\n");
    save("game/scene.yaml", "templates: [{bodies: [{shapes: [&rock {hull: {file: rock.obj}}]}]}]\n"
                            "bodies: [{shapes: [*rock, {hull: {file: rock.obj, scale: 2}}]}]\n"
                            "timeline: [{spawn: {body: {shapes: [{mesh: {file: ../game/rock.obj}}]}}}]");
    tl_scene_file file;
    open_path(&file, "game/scene.yaml");
    const Tl__Points *points = file.scene->templates[0]->bodies[0]->shapes[0]->hull->points;
    assert_int_equal(points->n_xyz, 4 * 3);
    assert_ptr_equal(file.scene->bodies[0]->shapes[0]->hull->points->xyz, points->xyz);
    assert_ptr_equal(file.scene->timeline[0]->spawn->body->shapes[0]->mesh->vertices->xyz, points->xyz);
    assert_near(file.scene->bodies[0]->shapes[1]->hull->points->xyz[5], 2, 0);
    tl_scene_file_close(&file);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(test_nested_and_instanced_nodes_are_placed_and_scaled),
        scratch_test(test_mirrored_nodes_still_face_out),
        scratch_test(test_a_pattern_picks_nodes_with_what_is_below_them),
        scratch_test(test_a_faulty_gltf_is_named),
        scratch_test(test_legal_gltf_that_assimp_cannot_take_as_it_is_reads_the_same),
        scratch_test(test_damage_that_assimp_would_trust_is_refused),
        scratch_test(test_a_gltf_cannot_nest_deep_enough_to_overflow_the_stack),
        scratch_test(test_an_obj_reads_the_same_however_it_is_written),
        scratch_test(test_a_concave_polygon_keeps_its_outline),
        scratch_test(test_an_objs_objects_and_groups_are_its_nodes),
        scratch_test(test_a_faulty_obj_is_named_with_its_line),
        scratch_test(test_a_file_that_cannot_be_read_is_named),
        scratch_test(test_keys_that_would_be_ignored_are_refused),
        scratch_test(test_a_file_beside_the_scene_is_shared_by_every_use),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
