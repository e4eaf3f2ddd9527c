/* The textures of every material and façade, painted by shaders when the picture opens. assets/shaders/patterns.glsl
 * lists their layers. */
#pragma once

#include "base/error.h"

#include <epoxy/gl.h>

typedef struct pattern_options {
    int size_px;
    float anisotropy; /* 0 asks for the cheapest filter that does not shimmer */
} pattern_options;

typedef struct patterns {
    GLuint textures[2]; /* the patterns, and their details */
} patterns;

/* Replaces any from before, and leaves them bound to their units. Changes the framebuffer and the viewport. */
bool patterns_bake(patterns *self, pattern_options options, error *err);
void patterns_free(patterns *self);
