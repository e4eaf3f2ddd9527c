#include "rig/wiring.h"

#include "base/geometry.h"

#include <string.h>

binding binding_of_button(size_t device, unsigned number)
{
    return (binding){.is_bound = true, .device = device, .code = {.number = number}, .full = 1};
}

binding binding_of_pedal(size_t device, unsigned axis, int rest, int full)
{
    return (binding){.is_bound = true,
                     .device = device,
                     .code = {.is_axis = true, .number = axis},
                     .rest = rest,
                     .full = full,
                     .dead_zone = PEDAL_DEAD_ZONE,
                     .end_zone = PEDAL_END_ZONE};
}

bool binding_overlaps(const binding *self, const binding *other)
{
    bool is_same_input = self->is_bound && other->is_bound && self->device == other->device &&
                         self->code.is_axis == other->code.is_axis && self->code.number == other->code.number;
    bool has_steering = self->rotation_deg > 0 || other->rotation_deg > 0;
    return is_same_input && (has_steering || (self->full > self->rest) == (other->full > other->rest));
}

static bool is_same_unit(const device_identity *a, const device_identity *b)
{
    return identity_is_alike(a, b) && strcmp(a->serial, b->serial) == 0 && strcmp(a->socket, b->socket) == 0;
}

int wiring_add_device(wiring *self, const device_identity *identity)
{
    for (size_t i = 0; i < self->device_count; i++)
        if (is_same_unit(&self->devices[i], identity))
            return (int)i;
    if (self->device_count == WIRING_MOST_DEVICES)
        return -1;
    self->devices[self->device_count] = *identity;
    return (int)self->device_count++;
}

void wiring_drop_unused_devices(wiring *self)
{
    size_t kept = 0;
    for (size_t device = 0; device < self->device_count; device++) {
        bool is_used = false;
        for (rig_control control = 0; control < CONTROL_COUNT; control++)
            if (self->bindings[control].is_bound && self->bindings[control].device == device) {
                self->bindings[control].device = kept;
                is_used = true;
            }
        if (is_used)
            self->devices[kept++] = self->devices[device];
    }
    self->device_count = kept;
}

/* How far the raw reading is from rest. */
static double offset_of(const binding *self, const device_state *const *states)
{
    const device_state *state = self->is_bound ? states[self->device] : NULL;
    if (state == NULL || (self->code.is_axis && !state->axes[self->code.number].is_heard))
        return 0;
    double value = self->code.is_axis ? state->axes[self->code.number].value : state->is_down[self->code.number];
    return value - self->rest;
}

static double without_zones(const binding *self, double share)
{
    return fmax(0, share - self->dead_zone) / (1 - self->dead_zone - self->end_zone);
}

/* Degrees are even on both sides of the centre, so where that is off the middle one lock lies a little beyond 1. */
static double steering_share(const binding *self, const device_state *const *states)
{
    double offset = offset_of(self, states);
    return offset == 0 ? 0 : clamp(2 * offset / ((double)self->full - self->right), -2, 2);
}

control_shares wiring_read(const wiring *self, const device_state *const *states)
{
    control_shares shares = {0};
    const binding *steering = &self->bindings[CONTROL_STEERING];
    double turn = steering_share(steering, states);
    shares.of[CONTROL_STEERING] = copysign(fmin(1, without_zones(steering, fabs(turn))), turn);
    for (rig_control control = CONTROL_THROTTLE; control < CONTROL_COUNT; control++) {
        const binding *bound = &self->bindings[control];
        double offset = offset_of(bound, states);
        if (offset != 0)
            shares.of[control] = fmin(1, without_zones(bound, offset / ((double)bound->full - bound->rest)));
    }
    return shares;
}

double wiring_wheel_deg(const wiring *self, const device_state *const *states)
{
    const binding *steering = &self->bindings[CONTROL_STEERING];
    return steering_share(steering, states) * steering->rotation_deg / 2;
}
