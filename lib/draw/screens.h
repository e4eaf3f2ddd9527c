/* Screens as rectangles in the room, from which each gets its own projection. The room's origin is the driver's eyes:
 * x forward, y left, z up. */
#pragma once

#include "base/geometry.h"
#include "draw/window.h"
#include "rig/screen_layout.h"

typedef struct screen_rectangle {
    xyz corner; /* bottom left */
    xyz across; /* from there to the bottom right */
    xyz up;     /* and to the top left */
} screen_rectangle;

size_t screens_count(const screen_layout *layout);

/* The one straight ahead, counted from the left. */
size_t screens_centre(const screen_layout *layout);

/* `aspect` is a screen's width over its height. Neighbours are hinged at the middle of the gap between them. */
screen_rectangle screens_place(const screen_layout *layout, size_t screen, double aspect);

window_options screens_window_options(const screen_layout *layout);
