/* A wheel's motor through SDL haptics, as one signed constant force. Any call may wait for the wheel's driver.
 * One thread may use it, and only one may be open at a time. */
#pragma once

#include "base/error.h"
#include "devices/survey.h"

typedef struct haptic haptic;

/* Switches the wheel's own centring off. haptic_close puts it back to what the driver said that it was or, since most
 * drivers do not say, to `resting_centring`, from 0 to 1. NULL on failure. */
haptic *haptic_open(const device_facts *wheel, double resting_centring, error *err);
void haptic_close(haptic *self);

/* By the kernel's convention a positive level pulls to the left, but not every wheel follows it. The force ends within
 * FORCE_EFFECT_S unless it is set again. */
void haptic_set(haptic *self, int16_t level, double now_s);
