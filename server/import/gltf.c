#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <endian.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "formats.h"
#include "gltf_io.h"
#include "gltf_plain.h"

typedef struct glb_header {
    char magic[4];
    uint32_t version, size;
    uint32_t json_size, json_type;
} glb_header;

typedef struct chunk_header {
    uint32_t size;
    char type[4];
} chunk_header;

/* Assimp passes over these, and would give triangles in the wrong places. */
static bool check_extensions(const char *json, size_t size, tl_error *error)
{
    static const char *const unread[] = {"\"EXT_mesh_gpu_instancing\"", "\"EXT_meshopt_compression\"",
                                         "\"KHR_meshopt_compression\"", "\"KHR_mesh_quantization\""};
    for (size_t i = 0; i < sizeof unread / sizeof *unread; i++)
        if (memmem(json, size, unread[i], strlen(unread[i])))
            return tl_fail(error, "uses the extension %s, which is not supported; export it without", unread[i]);
    return true;
}

/* Assimp drops a face with a bad index, and only its log tells of the hole. */
static void listen_for_bad_indices(const char *line, char *heard)
{
    if (strstr(line, "out-of-range indices"))
        *heard = true;
}

static const struct aiScene *import(tl_gltf_files files, tl_error *error)
{
    char bad_indices = false;
    struct aiLogStream log = {listen_for_bad_indices, &bad_indices};
    aiAttachLogStream(&log);
    struct aiFileIO io = tl_gltf_io(&files);
    const struct aiScene *scene = aiImportFileEx(TL_GLTF_JSON_NAME, aiProcess_Triangulate, &io);
    aiDetachLogStream(&log);
    tl_gltf_close_all(&files);

    if (bad_indices)
        tl_fail(error, "has a face with an index out of range");
    else if (files.failed)
        *error = files.failure;
    else if (!scene && strstr(aiGetErrorString(), "byteLength exceeds"))
        tl_fail(error, "has a buffer that is shorter than it says; its .bin file may be truncated");
    else if (!scene)
        tl_fail(error, "%s", aiGetErrorString());
    else
        return scene;
    aiReleaseImport(scene);
    return NULL;
}

static const struct aiScene *read_plainly(const char *path, tl_gltf_bytes json, tl_gltf_bytes binary, tl_error *error)
{
    if (!check_extensions(json.data, json.size, error))
        return NULL;
    char *plain = tl_gltf_make_plain(json.data, json.size, binary.data ? TL_GLTF_BINARY_NAME : NULL, error);
    if (!plain)
        return NULL;
    const struct aiScene *scene =
        import((tl_gltf_files){.path = path, .json = {plain, strlen(plain)}, .binary = binary}, error);
    free(plain);
    return scene;
}

const struct aiScene *tl_gltf_read(const char *path, const char *bytes, size_t size, tl_error *error)
{
    return read_plainly(path, (tl_gltf_bytes){bytes, size}, (tl_gltf_bytes){0}, error);
}

static bool find_json(const char *bytes, size_t size, tl_gltf_bytes *json, tl_error *error)
{
    glb_header header;
    if (strncmp(bytes, "glTF", size < sizeof header.magic ? size : sizeof header.magic) != 0)
        return tl_fail(error, "is not a GLB file");
    if (size < sizeof header)
        return tl_fail(error, "is truncated: it ends at byte %zu, within its header", size);
    memcpy(&header, bytes, sizeof header);
    if (size < le32toh(header.size))
        return tl_fail(error, "is truncated: it ends at byte %zu of %" PRIu32, size, le32toh(header.size));
    *json = (tl_gltf_bytes){bytes + sizeof header, le32toh(header.json_size)};
    return json->size <= size - sizeof header || tl_fail(error, "is damaged: its JSON runs past its end");
}

/* The chunk after the JSON, if that is the binary one. Chunks start at multiples of four. */
static bool find_binary(const char *bytes, size_t size, size_t json_size, tl_gltf_bytes *binary, tl_error *error)
{
    chunk_header header;
    size_t start = sizeof(glb_header) + (json_size + 3) / 4 * 4 + sizeof header;
    if (start > size)
        return true;
    memcpy(&header, bytes + start - sizeof header, sizeof header);
    if (memcmp(header.type, "BIN", sizeof header.type) == 0)
        *binary = (tl_gltf_bytes){bytes + start, le32toh(header.size)};
    return binary->size <= size - start || tl_fail(error, "is damaged: its buffer runs past its end");
}

const struct aiScene *tl_glb_read(const char *path, const char *bytes, size_t size, tl_error *error)
{
    tl_gltf_bytes json = {"", 0}, binary = {0};
    return find_json(bytes, size, &json, error) && find_binary(bytes, size, json.size, &binary, error)
               ? read_plainly(path, json, binary, error)
               : NULL;
}
