#include "rig/control.h"

#include "base/translate.h"

#include <glib.h>

#define SWITCHING_SHARE 0.5

static const struct {
    const char *name, *label;
} words[] = {
    [CONTROL_STEERING] = {"steering", TR_LATER("steering")},
    [CONTROL_THROTTLE] = {"throttle", TR_LATER("throttle")},
    [CONTROL_BRAKE] = {"brake", TR_LATER("brake")},
    [CONTROL_CLUTCH] = {"clutch", TR_LATER("clutch")},
    [CONTROL_HANDBRAKE] = {"handbrake", TR_LATER("handbrake")},
    [CONTROL_STEER_LEFT] = {"steer_left", TR_LATER("steer left")},
    [CONTROL_STEER_RIGHT] = {"steer_right", TR_LATER("steer right")},
    [CONTROL_STOP] = {"stop", TR_LATER("emergency stop")},
    [CONTROL_RESUME] = {"resume", TR_LATER("resume")},
    [CONTROL_GEAR_1] = {"gear_1", TR_LATER("first gear")},
    {"gear_2", TR_LATER("second gear")},
    {"gear_3", TR_LATER("third gear")},
    {"gear_4", TR_LATER("fourth gear")},
    {"gear_5", TR_LATER("fifth gear")},
    {"gear_6", TR_LATER("sixth gear")},
    [CONTROL_GEAR_REVERSE] = {"gear_reverse", TR_LATER("reverse gear")},
    [CONTROL_OF(BUTTON_SHIFT_UP)] = {"shift_up", TR_LATER("shift up")},
    [CONTROL_OF(BUTTON_SHIFT_DOWN)] = {"shift_down", TR_LATER("shift down")},
    [CONTROL_OF(BUTTON_DRIVE)] = {"drive", TR_LATER("drive")},
    [CONTROL_OF(BUTTON_REVERSE)] = {"reverse", TR_LATER("reverse")},
    [CONTROL_OF(BUTTON_STARTER)] = {"starter", TR_LATER("starter")},
    [CONTROL_OF(BUTTON_INDICATE_LEFT)] = {"indicate_left", TR_LATER("left indicator")},
    [CONTROL_OF(BUTTON_INDICATE_RIGHT)] = {"indicate_right", TR_LATER("right indicator")},
    [CONTROL_OF(BUTTON_HEADLAMPS)] = {"headlamps", TR_LATER("headlamps")},
    [CONTROL_OF(BUTTON_WIPERS)] = {"wipers", TR_LATER("wipers")},
    [CONTROL_OF(BUTTON_HORN)] = {"horn", TR_LATER("horn")},
    [CONTROL_OF(BUTTON_LOOK_LEFT)] = {"look_left", TR_LATER("look left")},
    [CONTROL_OF(BUTTON_LOOK_RIGHT)] = {"look_right", TR_LATER("look right")},
    [CONTROL_OF(BUTTON_RESPOND)] = {"respond", TR_LATER("response button")},
    [CONTROL_OF(BUTTON_RECOVER)] = {"recover", TR_LATER("back to the road")},
    [CONTROL_OF(BUTTON_MENU)] = {"menu", TR_LATER("menu")},
    [CONTROL_OF(BUTTON_HITCH)] = {"hitch", TR_LATER("hitch")},
};
_Static_assert(G_N_ELEMENTS(words) == CONTROL_COUNT, "every control_button needs its words");

const char *control_name(rig_control control)
{
    return words[control].name;
}

bool control_parse(const char *name, rig_control *control)
{
    for (*control = 0; *control < CONTROL_COUNT; (*control)++)
        if (g_ascii_strcasecmp(name, words[*control].name) == 0)
            return true;
    return false;
}

const char *control_label(rig_control control)
{
    return TR(words[control].label);
}

bool control_is_on(const control_shares *shares, rig_control control)
{
    return shares->of[control] > SWITCHING_SHARE;
}

controls controls_of(const control_shares *shares)
{
    controls result = {.throttle = shares->of[CONTROL_THROTTLE],
                       .brake = shares->of[CONTROL_BRAKE],
                       .clutch = shares->of[CONTROL_CLUTCH],
                       .handbrake = shares->of[CONTROL_HANDBRAKE]};
    for (control_button button = 0; button < BUTTON_COUNT; button++)
        result.buttons |= (uint32_t)control_is_on(shares, CONTROL_OF(button)) << button;
    for (rig_control gear = CONTROL_GEAR_1; gear <= CONTROL_GEAR_6; gear++)
        if (control_is_on(shares, gear))
            result.lever_gear = (int)(gear - CONTROL_GEAR_1) + 1;
    if (control_is_on(shares, CONTROL_GEAR_REVERSE))
        result.lever_gear = GEAR_REVERSE;
    return result;
}
