/* Assimp skips a vertex that is indented, starts a file after a byte order mark, has an alpha or is spelled ".5", and
 * so shifts every index after it. It also cuts an object's name at a space. It is therefore given a plain copy of the
 * file, with only its vertices, faces and names, and faults are found here, where they have a line. */
#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <thrustline/physics/shapes.h>

#include "formats.h"
#include "proto/text.h"

#define BLANKS " \t"
#define LINE_ENDS "\r\n"

enum { MAX_NAME = 400, MAX_QUOTED = 40 };

/* The time that assimp takes to split a polygon grows with the square of its corners. */
enum { MAX_CORNERS = 10000 };

typedef struct span {
    const char *text;
    int length;
} span;

typedef struct copier {
    const char *at;
    size_t line;
    FILE *plain;
    span object, group;
    bool names_written;
    size_t triangle_count;
    long vertex_count;
    long highest_index; /* A face may come before its vertices. */
    size_t highest_line;
    tl_error *error;
} copier;

static span clip(const char *text, size_t length, size_t most)
{
    return (span){text, (int)(length < most ? length : most)};
}

static void next_line(copier *copy)
{
    copy->at += strcspn(copy->at, LINE_ENDS);
    copy->at += *copy->at == '\r';
    copy->at += *copy->at == '\n';
    copy->line++;
}

/* Empty at the end of the statement, which a backslash carries over to the next line. */
static span next_word(copier *copy)
{
    copy->at += strspn(copy->at, BLANKS);
    while (*copy->at == '\\') {
        next_line(copy);
        copy->at += strspn(copy->at, BLANKS);
    }
    size_t length = strcspn(copy->at, BLANKS LINE_ENDS "#\\");
    copy->at += length;
    return clip(copy->at - length, length, INT_MAX);
}

static bool refuse_word(const copier *copy, span word, const char *cause)
{
    word = clip(word.text, (size_t)word.length, MAX_QUOTED);
    return tl_fail(copy->error, "line %zu: \"%.*s\" %s", copy->line, word.length, word.text, cause);
}

static bool refuse_count(const copier *copy, const char *cause)
{
    return tl_fail(copy->error, "line %zu: %s%s", copy->line, cause, *copy->at ? "" : "; the file is truncated");
}

static bool copy_vertex(copier *copy)
{
    float xyz[3];
    for (int i = 0; i < 3; i++) {
        span word = next_word(copy);
        if (word.length == 0)
            return refuse_count(copy, "a vertex needs three coordinates");
        char *end;
        xyz[i] = strtof(word.text, &end);
        if (end != copy->at || !isfinite(xyz[i]))
            return refuse_word(copy, word, "is not a finite number");
    }
    (void)fprintf(copy->plain, "v %.9g %.9g %.9g\n", xyz[0], xyz[1], xyz[2]);
    copy->vertex_count++;
    return true;
}

static bool copy_corner(copier *copy, span word)
{
    char *end;
    long index = strtol(word.text, &end, 10);
    if (end == word.text || (end != copy->at && *end != '/'))
        return refuse_word(copy, word, "is not an index");
    if (index < 0)
        index += copy->vertex_count + 1;
    if (index <= 0)
        return refuse_word(copy, word, "is an index out of range");
    if (index > copy->highest_index) {
        copy->highest_index = index;
        copy->highest_line = copy->line;
    }
    (void)fprintf(copy->plain, " %ld", index);
    return true;
}

static bool count_face(copier *copy, size_t corners)
{
    if (corners < 3)
        return refuse_count(copy, "a face needs three corners");
    if (corners > MAX_CORNERS)
        return tl_fail(copy->error, "line %zu: a face has %zu corners, and the most is %d; export it as triangles",
                       copy->line, corners, MAX_CORNERS);
    copy->triangle_count += corners - 2;
    return copy->triangle_count <= TL_MAX_TRIANGLES ||
           tl_fail(copy->error, "has more than %d triangles; export only what collides", TL_MAX_TRIANGLES);
}

static bool copy_face(copier *copy)
{
    if (!copy->names_written) {
        span group = copy->object.length || copy->group.length ? copy->group : clip("default", 7, MAX_NAME);
        (void)fprintf(copy->plain, "g %.*s\t%.*s\t\n", copy->object.length, copy->object.text, group.length,
                      group.text);
    }
    copy->names_written = true;
    (void)fputc('f', copy->plain);
    size_t corners = 0;
    for (span word = next_word(copy); word.length > 0; word = next_word(copy), corners++)
        if (!copy_corner(copy, word))
            return false;
    (void)fputc('\n', copy->plain);
    return count_face(copy, corners);
}

static span read_name(copier *copy)
{
    const char *name = copy->at + strspn(copy->at, BLANKS);
    size_t length = strcspn(name, LINE_ENDS);
    while (length > 0 && strchr(BLANKS, name[length - 1]))
        length--;
    copy->names_written = false;
    return clip(name, length, MAX_NAME);
}

static bool copy_statement(copier *copy)
{
    span keyword = next_word(copy);
    switch (keyword.length == 1 ? *keyword.text : 0) {
    case 'v':
        return copy_vertex(copy);
    case 'f':
        return copy_face(copy);
    case 'o':
        copy->object = read_name(copy);
        copy->group.length = 0;
        return true;
    case 'g':
        copy->group = read_name(copy);
        return true;
    default:
        return true;
    }
}

static bool copy_file(const char *text, size_t size, FILE *plain, tl_error *error)
{
    if (strlen(text) < size)
        return tl_fail(error, "is not an OBJ file in ASCII or UTF-8");
    copier copy = {.line = 1, .plain = plain, .object.text = "", .group.text = "", .error = error};
    for (copy.at = tl_text_after_mark(text); *copy.at; next_line(&copy))
        if (!copy_statement(&copy))
            return false;
    if (copy.highest_index > copy.vertex_count)
        return tl_fail(error, "line %zu: the index %ld is out of range; there are %ld vertices", copy.highest_line,
                       copy.highest_index, copy.vertex_count);
    return copy.triangle_count > 0 || tl_fail(error, "has no faces");
}

const struct aiScene *tl_obj_read(const char *bytes, size_t size, tl_error *error)
{
    char *text = NULL;
    size_t length = 0;
    FILE *plain = open_memstream(&text, &length);
    if (!plain)
        abort();
    bool copied = copy_file(bytes, size, plain, error);
    if (fclose(plain) != 0 || length > UINT_MAX)
        copied = tl_fail(error, "is too large");

    const struct aiScene *scene = NULL;
    if (copied) {
        scene = aiImportFileFromMemory(text, (unsigned)length, aiProcess_Triangulate | aiProcess_JoinIdenticalVertices,
                                       "obj");
        if (scene)
            scene->mRootNode->mName = (struct aiString){0}; /* Assimp makes one up. */
        else
            tl_fail(error, "%s", aiGetErrorString());
    }
    free(text);
    return scene;
}
