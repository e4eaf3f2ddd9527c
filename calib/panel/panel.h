/* Every device that could drive, kept open as they come and go, and the motor of one of them. For one thread. */
#pragma once

#include "base/error.h"
#include "devices/survey.h"
#include "rig/wheel_table.h"
#include "wizard/seen.h"

#define PANEL_PERIOD_S 0.002

typedef struct panel panel;

panel *panel_open(error *err); /* NULL on failure */
void panel_close(panel *self);

/* Follows plugs and unplugs, and takes in the waiting reports. The result is valid until the next call. */
const seen_devices *panel_read(panel *self);

/* What to do about each device that cannot be used, a line each. Empty when all is well. */
const char *panel_remedies(const panel *self);

/* The rig that a seen device is by itself, if it is a known wheel. */
bool panel_known_setup(const panel *self, size_t place, rig_setup *setup);

/* Sends a force in the device's own sign, connecting its motor first if need be. With a `place` of -1, lets go of
 * the motor. Call at every reading: the force ends by itself otherwise. */
void panel_push(panel *self, int place, double force, double now_s);
