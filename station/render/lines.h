/* Draws a scene's lines. */
#pragma once

#include "base/array.h"
#include "scene/scene.h"
#include "view/view.h"

typedef struct line_instance {
    float from[3], to[3];
    uint8_t colour[4];
} line_instance;

typedef struct lines {
    view_shader shader;
    GLuint arrays, buffer;
    ARRAY(line_instance) instances;
} lines;

/* Close it even after a failure. */
bool lines_open(lines *self, error *err);
void lines_close(lines *self);

/* Once a frame, and then lines_draw for each view. */
void lines_update(lines *self, const scene *shown, xyz anchor);
void lines_draw(lines *self, const view *seen_by);
