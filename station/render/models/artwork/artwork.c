#include "artwork/artwork.h"

#include "base/paths.h"
#include "shapes/mesh.h"

#include <string.h>

cairo_t *artwork_create(int width_px, int height_px)
{
    cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, width_px, height_px);
    cairo_t *self = cairo_create(image);
    cairo_surface_destroy(image);
    return self;
}

void artwork_free(cairo_t *self)
{
    cairo_destroy(self);
}

uint32_t *artwork_pixels(cairo_t *self)
{
    cairo_surface_flush(cairo_get_target(self));
    void *pixels = cairo_image_surface_get_data(cairo_get_target(self));
    return pixels;
}

int artwork_width(cairo_t *self)
{
    return cairo_image_surface_get_width(cairo_get_target(self));
}

int artwork_height(cairo_t *self)
{
    return cairo_image_surface_get_height(cairo_get_target(self));
}

cairo_t *artwork_halve(cairo_t *self)
{
    cairo_t *half = artwork_create((artwork_width(self) + 1) / 2, (artwork_height(self) + 1) / 2);
    cairo_scale(half, 0.5, 0.5);
    cairo_set_source_surface(half, cairo_get_target(self), 0, 0);
    cairo_pattern_set_filter(cairo_get_source(half), CAIRO_FILTER_BILINEAR);
    cairo_pattern_set_extend(cairo_get_source(half), CAIRO_EXTEND_PAD);
    cairo_set_operator(half, CAIRO_OPERATOR_SOURCE);
    cairo_paint(half);
    cairo_set_source_rgb(half, 0, 0, 0); /* lets go of the larger image */
    return half;
}

void artwork_set_colour(cairo_t *self, uint32_t rgb)
{
    float colour[3];
    colour_to_floats(rgb, colour);
    cairo_set_source_rgb(self, colour[0], colour[1], colour[2]);
}

char *artwork_read(const char *asset, error *err)
{
    g_autofree char *path = path_of_asset(asset);
    g_autoptr(GError) failure = NULL;
    char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, &failure))
        error_set(err, "%s; install Causeway again", failure->message);
    return text;
}

parsed_svg *artwork_parse(const char *svg, const char *asset, error *err)
{
    g_autoptr(GError) failure = NULL;
    parsed_svg *parsed = rsvg_handle_new_from_data((const guint8 *)svg, strlen(svg), &failure);
    if (parsed == NULL)
        error_set(err, "%s: %s; install Causeway again", asset, failure->message);
    return parsed;
}

void artwork_paint(cairo_t *self, parsed_svg *svg, const char *id)
{
    RsvgRectangle all = {0, 0, artwork_width(self), artwork_height(self)};
    rsvg_handle_render_layer(svg, self, id, &all, NULL);
}
