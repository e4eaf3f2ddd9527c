/* One open input device, read through libevdev. One thread at a time may use it. */
#pragma once

#include "base/error.h"
#include "devices/state.h"
#include "devices/survey.h"

typedef struct device device;

/* Clears the kernel's fuzz and flat values, which swallow small movements. Fails, with NULL, also when another
 * of our programs has the device, so that two never push one wheel. */
device *device_open(const device_facts *facts, error *err);

/* Puts back all that was changed. NULL is allowed. */
void device_close(device *self);

const device_facts *device_facts_of(const device *self);
const device_state *device_state_of(const device *self);

/* Takes in every waiting report. Neither waits nor allocates. False once the device has been unplugged. */
bool device_poll(device *self);

/* Asks the kernel, and touches nothing that device_poll does, so another thread may call it. */
bool device_is_plugged_in(const device *self);

/* Asks the driver for this rotation from lock to lock, and returns what the wheel then has. A driver with no such
 * setting is taken to have it already. */
double device_set_rotation(device *self, double rotation_deg);
