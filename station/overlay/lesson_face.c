#include "overlay/lesson_face.h"

#include "base/translate.h"
#include "overlay/look.h"

#include <glib.h>

#define MARGIN 2.0
#define CARD_WIDTH 46.0
#define ARROW_BOX 12.0
#define STROKE 1.0
#define STIMULUS_RED 0xFF2010FFU
#define STIMULUS_RIM 0x000000FFU
#define TARGET_WHITE 0xFFFFFFFFU

/* Pages have y downwards, and a turn is to the left. */
static xy towards(xy from, double turn_rad, double length_px)
{
    return (xy){from.x - sin(turn_rad) * length_px, from.y - cos(turn_rad) * length_px};
}

static void draw_arrow(canvas *page, xy from, double turn_rad, double length, double unit)
{
    xy tip = towards(from, turn_rad, length * unit);
    canvas_line(page, from, tip, STROKE * unit, LOOK_ACCENT);
    for (int side = -1; side <= 1; side += 2)
        canvas_line(page, tip, towards(tip, turn_rad + side * 0.78 * M_PI, 2 * unit), STROKE * unit, LOOK_ACCENT);
}

static void draw_symbol(const tutor_display *shown, canvas *page, xy centre, double unit)
{
    static const double turns_deg[DIRECTION_KIND_COUNT] = {
        [DIRECTION_LEFT] = 90,        [DIRECTION_RIGHT] = -90,    [DIRECTION_FORK_LEFT] = 40,
        [DIRECTION_FORK_RIGHT] = -40, [DIRECTION_LANE_LEFT] = 40, [DIRECTION_LANE_RIGHT] = -40};
    direction_kind kind = shown->next.kind;
    xy foot = {centre.x, centre.y + 4 * unit};
    double ring = 1.7 * unit, offside = shown->keeps_left ? 1 : -1;
    if (kind == DIRECTION_PARK || kind == DIRECTION_STOP) {
        canvas_outline(page, (canvas_box){centre.x - 3.2 * unit, centre.y - 3.2 * unit, 6.4 * unit, 6.4 * unit}, unit,
                       0.6 * unit, LOOK_ACCENT);
        if (kind == DIRECTION_STOP)
            canvas_disc(page, centre, 1.4 * unit, LOOK_ACCENT);
        else
            canvas_text(
                page, (xy){centre.x, centre.y - 2.7 * unit},
                (text_style){.size_px = 4.6 * unit, .colour = LOOK_ACCENT, .align = TEXT_CENTRE, .is_bold = true}, "P");
    } else if (kind == DIRECTION_ROUNDABOUT) {
        canvas_line(page, foot, towards(centre, M_PI, ring), STROKE * unit, LOOK_ACCENT);
        canvas_arc(page, centre, ring, 0, 2 * M_PI, 0.8 * unit, LOOK_ACCENT);
        draw_arrow(page, towards(centre, shown->next.turn_rad, ring), shown->next.turn_rad, 2.4, unit);
    } else if (kind == DIRECTION_BACK) {
        xy top = {centre.x - offside * ring, centre.y - unit};
        canvas_line(page, (xy){top.x, foot.y}, top, STROKE * unit, LOOK_ACCENT);
        canvas_arc(page, (xy){centre.x, top.y}, ring, -M_PI / 2, M_PI / 2, STROKE * unit, LOOK_ACCENT);
        draw_arrow(page, (xy){centre.x + offside * ring, top.y}, M_PI, 4.5, unit);
    } else {
        double turn_rad = radians(turns_deg[kind]);
        xy corner = {centre.x + 2 * sin(turn_rad) * unit, centre.y + (1.5 * cos(turn_rad) - 1) * unit};
        canvas_line(page, (xy){corner.x, foot.y}, corner, STROKE * unit, LOOK_ACCENT);
        draw_arrow(page, corner, turn_rad, 5, unit);
    }
}

