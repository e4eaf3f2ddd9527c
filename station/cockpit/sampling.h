/* The own car at one tick, as the hub records it. */
#pragma once

#include "cockpit/cockpit.h"
#include "telemetry/sample.h"

/* It searches the city for the lane, so keep it off the control thread. The session adds the number and the link's
 * state. `force` is what was asked of the motor. */
drive_sample sample_of_car(const cockpit_sample *car, double force, const city *town);
