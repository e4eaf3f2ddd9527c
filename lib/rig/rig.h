/* The driver's controls and the wheel's motor, as a station sees them.
 *
 * Input comes from the given rig file, else the calibrated one, else a known wheel, else a game pad; the keyboard
 * always works beside it. Devices may come and go at any time. Every torque passes through the safety limits of
 * safety.h, whatever its source. */
#pragma once

#include "base/error.h"
#include "base/histogram.h"
#include "rig/reading.h"
#include "rig/screen_layout.h"

union SDL_Event;

typedef struct rig rig;

typedef struct rig_options {
    const char *rig_path; /* --rig; default: the calibrated rig, if there is one */
    const char *profile;  /* --profile: a file, or the name of a saved one; default: nobody's */
    bool has_window;      /* SDL events will be fed in, so game pads can be used */
    bool is_hands_off;    /* a file or the autopilot steers: no device is opened, and no motor moves */
    bool is_stopped;      /* starts as after the stop key */
} rig_options;

/* One translated line for the driver, such as that a wheel was unplugged, or the remedy for one that cannot be used. */
typedef struct rig_notice {
    char text[400];
    bool is_warning;
} rig_notice;

/* On the main thread, which must close the rig before SDL_Quit and after the control thread has ended.
 * Fails only for a bad rig file or profile: trouble with a device is a notice. */
rig *rig_open(const rig_options *options, error *err);
void rig_close(rig *self);

screen_layout rig_screen_layout(const rig *self);
picture_settings rig_picture_settings(const rig *self);

/* ---- The control thread: each tick, one read and then one request. Neither waits or allocates. */

/* Keys and sticks steer less as `speed_m_s` rises. */
rig_reading rig_read(rig *self, double speed_m_s, double now_s);

/* Between the two, in a tick that must give no force, as while the world is paused. Afterwards it fades in. */
void rig_withhold_force(rig *self);

/* Takes the torque at the rim of the simulated car's wheel, positive to the left, and returns what is asked of the
 * motor, from -1 to 1, also when there is none. Game pads rumble with its jolts. The force dies away by itself
 * within 0.1 s of the last call. */
double rig_request_force(rig *self, double torque_nm, double now_s);

/* ---- Any thread. */

/* No force while paused, as in a menu. Afterwards it fades in. */
void rig_set_paused(rig *self, bool is_paused);

/* ---- The main thread. */

/* Give it every event that the station does not use itself, and every key release. */
void rig_take_event(rig *self, const union SDL_Event *event);

/* Call each frame when there is a window: it rumbles the game pad, and the force goes if the picture freezes. */
void rig_attend(rig *self, double now_s);

/* Whether a stop or a cut is waiting for the driver to resume. Only while no control thread runs. */
bool rig_awaits_resume(const rig *self);

/* Whether nothing steers but keys or a pad, though a device is plugged in that the wizard could make usable. */
bool rig_needs_wizard(const rig *self);

/* Takes the oldest unread notice. False when there is none. */
bool rig_next_notice(rig *self, rig_notice *notice);

/* A translated line to keep on the screen while `status` lasts. NULL for RIG_READY. */
const char *rig_status_advice(rig_status status);

/* From an input's time stamp until the force that follows from it has been given to the wheel's driver, or, with no
 * motor, until the sending thread holds it. */
histogram rig_input_to_force_ms(rig *self);
