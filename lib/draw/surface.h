/* An off-screen image to draw into. The zero value is an empty one, which may be resized or freed. */
#pragma once

#include <epoxy/gl.h>
#include <stdbool.h>

typedef struct surface_format {
    int width, height;
    int samples;   /* 0 or 1 for none */
    GLenum colour; /* default: GL_RGBA8 */
    bool has_depth;
} surface_format;

typedef struct surface {
    surface_format format;
    GLuint framebuffer; /* to draw into */
    GLuint resolved;    /* the framebuffer of `texture`, which is the same one unless there are samples */
    GLuint texture;     /* filtered, and clamped at its edges */
    GLuint samples_buffer, depth_buffer;
} surface;

/* Does nothing when the format is the same. Otherwise what was drawn is lost, and texture unit 0 is changed. */
void surface_resize(surface *self, surface_format format);
void surface_free(surface *self);

/* Binds it for drawing, with a viewport over all of it. */
void surface_bind(const surface *self);

/* Brings `texture` up to date, and binds it as the framebuffer to read from. */
void surface_resolve(const surface *self);