/* It sits where a sat-nav would: low, and on the passenger's side, clear of the instruments. */
static void draw_direction(const tutor_display *shown, canvas *page, xy size, double unit)
{
    text_style style = {
        .size_px = LOOK_LARGE_TEXT * unit, .colour = LOOK_TEXT, .wrap_px = (CARD_WIDTH - ARROW_BOX - MARGIN) * unit};
    double words_px = canvas_measure(page, style, shown->direction).y;
    double height = fmax(ARROW_BOX * unit, words_px + 6.5 * unit);
    canvas_box card = {shown->keeps_left ? MARGIN * unit : size.x - (CARD_WIDTH + MARGIN) * unit,
                       size.y - height - MARGIN * unit, CARD_WIDTH * unit, height};
    canvas_fill(page, card, unit, LOOK_PANEL);
    draw_symbol(shown, page, (xy){card.x + ARROW_BOX / 2 * unit, card.y + height / 2}, unit);
    canvas_text(page, (xy){card.x + ARROW_BOX * unit, card.y + 5 * unit}, style, shown->direction);
    style.is_bold = true;
    style.colour = LOOK_ACCENT;
    canvas_text(page, (xy){card.x + ARROW_BOX * unit, card.y + 1.3 * unit}, style,
                shown->distance[0] != '\0' ? shown->distance : TR("Now"));
}

static void draw_advice(const char *advice, canvas *page, xy size, double unit)
{
    text_style style = {.size_px = 3.4 * unit, .colour = LOOK_ON_ACCENT, .align = TEXT_CENTRE, .is_bold = true};
    xy text = canvas_measure(page, style, advice), at = {size.x / 2, 0.66 * size.y};
    canvas_fill(page, (canvas_box){at.x - text.x / 2 - 2 * unit, at.y - unit, text.x + 4 * unit, text.y + 2 * unit},
                unit, LOOK_ACCENT);
    canvas_text(page, at, style, advice);
}

/* Each has a dark rim, so that it stands out alike against sky and road. */
static void draw_stimulus(const tutor_display *shown, canvas *page, xy size, double unit)
{
    bool is_detection = shown->stimulus == STIMULUS_DETECTION;
    xy at = is_detection ? (xy){0.36 * size.x, 0.36 * size.y}
                         : (xy){(shown->stimulus == STIMULUS_LEFT ? 0.04 : 0.96) * size.x,
                                (0.42 - 0.1 * shown->stimulus_height) * size.y};
    canvas_disc(page, at, 2.2 * unit, STIMULUS_RIM);
    canvas_disc(page, at, 1.7 * unit, is_detection ? STIMULUS_RED : TARGET_WHITE);
}

static void draw_question(int rating, canvas *page, xy size, double unit)
{
    canvas_box box = {size.x / 2 - 48 * unit, size.y - 34 * unit, 96 * unit, 19 * unit};
    text_style style = {.size_px = LOOK_LARGE_TEXT * unit, .colour = LOOK_TEXT, .align = TEXT_CENTRE};
    canvas_fill(page, box, unit, LOOK_PANEL);
    canvas_text(page, (xy){size.x / 2, box.y + 1.5 * unit}, style,
                TR("How sick do you feel? 0 is not at all, and 20 is very."));
    style.size_px = LOOK_SMALL_TEXT * unit;
    for (int value = 0; value <= WORST_SICKNESS; value++) {
        xy at = {size.x / 2 + (value - WORST_SICKNESS / 2.0) * 4.3 * unit, box.y + 9.5 * unit};
        g_autofree char *number = g_strdup_printf("%d", value);
        if (value == rating)
            canvas_disc(page, at, 2.2 * unit, LOOK_ACCENT);
        style.colour = value == rating ? LOOK_ON_ACCENT : LOOK_TEXT;
        canvas_text(page, (xy){at.x, at.y - 1.2 * unit}, style, number);
    }
    style.colour = LOOK_FAINT_TEXT;
    canvas_text(page, (xy){size.x / 2, box.y + 14.5 * unit}, style,
                TR("Press the response button (T) until your number is marked, and then wait."));
}

void lesson_face_draw(const tutor_display *shown, canvas *page)
{
    xy size = canvas_size(page);
    double unit = look_unit_px(size);
    if (shown->direction[0] != '\0')
        draw_direction(shown, page, size, unit);
    if (shown->advice[0] != '\0' && !shown->is_asking)
        draw_advice(shown->advice, page, size, unit);
    if (shown->stimulus != STIMULUS_NONE)
        draw_stimulus(shown, page, size, unit);
    if (shown->is_asking)
        draw_question(shown->rating, page, size, unit);
}
