#include "models/texture.h"

enum {
    LAYER_LEVELS = 6 /* so that sizes that are multiples of 32 halve exactly */
};

static GLuint create_bound(GLenum target)
{
    GLuint texture = 0;
    glGenTextures(1, &texture);
    texture_bind(0, target, texture);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glTexParameteri(target, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(target, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return texture;
}

/* On a software renderer, glGenerateMipmap takes several times as long as halving the picture here. */
GLuint texture_create(cairo_t *art)
{
    GLuint texture = create_bound(GL_TEXTURE_2D);
    cairo_t *halved = NULL;
    for (int level = 0;; level++) {
        glTexImage2D(GL_TEXTURE_2D, level, GL_RGBA8, artwork_width(art), artwork_height(art), 0, GL_BGRA,
                     GL_UNSIGNED_INT_8_8_8_8_REV, artwork_pixels(art));
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, level);
        if (artwork_width(art) % 2 != 0 || artwork_height(art) % 2 != 0)
            break;
        art = artwork_halve(art);
        g_clear_pointer(&halved, artwork_free);
        halved = art;
    }
    g_clear_pointer(&halved, artwork_free);
    return texture;
}

GLuint texture_create_layers(int width_px, int height_px, int layer_count)
{
    GLuint texture = create_bound(GL_TEXTURE_2D_ARRAY);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MAX_LEVEL, LAYER_LEVELS - 1);
    for (int level = 0; level < LAYER_LEVELS; level++)
        glTexImage3D(GL_TEXTURE_2D_ARRAY, level, GL_RGBA8, width_px >> level, height_px >> level, layer_count, 0,
                     GL_BGRA, GL_UNSIGNED_INT_8_8_8_8_REV, NULL);
    return texture;
}

/* glGenerateMipmap would redo every layer, in the middle of a drive. */
void texture_fill_layer(GLuint texture, int layer, cairo_t *art)
{
    texture_bind(0, GL_TEXTURE_2D_ARRAY, texture);
    for (int level = 0; level < LAYER_LEVELS; level++) {
        glTexSubImage3D(GL_TEXTURE_2D_ARRAY, level, 0, 0, layer, artwork_width(art), artwork_height(art), 1, GL_BGRA,
                        GL_UNSIGNED_INT_8_8_8_8_REV, artwork_pixels(art));
        cairo_t *half = artwork_halve(art);
        artwork_free(art);
        art = half;
    }
    artwork_free(art);
}
