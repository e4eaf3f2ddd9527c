/* Keeps a rig's devices open as they come and go, on a thread of its own, and says what is wrong with the others. */
#pragma once

#include "base/error.h"
#include "devices/device.h"
#include "force/motor.h"
#include "rig/profile.h"

typedef struct keeper keeper;

typedef struct keeper_options {
    const rig_setup *calibrated; /* used whenever the device that steers it is there */
    bool may_use_known_wheel;    /* otherwise */
    const profile *profile;
    motor *motor;
    void (*tell)(void *listener, bool is_warning, const char *text); /* called on any thread */
    void *listener;
} keeper_options;

typedef struct kept_rig {
    rig_setup setup;                      /* with the profile applied */
    device *devices[WIRING_MOST_DEVICES]; /* NULL while one is missing */
    bool has_motor;
    unsigned changes; /* grows whenever any of the above changes */
} kept_rig;

/* What is plugged in now is open on return. All that the options point to must outlast the keeper. NULL on failure. */
keeper *keeper_start(const keeper_options *options, error *err);
void keeper_stop(keeper *self);

/* Any thread: no rig is chosen, and a device is there that the wizard could make usable. */
bool keeper_needs_wizard(const keeper *self);

/* Never waits. NULL in the instant when the keeper is changing it; otherwise the caller must give it back soon. */
const kept_rig *keeper_borrow(keeper *self);
void keeper_give_back(keeper *self);
