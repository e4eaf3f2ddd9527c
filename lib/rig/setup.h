/* A rig's calibration, and the rig file that keeps it. Nothing in it belongs to a driver: see profile.h. */
#pragma once

#include "base/error.h"
#include "force/safety.h"
#include "rig/screen_layout.h"
#include "rig/wiring.h"

/* The way in which a positive level turns the wheel. */
typedef enum force_sign {
    FORCE_SIGN_UNKNOWN, /* so no force is sent: the wrong sign is a runaway */
    FORCE_SIGN_LEFT,
    FORCE_SIGN_RIGHT,
} force_sign;

typedef struct force_setup {
    force_sign sign;
    force_limits limits;
    double rate_hz;
} force_setup;

typedef struct rig_setup {
    wiring wiring;
    force_setup force; /* of the device that steers */
    screen_layout screens;
    picture_settings picture;
} rig_setup;

/* No devices and no screens. The force is worked out, as for a small wheel, and goes nowhere. */
rig_setup setup_empty(void);

/* Where the calibrated rig is kept. For the caller to g_free. */
char *setup_usual_path(void);

bool setup_load(rig_setup *self, const char *path, error *err);
bool setup_save(const rig_setup *self, const char *path, error *err);

/* With a NULL path: the calibrated rig, or an empty one if there is none. */
bool setup_load_chosen(rig_setup *self, const char *path, error *err);

/* Turns a force that is positive to the left into the device's own sign. */
double force_for_device(const force_setup *self, double force);

/* How firmly the wheel centres itself once we let go of it, from 0 to 1. */
double force_resting_centring(const force_setup *self);
