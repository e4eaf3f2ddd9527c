/* Seeded draws that only tests need. */
#pragma once

#include "base/random.h"
#include "city/city.h"

/* With mean 0 and deviation 1. */
double random_normal(random_source *self);

/* A lane on a road, LANE_CORE if the city has any. */
uint32_t city_random_lane(const city *self, random_source *random);
