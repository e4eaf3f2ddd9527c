#include "overlay/look.h"

#define UNITS_HIGH 100.0
#define LEAST_UNITS_WIDE 130.0
#define TITLE_TEXT 4.6

double look_unit_px(xy size)
{
    return fmin(size.y / UNITS_HIGH, size.x / LEAST_UNITS_WIDE);
}

canvas_box look_centred(xy size, double width, double height)
{
    double unit = look_unit_px(size);
    return (canvas_box){(size.x - width * unit) / 2, (size.y - height * unit) / 2, width * unit, height * unit};
}

void look_panel(canvas *page, canvas_box box, const char *title)
{
    double unit = look_unit_px(canvas_size(page));
    canvas_fill(page, box, 2 * unit, LOOK_PANEL);
    canvas_text(page, (xy){box.x + 5 * unit, box.y + 2.6 * unit},
                (text_style){.size_px = TITLE_TEXT * unit, .colour = LOOK_TEXT, .is_bold = true}, title);
}
