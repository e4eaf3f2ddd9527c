/* Pictures of scenes, drawn by the station's own renderer with no display. One studio may be open at a time. Each
 * function fails the running test when it cannot do its job.
 *
 *     renderer *studio = studio_open("harbour", (renderer_options){0});
 *     scene shown = studio_scene((xyz){0, 0, 1.2}, M_PI / 2, 0);
 *     studio_save(studio, &shown, "street.png");
 *     renderer_close(studio);
 */
#pragma once

#include "render/renderer.h"
#include "support/driving/tour.h"

/* `city_name` is anything that a user may give as a CITY, or NULL for only the sky. The size defaults to 640 by 360. */
renderer *studio_open(const char *city_name, renderer_options options);

/* A dry morning, seen by the free camera. */
scene studio_scene(xyz eye, double heading_rad, double pitch_rad);

/* The same morning, seen from the seat. `car` must outlive the scene. */
scene studio_seat_scene(const scene_car *car);

/* Standing on the ground at `foot`. */
shown_thing studio_thing(uint32_t id, body_model model, uint32_t colour, xyz foot, double heading_rad);
scene_car studio_car(xyz foot, double heading_rad);

/* Each waits until all is loaded, and draws one frame. The caller calls g_free on the picture's `rgb`. */
picture studio_take(renderer *studio, const scene *shown);
void studio_save(renderer *studio, const scene *shown, const char *path);

static inline const uint8_t *picture_pixel(const picture *self, int x, int y)
{
    return self->rgb + ((size_t)y * (size_t)self->width + (size_t)x) * 3;
}

/* The share of the pixels that differ. One counts in full once a channel is 48 of 255 apart, and in proportion below
 * that, so that a slow change over a plain area does not count all at once. The sizes must be the same. */
double picture_difference(const picture *a, const picture *b);
