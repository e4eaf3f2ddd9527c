/* Makes one set of controls from the rig's devices, the game pad and the keyboard, and stops the car when it must.
 * Pure logic on a plain value, whose zero is the starting state. */
#pragma once

#include "rig/desk.h"
#include "rig/profile.h"
#include "rig/reading.h"

/* What the rig's own devices read. */
typedef struct wired_input {
    control_shares shares;
    double rotation_deg; /* 0 while no wheel steers */
    bool has_devices;
    unsigned missing_devices; /* a bit for each */
    bool has_lever, has_clutch;
    double input_s;
} wired_input;

/* Keeps a press on for long enough that every thread sees it. */
typedef struct press_stretcher {
    uint8_t presses[CONTROL_COUNT];
    double until_s[CONTROL_COUNT];
} press_stretcher;

typedef struct mixer {
    double stepped_s;
    press_stretcher keys, pad;
    control_shares key_pedals; /* keys are on or off, so their pedals move at a foot's pace */
    double steer_deg, stopping_brake;
    bool is_stopped;
    unsigned missing, forgone; /* a bit for each device: those that are gone, and that the driver does not wait for */
    bool was_resuming;
    bool has_resumed; /* in the last step */
} mixer;

/* The profile shapes the rig's devices and the pad. The keyboard stays plain, for whoever sits beside the driver.
 * The status is never RIG_FORCE_CUT. */
rig_reading mixer_step(mixer *self, const wired_input *wired, const desk_input *at_desk, const profile *adapted,
                       double speed_m_s, double now_s);
