/* An OBJ file. Its first line is also the pattern that picks its nodes. */
#include "level.h"

#include <string.h>

#include "fuzz.h"

static void try_level(const char *text, size_t size, tl_pool *pool)
{
    tl_error error = {0};
    tl_level *level = tl_level_read("level.obj", text, size, &error);
    const char *nodes = text[0] == '#' ? tl_pool_copy_text(pool, text + 1, strcspn(text + 1, "\n")) : NULL;
    tl_triangles triangles = {0};
    if (!level || !tl_level_gather(level, nodes, 2, pool, &triangles, &error))
        require_explained(&error);
    else
        for (size_t i = 0; i < triangles.index_count; i++)
            REQUIRE(triangles.indices[i] < triangles.vertices.n_xyz / 3);
    tl_level_close(level);
}

static void sow(tl_pool *pool)
{
    (void)pool;
    add_text_seeds(
        WORDS("\xef\xbb\xbfv 0 0 0\r\nv 1 0 0 1\r\n v .5 \\\r\n1e0 0\r\nf -1 -2/1 -3//1\r\n",
              "#wa*, !*door\no wall\nv 0 0 0\nv 2 0 0\nv 1 1 0\nv 2 2 0\nv 0 2 0\nf 1 2 3 4 5\ng a door\nf 1 2 3\n"));
}

const fuzz_target target = {
    .try_bytes = try_level,
    .words =
        WORDS("\nv 1 2 3", "\nf 1 2 3", "\no ", "\ng ", " 4", " -1", "1e38", "nan", "9223372036854775807", "[a-z]"),
    .sow = sow,
};
