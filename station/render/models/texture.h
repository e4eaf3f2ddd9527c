/* Mip-mapped textures from artwork. Each function uses texture unit 0. */
#pragma once

#include "artwork/artwork.h"

#include <epoxy/gl.h>

GLuint texture_create(cairo_t *art);

/* Layers start undefined. Filling one frees its artwork. */
GLuint texture_create_layers(int width_px, int height_px, int layer_count);
void texture_fill_layer(GLuint texture, int layer, cairo_t *art);

static inline void texture_bind(unsigned unit, GLenum target, GLuint texture)
{
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(target, texture);
}
