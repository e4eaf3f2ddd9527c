/* The station's picture: windows, screens and mirrors, the streamed city, weather and all that moves. Main thread only.
 *
 *     renderer_wait_for_frame(r);       take the newest state only after this
 *     renderer_draw(r, &scene);
 *     area = renderer_begin_overlay(r); then any 2D drawing, over the centre screen
 *     renderer_present(r);
 */
#pragma once

#include "draw/window.h"
#include "scene/scene.h"
#include "view/view.h"

struct screen_layout;

typedef struct renderer_options {
    const struct screen_layout *layout; /* copied; default: one screen in a plain window */

    /* Each of these overrides the layout, unless it is 0. The size and the horizontal field are one screen's. */
    int screen_count, width_px, height_px;
    double fov_deg;

    quality quality;        /* default: chosen from the speed of the first frames, and remembered */
    double draw_distance_m; /* default: by quality */
    bool has_no_mirrors, has_no_vsync;
    size_t memory_budget_mib; /* for the city's meshes; default: by quality */

    /* For measuring: every sector at its finest level with no occlusion culling, and no fades, either
     * between levels or into the haze at the end of the range. */
    bool has_full_detail, has_no_fades;
    bool waits_for_sectors; /* a frame waits for the worker, so that it is the same on every machine */
} renderer_options;

typedef struct renderer_stats {
    draw_counts drawn; /* in the last frame */
    size_t mesh_bytes, sectors_loaded;
    quality quality;
    double mirror_x; /* where the inside mirror begins, from the middle of the centre screen; its edges are at 1 and -1.
                        0 for nowhere */
    bool lacks_monitor; /* one is unplugged */
} renderer_stats;

typedef struct renderer renderer;

/* Opens the windows, and leaves the slow work for later. NULL on failure. */
renderer *renderer_open(const renderer_options *options, error *err);
void renderer_close(renderer *self);

/* Builds the models and paints the textures, which the first use would do otherwise: for a caller that is waiting
 * anyway. After a failure nothing is drawn, and renderer_set_city and renderer_check give the cause. */
void renderer_warm_up(renderer *self);

/* In place of any before, which it lets go of whatever the outcome. The city must last until the next call, or until
 * the renderer is closed. NULL leaves none, and frames show only the sky. */
bool renderer_set_city(renderer *self, const city *town, error *err);

/* Blocks until all that the scene's camera needs is loaded, and ends every fade: for a first frame or a screenshot. */
void renderer_wait_until_loaded(renderer *self, const scene *shown);

/* Sleeps until it is time to start the next frame, so that frames are evenly spaced. Returns the monotonic time at
 * which that frame is expected on the screen. */
double renderer_wait_for_frame(renderer *self);

void renderer_draw(renderer *self, const scene *shown);

/* Puts the viewport on the centre screen, for 2D drawing, and returns its area. Follows renderer_draw. */
pixel_area renderer_begin_overlay(renderer *self);

void renderer_present(renderer *self);

/* Turns the place of an SDL mouse event into pixels from the top left of the centre screen. */
void renderer_point_on_overlay(const renderer *self, uint32_t sdl_window_id, int *x, int *y);

/* The last frame, with all screens side by side. */
picture renderer_read_picture(renderer *self);
picture renderer_read_thumbnail(renderer *self); /* of the centre screen, 320 pixels wide */
bool renderer_save_screenshot(renderer *self, const char *path, error *err);

renderer_stats renderer_read_stats(const renderer *self);

/* False, with the cause, once a texture or a part of the city has proved unreadable. The rest is still drawn. */
bool renderer_check(const renderer *self, error *err);
