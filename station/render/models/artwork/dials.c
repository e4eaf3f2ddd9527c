#include "artwork/dials.h"

#include "base/translate.h"

#define DRAWING "models/instruments.svg"
#define INK 0xf2f4f6
#define DIM_INK 0xa9b2bc
#define DANGER 0xff4034
#define RED_LINE_KRPM 6.5

typedef struct scale {
    xy centre;
    double top, numbered_step, danger_from;
    int marks_in_a_step;
    const char *unit;
} scale;

static text_style lettering(double size_px, uint32_t rgb)
{
    return (text_style){.size_px = size_px, .colour = rgb << 8 | UINT8_MAX, .is_bold = true};
}

static void paint_mark(cairo_t *painter, typesetter *type, const scale *dial, int mark)
{
    double reading = mark * dial->numbered_step / dial->marks_in_a_step;
    xy out = xy_from_heading(DIAL_SWEEP_RAD * (reading / dial->top - 0.5) - M_PI / 2);
    bool is_numbered = mark % dial->marks_in_a_step == 0;
    uint32_t ink = reading >= dial->danger_from ? DANGER : INK;
    xy from = xy_add_scaled(dial->centre, out, DIAL_RADIUS_PX * (is_numbered ? 0.83 : 0.87));
    xy to = xy_add_scaled(dial->centre, out, DIAL_RADIUS_PX * 0.94);
    artwork_set_colour(painter, ink);
    cairo_set_line_width(painter, is_numbered ? 6 : 3.5);
    cairo_move_to(painter, from.x, from.y);
    cairo_line_to(painter, to.x, to.y);
    cairo_stroke(painter);
    if (!is_numbered)
        return;
    g_autofree char *number = g_strdup_printf("%.0f", reading);
    typesetter_paint_fitted(type, painter, xy_add_scaled(dial->centre, out, DIAL_RADIUS_PX * 0.68),
                            DIAL_RADIUS_PX * 0.225, lettering(DIAL_RADIUS_PX * 0.17, ink), number);
}

static void paint_scale(cairo_t *painter, typesetter *type, scale dial)
{
    for (int mark = 0; mark <= lround(dial.top / dial.numbered_step) * dial.marks_in_a_step; mark++)
        paint_mark(painter, type, &dial, mark);
    typesetter_paint_fitted(type, painter, xy_add(dial.centre, (xy){0, DIAL_RADIUS_PX * 0.6}), DIAL_RADIUS_PX,
                            lettering(DIAL_RADIUS_PX * 0.16, DIM_INK), dial.unit);
}

static void paint_figures(cairo_t *painter, typesetter *type)
{
    for (size_t i = 0; i < sizeof DIAL_FIGURES - 1; i++) {
        xy centre = {((double)i + 0.5) * DIAL_CELL_PX, DIAL_FIGURES_Y_PX + DIAL_CELL_PX / 2.0};
        typesetter_paint_fitted(type, painter, centre, DIAL_CELL_PX, lettering(DIAL_CELL_PX, INK),
                                (char[]){DIAL_FIGURES[i], '\0'});
    }
}

cairo_t *dials_paint(bool uses_mph, error *err)
{
    g_autofree char *text = artwork_read(DRAWING, err);
    g_autoptr(parsed_svg) svg = text != NULL ? artwork_parse(text, DRAWING, err) : NULL;
    if (svg == NULL)
        return NULL;
    cairo_t *painter = artwork_create(DIALS_WIDTH_PX, DIALS_HEIGHT_PX);
    artwork_paint(painter, svg, NULL);

    typesetter *type = typesetter_create();
    const char *speed_unit = uses_mph ? TR("mph") : TR("km/h");
    /* TRANSLATORS: on the rev counter, whose figures are thousands of revolutions a minute. */
    paint_scale(painter, type,
                (scale){{REV_DIAL_X_PX, DIAL_Y_PX}, DIAL_TOP_RPM / 1000, 1, RED_LINE_KRPM, 2, TR("rpm × 1000")});
    paint_scale(
        painter, type,
        (scale){{SPEED_DIAL_X_PX, DIAL_Y_PX}, dial_top_speed(uses_mph), 20, INFINITY, uses_mph ? 4 : 2, speed_unit});
    typesetter_paint_fitted(type, painter, (xy){DIALS_WIDTH_PX / 2.0, DIAL_Y_PX + DIAL_RADIUS_PX * 0.19},
                            DIAL_RADIUS_PX, lettering(DIAL_RADIUS_PX * 0.17, DIM_INK), speed_unit);
    paint_figures(painter, type);
    typesetter_free(type);
    return painter;
}
