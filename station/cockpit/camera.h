/* Where the picture is taken from: the seat, behind a car, or anywhere. A plain value. */
#pragma once

#include "city/city.h"
#include "cockpit/cockpit.h"
#include "cockpit/neighbours.h"
#include "scene/scene.h"

/* Forward, left and up, each from -1 to 1. */
typedef xyz camera_push;

/* The own car at `t`, which is a little after the sample was taken. */
scene_car camera_own_car(const cockpit_sample *sample, const entity_identity *identity, double t);

/* Behind and above a place, looking at it. */
scene_camera camera_overlooking(city_place place);

/* Turns the head while a look button is held, and back afterwards. */
void camera_turn_head(scene_camera *self, const controls *input, double elapsed_s);

void camera_fly(scene_camera *self, camera_push push, double elapsed_s);
void camera_swivel(scene_camera *self, double left_rad, double up_rad);

/* The driver with the next id above `id`, for a spectator to follow. NULL after the last. */
const shown_thing *camera_driver_after(shown_things things, uint32_t id);
