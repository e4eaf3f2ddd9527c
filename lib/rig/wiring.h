/* Which axis or button of which device works each control, and its travel. Plain data and pure logic. */
#pragma once

#include "devices/identity.h"
#include "devices/state.h"
#include "rig/control.h"

#define USUAL_ROTATION_DEG 900.0
#define PEDAL_DEAD_ZONE 0.03 /* a brake that reads a little at rest must not hold the car */
#define PEDAL_END_ZONE 0.02

enum {
    WIRING_MOST_DEVICES = 12
};

typedef struct binding {
    size_t device; /* in the wiring's list */
    bool is_bound;
    input_code code;
    int rest, full;             /* raw readings; for steering, the centre and the left lock */
    int right;                  /* steering only: the right lock */
    double rotation_deg;        /* steering only: from lock to lock */
    double dead_zone, end_zone; /* the shares of the travel that count as released, and as fully applied */
} binding;

typedef struct wiring {
    device_identity devices[WIRING_MOST_DEVICES];
    size_t device_count;
    binding bindings[CONTROL_COUNT];
} wiring;

binding binding_of_button(size_t device, unsigned number);
binding binding_of_pedal(size_t device, unsigned axis, int rest, int full);

/* Whether moving one moves the other. The two halves of a combined pedal axis, or of a hat, do not overlap. */
bool binding_overlaps(const binding *self, const binding *other);

/* The index of this very unit, which is added if it is new. -1 when the list is full. */
int wiring_add_device(wiring *self, const device_identity *identity);

/* So that a device which does nothing is not missed when it is unplugged. */
void wiring_drop_unused_devices(wiring *self);

/* `states` has an entry for each device, NULL while it is unplugged. Such a device's controls are at rest, and so is
 * an axis that has not been heard from. */
control_shares wiring_read(const wiring *self, const device_state *const *states);

/* Where the real wheel stands, positive to the left. 0 when there is none. */
double wiring_wheel_deg(const wiring *self, const device_state *const *states);
