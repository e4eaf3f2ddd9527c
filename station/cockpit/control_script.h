/* Controls that are set out in advance, as --inputs gives them. */
#pragma once

#include "base/array.h"
#include "motion/controls.h"

typedef struct control_cue {
    double since_start_s, steer_deg, throttle, brake;
} control_cue;

/* At least one cue, in order of time. Two at one time make a step. */
typedef ARRAY(control_cue) control_script;

/* Interpolated between cues. The first is held before it, and the last after it. */
controls control_script_at(const control_script *self, double since_start_s);
