/* The monitors of an X11 desktop as they are now, and windows that fill them. SDL cannot serve for this: it keeps each
 * monitor where it first saw it, and minimises a full-screen window when it believes that another shares its monitor.
 */
#pragma once

#include "draw/monitors.h"

#include <SDL_video.h>

typedef struct desktop desktop;

/* After SDL's video has started. NULL unless that is on X11, with monitors that RandR knows. */
desktop *desktop_open(void);
void desktop_close(desktop *self);

monitor_list desktop_monitors(desktop *self);

/* Whether the monitors may have changed since the last call. It does not wait for the server. */
bool desktop_has_changed(desktop *self);

/* Asks for a resizable window to be put there. With `is_full_screen` it also covers the desktop's panels. */
void desktop_place(SDL_Window *pane, SDL_Rect bounds, bool is_full_screen);
