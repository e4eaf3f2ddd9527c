/* An OpenGL 3.3 core context and the windows that show one picture between them. For the main thread only.
 *
 * A frame is drawn into the picture, an image that holds every screen side by side, and then presented. The
 * caller polls SDL's events. With SDL_VIDEODRIVER=offscreen all of this works with no display. */
#pragma once

#include "draw/picture.h"

enum {
    WINDOW_MAX_SCREENS = 8
};

typedef enum window_mode {
    WINDOW_AUTOMATIC,   /* one for each monitor, where there are several screens and enough monitors; else plain */
    WINDOW_PLAIN,       /* one ordinary window that holds all the screens, and can be resized */
    WINDOW_SPANNING,    /* one borderless window across the whole desktop */
    WINDOW_PER_MONITOR, /* a full-screen window for each screen, on the monitors from left to right */
} window_mode;

typedef struct window_options {
    const char *title; /* default: "Causeway" */
    window_mode mode;
    size_t screen_count;     /* default: 1 */
    int width_px, height_px; /* of one screen; default: the monitor's, or 1280 by 720 in a plain window */
    bool has_no_vsync;
} window_options;

/* Pixels of the picture, from its bottom left corner as OpenGL counts them. */
typedef struct pixel_area {
    int x, y, width, height;
} pixel_area;

typedef struct window window;

/* NULL, with one clear line, when there is no display or no OpenGL 3.3. The context is current on return. */
window *window_open(const window_options *options, error *err);
void window_close(window *self);

bool window_is_software(const window *self);   /* the processor draws, as with llvmpipe */
bool window_lacks_monitor(const window *self); /* one is unplugged, so a screen is not shown */
double window_refresh_hz(const window *self);

/* Multisampling, from the next frame. 0 or 1 is none, which is how a window starts. */
void window_set_samples(window *self, int samples);

/* Follows any change of size or of monitors, and binds the picture, which has a depth buffer, with a viewport over all
 * of it. */
void window_begin_frame(window *self);

/* Binds the picture again, after drawing elsewhere, with the viewport on one screen. Returns that screen's area. */
pixel_area window_bind_screen(const window *self, size_t screen);
pixel_area window_screen_area(const window *self, size_t screen);

/* Shows the picture. However many windows there are, it waits for one vertical blank at most. */
void window_present(window *self);

/* Turns the place of an SDL mouse event into pixels from the top left of `screen`. */
void window_point_on_screen(const window *self, uint32_t sdl_window_id, size_t screen, int *x, int *y);

/* The last frame, with all screens side by side, whether or not it has been presented. */
picture window_read_picture(window *self);

/* One screen as it was last presented, scaled to this width. */
picture window_read_thumbnail(window *self, size_t screen, int width);
