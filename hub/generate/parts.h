/* The parts of a town, in the order in which they must be drawn. */
#pragma once

#include "generate/plan.h"

/* Crossings, roundabouts and the streets between them. */
void lay_streets(town_plan *plan);

/* Buildings, the school, the car park and the parks. */
void fill_blocks(town_plan *plan);

/* The motorway, its slip roads, and the country roads that lead to it. */
void lay_highways(town_plan *plan);

/* The river, the harbour, the hill, woods and fields. */
void shape_landscape(town_plan *plan);
