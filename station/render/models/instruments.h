/* The instrument panel: speed, revs, gear, indicators and warning lamps. */
#pragma once

#include "models/sprites.h"
#include "scene/scene.h"
#include "view/lens.h"

typedef struct instruments {
    sprites pieces;
    GLuint texture;
    bool uses_mph;
} instruments;

/* Close it whether or not these succeed. */
bool instruments_open(instruments *self, error *err);
bool instruments_set_units(instruments *self, bool uses_mph, error *err);
void instruments_close(instruments *self);

/* `panel` is at the middle of the face, with `left` reaching to its left edge, and `up` as long as `left`. */
void instruments_draw(instruments *self, const scene_car *car, const view *seen_by, const pose *panel);

/* The same in the bottom right corner of the viewport, over whatever is there. */
void instruments_draw_flat(instruments *self, const scene_car *car, double t, int width_px, int height_px);
