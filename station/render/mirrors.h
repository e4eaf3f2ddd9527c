/* The pictures in the three mirrors, and their glass. A mirror that the screens do not reach, as on a single screen, is
 * also shown as an inset at the edge of the picture. */
#pragma once

#include "draw/surface.h"
#include "render/cameras.h"

/* The screens of one frame, from left to right. */
typedef struct screen_lenses {
    lens lenses[WINDOW_MAX_SCREENS];
    size_t count;
    int width_px, height_px;
} screen_lenses;

typedef struct mirror {
    mirror_optics optics;
    surface image;
    bool is_shown, is_inset;
} mirror;

typedef struct mirrors {
    mirror each[MIRROR_COUNT];
    double inside_x; /* of the inside mirror's nearer end on the centre screen, from -1 to 1; 0 unless it hangs there */
    view_shader shader;
    GLuint no_arrays;
} mirrors;

/* Close it even after a failure. */
bool mirrors_open(mirrors *self, error *err);
void mirrors_close(mirrors *self);

/* Aims each mirror, decides whether and how it is shown, and sizes its image, which the caller then draws. `ahead` is
 * the screens as they are with the head not turned. */
void mirrors_arrange(mirrors *self, const scene *shown, const seat_layout *seat, const screen_lenses *screens,
                     const screen_lenses *ahead, int samples);
void mirrors_hide(mirrors *self);

/* In the cockpit's view, whose matrix is given. */
void mirrors_draw_glass(mirrors *self, const view *seen_by, float view_projection[4][4]);

/* Over the finished view of one screen. */
void mirrors_draw_insets(mirrors *self, const view *seen_by, const screen_lenses *screens, size_t screen);
