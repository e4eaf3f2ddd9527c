#include "motion/switches.h"

#define CANCEL_ARMS_DEG 60.0
#define CANCEL_TRIPS_DEG 20.0

static void flick_indicator(switches *self, int side)
{
    self->indicator = self->indicator == side ? 0 : side;
    self->is_cancel_armed = false;
}

static void cancel_after_turn(switches *self, double steer_deg)
{
    double indicated_way_deg = steer_deg * self->indicator;
    if (indicated_way_deg > CANCEL_ARMS_DEG)
        self->is_cancel_armed = true;
    else if (self->is_cancel_armed && indicated_way_deg < CANCEL_TRIPS_DEG)
        flick_indicator(self, 0);
}

void switches_step(switches *self, const controls *input)
{
    self->pressed = input->buttons & ~self->held;
    self->held = input->buttons;
    if (switches_pressed(self, BUTTON_INDICATE_LEFT))
        flick_indicator(self, 1);
    if (switches_pressed(self, BUTTON_INDICATE_RIGHT))
        flick_indicator(self, -1);
    if (switches_pressed(self, BUTTON_HEADLAMPS))
        self->are_headlamps_on = !self->are_headlamps_on;
    if (switches_pressed(self, BUTTON_WIPERS))
        self->are_wipers_on = !self->are_wipers_on;
    cancel_after_turn(self, input->steer_deg);
}
