/* The faces of signs that have lately been seen, painted when first wanted and kept in the layers of one texture. */
#pragma once

#include "artwork/artwork.h"

#include <epoxy/gl.h>

enum {
    FACE_LAYERS = 48
};

typedef struct faces {
    GLuint texture;
    struct {
        uint64_t key;
        uint64_t last_frame; /* 0 while it is empty */
    } layers[FACE_LAYERS];
} faces;

void faces_open(faces *self, int width_px, int height_px);
void faces_close(faces *self);
void faces_forget(faces *self);

/* Frames count from 1. -1 when the face is not there. */
int faces_find(faces *self, uint64_t key, uint64_t frame);

/* The layer that has gone unseen the longest, or -1 when this frame has used them all. */
int faces_spare_layer(const faces *self, uint64_t frame);

/* Frees `art`. */
void faces_put(faces *self, int layer, uint64_t key, uint64_t frame, cairo_t *art);
