#include "draw/picture.h"

#include "base/output.h"

#include <glib.h>
#include <stb_image_write.h>

static void append_bytes(void *array, void *bytes, int size)
{
    g_byte_array_append(array, bytes, (guint)size);
}

uint8_t *picture_as_jpeg(const picture *self, size_t *size)
{
    const int quality_percent = 60;
    GByteArray *jpeg = g_byte_array_new();
    stbi_write_jpg_to_func(append_bytes, jpeg, self->width, self->height, RGB_SIZE, self->rgb, quality_percent);
    *size = jpeg->len;
    return g_byte_array_free(jpeg, FALSE);
}

bool picture_save_png(const picture *self, const char *path, error *err)
{
    g_autoptr(GByteArray) png = g_byte_array_new();
    if (!stbi_write_png_to_func(append_bytes, png, self->width, self->height, RGB_SIZE, self->rgb, 0))
        return error_set(err, "%s: there is not enough memory to make the picture", path);
    return output_write(path, png->data, png->len, 0666, err);
}
