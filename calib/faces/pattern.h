/* The test pattern for a screen layout: straight lines in the room, which look straight across the screens' frames
 * only when the measurements are right, and a ruler to check the screen's width with. */
#pragma once

#include "draw/canvas.h"
#include "rig/screen_layout.h"

#include <stddef.h>

/* Fills the canvas, which must be the size of that screen. */
void pattern_draw(canvas *surface, const screen_layout *layout, size_t screen);
