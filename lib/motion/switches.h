/* The stalks and switches: indicators that cancel themselves, headlamps, wipers and the horn. */
#pragma once

#include "motion/controls.h"

typedef struct switches {
    uint32_t held, pressed; /* buttons that are down, and those among them that went down in this step */
    int indicator;          /* 1 left, -1 right, 0 off */
    bool is_cancel_armed;   /* the wheel has been turned the indicated way */
    bool are_headlamps_on, are_wipers_on;
} switches;

void switches_step(switches *self, const controls *input);

static inline bool switches_pressed(const switches *self, control_button button)
{
    return (self->pressed >> button & 1U) != 0;
}
