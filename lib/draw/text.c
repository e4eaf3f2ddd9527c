#include "draw/text.h"

#include <pango/pangocairo.h>
#include <string.h>

#define DEFAULT_SIZE_PX 16.0
#define LARGEST_SIZE_PX 1000.0
#define WIDEST_WRAP_PX 100000.0
#define NARROWEST_LETTERS 0.6 /* of their proper width */

struct typesetter {
    PangoLayout *layout;
};

typesetter *typesetter_create(void)
{
    PangoContext *context = pango_font_map_create_context(pango_cairo_font_map_get_default());
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_SLIGHT);
    pango_cairo_context_set_font_options(context, options);
    cairo_font_options_destroy(options);

    typesetter *self = g_new0(typesetter, 1);
    self->layout = pango_layout_new(context);
    pango_layout_set_wrap(self->layout, PANGO_WRAP_WORD_CHAR);
    g_object_unref(context);
    return self;
}

void typesetter_free(typesetter *self)
{
    if (self == NULL)
        return;
    g_object_unref(self->layout);
    g_free(self);
}

static void choose_font(PangoLayout *layout, text_style style)
{
    PangoFontDescription *font = pango_font_description_new();
    double size_px = style.size_px > 0 ? fmin(style.size_px, LARGEST_SIZE_PX) : DEFAULT_SIZE_PX;
    pango_font_description_set_family_static(font, style.is_monospaced ? "DejaVu Sans Mono,monospace"
                                                                       : "DejaVu Sans,sans-serif");
    pango_font_description_set_weight(font, style.is_bold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
    pango_font_description_set_absolute_size(font, size_px * PANGO_SCALE);
    pango_layout_set_font_description(layout, font);
    pango_font_description_free(font);
}

static PangoRectangle lay_out(typesetter *self, text_style style, const char *text)
{
    static const PangoAlignment alignments[] = {
        [TEXT_LEFT] = PANGO_ALIGN_LEFT, [TEXT_CENTRE] = PANGO_ALIGN_CENTER, [TEXT_RIGHT] = PANGO_ALIGN_RIGHT};
    g_autofree char *valid = g_utf8_make_valid(text, (gssize)strnlen(text, TEXT_MOST_BYTES));
    choose_font(self->layout, style);
    pango_layout_set_alignment(self->layout, alignments[style.align]);
    pango_layout_set_width(self->layout,
                           style.wrap_px > 0 ? pango_units_from_double(fmin(style.wrap_px, WIDEST_WRAP_PX)) : -1);
    pango_layout_set_text(self->layout, valid, -1);

    PangoRectangle lines;
    pango_layout_get_pixel_extents(self->layout, NULL, &lines);
    return lines;
}

xy typesetter_measure(typesetter *self, text_style style, const char *text)
{
    PangoRectangle lines = lay_out(self, style, text);
    return (xy){lines.width, lines.height};
}

static double channel(uint32_t colour, unsigned shift)
{
    return (colour >> shift & UINT8_MAX) / (double)UINT8_MAX;
}

void typesetter_paint(typesetter *self, cairo_t *painter, xy corner, text_style style, const char *text)
{
    PangoRectangle lines = lay_out(self, style, text);
    uint32_t colour = style.colour != 0 ? style.colour : UINT32_MAX;
    cairo_set_source_rgba(painter, channel(colour, 24), channel(colour, 16), channel(colour, 8), channel(colour, 0));
    cairo_move_to(painter, corner.x - lines.x, corner.y - lines.y);
    pango_cairo_show_layout(painter, self->layout);
    cairo_new_path(painter);
}

void typesetter_paint_fitted(typesetter *self, cairo_t *painter, xy centre, double room_px, text_style style,
                             const char *text)
{
    xy size = typesetter_measure(self, style, text);
    double narrowing = size.x > room_px ? room_px / size.x : 1;
    cairo_save(painter);
    cairo_translate(painter, centre.x, centre.y);
    cairo_scale(painter, narrowing, fmin(narrowing / NARROWEST_LETTERS, 1));
    typesetter_paint(self, painter, xy_scale(size, -0.5), style, text);
    cairo_restore(painter);
}
