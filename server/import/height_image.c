#include "height_image.h"

#include <stb_image.h>
#include <stdlib.h>
#include <string.h>
#include <thrustline/physics/shapes.h>

/* A PGM's header ends with the value that is white, after the width and the height. */
static long white_of_pgm(const char *text)
{
    long number = 0;
    text += strlen("P5");
    for (int i = 0; i < 3; i++) {
        for (text += strspn(text, " \t\r\n\v\f"); *text == '#'; text += strspn(text, " \t\r\n\v\f"))
            text += strcspn(text, "\r\n");
        number = strtol(text, (char **)&text, 10);
    }
    return number;
}

static bool check_header(const stbi_uc *bytes, int size, tl_error *error)
{
    int columns;
    int rows;
    bool is_png = strncmp((const char *)bytes, "\x89PNG", 4) == 0;
    if (!stbi_info_from_memory(bytes, size, &columns, &rows, &(int){0}))
        return is_png ? tl_fail(error, "is truncated, damaged or far too large; the most is %d pixels", TL_MAX_SAMPLES)
                      : tl_fail(error, "is not a PNG, PGM, TGA, BMP or JPEG image");
    /* stb_image would swap a PGM's bytes, and squeeze an HDR's values into 8 bits. */
    if (!is_png && (stbi_is_16_bit_from_memory(bytes, size) || stbi_is_hdr_from_memory(bytes, size)))
        return tl_fail(error, "has more than 8 bits a sample and is not a PNG; save it as a 16-bit PNG");
    /* It would also take 255 for white, whatever a PGM says. */
    if (bytes[0] == 'P' && (bytes[1] == '5' || bytes[1] == '6') && white_of_pgm((const char *)bytes) != UINT8_MAX)
        return tl_fail(error, "is truncated, or has a value other than 255 for white; save it as a PNG");
    long long samples = llabs((long long)columns * rows); /* A BMP may count its rows as negative. */
    if (columns < 2 || samples < 2LL * columns || samples > TL_MAX_SAMPLES)
        return tl_fail(error, "is %d by %lld pixels; a heightfield needs at least 2 by 2, and at most %d in all",
                       columns, llabs(rows), TL_MAX_SAMPLES);
    return true;
}

/* Colors stand for heights in many ways, and their brightness is none of them. Alpha is ignored. */
static bool keep_gray(tl_height_image *image, size_t channels, tl_error *error)
{
    for (size_t i = 0; i < (size_t)image->columns * image->rows; i++) {
        const uint16_t *pixel = &image->samples[i * channels];
        if (channels >= 3 && (pixel[0] != pixel[1] || pixel[0] != pixel[2]))
            return tl_fail(error, "has color, at column %zu of row %zu; save it as grayscale", i % image->columns,
                           i / image->columns);
        image->samples[i] = pixel[0];
    }
    return true;
}

/* stb_image makes up what most formats lack at their end. It leaves a stream just after what it has used, so the stream
 * includes the zero after the file: a decoder that took it wanted more than there is. */
static bool decode(tl_height_image *image, const char *bytes, size_t size, tl_error *error)
{
    FILE *stream = fmemopen((void *)bytes, size + 1, "rb");
    if (!stream)
        abort();
    int columns = 0;
    int rows = 0;
    int channels = 0;
    uint16_t *samples = stbi_load_from_file_16(stream, &columns, &rows, &channels, 0);
    *image = (tl_height_image){(uint32_t)columns, (uint32_t)rows, samples};
    bool ran_out = ftell(stream) > (long)size;
    (void)fclose(stream);
    if (!samples || ran_out)
        return tl_fail(error, "is truncated or damaged");
    return keep_gray(image, (size_t)channels, error);
}

bool tl_height_image_read(tl_height_image *image, const char *bytes, size_t size, tl_error *error)
{
    *image = (tl_height_image){0};
    if (check_header((const stbi_uc *)bytes, (int)size, error) && decode(image, bytes, size, error))
        return true;
    tl_height_image_free(image);
    return false;
}

void tl_height_image_free(tl_height_image *image)
{
    stbi_image_free(image->samples);
    image->samples = NULL;
}
