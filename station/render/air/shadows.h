/* The sun's shadows of still things, in two maps about the eye: a fine one and a wide one. Neither the sun nor the city
 * moves from frame to frame, so a map is kept until the eye nears its edge, and most frames draw none. */
#pragma once

#include "view/view_block.h"

typedef struct shadow_cascade {
    bool is_drawn;
    pose from_sun; /* at the middle of the map, facing away from the sun */
    unsigned city_version;
    double drawn_t;
} shadow_cascade;

typedef struct shadows {
    GLuint texture, framebuffer;
    int size_px;
    shadow_cascade cascades[SHADOW_CASCADES];
} shadows;

/* Draws what casts shadows. The block is to be bound first. */
typedef void shadow_casters(void *context, const view *from_sun, const view_block *block);

/* The zero value is ready for use. */
void shadows_close(shadows *self);

/* Draws again whichever map no longer serves, and puts both in the block. `city_version` changes whenever the casters
 * have. Changes the framebuffer and the viewport. */
void shadows_update(shadows *self, int size_px, const view *frame, unsigned city_version, shadow_casters *draw,
                    void *context, view_block *block);

/* Makes the next update draw both maps. */
void shadows_forget(shadows *self);
