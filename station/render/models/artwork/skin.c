#include "artwork/skin.h"

#include "shapes/coachwork.h"

#include <string.h>

enum {
    SKIN_WIDTH_PX = 1024,
    SKIN_ROW_PX = 256,
    RED_SHIFT = 16,
    GREEN_SHIFT = 8,
    ALPHA_SHIFT = 24
};

static cairo_t *paint_pass(parsed_svg *svg, const char *sheet_asset, int width_px, int height_px, error *err)
{
    g_autofree char *common = artwork_read("models/skin.css", err);
    g_autofree char *own = artwork_read(sheet_asset, err);
    if (common == NULL || own == NULL)
        return NULL;
    g_autofree char *sheet = g_strconcat(common, own, NULL);
    rsvg_handle_set_stylesheet(svg, (const guint8 *)sheet, strlen(sheet), NULL);
    cairo_t *pass = artwork_create(width_px, height_px);
    artwork_paint(pass, svg, NULL);
    return pass;
}

static void copy_to_alpha(cairo_t *to, cairo_t *from, unsigned shift)
{
    uint32_t *pixels = artwork_pixels(to);
    const uint32_t *masks = artwork_pixels(from);
    size_t count = (size_t)artwork_width(to) * (size_t)artwork_height(to);
    for (size_t i = 0; i < count; i++)
        pixels[i] = (pixels[i] & ((1U << ALPHA_SHIFT) - 1)) | masks[i] >> shift << ALPHA_SHIFT;
    cairo_surface_mark_dirty(cairo_get_target(to));
}

/* librsvg adds each style sheet to those that it has, so each pass parses the drawing afresh. */
static cairo_t *paint_with(const char *text, const char *asset, const char *sheet_asset, xy size_px, error *err)
{
    g_autoptr(parsed_svg) svg = artwork_parse(text, asset, err);
    return svg != NULL ? paint_pass(svg, sheet_asset, (int)size_px.x, (int)size_px.y, err) : NULL;
}

bool skin_paint(body_model body, skin *painted, error *err)
{
    g_autofree char *asset = g_strdup_printf("models/%s.svg", body_shape_of(body)->name);
    g_autofree char *text = artwork_read(asset, err);
    if (text == NULL)
        return false;
    xy size_px = {SKIN_WIDTH_PX, SKIN_ROW_PX * coachwork_of(body)->skin_rows};
    cairo_t *coat = paint_with(text, asset, "models/skin-coat.css", size_px, err);
    painted->colour = paint_with(text, asset, "models/skin-colour.css", size_px, err);
    painted->finish = paint_with(text, asset, "models/skin-lamps.css", xy_scale(size_px, 0.5), err);

    bool is_whole = coat != NULL && painted->colour != NULL && painted->finish != NULL;
    if (is_whole) {
        cairo_t *small_coat = artwork_halve(coat);
        copy_to_alpha(painted->colour, coat, RED_SHIFT);
        copy_to_alpha(painted->finish, small_coat, GREEN_SHIFT);
        artwork_free(small_coat);
    } else {
        skin_free(painted);
    }
    artwork_free(coat);
    return is_whole;
}

void skin_free(skin *self)
{
    artwork_free(self->colour);
    artwork_free(self->finish);
    *self = (skin){0};
}
