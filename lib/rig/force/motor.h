/* The thread that talks to a wheel's motor, so that nobody else waits for its driver. It sends only what it has just
 * been given: when the caller hangs, nothing renews the effect, and the force ends. */
#pragma once

#include "base/error.h"
#include "base/histogram.h"
#include "devices/survey.h"

typedef struct motor motor;

motor *motor_create(void);
void motor_free(motor *self);

/* These two wait for the wheel's driver. One thread may call them, and not the one that calls motor_send, unless it
 * can afford to wait. See haptic_open for `resting_centring`. */
bool motor_connect(motor *self, const device_facts *wheel, double resting_centring, error *err);
void motor_disconnect(motor *self);

/* Call at every tick, with the force from -1 to 1 in the device's own sign, and the stamp of the newest input.
 * Neither waits nor allocates. */
void motor_send(motor *self, double force, double input_s, double rate_hz, double now_s);

histogram motor_input_to_force_ms(motor *self);
