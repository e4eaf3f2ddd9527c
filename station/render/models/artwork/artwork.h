/* Pictures that are painted when the station starts or first needs them, as Cairo images. No OpenGL. */
#pragma once

#include "base/error.h"

#include <cairo.h>
#include <librsvg/rsvg.h>
#include <stdint.h>

/* Under a name of our own, since only later releases of librsvg give it a cleanup function. */
typedef RsvgHandle parsed_svg;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(parsed_svg, g_object_unref)

/* A transparent image and its painter, in one. */
cairo_t *artwork_create(int width_px, int height_px);
void artwork_free(cairo_t *self); /* takes NULL */

/* Rows of premultiplied 0xAARRGGBB, top row first, with no gaps. */
uint32_t *artwork_pixels(cairo_t *self);
int artwork_width(cairo_t *self);
int artwork_height(cairo_t *self);

/* A new picture of half the size, rounded up, with each pixel the mean of four. */
cairo_t *artwork_halve(cairo_t *self);

void artwork_set_colour(cairo_t *self, uint32_t rgb);

/* The text of a file of assets/, for the caller to g_free. NULL on failure. */
char *artwork_read(const char *asset, error *err);

/* Parses SVG, for the caller to g_object_unref. `asset` names it in a message. NULL on failure. */
parsed_svg *artwork_parse(const char *svg, const char *asset, error *err);

/* Stretches the drawing over the whole picture: all of it, or only the element that an `id` such as "#stop" names. */
void artwork_paint(cairo_t *self, parsed_svg *svg, const char *id);
