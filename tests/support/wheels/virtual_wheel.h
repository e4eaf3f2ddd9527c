/* A mock wheel as a real kernel device, through uinput, for tests inside the virtual machine. A thread of its own
 * answers force uploads, plays the effect as a driver would, and moves the wheel while no hand holds it. */
#pragma once

#include "support/wheels/mock_wheel.h"

typedef struct virtual_wheel virtual_wheel;

typedef struct felt_force {
    double pull;      /* now, from -1 to 1, positive to the left */
    double strongest; /* the greatest magnitude so far */
    double ends_s;    /* when the last one ended, or will unless it is renewed */
    int longest_ms;   /* of any effect; an endless one counts as 65535 */
    unsigned uploads;
    int centring, gain; /* as last set; -1 if never */
    double wheel_deg;
} felt_force;

/* It says nothing until it is first touched, as real ones do. Its wheel is held. */
virtual_wheel *virtual_wheel_plug(const wheel_model *model);
void virtual_wheel_unplug(virtual_wheel *self);

/* A cmocka teardown, so that a failed test leaves no device to the next. */
int virtual_wheels_unplug_all(void **state);

const char *virtual_wheel_path(const virtual_wheel *self);

void virtual_wheel_hold(virtual_wheel *self, double wheel_deg);
void virtual_wheel_let_go(virtual_wheel *self);

/* A floored G29 pedal reads 0, just as one that has never reported, so tests stop within the end zone. */
#define FLOORED 0.99

void virtual_wheel_press(virtual_wheel *self, double throttle, double brake, double clutch);
void virtual_wheel_set_button(virtual_wheel *self, unsigned code, bool is_down);

felt_force virtual_wheel_feel(virtual_wheel *self);
