/* What a driver does, whether a person at a rig, a file or the driver model. The zero value is hands and feet off. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum control_button {
    BUTTON_SHIFT_UP,
    BUTTON_SHIFT_DOWN,
    BUTTON_DRIVE,
    BUTTON_REVERSE,
    BUTTON_STARTER,
    BUTTON_INDICATE_LEFT,
    BUTTON_INDICATE_RIGHT,
    BUTTON_HEADLAMPS,
    BUTTON_WIPERS,
    BUTTON_HORN,
    BUTTON_LOOK_LEFT,
    BUTTON_LOOK_RIGHT,
    BUTTON_RESPOND,
    BUTTON_RECOVER,
    BUTTON_MENU,
    BUTTON_HITCH,
    BUTTON_COUNT,
} control_button;

enum {
    GEAR_REVERSE = -1,
    GEAR_NEUTRAL = 0
};

typedef struct controls {
    double steer_deg;                          /* at the wheel, positive to the left */
    double throttle, brake, clutch, handbrake; /* 0 released, 1 fully applied */
    uint32_t buttons;                          /* one bit for each control_button that is held down */
    bool has_lever;                            /* an H-shifter chooses the gear */
    int lever_gear;
} controls;

static inline bool controls_hold(const controls *self, control_button button)
{
    return (self->buttons >> button & 1U) != 0;
}
