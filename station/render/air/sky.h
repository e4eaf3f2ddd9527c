/* The sky, and the rain that falls from it. */
#pragma once

#include "view/view.h"

typedef struct sky {
    view_shader dome, rain;
    GLuint no_arrays;
} sky;

/* Close it even after a failure. */
bool sky_open(sky *self, error *err);
void sky_close(sky *self);

/* Fills every pixel of the view that is still empty, at least down to that slope of the line of sight. */
void sky_draw(sky *self, const view *seen_by, const lens *through, double lowest_slope);

/* Streaks lean with the eye's velocity. */
void sky_draw_rain(sky *self, const view *seen_by, size_t drops, xyz eye_velocity);
