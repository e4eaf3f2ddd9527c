/* Hub-owned cars that each drive a lap, by the world's clock. */
#pragma once

#include "support/class/lap.h"
#include "world/source.h"

/* Copies the laps. The cars are added at the first step, so their ids follow one another in the laps' order. */
entity_source lap_source_create(const lap *laps, size_t count);
