/* Draws one frame: the maps that all views share, the mirrors, and then each screen. */
#pragma once

#include "air/daylight.h"
#include "air/lamp_map.h"
#include "air/shadows.h"
#include "air/sky.h"
#include "city/city.h"
#include "render/lines.h"
#include "render/mirrors.h"
#include "render/quality.h"
#include "streets/patterns.h"
#include "streets/streets.h"

/* All that is kept from frame to frame for drawing. */
typedef struct painters {
    daylight_table tones;
    patterns textures;
    streets buildings;
    models *things;
    sky heavens;
    shadows shade;
    lamp_map lamps;
    light_pool_array pools;
    tunnel_floor_list tunnel_floors;
    mirrors glass;
    lines ribbons;
    GLuint block_buffer;
} painters;

/* Close them even after a failure. The textures are left for the caller to bake. */
bool painters_open(painters *self, error *err);
void painters_close(painters *self);

/* What one frame shows, and how. */
typedef struct frame_plan {
    const scene *shown;
    const city *town; /* this and the next are NULL with no city */
    const stream *sectors;
    window *output;
    screen_lenses screens, screens_ahead; /* as the head is turned, and as they would be if it were not */
    seat_layout seat;
    quality level;
    quality_settings settings;
    bool has_mirrors, has_full_detail, has_no_fades;
    bool is_rehearsal; /* draws with the shaders that fades use */
} frame_plan;

/* Follows window_begin_frame. */
draw_counts frame_draw(painters *with, const frame_plan *plan);
