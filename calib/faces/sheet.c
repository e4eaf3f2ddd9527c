#include "faces/sheet.h"

#define OUTLINE_THICKNESS 2.5

sheet sheet_fit(canvas *surface)
{
    xy size = canvas_size(surface);
    double scale = fmin(size.x / SHEET_WIDTH, size.y / SHEET_HEIGHT);
    xy spare = xy_add_scaled(size, (xy){SHEET_WIDTH, SHEET_HEIGHT}, -scale);
    return (sheet){surface, xy_scale(spare, 0.5), scale};
}

xy sheet_to_pixels(const sheet *self, xy at)
{
    return xy_add_scaled(self->origin_px, at, self->scale);
}

static canvas_box box_in_pixels(const sheet *self, canvas_box box)
{
    xy corner = sheet_to_pixels(self, (xy){box.x, box.y});
    return (canvas_box){corner.x, corner.y, box.width * self->scale, box.height * self->scale};
}

static text_style style_in_pixels(const sheet *self, text_style style)
{
    style.size_px *= self->scale;
    style.wrap_px *= self->scale;
    return style;
}

void sheet_fill(const sheet *self, canvas_box box, double corner_radius, uint32_t colour)
{
    canvas_fill(self->canvas, box_in_pixels(self, box), corner_radius * self->scale, colour);
}

void sheet_outline(const sheet *self, canvas_box box, double corner_radius, uint32_t colour)
{
    canvas_outline(self->canvas, box_in_pixels(self, box), corner_radius * self->scale, OUTLINE_THICKNESS * self->scale,
                   colour);
}

void sheet_line(const sheet *self, xy from, xy to, double thickness, uint32_t colour)
{
    canvas_line(self->canvas, sheet_to_pixels(self, from), sheet_to_pixels(self, to), thickness * self->scale, colour);
}

void sheet_disc(const sheet *self, xy centre, double radius, uint32_t colour)
{
    canvas_disc(self->canvas, sheet_to_pixels(self, centre), radius * self->scale, colour);
}

void sheet_arc(const sheet *self, xy centre, double radius, double from_rad, double to_rad, double thickness,
               uint32_t colour)
{
    canvas_arc(self->canvas, sheet_to_pixels(self, centre), radius * self->scale, fmin(from_rad, to_rad),
               fmax(from_rad, to_rad), thickness * self->scale, colour);
}

xy sheet_text(const sheet *self, xy at, text_style style, const char *text)
{
    return xy_scale(canvas_text(self->canvas, sheet_to_pixels(self, at), style_in_pixels(self, style), text),
                    1 / self->scale);
}

xy sheet_measure(const sheet *self, text_style style, const char *text)
{
    return xy_scale(canvas_measure(self->canvas, style_in_pixels(self, style), text), 1 / self->scale);
}
