/* The inside of the driver's own car. One cabin serves every car, set at that car's eye height. */
#pragma once

#include "models/instruments.h"
#include "models/model.h"
#include "models/wipers.h"

typedef struct cabin {
    model shell, steering_wheel, wiper, mirror;
    instruments panel;
    wipers blades;
    double indoors; /* as the own car's actor has it */
    double hand;    /* 1 with the driver on the left, -1 on the right */
} cabin;

/* Close it whether or not these succeed. */
bool cabin_open(cabin *self, error *err);
bool cabin_set_side(cabin *self, bool has_driver_on_right, error *err);
void cabin_close(cabin *self);

seat_layout cabin_seat(const cabin *self, body_model body);
void cabin_draw(cabin *self, const scene_car *car, const view *seen_by, view_shader *plain_shader);

/* `rain` is from 0 to 1. */
void cabin_add_drops(const cabin *self, const scene_car *car, double rain, const view *seen_by, sprites *glows);
