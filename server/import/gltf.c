#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <endian.h>
#include <inttypes.h>
#include <string.h>

#include "formats.h"
#include "gltf_io.h"

typedef struct glb_header {
    char magic[4];
    uint32_t version, size;
    uint32_t json_size, json_type;
} glb_header;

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
    const struct aiScene *scene = aiImportFileEx(files.name, aiProcess_Triangulate, &io);
    aiDetachLogStream(&log);
    tl_gltf_close_all(&files);

    if (bad_indices)
        tl_fail(error, "has a face with an index out of range");
    else if (files.failed)
        *error = files.failure;
    else if (!scene && strstr(aiGetErrorString(), "No suitable reader"))
        tl_fail(error, "is not valid glTF: it is truncated, damaged or something else");
    else if (!scene && strstr(aiGetErrorString(), "byteLength exceeds"))
        tl_fail(error, "has a buffer that is shorter than it says; its .bin file may be truncated");
    else if (!scene)
        tl_fail(error, "%s", aiGetErrorString());
    else
        return scene;
    aiReleaseImport(scene);
    return NULL;
}

const struct aiScene *tl_gltf_read(const char *path, const char *bytes, size_t size, tl_error *error)
{
    return check_extensions(bytes, size, error)
               ? import((tl_gltf_files){.name = "level.gltf", path, bytes, size}, error)
               : NULL;
}

static bool check_glb(const char *bytes, size_t size, tl_error *error)
{
    glb_header header;
    if (strncmp(bytes, "glTF", size < sizeof header.magic ? size : sizeof header.magic) != 0)
        return tl_fail(error, "is not a GLB file");
    if (size < sizeof header)
        return tl_fail(error, "is truncated: it ends at byte %zu, within its header", size);
    memcpy(&header, bytes, sizeof header);
    if (size < le32toh(header.size))
        return tl_fail(error, "is truncated: it ends at byte %zu of %" PRIu32, size, le32toh(header.size));
    if (le32toh(header.json_size) > size - sizeof header)
        return tl_fail(error, "is damaged: its JSON runs past its end");
    return check_extensions(bytes + sizeof header, le32toh(header.json_size), error);
}

const struct aiScene *tl_glb_read(const char *path, const char *bytes, size_t size, tl_error *error)
{
    return check_glb(bytes, size, error) ? import((tl_gltf_files){.name = "level.glb", path, bytes, size}, error)
                                         : NULL;
}
