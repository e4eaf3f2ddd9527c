/* Blended rectangles, gathered for one view and drawn at once. */
#pragma once

#include "base/array.h"
#include "view/view.h"

/* As assets/shaders/sprite.glsl reads it. What `detail` holds is up to the shader. */
typedef struct sprite {
    float centre[4], across[4], up[4]; /* the last two reach from the middle to an edge */
    float colour[4];                   /* premultiplied, so that one with no alpha only adds light */
    float detail[4];
} sprite;

typedef struct sprites {
    view_shader shader;
    GLuint vertex_array, buffer;
    ARRAY(sprite) gathered;
} sprites;

bool sprites_open(sprites *self, const char *shader_name, error *err);
void sprites_close(sprites *self);

/* White and opaque, for the caller to finish before it adds the next. */
sprite *sprites_add(sprites *self, xyz centre, xyz across, xyz up);

/* Tests depth but leaves it alone. Draws the variant for `looks`, and forgets the sprites. */
void sprites_draw(sprites *self, unsigned looks, draw_counts *counts);
