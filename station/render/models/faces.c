#include "models/faces.h"

#include "models/texture.h"

void faces_open(faces *self, int width_px, int height_px)
{
    *self = (faces){.texture = texture_create_layers(width_px, height_px, FACE_LAYERS)};
}

void faces_close(faces *self)
{
    glDeleteTextures(1, &self->texture);
}

void faces_forget(faces *self)
{
    *self = (faces){.texture = self->texture};
}

int faces_find(faces *self, uint64_t key, uint64_t frame)
{
    for (int layer = 0; layer < FACE_LAYERS; layer++)
        if (self->layers[layer].key == key && self->layers[layer].last_frame > 0) {
            self->layers[layer].last_frame = frame;
            return layer;
        }
    return -1;
}

int faces_spare_layer(const faces *self, uint64_t frame)
{
    int oldest = 0;
    for (int layer = 1; layer < FACE_LAYERS; layer++)
        if (self->layers[layer].last_frame < self->layers[oldest].last_frame)
            oldest = layer;
    return self->layers[oldest].last_frame < frame ? oldest : -1;
}

void faces_put(faces *self, int layer, uint64_t key, uint64_t frame, cairo_t *art)
{
    self->layers[layer].key = key;
    self->layers[layer].last_frame = frame;
    texture_fill_layer(self->texture, layer, art);
}
