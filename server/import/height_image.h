/* A gray image as a grid of samples. A failure's cause does not name the file. */
#ifndef TL_IMPORT_HEIGHT_IMAGE_H
#define TL_IMPORT_HEIGHT_IMAGE_H

#include <stddef.h>
#include <stdint.h>

#include "proto/error.h"

typedef struct tl_height_image {
    uint32_t columns, rows;
    uint16_t *samples; /* From the top row down. White is UINT16_MAX, whatever the image's depth. */
} tl_height_image;

/* `bytes` are the file's, with a zero after them. After a failure there is nothing to free. */
bool tl_height_image_read(tl_height_image *image, const char *bytes, size_t size, tl_error *error);
void tl_height_image_free(tl_height_image *image);

#endif
