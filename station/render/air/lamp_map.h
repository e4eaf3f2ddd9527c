/* Light after dark. The pools of every lamp near the eye are added up once a frame in a map, seen from above, so that a
 * pixel pays for one look-up however many lamps there are. */
#pragma once

#include "base/array.h"
#include "draw/surface.h"
#include "view/view_block.h"

typedef struct lamp_instance {
    block_vector source; /* w: its reach */
    float beam[2], colour[3];
} lamp_instance;

typedef struct lamp_map {
    view_shader pools, sheen;
    surface map;
    GLuint arrays, buffer;
    ARRAY(lamp_instance) lamps;
    int size_px;
    double width_m;
} lamp_map;

/* Close it even after a failure. */
bool lamp_map_open(lamp_map *self, error *err);
void lamp_map_close(lamp_map *self);

/* Centres a map of this size on the anchor, and says so in the block. */
void lamp_map_place(lamp_map *self, int size_px, double width_m, xyz anchor, view_block *block);

/* With that block bound. Leaves the map's framebuffer bound, and its texture on its unit. */
void lamp_map_draw(lamp_map *self, const view *frame, const light_pool *pools, size_t count);

/* The reflections of the same lamps in a wet road, whose height under the eye is `road_z_m`. */
void lamp_map_draw_sheen(lamp_map *self, const view *seen_by, double road_z_m);
