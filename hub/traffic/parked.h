/* The cars that stand along a city's parking strips. They follow from the city and the seed alone. */
#pragma once

#include "base/array.h"
#include "city/city.h"
#include "motion/body.h"
#include "motion/motion_state.h"

typedef struct parked_car {
    body_model model;
    uint32_t colour;
    motion_state state;
} parked_car;

typedef ARRAY(parked_car) parked_cars;

/* The caller frees them with ARRAY_FREE. */
parked_cars park_cars(const city *town, uint64_t seed);
