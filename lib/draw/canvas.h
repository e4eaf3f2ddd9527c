/* Two-dimensional drawing with smooth edges and text in any script, for menus, overlays and the calibration pages.
 * Positions are pixels from the top left corner, colours are 0xRRGGBBAA, and later shapes cover earlier ones.
 * Every call needs the OpenGL context that was current at canvas_create. */
#pragma once

#include "base/error.h"
#include "base/geometry.h"
#include "draw/text.h"

#include <stdint.h>

typedef struct canvas canvas;

typedef struct canvas_box {
    double x, y, width, height;
} canvas_box;

canvas *canvas_create(error *err); /* NULL on failure */
void canvas_free(canvas *self);

/* Shapes between these two are drawn over the current framebuffer and viewport, which is taken to have this size.
 * canvas_end leaves blending, depth testing and face culling off. */
void canvas_begin(canvas *self, int width_px, int height_px);
void canvas_end(canvas *self);
xy canvas_size(const canvas *self);

void canvas_fill(canvas *self, canvas_box box, double corner_radius_px, uint32_t colour);
void canvas_outline(canvas *self, canvas_box box, double corner_radius_px, double thickness_px, uint32_t colour);
void canvas_line(canvas *self, xy from, xy to, double thickness_px, uint32_t colour); /* with round ends */
void canvas_disc(canvas *self, xy centre, double radius_px, uint32_t colour);

/* Angles run clockwise from straight up. A sweep of 2 pi or more makes a ring. */
void canvas_arc(canvas *self, xy centre, double radius_px, double from_rad, double to_rad, double thickness_px,
                uint32_t colour);

/* `at` is the top of the text, and its left edge, middle or right edge as the style aligns it. The text is UTF-8, may
 * have several lines, and is never read as markup. Returns its width and height. */
xy canvas_text(canvas *self, xy at, text_style style, const char *text);
xy canvas_measure(canvas *self, text_style style, const char *text);
