/* Everything that an axis, a button or a key can be made to do. */
#pragma once

#include "motion/controls.h"

typedef enum rig_control {
    CONTROL_STEERING,
    CONTROL_THROTTLE,
    CONTROL_BRAKE,
    CONTROL_CLUTCH,
    CONTROL_HANDBRAKE,
    CONTROL_STEER_LEFT, /* these two are for levers, switches and keys, in place of a wheel */
    CONTROL_STEER_RIGHT,
    CONTROL_STOP,
    CONTROL_RESUME,
    CONTROL_GEAR_1,
    CONTROL_GEAR_6 = CONTROL_GEAR_1 + 5,
    CONTROL_GEAR_REVERSE,
    CONTROL_FIRST_BUTTON, /* then each control_button */
    CONTROL_COUNT = CONTROL_FIRST_BUTTON + BUTTON_COUNT,
} rig_control;

#define CONTROL_OF(button) ((rig_control)(CONTROL_FIRST_BUTTON + (button)))

/* How far each control is applied, from 0 to 1; CONTROL_STEERING is from -1 to 1, positive to the left. */
typedef struct control_shares {
    double of[CONTROL_COUNT];
} control_shares;

/* The name in files and on command lines, such as "shift_up". */
const char *control_name(rig_control control);
bool control_parse(const char *name, rig_control *control);

/* The translated words for a person, such as "shift up". */
const char *control_label(rig_control control);

bool control_is_on(const control_shares *shares, rig_control control);

/* The pedals, buttons and gear of `shares`, with the steering straight. */
controls controls_of(const control_shares *shares);
