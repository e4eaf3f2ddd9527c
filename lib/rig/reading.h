/* What the driver asks of the car in one tick, and whether the rig has had to stop it. Plain data. */
#pragma once

#include "motion/controls.h"

typedef enum rig_source {
    RIG_SOURCE_KEYBOARD,
    RIG_SOURCE_GAME_PAD,
    RIG_SOURCE_WHEEL,
} rig_source;

typedef enum rig_status {
    RIG_READY,
    RIG_UNPLUGGED, /* a device is missing: the controls stop the car until it is back */
    RIG_STOPPED,   /* the stop key: no force, and the controls stop the car, until the driver resumes */
    RIG_FORCE_CUT, /* a runaway or an oscillation: the car drives on with no force, until the driver resumes */
} rig_status;

typedef struct rig_reading {
    controls controls;
    double input_s; /* when the newest input in it happened, on the monotonic clock; 0 before the first */
    rig_source source;
    rig_status status; /* with RIG_STOPPED, use these controls even in place of a file's or the autopilot's */
    bool has_clutch;   /* there is a clutch pedal, and the profile has not switched it off */
} rig_reading;
