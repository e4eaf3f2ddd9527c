/* The way back to the road for a car that is stuck or lost. */
#pragma once

#include "city/city.h"
#include "motion/road_user.h"
#include "motion/vehicle.h"

/* Puts the car, at rest, on the nearest lane and facing along it, clear of `others`. Allocates nothing. */
void vehicle_recover(vehicle *car, const city *town, const ground *land, const road_user *others, size_t other_count);
