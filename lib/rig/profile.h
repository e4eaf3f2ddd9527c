/* One driver's adapted controls. A profile is laid over a rig's calibration for one run and is never remembered, so
 * that nobody inherits the last driver's settings. */
#pragma once

#include "base/error.h"
#include "rig/setup.h"

#define PROFILE_LEAST_CURVE 0.25
#define PROFILE_MOST_CURVE 4.0
#define PROFILE_LEAST_TRAVEL_PERCENT 5.0
#define PROFILE_LEAST_RATIO 0.25
#define PROFILE_MOST_RATIO 20.0

typedef struct adaptation {
    bool is_off;
    rig_control source; /* the rig's control that works this one: the clutch pedal, for a left-foot throttle */
    double curve;       /* an exponent: above 1 is gentler at first */
    double travel;      /* the share of the travel that applies it fully */
} adaptation;

typedef struct profile {
    adaptation adaptations[CONTROL_COUNT];
    wiring own;            /* inputs that the rig does not have, such as a hand lever */
    double steering_ratio; /* degrees at the car's wheel for each degree at the rig's */
    double force_limit;    /* the share of the rig's strength, down to 0 */
} profile;

/* Changes nothing. */
profile profile_plain(void);

/* A name with a slash or ending in .ini is a file; any other is a saved profile. For the caller to g_free. */
char *profile_path(const char *name);

bool profile_load(profile *self, const char *path, error *err);
bool profile_save(const profile *self, const char *path, error *err);

/* Rewires `setup` and lowers its force. An input that is given to one control stops working any other. Fails, having
 * done the rest, when the rig lacks a control that the profile uses or there are too many devices. */
bool profile_apply(const profile *self, rig_setup *setup, error *err);

/* Switches off, shortens and curves the shares. Allocates nothing. */
void profile_shape(const profile *self, control_shares *shares);
