#include "faces/pictures.h"

#include "base/array.h"
#include "base/translate.h"

#include <stdio.h>

static const xy wheel_centre = {215, 425};
static const double rim_radius = 112, rim_thickness = 24, hub_radius = 36, arrow_radius = 146, arrow_head = 14;
static const canvas_box first_pedal = {420, 310, 62, 210};
static const double pedal_pitch = 92, pedal_plate_height = 46;
static const canvas_box first_button = {800, 290, 136, 30};
static const xy button_pitch = {142, 36};
static const double label_size = 15, button_label_size = 13, labels_top = 580, corner = 7;

enum {
    BUTTONS_A_ROW = 3,
    READING_SIZE = 128
};

static uint32_t colour_of(const page *shown, rig_control control)
{
    bool is_sought =
        shown->step.control == control && shown->step.stage > STAGE_WAKE && shown->step.stage <= STAGE_CONTROL;
    if (is_sought)
        return COLOUR_ACTIVE;
    return shown->is_found[control] ? COLOUR_GOOD : COLOUR_FAINT;
}

static xy on_wheel(double radius, double clockwise_rad)
{
    return xy_add_scaled(wheel_centre, (xy){sin(clockwise_rad), -cos(clockwise_rad)}, radius);
}

static void draw_arrow(const sheet *paper, double to_rad)
{
    static const double thickness = 5, head_rad = 0.11;
    double back_rad = to_rad - copysign(head_rad, to_rad);
    sheet_arc(paper, wheel_centre, arrow_radius, 0, to_rad, thickness, COLOUR_NOTICE);
    for (int side = -1; side <= 1; side += 2)
        sheet_line(paper, on_wheel(arrow_radius, to_rad), on_wheel(arrow_radius + side * arrow_head * 0.8, back_rad),
                   thickness, COLOUR_NOTICE);
}

static void draw_wheel_guide(const sheet *paper, wizard_stage stage)
{
    if (stage == STAGE_LEFT_LOCK || stage == STAGE_RIGHT_LOCK)
        draw_arrow(paper, radians(stage == STAGE_LEFT_LOCK ? -140 : 140));
    else if (stage == STAGE_QUARTER_TURN)
        draw_arrow(paper, -M_PI_2);
    else if (stage == STAGE_CENTRE || stage == STAGE_HANDS_OFF)
        sheet_disc(paper, on_wheel(arrow_radius, 0), arrow_head / 2, COLOUR_NOTICE);
}

static void draw_wheel(const sheet *paper, const page *shown)
{
    static const double mark_rad = 0.08;
    double turn_rad = -radians(shown->wheel_deg);
    uint32_t colour = colour_of(shown, CONTROL_STEERING);
    for (int spoke = 1; spoke <= 3; spoke++)
        sheet_line(paper, wheel_centre, on_wheel(rim_radius - rim_thickness / 4, turn_rad + spoke * M_PI_2),
                   rim_thickness, COLOUR_FAINT);
    sheet_arc(paper, wheel_centre, rim_radius, 0, 2 * M_PI, rim_thickness, colour);
    sheet_arc(paper, wheel_centre, rim_radius, turn_rad - mark_rad, turn_rad + mark_rad, rim_thickness, COLOUR_INK);
    sheet_disc(paper, wheel_centre, hub_radius, COLOUR_PANEL);
    draw_wheel_guide(paper, shown->step.stage);

    char reading[READING_SIZE];
    text_style style = {.size_px = label_size, .colour = COLOUR_INK, .align = TEXT_CENTRE};
    snprintf(reading, sizeof reading, "%.0f°", fabs(shown->wheel_deg));
    if (shown->is_found[CONTROL_STEERING])
        sheet_text(paper, xy_sub(wheel_centre, (xy){0, label_size * 0.6}), style, reading);
    snprintf(reading, sizeof reading, TR("force %.0f%%, strength %.0f%%"), shown->force * 100, shown->strength * 100);
    style.colour = COLOUR_QUIET;
    sheet_text(paper, (xy){wheel_centre.x, labels_top}, style,
               shown->strength > 0 ? reading : control_label(CONTROL_STEERING));
}

/* A plate that goes down its slot, and fills what it has passed. */
static void draw_pedal(const sheet *paper, const page *shown, rig_control pedal, canvas_box slot)
{
    static const uint32_t translucent = 0xffffff40U;
    static const double groove_inset = 12, groove_thickness = 3;
    double share = shown->shares.of[pedal];
    uint32_t colour = colour_of(shown, pedal);
    canvas_box plate = {slot.x, slot.y + share * (slot.height - pedal_plate_height), slot.width, pedal_plate_height};
    sheet_fill(paper, slot, corner, COLOUR_PANEL);
    sheet_fill(paper, (canvas_box){slot.x, slot.y, slot.width, plate.y - slot.y + plate.height}, corner,
               colour & translucent);
    sheet_fill(paper, plate, corner, colour);
    for (int groove = 1; groove <= 3; groove++) {
        double y = plate.y + plate.height * groove / 4;
        sheet_line(paper, (xy){plate.x + groove_inset, y}, (xy){plate.x + plate.width - groove_inset, y},
                   groove_thickness, COLOUR_PAPER);
    }

    char reading[READING_SIZE];
    snprintf(reading, sizeof reading, "%.0f%%", share * 100);
    text_style style = {.size_px = label_size, .colour = COLOUR_QUIET, .align = TEXT_CENTRE};
    double middle = slot.x + slot.width / 2;
    if (colour != COLOUR_FAINT)
        sheet_text(paper, (xy){middle, slot.y + slot.height + label_size}, style, reading);
    sheet_text(paper, (xy){middle, labels_top}, style, control_label(pedal));
}

static void draw_button(const sheet *paper, const page *shown, rig_control control, int place)
{
    canvas_box box = first_button;
    int row = place / BUTTONS_A_ROW;
    box.x += place % BUTTONS_A_ROW * button_pitch.x;
    box.y += row * button_pitch.y;
    uint32_t colour = colour_of(shown, control);
    bool is_on = control_is_on(&shown->shares, control);
    sheet_fill(paper, box, corner, is_on ? colour : COLOUR_PANEL);
    if (colour != COLOUR_FAINT)
        sheet_outline(paper, box, corner, colour);
    text_style style = {
        .size_px = button_label_size, .colour = is_on ? COLOUR_PAPER : COLOUR_QUIET, .align = TEXT_CENTRE};
    double height = sheet_measure(paper, style, control_label(control)).y;
    sheet_text(paper, (xy){box.x + box.width / 2, box.y + (box.height - height) / 2}, style, control_label(control));
}

void pictures_draw(const sheet *paper, const page *shown)
{
    static const rig_control pedals[] = {CONTROL_CLUTCH, CONTROL_BRAKE, CONTROL_THROTTLE, CONTROL_HANDBRAKE};
    draw_wheel(paper, shown);
    canvas_box slot = first_pedal;
    for (size_t i = 0; i < COUNT_OF(pedals); i++) {
        draw_pedal(paper, shown, pedals[i], slot);
        slot.x += pedal_pitch;
    }

    int place = 0;
    for (rig_control control = CONTROL_GEAR_1; control < CONTROL_COUNT; control++)
        if (control != CONTROL_OF(BUTTON_MENU) || colour_of(shown, control) != COLOUR_FAINT)
            draw_button(paper, shown, control, place++);
    draw_button(paper, shown, CONTROL_STOP, place++);
    draw_button(paper, shown, CONTROL_RESUME, place);
}
